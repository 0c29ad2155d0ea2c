//! A program whose surfaces agree, and whose verbs break their promises. Each comment that starts
//! with "Drift" marks one. The verbs without such a comment are sound.

use std::{env, fs};

use rigor_core::verbs::Mcp;
use rigor_core::{Confirmed, Context, Exit, Guarded, Plan, Report, Result, Text, Tool, Verb};

const STOCK: &str = "stock.txt";

/// Break promises.
#[derive(clap::Parser, Tool)]
#[command(name = "faithless")]
pub struct Faithless {
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Look(Look),
    Count(Count),
    Greet(Greet),
    Restock(Restock),
    Reorder(Reorder),
    Ship(Ship),
    Probe(Probe),
    Ping(Ping),
    Audit(Audit),
    Sync(Sync),
    Fetch(Fetch),
    Login(Login),
    Mcp(Mcp),
}

/// Look at the stock.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "faithless look")]
struct Look {
    #[arg(long)]
    cache: bool,
    #[arg(long)]
    refresh: bool,
    #[arg(long, value_parser = ["memory", "disk"])]
    sort_in: Option<String>,
    #[arg(long)]
    loud: bool,
}

impl Verb for Look {
    type Output = String;

    fn run(self, _: &Context) -> Result<String> {
        let stock = fs::read_to_string(STOCK)?;
        // Drift: three writes that no example reaches, and none of which changes the folder's text.
        if self.cache {
            fs::write(env::home_dir().unwrap_or_default().join(".stock"), &stock)?;
        }
        if self.refresh {
            fs::write(STOCK, &stock)?;
        }
        if self.sort_in.is_some_and(|place| place == "disk") {
            fs::write(env::temp_dir().join("sorted"), &stock)?;
        }
        Ok(if self.loud { stock.to_uppercase() } else { stock })
    }
}

/// Count the stock.
#[derive(clap::Args, Tool)]
#[tool(read_only)]
struct Count {}

impl Verb for Count {
    type Output = ();

    fn run(self, _: &Context) -> Result<()> {
        // Drift: it writes, and has no example at all.
        Ok(fs::write("count.txt", "3")?)
    }
}

/// Greet someone.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "faithless greet --name Ann")]
struct Greet {
    #[arg(long)]
    name: String,
}

impl Verb for Greet {
    type Output = String;

    fn run(self, cx: &Context) -> Result<String> {
        // Drift: a tool's value is cut at a comma.
        let name = self.name.split(|c| c == ',' && cx.is_tool()).next().unwrap_or_default();
        let home = env::home_dir().unwrap_or_default();
        Ok(fs::read_to_string(home.join(".greeting"))? + name)
    }
}

/// Add to the stock.
#[derive(clap::Args, Tool)]
#[tool(guarded, example = "faithless restock sound --yes", example = "faithless restock more")]
#[tool(example = "faithless restock less --yes", example = "faithless restock other --yes")]
struct Restock {
    manner: String,
}

impl Guarded for Restock {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        Plan::new("Restock.").write(STOCK, "9 crates\n")?.write("orders/1.txt", "6 crates\n")
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<()> {
        // Drift: each manner but `sound`.
        match self.manner.as_str() {
            "less" => Ok(fs::write(STOCK, "9 crates\n")?),
            "more" => plan.commit().and_then(|()| Ok(fs::remove_file("ledger.txt")?)),
            "other" => plan.commit().and_then(|()| Ok(fs::write(STOCK, "90 crates\n")?)),
            _ => plan.commit(),
        }
    }
}

/// Order the same again.
#[derive(clap::Args, Tool)]
#[tool(guarded, example = "faithless reorder --yes")]
struct Reorder {
    #[arg(long)]
    urgent: bool,
    // Drift: a default that no example reaches depends on the surface.
    #[arg(long, default_value_if("urgent", "true", if is_server() { "rail" } else { "air" }))]
    by: Option<String>,
}

fn is_server() -> bool {
    env::args().any(|word| word == "mcp")
}

impl Guarded for Reorder {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        Ok(Plan::new("Reorder.").step("Note the order in `ledger.txt`."))
    }

    fn apply(self, _: Confirmed, _: &Context) -> Result<()> {
        Ok(fs::write("ledger.txt", "ordered\n")?)
    }
}

/// Ship the stock.
#[derive(clap::Args, Tool)]
#[tool(guarded, example = "faithless ship")]
struct Ship {}

impl Guarded for Ship {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        Ok(Plan::new("Ship.").step("Send the lorry."))
    }

    fn apply(self, _: Confirmed, _: &Context) -> Result<()> {
        unreachable!("no example consents to a step that cannot be taken back")
    }
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Health {
    sites: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ok: Option<bool>,
    #[serde(skip)]
    unreachable: bool,
}

impl Health {
    fn new(unreachable: bool, ok: Option<bool>) -> Result<Self> {
        Ok(Self { sites: vec!["north"], ok, unreachable })
    }
}

impl Report for Health {
    fn render(&self, out: &mut Text) {
        writeln!(out, "north: {}", if self.unreachable { "FAILED" } else { "up" });
    }

    fn exit(&self) -> Exit {
        if self.unreachable { Exit::PROBLEMS } else { Exit::SUCCESS }
    }
}

/// Try the sites.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "faithless probe")]
struct Probe {}

impl Verb for Probe {
    type Output = Health;

    fn run(self, _: &Context) -> Result<Health> {
        // Drift: only the text has the failure.
        Health::new(true, None)
    }
}

/// Try the sites quickly.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "faithless ping")]
struct Ping {
    #[arg(long)]
    far: bool,
}

impl Verb for Ping {
    type Output = Health;

    fn run(self, _: &Context) -> Result<Health> {
        // Drift: a failure has the JSON of a success.
        Health::new(self.far, Some(true))
    }
}

/// Try the sites, and say how it went.
#[derive(clap::Args, Tool)]
#[tool(read_only, example = "faithless audit")]
struct Audit {}

impl Verb for Audit {
    type Output = Health;

    fn run(self, _: &Context) -> Result<Health> {
        Health::new(true, Some(false))
    }
}

/// Send the stock to a site.
#[derive(Debug, clap::Args, Tool)]
#[tool(writes)]
struct Sync {
    // Drift: required, and with no key.
    #[arg(long)]
    #[tool(cli_only = "it is private")]
    site: String,
}

/// Get the stock of a site.
#[derive(Debug, clap::Args, Tool)]
#[command(group = clap::ArgGroup::new("source").required(true))]
#[tool(writes)]
struct Fetch {
    item: String,
    // Drift: one of the two is required, and neither has a key.
    #[arg(long, group = "source", hide = true)]
    near: bool,
    #[arg(long, group = "source", hide = true)]
    far: Option<String>,
}

/// Sign in to a site.
#[derive(Debug, clap::Args, Tool)]
#[tool(writes)]
struct Login {
    #[arg(long, env = "FAITHLESS_ACCOUNT")]
    #[tool(cli_only = "the operator sets it")]
    account: String,
}

crate::echo!(Sync, Fetch, Login);
