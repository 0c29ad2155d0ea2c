//! What a constant names.

use crate::spelling;
use std::borrow::Cow;

use rigor_ruby_syntax::{Name, name};

use super::class::Declaration;
use super::dispatch::Callable;
use super::lookup::{Constant, Lookup};
use super::model::Hierarchy;
use crate::ids::{BodyRef, FileId, Owner};
use crate::outline::{NestingId, Outline, PathStart, Target, TargetId};

impl Hierarchy {
    /// `name`, as written in `body`.
    pub fn constant_in(&self, body: BodyRef, name: Name) -> Lookup {
        let nesting = self.context(body).nesting;
        let search = || self.search_lexically(self.constant_scopes(body), name, true);
        self.caches.lookups.get((body.file, nesting.0, name), search)
    }

    /// A template has no keywords around it, and sees the constants of its `self`.
    pub(crate) fn constant_scopes(
        &self,
        body: BodyRef,
    ) -> impl Iterator<Item = Option<Owner>> + Clone {
        let (placed, view) = (self.placed(body.file), TargetId::VIEW.0 as usize);
        let is_view = placed.outline.targets.get(view) == Some(&Target::View);
        self.nesting(body.file, self.context(body).nesting)
            .chain(is_view.then(|| placed.targets[view]))
    }

    /// `scope::name`.
    pub fn constant_of(&self, scope: Name, name: Name) -> Lookup {
        self.search_within(scope, name, true)
    }

    /// The classes whose keywords stand around `body`, innermost first, without the top level.
    pub fn lexical_scopes(&self, body: BodyRef) -> impl Iterator<Item = Option<Owner>> {
        self.nesting(body.file, self.context(body).nesting)
    }

    fn nesting(
        &self,
        file: FileId,
        nesting: NestingId,
    ) -> impl Iterator<Item = Option<Owner>> + Clone {
        let placed = self.placed(file);
        placed.outline.scopes(nesting).map(|target| placed.targets[target.0 as usize])
    }

    /// The class of each target of an outline that the hierarchy was not built from.
    pub fn resolve_draft(&self, outline: &Outline) -> Vec<Option<Owner>> {
        let mut owners: Vec<Option<Owner>> = Vec::new();
        for target in &outline.targets {
            let owner = match target {
                Target::Object => Some(Owner::instance(name!("Object"))),
                Target::Main => Some(Owner::main()),
                Target::Declared { path, .. } | Target::Named(path) => {
                    let owner_of = |target: TargetId| *owners.get(target.0 as usize)?;
                    let module =
                        self.module_in(outline, owner_of, path.start, &path.segments, true);
                    module.map(Owner::instance)
                }
                Target::Singleton(of) => owners[of.0 as usize].and_then(Owner::singleton_class),
                Target::MadeUp(name) => Some(Owner::instance(*name)),
                Target::Unknown
                | Target::Chosen
                | Target::View
                | Target::Anonymous(_)
                | Target::Hosts(..) => None,
            };
            owners.push(owner);
        }
        owners
    }

    /// The class or module at a path, in an outline whose targets `owner_of` resolves.
    pub(crate) fn module_in(
        &self,
        outline: &Outline,
        owner_of: impl Fn(TargetId) -> Option<Owner> + Copy,
        start: PathStart,
        segments: &[Name],
        built: bool,
    ) -> Option<Name> {
        let (&first, rest) = segments.split_first()?;
        let head = match start {
            PathStart::Lexical(nesting) => {
                self.search_lexically(outline.scopes(nesting).map(owner_of), first, built)
            }
            PathStart::Within(target) => self.search_within(owner_of(target)?.class, first, built),
        };
        let inside = |scope, &name| self.search_within(scope, name, built).module();
        rest.iter().try_fold(head.module()?, inside)
    }

    /// `built` says that ancestries are final, and so may be cached.
    fn search_lexically(
        &self,
        mut scopes: impl Iterator<Item = Option<Owner>> + Clone,
        name: Name,
        built: bool,
    ) -> Lookup {
        let mut open = false;
        for scope in scopes.clone() {
            match scope.map_or(Lookup::Unknown, |scope| self.own_constant(scope.class, name)) {
                found @ Lookup::Found(_) => return found,
                Lookup::Unknown if scope.is_some_and(|scope| self.declares(scope.class, name)) => {
                    return Lookup::Unknown;
                }
                lookup => open |= lookup == Lookup::Unknown,
            }
        }
        let innermost = scopes.next().flatten();
        let owners = innermost.into_iter().flat_map(|owner| [Owner::instance(owner.class), owner]);
        for owner in owners.chain([Owner::instance(name!("Object"))]) {
            match self.inherited_constant(owner, name, built, true) {
                found @ Lookup::Found(_) => return found,
                lookup => open |= lookup == Lookup::Unknown,
            }
        }
        if open { Lookup::Unknown } else { Lookup::Missing }
    }

