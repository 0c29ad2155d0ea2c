//! Which arguments of a verb and its parents are a tool's keys, and why the others are not.

use clap::{Arg, ArgAction, Command, Id};
use serde_json::Value;

use super::pins::{Pin, Pinned};
use super::secrecy::{carries_credential, is_address, is_declared_secret};
use super::shape::Shape;
use super::{Entry, schema, tool_name};
use crate::declaration::{Declaration, Effect, Field};
use crate::tree::{FORMAT, NO_COLOR, PLAN_DIGEST, SAVE_ATTACHMENTS, YES};

pub(crate) const CONFIRM_KEY: &str = "confirm";
pub(crate) const DIGEST_KEY: &str = "plan_digest";
pub(crate) const STDIN_KEY: &str = "stdin";

const CONSENT: &str = "it gives consent, as only `confirm` can";
const HIDDEN: &str = "it is hidden";
const SECRET: &str = "it is a secret";
const ADDRESS: &str = "it could send a secret elsewhere";
const PINNED: &str = "the server has pinned it";

pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) arg: Arg,
    /// The command that takes the argument: 0 is the root. A global one goes to the verb.
    pub(crate) depth: usize,
    pub(crate) shape: Shape,
    /// Without its description and default.
    pub(super) schema: Value,
    pub(crate) required: bool,
    pub(crate) field: Field,
    /// The arguments of its command that it cannot be given with.
    pub(crate) conflicts: Vec<Id>,
}

pub(crate) struct Excluded {
    pub(crate) arg: Arg,
    pub(crate) depth: usize,
    pub(crate) reason: &'static str,
    /// Whether a user meets it in `--help`, as the verb's own.
    pub(crate) is_documented: bool,
    /// Whether whoever starts the server may still set it.
    pub(crate) takes_preset: bool,
    pub(crate) is_secret: bool,
    pub(crate) conflicts: Vec<Id>,
}

#[derive(Default)]
pub(super) struct Interface {
    pub(super) keys: Vec<Key>,
    pub(super) excluded: Vec<Excluded>,
    /// These are among the excluded too.
    pub(super) pinned: Vec<Pinned>,
}

/// An argument, with all that decides its place in a tool.
struct Candidate<'a> {
    arg: &'a Arg,
    field: Option<&'a Field>,
    node: &'a Declaration,
    command: &'a Command,
    depth: usize,
    is_parents: bool,
    conflicts: Vec<Id>,
}

impl Entry<'_> {
    /// The keys that the framework takes for itself, and that stand for no argument.
    pub(crate) fn own_keys(self) -> impl Iterator<Item = &'static str> {
        let gate = self.is_guarded().then_some([CONFIRM_KEY, DIGEST_KEY]);
        self.action().stdin.then_some(STDIN_KEY).into_iter().chain(gate.into_iter().flatten())
    }
}

impl Excluded {
    /// The key that stands for this flag of the gate.
    pub(crate) fn gate_key(&self) -> Option<&'static str> {
        match self.arg.get_id().as_str() {
            YES => Some(CONFIRM_KEY),
            PLAN_DIGEST => Some(DIGEST_KEY),
            _ => self.is_consent().then_some(CONFIRM_KEY),
        }
    }

    /// Whether it is the program's own flag of consent.
    pub(crate) fn is_consent(&self) -> bool {
        self.reason == CONSENT
    }
}

impl Interface {
    pub(super) fn of(entry: Entry<'_>) -> Self {
        let (mut interface, candidates) = (Self::default(), candidates(entry));
        let pins = &entry.catalog.overrides.pins;
        let has_credential = !matches!(entry.action().effect, Effect::TerminalOnly(_))
            && candidates.iter().any(|it| carries_credential(it.arg, it.field));
        for candidate in candidates {
            let Some(reason) = candidate.exclusion(entry, has_credential) else {
                match candidate.key(entry, &interface) {
                    key if pins.iter().any(|pin| pin.fixes(&key)) => {
                        interface.pin(key, &candidate, pins)
                    }
                    key => interface.keys.push(key),
                }
                continue;
            };
            let can_be_pinned = !pins.is_empty() && candidate.takes_preset(reason);
            match can_be_pinned.then(|| candidate.key(entry, &interface)) {
                Some(key) if pins.iter().any(|pin| pin.fixes(&key)) => {
                    interface.pin(key, &candidate, pins)
                }
                _ => interface.excluded.push(candidate.excluded(reason)),
            }
        }
        interface
    }

