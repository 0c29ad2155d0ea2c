//! clap's parser for many calls at once, with or without the program's value parsers.

use std::ffi::OsString;
use std::sync::{Mutex, PoisonError};

use clap::builder::ValueParser;
use clap::{ArgMatches, Command};

/// How far a command line is read.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// Values stay words, and none of the program's code sees them.
    Grammar,
    Values,
}

/// clap parses through `&mut`, so each call under way borrows a copy of its own.
#[derive(Default)]
pub(super) struct Parsers {
    grammar: Mutex<Vec<Command>>,
    values: Mutex<Vec<Command>>,
}

impl Parsers {
    pub(super) fn parse(
        &self,
        command: &Command,
        line: &[OsString],
        reading: Reading,
    ) -> Result<ArgMatches, clap::Error> {
        let (pool, prepare): (_, fn(Command) -> Command) = match reading {
            Reading::Grammar => (&self.grammar, without_value_parsers),
            Reading::Values => (&self.values, std::convert::identity),
        };
        let idle = || pool.lock().unwrap_or_else(PoisonError::into_inner);
        let parser = idle().pop();
        let mut parser = parser.unwrap_or_else(|| prepare(command.clone()));
        let has_name = !parser.is_no_binary_name_set() && !parser.is_multicall_set();
        let matches = parser.try_get_matches_from_mut(&line[usize::from(!has_name)..]);
        idle().push(parser);
        matches
    }
}

/// A value parser may create or empty the file that it is given, and clap does not show which do.
/// `command` must be built.
pub(crate) fn without_value_parsers(command: Command) -> Command {
    command.mut_subcommands(without_value_parsers).mut_args(|arg| {
        if arg.get_action().takes_values() {
            arg.value_parser(ValueParser::os_string())
        } else {
            arg
        }
    })
}
