//! Which table a model has.

use rigor_ruby_index::{Builder, Hierarchy, Literal, MacroUse, Owner, squash};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::relation::{is_model, split};
use crate::expander::expand_each;

#[rustfmt::skip]
pub(super) const MACROS: &[&str] = &[
    "abstract_class=", "connects_to", "establish_connection", "primary_abstract_class",
    "primary_key=", "table_name=", "table_name_prefix=", "table_name_suffix=",
];

/// What the classes say of their tables.
#[derive(Default)]
pub(super) struct TableSettings {
    inflector: Inflector,
    /// `None` for a name that we cannot read.
    names: FxHashMap<Name, Option<Name>>,
    /// The models below or inside these have a prefix or a suffix to the names of their tables.
    affixed: FxHashSet<Name>,
    abstracts: FxHashSet<Name>,
    /// These, and the models below them, have a database of their own.
    connected: FxHashSet<Name>,
}

impl TableSettings {
    pub(super) fn read(builder: &mut Builder<'_>, inflector: &Inflector) -> Self {
        let mut settings = Self { inflector: inflector.clone(), ..Self::default() };
        // A plain module may have a prefix for the tables of the models inside it.
        let is_affix = |it: &&MacroUse<'_>| {
            matches!(it.written.call.name.as_str(), "table_name_prefix=" | "table_name_suffix=")
        };
        settings.affixed.extend(
            builder.macros().iter().filter(is_affix).filter_map(|it| Some(it.owner?.class)),
        );
        expand_each(builder, MACROS, |call| {
            let Some(class) = call.class() else { return true };
            match (call.name, &*call.written.arguments) {
                ("table_name=", [name]) => {
                    let name = table_name(name);
                    let known = settings.names.entry(class).or_insert(name);
                    *known = known.filter(|_| *known == name);
                }
                ("abstract_class=", [Literal::Bool(true)]) | ("primary_abstract_class", []) => {
                    settings.abstracts.insert(class);
                }
                ("establish_connection" | "connects_to", _) => _ = settings.connected.insert(class),
                ("primary_key=", [Literal::List(_)]) => {
                    call.attribute("id", Type::array(Type::DYNAMIC))
                }
                ("primary_key=", [_]) => call.attribute("id", Type::DYNAMIC),
                _ => {}
            }
            true
        });
        settings
    }

    /// False if it is abstract, or inherits the table of a model that is not.
    pub(super) fn has_own_table(&self, hierarchy: &Hierarchy, model: Name) -> bool {
        let is_concrete = |class| is_model(hierarchy, class) && !self.abstracts.contains(&class);
        is_concrete(model)
            && (self.written_table(hierarchy, model).is_some()
                || !hierarchy.superclass(model).is_some_and(is_concrete))
    }

    /// Whether the model has a connection of its own. A table of its name may then belong to
    /// another database, since not every database has a schema.
    pub(super) fn is_in_other_database(&self, hierarchy: &Hierarchy, model: Name) -> bool {
        let mut classes = hierarchy.superclasses(model).take_while(|&it| is_model(hierarchy, it));
        classes.any(|it| self.connected.contains(&it) && it != name!("ApplicationRecord"))
    }

    /// The name of the model's table, squashed.
    pub(super) fn table_key(&self, hierarchy: &Hierarchy, model: Name) -> Option<String> {
        let classes: Vec<_> =
            hierarchy.superclasses(model).take_while(|&it| is_model(hierarchy, it)).collect();
        if let Some(written) =
            classes.iter().find_map(|&class| self.written_table(hierarchy, class))
        {
            return written.map(table_key);
        }
        let (namespace, last) = split(model);
        let scopes = std::iter::successors(Some(namespace), |it| Some(it.rsplit_once("::")?.0));
        let scopes: Vec<Name> = scopes.filter(|it| !it.is_empty()).map(Name::new).collect();
        let is_engine =
            |scope: Name| hierarchy.class_exists(Name::new(&format!("{scope}::Engine")));
        let affixed =
            scopes.iter().find(|&&scope| self.has_affix(hierarchy, scope) || is_engine(scope));
        // A prefix is taken to spell its namespace. If it does not, no table is found.
        let prefix = affixed.map_or("", |scope| scope.as_str());
        if prefix.is_empty() && classes.iter().any(|&class| self.has_affix(hierarchy, class)) {
            return None;
        }
        let parent =
            scopes.first().filter(|&&it| is_model(hierarchy, it) && !self.abstracts.contains(&it));
        let parent = parent.map_or("", |&parent| split(parent).1);
        let last = self.inflector.pluralize(&self.inflector.underscore(last));
        Some(squash(&[prefix, parent, &last].concat()))
    }

    /// What the class itself or one of its mixins says of its table. `Some(None)` is unreadable.
    fn written_table(&self, hierarchy: &Hierarchy, class: Name) -> Option<Option<Name>> {
        let overrides = |link: &Owner| hierarchy.defines(*link, name!("table_name"));
        if hierarchy.own_links(Owner::singleton(class)).iter().any(overrides) {
            return Some(None);
        }
        let links = hierarchy.own_links(Owner::instance(class));
        links.iter().find_map(|link| self.names.get(&link.class).copied())
    }

    fn has_affix(&self, hierarchy: &Hierarchy, class: Name) -> bool {
        let defines = |name| hierarchy.defines(Owner::singleton(class), name);
        self.affixed.contains(&class)
            || defines(name!("table_name_prefix"))
            || defines(name!("table_name_suffix"))
    }
}

/// A dumped schema leaves out the application's prefix and suffix, so this does too.
fn table_name(written: &Literal) -> Option<Name> {
    let Literal::Interpolated(parts) = written else { return written.name() };
    let is_affix = |part: &&Literal| match part {
        Literal::Call { name, .. } => {
            matches!(name.as_str(), "table_name_prefix" | "table_name_suffix")
        }
        _ => false,
    };
    match *parts.iter().filter(|part| !is_affix(part)).collect::<Vec<_>>() {
        [only] => only.name(),
        _ => None,
    }
}

/// What a table is looked up by. PostgreSQL's default schema may or may not be written.
pub(super) fn table_key(table: Name) -> String {
    squash(table.as_str().trim_start_matches("public."))
}
