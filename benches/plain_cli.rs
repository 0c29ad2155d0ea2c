//! An ordinary clap program, for the contenders that run it as a child process.

use crate::work::{greet, with_verbs};

macro_rules! cli {
    ($($verb:ident $function:ident)*) => {
        /// Greet people.
        #[derive(clap::Parser)]
        #[command(name = "bench", version = "1.0.0")]
        pub enum Cli {
            $(
                /// Greet somebody.
                $verb(Arguments),
            )*
        }

        pub fn run(cli: Cli) {
            let ($(Cli::$verb(it))|*) = cli;
            println!("{}", serde_json::json!(greet(&it.name, it.times, it.loud)));
        }
    };
}
with_verbs!(cli);

#[derive(clap::Args)]
pub struct Arguments {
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
