//! A program that uses each of clap's ways to take an argument.
#![expect(dead_code, reason = "the verbs report their fields through `Debug`")]

use std::net::Ipv4Addr;
use std::path::PathBuf;

use clap::{ArgAction, ArgGroup};
use rigor_core::parity::Parity;
use rigor_core::{App, Tool, verbs};
use serde_json::{Value, json};

/// Takes arguments in every way.
#[derive(clap::Parser, Tool)]
#[command(name = "grammar", version = "1")]
enum Grammar {
    Flags(Flags),
    Values(Values),
    Lists(Lists),
    Places(Places),
    Copy(Copy),
    Exec(Exec),
    Wrap(Wrap),
    Rules(Rules),
    Mcp(verbs::Mcp),
}

/// Flags.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar flags -vv --no-cache --strict false --color=never")]
struct Flags {
    #[arg(long = "dry-run")]
    pretend: bool,
    #[arg(short)]
    quiet: bool,
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,
    #[arg(long = "no-cache", action = ArgAction::SetFalse)]
    cache: bool,
    #[arg(long)]
    strict: Option<bool>,
    #[arg(long)]
    jobs: Option<Option<u8>>,
    #[arg(long, require_equals = true, num_args = 0..=1, default_missing_value = "always")]
    color: Option<Color>,
    #[arg(long)]
    version: Option<String>,
    #[arg(long, hide = true)]
    trace: bool,
}

#[derive(Debug, Clone, clap::ValueEnum)]
enum Color {
    Always,
    #[value(alias = "off")]
    Never,
    OnTerminal,
}

/// Single values.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar values --host 127.0.0.1 --size 2k --offset -3")]
struct Values {
    #[arg(short)]
    name: Option<String>,
    #[arg(long, default_value_t = 8080, value_parser = clap::value_parser!(u16).range(1024..))]
    port: u16,
    #[arg(long, allow_negative_numbers = true)]
    offset: Option<i64>,
    #[arg(long)]
    ratio: Option<f64>,
    #[arg(long)]
    separator: Option<char>,
    #[arg(long, default_value = "out")]
    folder: PathBuf,
    #[arg(long, value_enum, ignore_case = true)]
    color: Option<Color>,
    #[arg(long)]
    host: Option<Ipv4Addr>,
    #[arg(long, value_parser = kilobytes)]
    size: Option<u64>,
    /// Cargo sets this variable for each test, so it stands in for a secret.
    #[arg(long, env = "CARGO_PKG_DESCRIPTION", hide_env_values = true)]
    #[tool(ordinary)]
    token: String,
}

fn kilobytes(text: &str) -> Result<u64, &'static str> {
    let count = text.strip_suffix('k').and_then(|count| count.parse::<u32>().ok());
    count.map(|count| u64::from(count) * 1024).ok_or("write a size such as 2k")
}

/// Options with several values.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar lists --tags a,b --point 1 -2 --rename a b --rename c d")]
struct Lists {
    #[arg(long)]
    include: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "x,y")]
    tags: Vec<String>,
    #[arg(long, num_args = 2, action = ArgAction::Set, allow_negative_numbers = true)]
    point: Vec<i32>,
    #[arg(long, num_args = 1..=3, action = ArgAction::Set)]
    names: Vec<String>,
    #[arg(long, num_args = 0..)]
    only: Option<Vec<Color>>,
    #[arg(long, num_args = 2)]
    rename: Vec<String>,
    #[command(flatten)]
    batches: Batches,
    target: Option<String>,
}

/// Values grouped by occurrence, which clap's derive offers only as an unstable feature.
#[derive(Debug)]
struct Batches(Vec<Vec<String>>);

