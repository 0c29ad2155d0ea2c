mod count;
mod squeeze;

use rigor_core::{App, Tool, verbs};

/// Count and tidy text.
#[derive(clap::Parser, Tool)]
#[command(name = "tally", version)]
enum Cli {
    Count(count::Count),
    Squeeze(squeeze::Squeeze),
    Mcp(verbs::Mcp),
}

pub fn app() -> App {
    App::new::<Cli>()
}
