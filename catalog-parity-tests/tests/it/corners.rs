//! Rare corners of clap's grammar, where the assertion must raise no false alarm.

use std::num::NonZero;

use clap::ArgAction;
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use rigor_core::parity::Parity;
use rigor_core::{App, Tool};

/// Uses rare settings.
#[derive(clap::Parser, Tool)]
#[command(name = "corners")]
struct Corners {
    #[arg(short, global = true, action = ArgAction::Count)]
    verbose: u8,
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Types(Types),
    Ends(Ends),
    Gap(Gap),
    Alone(Alone),
    Project(Project),
    Stash(Stash),
}

/// Less usual types.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "corners types --fast yes --small .5 --huge 18446744073709551615")]
struct Types {
    #[arg(long, value_parser = BoolishValueParser::new())]
    fast: Option<bool>,
    #[arg(long)]
    small: Option<f32>,
    #[arg(long)]
    huge: Option<u64>,
    #[arg(long)]
    workers: Option<NonZero<u8>>,
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    label: Option<String>,
    #[arg(long)]
    format: Option<std::ffi::OsString>,
    #[arg(long)]
    note: Option<Option<String>>,
    #[arg(value_delimiter = ':')]
    ports: Vec<i16>,
}

/// Lists that end in their own ways.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "corners ends --exec rm -f ';' here --pass -a -b")]
struct Ends {
    #[arg(long, num_args = 1.., allow_hyphen_values = true, value_terminator = ";")]
    exec: Vec<String>,
    #[arg(long, num_args = 1.., allow_hyphen_values = true, action = ArgAction::Set)]
    pass: Vec<String>,
    #[arg(long, num_args = 1.., require_equals = true, value_delimiter = ',')]
    keep: Vec<String>,
    place: Option<String>,
}

/// An optional positional before a required one.
#[derive(Debug, clap::Args, Tool)]
#[command(allow_missing_positional = true)]
#[tool(read_only, example = "corners gap b", example = "corners gap a b")]
struct Gap {
    from: Option<String>,
    to: String,
}

/// Arguments that push others aside.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "corners alone --name a --loud --soft")]
struct Alone {
    #[arg(long, required_unless_present = "list")]
    name: Option<String>,
    #[arg(long, exclusive = true)]
    list: bool,
    #[arg(long, overrides_with = "soft")]
    loud: bool,
    #[arg(long)]
    soft: bool,
}

/// A positional before a verb.
#[derive(clap::Args, Tool)]
struct Project {
    project: String,
    #[command(subcommand)]
    verb: Inner,
}

/// A verb whose arguments do not go with the verbs beneath it.
#[derive(Debug, clap::Args, Tool)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[tool(read_only, example = "corners stash work")]
struct Stash {
    #[arg(required = true)]
    message: Option<String>,
    #[command(subcommand)]
    verb: Option<Inner>,
}

#[derive(Debug, clap::Subcommand, Tool)]
enum Inner {
    Drop(Drop),
}

/// Drop things.
#[derive(Debug, clap::Args, Tool)]
#[tool(guarded, example = "corners project p drop --yes a --yes")]
#[tool(example = "corners stash drop --plan-digest 1f a")]
struct Drop {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    things: Vec<String>,
}

fixtures::echo!(Types, Ends, Gap, Alone, Stash);
fixtures::plan!(Drop);

#[test]
fn surfaces_agree() {
    Parity::new(App::new::<Corners>(), "snapshots/corners.json").assert();
}
