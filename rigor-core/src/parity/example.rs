//! A command line that has parsed, and the same line with a flag more or less.

use std::fmt;

use clap::ArgMatches;
use clap::error::ContextKind;
use serde_json::{Map, Value};

use super::drift::Log;
use super::verb::{ADDED_FLAGS, Verb, levels, path_in};
use crate::App;
use crate::catalog::Catalog;
use crate::catalog::argv::spelling;
use crate::catalog::keys::{CONFIRM_KEY, DIGEST_KEY};
use crate::cli::{is_given, usage_error};
use crate::declaration::Effect;
use crate::tree::PLAN_DIGEST;

#[derive(Clone)]
pub(super) struct Example {
    pub(super) words: Vec<String>,
    pub(super) matches: ArgMatches,
}

/// The declared examples that parse and lead to their own verb, terminal-only ones included.
pub(super) fn parse_all(app: &App, catalog: &Catalog, log: &mut Log<'_>) -> Vec<Example> {
    let program = app.tree.command.get_name();
    let declares = |path: &[&str], line: &&str| {
        (catalog.entries()).any(|it| it.path() == path && it.action().examples.contains(line))
    };
    let mut examples = Vec::new();
    for entry in catalog.entries().filter(|entry| !entry.is_added()) {
        let verb = entry.command_line();
        for line in entry.action().examples {
            let words = shlex::split(line).unwrap_or_default();
            if words.first().is_none_or(|first| first != program) {
                log.verb(&verb, format!("`{line}` is not a command line of `{program}`"));
                continue;
            }
            match Example::parse(app, words) {
                Ok(example) if path_in(&example.matches) == entry.path() => examples.push(example),
                // One struct may be a verb in several places, with an example of each.
                Ok(example) if declares(&path_in(&example.matches), line) => {}
                Ok(_) => log.verb(&verb, format!("`{line}` is an example of another verb")),
                Err(error) => {
                    let problem = format!("`{line}` does not parse: {}", usage_error(&error));
                    match error.get(ContextKind::InvalidArg) {
                        Some(argument) => log.argument(&verb, &argument.to_string(), problem),
                        None => log.verb(&verb, problem),
                    }
                }
            }
        }
    }
    examples
}

impl Example {
    pub(super) fn parse(app: &App, words: Vec<String>) -> Result<Self, clap::Error> {
        let matches = app.tree.command.clone().try_get_matches_from(&words)?;
        Ok(Self { words, matches })
    }

    /// Whether the line runs this verb, and not its twin with or without a guarded flag.
    pub(super) fn reaches(&self, verb: &Verb<'_>) -> bool {
        let flags = (verb.entry.node().actions.iter()).filter_map(|action| action.flag.as_ref());
        path_in(&self.matches) == verb.entry.path()
            && flags.filter(|flag| self.gives(flag.as_str())).eq(&verb.entry.action().flag)
    }

    /// The same as a call, unless the line uses what only the command line has.
    pub(super) fn as_call(&self, verb: &Verb<'_>) -> Option<Map<String, Value>> {
        let (levels, flag) = (levels(&self.matches), verb.entry.action().flag.as_ref());
        let needs_terminal = verb.entry.excluded().iter().any(|excluded| {
            let id = excluded.arg.get_id();
            !ADDED_FLAGS.contains(&id.as_str())
                && Some(id) != flag
                && !verb.passes(excluded)
                && (verb.is_adopted() || !excluded.is_consent())
                && is_given(levels[excluded.depth], id.as_str())
        });
        let mut call = verb.call_in(&self.matches);
        let is_short_form = (verb.entry.keys().iter())
            .any(|key| key.field.required && !call.contains_key(&key.name));
        if flag.is_some() || self.consents(verb) {
            call.insert(CONFIRM_KEY.to_owned(), true.into());
        }
        call.extend(self.value(PLAN_DIGEST).map(|digest| (DIGEST_KEY.to_owned(), digest.into())));
        (!needs_terminal && !is_short_form).then_some(call)
    }

    /// Whether the line has all the consent that the verb's command line takes.
    pub(super) fn consents(&self, verb: &Verb<'_>) -> bool {
        let levels = levels(&self.matches);
        let mut flags = verb.entry.consent_flags().into_iter();
        verb.entry.action().effect == Effect::Guarded
            && if verb.is_adopted() {
                flags.all(|it| is_given(levels[it.depth], it.arg.get_id().as_str()))
            } else {
                self.gives(verb.yes())
            }
    }

    /// With one of the framework's options set to `value`.
    pub(super) fn with(&self, app: &App, verb: &Verb<'_>, id: &str, value: &str) -> Option<Self> {
        let option = (verb.entry.command().get_arguments()).find(|arg| arg.get_id() == id)?;
        let word = format!("{}={value}", spelling(option));
        let edits = (1..=self.words.len())
            .rev()
            .map(|at| [&self.words[..at], std::slice::from_ref(&word), &self.words[at..]].concat());
        self.first_edit(app, verb, edits, |edited| edited.value(id) == Some(value))
    }

    /// Without one of the framework's flags or options, however it is spelled.
    pub(super) fn without(&self, app: &App, verb: &Verb<'_>, id: &str) -> Option<Self> {
        // A flag is one word, and an option one or two.
        let cuts = (0..=2).flat_map(|width| {
            (1..=self.words.len().saturating_sub(width)).map(move |at| (at, at + width))
        });
        let edits = cuts.map(|(start, end)| [&self.words[..start], &self.words[end..]].concat());
        self.first_edit(app, verb, edits, |edited| !edited.gives(id))
    }

    /// Where a flag may stand depends on the verb's grammar, so clap judges each attempt.
    fn first_edit(
        &self,
        app: &App,
        verb: &Verb<'_>,
        edits: impl Iterator<Item = Vec<String>>,
        is_done: impl Fn(&Self) -> bool,
    ) -> Option<Self> {
        let call = verb.call_in(&self.matches);
        (edits.filter_map(|words| Self::parse(app, words).ok()))
            .find(|it| it.reaches(verb) && is_done(it) && verb.call_in(&it.matches) == call)
    }

    fn gives(&self, id: &str) -> bool {
        (levels(&self.matches).last()).is_some_and(|leaf| is_given(leaf, id))
    }

    fn value(&self, id: &str) -> Option<&str> {
        let leaf = levels(&self.matches).pop()?;
        leaf.try_get_one::<String>(id).ok()?.map(String::as_str)
    }
}

impl fmt::Display for Example {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = shlex::try_join(self.words.iter().map(String::as_str));
        write!(formatter, "`{}`", line.unwrap_or_else(|_| self.words.join(" ")))
    }
}
