use rigor_core::{Context, Result, Tool, Verb, verbs};
use rigor_ruby_project::Project;

use crate::ruby::DefaultConfig;

/// Serve Rigor's verbs as tools, over the Model Context Protocol.
///
/// With --config, a call that names no config of its own uses that one.
#[derive(clap::Args, Tool)]
#[group(skip)] // clap names a group after each struct, and the flattened one has this name too.
#[tool(terminal_only = "it is the server", example = "rigor mcp --read-only")]
pub(crate) struct Mcp {
    #[command(flatten)]
    server: verbs::Mcp,

    #[command(flatten)]
    config: DefaultConfig,
}

impl Verb for Mcp {
    type Output = ();

    fn run(self, cx: &Context) -> Result<()> {
        self.server.run_with_markers(&Project::MARKERS, cx)
    }
}
