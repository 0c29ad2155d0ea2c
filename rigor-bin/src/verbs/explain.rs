use std::path::PathBuf;

use rigor_core::{Context, Result, Tool, Verb, verbs};

/// Explain a rule, a family of rules, a verb or an error code. With no name, list the rules.
#[derive(clap::Args, Tool)]
#[group(skip)] // clap names a group after each struct, and the flattened one has this name too.
#[tool(read_only)]
#[tool(example = "rigor explain call.undefined-method")]
#[tool(example = "rigor explain --kind error")]
pub(crate) struct Explain {
    #[command(flatten)]
    query: verbs::Explain,

    /// Accepted as by the other Ruby verbs. An entry reads the same under every config.
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
}

impl Verb for Explain {
    type Output = verbs::Explanations;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        self.query.run(cx)
    }
}
