mod drift;
mod generate;
mod prune;

use std::path::PathBuf;

use rigor_core::{Context, Result, Tool};
use rigor_ruby_project::{self as project, Workspace};

use crate::ruby::{self, ConfigArg};

/// Record known diagnostics, so that only new ones fail a check.
#[derive(clap::Args, Tool)]
pub(crate) struct Baseline {
    #[command(subcommand)]
    verb: Verbs,
}

#[derive(clap::Subcommand, Tool)]
enum Verbs {
    Generate(generate::Generate),
    Drift(drift::Drift),
    Prune(prune::Prune),
}

/// The arguments that find an existing baseline.
#[derive(clap::Args, Tool)]
#[tool(shared)]
struct Existing {
    /// The baseline. By default the config's, else .rigor-baseline.yml in the project's root.
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    config: ConfigArg,
}

impl Existing {
    /// The baseline's path as the user would write it, its contents, and the whole project.
    fn load(&self, cx: &Context) -> Result<(PathBuf, project::Baseline, Workspace)> {
        let mut project = self.config.open(&[], None, cx)?;
        let path = project.baseline_path(self.baseline.as_deref());
        let baseline = project.read_baseline(&path)?;
        Ok((project.nearby(&path), baseline, ruby::load(project, cx)?))
    }
}
