//! Formats, exit statuses and errors on the command line.

use clap::{Args, Parser};
use rigor_core::{App, Context, Exit, Format, OneLine, Outcome, Report, Result, Text, Tool, Verb};
use serde_json::{Value, json};

#[derive(Parser, Tool)]
#[command(name = "t", version = "1.2.3")]
enum Cli {
    Lint(Lint),
    Show(Show),
}

/// Complain about a word.
#[derive(Args, Tool)]
#[tool(read_only)]
struct Lint {
    word: String,
}

/// Show a document.
#[derive(Args, Tool)]
#[tool(read_only)]
struct Show {
    #[arg(long)]
    format: String,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Complaint {
    word: String,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Document(String);

impl Report for Complaint {
    const FORMATS: &'static [Format<Self>] =
        &[Format::new("shout", "Loudly", |it| it.word.to_uppercase())];

    fn render(&self, out: &mut Text) {
        writeln!(out, "bad: {}", OneLine(&self.word));
    }

    fn exit(&self) -> Exit {
        Exit::PROBLEMS
    }
}

impl Report for Document {
    const TOOL_RETURNS_TEXT: bool = true;

    fn render(&self, out: &mut Text) {
        out.verbatim(&self.0);
    }
}

impl Verb for Lint {
    type Output = Complaint;

    fn run(self, _: &Context) -> Result<Complaint> {
        assert_ne!(self.word, "panic");
        Ok(Complaint { word: self.word })
    }
}

impl Verb for Show {
    type Output = Document;

    fn run(self, cx: &Context) -> Result<Document> {
        Ok(Document(format!("{}\r\n{}", self.format, cx.is_tool())))
    }
}

fn run(line: &str) -> Outcome {
    App::new::<Cli>().run(line.split(' '))
}

#[test]
fn each_format_keeps_the_exit_status() {
    for (line, printed) in [
        ("t lint a", "bad: a\n"),
        ("t lint a --no-color --format text", "bad: a\n"),
        ("t lint a --format json", "{\"word\":\"a\"}\n"),
        ("t --format json lint a", "{\"word\":\"a\"}\n"),
        ("t lint a --format shout", "A"),
    ] {
        let outcome = run(line);
        assert_eq!((outcome.stdout.as_str(), outcome.exit), (printed, Exit::PROBLEMS));
    }
}

#[test]
fn a_tool_returns_the_json_or_the_text_that_is_piped() {
    let app = App::new::<Cli>();
    let reply = app.call("t_lint", json!({"word": "a"})).unwrap();
    assert_eq!(reply.text, run("t lint a --format json").stdout);
    let reply = app.call("t_show", json!({"format": "x"})).unwrap();
    assert_eq!((reply.text.as_str(), reply.structured), ("x\r\ntrue", None));
}

#[test]
fn a_verb_may_keep_a_format_option_of_its_own() {
    assert_eq!(run("t show --format json").stdout, "json\r\nfalse");
    assert_eq!(run("t show --format x --output-format json").stdout, "\"x\\r\\nfalse\"\n");
}

#[test]
fn usage_errors_exit_64_and_help_exits_0() {
    for line in ["t", "t lnit", "t lint", "t lint a --format xml", "t lint -- --format json"] {
        let outcome = run(line);
        assert_eq!((outcome.exit, outcome.stdout.as_str()), (Exit::USAGE, ""), "{line}");
        assert!(!outcome.stderr.is_empty());
    }
    for (line, printed) in [("t --version", "1.2.3"), ("t lint --help", "shout")] {
        let outcome = run(line);
        assert!(outcome.exit == Exit::SUCCESS && outcome.stdout.contains(printed));
    }
}

#[test]
fn failures_are_envelopes_under_format_json() {
    for (line, exit, code, message) in [
        ("t lint --format json", 64, "invalid_arguments", "<WORD>"),
        ("t lint --wrong --format=json", 64, "invalid_arguments", "--wrong"),
        ("t lint panic --format json", 70, "internal_error", "panic"),
    ] {
        let outcome = run(line);
        let envelope: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!((outcome.exit.code(), &envelope["ok"]), (exit, &json!(false)));
        assert_eq!(envelope["error"]["code"], code);
        assert!(envelope["error"]["message"].as_str().unwrap().contains(message));
    }
}

#[test]
fn control_characters_are_escaped() {
    let printed = run("t lint \u{1b}[2J\n\u{9b}\u{202e}é").stdout;
    assert_eq!(printed, "bad: \\u{1b}[2J\\n\\u{9b}\\u{202e}é\n");
    assert!(!run("t \u{1b}[2J\u{9b}").stderr.contains(['\u{1b}', '\u{9b}']));
}
