mod conflicts;
mod deregister;
mod note;
mod register;
mod status;

use rigor_coordination::CoordinationError;
use rigor_core::Tool;

/// Say which files an agent works on, and see who else does.
#[derive(clap::Args, Tool)]
#[tool(camel_case, alias_prefix = "rigour", errors(CoordinationError))]
pub(crate) struct Agent {
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Register(register::Register),
    Deregister(deregister::Deregister),
    Status(status::Status),
    Conflicts(conflicts::Conflicts),
    Note(note::Note),
}
