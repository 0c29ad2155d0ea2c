//! `catalog`: the program's tools, to list, export, compare and lint.

#[cfg(feature = "bundle")]
mod bundle;
mod diff;
mod export;
mod lint;
mod package;
mod reference;
mod registry;
mod schema_diff;
mod skills;

use schemars::JsonSchema;
use serde::Serialize;

use self::export::Export;
use crate::terminal::HEADING;
use crate::{Context, Format, Report, Result, Text, Tool, Verb};

/// List this program's tools, or export them as JSON or Markdown.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "a client has `tools/list`")]
pub struct Catalog {
    #[command(subcommand)]
    verb: Option<Verbs>,
}

#[derive(Debug, clap::Subcommand, Tool)]
enum Verbs {
    Diff(diff::Diff),
    Lint(lint::Lint),
    Skills(skills::Skills),
    ServerJson(registry::ServerJson),
    #[cfg(feature = "bundle")]
    Bundle(bundle::Bundle),
}

/// A program's tools.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Listing {
    #[serde(flatten)]
    export: Export,
    #[serde(skip)]
    reference: String,
}

impl Verb for Catalog {
    type Output = Listing;

    fn run(self, cx: &Context) -> Result<Listing> {
        Ok(Listing { export: Export::of(cx.app())?, reference: reference::page(cx.app())? })
    }
}

impl Report for Listing {
    const FORMATS: &'static [Format<Self>] =
        &[Format::new("markdown", "A reference page", |listing| listing.reference.clone())];

    fn render(&self, out: &mut Text) {
        let tools = &self.export.tools;
        let width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or_default();
        for tool in tools {
            let summary = tool.description.lines().next().unwrap_or_default();
            out.styled(HEADING, format_args!("{:width$}", tool.name));
            writeln!(out, "  {:9}  {summary}", tool.effect());
        }
    }
}

/// Whether a verb is one of those that package the program, which vary with cargo features.
#[cfg(feature = "parity")]
pub(crate) fn is_for_publishers(verb: &crate::declaration::Declaration) -> bool {
    verb.types.contains(&std::any::TypeId::of::<package::PackageFlags>())
}

/// The path of a key, such as `input.paths`.
fn child(parent: &str, key: &str) -> String {
    format!("{parent}.{key}")
}
