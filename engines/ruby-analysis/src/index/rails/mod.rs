//! The methods that Rails makes while an application loads.

mod associations;
mod columns;
mod views;

use std::rc::Rc;
use std::sync::Arc;

use rigor_ruby_signatures::{RailsPart, Side, Visibility};
use rigor_ruby_syntax::{Name, name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::macros::Chains;
use super::targets::is_hosts;
use super::{Callable, Entry, FileId, Hierarchy, Owner};
use crate::file::RubyFile;
use crate::outline::{Arity, Association, Definition, Effect, Expansion, Macro, Table};
use crate::types::Type;

/// Class methods of Rails that make methods, though no expander says which.
#[rustfmt::skip]
const DEFINING_PREFIXES: &[&str] = &[
    "accepts_", "add_", "alias_", "attr_internal", "attribute_method_", "belongs_to", "composed_of",
    "concern", "define_", "delegate", "enum", "has_", "redefine_", "scope", "store",
];

/// What the expansions and the schemas have said, and the index that it is to be added to.
struct Application<'a> {
    index: &'a mut Hierarchy,
    chains: &'a mut Chains,
    associations: FxHashMap<Name, Vec<Association>>,
    table_names: FxHashMap<Name, Option<Name>>,
    affixed: FxHashSet<Name>,
    abstracts: FxHashSet<Name>,
    connected: FxHashSet<Name>,
    helpers: Vec<Name>,
    tables: Vec<Table>,
    /// The names that each class gives to macros that are not Rails's.
    handed_on: FxHashSet<(Name, Name)>,
}

impl Hierarchy {
    pub(super) fn apply_rails(&mut self, files: &[Arc<RubyFile>], chains: &mut Chains) {
        let Some(rails) = self.world.rails else { return };
        let outlines: Vec<_> = self.files.iter().map(|placed| placed.outline.clone()).collect();
        let mut application = Application {
            index: self,
            chains,
            associations: FxHashMap::default(),
            table_names: FxHashMap::default(),
            affixed: FxHashSet::default(),
            abstracts: FxHashSet::default(),
            connected: FxHashSet::default(),
            helpers: Vec::new(),
            tables: Vec::new(),
            handed_on: FxHashSet::default(),
        };
        for (file, outline) in (0..).map(FileId).zip(&outlines) {
            for (target, definition) in &outline.definitions {
                let owner = application.index.target(file, *target);
                if let Some(owner) = owner.filter(|_| !application.index.is_gem_patch(file, owner))
                {
                    application.take(file, owner, definition);
                }
            }
        }
        if rails.part >= RailsPart::ActiveRecord {
            let models = application.models();
            application.add_associations(&models);
            application.add_columns(&models);
        }
        if rails.part == RailsPart::Application {
            application.add_views(files);
        }
    }

    /// Whether the call is one of Rails's, or part of one, and makes no method that we do not know.
    pub(super) fn is_understood(&self, class: Name, call: &Macro, chains: &mut Chains) -> bool {
        let mut is_inert = |name: Name, is_expanded: bool| {
            (is_expanded || !DEFINING_PREFIXES.iter().any(|it| name.as_str().starts_with(it)))
                && self.has_rails_macro(class, name, chains)
        };
        self.world.rails.is_some()
            && (call.within.is_some_and(|outer| outer == name!("lambda") || is_inert(outer, true))
                || is_inert(call.name, call.is_expanded))
    }

    /// The hosts of a module are taken to be whatever has the macros that it calls on them.
    fn has_rails_macro(&self, class: Name, name: Name, chains: &mut Chains) -> bool {
        let mut offers = |class| {
            chains.of(self, Owner::singleton(class)).iter().any(|link| {
                let builtin = self.builtin(link.class);
                let method = builtin.and_then(|it| self.builtin_methods(it, link.side).get(&name));
                method.is_some_and(|method| method.is_rails())
            })
        };
        let bases = [
            "ActiveRecord::Base",
            "ActionController::Base",
            "ActionMailer::Base",
            "ActiveJob::Base",
        ];
        offers(class) || is_hosts(class) && bases.into_iter().map(Name::new).any(offers)
    }