    fn pin(&mut self, key: Key, candidate: &Candidate<'_>, pins: &[Pin]) {
        self.excluded.push(candidate.excluded(PINNED));
        self.pinned.push(Pinned::new(key, pins));
    }
}

/// The verb's own arguments come first, and so have first pick of the names.
fn candidates(entry: Entry<'_>) -> Vec<Candidate<'_>> {
    let levels = entry.levels();
    let mut candidates = Vec::new();
    for (depth, &(node, command)) in levels.iter().enumerate().rev() {
        let is_parents = depth + 1 < levels.len();
        let field = |arg: &Arg| {
            let owners = if arg.is_global_set() { 0 } else { depth };
            (levels[owners..=depth].iter().rev()).find_map(|(node, _)| node.field(arg.get_id()))
        };
        let conflicts = conflicts(command, field);
        let arguments = command.get_arguments();
        for arg in arguments.filter(|arg| !(is_parents && arg.is_global_set())) {
            let id = arg.get_id();
            let mut others: Vec<Id> = Vec::new();
            for (one, other) in &conflicts {
                let other = [(one, other), (other, one)].into_iter().find(|pair| pair.0 == id);
                others.extend((other.map(|pair| pair.1.clone())).filter(|id| !others.contains(id)));
            }
            candidates.push(Candidate {
                arg,
                field: field(arg),
                node,
                command,
                depth,
                is_parents,
                conflicts: others,
            });
        }
    }
    candidates
}

/// The pairs of arguments that cannot both be given, in either order.
fn conflicts<'a>(command: &Command, field: impl Fn(&Arg) -> Option<&'a Field>) -> Vec<(Id, Id)> {
    let mut pairs = Vec::new();
    for arg in command.get_arguments() {
        let declared = (field(arg).into_iter().flat_map(|field| field.relations))
            .filter(|(method, _)| {
                method.starts_with("conflicts") || method.starts_with("overrides")
            })
            .flat_map(|(_, ids)| ids.iter().map(|&id| Id::from(id)));
        // clap panics when asked about a global argument that conflicts with a group.
        let shown = (!arg.is_global_set()).then(|| command.get_arg_conflicts_with(arg));
        let shown = (shown.into_iter().flatten()).map(|other| other.get_id().clone());
        pairs.extend((declared.chain(shown)).map(|other| (arg.get_id().clone(), other)));
    }
    for group in command.get_groups() {
        if !group.clone().is_multiple() {
            for one in group.get_args() {
                pairs.extend(group.get_args().map(|other| (one.clone(), other.clone())));
            }
        }
    }
    pairs.retain(|(one, other)| one != other);
    pairs
}

