//! Methods that a project gives to every class, so that each can take in its part of an overlay.
//!
//! After `Order.prepend_edition("Order")`, an order may have the methods of any module.

use rigor_ruby_syntax::{Name, name};
use rustc_hash::FxHashSet;

use crate::calls::all_calls_named;
use crate::doubt::Doubt;
use crate::files::Files;
use crate::hierarchy::{Callable, Hierarchy};
use crate::ids::Owner;
use crate::outline::{Definition, Literal, Overwrite, WrittenCall};

impl Hierarchy {
    /// Needs every method to be in place.
    pub(super) fn mark_overlaid(&mut self, files: &Files) {
        let mixers = self.mixers(files);
        self.watched_calls.extend(&mixers);
        for (id, call) in all_calls_named(files, &mixers) {
            let in_file = || self.declared_in(id).map(|(class, _)| class).collect();
            for class in self.receiver_of(&call).map_or_else(in_file, |class| vec![class]) {
                for host in [Owner::instance(class), Owner::singleton(class)] {
                    self.add_doubt(host, Doubt::of_any_module(id));
                    self.replace_by_mixin(host, None);
                }
            }
        }
    }

    /// The project's methods of `Module` and `Class`, from the files that mix something in.
    fn mixers(&self, files: &Files) -> FxHashSet<Name> {
        let links = self.chain(Owner::instance(name!("Class"))).iter().copied();
        let links: Vec<_> = links.take_while(|it| it.class != name!("Object")).collect();
        let methods = links.iter().flat_map(|&link| self.entries(link));
        let is_mixer = |callable: &Callable| {
            let Callable::Body(body) = callable else { return false };
            files.own(body.file).is_some_and(|file| {
                let mut definitions = file.outline.definitions.iter();
                definitions.any(|it| matches!(it.1, Definition::Replaces(Overwrite::Mixin(_))))
            })
        };
        methods.filter(|(_, entry)| entry.callables.iter().any(is_mixer)).map(|it| it.0).collect()
    }

    fn receiver_of(&self, call: &WrittenCall) -> Option<Name> {
        let Some(Literal::Constant(path)) = &call.receiver else { return None };
        let class = Name::new(path.as_str().trim_start_matches("::"));
        self.class_exists(class).then_some(class)
    }
}
