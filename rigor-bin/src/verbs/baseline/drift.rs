use std::cmp::Ordering;

use rigor_core::{Context, Exit, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::{self as project, ProjectError};
use schemars::JsonSchema;
use serde::Serialize;

use super::Existing;
use crate::paging::{self, Item, Page, Paging};

const TOOL_LIMIT: usize = 400;

/// Compare the baseline with today's diagnostics: which buckets are over, under and at their count.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError))]
#[tool(example = "rigor baseline drift --baseline known-bugs.yml")]
pub(super) struct Drift {
    #[command(flatten)]
    existing: Existing,

    #[command(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Drifted {
    /// The baseline file.
    path: String,
    summary: Summary,
    /// By status, then in the file's order. The summary covers all pages.
    buckets: Vec<Bucket>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    over: usize,
    under: usize,
    at: usize,
    unknown: usize,
    /// How many diagnostics belong to no bucket.
    unrecorded: usize,
}

#[derive(Serialize, JsonSchema)]
struct Bucket {
    status: Status,
    file: String,
    rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    /// The recorded count.
    count: usize,
    /// Today's count, or null if the file cannot be read or parsed.
    actual: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Over,
    Under,
    Unknown,
    At,
}

impl Verb for Drift {
    type Output = Drifted;

    fn run(self, cx: &Context) -> Result<Drifted> {
        let (path, baseline, workspace) = self.existing.load(cx)?;
        let findings = workspace.findings();
        let mut buckets: Vec<_> = baseline.drift(&findings).iter().map(Bucket::from).collect();
        buckets.sort_by_key(|bucket| bucket.status);
        let count_of = |status| buckets.iter().filter(|it| it.status == status).count();
        let summary = Summary {
            over: count_of(Status::Over),
            under: count_of(Status::Under),
            at: count_of(Status::At),
            unknown: count_of(Status::Unknown),
            unrecorded: baseline.unrecorded(&findings),
        };
        let mut room = self.paging.room(TOOL_LIMIT, cx);
        let warnings = room.warnings(workspace.project().warnings());
        let (buckets, page) = room.page(buckets.into_iter(), "buckets");
        Ok(Drifted { path: path.to_string_lossy().into_owned(), summary, page, buckets, warnings })
    }
}

impl From<&project::Drift<'_>> for Bucket {
    fn from(&project::Drift { bucket, actual, .. }: &project::Drift<'_>) -> Self {
        Self {
            status: match actual.map(|actual| actual.cmp(&bucket.count)) {
                Some(Ordering::Greater) => Status::Over,
                Some(Ordering::Less) => Status::Under,
                Some(Ordering::Equal) => Status::At,
                None => Status::Unknown,
            },
            file: bucket.file.clone(),
            rule: bucket.rule.clone(),
            message: bucket.message().map(str::to_owned),
            count: bucket.count,
            actual,
        }
    }
}

impl Item for Bucket {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.file, &mut self.rule].into_iter().chain(&mut self.message)
    }
}

impl Report for Drifted {
    fn render(&self, out: &mut Text) {
        for bucket in &self.buckets {
            let status = match bucket.status {
                Status::Over => "over",
                Status::Under => "under",
                Status::Unknown => "unknown",
                Status::At => "at",
            };
            let actual = bucket.actual.map_or("?".to_owned(), |it| it.to_string());
            let (file, rule) = (OneLine(&bucket.file), OneLine(&bucket.rule));
            writeln!(out, "{status:<7} {actual:>4} of {:<4} {file}  {rule}", bucket.count);
        }
        paging::render(self.page.as_ref(), out);
        let Summary { over, under, at, unrecorded, .. } = self.summary;
        writeln!(out, "Buckets: {over} over, {under} under and {at} at their count.");
        if unrecorded > 0 {
            writeln!(out, "Diagnostics in no bucket: {unrecorded}. `rigor check` shows them.");
        }
        if under > 0 {
            writeln!(out, "`rigor baseline prune` lowers the counts.");
        }
    }

    fn exit(&self) -> Exit {
        match self.summary.over {
            0 => Exit::SUCCESS,
            _ => Exit::PROBLEMS,
        }
    }
}
