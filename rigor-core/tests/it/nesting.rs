//! Dispatch through groups, and the arguments of parents.
#![expect(dead_code, reason = "the fields are read through `Debug`")]

use clap::{Args, Parser, Subcommand};
use rigor_core::{App, AsyncVerb, Context, Result, Tool, Verb};
use serde_json::json;

use crate::{refused, same};

#[derive(Debug, Parser, Tool)]
#[command(name = "my-git")]
struct Cli {
    #[arg(long, num_args = 1.., action = clap::ArgAction::Set)]
    include: Vec<String>,
    #[arg(long, global = true)]
    config: Option<String>,
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(Debug, Subcommand, Tool)]
enum Verbs {
    #[command(skip)]
    Unused,
    Remote(Remote),
    #[command(subcommand, name = "tag-set")]
    Tags(Tags),
    #[command(flatten)]
    More(More),
}

#[derive(Debug, Subcommand, Tool)]
enum More {
    #[command(hide = true)]
    Gc(Collect),
    Completions(rigor_core::verbs::Completions),
}

/// A group that is a verb.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
struct Remote {
    #[arg(long)]
    name: Option<String>,
    pattern: Option<String>,
    #[command(subcommand)]
    verb: Option<RemoteVerbs>,
}

#[derive(Debug, Subcommand, Tool)]
enum RemoteVerbs {
    Add(AddRemote),
}

#[derive(Debug, Subcommand, Tool)]
enum Tags {
    Add(AddTag),
}

/// Add a remote.
#[derive(Debug, Args, Tool)]
#[tool(writes)]
struct AddRemote {
    name: String,
}

/// Add a tag.
#[derive(Debug, Args, Tool)]
#[tool(writes)]
struct AddTag {
    #[arg(from_global)]
    config: Option<String>,
}

/// Collect garbage.
#[derive(Debug, Args, Tool)]
#[tool(writes)]
struct Collect {}

echo!(Remote, Collect);

impl Verb for AddRemote {
    type Output = String;

    fn run(self, cx: &Context) -> Result<String> {
        Ok(format!("{:?}", cx.parent::<Cli>()?))
    }
}

impl AsyncVerb for AddTag {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        Ok(tokio::spawn(async move { format!("{self:?}") }).await.unwrap())
    }
}

#[test]
fn equal_leaf_names_reach_their_own_verbs() {
    let app = App::new::<Cli>();
    let tag = same(&app, "my_git_tag_set_add", json!({"config": "c"}), "g --config c tag-set add");
    assert_eq!(tag, r#"AddTag { config: Some("c") }"#);
    let remote = same(&app, "my_git_remote_add", json!({"name": "o"}), "g remote add o");
    assert!(remote.contains(r#"AddRemote { name: "o" }"#));
}

#[test]
fn parents_arguments_are_folded_in() {
    let arguments = json!({"name": "a", "remote_name": "b", "pattern": "p", "include": ["x", "y"], "config": "c"});
    let line = "g --include x y --config c remote --name b p add a";
    same(&App::new::<Cli>(), "my_git_remote_add", arguments, line);
    let (arguments, line) =
        (json!({"include": ["x", "remote"]}), "g --include x remote --format=json remote");
    same(&App::new::<Cli>(), "my_git_remote", arguments, line);
}

#[test]
fn a_value_never_selects_a_verb() {
    let app = App::new::<Cli>();
    let echoed = same(&app, "my_git_remote", json!({"pattern": "add"}), "g remote -- add");
    assert!(echoed.contains("verb: None"));
    refused(&app, "my_git_remote_add", json!({"name": "a", "pattern": "add"}), "`pattern`");
}

#[test]
fn hidden_and_terminal_only_verbs_run_only_on_the_command_line() {
    let app = App::new::<Cli>();
    assert_eq!(app.run(["g", "gc"]).stdout, "Collect\n");
    assert_eq!(app.call("my_git_gc", json!({})).unwrap_err().code(), "unknown_tool");
    for shell in ["bash", "zsh", "fish"] {
        assert!(app.run(["g", "completions", shell]).stdout.contains("tag-set"));
    }
    let error = app.call("my_git_completions", json!({})).unwrap_err();
    assert_eq!(error.hint(), "Run `my-git completions` in a terminal.");
}

#[test]
fn verbs_with_one_tool_name_are_reported() {
    #[derive(Parser, Tool)]
    #[command(name = "t")]
    enum Clash {
        #[command(subcommand)]
        Tag(Tags),
        TagAdd(Collect),
    }
    let error = App::new::<Clash>().call("t_tag_add", json!({})).unwrap_err();
    assert!(error.message().contains("both the tool `t_tag_add`"));
}

#[test]
fn a_resource_or_a_form_that_could_not_work_is_reported() {
    macro_rules! refuses {
        ($message:literal, #[$verb:meta] $($fields:tt)*) => {{
            /// Do nothing.
            #[derive(Debug, Parser, Tool)]
            #[command(name = "t")]
            #[$verb]
            struct Flawed { $($fields)* }
            echo!(Flawed);
            let error = App::new::<Flawed>().call("t", json!({})).unwrap_err();
            assert!(error.message().contains($message), "{error}");
        }};
    }
    refuses!("has `{nam}`", #[tool(read_only, resource = "t://{nam}")] name: String);
    refuses!("lacks `{name}`", #[tool(read_only, resource = "t://all")] name: String);
    refuses!("asks for `names`", #[tool(read_only)] #[tool(ask = "who")] names: Vec<String>);
}
