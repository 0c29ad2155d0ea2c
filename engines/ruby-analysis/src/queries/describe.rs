//! What a class, a method or a constant is.

use rigor_ruby_frameworks::{MacroKind, columns_of};
use rigor_ruby_index::{Callable, Constant, Definition, Literal, Method, Owner};
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;
use rustc_hash::FxHashSet;

use super::definitions::WrittenDefinition;
use super::entity::{Entity, EntityKind, shown};
use super::navigator::Navigator;
use super::place::{Kind, Location, Spot};
use super::signature::spelled;
use super::syntax::stem;

/// All that is known of a name. Each list is in the order written, a class's own entries first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The full name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// The type of a constant or a variable, or the signature of a method.
    pub type_text: Option<String>,
    /// Where it is defined: in Ruby, and then in RBS.
    pub definitions: Vec<Location>,
    /// In the order searched, without the modules that a library's classes mix into themselves.
    pub ancestors: Vec<String>,
    /// A class's own and those of the project's ancestors; or a method and those that belong with it.
    pub methods: Vec<Feature>,
    /// The columns of a model, sorted by name.
    pub columns: Vec<Feature>,
    /// The associations of a model.
    pub associations: Vec<Feature>,
    /// The scopes of a model.
    pub scopes: Vec<Feature>,
    /// The callbacks of a model, a controller or a job.
    pub callbacks: Vec<Feature>,
}

/// One entry of a [`Description`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feature {
    /// A method's is written in full. A callback that is a block has `{ ... }`.
    pub name: String,
    /// A method's visibility unless it is public, or the macro of an association or a callback.
    pub kind: Option<&'static str>,
    /// Its type or its signature, as RBS.
    pub type_text: Option<String>,
    /// Where it is written.
    pub location: Option<Location>,
}

impl<'a> Navigator<'a> {
    /// Says what is known of a name. For that it infers the bodies of the methods that it lists.
    pub fn describe(&self, entity: Entity) -> Description {
        let mut description = Description {
            name: entity.to_string(),
            kind: self.kind(entity),
            type_text: self.type_text(entity),
            definitions: self.definitions(entity).into_iter().map(Spot::location).collect(),
            ancestors: Vec::new(),
            methods: Vec::new(),
            columns: Vec::new(),
            associations: Vec::new(),
            scopes: Vec::new(),
            callbacks: Vec::new(),
        };
        match entity.kind {
            EntityKind::Constant(Constant::Module(class)) => {
                self.describe_class(class, &mut description)
            }
            EntityKind::Method(owner) => {
                let member = |owner| {
                    let spot =
                        self.definitions(Entity::method(owner, entity.name)).first().copied();
                    self.method_feature(owner, entity.name, spot)
                };
                description.methods =
                    self.family(owner, entity.name).into_iter().map(member).collect();
            }
            _ => {}
        }
        description
    }

    fn describe_class(&self, class: Name, description: &mut Description) {
        let index = self.index;
        description.ancestors = self.ancestors(class);
        let is_listed = |link: &Owner| link.class == class || index.is_own(shown(link.class));
        let hosts = Name::new(&format!("{class}::<Included>"));
        let sides = [Owner::singleton, Owner::instance];
        let chains = sides.into_iter().flat_map(|side| {
            let given = index.class_exists(hosts).then(|| index.own_links(side(hosts)));
            index.chain(side(class)).iter().copied().chain(given.into_iter().flatten())
        });
        let mut links: Vec<_> = chains.filter(is_listed).collect();
        links.sort_by_key(|link| link.class != class);
        let rank = |owner: Option<Owner>| {
            let owner = owner?;
            links
                .iter()
                .position(|it| it.class == owner.class)
                .filter(|_| links.contains(&owner) || links.contains(&Owner::instance(owner.class)))
        };
        let is_wanted =
            |it: &Definition| it.method().is_some() || matches!(it, Definition::Macro(_));
        let mut written =
            self.written_in(index.written_outlines(), is_wanted, |it| rank(it).is_some());
        written.sort_by_key(|it| rank(it.owner));

        let mut seen = FxHashSet::default();
        for entry in &written {
            let Some(owner) = entry.owner else { continue };
            if let Some(name) = entry.definition.method() {
                // An inherited method that a nearer one hides is left out.
                let is_of_class = owner.side == Side::Singleton
                    || !index.chain(Owner::instance(class)).contains(&owner);
                if links.contains(&owner)
                    && !self.own_methods(owner, name).is_empty()
                    && seen.insert((is_of_class, name))
                {
                    let spot = self.spot_of(entry, name).narrowed(stem(name));
                    description.methods.push(self.method_feature(owner, name, Some(spot)));
                }
            } else {
                self.describe_macro(class, entry, description);
            }
        }
        if !index.is_own(class) {
            self.describe_unwritten(class, &seen, description);
        }
        let column = |name: Name| Feature {
            name: name.to_string(),
            kind: None,
            type_text: self.result_text(Owner::instance(class), name),
            location: None,
        };
        description.columns = columns_of(index, class).into_iter().map(column).collect();
    }

