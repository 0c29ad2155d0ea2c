//! The table of each model, and the methods that its columns give.

use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashMap;

use super::{Application, split};
use crate::index::Owner;
use crate::inflection::{plural, squash};
use crate::outline::expansion::{ONE_ARGUMENT, attribute_methods};
use crate::outline::{Arity, NamePattern, Table};
use crate::types::Type;

/// The tables by their squashed names. Several databases may each have one of a name.
type Tables<'a> = FxHashMap<String, Vec<&'a Table>>;

impl Application<'_> {
    pub(super) fn add_columns(&mut self, models: &[Name]) {
        let (all, mut tables) = (std::mem::take(&mut self.tables), Tables::default());
        for table in &all {
            tables.entry(squash(table.name.as_str())).or_default().push(table);
        }
        for &model in models {
            if self.abstracts.contains(&model) || self.shares_table(model) {
                continue;
            }
            let found = self.table_key(model).and_then(|key| tables.get(&key));
            let found = found.map_or(&[][..], Vec::as_slice);
            let is_elsewhere = self.is_in_other_database(model);
            if is_elsewhere || found.is_empty() || found.iter().any(|table| !table.is_complete) {
                self.index.members_mut(Owner::instance(model)).answers_anything = true;
                self.index.open(Owner::singleton(model), &NamePattern::starting_with("find_by_"));
            }
            for &(column, ty) in found.iter().flat_map(|table| &table.columns) {
                let is_sure =
                    found.len() == 1 && !is_elsewhere && !self.may_be_retyped(model, column);
                self.add_column(model, column, if is_sure { ty } else { Type::DYNAMIC });
            }
        }
    }

    /// A table of its name may then be another database's, as not all of them have a schema.
    fn is_in_other_database(&self, model: Name) -> bool {
        let mut classes = self.index.superclasses(model).take_while(|&it| self.index.is_model(it));
        classes.any(|it| self.connected.contains(&it) && it != name!("ApplicationRecord"))
    }

    /// Whether the model inherits the table of one that is not abstract.
    fn shares_table(&mut self, model: Name) -> bool {
        self.written_table(model).is_none()
            && self.index.superclass(model).is_some_and(|parent| {
                self.index.is_model(parent) && !self.abstracts.contains(&parent)
            })
    }

    /// What the class itself or one of its mixins says of its table. `Some(None)` is unreadable.
    fn written_table(&self, class: Name) -> Option<Option<Name>> {
        let overrides = |link: &Owner| self.defines(*link, name!("table_name"));
        if self.index.own_links(Owner::singleton(class)).iter().any(overrides) {
            return Some(None);
        }
        let links = self.index.own_links(Owner::instance(class));
        links.iter().find_map(|link| self.table_names.get(&link.class).copied())
    }

    fn table_key(&self, model: Name) -> Option<String> {
        let classes = self.index.superclasses(model).take_while(|&it| self.index.is_model(it));
        let classes: Vec<Name> = classes.collect();
        if let Some(written) = classes.iter().find_map(|&class| self.written_table(class)) {
            return written.map(|table| squash(table.as_str()));
        }
        let (namespace, last) = split(model);
        let scopes = std::iter::successors(Some(namespace), |it| Some(it.rsplit_once("::")?.0));
        let scopes: Vec<Name> = scopes.filter(|it| !it.is_empty()).map(Name::new).collect();
        let is_engine =
            |scope: Name| self.index.class_exists(Name::new(&format!("{scope}::Engine")));
        let affixed = scopes.iter().find(|&&scope| self.has_affix(scope) || is_engine(scope));
        // A prefix is taken to spell its namespace. If it does not, no table is found.
        let prefix = affixed.map_or("", |scope| scope.as_str());
        if prefix.is_empty() && classes.iter().any(|&class| self.has_affix(class)) {
            return None;
        }
        let parent =
            scopes.first().filter(|&&it| self.index.is_model(it) && !self.abstracts.contains(&it));
        let parent = parent.map_or("", |&parent| split(parent).1);
        Some(plural(&squash(&[prefix, parent, last].concat())))
    }

    fn has_affix(&self, class: Name) -> bool {
        let defines = |name| self.defines(Owner::singleton(class), name);
        self.affixed.contains(&class)
            || defines(name!("table_name_prefix"))
            || defines(name!("table_name_suffix"))
    }

    fn defines(&self, owner: Owner, name: Name) -> bool {
        self.index.members(owner).is_some_and(|members| members.methods.contains_key(&name))
    }

    /// A gem's macro that is given the name of a column may replace its reader.
    fn may_be_retyped(&mut self, model: Name, column: Name) -> bool {
        let chain = self.chain(Owner::instance(model));
        chain
            .iter()
            .any(|it| *it == Owner::unknown() || self.handed_on.contains(&(it.class, column)))
    }

    fn add_column(&mut self, model: Name, column: Name, ty: Type) {
        for (method, arity, returns) in attribute_methods(column.as_str(), ty) {
            self.add_default(Owner::instance(model), &method, arity, returns);
        }
        for (suffix, returns) in [("", Type::OF_INSTANCE.join(Type::NIL)), ("!", Type::OF_INSTANCE)]
        {
            let finder = format!("find_by_{column}{suffix}");
            self.add_default(Owner::singleton(model), &finder, ONE_ARGUMENT, returns);
        }
    }

    /// Generates a method unless the class itself is sure to have one.
    fn add_default(&mut self, owner: Owner, name: &str, arity: Arity, returns: Type) {
        let name = Name::new(name);
        let entry = self.index.members(owner).and_then(|members| members.methods.get(&name));
        if entry.is_none_or(|entry| entry.tentative) {
            self.generate(owner, name, arity, returns);
        }
    }
}