impl Candidate<'_> {
    /// `has_credential` says that the verb gets a secret which its caller does not know.
    fn exclusion(&self, entry: Entry<'_>, has_credential: bool) -> Option<&'static str> {
        let id = self.arg.get_id();
        let guarded_flag = (self.node.actions.iter()).find_map(|action| action.flag.as_ref());
        let is_writing = !self.is_parents && entry.action().flag.is_some();
        let needs = |flag: &Id| {
            let relations = self.field.into_iter().flat_map(|field| field.relations);
            (relations.filter(|(method, _)| matches!(*method, "requires" | "requires_all")))
                .any(|(_, ids)| ids.contains(&flag.as_str()))
        };
        let is_tool_only = self.field.is_some_and(|field| field.tool_only.is_some());
        let is_apart = self.is_parents && self.command.is_args_conflicts_with_subcommands_set();
        Some(match id.as_str() {
            FORMAT | NO_COLOR => "it only changes how the result is shown",
            SAVE_ATTACHMENTS => "a client gets the attachments themselves",
            YES => "a tool takes `confirm`",
            PLAN_DIGEST => "a tool takes `plan_digest`",
            _ if is_builtin(self.arg) => "it prints help or the version",
            _ if is_apart => "its command does not take it together with a verb",
            _ if self.node.consent.contains(id) => CONSENT,
            _ if guarded_flag == Some(id) => "it is a guarded tool of its own",
            _ if is_declared_secret(self.arg, self.field) => SECRET,
            _ if self.cli_only().is_some() => return self.cli_only(),
            _ if self.arg.is_hide_set() && !is_tool_only => HIDDEN,
            _ if is_writing && guarded_flag.is_some_and(|flag| self.conflicts.contains(flag)) => {
                "it conflicts with the flag that this tool stands for"
            }
            _ if !is_writing && guarded_flag.is_some_and(needs) => "it needs the guarded flag",
            _ if has_credential && is_address(self.arg, self.field) => ADDRESS,
            _ => return None,
        })
    }

    fn key(&self, entry: Entry<'_>, earlier: &Interface) -> Key {
        let (shape, required) = (Shape::of(self.arg, self.field), self.is_required(entry));
        Key {
            name: self.name(entry, earlier),
            arg: self.arg.clone(),
            depth: self.depth,
            schema: schema::of_argument(self.arg, &shape, required),
            shape,
            required,
            field: self.field.cloned().unwrap_or_default(),
            conflicts: self.conflicts.clone(),
        }
    }

    fn excluded(&self, reason: &'static str) -> Excluded {
        let is_withheld = self.cli_only().is_some() || matches!(reason, SECRET | ADDRESS);
        Excluded {
            arg: self.arg.clone(),
            depth: self.depth,
            reason,
            is_documented: !self.arg.is_hide_set()
                && !is_builtin(self.arg)
                && (!self.is_parents || is_withheld),
            takes_preset: self.takes_preset(reason),
            is_secret: is_declared_secret(self.arg, self.field),
            conflicts: self.conflicts.clone(),
        }
    }

    fn takes_preset(&self, reason: &str) -> bool {
        self.cli_only() == Some(reason) || matches!(reason, HIDDEN | SECRET | ADDRESS)
    }

    fn cli_only(&self) -> Option<&'static str> {
        self.field?.cli_only
    }

    fn name(&self, entry: Entry<'_>, earlier: &Interface) -> String {
        let spell = |name: &str| {
            if entry.node().settings.camel_case {
                camel_case(name)
            } else {
                name.split('-').map(tool_name).collect::<Vec<_>>().join("-")
            }
        };
        let is_taken = |name: &str| {
            let mut keys = earlier.keys.iter().chain(earlier.pinned.iter().map(|it| &it.key));
            entry.own_keys().any(|own| own == name) || keys.any(|key| key.name == name)
        };
        let mut name = (self.field.and_then(|field| field.key))
            .map_or_else(|| spell(self.arg.get_id().as_str()), str::to_owned);
        while is_taken(&name) {
            name = spell(&format!("{}_{name}", tool_name(self.command.get_name())));
        }
        name
    }

    fn is_required(&self, entry: Entry<'_>) -> bool {
        let is_waived = self.is_parents && self.command.is_subcommand_negates_reqs_set();
        let has_other_source = self.arg.get_env().is_some()
            || entry.server_option(self.arg, self.depth).is_some()
            // clap does not require an argument beside one that it conflicts with.
            || !self.conflicts.is_empty()
            || self.command.get_arguments().any(Arg::is_exclusive_set);
        self.field.is_some_and(|field| field.required)
            || (self.arg.is_required_set() && !is_waived && !has_other_source)
    }
}

/// Told by action, since an author may have an option called `version`.
fn is_builtin(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    matches!(arg.get_action(), Help | HelpShort | HelpLong | Version)
}

fn camel_case(name: &str) -> String {
    let name = tool_name(name);
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let mut camel = words.next().unwrap_or(&name).to_owned();
    for word in words {
        let (initial, rest) = word.split_at(1);
        camel.push_str(&initial.to_uppercase());
        camel.push_str(rest);
    }
    camel
}