impl clap::Args for Batches {
    fn augment_args(command: clap::Command) -> clap::Command {
        let batch = clap::Arg::new("batch").long("batch");
        command.arg(batch.num_args(2..).action(ArgAction::Append))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Batches {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let batches = matches.get_occurrences("batch").into_iter().flatten();
        Ok(Self(batches.map(|batch| batch.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|batches| *self = batches)
    }
}

/// Required, defaulted, optional and variadic positionals.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar places a 2 c d e")]
struct Places {
    first: String,
    #[arg(default_value_t = 7)]
    second: i16,
    third: Option<PathBuf>,
    rest: Vec<String>,
}

/// A list before a positional.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar copy a b c")]
struct Copy {
    #[arg(required = true)]
    sources: Vec<PathBuf>,
    target: PathBuf,
}

/// A `last` positional.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar exec box -- rm -rf")]
struct Exec {
    place: Option<String>,
    #[arg(last = true)]
    command: Vec<String>,
}

/// A trailing list.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "grammar wrap ls -l --format long")]
struct Wrap {
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

/// Conflicts, requirements and groups.
#[derive(Debug, clap::Args, Tool)]
#[command(group = ArgGroup::new("source").required(true).args(["file", "url"]))]
#[tool(read_only, example = "grammar rules --url u --user me --password p")]
struct Rules {
    #[arg(long)]
    file: Option<PathBuf>,
    #[arg(long)]
    url: Option<String>,
    #[arg(long, requires = "password", conflicts_with = "file")]
    user: Option<String>,
    #[arg(long)]
    password: Option<String>,
    #[arg(long)]
    color: Option<Color>,
    #[arg(long, required_if_eq("color", "always"))]
    theme: Option<String>,
}

fixtures::echo!(Flags, Values, Lists, Places, Copy, Exec, Wrap, Rules);

#[track_caller]
fn same(line: &str, call: Value, expected: &str) {
    let tool = format!("grammar_{}", line.split(' ').next().unwrap());
    crate::same(&App::new::<Grammar>(), &format!("grammar {line}"), &tool, call, expected);
}

#[track_caller]
fn refused(verb: &str, call: Value, key: &str) {
    crate::refused(&App::new::<Grammar>(), &format!("grammar_{verb}"), call, key);
}

#[test]
fn surfaces_agree() {
    Parity::new(App::new::<Grammar>(), "snapshots/grammar.json").assert();
}

#[test]
fn flags_set_their_fields() {
    same("flags --dry-run -q", json!({"pretend": true, "quiet": true}), "true, quiet: true");
    same("flags -vvv", json!({"verbose": 3}), "verbose: 3");
    same("flags --no-cache", json!({"cache": false}), "cache: false");
    same("flags", json!({"cache": true}), "cache: true, strict: None, jobs: None");
    same("flags --strict false", json!({"strict": false}), "strict: Some(false)");
    same("flags --jobs", json!({"jobs": true}), "jobs: Some(None)");
    same("flags --jobs 4", json!({"jobs": 4}), "jobs: Some(Some(4))");
    same("flags --color", json!({"color": "always"}), "color: Some(Always)");
    same("flags --version 2", json!({"version": "2"}), r#"version: Some("2")"#);
    refused("flags", json!({"trace": true}), "trace");
}

#[test]
fn values_keep_their_types() {
    same("values", json!({}), r#"port: 8080, offset: None"#);
    same("values -n==x", json!({"name": "=x"}), r#"name: Some("=x")"#);
    same("values --offset -3", json!({"offset": -3}), "offset: Some(-3)");
    same("values --ratio=-0.5", json!({"ratio": -0.5}), "ratio: Some(-0.5)");
    same("values --color OFF", json!({"color": "never"}), "color: Some(Never)");
    same("values --size 2k", json!({"size": "2k"}), "size: Some(2048)");
    refused("values", json!({"port": 1023}), "port");
    refused("values", json!({"size": "2"}), "size");
}

#[test]
fn a_secret_reaches_the_verb_and_not_the_catalog() {
    let secret = env!("CARGO_PKG_DESCRIPTION");
    same("values", json!({}), secret);
    assert!(!std::fs::read_to_string("snapshots/grammar.json").unwrap().contains(secret));
}

#[test]
fn lists_keep_their_items() {
    same("lists --include=--yes --include=", json!({"include": ["--yes", ""]}), r#"["--yes", ""]"#);
    same("lists --tags a,b", json!({"tags": ["a", "b"]}), r#"tags: ["a", "b"]"#);
    same("lists --point 1 -2", json!({"point": [1, -2]}), "point: [1, -2]");
    same("lists --only", json!({"only": []}), "only: Some([])");
    same("lists t --names a b", json!({"names": ["a", "b"], "target": "t"}), r#"Some("t")"#);
    let batches = json!({"batch": [["a", "b", "c"], ["d", "e"]]});
    same("lists --batch a b c --batch d e", batches, r#"[["a", "b", "c"], ["d", "e"]]"#);
    refused("lists", json!({"tags": ["a,b"]}), "tags");
    refused("lists", json!({"names": ["prod", "--yes"]}), "names");
    refused("lists", json!({"rename": ["a", "b", "c"]}), "rename");
}

#[test]
fn positionals_keep_their_places() {
    same("places a 7 c", json!({"first": "a", "third": "c"}), r#"7, third: Some("c")"#);
    same("places -- -rf -1", json!({"first": "-rf", "second": -1}), r#""-rf", second: -1"#);
    same("copy a b c", json!({"sources": ["a", "b"], "target": "c"}), r#"target: "c""#);
    same("exec -- -- -x", json!({"command": ["--", "-x"]}), r#"None, command: ["--", "-x"]"#);
    same("wrap ls --help", json!({"command": ["ls", "--help"]}), r#"["ls", "--help"]"#);
    refused("places", json!({"first": "a", "rest": ["d"]}), "third");
}

#[test]
fn relations_bind_a_call() {
    refused("rules", json!({}), "file");
    refused("rules", json!({"file": "f", "url": "u"}), "url");
    refused("rules", json!({"url": "u", "user": "me"}), "password");
    refused("rules", json!({"file": "f", "user": "me", "password": "p"}), "user");
    refused("rules", json!({"url": "u", "color": "always"}), "theme");
}
