//! Secret arguments, and the addresses that they could be sent to.

use clap::{Args, Parser};
use rigor_core::{App, Context, Result, Tool, Verb};
use serde_json::json;

use crate::refused;

/// Cargo sets this variable for each test, so it can stand for a token.
const TOKEN: &str = env!("CARGO_PKG_DESCRIPTION");

#[derive(Parser, Tool)]
#[command(name = "cloud")]
enum Cli {
    Fetch(Fetch),
    Login(Login),
    Ping(Ping),
    Vault(Vault),
}

/// Fetch a page.
#[derive(Args, Tool)]
#[tool(read_only)]
struct Fetch {
    #[arg(long, env = "CARGO_PKG_DESCRIPTION")]
    #[tool(secret)]
    badge: String,
    #[arg(long, default_value = "https://cloud.example")]
    base: String,
    #[arg(long)]
    proxy_host: Option<String>,
    #[arg(long)]
    #[tool(ordinary)]
    page_url: Option<String>,
    #[arg(long)]
    fail: bool,
}

/// Log in with a token that clap is not told to hide.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
struct Login {
    #[arg(long, env = "CARGO_PKG_LICENSE")]
    token: Option<String>,
    #[arg(long, env = "CARGO_PKG_NAME")]
    sort_key: Option<String>,
    #[arg(long)]
    endpoint: Option<String>,
}

/// Have no secret.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
struct Ping {
    host: String,
}

/// Need a secret that is not set.
#[derive(Debug, Args, Tool)]
#[tool(read_only)]
struct Vault {
    #[arg(long, env = "CLOUD_UNSET_CODE", hide_env_values = true)]
    code: String,
}

echo!(Login, Ping, Vault);

impl Verb for Fetch {
    type Output = String;

    fn run(self, cx: &Context) -> Result<String> {
        let Self { badge, base, proxy_host, page_url, fail } = self;
        let request = format!("{base}?{badge} {proxy_host:?} {page_url:?}");
        cx.warn(&request);
        if fail { Err(request.into()) } else { Ok(request) }
    }
}

#[test]
fn a_secret_has_no_key_and_appears_nowhere() {
    let app = App::new::<Cli>();
    refused(
        &app,
        "cloud_fetch",
        json!({"badge": "mine"}),
        "there is no key `badge`: it is a secret",
    );
    let (reply, masked) =
        (app.call("cloud_fetch", json!({})).unwrap(), "https://cloud.example?*** None None");
    assert_eq!((reply.text, reply.structured), (format!("{masked:?}\n"), Some(masked.into())));
    assert_eq!(reply.warnings, [masked]);
    assert_eq!(app.call("cloud_fetch", json!({"fail": true})).unwrap_err().message(), masked);
    assert!(!app.run(["cloud", "fetch", "--help"]).stdout.contains(&TOKEN[..20]));
}

#[test]
fn an_undeclared_token_is_masked_unless_it_reads_as_a_name() {
    let text = App::new::<Cli>().call("cloud_login", json!({})).unwrap().text;
    assert!(text.contains("***") && !text.contains(env!("CARGO_PKG_LICENSE")), "{text}");
    assert!(text.contains(env!("CARGO_PKG_NAME")), "{text}");
}

#[test]
fn a_caller_cannot_choose_where_a_secret_goes() {
    let app = App::new::<Cli>();
    for (tool, key) in
        [("cloud_fetch", "base"), ("cloud_fetch", "proxy_host"), ("cloud_login", "endpoint")]
    {
        refused(&app, tool, json!({key: "elsewhere.example"}), "it could send a secret elsewhere");
    }
    assert!(app.call("cloud_fetch", json!({"page_url": "/a"})).is_ok());
    assert!(app.call("cloud_ping", json!({"host": "elsewhere.example"})).is_ok());
}

#[test]
fn a_missing_secret_is_the_users_to_set() {
    let error = App::new::<Cli>().call("cloud_vault", json!({})).unwrap_err();
    assert_eq!(error.hint(), "Have the user start the server with $CLOUD_UNSET_CODE set.");
}
