//! A tool call: coerce, validate, write a command line, let clap parse it, and read it back.

use std::ffi::OsString;

use clap::{Arg, ArgMatches};
use serde_json::{Map, Value};

use super::argv::{self, Assignment, Given, uncarried};
use super::keys::{CONFIRM_KEY, DIGEST_KEY, Excluded, Key, STDIN_KEY};
use super::parser::Reading;
use super::pins::Pinned;
use super::secrecy::MASK;
use super::shape::{Arity, Shape};
use super::{Catalog, Entry, Request, coerce, nearest};
use crate::adopt::consent::ConsentFlag;
use crate::cli::is_given;
use crate::declaration::Effect;
use crate::gate::Consent;
use crate::handler::contain;
use crate::tree::FORMAT;
use crate::{Error, Explain, Result};

/// Arguments that clap has accepted, and understood as the call meant them.
pub(crate) struct Call {
    pub(crate) matches: ArgMatches,
    pub(crate) consent: Consent,
    pub(super) stdin: String,
    /// The command line that clap read, from the program's name on.
    pub(super) line: Vec<OsString>,
    /// The same with its secrets masked, if the call needs consent.
    pub(super) shown_line: Vec<OsString>,
}

#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum Unavailable {
    /// The server has no tool of this name, or was started without it.
    #[error("there is no tool `{name}`{}", similar.as_ref().map_or_else(String::new, |it| format!("; the nearest is `{it}`")))]
    #[explain(code = "unknown_tool", hint = "List the server's tools, and call one of those.")]
    Unknown { name: String, similar: Option<String> },

    /// The verb streams or starts other programs, so it runs only in a terminal.
    #[error("`{command}` is not a tool: {reason}")]
    #[explain(code = "terminal_only", hint = "Run `{command}` in a terminal.")]
    TerminalOnly { command: String, reason: &'static str },
}

impl Catalog {
    /// The tool of this name, if `is_offered` lets it through.
    pub(crate) fn tool(
        &self,
        name: &str,
        is_offered: impl Fn(Entry<'_>) -> bool,
    ) -> Result<Entry<'_>, Unavailable> {
        match self.find(name).map(|entry| (entry, entry.action().effect)) {
            Some((entry, Effect::TerminalOnly(reason))) => {
                let command = entry.command_line();
                Err(Unavailable::TerminalOnly { command, reason })
            }
            Some((entry, _)) if is_offered(entry) => Ok(entry),
            _ => {
                let tools =
                    (self.entries()).filter(|&it| it.exclusion().is_none() && is_offered(it));
                Err(Unavailable::Unknown {
                    name: name.chars().take(128).collect(),
                    similar: nearest(name, tools.map(Entry::name)).map(str::to_owned),
                })
            }
        }
    }
}

impl<'a> Entry<'a> {
    /// Checks and parses a call's arguments. No verb runs.
    pub(crate) fn bind(self, arguments: Map<String, Value>) -> Result<Call> {
        self.read(arguments, Reading::Values)
    }

    pub(super) fn read(self, arguments: Map<String, Value>, reading: Reading) -> Result<Call> {
        contain(|| {
            let arguments = self.checked(arguments)?;
            let stdin = arguments.get(STDIN_KEY).filter(|_| self.action().stdin);
            let stdin = stdin.and_then(Value::as_str).unwrap_or_default().to_owned();
            let mut assignments = Vec::new();
            for key in self.keys() {
                if let Some(value) = arguments.get(&key.name) {
                    assignments.push(key.assign(Given::of(key, value)?));
                }
            }
            let sent = assignments.len();
            self.add_implied(&mut assignments)?;

            let commands: Vec<_> = self.levels().iter().map(|level| level.1).collect();
            let line = argv::encode(&commands, &assignments)?;
            let matches = (self.root().parsers.parse(&self.root().command, &line, reading))
                .map_err(|error| self.clap_rejection(&error, &assignments[..sent]))?;
            let levels = levels(&matches);
            self.read_back(&levels, &assignments)?;
            if !self.is_guarded() {
                let consent = Consent::default();
                return Ok(Call { matches, consent, stdin, line, shown_line: Vec::new() });
            }

            let request = Request::of(self, &levels).with_stdin(&stdin);
            let secret = assignments.iter_mut().filter(|it| request.masks(it.arg, it.depth));
            secret.for_each(|assignment| assignment.given.mask());
            let consent = Consent {
                request,
                given: arguments.get(CONFIRM_KEY) == Some(&Value::Bool(true)),
                digest: arguments.get(DIGEST_KEY).and_then(Value::as_str).map(str::to_owned),
                prompt: None,
            };
            let shown_line = argv::encode(&commands, &assignments)?;
            Ok(Call { matches, consent, stdin, line, shown_line })
        })
    }

