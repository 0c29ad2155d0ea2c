//! Verbs that `clap-mcp` runs in process.

#[path = "../../../work.rs"]
mod work;

use clap_mcp::{AsStructured, ClapMcp, ParseOrServeMcp};
use work::{Greeting, greet, with_verbs};

macro_rules! cli {
    ($($verb:ident $function:ident)*) => {
        /// Greet people.
        #[derive(clap::Parser, ClapMcp)]
        #[command(name = "bench")]
        #[clap_mcp(reinvocation_safe, parallel_safe = true)]
        #[clap_mcp_output_from = "run"]
        enum Cli {
            $(
                /// Greet somebody.
                $verb {
                    /// Whom to greet.
                    #[arg(long)]
                    name: String,
                    /// How often.
                    #[arg(long, default_value_t = 1)]
                    times: u8,
                    /// Use capitals.
                    #[arg(long)]
                    loud: bool,
                },
            )*
        }

        fn run(cli: Cli) -> AsStructured<Greeting> {
            let ($(Cli::$verb { name, times, loud })|*) = cli;
            AsStructured(greet(&name, times, loud))
        }
    };
}
with_verbs!(cli);

fn main() {
    println!("{}", run(Cli::parse_or_serve_mcp()).0.text);
}
