//! Writes a call's values as a command line in which no value can be read as a flag.
//!
//! A lone value is attached (`--name=value`) and positionals follow `--`. Where clap's grammar
//! allows neither, a value that could be misread is refused by name.

use std::any::TypeId;
use std::ffi::{OsStr, OsString};

use clap::{Arg, ArgAction, ArgMatches, Command, Id};
use serde_json::Value;

use super::Entry;
use super::keys::Key;
use super::shape::{Arity, Scalar, Shape, repeats};
use crate::cli::is_given;
use crate::tree::{FORMAT, NO_COLOR};
use crate::{Context, Error, Result};

/// An argument from the server's own command line. It stands in where a call leaves it out.
#[derive(Clone)]
pub(crate) struct Preset {
    pub(super) id: Id,
    /// The subcommands that lead to its command, or None if it is the server verb's own.
    owner: Option<Vec<String>>,
    given: Given,
}

/// What one argument is to receive.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Given {
    /// A flag, so many times.
    Times(u8),
    /// The values of each occurrence.
    Values(Vec<Vec<OsString>>),
}

pub(super) struct Assignment<'a> {
    /// What errors call it.
    pub(super) name: &'a str,
    pub(super) arg: &'a Arg,
    pub(super) depth: usize,
    pub(super) given: Given,
}

impl Preset {
    /// What was typed to start this run, apart from the arguments of `Own`.
    pub(crate) fn all_but<Own: clap::Args + 'static>(cx: &Context) -> Vec<Self> {
        let own = Own::augment_args(Command::new(""));
        let (mut presets, mut path) = (Vec::new(), Vec::new());
        let mut command = &cx.app().tree.command;
        for (depth, (node, matches)) in cx.levels().enumerate() {
            if depth > 0 {
                path.push(node.name.clone());
                command = command.find_subcommand(&node.name).unwrap_or(command);
            }
            let is_server = node.types.contains(&TypeId::of::<Own>());
            for arg in command.get_arguments() {
                let id = arg.get_id();
                let is_own = is_server && own.get_arguments().any(|own| own.get_id() == id);
                if is_given(matches, id.as_str()) && !is_own && id != FORMAT && id != NO_COLOR {
                    presets.push(Self {
                        id: id.clone(),
                        owner: (!is_server).then(|| path.clone()),
                        given: Given::read(arg, matches),
                    });
                }
            }
        }
        presets
    }

    /// What was typed for the root command of an adopted program.
    pub(crate) fn of_root(root: &Command, matches: &ArgMatches) -> Vec<Self> {
        let given = root.get_arguments().filter(|arg| is_given(matches, arg.get_id().as_str()));
        let preset = |arg: &Arg| Self {
            id: arg.get_id().clone(),
            owner: Some(Vec::new()),
            given: Given::read(arg, matches),
        };
        given.map(preset).collect()
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &OsString> {
        self.given.words()
    }
}

impl<'a> Entry<'a> {
    /// Whether whoever started the server gave `arg` this value.
    pub(crate) fn is_preset(self, arg: &Arg, depth: usize, value: &std::ffi::OsStr) -> bool {
        self.preset(arg, depth).is_some_and(|given| given.words().any(|word| word == value))
    }

    /// What whoever started the server gave `arg`, with a pin or as an option.
    pub(super) fn preset(self, arg: &Arg, depth: usize) -> Option<&'a Given> {
        let mut pinned = self.interface().pinned.iter();
        match pinned.find(|it| it.key.arg.get_id() == arg.get_id() && it.key.depth == depth) {
            Some(pinned) => pinned.given.as_ref().ok()?.as_ref(),
            None => self.server_option(arg, depth),
        }
    }

    pub(super) fn server_option(self, arg: &Arg, depth: usize) -> Option<&'a Given> {
        let applies = |preset: &&Preset| {
            preset.id == *arg.get_id()
                && preset.owner.as_ref().is_none_or(|owner| {
                    let path = self.path();
                    let leads_here = path.get(..owner.len()).is_some_and(|start| owner == start);
                    leads_here && (arg.is_global_set() || owner.len() == depth)
                })
        };
        let preset =
            self.catalog.overrides.presets.iter().rfind(applies).filter(|_| !self.is_added())?;
        Some(&preset.given)
    }
}

