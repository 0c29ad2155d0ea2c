//! A build of `depot` that has drifted from the one that `tests/it/drift.rs` declares. Each
//! comment that starts with "Drift" marks a seeded difference.

use std::fs;
use std::process::ExitCode;

use rigor_core::{Confirmed, Context, Guarded, Plan, Result, Tool, Verb, verbs};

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

fn main() -> ExitCode {
    rigor_core::main::<Depot>()
}
