//! The verbs that adoption adds, and the words that reach them.

use std::ffi::{OsStr, OsString};

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, CommandFactory};

use crate::catalog::{Preset, without_value_parsers};
use crate::tree::Tree;
use crate::{Tool, verbs};

/// Each verb's name, and the flag that stands in where the program could take that word itself.
const SPELLINGS: [(&str, &str); 3] =
    [("mcp", "--mcp"), ("explain", "--mcp-explain"), ("catalog", "--mcp-catalog")];

/// The program's own options that were typed before the added verb.
#[derive(Default)]
pub(crate) struct Leading {
    pub(crate) words: Vec<OsString>,
    pub(crate) presets: Vec<Preset>,
}

#[derive(clap::Parser, Tool)]
#[command(disable_help_subcommand = true)]
enum Added {
    Mcp(verbs::Mcp),
    Explain(verbs::Explain),
    Catalog(verbs::Catalog),
}

/// The added verbs, under a root that has the program's name and none of its arguments.
pub(super) fn tree(program: &Command) -> Tree {
    // Without its `string` feature, clap takes only static names. A process makes one such tree.
    let lasting = |text: &str| -> &'static str { text.to_owned().leak() };
    let mut root =
        Added::command().name(lasting(program.get_name())).mut_subcommands(
            |verb| match spellings_of(verb.get_name().as_ref()) {
                Some((name, flag)) if takes_word(program, name) => {
                    verb.name(flag).hide(takes_flag(program, flag))
                }
                _ => verb,
            },
        );
    if let Some(version) = program.get_version() {
        root = root.version(lasting(version));
    }
    if let Some(about) = program.get_long_about().or(program.get_about()) {
        root = root.about(about.clone());
    }
    Tree::joined(root, Added::declare())
}

pub(super) fn is_spelling(word: &OsStr) -> bool {
    spellings_of(word).is_some()
}

/// Whether `word`, as the first of a command line, is an added verb and not the program's own.
pub(super) fn is_named(program: &Command, word: Option<&OsString>) -> bool {
    word.is_some_and(|word| match spellings_of(word) {
        Some((name, _)) if word == name => !takes_word(program, name),
        Some((_, flag)) => !takes_flag(program, flag),
        None => false,
    })
}

/// The name that `tree` has for the verb of which `word` is a spelling.
pub(super) fn name_in(tree: &Tree, word: &OsStr) -> OsString {
    match spellings_of(word) {
        Some((name, _)) if tree.root.child(name).is_some() => name.into(),
        _ => word.to_owned(),
    }
}

/// Splits a line such as `program --config x mcp`, which clap refused at the added verb, into the
/// options before that verb and the line without them.
pub(super) fn after_options(
    program: &Command,
    words: &[OsString],
    error: &clap::Error,
) -> Option<(Leading, Vec<OsString>)> {
    let refused = stray_word(error)?;
    let options_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let at = words[..options_end].iter().rposition(|word| word == refused)?;
    if at == 0 || !is_named(program, words.get(at)) {
        return None;
    }
    // What the root requires may still come with each call.
    let mut lenient = program.clone().ignore_errors(true);
    lenient.build();
    let mut lenient = without_value_parsers(lenient);
    let matches = lenient.try_get_matches_from_mut(&words[..at]).ok()?;
    let rest = [&words[..1], &words[at..]].concat();
    let (words, presets) = (words[1..at].to_vec(), Preset::of_root(&lenient, &matches));
    matches.subcommand().is_none().then_some((Leading { words, presets }, rest))
}

fn spellings_of(word: &OsStr) -> Option<(&'static str, &'static str)> {
    SPELLINGS.into_iter().find(|&(name, flag)| word == name || word == flag)
}

fn takes_word(program: &Command, word: &str) -> bool {
    let is_abbreviation = |verb: &Command| {
        verb.get_all_aliases().chain([verb.get_name()]).any(|name| name.starts_with(word))
    };
    // clap does not show whether it infers verbs from their first letters, except by parsing.
    let is_inferred = || {
        let parsed = program.clone().try_get_matches_from(["", word]);
        parsed.err().is_none_or(|error| stray_word(&error) != Some(word))
    };
    program.get_positionals().next().is_some()
        || program.is_allow_external_subcommands_set()
        || program.get_external_subcommand_value_parser().is_some()
        || program.is_multicall_set()
        || program.find_subcommand(word).is_some()
        || (program.get_subcommands().any(is_abbreviation) && is_inferred())
}

fn takes_flag(program: &Command, flag: &str) -> bool {
    let options = program.get_arguments().flat_map(crate::tree::long_names);
    let verbs = (program.get_subcommands())
        .flat_map(|verb| verb.get_all_long_flag_aliases().chain(verb.get_long_flag()));
    options.chain(verbs).any(|long| flag.strip_prefix("--") == Some(long))
}

/// The word that clap had no place for.
fn stray_word(error: &clap::Error) -> Option<&str> {
    let kind = match error.kind() {
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        ErrorKind::UnknownArgument => ContextKind::InvalidArg,
        _ => return None,
    };
    match error.get(kind)? {
        ContextValue::String(word) => Some(word),
        _ => None,
    }
}
