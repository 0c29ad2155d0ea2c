use rigor_core::{Confirmed, Context, Guarded, OneLine, Plan, Report, Result, Text, Tool};
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use super::Existing;
use crate::paging;
use crate::words::count;

const HOW_TO_SEE_ALL: &str = "`rigor_baseline_drift` lists the buckets that are under their count \
    page by page, and `rigor baseline prune` prints the whole plan.";

/// Take the diagnostics that have been fixed out of the baseline, so that they cannot come back.
///
/// It lowers counts and drops empty buckets. It never adds a bucket or raises a count.
#[derive(clap::Args, Tool)]
#[tool(guarded, idempotent, errors(ProjectError))]
#[tool(example = "rigor baseline prune --baseline known-bugs.yml --yes")]
pub(super) struct Prune {
    #[command(flatten)]
    existing: Existing,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Pruned {
    /// The baseline file.
    path: String,
    /// How many diagnostics it no longer records.
    removed_diagnostics: usize,
    removed_buckets: usize,
    /// How many buckets remain.
    buckets: usize,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Guarded for Prune {
    type Output = Pruned;
    type Prepared = Pruned;

    fn plan(&self, cx: &Context) -> Result<Plan<Pruned>> {
        let (path, before, workspace) = self.existing.load(cx)?;
        let after = before.pruned(&workspace.findings());
        let pruned = Pruned {
            path: path.to_string_lossy().into_owned(),
            removed_diagnostics: before.total() - after.total(),
            removed_buckets: before.buckets().len() - after.buckets().len(),
            buckets: after.buckets().len(),
            warnings: paging::warnings(workspace.project().warnings(), cx),
        };
        if pruned.removed_diagnostics + pruned.removed_buckets == 0 {
            let summary = format!("{} has nothing to prune.", pruned.path);
            return Ok(Plan::new(summary).with(pruned));
        }
        let fixed = count(pruned.removed_diagnostics, "fixed diagnostic");
        let plan = Plan::new(format!("Remove {fixed} from {}.", pruned.path));
        let file = self.existing.config.resolve(&path);
        plan.with(pruned).if_shortened(HOW_TO_SEE_ALL).write(file, after.to_string())
    }

    fn apply(self, plan: Confirmed<Pruned>, _: &Context) -> Result<Pruned> {
        plan.commit()
    }
}

impl Report for Pruned {
    fn render(&self, out: &mut Text) {
        let fixed = count(self.removed_diagnostics, "fixed diagnostic");
        let (path, left) = (OneLine(&self.path), count(self.buckets, "bucket"));
        writeln!(out, "Removed {fixed} from {path}, which has {left} left.");
    }
}
