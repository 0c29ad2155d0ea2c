//! Where a method, a constant or an instance variable is defined.

use rigor_ruby_frameworks::column_place;
use rigor_ruby_index::{
    Constant, Definition, FileId, MethodSource, Origin, Outline, Owner, Target, TargetId,
};
use rigor_ruby_syntax::{Expr, Name, Variable, name};

use super::entity::{Entity, EntityKind};
use super::navigator::Navigator;
use super::place::Spot;
use super::rbs::RbsItem;
use super::syntax::{binding, spelling_in, stem, targets};

/// One entry of an outline, and where it is written.
#[derive(Clone, Copy)]
pub(crate) struct WrittenDefinition<'a> {
    pub(crate) file: FileId,
    pub(crate) owner: Option<Owner>,
    pub(crate) definition: &'a Definition,
    pub(crate) origin: Origin<'a>,
}

impl<'a> Navigator<'a> {
    /// The definitions in Ruby, and then those in RBS. Each spot is only the name, if that is written.
    pub(super) fn definitions(&self, entity: Entity) -> Vec<Spot<'a>> {
        let name = entity.name;
        let (spots, item) = match entity.kind {
            EntityKind::Method(owner) => {
                let owners = self.sharing_body(owner, name);
                let spots = self.method_spots(name, |it| it.is_some_and(|it| owners.contains(&it)));
                let made = spots.is_empty().then(|| self.made_spots(owner, name));
                (made.unwrap_or(spots), RbsItem::Member(owner, name))
            }
            EntityKind::Constant(constant) => {
                let item = RbsItem::Constant(Name::new(&entity.to_string()));
                (self.constant_spots(constant, name), item)
            }
            EntityKind::InstanceVariable(owner) => {
                let writers = &self.index.variable(owner, name).writers;
                let is_writer = |it: Option<Owner>| it.is_some_and(|it| writers.contains(&it));
                let spots = self.assignments(Variable::Instance(name), is_writer);
                (spots, RbsItem::Member(writers.first().copied().unwrap_or(owner), name))
            }
            EntityKind::Local(at, local) => {
                let (file, body) = (self.model.files.get(at.file), self.model.files.body(at));
                let spot = binding(body, local).map(|span| Spot::new(file, span));
                return spot.map(|it| it.narrowed(name.as_str())).into_iter().collect();
            }
        };
        let in_ruby = spots.into_iter().map(|it| it.narrowed(stem(name)));
        let in_rbs = self.rbs_spots(item).into_iter().map(|it| it.narrowed_to_first(stem(name)));
        let mut all: Vec<_> = in_ruby.chain(in_rbs).collect();
        all.dedup_by_key(|it| it.key());
        all
    }

    /// The entries of these outlines that `is_wanted` accepts.
    pub(super) fn written_in(
        &self,
        outlines: impl IntoIterator<Item = (FileId, &'a Outline)>,
        is_wanted: impl Fn(&Definition) -> bool,
        is_owner: impl Fn(Option<Owner>) -> bool,
    ) -> Vec<WrittenDefinition<'a>> {
        let mut found = Vec::new();
        for (file, outline) in outlines {
            for (position, (target, definition)) in outline.definitions.iter().enumerate() {
                if !is_wanted(definition) || !is_owner(self.index.target(file, *target)) {
                    continue;
                }
                // What is only guessed from the text of a broken file has no origin.
                let Some(&origin) = self.origins(file).definitions.get(position) else { break };
                let owner = self.index.target(file, *target);
                found.push(WrittenDefinition { file, owner, definition, origin });
            }
        }
        found
    }

    /// The `def`s, aliases and macros that give one of these owners a method of this name.
    pub(super) fn written_methods(
        &self,
        name: Name,
        is_owner: impl Fn(Option<Owner>) -> bool,
    ) -> Vec<WrittenDefinition<'a>> {
        let defines = |definition: &Definition| {
            definition.method() == Some(name)
                && !matches!(definition, Definition::Method { source: MethodSource::Undefined, .. })
        };
        let mut found = self.written_in(self.index.written_outlines(), defines, &is_owner);
        for (owner, file, ordinal) in self.index.generators_of(name) {
            if is_owner(Some(owner)) {
                let outline = [(file, &*self.model.files.get(file).outline)];
                let macros =
                    self.written_in(outline, |it| matches!(it, Definition::Macro(_)), |_| true);
                let owner = Some(owner);
                found.extend(macros.get(ordinal).map(|&it| WrittenDefinition { owner, ..it }));
            }
        }
        found
    }

    /// Where a definition spells the name or, if it does not, all of it.
    pub(super) fn spot_of(&self, written: &WrittenDefinition<'a>, name: Name) -> Spot<'a> {
        let (file, origin) = (self.model.files.get(written.file), written.origin);
        Spot::new(file, spelling_in(origin, &file.syntax, name).unwrap_or(origin.span()))
    }

    pub(crate) fn method_spots(
        &self,
        name: Name,
        is_owner: impl Fn(Option<Owner>) -> bool,
    ) -> Vec<Spot<'a>> {
        self.written_methods(name, is_owner).iter().map(|it| self.spot_of(it, name)).collect()
    }

    /// The routes or the column from which a framework makes the method.
    pub(crate) fn made_spots(&self, owner: Owner, name: Name) -> Vec<Spot<'a>> {
        let (files, landmarks) = (&self.model.files, self.index.landmarks().iter());
        let routes =
            landmarks.filter(|it| it.is_definition && (it.owner, it.name) == (owner, name));
        let column = column_place(self.index, files, owner.class, name);
        let places = routes.map(|it| (it.file, it.span)).chain(column);
        places.map(|(file, span)| Spot::new(files.get(file), span)).collect()
    }

    pub(crate) fn constant_spots(&self, constant: Constant, name: Name) -> Vec<Spot<'a>> {
        let scope = match constant {
            Constant::Builtin(_) => return Vec::new(),
            Constant::Module(module) if Entity::module(module).name == name => {
                return self.module_spots(module);
            }
            Constant::Module(_) => None,
            Constant::Value { owner, .. } => Some(owner),
        };
        let assigns =
            |it: &Definition| matches!(*it, Definition::Constant { name: it, .. } if it == name);
        let is_scope = |it: Option<Owner>| match (scope, it) {
            (Some(scope), Some(it)) => it.class == scope,
            (None, Some(it)) => {
                self.index.constant_of(it.class, name).module().map(Constant::Module)
                    == Some(constant)
            }
            (_, None) => false,
        };
        let found = self.written_in(self.index.written_outlines(), assigns, is_scope);
        found.iter().map(|it| self.spot_of(it, name)).collect()
    }

    fn module_spots(&self, module: Name) -> Vec<Spot<'a>> {
        let (mut found, name) = (Vec::new(), Entity::module(module).name);
        // Many gems reopen Ruby's own classes, but none of them defines one.
        let is_builtin = self.index.builtin(module).is_some();
        let outlines = self.index.written_outlines();
        for (at, outline) in outlines.filter(|(at, _)| !is_builtin || !self.index.is_gem(*at)) {
            for (id, target) in (0..).map(TargetId).zip(&outline.targets) {
                if matches!(target, Target::Declared { .. })
                    && self.index.target(at, id) == Some(Owner::instance(module))
                    && let Some(&origin) = self.origins(at).targets.get(id.0 as usize)
                {
                    let file = self.model.files.get(at);
                    let span = spelling_in(origin, &file.syntax, name);
                    found.push(Spot::new(file, span.unwrap_or(origin.span())));
                }
            }
        }
        found
    }

    /// Each assignment in code whose `self` is accepted, with those in an `initialize` first.
    pub(crate) fn assignments(
        &self,
        variable: Variable,
        shares: impl Fn(Option<Owner>) -> bool,
    ) -> Vec<Spot<'a>> {
        let mut found = Vec::new();
        for (id, file) in self.model.files.iter() {
            for (at, body) in self.model.files.bodies(id).filter(|it| shares(self.index.this(it.0)))
            {
                let is_later = self.index.context(at).method != Some(name!("initialize"));
                let writes = targets(body).filter(|&it| body[it] == Expr::Variable(variable));
                found.extend(writes.map(|it| (is_later, Spot::new(file, body.span(it)))));
            }
        }
        found.sort_by_key(|(is_later, _)| *is_later);
        found.into_iter().map(|(_, spot)| spot).collect()
    }

    /// Each declaration of the item in RBS, as a whole.
    pub(crate) fn rbs_spots(&self, item: RbsItem) -> Vec<Spot<'a>> {
        let declared = self.signatures().listing().get(item);
        declared.iter().map(|it| Spot::new(it.file, it.span)).collect()
    }
}
