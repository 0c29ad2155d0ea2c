//! An ordinary clap program that adopts `rigor-core`.

#[path = "../../../plain_cli.rs"]
mod plain_cli;
#[path = "../../../work.rs"]
mod work;

fn main() {
    plain_cli::run(rigor_core::parse());
}
