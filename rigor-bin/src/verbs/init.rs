use rigor_core::{Confirmed, Context, Guarded, OneLine, Plan, Report, Result, Text, Tool};
use rigor_ruby_project::{ProjectError, Starter};
use schemars::JsonSchema;
use serde::Serialize;

use crate::ruby::ConfigArg;

/// Write a starter config that suits a Ruby project.
///
/// It goes to .rigor.yml in the working directory, or to the `config` path, and replaces any
/// config there.
#[derive(clap::Args, Tool)]
#[tool(guarded, idempotent, errors(ProjectError), example = "rigor init --yes")]
pub(crate) struct Init {
    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Initialised {
    /// The config file.
    path: String,
    /// False if the file already had this text.
    written: bool,
}

impl Guarded for Init {
    type Output = Initialised;
    type Prepared = String;

    fn plan(&self, cx: &Context) -> Result<Plan<String>> {
        let starter = Starter::new(cx.root(), &self.config.folder()?, self.config.path())?;
        let path = starter.path.to_string_lossy().into_owned();
        let file = self.config.resolve(&starter.path);
        let summary = match file.exists() {
            true => format!("Replace {path} with a starter config. Its settings will be lost."),
            false => format!("Write a starter config to {path}."),
        };
        Plan::new(summary).with(path).write(file, starter.text)
    }

    fn apply(self, plan: Confirmed<String>, _: &Context) -> Result<Initialised> {
        let written = !plan.changes().is_empty();
        let path = plan.commit()?;
        Ok(Initialised { path, written })
    }
}

impl Report for Initialised {
    fn render(&self, out: &mut Text) {
        match self.written {
            true => writeln!(out, "Wrote {}. Next, run `rigor check`.", OneLine(&self.path)),
            false => writeln!(out, "{} is already the starter config.", OneLine(&self.path)),
        }
    }
}
