//! Sets derived verbs among an adopted program's own.

use clap::{ArgMatches, Command, Subcommand};

use super::path_of;
use super::survey::no_verb;
use crate::declaration::Declaration;
use crate::tree::{global_names, join};
use crate::{Error, Result, Tool};

/// Derived verbs, and the group that they are to join.
pub(super) struct Graft {
    group: Vec<String>,
    /// Holds the verbs as its subcommands.
    holder: Command,
    nodes: Vec<Declaration>,
}

/// A derived verb, or a group of them, that is now in the program's tree.
pub(super) struct Grafted {
    pub(super) path: Vec<String>,
    pub(super) node: Declaration,
}

impl Graft {
    pub(super) fn of<V: Subcommand + Tool>(group: &str) -> Self {
        let holder = V::augment_subcommands(Command::new(""));
        Self { group: path_of(group), holder, nodes: V::declare().children }
    }

    pub(super) fn apply(self, root: &mut Command) -> Result<Vec<Grafted>> {
        let mut globals: Vec<_> = global_names(root).collect();
        let mut group = root;
        for name in &self.group {
            if !group.get_subcommands().any(|verb| verb.get_name() == name) {
                return Err(no_verb(&self.group, name, group));
            }
            group = group.find_subcommand_mut(name).expect("the name was just found");
            globals.extend(global_names(group));
        }
        let mut grafted = Vec::new();
        for (verb, mut node) in self.holder.get_subcommands().zip(self.nodes) {
            let path = [&self.group[..], &[verb.get_name().to_owned()]].concat();
            if group.find_subcommand(verb.get_name()).is_some() {
                let verb = path.join(" ");
                return Err(Error::internal(format!("`{verb}` is both derived and adopted")));
            }
            *group = std::mem::take(group).subcommand(join(verb.clone(), &mut node, &globals));
            grafted.push(Grafted { path, node });
        }
        Ok(grafted)
    }
}

impl Grafted {
    pub(super) fn is_in(&self, matches: &ArgMatches) -> bool {
        let reached = (self.path.iter()).try_fold(matches, |matches, name| {
            matches.subcommand().filter(|(given, _)| given == name).map(|(_, inner)| inner)
        });
        reached.is_some()
    }
}
