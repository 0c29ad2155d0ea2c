//! Verbs that between them use each feature of clap's grammar.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use std::num::NonZero;
use std::path::PathBuf;

use clap::{ArgAction, Args, Parser, ValueEnum, value_parser};
use rigor_core::Tool;

#[derive(Parser, Tool)]
#[command(name = "t")]
pub(crate) enum Cli {
    Flags(Flags),
    Values(Values),
    Lists(Lists),
    Places(Places),
    Copy(Copy),
    Exec(Exec),
    Wrap(Wrap),
    Rules(Rules),
    Flat(Box<Flat>),
    Secret(Secret),
}

echo!(Flags, Values, Lists, Places, Copy, Exec, Wrap, Rules, Flat, Secret);

/// Flags.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Flags {
    #[arg(long = "all-of-them")]
    all: bool,
    #[arg(short)]
    quiet: bool,
    #[arg(short, action = ArgAction::Count)]
    verbose: u8,
    #[arg(long = "no-cache", action = ArgAction::SetFalse)]
    cache: bool,
    #[arg(long)]
    strict: Option<bool>,
    #[arg(long)]
    depth: Option<Option<u8>>,
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "fast")]
    mode: Option<Mode>,
    #[arg(long, id = "kind")]
    r#type: Option<String>,
    #[arg(long)]
    version: Option<String>,
    #[arg(long, hide = true)]
    debug: bool,
}

#[derive(Debug, Clone, ValueEnum)]
enum Mode {
    #[value(alias = "quick")]
    Fast,
    VerySlow,
}

/// Values.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Values {
    #[arg(short)]
    name: Option<String>,
    #[arg(long, default_value_t = 80, value_parser = value_parser!(u16).range(1..1024))]
    port: u16,
    #[arg(long, allow_negative_numbers = true)]
    offset: Option<i64>,
    #[arg(long)]
    ratio: Option<f64>,
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
    #[arg(long, value_parser = kilobytes)]
    size: Option<u64>,
    #[arg(long, value_parser = str::parse::<f32>)]
    scale: Option<f32>,
    #[arg(long, value_enum, default_value = "very-slow")]
    mode: Mode,
    #[arg(long)]
    path: Option<PathBuf>,
    #[arg(long)]
    mark: Option<char>,
}

fn kilobytes(text: &str) -> Result<u64, &'static str> {
    let number = text.strip_suffix('k').and_then(|it| it.parse::<u64>().ok());
    number.map(|it| it * 1024).ok_or("write a size like 4k")
}

/// Lists.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Lists {
    #[arg(long)]
    tag: Vec<String>,
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    #[arg(long, value_delimiter = ',', action = ArgAction::Set, require_equals = true)]
    once: Vec<u8>,
    #[arg(long, num_args = 2, allow_negative_numbers = true)]
    point: Vec<i32>,
    #[arg(long, num_args = 1.., action = ArgAction::Set)]
    name: Vec<String>,
    #[arg(long, num_args = 0..)]
    with: Option<Vec<String>>,
    #[arg(long, num_args = 1.., action = ArgAction::Set, allow_hyphen_values = true)]
    pass: Vec<String>,
    #[arg(long, num_args = 2.., allow_hyphen_values = true, value_terminator = ";")]
    run: Vec<String>,
    #[command(flatten)]
    pairs: Pairs,
    file: Option<String>,
}

/// Keeps each occurrence of `--set` apart.
#[derive(Debug)]
struct Pairs(Vec<Vec<String>>);

impl Args for Pairs {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.arg(clap::Arg::new("set").long("set").num_args(2).action(ArgAction::Append))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Pairs {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences("set").into_iter().flatten();
        Ok(Self(occurrences.map(|it| it.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Several, optional and variadic positionals.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Places {
    zone: String,
    #[arg(default_value_t = 7)]
    age: i32,
    nick: Option<String>,
    rest: Vec<String>,
}

/// A positional after a list.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Copy {
    #[arg(required = true)]
    sources: Vec<String>,
    target: String,
}

/// A `last` positional.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Exec {
    #[arg(long)]
    depth: Option<Option<u8>>,
    program: Option<String>,
    #[arg(last = true)]
    words: Vec<String>,
}

/// A positional that takes flags as values, before a `last` one.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Wrap {
    #[arg(long)]
    loud: bool,
    #[arg(allow_hyphen_values = true)]
    word: Option<String>,
    #[arg(last = true)]
    rest: Vec<String>,
}

/// Conflicts, requirements and groups.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub(crate) struct Rules {
    #[arg(long = "from-url", group = "source")]
    url: Option<String>,
    #[arg(group = "source")]
    file: Option<String>,
    #[arg(long = "log-in", requires = "password")]
    user: Option<String>,
    #[arg(short)]
    password: Option<String>,
    #[arg(long, conflicts_with = "user")]
    anonymous: bool,
    #[arg(long, overrides_with = "plain")]
    fancy: bool,
    #[arg(long)]
    plain: bool,
}

/// Flattened structs, and keys that differ from the command line.
#[derive(Debug, Args, Tool)]
#[tool(read_only, camel_case, alias_prefix = "tee")]
pub(crate) struct Flat {
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    #[tool(cli_only = "it is about looks")]
    looks: Looks,
    #[arg(long)]
    #[tool(tool_only = "a person passes a file", key = "text")]
    unsaved: Option<String>,
    #[tool(required)]
    line: Option<u32>,
}

#[derive(Debug, Args, Tool)]
#[tool(shared)]
struct Page {
    #[arg(long, value_parser = 1..=50)]
    page_size: Option<i64>,
}

#[derive(Debug, Args)]
struct Looks {
    #[arg(long)]
    wide: bool,
}

/// Arguments backed by variables that cargo sets for every test.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
pub(crate) struct Secret {
    #[arg(long, env = "CARGO_PKG_NAME")]
    token: String,
    #[arg(long, env = "CARGO_MANIFEST_DIR")]
    pin: u32,
}