impl Given {
    /// `value` has passed the schema.
    pub(super) fn of(key: &Key, value: &Value) -> Result<Self> {
        let words = |scalar: &Scalar, list: &Value| -> Vec<OsString> {
            let values = list.as_array().into_iter().flatten();
            values.map(|value| word(scalar, value)).collect()
        };
        Ok(match &key.shape {
            Shape::Switch { when_present } => Self::Times((value == when_present).into()),
            Shape::Count => Self::Times(value.as_f64().unwrap_or_default() as u8),
            Shape::OneOrBare(_) if value == true => Self::Values(vec![Vec::new()]),
            Shape::One(scalar) | Shape::OneOrBare(scalar) => {
                Self::Values(vec![vec![word(scalar, value)]])
            }
            Shape::List(scalar) => Self::Values(occurrences(key, words(scalar, value))?),
            Shape::Groups(scalar) => {
                let groups = value.as_array().into_iter().flatten();
                Self::Values(groups.map(|group| words(scalar, group)).collect())
            }
        })
    }

    /// What clap understood an argument that was on the command line to have received.
    pub(super) fn read(arg: &Arg, matches: &ArgMatches) -> Self {
        let id = arg.get_id().as_str();
        match arg.get_action() {
            ArgAction::Count => Self::Times(matches.get_count(id)),
            ArgAction::SetTrue | ArgAction::SetFalse => Self::Times(1),
            _ => {
                let occurrences = matches.get_raw_occurrences(id).into_iter().flatten();
                let owned = occurrences.map(|values| values.map(OsStr::to_owned).collect());
                Self::Values(owned.collect())
            }
        }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &OsString> {
        let occurrences = match self {
            Self::Times(_) => &[][..],
            Self::Values(occurrences) => occurrences,
        };
        occurrences.iter().flatten()
    }
}

impl Assignment<'_> {
    pub(super) fn refuse(&self, reason: impl std::fmt::Display) -> Error {
        uncarried(self.name, reason)
    }
}

/// The whole command line, from the program's name on.
pub(super) fn encode(commands: &[&Command], all: &[Assignment<'_>]) -> Result<Vec<OsString>> {
    let mut line = Vec::new();
    for (depth, &command) in commands.iter().enumerate() {
        line.push(command.get_name().into());
        let own = all.iter().filter(|assignment| assignment.depth == depth);
        let mut level = Level {
            command,
            is_leaf: depth + 1 == commands.len(),
            line: &mut line,
            is_open: false,
        };
        level.write(own.collect())?;
    }
    Ok(line)
}

/// `--long`, `-s`, or a positional's name.
pub(crate) fn spelling(arg: &Arg) -> String {
    match (arg.get_long(), arg.get_short(), arg.get_value_names()) {
        (Some(long), ..) => format!("--{long}"),
        (_, Some(short), _) => format!("-{short}"),
        (.., Some([name, ..])) => name.to_string(),
        _ => arg.get_id().to_string(),
    }
}

/// The words of one command.
struct Level<'a> {
    command: &'a Command,
    is_leaf: bool,
    line: &'a mut Vec<OsString>,
    /// Whether the last argument would take the next plain word as a value.
    is_open: bool,
}

