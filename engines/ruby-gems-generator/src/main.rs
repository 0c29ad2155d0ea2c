//! Updates or checks the table of gems.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use rigor_ruby_gems_generator::{Error, Table, generate};

/// Updates or checks the table of gems.
#[derive(Parser)]
struct Options {
    action: Action,
    /// A folder with the source of each release in GEM/RELEASE.
    sources: PathBuf,
    /// The folder of gems.txt and features.txt.
    #[arg(long, default_value = "engines/ruby-gems/data")]
    table: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Add the sources' names to those that the table has.
    Add,
    /// List the sources' names that the table lacks, and fail if there are any.
    Check,
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(options: &Options) -> Result<ExitCode, Error> {
    let mut table = Table::read(&options.table)?;
    let found = generate(&options.sources)?;
    let count = found.gem_count();
    match options.action {
        Action::Add => {
            table.add(found);
            table.write(&options.table)?;
            println!("Read {count} gems. The table has {}.", table.gem_count());
        }
        Action::Check => {
            let lacking = table.lacks(&found);
            if !lacking.is_empty() {
                println!("The table lacks these. Run `gem-table add`.\n{}", lacking.join("\n"));
                return Ok(ExitCode::FAILURE);
            }
            println!("The table has every name of {count} gems.");
        }
    }
    Ok(ExitCode::SUCCESS)
}
