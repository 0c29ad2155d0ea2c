//! Plain clap programs of several shapes, and what their adoption declares.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, CommandFactory, Parser, Subcommand, value_parser};
use rigor_core::{Adopt, Confirmed, Context, Guarded, Plan, Result, Tool, Verb};

/// Keep a depot.
#[derive(Debug, Parser)]
#[command(name = "depot", version = "1.2.3", infer_long_args = true)]
pub struct Depot {
    /// The program's own option of this name.
    #[arg(long, global = true, default_value = "plain")]
    pub format: String,
    /// An option that the server has too.
    #[arg(long, global = true)]
    pub tools: Option<u8>,
    #[command(subcommand)]
    #[allow(missing_docs)]
    pub verb: Verbs,
}

#[derive(Debug, Subcommand)]
#[allow(missing_docs)]
pub enum Verbs {
    /// Print a text, and exit with a status.
    Say {
        text: String,
        #[arg(long, default_value_t = 1)]
        times: usize,
        #[arg(long)]
        warning: Option<String>,
        #[arg(long, default_value_t = 0, value_parser = value_parser!(u8).range(..100))]
        status: u8,
    },
    /// Show standard input and the environment.
    Peek {
        #[arg(long, default_value = "1k", value_parser = size)]
        size: u64,
    },
    /// Start a helper that locks a file, and wait for it unless detached.
    Spawn {
        lock: PathBuf,
        #[arg(long)]
        detach: bool,
    },
    /// Lock a file for as long as it exists.
    #[command(hide = true)]
    Hold { lock: PathBuf },
    /// Work on files.
    #[command(subcommand)]
    File(FileVerbs),
}

#[derive(Debug, Subcommand)]
#[allow(missing_docs)]
pub enum FileVerbs {
    /// Print a file.
    Show { path: PathBuf },
    /// Delete files.
    Remove {
        paths: Vec<PathBuf>,
        #[arg(short, long, alias = "sure", env = "DEPOT_YES")]
        yes: bool,
        #[arg(short)]
        verbose: bool,
        #[arg(long, conflicts_with = "yes")]
        dry_run: bool,
        #[arg(long, num_args = 1..)]
        tags: Option<Vec<String>>,
    },
    /// Empty a file.
    Clear {
        path: PathBuf,
        #[arg(long)]
        force: bool,
    },
}

#[derive(Subcommand, Tool)]
enum Moved {
    Count(Count),
    Touch(Touch),
}

/// Count words.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "mixed file count a b")]
struct Count {
    words: Vec<String>,
}

/// Create a file.
#[derive(clap::Args, Tool)]
#[tool(guarded, example = "mixed file touch new.txt --yes")]
struct Touch {
    path: PathBuf,
}

impl Verb for Count {
    type Output = String;

    fn run(self, _: &Context) -> Result<String> {
        Ok(format!("{} words", self.words.len()))
    }
}

impl Guarded for Touch {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        Plan::new("Create the file.").write(&self.path, "")
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<()> {
        plan.commit()
    }
}

/// [`Depot`], with all that a builder can say of it.
pub fn depot() -> Adopt {
    Adopt::new(Depot::command())
        .read_only("say")
        .read_only("file")
        .consent("file clear", "--force")
        .exclude("peek", "it shows the environment")
        .exclude_argument("", "--tools", "the operator sets it")
        .example("say", "depot say 'hello there' --times 2")
        .example("file show", "depot file show note.txt")
        .example("file remove", "depot file remove -vy note.txt")
        .example("file clear", "depot file clear note.txt --force")
        .max_output(1000)
}

/// The `mixed` program, with two verbs that have moved to the derive.
pub fn mixed() -> Adopt {
    Adopt::new(command("mixed")).read_only("file list").derived::<Moved>("file")
}

/// A program that prints its command line. Each shape is a way to stand in the added verbs' way.
pub fn command(shape: &'static str) -> Command {
    let flag = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let root = Command::new(shape).about("Echo.").version("1.0");
    match shape {
        "positional" => root.arg(Arg::new("from").required(true)).arg(Arg::new("to")),
        "hyphens" => root.args([
            Arg::new("words").num_args(1..).allow_hyphen_values(true),
            Arg::new("rest").last(true),
        ]),
        "external" => root.subcommand(Command::new("own")).allow_external_subcommands(true),
        "owner" => root.subcommands(["mcp", "explain"].map(Command::new)),
        "inferring" => root.subcommand(Command::new("catalogue")).infer_subcommands(true),
        "required" => (root.arg(Arg::new("db").long("db").required(true)))
            .subcommand(Command::new("get"))
            .subcommand_required(true),
        "parent" => (root.arg(flag("yes").hide(true)))
            .subcommand(Command::new("drop"))
            .subcommand_required(true),
        "valued" => root.arg(Arg::new("yes").long("yes").value_parser(value_parser!(bool))),
        "mixed" => (root.arg(flag("yes").global(true).env("DEPOT_YES")))
            .subcommand_required(true)
            .subcommand(
                (Command::new("file").subcommand_required(true))
                    .subcommands(["list", "wipe"].map(Command::new)),
            ),
        "consents" => {
            let verb = |name, flags: &[Arg]| Command::new(name).args(flags);
            root.subcommand_required(true).subcommands([
                verb("short", &[flag("go").short('y')]),
                verb("long", &[flag("no-confirm")]),
                verb("forced", &[flag("force").short('f')]),
                verb("both", &[flag("force"), flag("yes")]),
                verb("print", &[flag("yaml").short('y')]),
                verb("fetch", &[flag("force")]),
                verb("push", &[flag("force")]),
            ])
        }
        "shipit" => {
            let option = |name: &'static str| Arg::new(name).long(name);
            root.args([
                option("env").env("SHIPIT_ENV").default_value("staging"),
                option("login").env("SHIPIT_LOGIN").hide_env_values(true),
                option("token").env("SHIPIT_TOKEN"),
                option("database").env("SHIPIT_DATABASE"),
                option("internal").hide(true),
                option("log").value_parser(created),
            ])
            .subcommand_required(true)
            .subcommand(Command::new("deploy").args([
                Arg::new("salt").default_value("s3cret-salt").hide_default_value(true),
                Arg::new("target"),
            ]))
        }
        "filter" => root.subcommand_required(true).subcommands([
            Command::new("copy").about("Copy standard input."),
            Command::new("skip").about("Leave stdin unread."),
            Command::new("print")
                .arg(Arg::new("bytes").num_args(1..).value_parser(value_parser!(u8))),
            Command::new("leak").arg(Arg::new("pass").long("pass").env("FILTER_PASS")),
            Command::new("linger"),
        ]),
        "cloud" => root.subcommand_required(true).subcommands((0..100).map(|number| {
            let actions =
                [("create", "Make one."), ("list", "Show all."), ("remove", "Deletes one.")];
            let actions = actions.map(|(name, about)| Command::new(name).about(about));
            let name: &str = format!("thing{number}").leak();
            Command::new(name).subcommand_required(true).subcommands(actions)
        })),
        _ => panic!("there is no shape `{shape}`"),
    }
}

fn created(path: &str) -> std::io::Result<PathBuf> {
    std::fs::File::create(path).map(|_| path.into())
}

fn size(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.replace('k', "000").parse()
}
