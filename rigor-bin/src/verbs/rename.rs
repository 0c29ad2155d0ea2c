use std::fs;

use rigor_core::{Confirmed, Context, Error, Guarded, OneLine, Plan, Report, Result, Text, Tool};
use rigor_ruby_analysis::queries::NameError;
use rigor_ruby_project::{ProjectError, real};
use schemars::JsonSchema;
use serde::Serialize;

use crate::fitted::Fitted;
use crate::names::{self, NameArgs, Place};
use crate::words::count;

/// How many of the uses that are left a plan names.
const LEFT_IN_PLAN: usize = 20;

/// Rename a Ruby method, class, constant or variable, with its overrides and its certain uses.
///
/// It lists the `possible` uses that it leaves, and refuses a name that is taken.
#[derive(clap::Args, Tool)]
#[tool(guarded, errors(ProjectError, NameError))]
#[tool(example = "rigor rename Shop::Product#slug handle --yes")]
pub(crate) struct Rename {
    #[command(flatten)]
    name: NameArgs,

    /// The new name, without its class.
    #[arg(value_name = "NEW")]
    new_name: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Renamed {
    /// The old names of all that was renamed together.
    renamed: Vec<String>,
    /// The files written.
    files: Vec<String>,
    /// The old paths of those that have moved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<String>,
    /// The uses that may mean it, and were left.
    possible: Vec<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Guarded for Rename {
    type Output = Fitted<Renamed>;
    type Prepared = Renamed;

    fn plan(&self, cx: &Context) -> Result<Plan<Renamed>> {
        let (renaming, workspace) =
            self.name.ask(cx, |navigator, it| navigator.rename(it, &self.new_name))?;
        let edits = count(renaming.files.iter().map(|it| it.edits.len()).sum(), "place");
        let summary = format!(
            "Rename {} to `{}`, at {edits} in {}.",
            renaming.names.join(", "),
            self.new_name,
            count(renaming.files.len(), "file"),
        );
        let mut plan = Plan::new(summary).if_shortened("`rigor rename` prints the whole plan.");
        let (mut files, mut removed) = (Vec::new(), Vec::new());
        let resolve = |shown: &str| self.name.config.resolve(shown.as_ref());
        for file in renaming.files {
            let (from, to) = (&file.path, file.moved_to.as_ref().unwrap_or(&file.path));
            if !real(&workspace.path_of(from)).starts_with(real(workspace.project().root())) {
                let hint =
                    "Rename it from a folder that holds all these files, or exclude that one.";
                return Err(Error::usage(format!("{from} lies outside the project"), hint));
            }
            if from != to {
                if workspace.path_of(to).exists() {
                    return Err(NameError::Clash(format!("{to} exists")).into());
                }
                removed.push(workspace.shown(from));
                plan = plan.remove(resolve(&workspace.shown(from)))?;
            }
            files.push(workspace.shown(to));
            plan = plan.write(resolve(&workspace.shown(to)), file.after)?;
            // The plan guards against later edits, and this against one during the analysis.
            if fs::read(workspace.path_of(from))? != *file.before {
                return Err(NameError::Outdated(workspace.shown(from)).into());
            }
        }
        let possible = Place::all(renaming.possible, &workspace);
        for Place { path, line, .. } in possible.iter().take(LEFT_IN_PLAN) {
            plan = plan.step(format!("Leave a possible use at {path}:{line}."));
        }
        if let Some(more @ 1..) = possible.len().checked_sub(LEFT_IN_PLAN) {
            plan = plan.step(format!("Leave {more} more, which `rigor references` lists."));
        }
        let warnings = names::warnings(&workspace, cx);
        Ok(plan.with(Renamed { renamed: renaming.names, files, removed, possible, warnings }))
    }

    fn apply(self, plan: Confirmed<Renamed>, cx: &Context) -> Result<Self::Output> {
        Ok(Fitted::new(
            plan.commit()?,
            "`git status` and a search for the old name show the rest.",
            cx,
        ))
    }
}

impl Report for Renamed {
    fn render(&self, out: &mut Text) {
        Place::render("Left, though they may mean it", &self.possible, out);
        let (names, files) = (self.renamed.join(", "), count(self.files.len(), "file"));
        writeln!(out, "Renamed {} in {files}.", OneLine(&names));
    }
}
