//! The binary of [`fixtures::faithless`].

fn main() -> std::process::ExitCode {
    rigor_core::main::<fixtures::faithless::Faithless>()
}
