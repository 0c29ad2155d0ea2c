//! A build of `depot` that has drifted from the one that `tests/it/drift.rs` declares. Each
//! comment that starts with "Drift" marks a seeded difference.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use rigor_core::{App, Confirmed, Context, Guarded, Plan, Result, Tool, Verb, verbs};
use rigor_ruby_lsp::{Commands, Server};
use serde_json::Value;

/// Keep stock.
#[derive(clap::Parser, Tool)]
#[command(name = "depot")]
enum Depot {
    Find(Find),
    // Drift: `audit` is `inspect` here.
    Inspect(Inspect),
    Total(Total),
    Peek(Peek),
    Purge(Purge),
    Empty(Empty),
    Mcp(verbs::Mcp),
    Lsp(Lsp),
}

/// Find stock.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only)]
struct Find {
    // Drift: `aisle` is `row` here.
    #[arg(long)]
    row: Option<String>,
    // Drift: one value for a list.
    #[arg(long)]
    tag: Option<String>,
    // Drift: `large` is missing, and `huge` is extra.
    #[arg(long, value_parser = ["small", "huge"])]
    size: Option<String>,
    // Drift: a wider range.
    #[arg(long, value_parser = 1..=99)]
    limit: Option<i64>,
    // Drift: text for a path, which cannot be empty.
    #[arg(long)]
    ledger: Option<String>,
    // Drift: required.
    #[arg(long)]
    site: String,
}

/// Inspect the stock.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only)]
struct Inspect {}

fixtures::echo!(Find, Inspect);

/// Count the stock.
#[derive(clap::Args, Tool)]
#[tool(read_only)]
struct Total {
    #[arg(long)]
    unit: String,
}

impl Verb for Total {
    type Output = String;

    fn run(self, cx: &Context) -> Result<String> {
        // Drift: the result depends on the surface.
        Ok(format!("{} {}", if cx.is_tool() { 2 } else { 3 }, self.unit))
    }
}

/// Look at a shelf.
#[derive(clap::Args, Tool)]
#[tool(read_only)]
struct Peek {
    shelf: String,
}

impl Verb for Peek {
    type Output = String;

    fn run(self, _: &Context) -> Result<String> {
        // Drift: a read-only verb writes.
        fs::write("peek.cache", &self.shelf)?;
        Ok(self.shelf)
    }
}

/// Delete the stock.
#[derive(clap::Args, Tool)]
#[tool(guarded)]
struct Purge {}

impl Guarded for Purge {
    type Output = ();
    type Prepared = ();

    fn plan(&self, _: &Context) -> Result<Plan> {
        // Drift: the work is done before the gate.
        fs::remove_file("stock.txt")?;
        Ok(Plan::new("Delete the stock."))
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<()> {
        plan.commit()
    }
}

/// Empty the bins.
#[derive(Debug, clap::Args, Tool)]
// Drift: no gate.
#[tool(writes)]
struct Empty {}

fixtures::echo!(Empty);

/// Serve an editor.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it is the language server")]
struct Lsp {}

struct ByHand(App);

impl Verb for Lsp {
    type Output = ();

    fn run(self, cx: &Context) -> Result<()> {
        Server::new(None, cx.state(), ByHand(cx.app().clone())).serve_stdio()?;
        Ok(())
    }
}

impl Commands for ByHand {
    fn names(&self) -> Vec<String> {
        // Drift: `find` is missing, `peek` suits no editor, and `zap` is no tool.
        ["depot_total", "depot_peek", "depot_purge", "depot_zap"].map(str::to_owned).into()
    }

    fn run(&self, name: &str, mut arguments: Value, _: Option<&Path>) -> Result<Value> {
        match name {
            // Drift: an argument is lost.
            "depot_total" => arguments["unit"] = "boxes".into(),
            // Drift: the server consents for the user.
            "depot_purge" => arguments["confirm"] = true.into(),
            _ => {}
        }
        Ok(self.0.call(name, arguments)?.structured.unwrap_or_default())
    }
}

fn main() -> ExitCode {
    rigor_core::main::<Depot>()
}
