//! A verb beside its served tool, and the reading of clap's matches as that tool's JSON.
//!
//! Reading goes by clap and the served schema alone, so it shares no code with what writes a call
//! as a command line.

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value};

use crate::catalog::Entry;
use crate::catalog::keys::Excluded;
use crate::cli::is_given;
use crate::tree::{FORMAT, NO_COLOR, PLAN_DIGEST, SAVE_ATTACHMENTS, YES};

/// The ids of the flags that the framework adds to a verb.
pub(super) const ADDED_FLAGS: [&str; 5] = [FORMAT, NO_COLOR, SAVE_ATTACHMENTS, YES, PLAN_DIGEST];

/// The one option of the command that runs a value parser alone.
const WORD: &str = "word";

pub(super) struct Verb<'a> {
    /// As a user types it, such as `notes tidy --write`.
    pub(super) name: String,
    pub(super) entry: Entry<'a>,
    /// From the root to the verb.
    pub(super) commands: Vec<&'a Command>,
    pub(super) tool: &'a Value,
    /// Those that both surfaces have.
    pub(super) arguments: Vec<Argument<'a>>,
}

pub(super) struct Argument<'a> {
    pub(super) key: &'a str,
    pub(super) arg: &'a Arg,
    /// The index of its command in [`Verb::commands`].
    pub(super) depth: usize,
    pub(super) schema: &'a Value,
}

impl Verb<'_> {
    pub(super) fn is_adopted(&self) -> bool {
        self.entry.node().adopted.is_some()
    }

    /// The value of `--format` that prints what the tool returns.
    pub(super) fn format(&self) -> &'static str {
        if self.tool.get("outputSchema").is_some() { "json" } else { "text" }
    }

    /// The id of the flag that gives consent on the command line.
    pub(super) fn yes(&self) -> &str {
        self.entry.node().consent.first().map_or(YES, clap::Id::as_str)
    }

    /// Whether a call of the tool, once confirmed, passes this argument.
    pub(super) fn passes(&self, excluded: &Excluded) -> bool {
        self.entry.consent_flags().iter().any(|&flag| std::ptr::eq(flag, excluded))
    }

    pub(super) fn requires(&self, key: &str) -> bool {
        let required = self.tool["inputSchema"]["required"].as_array();
        required.is_some_and(|keys| keys.iter().any(|required| required == key))
    }

    /// The call that means what a parsed command line of this verb does, apart from consent.
    pub(super) fn call_in(&self, matches: &ArgMatches) -> Map<String, Value> {
        let levels = levels(matches);
        (self.arguments.iter())
            .filter_map(|it| Some((it.key.to_owned(), it.read(levels.get(it.depth)?)?)))
            .collect()
    }

    /// The first key that did not arrive in `matches` as `sent` has it, and what went wrong.
    pub(super) fn misread(
        &self,
        sent: &Map<String, Value>,
        matches: &ArgMatches,
    ) -> Option<(&str, String)> {
        let read = self.call_in(matches);
        self.arguments.iter().find_map(|argument| {
            let problem = match (sent.get(argument.key), read.get(argument.key)) {
                (None, None) => return None,
                (Some(sent), Some(read)) if is_same(sent, read) => return None,
                (Some(sent), None) if argument.means_nothing(sent) => return None,
                // A positional that is left out gets its default, to hold its place.
                (None, Some(_)) if argument.has_default_in(matches) => return None,
                (Some(sent), Some(read)) => format!("{sent} reaches clap as {read}"),
                (Some(sent), None) => format!("{sent} does not reach clap"),
                (None, Some(read)) => format!("it is not sent, yet clap has {read}"),
            };
            Some((argument.key, problem))
        })
    }
}

impl Argument<'_> {
    /// Whether sending `value` is the same as leaving the key out.
    pub(super) fn means_nothing(&self, value: &Value) -> bool {
        match self.arg.get_action() {
            ArgAction::SetTrue => value == false,
            ArgAction::SetFalse => value == true,
            ArgAction::Count => value == 0,
            _ if self.schema.get("anyOf").is_some() => value == false,
            _ => value.as_array().is_some_and(Vec::is_empty),
        }
    }

    /// The schema of one value: an item's, if the key is a list.
    pub(super) fn scalar_schema(&self) -> &Value {
        let mut schema = self.schema.pointer("/anyOf/0").unwrap_or(self.schema);
        while let Some(items) = schema.get("items") {
            schema = items;
        }
        schema
    }

    /// A word of the command line as the JSON type that the schema gives it.
    pub(super) fn value_of(&self, word: &str) -> Value {
        let choices = self.arg.get_possible_values();
        let choice = (choices.iter()).find(|it| it.matches(word, self.arg.is_ignore_case_set()));
        let word = choice.map_or(word, |choice| choice.get_name());
        let typed = match self.scalar_schema()["type"].as_str() {
            Some("boolean") => self
                .parse(word)
                .and_then(|matches| Some(Value::Bool(*matches.try_get_one(WORD).ok()??))),
            Some("integer" | "number") => (word.parse::<i64>().map(Value::from).ok())
                .or_else(|| word.parse::<u64>().map(Value::from).ok())
                .or_else(|| word.parse::<f64>().map(Value::from).ok()),
            _ => None,
        };
        typed.unwrap_or_else(|| word.into())
    }

    /// Runs the argument's value parser on one word, free of the verb's grammar.
    pub(super) fn parse(&self, word: &str) -> Option<ArgMatches> {
        let alone = (Arg::new(WORD).long(WORD))
            .value_parser(self.arg.get_value_parser().clone())
            .ignore_case(self.arg.is_ignore_case_set());
        let command = Command::new(WORD).arg(alone);
        (command.try_get_matches_from([WORD, &format!("--{WORD}={word}")])).ok()
    }

    fn read(&self, matches: &ArgMatches) -> Option<Value> {
        let id = self.arg.get_id().as_str();
        if !is_given(matches, id) {
            return None;
        }
        match self.arg.get_action() {
            ArgAction::SetTrue => return Some(true.into()),
            ArgAction::SetFalse => return Some(false.into()),
            ArgAction::Count => return Some(matches.get_count(id).into()),
            _ => {}
        }
        let occurrences = (matches.get_raw_occurrences(id)?)
            .map(|words| words.map(|word| self.value_of(&word.to_string_lossy())));
        if self.schema["items"]["type"] == "array" {
            return Some(occurrences.map(Value::from_iter).collect());
        }
        let mut values: Vec<_> = occurrences.flatten().collect();
        if self.schema["type"] == "array" || values.len() > 1 {
            return Some(values.into());
        }
        Some(values.pop().unwrap_or(Value::Bool(true)))
    }

    fn has_default_in(&self, matches: &ArgMatches) -> bool {
        let words = levels(matches)[self.depth].get_raw(self.arg.get_id().as_str());
        let defaults = self.arg.get_default_values().iter().map(|it| it.as_os_str());
        self.arg.is_positional() && words.is_some_and(|words| words.eq(defaults))
    }
}

/// The matches of each command, from the root to the verb.
pub(super) fn levels(root: &ArgMatches) -> Vec<&ArgMatches> {
    std::iter::successors(Some(root), |matches| Some(matches.subcommand()?.1)).collect()
}

/// The names of the subcommands that were parsed.
pub(super) fn path_in(root: &ArgMatches) -> Vec<&str> {
    let levels = levels(root).into_iter();
    levels.filter_map(ArgMatches::subcommand_name).collect()
}

/// Equality by JSON's own rules, under which `3` is `3.0`.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Number(one), Value::Number(other)) if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        _ => one == other,
    }
}
