//! Known methods and variables that metaprogramming may replace, and that so have no certain type.
//!
//! A macro such as `def self.field(name) = attr_accessor(name)` is taken to replace what its
//! callers name. If one of them names nothing, it may replace any method of its class.

use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Name, name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::calls::all_calls_named;
use crate::files::Files;
use crate::hierarchy::Hierarchy;
use crate::ids::Owner;
use crate::outline::{Definition, NamePattern, Overwrite, WrittenCall};

/// What the calls of one macro pass.
#[derive(Default)]
struct MacroWords<'a> {
    words: Vec<&'a str>,
    /// Some call has no literal name among its arguments.
    has_computed: bool,
}

impl Hierarchy {
    /// Needs every method to be in place.
    pub(super) fn mark_replaced(&mut self, files: &Files) {
        let mut replacements = Vec::new();
        for (id, file) in files.iter() {
            for (target, definition) in &file.outline.definitions {
                match (self.target(id, *target), definition) {
                    (owner, _) if self.is_test_patch(id, owner) => {}

                    (owner, Definition::Replaces(it)) => replacements.push((id, owner, it)),
                    (Some(owner), Definition::Removes(name)) => self.remove(owner, *name),
                    _ => {}
                }
            }
        }
        let macros = replacements.iter().filter_map(|it| match *it.2 {
            Overwrite::Computed { within, .. } => within,
            Overwrite::Mixin(_) => None,
        });
        let macros: FxHashSet<_> = macros.collect();
        self.watched_calls.extend(&macros);
        let calls: Vec<_> = all_calls_named(files, &macros).into_iter().map(|it| it.1).collect();
        let passed = passed_to_each(&calls);
        for (file, owner, replacement) in replacements {
            match (replacement, owner) {
                // What `method_missing` defines did not exist.
                (Overwrite::Computed { within, .. }, _)
                    if *within == Some(name!("method_missing")) => {}
                (Overwrite::Computed { names, within: Some(method) }, _) => {
                    self.replace_passed(owner, names, passed.get(method));
                }
                (Overwrite::Computed { names, within: None }, Some(owner)) => {
                    self.members_mut(owner).replaced_patterns.insert(names.clone());
                }
                (Overwrite::Mixin(module), Some(host)) => {
                    self.replace_by_mixin(host, self.target(file, *module));
                }
                (_, None) => {}
            }
        }
    }

    fn remove(&mut self, owner: Owner, name: Name) {
        self.slot(owner, name).and_modify(|entry| entry.tentative = true);
    }

    fn replace_passed(
        &mut self,
        owner: Option<Owner>,
        names: &NamePattern,
        passed: Option<&MacroWords>,
    ) {
        let words = passed.into_iter().flat_map(|it| &it.words);
        let named = words.map(|word| names.filled(word.trim_start_matches('@')));
        // A module that is made on the spot is for mixing into something else.
        match owner.filter(|it| !(it.is_anonymous() && self.is_module(it.class))) {
            None if names.is_of_variables() => self.unplaced.variables.extend(named),
            None => self.unplaced.replaced.extend(named),
            Some(owner) if passed.is_none_or(|it| it.has_computed) => {
                self.members_mut(owner).replaced_patterns.insert(names.clone());
            }
            Some(owner) => self.members_mut(owner).replaced.extend(named),
        }
    }

    /// A `module` that we cannot identify is any of those that we know.
    pub(super) fn replace_by_mixin(&mut self, host: Owner, module: Option<Owner>) {
        let links = module.map(|module| self.own_links(module));
        let may_be_mixed_in = |definer: &Owner| match &links {
            Some(links) => links.contains(definer),
            None => definer.side == Side::Instance && self.is_module(definer.class),
        };
        let own = self.entries(host).map(|(name, _)| name);
        let is_shared =
            |&name: &Name| self.definers(name).iter().any(|it| *it != host && may_be_mixed_in(it));
        let shared: Vec<_> = own.filter(is_shared).collect();
        self.members_mut(host).replaced.extend(shared);
    }
}

fn passed_to_each(calls: &[WrittenCall]) -> FxHashMap<Name, MacroWords<'_>> {
    let mut passed: FxHashMap<Name, MacroWords> = FxHashMap::default();
    for call in calls {
        let MacroWords { words, has_computed } = passed.entry(call.name).or_default();
        let before = words.len();
        call.arguments.iter().for_each(|argument| argument.collect_words(words));
        *has_computed |= words.len() == before;
    }
    for MacroWords { words, .. } in passed.values_mut() {
        words.sort_unstable();
        words.dedup();
    }
    passed
}
