//! The `todo` binary.

fn main() -> std::process::ExitCode {
    rigor_core::main::<todo::Cli>()
}
