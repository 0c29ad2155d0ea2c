//! The `rigor` binary.

fn main() -> std::process::ExitCode {
    // Freeing an analysis piece by piece takes time, and the system takes it all back at once.
    let exit = std::mem::ManuallyDrop::new(rigor::app()).main();
    rigor::print_timings();
    exit
}