    pub(crate) fn lacks_table(&self, model: Name) -> bool {
        self.members(Owner::instance(model)).is_some_and(|members| members.answers_anything)
    }

    /// Whether the class is below `ActiveRecord::Base`.
    pub(crate) fn is_model(&self, class: Name) -> bool {
        self.world.rails.is_some()
            && self.superclasses(class).skip(1).any(|above| above == name!("ActiveRecord::Base"))
    }
}

impl Application<'_> {
    fn take(&mut self, file: FileId, owner: Owner, definition: &Definition) {
        match definition {
            Definition::Expansion(expansion) => self.expand(file, owner, expansion),
            Definition::Schema(schema) => {
                self.index.schema_version = self.index.schema_version.max(Some(schema.version));
                self.tables.extend_from_slice(&schema.tables);
            }
            Definition::Macro(call)
                if !call.mentions.is_empty()
                    && !self.index.is_understood(owner.class, call, self.chains) =>
            {
                self.handed_on.extend(call.mentions.iter().map(|&name| (owner.class, name)));
            }
            _ => {}
        }
    }

    fn expand(&mut self, file: FileId, owner: Owner, expansion: &Expansion) {
        let class = owner.class;
        // A plain module may have a prefix for the tables of the models inside it.
        if expansion.effects == [Effect::TableAffix] {
            self.affixed.insert(class);
        }
        if !self.index.has_rails_macro(class, expansion.name, self.chains) {
            return;
        }
        for effect in &expansion.effects {
            match effect {
                Effect::Define(Side::Instance, definition) => self.define(file, owner, definition),
                Effect::Define(Side::Singleton, definition) => {
                    self.define(file, Owner::singleton(class), definition)
                }
                Effect::Association(it) => {
                    self.associations.entry(class).or_default().push(it.clone())
                }
                Effect::Table(name) => {
                    let known = self.table_names.entry(class).or_insert(*name);
                    *known = known.filter(|_| known == name);
                }
                Effect::TableAffix => {}
                Effect::Abstract => _ = self.abstracts.insert(class),
                Effect::Connection => _ = self.connected.insert(class),
                Effect::Helper(name) => self.helpers.push(*name),
            }
        }
    }

    fn define(&mut self, file: FileId, owner: Owner, definition: &Definition) {
        let mut definition = definition.clone();
        if let Definition::Method { name, tentative, .. } = &mut definition {
            *tentative |= self.is_inherited(owner, *name);
        }
        self.index.add_definition(file, Some(owner), &definition);
    }

    fn generate(&mut self, owner: Owner, name: Name, arity: Arity, returns: Type) {
        let entry = Entry {
            callables: smallvec![Callable::Generated { arity, returns }],
            visibility: Visibility::Public,
            tentative: self.is_inherited(owner, name) || is_hosts(owner.class),
        };
        self.index.add_method(owner, name, entry);
    }

    /// Rails puts what it generates in a module, so a mixin's method may well come first.
    fn is_inherited(&mut self, owner: Owner, name: Name) -> bool {
        let chain = self.chain(owner);
        let defines = |link: &Owner| {
            *link != owner
                && self.index.members(*link).is_some_and(|it| it.methods.contains_key(&name))
        };
        self.index.project_defines(name) && chain.iter().any(defines)
    }

    fn chain(&mut self, owner: Owner) -> Rc<[Owner]> {
        self.chains.of(self.index, owner)
    }

    fn models(&self) -> Vec<Name> {
        let mut classes = self.index.sorted_classes();
        classes.retain(|&class| self.index.is_model(class));
        classes
    }
}

/// The namespace of a class, and the last segment of its name.
fn split(class: Name) -> (&'static str, &'static str) {
    class.as_str().rsplit_once("::").unwrap_or(("", class.as_str()))
}
