//! A program with nested verbs, inherited arguments and each kind of effect.

use rigor_core::parity::Parity;
use rigor_core::{App, Context, Result, Tool, Verb, verbs};
use serde_json::json;

use crate::{refused, same};

/// Has verbs within verbs.
#[derive(clap::Parser, Tool)]
#[command(name = "nest")]
#[tool(yes_alias = "force")]
struct Nest {
    #[arg(long, global = true)]
    profile: Option<String>,
    #[arg(long, num_args = 1..)]
    define: Vec<String>,
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Remote(Remote),
    /// Tags.
    #[command(subcommand)]
    Tag(Tag),
    TidyUp(TidyUp),
    #[command(hide = true)]
    Probe(Probe),
    Watch(Watch),
    Mcp(verbs::Mcp),
}

/// A group that is also a verb.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "nest remote --name origin")]
struct Remote {
    #[arg(long)]
    name: Option<String>,
    #[command(subcommand)]
    verb: Option<RemoteVerbs>,
}

#[derive(Debug, clap::Subcommand, Tool)]
enum RemoteVerbs {
    List(ListRemotes),
    Remove(Remove),
}

#[derive(clap::Subcommand, Tool)]
#[tool(camel_case)]
enum Tag {
    List(ListTags),
}

#[derive(Debug, clap::Args, Tool)]
#[tool(shared)]
struct Paging {
    #[arg(long, default_value_t = 20)]
    page_size: u8,
    #[arg(long)]
    #[tool(cli_only = "a tool has no pager")]
    pager: bool,
}

/// List the remotes.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "nest --define a b --profile p remote --name up list --name down")]
#[tool(example = "nest remote list --pager")]
struct ListRemotes {
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    paging: Paging,
}

impl Verb for ListRemotes {
    type Output = String;

    fn run(self, cx: &Context) -> Result<String> {
        let (root, parent) = (cx.parent::<Nest>()?, cx.parent::<Remote>()?);
        Ok(format!("{:?} {:?} {:?} {:?}", root.profile, root.define, parent.name, self.name))
    }
}

/// List the tags.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "nest tag list --page-size 5")]
struct ListTags {
    #[command(flatten)]
    paging: Paging,
}

/// Remove remotes.
#[derive(Debug, clap::Args, Tool)]
#[tool(guarded, example = "nest remote remove --force --also a b -- --yes")]
struct Remove {
    #[arg(long, num_args = 1..=2, action = clap::ArgAction::Set)]
    also: Vec<String>,
    #[arg(required = true)]
    remotes: Vec<String>,
}

/// Show what is untidy.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "nest tidy-up --depth 2")]
struct TidyUp {
    #[arg(long)]
    depth: Option<u8>,
    /// Tidy it.
    #[arg(long)]
    #[tool(guarded, example = "nest tidy-up --write --depth 2")]
    write: bool,
}

/// For the authors.
#[derive(Debug, clap::Args, Tool)]
#[tool(writes)]
struct Probe {}

/// Watch for changes.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it never ends", example = "nest watch")]
struct Watch {}

fixtures::echo!(Remote, ListTags, TidyUp, Probe, Watch);
fixtures::plan!(Remove, TidyUp);

#[test]
fn surfaces_agree() {
    Parity::new(App::new::<Nest>(), "snapshots/nest.json").assert();
}

#[test]
fn each_level_gets_its_own_arguments() {
    let app = App::new::<Nest>();
    let line = "nest --define a b --profile p remote --name up list --name down";
    let call = json!({"define": ["a", "b"], "profile": "p", "remote_name": "up", "name": "down"});
    same(&app, line, "nest_remote_list", call, r#"Some("p") ["a", "b"] Some("up") Some("down")"#);
    same(&app, "nest remote --name list", "nest_remote", json!({"name": "list"}), "verb: None");
    same(&app, "nest tag list --page-size 5", "nest_tag_list", json!({"pageSize": 5}), "size: 5");
    refused(&app, "nest_tag_list", json!({"pager": true}), "pager");
}

#[test]
fn no_value_gives_consent() {
    let app = App::new::<Nest>();
    let error = app.call("nest_remote_remove", json!({"remotes": ["prod", "--yes"]})).unwrap_err();
    assert_eq!(error.code(), "confirmation_required");
    refused(&app, "nest_remote_remove", json!({"remotes": ["a"], "also": ["b", "--yes"]}), "also");
}
