use std::path::PathBuf;

use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::{self as project, ProjectError};
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging;
use crate::ruby::{self, ConfigArg};
use crate::words::{HEADING, count};

/// Summarise a Ruby project's diagnostics by rule and by file, with their likely causes.
///
/// Start here when `check` reports too much to read. The baseline hides nothing from it.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError), example = "rigor triage --top 3")]
pub(crate) struct Triage {
    /// The files and folders to report on. By default, the whole project.
    paths: Vec<PathBuf>,

    /// How many of the files with the most diagnostics to list.
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Triaged {
    summary: Summary,
    /// The rules that fired, commonest first.
    distribution: Vec<RuleShare>,
    /// The `top` files with the most diagnostics.
    hotspots: Vec<Hotspot>,
    hints: Vec<Hint>,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    total_diagnostics: usize,
    files_with_diagnostics: usize,
}

#[derive(Serialize, JsonSchema)]
struct RuleShare {
    /// The rule's id, or null for files that could not be read or parsed.
    rule: Option<&'static str>,
    count: usize,
    /// The share of all diagnostics, from 0 to 100.
    pct: f64,
}

#[derive(Serialize, JsonSchema)]
struct Hotspot {
    path: String,
    count: usize,
}

#[derive(Serialize, JsonSchema)]
struct Hint {
    id: &'static str,
    message: String,
    action: &'static str,
    /// How many diagnostics the hint accounts for.
    count: usize,
}

impl Verb for Triage {
    type Output = Triaged;

    fn run(self, cx: &Context) -> Result<Triaged> {
        let workspace = ruby::load(self.config.open(&self.paths, None, cx)?, cx)?;
        let findings = workspace.findings();
        let triage = project::Triage::new(&findings, workspace.analysis());
        let share = |(rule, count)| RuleShare {
            rule,
            count,
            pct: (1000.0 * count as f64 / findings.len() as f64).round() / 10.0,
        };
        let hint = |hint: project::Hint| Hint {
            id: hint.id,
            message: paging::clipped(hint.message, cx),
            action: hint.action,
            count: hint.count,
        };
        let summary = Summary {
            total_diagnostics: findings.len(),
            files_with_diagnostics: triage.files.len(),
        };
        let worst = triage.files.into_iter().take(self.top);
        Ok(Triaged {
            summary,
            distribution: triage.rules.into_iter().map(share).collect(),
            hotspots: worst.map(|(path, count)| Hotspot { path, count }).collect(),
            hints: triage.hints.into_iter().map(hint).collect(),
            warnings: paging::warnings(workspace.project().warnings(), cx),
        })
    }
}

impl Report for Triaged {
    fn render(&self, out: &mut Text) {
        let total = count(self.summary.total_diagnostics, "diagnostic");
        let files = count(self.summary.files_with_diagnostics, "file");
        writeln!(out, "{total} in {files}.");
        section(out, "Rules", &self.distribution, |out, share| {
            let rule = share.rule.unwrap_or("syntax");
            writeln!(out, "{:>7} {:>5.1}%  {rule}", share.count, share.pct);
        });
        section(out, "Files", &self.hotspots, |out, hotspot| {
            writeln!(out, "{:>7}  {}", hotspot.count, OneLine(&hotspot.path));
        });
        section(out, "Hints", &self.hints, |out, hint| {
            writeln!(out, "  {}  {}\n      {}", hint.id, OneLine(&hint.message), hint.action);
        });
    }
}

fn section<T>(out: &mut Text, title: &str, rows: &[T], render: impl Fn(&mut Text, &T)) {
    if !rows.is_empty() {
        writeln!(out);
        out.styled(HEADING, title);
        writeln!(out);
        rows.iter().for_each(|row| render(out, row));
    }
}
