//! The server's entry, and what a second install keeps of an earlier one.

use std::env;
use std::path::Path;

use clap::{Arg, Command};

use super::edit::Flaw;

/// The keys of an entry that are ours to write.
#[derive(Clone, Default)]
pub(super) struct Entry {
    /// Its `type`, for a client that has one.
    pub(super) transport: Option<String>,
    pub(super) command: String,
    pub(super) args: Vec<String>,
}

/// A command line that starts the server.
pub(super) struct Launch {
    pub(super) command: String,
    /// An adopted program takes its own options before the server's verb.
    pub(super) leading: Options,
    pub(super) verb: Vec<String>,
    pub(super) options: Options,
}

pub(super) struct Options {
    words: Vec<String>,
    /// The command that takes them.
    grammar: Command,
}

#[derive(PartialEq)]
struct Occurrence<'a> {
    /// The option's id, and which of its settings this is if it has several.
    setting: (&'a str, Option<&'a str>),
    words: &'a [String],
}

impl Launch {
    pub(super) fn entry(&self, transport: Option<String>) -> Entry {
        let args = [&self.leading.words[..], &self.verb, &self.options.words].concat();
        Entry { transport, command: self.command.clone(), args }
    }

    /// `old` with this program's path, and with the options that were given this time.
    pub(super) fn over(&self, old: &Entry, transport: Option<String>) -> Result<Entry, Flaw> {
        let at = old.args.windows(self.verb.len().max(1)).position(|words| words == self.verb);
        let (leading, options) = match at {
            Some(at) => (&old.args[..at], &old.args[at + self.verb.len()..]),
            None if old.args.is_empty() && !self.is_users_own(&old.command) => (&[][..], &[][..]),
            None => return Err(Flaw::Foreign),
        };
        // Before the verb, another program has its own arguments, as in `docker run … PROGRAM mcp`.
        let is_wrapper = !leading.is_empty() && !self.has_same_name(&old.command);
        let is_kept = is_wrapper || self.is_users_own(&old.command);
        Ok(Entry {
            transport,
            command: if is_kept { &old.command } else { &self.command }.clone(),
            args: [self.leading.over(leading), self.verb.clone(), self.options.over(options)]
                .concat(),
        })
    }

    /// Whether `command` is none that an install has written: it holds one of the client's
    /// variables, or is a script of the user's that is still there.
    fn is_users_own(&self, command: &str) -> bool {
        let path = Path::new(command);
        let is_bare = path.components().count() == 1;
        let is_ours = self.has_same_name(command) && (is_bare || path.is_absolute());
        let exists = if is_bare { super::on_search_path(path).is_some() } else { path.is_file() };
        command.contains('$') || (exists && !is_ours)
    }

    fn has_same_name(&self, command: &str) -> bool {
        let name = |command| {
            let name = Path::new(command).file_name()?.to_str()?;
            Some(name.trim_end_matches(env::consts::EXE_SUFFIX))
        };
        name(command) == name(&self.command)
    }
}

impl Options {
    /// `words` are for the subcommand of `root` at `path`.
    pub(super) fn new(words: Vec<String>, root: &Command, path: &[String]) -> Self {
        let mut root = root.clone();
        root.build();
        let grammar = path.iter().fold(&root, |it, name| it.find_subcommand(name).unwrap_or(it));
        Self { words, grammar: grammar.clone() }
    }

    /// The `old` words without the settings that are given again, and then the new ones. The old
    /// are not parsed, since they may hold a client's variables or another version's options.
    fn over(&self, old: &[String]) -> Vec<String> {
        let (earlier, given) = (self.occurrences(old), self.occurrences(&self.words));
        let is_given = |it: &&Occurrence<'_>| given.iter().any(|new| new.setting == it.setting);
        // The same install again does not even reorder them.
        if earlier.iter().filter(is_given).eq(&given) {
            return old.to_vec();
        }
        let kept = earlier.iter().filter(|it| !is_given(it));
        kept.chain(&given).flat_map(|it| it.words).cloned().collect()
    }

    /// A word that is no known option stands alone.
    fn occurrences<'a>(&'a self, mut rest: &'a [String]) -> Vec<Occurrence<'a>> {
        let mut found = Vec::new();
        while let [first, ..] = rest {
            let (flag, attached) =
                first.split_once('=').map_or((&**first, None), |(a, b)| (a, Some(b)));
            let arg = self.grammar.get_arguments().find(|arg| is_spelled(arg, flag));
            let values = arg.and_then(Arg::get_num_args).filter(|_| attached.is_none());
            let words;
            (words, rest) =
                rest.split_at(rest.len().min(1 + values.map_or(0, |it| it.min_values())));
            let value = attached.or(words.get(1).map(String::as_str));
            let setting = match arg.map_or(&**first, |arg| arg.get_id().as_str()) {
                // One more guard must not lift the earlier ones.
                id @ "guard" => (id, value),
                id => (id, None),
            };
            found.push(Occurrence { setting, words });
        }
        found
    }
}

fn is_spelled(arg: &Arg, flag: &str) -> bool {
    match flag.strip_prefix("--") {
        Some(long) => crate::tree::long_names(arg).any(|name| name == long),
        None => arg.get_short().is_some_and(|short| flag == format!("-{short}")),
    }
}
