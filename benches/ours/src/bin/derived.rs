//! Verbs derived with `rigor-core`.

#[path = "../../../work.rs"]
mod work;

use rigor_core::{Context, Report, Result, Text, Tool, Verb, verbs};
use work::{Greeting, greet, with_verbs};

macro_rules! cli {
    ($($verb:ident $function:ident)*) => {
        /// Greet people.
        #[derive(clap::Parser, Tool)]
        #[command(name = "bench")]
        enum Cli {
            $($verb($verb),)*
            Mcp(verbs::Mcp),
        }

        $(
            /// Greet somebody.
            #[derive(clap::Args, Tool)]
            #[tool(read_only)]
            struct $verb {
                /// Whom to greet.
                #[arg(long)]
                name: String,
                /// How often.
                #[arg(long, default_value_t = 1)]
                times: u8,
                /// Use capitals.
                #[arg(long)]
                loud: bool,
            }

            impl Verb for $verb {
                type Output = Greeting;

                fn run(self, _: &Context) -> Result<Greeting> {
                    Ok(greet(&self.name, self.times, self.loud))
                }
            }
        )*
    };
}
with_verbs!(cli);

impl Report for Greeting {
    fn render(&self, out: &mut Text) {
        writeln!(out, "{}", self.text);
    }
}

fn main() -> std::process::ExitCode {
    rigor_core::main::<Cli>()
}
