use rigor_core::{Context, Report, Result, Text, Tool, Verb};
use schemars::JsonSchema;
use serde::Serialize;

/// Print Rigor's version.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "a client is told the version when it connects", example = "rigor version")]
pub(crate) struct Version {}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Release {
    version: &'static str,
}

impl Verb for Version {
    type Output = Release;

    fn run(self, _: &Context) -> Result<Release> {
        Ok(Release { version: env!("CARGO_PKG_VERSION") })
    }
}

impl Report for Release {
    fn render(&self, out: &mut Text) {
        writeln!(out, "rigor {}", self.version);
    }
}
