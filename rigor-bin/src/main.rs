//! The `rigor` binary.

fn main() -> std::process::ExitCode {
    rigor::app().main()
}
