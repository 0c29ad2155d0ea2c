//! Errors, outputs, input, state and the hook, as a program of ordinary Rust has them.

use std::sync::{Arc, Mutex};

use anyhow::Context as _;
use clap::{Args, Parser};
use rigor_core::{App, Confirmed, Context, Guarded, Plan, Report, Result, Text, Tool, Verb};
use serde_json::{Value, json};

#[derive(Parser, Tool)]
#[command(name = "plain")]
enum Cli {
    Parse(Parse),
    Ring(Ring),
    Measure(Measure),
    Explain(rigor_core::verbs::Explain),
}

/// Parse JSON.
#[derive(Args, Tool)]
#[command(after_help = "Example: plain parse < a.json")]
#[tool(read_only, stdin)]
struct Parse {
    /// Take one item.
    #[arg(long, value_name = "INDEX")]
    item: Option<String>,
}

/// Ring the bell.
#[derive(Args, Tool)]
#[tool(guarded)]
struct Ring {
    #[arg(long, default_value_t = 1)]
    times: u8,
}

/// Measure something.
#[derive(Args, Tool)]
#[tool(read_only)]
struct Measure {}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Size {
    width: f32,
    height: u8,
}

trait Bell: Send + Sync {
    fn ring(&self, times: u8);
}

impl Bell for Mutex<Vec<u8>> {
    fn ring(&self, times: u8) {
        self.lock().unwrap().push(times);
    }
}

impl Verb for Parse {
    type Output = Value;

    fn run(self, cx: &Context) -> Result<Value> {
        let value: Value = serde_json::from_str(cx.stdin()?)?;
        let Some(item) = self.item else { return Ok(value) };
        cx.warn("the other items are left out");
        Ok(value.get(item.parse::<usize>()?).context("there is no such item")?.clone())
    }
}

impl Guarded for Ring {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        Ok(Plan::new("Ring."))
    }

    fn apply(self, _: Confirmed, cx: &Context) -> Result<()> {
        cx.try_state::<dyn Bell>().context("there is no bell")?.ring(self.times);
        Ok(())
    }
}

impl Verb for Measure {
    type Output = Size;

    fn run(self, _: &Context) -> Result<Size> {
        Ok(Size { width: 0.1, height: 2 })
    }
}

impl Report for Size {
    fn render(&self, _: &mut Text) {}
}

#[test]
fn any_json_is_a_result_and_warnings_come_with_it() {
    let call = json!({"stdin": "[{\"a\": 1}, 2]", "item": "0"});
    let reply = App::new::<Cli>().call("plain_parse", call).unwrap();
    assert_eq!(reply.structured, Some(json!({"a": 1})));
    assert_eq!(reply.warnings, ["the other items are left out"]);
}

#[test]
fn a_results_text_keeps_the_order_of_its_fields_and_equals_its_structure() {
    let reply = App::new::<Cli>().call("plain_measure", json!({})).unwrap();
    assert_eq!(reply.text, "{\"width\":0.10000000149011612,\"height\":2}\n");
    assert_eq!(reply.structured.unwrap()["width"], 0.1_f32);
}

#[test]
fn foreign_errors_are_failures_and_no_bugs() {
    let app = App::new::<Cli>();
    for (stdin, item, said) in
        [("[", "0", "EOF"), ("[]", "x", "invalid digit"), ("[]", "0", "no such item")]
    {
        let error = app.call("plain_parse", json!({"stdin": stdin, "item": item})).unwrap_err();
        assert!(error.code() == "failed" && error.message().contains(said), "{error:?}");
    }
}

#[test]
fn a_result_past_the_limit_is_refused_with_its_start() {
    let app = App::new::<Cli>().max_output(6);
    assert!(app.call("plain_parse", json!({"stdin": "[1,2]"})).is_ok());
    let error = app.call("plain_parse", json!({"stdin": "[1,2,3,4]"})).unwrap_err();
    assert_eq!(
        (error.code(), &error.envelope()["error"]["start"]),
        ("result_too_large", &json!("[1,2,3"))
    );
}

#[test]
fn after_help_and_value_names_are_described() {
    let entry = crate::json_of(&App::new::<Cli>(), "plain explain parse")[0].take();
    assert_eq!(entry["details"], "Example: plain parse < a.json");
    assert_eq!(entry["arguments"][0]["description"], "Take one item. Takes <INDEX>.");
}

#[test]
fn the_hook_sees_both_surfaces_and_can_deny_a_call() {
    let (bell, seen) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(Vec::new())));
    let log = seen.clone();
    let app =
        App::new::<Cli>().with_state::<dyn Bell>(bell.clone()).around(move |call, proceed| {
            let outcome =
                if call.arguments["times"] == 9 { Err(call.deny("too loud")) } else { proceed() };
            log.lock()
                .unwrap()
                .push((call.is_tool, outcome.as_ref().map_or_else(|it| it.code(), |()| "ok")));
            outcome
        });
    assert!(app.call("plain_ring", json!({})).is_err());
    assert!(app.call("plain_ring", json!({"times": 9, "confirm": true})).is_err());
    assert_eq!(app.run(["plain", "ring", "--times=2", "--yes"]).exit.code(), 0);
    assert_eq!(
        *seen.lock().unwrap(),
        [(true, "confirmation_required"), (true, "access_denied"), (false, "ok")]
    );
    assert_eq!(*bell.lock().unwrap(), [2]);
}

#[test]
fn a_hook_can_neither_hide_a_failure_nor_make_up_a_success() {
    let hiding = App::new::<Cli>().around(|_, proceed| proceed().or(Ok(())));
    assert_eq!(hiding.call("plain_ring", json!({})).unwrap_err().code(), "confirmation_required");
    let idle = App::new::<Cli>().around(|_, _| Ok(()));
    assert_eq!(idle.call("plain_measure", json!({})).unwrap_err().code(), "access_denied");
}