impl Level<'_> {
    fn write(&mut self, assignments: Vec<&Assignment<'_>>) -> Result<()> {
        for assignment in &assignments {
            if let Some(delimiter) = assignment.arg.get_value_delimiter()
                && (assignment.given.words()).any(|word| word.to_string_lossy().contains(delimiter))
            {
                let reason = format!("has an item that holds the separator {delimiter:?}");
                return Err(assignment.refuse(reason));
            }
        }
        let (mut positionals, options): (Vec<_>, Vec<_>) =
            (assignments.into_iter()).partition(|assignment| assignment.arg.is_positional());
        positionals.sort_by_key(|positional| positional.arg.get_index());
        let (greedy, mut options): (Vec<_>, Vec<_>) =
            options.into_iter().partition(|it| is_greedy(it));
        let last = positionals.pop_if(|positional| positional.arg.is_last_set());
        if let Some(first) = greedy.first()
            && (greedy.len() > 1 || last.is_some() || !self.is_leaf)
        {
            return Err(first.refuse("takes all that follows it, and here more must follow"));
        }

        // Any other option closes one that would take the next plain word, so those go first.
        options.sort_by_key(|option| !stays_open(option));
        options.iter().try_for_each(|option| self.option(option))?;
        // After `--`, clap gives every word to a `last` positional, and looks for no verb.
        let can_escape = self.is_leaf
            && greedy.is_empty()
            && !self.command.is_allow_missing_positional_set()
            && !(self.command.get_positionals())
                .any(|arg| arg.is_last_set() || arg.get_value_terminator().is_some());
        if can_escape {
            self.escaped(&positionals)?;
        } else {
            for (index, positional) in positionals.iter().enumerate() {
                self.plain(positional, index == 0)?;
            }
            self.escaped(last.as_slice())?;
        }
        greedy.iter().try_for_each(|option| self.option(option))?;
        if !self.is_leaf {
            if let Some(last) = last {
                return Err(last.refuse("cannot come before a verb"));
            }
            self.close();
        }
        Ok(())
    }

    fn option(&mut self, option: &Assignment<'_>) -> Result<()> {
        let (arg, flag) = (option.arg, spelling(option.arg));
        let occurrences = match &option.given {
            Given::Times(times) => &vec![Vec::new(); usize::from(*times)],
            Given::Values(occurrences) => occurrences,
        };
        for values in occurrences {
            if is_attached(arg, values) {
                let delimiter = String::from_iter(arg.get_value_delimiter());
                let mut word = OsString::from(format!("{flag}="));
                word.push(values.join(OsStr::new(&delimiter)));
                self.line.push(word);
                self.is_open = false;
            } else if arg.is_require_equals_set() && !values.is_empty() {
                return Err(option.refuse("takes one value at a time"));
            } else {
                self.line.push(flag.clone().into());
                self.values(option, values)?;
            }
        }
        Ok(())
    }

    /// A positional with no `--` before it.
    fn plain(&mut self, positional: &Assignment<'_>, is_first: bool) -> Result<()> {
        let values: Vec<_> = positional.given.words().cloned().collect();
        if let Some(verb) = values.first().filter(|it| self.command.find_subcommand(it).is_some()) {
            return Err(positional.refuse(format!("cannot be {verb:?}, the name of a verb")));
        }
        // A flag between positionals would move clap on to the wrong one.
        if is_first {
            self.close();
        }
        self.values(positional, &values)
    }

    fn escaped(&mut self, positionals: &[&Assignment<'_>]) -> Result<()> {
        if !positionals.is_empty() {
            self.line.push("--".into());
        }
        for positional in positionals {
            // clap finds the end of such a list by looking ahead for a flag, even after `--`.
            if self.follows_list() && !positional.arg.is_last_set() {
                refuse_dash(positional, positional.given.words())?;
            }
            self.line.extend(positional.given.words().cloned());
        }
        Ok(())
    }

    /// Values as words of their own.
    fn values(&mut self, assignment: &Assignment<'_>, values: &[OsString]) -> Result<()> {
        let arg = assignment.arg;
        refuse_dash(assignment, values)?;
        self.line.extend_from_slice(values);
        self.is_open = if arg.is_positional() {
            repeats(arg) || Arity::of(arg).max > 1
        } else {
            values.len() < Arity::of(arg).max && !arg.is_require_equals_set()
        };
        if let Some(terminator) = arg.get_value_terminator() {
            if values.iter().any(|value| value == terminator.as_str()) {
                return Err(assignment.refuse(format!("cannot hold {terminator}, which ends it")));
            }
            if std::mem::take(&mut self.is_open) {
                self.line.push(terminator.as_str().into());
            }
        }
        Ok(())
    }

    /// Ends an open list of values with a flag that changes nothing.
    fn close(&mut self) {
        let format = (self.command.get_arguments()).find(|arg| arg.get_id() == FORMAT);
        if let Some(format) = format.filter(|_| std::mem::take(&mut self.is_open)) {
            self.line.push(format!("{}=json", spelling(format)).into());
        }
    }

    /// Whether a positional follows a list of them, as in `SOURCE... TARGET`.
    fn follows_list(&self) -> bool {
        let positionals = || (self.command.get_positionals()).filter(|arg| !arg.is_last_set());
        let final_index = positionals().filter_map(Arg::get_index).max();
        positionals()
            .any(|arg| arg.get_index() < final_index && (repeats(arg) || Arity::of(arg).max > 1))
    }
}

