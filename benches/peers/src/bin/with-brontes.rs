//! An ordinary clap program that mounts `brontes`.

#[path = "../../../plain_cli.rs"]
mod plain_cli;
#[path = "../../../work.rs"]
mod work;

use clap::{CommandFactory, FromArgMatches};
use plain_cli::Cli;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let command = || Cli::command().subcommand(brontes::command(None));
    let matches = command().get_matches();
    match matches.subcommand() {
        // Only the server starts a runtime, which spares each call's child process that cost.
        Some(("mcp", mcp)) => {
            tokio::runtime::Runtime::new()?.block_on(brontes::handle(mcp, &command(), None))?;
        }
        _ => plain_cli::run(Cli::from_arg_matches(&matches)?),
    }
    Ok(())
}