    /// The methods that are built in, which have no source.
    fn describe_unwritten(
        &self,
        class: Name,
        seen: &FxHashSet<(bool, Name)>,
        description: &mut Description,
    ) {
        for owner in [Owner::singleton(class), Owner::instance(class)] {
            let mut names = self.index.method_names(owner, true);
            names.sort_unstable();
            names.dedup();
            let is_new = |&name: &Name| {
                !seen.contains(&(owner.side == Side::Singleton, name))
                    && self
                        .own_methods(owner, name)
                        .iter()
                        .any(|it| it.visibility == Visibility::Public)
            };
            let own = names.into_iter().map(Name::new).filter(is_new);
            description.methods.extend(own.map(|name| self.method_feature(owner, name, None)));
        }
    }

    fn describe_macro(
        &self,
        class: Name,
        entry: &WrittenDefinition<'a>,
        description: &mut Description,
    ) {
        let Definition::Macro(written) = entry.definition else { return };
        let call = &written.call;
        let feature = |name: Name, kind, type_text| Feature {
            name: name.to_string(),
            kind,
            type_text,
            location: Some(self.spot_of(entry, name).narrowed(name.as_str()).location()),
        };
        let (subject, kind) =
            (call.arguments.first().and_then(Literal::name), Some(call.name.as_str()));
        match (MacroKind::of(written), subject) {
            (Some(MacroKind::Association), Some(name)) => {
                let declarer = entry
                    .owner
                    .filter(|_| self.index.is_module(class))
                    .map_or(class, |it| it.class);
                let result = self.result_text(Owner::instance(declarer), name);
                description.associations.push(feature(name, kind, result));
            }
            (Some(MacroKind::Scope), Some(name)) => {
                description.scopes.push(feature(name, None, None))
            }
            (Some(MacroKind::Callback), Some(_)) => {
                description.callbacks.extend(call.symbols().map(|name| feature(name, kind, None)));
            }
            (Some(MacroKind::Callback), None) => {
                description.callbacks.push(feature(name!("{ ... }"), kind, None));
            }
            _ => {
                // What `delegate` and its kin make is as much the class's own as what `def` does.
                for name in call.symbols() {
                    let owner = Owner::instance(entry.owner.map_or(class, |it| it.class));
                    let forwards = |it: &Method| matches!(it.callable, Callable::Forward { .. });
                    if self.own_methods(owner, name).iter().any(forwards)
                        && call.option("to").is_some()
                    {
                        let spot = self.spot_of(entry, name).narrowed(stem(name));
                        description.methods.push(self.method_feature(owner, name, Some(spot)));
                    }
                }
            }
        }
    }

    fn ancestors(&self, class: Name) -> Vec<String> {
        let index = self.index;
        let library = index.superclasses(class).find(|&it| it != class && !index.is_own(it));
        let of_library = library.map_or(&[][..], |it| index.chain(Owner::instance(it)));
        let mut listed = Vec::new();
        for &link in index.chain(Owner::instance(class)) {
            let is_detail = index.is_module(link.class)
                && !index.is_own(link.class)
                && of_library.contains(&link);
            if self.is_unread(link.class) {
                listed.push("(unread)".to_owned());
            } else if link.class != class && !link.is_made_up() && !is_detail {
                listed.push(link.class.to_string());
            }
        }
        listed.dedup();
        listed
    }

    fn method_feature(&self, owner: Owner, name: Name, spot: Option<Spot<'_>>) -> Feature {
        let kind = self.own_methods(owner, name).first().and_then(|it| match it.visibility {
            Visibility::Public => None,
            Visibility::Protected => Some("protected"),
            Visibility::Private => Some("private"),
        });
        let entity = Entity::method(owner, name);
        Feature {
            name: entity.to_string(),
            kind,
            type_text: self.type_text(entity),
            location: spot.map(Spot::location),
        }
    }

    fn type_text(&self, Entity { name, kind }: Entity) -> Option<String> {
        let ty = match kind {
            EntityKind::Method(owner) => {
                let methods = &self.index.dispatch(owner, true, name).methods;
                let own = methods.iter().find(|it| it.owner == owner).or(methods.first())?;
                return Some(self.signatures().of(own).join(" | ")).filter(|it| !it.is_empty());
            }
            EntityKind::Constant(Constant::Value { owner, .. }) => {
                let inferred = || self.model.facts().assigned(owner, name);
                self.index.declared.constant(owner, name).unwrap_or_else(inferred)
            }
            EntityKind::Constant(Constant::Builtin(it)) => return it.ty().map(ToString::to_string),
            EntityKind::InstanceVariable(owner) => self.signatures().context.variable(owner, name),
            EntityKind::Constant(Constant::Module(_)) | EntityKind::Local(..) => return None,
        };
        Some(spelled(ty.or_dynamic()))
    }

    /// What a column's or an association's reader gives.
    fn result_text(&self, owner: Owner, name: Name) -> Option<String> {
        let ty: Type = match self.index.dispatch(owner, true, name).methods.first()?.callable {
            Callable::Generated { returns, .. } => returns,
            Callable::Body(at) => self.typed(at).returns,
            _ => return None,
        };
        Some(spelled(ty.filter(|it| it != Type::UNSEEN).or_dynamic()))
    }
}