fn refuse_dash<'a>(
    assignment: &Assignment<'_>,
    values: impl IntoIterator<Item = &'a OsString>,
) -> Result<()> {
    let arg = assignment.arg;
    let reads_as_flag = |value: &&OsString| {
        let text = value.to_string_lossy();
        let Some(rest) = text.strip_prefix('-').filter(|rest| !rest.is_empty()) else {
            return false;
        };
        let is_number =
            rest.starts_with(|c: char| c.is_ascii_digit()) && rest.parse::<f64>().is_ok();
        !(arg.is_allow_hyphen_values_set() || (arg.is_allow_negative_numbers_set() && is_number))
    };
    match values.into_iter().find(reads_as_flag) {
        Some(value) => Err(assignment.refuse(format!("cannot hold {value:?}: it reads as a flag"))),
        None => Ok(()),
    }
}

fn is_attached(arg: &Arg, values: &[OsString]) -> bool {
    let joins = arg.get_value_delimiter().is_some() && Arity::of(arg).min <= 1;
    values.len() == 1 || (values.len() > 1 && joins)
}

/// Whether the option would take one more value.
fn stays_open(option: &Assignment<'_>) -> bool {
    let (arg, Given::Values(occurrences)) = (option.arg, &option.given) else {
        return false;
    };
    let is_open = |values: &Vec<_>| !is_attached(arg, values) && values.len() < Arity::of(arg).max;
    arg.get_value_terminator().is_none()
        && !arg.is_require_equals_set()
        && occurrences.iter().any(is_open)
}

/// Whether not even a flag would end the option's values.
fn is_greedy(option: &Assignment<'_>) -> bool {
    option.arg.is_allow_hyphen_values_set() && stays_open(option)
}

/// Shares a flat list out among as many occurrences as the option needs.
fn occurrences(key: &Key, words: Vec<OsString>) -> Result<Vec<Vec<OsString>>> {
    let Arity { min, max } = Arity::of(&key.arg);
    if words.is_empty() || key.arg.is_positional() || !repeats(&key.arg) {
        return Ok(vec![words]);
    }
    if min <= 1 {
        return Ok(words.into_iter().map(|word| vec![word]).collect());
    }
    let (total, count) = (words.len(), words.len().div_ceil(max));
    if total / count < min {
        let size = if min == max { min.to_string() } else { format!("{min} to {max}") };
        return Err(uncarried(&key.name, format!("takes its items in sets of {size}")));
    }
    let mut words = words.into_iter();
    let sizes = (0..count).map(|index| (total + index) / count);
    Ok(sizes.map(|size| words.by_ref().take(size).collect()).collect())
}

fn word(scalar: &Scalar, value: &Value) -> OsString {
    match (scalar, value) {
        (_, Value::String(text)) => text.into(),
        // JSON counts `3.0` and `1e3` as integers, and Rust's parser does not.
        (Scalar::Integer(_), Value::Number(number)) if number.is_f64() => {
            format!("{:.0}", number.as_f64().unwrap_or_default() + 0.0).into()
        }
        (_, value) => value.to_string().into(),
    }
}

/// The error for a value that fits the schema and not clap's grammar.
pub(super) fn uncarried(name: &str, reason: impl std::fmt::Display) -> Error {
    let hint = "The verb's command line cannot carry this value. Change it and call again.";
    Error::usage(format!("`{name}` {reason}"), hint).with_detail("key", name)
}
