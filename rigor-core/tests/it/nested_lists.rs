//! `Vec<Vec<T>>`, which holds either each occurrence's values or what a parser makes of each word.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Parser, value_parser};
use rigor_core::{App, Tool};
use serde_json::json;

use crate::{refused, same};

/// Draw.
#[derive(Debug, Parser, Tool)]
#[command(name = "draw")]
#[tool(read_only)]
struct Draw {
    #[arg(long, value_parser = segments)]
    layer: Vec<Vec<String>>,
    #[command(flatten)]
    lines: Lines,
}

echo!(Draw);

fn segments(path: &str) -> Result<Vec<String>, std::convert::Infallible> {
    Ok(path.split('.').map(str::to_owned).collect())
}

/// Implements what clap derives for this field under its feature `unstable-v5`.
#[derive(Debug, Tool)]
#[tool(shared)]
struct Lines {
    line: Vec<Vec<u8>>,
}

impl Args for Lines {
    fn augment_args(command: Command) -> Command {
        let line = Arg::new("line").long("line").num_args(1..).action(ArgAction::Append);
        command.arg(line.value_parser(value_parser!(u8)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Lines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences::<u8>("line").into_iter().flatten();
        Ok(Self { line: occurrences.map(|it| it.copied().collect()).collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

#[test]
fn occurrences_stay_apart() {
    let app = App::new::<Draw>();
    let drawn = same(&app, "draw", json!({"line": [[1, 2], [3]]}), "draw --line 1 2 --line 3");
    assert!(drawn.contains("line: [[1, 2], [3]]"), "{drawn}");
    refused(&app, "draw", json!({"line": [[1], []]}), "`line`");
    refused(&app, "draw", json!({"line": [[256]]}), "`line`");
}

#[test]
fn a_parser_of_lists_takes_a_flat_list_of_words() {
    let app = App::new::<Draw>();
    let drawn = same(&app, "draw", json!({"layer": ["a.b", "c"]}), "draw --layer a.b --layer c");
    assert!(drawn.contains(r#"layer: [["a", "b"], ["c"]]"#), "{drawn}");
    refused(&app, "draw", json!({"layer": [["a", "b"]]}), "`layer`");
}
