//! The `explain` verb.

use clap::{Args, Parser};
use rigor_core::explain::ExplainRule;
use rigor_core::{App, Context, Explain, Result, Tool, Verb, verbs};
use serde_json::{Value, json};

#[derive(Parser, Tool)]
#[command(name = "t")]
enum Cli {
    Fetch(Fetch),
    Explain(verbs::Explain),
}

/// Fetch a book.
///
/// It may take a while.
#[derive(Args, Tool)]
#[tool(read_only, example = "t fetch --book-id 7", errors(Failure))]
struct Fetch {
    /// Which book.
    #[arg(long)]
    book_id: u32,
}

#[derive(Debug, thiserror::Error, Explain)]
enum Failure {
    /// The book is on loan.
    #[error("book {0} is on loan")]
    #[explain(code = "on_loan", alias = "lent", hint = "Wait.")]
    OnLoan(u32),
}

/// A line is too long.
///
/// # Fires when
///
/// - It passes the margin.
#[derive(Explain)]
#[explain(id = "style.long-line", alias = "wide", severity = "info", since = "0.1.0")]
struct LongLine;

impl Verb for Fetch {
    type Output = ();

    fn run(self, _: &Context) -> Result<()> {
        Err(Failure::OnLoan(self.book_id).into())
    }
}

fn app() -> App {
    App::new::<Cli>().rules([LongLine::RULE])
}

fn explain(arguments: Value) -> Vec<Value> {
    serde_json::from_str(&app().call("t_explain", arguments).unwrap().text).unwrap()
}

fn ids(arguments: Value) -> Vec<Value> {
    (explain(arguments).iter().map(|entry| entry["id"].clone())).collect()
}

#[test]
fn lists_the_rules_unless_asked_for_another_kind() {
    assert_eq!(ids(json!({})), ["style.long-line"]);
    assert_eq!(ids(json!({"kind": "command"})), ["fetch", "explain"]);
    assert_eq!(app().run(["t", "explain"]).stdout, "style.long-line  A line is too long.\n");
    let errors = ids(json!({"kind": "error"}));
    for code in ["on_loan", "invalid_arguments", "internal_error", "unknown_tool", "unknown_entry"]
    {
        assert!(errors.contains(&json!(code)), "{code}");
    }
}

#[test]
fn finds_an_entry_by_any_of_its_names() {
    for (names, id) in [
        (&["style.long-line", "long-line", "style", "wide"][..], "style.long-line"),
        (&["fetch", "t fetch", "t_fetch"], "fetch"),
        (&["on_loan", "lent"], "on_loan"),
    ] {
        for name in names {
            assert_eq!(ids(json!({"rule": name})), [id]);
        }
    }
    let error = app().call("t_explain", json!({"rule": "long-lien"})).unwrap_err();
    assert!(error.hint().starts_with("Did you mean `long-line`?"));
}

#[test]
fn a_verbs_entry_has_its_arguments_effect_examples_and_errors() {
    let entry = &explain(json!({"rule": "fetch"}))[0];
    assert_eq!(
        (&entry["summary"], &entry["effect"]),
        (&json!("Fetch a book."), &json!("read_only"))
    );
    assert_eq!(entry["examples"], json!(["t fetch --book-id 7"]));
    assert!(entry["errors"].as_array().unwrap().contains(&json!("on_loan")));
    let text = app().run(["t", "explain", "fetch"]).stdout;
    assert!(text.contains("--book-id, \"book_id\" (required)\n      Which book."), "{text}");
}
