use rigor_core::Tool;

/// Has no effect.
#[derive(clap::Args, Tool)]
struct NoEffect {}

#[derive(clap::Args, Tool)]
#[tool(read_only)]
struct NoDoc {}

/// Has two effects.
#[derive(clap::Args, Tool)]
#[tool(read_only, guarded)]
struct TwoEffects {}

/// Gives no reason.
#[derive(clap::Args, Tool)]
#[tool(terminal_only)]
struct NoReason {}

/// Misspells a key.
#[derive(clap::Args, Tool)]
#[tool(readonly)]
struct Misspelt {}

/// Brings its own consent.
#[derive(clap::Args, Tool)]
#[tool(guarded)]
struct OwnYes {
    #[arg(long)]
    yes: bool,
}

/// Guards what is no flag.
#[derive(clap::Args, Tool)]
#[tool(read_only)]
struct GuardedValue {
    #[arg(long)]
    #[tool(guarded)]
    output: String,
}

#[derive(clap::Subcommand, Tool)]
enum Inline {
    List { all: bool },
}

#[derive(Debug, thiserror::Error, rigor_core::Explain)]
enum NoHint {
    /// It broke.
    #[error("broke")]
    #[explain(code = "broke")]
    Broke,
}

/// Writes when it is read.
#[derive(clap::Args, Tool)]
#[tool(writes, resource = "notes://all")]
struct WritingResource {}

/// Leaves a brace open.
#[derive(clap::Args, Tool)]
#[tool(read_only, resource = "notes://{name")]
struct OpenBrace {}

fn main() {}
