use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_analysis::queries::NameError;
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::fitted::Fitted;
use crate::names::{self, NameArgs, Place};
use crate::words::count;

/// List the definitions and uses of a Ruby method, class or constant.
///
/// It follows types, through views, symbols in macros and RBS. Uses that may mean something else
/// are listed apart, as `possible`.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError, NameError))]
#[tool(example = "rigor references Shop::Product#slug")]
pub(crate) struct References {
    #[command(flatten)]
    name: NameArgs,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Referenced {
    /// In full, by the class that defines it.
    name: String,
    definitions: Vec<Place>,
    /// The uses that can mean nothing else.
    references: Vec<Place>,
    /// Those that may mean it.
    possible: Vec<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Verb for References {
    type Output = Fitted<Referenced>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let ((name, found), workspace) =
            self.name.ask(cx, |navigator, it| Ok((it.to_string(), navigator.references(it))))?;
        let referenced = Referenced {
            name,
            definitions: Place::all(found.definitions, &workspace),
            references: Place::all(found.certain, &workspace),
            possible: Place::all(found.possible, &workspace),
            warnings: names::warnings(&workspace, cx),
        };
        Ok(Fitted::new(referenced, "`rigor references` prints them all.", cx))
    }
}

impl Report for Referenced {
    fn render(&self, out: &mut Text) {
        Place::render("Definitions", &self.definitions, out);
        Place::render("References", &self.references, out);
        Place::render("Possible uses", &self.possible, out);
        let certain = count(self.references.len(), "reference");
        let possible = count(self.possible.len(), "possible use");
        writeln!(out, "{} has {certain} and {possible}.", OneLine(&self.name));
    }
}