    /// The flags on the command line of a guarded adopted verb, which runs only once confirmed.
    pub(crate) fn consent_flags(self) -> Vec<&'a Excluded> {
        let is_guarded = self.action().effect == Effect::Guarded && self.is_guarded();
        let Some(adopted) = self.node().adopted.as_ref().filter(|_| is_guarded) else {
            return Vec::new();
        };
        let flags = self.excluded().iter().filter(|it| it.is_consent());
        match &adopted.named_consent[..] {
            // The mildest, and of those the nearest to the verb.
            [] => flags.min_by_key(|it| ConsentFlag::of(&it.arg)).into_iter().collect(),
            named => flags.filter(|it| named.contains(it.arg.get_id())).collect(),
        }
    }

    fn checked(self, arguments: Map<String, Value>) -> Result<Map<String, Value>> {
        let mut coerced = Map::new();
        for (name, value) in arguments {
            let value = match self.keys().iter().find(|key| key.name == name) {
                Some(key) => coerce::value(key, value),
                None if !self.key_names().any(|known| known == name) => {
                    return Err(self.unknown_key(&name));
                }
                // The framework's own keys are taken as they come.
                None => Some(value).filter(|it| !it.is_null() && (name != DIGEST_KEY || it != "")),
            };
            coerced.extend(value.map(|value| (name, value)));
        }
        self.validate(&coerced)?;
        Ok(coerced)
    }

    /// Adds the guarded flag, pins, presets, consent flags, and the defaults of skipped positionals.
    fn add_implied(self, assignments: &mut Vec<Assignment<'a>>) -> Result<()> {
        let implied = |arg: &'a Arg, depth, given| Assignment {
            name: arg.get_id().as_str(),
            arg,
            depth,
            given,
        };
        let leaf = self.slot.route.len();
        assignments.extend(self.flag().map(|flag| implied(flag, leaf, Given::Times(1))));
        for Pinned { key, given } in &self.interface().pinned {
            assignments.extend(given.clone()?.map(|given| key.assign(given)));
        }

        let keys = (self.keys().iter()).map(|key| (&key.arg, key.depth, &key.conflicts));
        let excluded = self.excluded().iter().filter(|it| it.takes_preset);
        let excluded = excluded.map(|it| (&it.arg, it.depth, &it.conflicts));
        let presets = keys.chain(excluded).filter_map(|(arg, depth, conflicts)| {
            Some((arg, depth, conflicts, self.preset(arg, depth)?.clone()))
        });
        let consent = (self.consent_flags().into_iter())
            .map(|it| (&it.arg, it.depth, &it.conflicts, Given::yes(&it.arg)));
        for (arg, depth, conflicts, given) in presets.chain(consent) {
            let is_beaten = (assignments.iter().filter(|it| it.depth == depth)).any(|other| {
                let is_present = other.given != Given::Times(0);
                other.arg == arg || (is_present && conflicts.contains(other.arg.get_id()))
            });
            if !is_beaten {
                assignments.push(implied(arg, depth, given));
            }
        }

        let fillers = self.skipped_positionals(assignments)?;
        assignments.extend(fillers);
        Ok(())
    }

    /// Positionals are told apart by place, so one that is left out would shift those after it.
    fn skipped_positionals(self, assignments: &[Assignment<'a>]) -> Result<Vec<Assignment<'a>>> {
        let mut fillers = Vec::new();
        for (depth, (_, command)) in self.levels().into_iter().enumerate() {
            let own = || assignments.iter().filter(|it| it.depth == depth);
            let furthest = (own().filter(|it| it.arg.is_positional() && !it.arg.is_last_set()))
                .max_by_key(|it| it.arg.get_index());
            let Some(furthest) = furthest.filter(|_| !command.is_allow_missing_positional_set())
            else {
                continue;
            };
            let earlier = (command.get_positionals())
                .filter(|arg| arg.get_index() < furthest.arg.get_index())
                .filter(|&arg| !own().any(|it| it.arg == arg));
            for arg in earlier {
                let defaults = arg.get_default_values();
                if defaults.is_empty() || arg.get_env().is_some() {
                    let id = arg.get_id().as_str();
                    let name = self.key_of(id, depth).map_or(id, |key| &key.name);
                    return Err(furthest.refuse(format!("needs `{name}`, which comes before it")));
                }
                fillers.push(Assignment {
                    name: arg.get_id().as_str(),
                    arg,
                    depth,
                    given: Given::Values(vec![defaults.iter().map(OsString::from).collect()]),
                });
            }
        }
        Ok(fillers)
    }

    /// Makes sure that clap gave each value to its own argument, and saw no other argument. This
    /// holds whatever corner of the grammar a verb uses.
    fn read_back(self, levels: &[&ArgMatches], assignments: &[Assignment<'_>]) -> Result<()> {
        let reached = levels.iter().filter_map(|level| level.subcommand_name());
        let is_same_verb = reached.eq(self.path());
        if let Some(misread) = (assignments.iter()).find(|it| {
            let is_suspect = is_same_verb || it.arg.is_positional();
            is_suspect && !levels.get(it.depth).is_some_and(|level| it.arrived_in(level))
        }) {
            return Err(misread.refuse("would not reach the verb as it was given"));
        }
        if !is_same_verb {
            let message = "a value reads as the name of another verb";
            return Err(Error::usage(message, self.keys_hint()));
        }
        let keys = self.keys().iter().map(|key| (&key.arg, key.depth));
        for (arg, depth) in keys.chain(self.excluded().iter().map(|it| (&it.arg, it.depth))) {
            let id = arg.get_id().as_str();
            let is_assigned = (assignments.iter()).any(|it| it.arg == arg && it.depth == depth);
            if !is_assigned && id != FORMAT && is_given(levels[depth], id) {
                return Err(uncarried(id, "would be set by the value of another key"));
            }
        }
        Ok(())
    }
}

impl Call {
    pub(crate) fn request(&self, entry: Entry<'_>) -> Request {
        Request::of(entry, &levels(&self.matches)).with_stdin(&self.stdin)
    }
}

/// The matches of each command, from the root to the verb.
fn levels(matches: &ArgMatches) -> Vec<&ArgMatches> {
    std::iter::successors(Some(matches), |it| Some(it.subcommand()?.1)).collect()
}

impl Given {
    fn mask(&mut self) {
        if let Self::Values(occurrences) = self {
            occurrences.iter_mut().for_each(|values| values.fill(MASK.into()));
        }
    }

    /// What turns on a consent flag, which may be one that takes a value.
    fn yes(flag: &Arg) -> Self {
        match (Shape::of(flag, None), Arity::of(flag).min) {
            (Shape::Switch { .. } | Shape::Count, _) => Self::Times(1),
            (_, 0) => Self::Values(vec![Vec::new()]),
            _ => Self::Values(vec![vec!["true".into()]]),
        }
    }
}

impl Key {
    fn assign(&self, given: Given) -> Assignment<'_> {
        Assignment { name: &self.name, arg: &self.arg, depth: self.depth, given }
    }
}

impl Assignment<'_> {
    fn arrived_in(&self, matches: &ArgMatches) -> bool {
        let id = self.arg.get_id().as_str();
        if self.given == Given::Times(0) {
            // An environment variable may have set the flag, and no word can unset it.
            return match Shape::of(self.arg, None) {
                Shape::Switch { when_present } => {
                    matches.try_get_one(id).ok().flatten() != Some(&when_present)
                }
                _ => matches.get_count(id) == 0,
            };
        }
        if !is_given(matches, id) {
            return false;
        }
        match (&self.given, Given::read(self.arg, matches)) {
            (Given::Values(_), read) if self.arg.is_positional() => {
                read.words().eq(self.given.words())
            }
            // An option with no value may have taken its default for that case.
            (Given::Values(sent), Given::Values(read)) => {
                sent.len() == read.len()
                    && (sent.iter().zip(&read)).all(|(sent, read)| sent.is_empty() || sent == read)
            }
            (sent, read) => *sent == read,
        }
    }
}
