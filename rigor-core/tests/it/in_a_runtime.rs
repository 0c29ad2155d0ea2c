//! The blocking entry points work from async code.

use std::time::Duration;

use clap::{Args, Parser};
use rigor_core::{App, AsyncVerb, Context, Result, Tool};
use serde_json::json;

#[derive(Parser, Tool)]
#[command(name = "t")]
enum Cli {
    Nap(Nap),
}

/// Sleep, and then call this verb again.
#[derive(Args, Tool)]
#[tool(read_only)]
struct Nap {
    #[arg(long)]
    again: bool,
}

impl AsyncVerb for Nap {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        tokio::time::sleep(Duration::from_millis(1)).await;
        if self.again {
            cx.app().call("t_nap", json!({}))?;
        }
        Ok("rested".to_owned())
    }
}

fn check() {
    let app = App::new::<Cli>();
    assert_eq!(crate::same(&app, "t_nap", json!({"again": true}), "t nap --again"), "rested");
}

#[tokio::test]
async fn on_one_thread() {
    check();
}

#[tokio::test(flavor = "multi_thread")]
async fn on_many_threads() {
    check();
    tokio::spawn(async { check() }).await.unwrap();
}