    pub(crate) fn search_within(&self, scope: Name, name: Name, built: bool) -> Lookup {
        self.inherited_constant(Owner::instance(scope), name, built, scope == name!("Object"))
    }

    fn inherited_constant(
        &self,
        owner: Owner,
        name: Name,
        built: bool,
        with_object: bool,
    ) -> Lookup {
        if let found @ Lookup::Found(_) = self.own_constant(owner.class, name) {
            return found;
        }
        let chain = if built {
            Cow::Borrowed(self.chain(owner))
        } else {
            Cow::Owned(self.linearize(owner))
        };
        let mut answer = Lookup::Missing;
        for link in chain.iter().filter(|link| with_object || link.class != name!("Object")) {
            match self.own_constant(link.class, name) {
                found @ Lookup::Found(_) => return found,
                Lookup::Unknown if self.declares(link.class, name) => return Lookup::Unknown,
                Lookup::Unknown => answer = Lookup::Unknown,
                Lookup::Missing => {}
            }
        }
        let catches = || {
            let hooks = self.dispatch(Owner::singleton(owner.class), true, name!("const_missing"));
            hooks
                .methods
                .iter()
                .any(|hook| !matches!(hook.callable, Callable::Builtin(_) | Callable::Opaque))
        };
        if built && catches() { Lookup::Unknown } else { answer }
    }

    pub(crate) fn declares(&self, class: Name, name: Name) -> bool {
        self.classes.get(&class).is_some_and(|class| class.constants.contains_key(&name))
    }

    fn own_constant(&self, owner: Name, name: Name) -> Lookup {
        let class = self.classes.get(&owner);
        let declared = class.and_then(|class| class.constants.get(&name));
        match declared {
            Some(&(Declaration::Module(module) | Declaration::Alias(module))) => {
                return Lookup::Found(Constant::Module(module));
            }
            // A fallback for older Rubies.
            Some(Declaration::Value { .. })
                if self.builtin(owner).is_some_and(|class| {
                    class.is_core()
                        && class.name() != "Object"
                        && self
                            .builtins()
                            .constant(class, name.as_str())
                            .is_some_and(|constant| constant.ty().is_some())
                }) => {}
            Some(&Declaration::Value { once }) => {
                return Lookup::Found(Constant::Value { owner, once });
            }
            Some(Declaration::Unknown) | None => {}
        }
        let builtin = self.builtin(owner);
        if let Some(constant) =
            builtin.and_then(|class| self.builtins().constant(class, name.as_str()))
        {
            let module = constant.module().map(|module| Constant::Module(Name::new(module.name())));
            return Lookup::Found(module.unwrap_or(Constant::Builtin(constant)));
        }
        let open = declared.is_some()
            || owner == Owner::unknown().class
            || class.is_some_and(|class| class.open_constants.matches(name))
            || !Owner::instance(owner).is_universal()
                && builtin.is_some_and(|class| self.builtins().has_hidden_constants(class));
        if open { Lookup::Unknown } else { Lookup::Missing }
    }

    /// The constants of a class and of its ancestors.
    pub fn constant_names(&self, scope: Name) -> Vec<&'static str> {
        let mut names = Vec::new();
        for link in self
            .chain(Owner::instance(scope))
            .iter()
            .filter(|link| link.class == scope || link.class != name!("Object"))
        {
            let project =
                self.classes.get(&link.class).into_iter().flat_map(|class| class.constants.keys());
            names.extend(project.map(|name| name.as_str()));
            let builtin = self
                .builtin(link.class)
                .into_iter()
                .flat_map(|class| self.builtins().constants(class));
            names.extend(builtin.map(|constant| constant.name()));
        }
        names
    }

    /// The top-level constant that `name` may be a slip for. A large project has thousands to compare.
    pub fn nearest_top_constant(&self, name: Name) -> Option<&'static str> {
        self.caches
            .nearest_constants
            .get(name, || spelling::suggestion(name.as_str(), self.constant_names(name!("Object"))))
    }

    /// Whether `scope::name` is refused.
    pub fn is_private_constant(&self, scope: Name, name: Name) -> bool {
        self.classes.get(&scope).is_some_and(|class| class.private_constants.contains(&name))
    }

    /// Whether any class of the project has a constant of this name.
    pub fn declares_constant_named(&self, name: Name) -> bool {
        let all = self.classes.values().flat_map(|class| class.constants.keys().copied());
        self.caches.constant_names.get_or_init(|| all.collect()).contains(&name)
    }
}
