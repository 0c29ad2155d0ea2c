//! Consent holds for one verb, with one set of arguments and one plan.

use std::sync::atomic::{AtomicU8, Ordering};

use clap::{Args, Parser, ValueEnum};
use rigor_core::{App, Confirmed, Context, Guarded, Plan, Result, Tool, Verb};
use serde_json::{Value, json};

use crate::json_of;

#[derive(Parser, Tool)]
#[command(name = "t")]
enum Cli {
    Destroy(Destroy),
    Demolish(Destroy),
    Grow(Grow),
}

/// Destroy the hosts, with a plan that names no argument.
#[derive(Args, Tool)]
#[tool(guarded)]
struct Destroy {
    #[arg(long, default_value = "staging", default_value_if("live", "true", "production"))]
    env: Env,
    #[arg(long)]
    live: bool,
    #[arg(long, default_value_t = 3)]
    tries: u8,
    #[arg(long, value_delimiter = ',')]
    tags: Vec<String>,
}

#[derive(Clone, ValueEnum)]
enum Env {
    Staging,
    #[value(alias = "prod")]
    Production,
}

/// Add a host.
#[derive(Args, Tool)]
#[tool(writes)]
struct Grow {}

#[derive(Default)]
struct Hosts(AtomicU8);

impl Guarded for Destroy {
    type Output = String;
    type Prepared = ();

    fn plan(&self, cx: &Context) -> Result<Plan> {
        Ok(Plan::new(format!("Destroy {} hosts.", cx.state::<Hosts>().0.load(Ordering::Relaxed))))
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<String> {
        plan.commit().map(|()| "destroyed".to_owned())
    }
}

impl Verb for Grow {
    type Output = ();

    fn run(self, cx: &Context) -> Result<()> {
        cx.state::<Hosts>().0.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

#[track_caller]
fn plan(app: &App, tool: &str, arguments: Value) -> Value {
    let error = app.call(tool, arguments).unwrap_err();
    assert_eq!(error.code(), "confirmation_required");
    error.envelope()["error"]["plan"].take()
}

#[test]
fn a_digest_fits_no_other_arguments_or_verb() {
    let app = App::new::<Cli>();
    let digest = &plan(&app, "t_destroy", json!({"env": "staging"}))["digest"];
    let call = |env| json!({"env": env, "confirm": true, "plan_digest": digest});
    assert_eq!(plan(&app, "t_destroy", call("production"))["arguments"]["env"], "production");
    assert_eq!(plan(&app, "t_demolish", call("staging"))["command"], "t demolish");
    let refusal = json_of(&app, &format!("t destroy --live --yes --plan-digest {digest}"));
    assert_eq!(refusal["error"]["code"], "confirmation_required");
    assert_eq!(json_of(&app, &format!("t destroy --yes --plan-digest {digest}")), "destroyed");
}

#[test]
fn every_spelling_of_the_arguments_has_one_plan_which_shows_them() {
    let app = App::new::<Cli>();
    let called = plan(&app, "t_destroy", json!({"env": "production", "tags": ["a", "b"]}));
    assert_eq!(called["arguments"], json!({"env": "production", "tries": 3, "tags": ["a", "b"]}));
    let typed = json_of(&app, "t destroy --tags a --tries 03 --env prod --tags b");
    assert_eq!(typed["error"]["plan"], called);
    let shown = app.run(["t", "destroy", "--live"]).stderr;
    assert!(shown.contains("Command: t destroy\n  env: \"production\"\n  live: true\n"), "{shown}");
}

#[test]
fn a_plain_confirm_applies_only_the_plan_last_shown() {
    let app = App::new::<Cli>();
    let confirmed = || json!({"confirm": true});
    let grow = || app.call("t_grow", json!({})).unwrap();
    plan(&app, "t_destroy", json!({"tries": 3}));
    grow();
    assert_eq!(plan(&app, "t_destroy", confirmed())["summary"], "Destroy 1 hosts.");
    assert!(app.call("t_destroy", confirmed()).is_ok());
    // That plan is spent, so one step is enough again.
    grow();
    assert!(app.call("t_destroy", confirmed()).is_ok());
}
