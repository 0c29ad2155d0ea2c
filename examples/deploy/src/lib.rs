//! A deployment tool that is a command line and an MCP server.

pub mod platform;
mod release;
mod status;
mod watch;

use std::sync::Arc;

use rigor_core::{App, Context, Result, Tool, verbs};

use crate::platform::{Http, Platform};

/// Release services, and watch them come up.
#[derive(clap::Parser, Tool)]
#[command(name = "deploy", version)]
struct Cli {
    /// Where the platform's API is.
    // Beside a secret, an address has no key: no caller can have the token sent elsewhere.
    #[arg(long, global = true, env = "DEPLOY_ENDPOINT", default_value = "http://localhost:8700")]
    endpoint: reqwest::Url,

    /// The platform's API token.
    #[arg(long, global = true, env = "DEPLOY_TOKEN")]
    #[tool(secret)]
    token: Option<String>,

    /// Which stage to work on.
    #[arg(long, global = true, value_parser = ["staging", "production"], default_value = "staging")]
    stage: String,

    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Status(status::Status),
    Watch(watch::Watch),
    Release(release::Release),
    Mcp(verbs::Mcp),
    Explain(verbs::Explain),
}

/// The program.
pub fn app() -> App {
    App::new::<Cli>().around(|call, proceed| {
        let is_production = call.arguments.get("stage").is_some_and(|it| it == "production");
        if call.is_tool && is_production && !call.is_read_only {
            return Err(call.deny("only a person at a terminal may change production"));
        }
        proceed()
    })
}

/// The platform that a test has injected, or else the real one.
fn platform(cx: &Context) -> Result<Arc<dyn Platform>> {
    if let Some(injected) = cx.try_state::<dyn Platform>() {
        return Ok(injected);
    }
    let Cli { endpoint, token, stage, .. } = cx.parent()?;
    Ok(Arc::new(Http::new(endpoint, stage, token)?))
}
