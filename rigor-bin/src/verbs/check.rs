use std::path::PathBuf;

use rigor_core::{Context, Exit, Format, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Severity};
use crate::formats::{checkstyle, github, gitlab, junit, sarif};
use crate::paging::{self, Page, Paging};
use crate::ruby::{self, ConfigArg, Unsaved};
use crate::words::count;

const TOOL_LIMIT: usize = 200;

/// Find bugs in Ruby code, without running it.
///
/// Only the named paths are reported on, but the whole project is read. An error means that the
/// line fails whenever it is reached, or contradicts a declared signature.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError))]
#[tool(example = "rigor check")]
#[tool(example = "rigor check lib/shop/cart.rb --fail-on warning")]
#[tool(example = "rigor check --baseline known-bugs.yml")]
pub(crate) struct Check {
    /// The files and folders to report on. By default, the whole project.
    paths: Vec<PathBuf>,

    /// The lowest severity that fails the check.
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: Severity,

    /// Hide the diagnostics that this baseline records, in place of the config's.
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,

    /// Hide nothing, whatever baseline is named.
    #[arg(long)]
    no_baseline: bool,

    #[command(flatten)]
    unsaved: Unsaved,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Checked {
    /// Whether no diagnostic is as severe as `fail_on`.
    success: bool,
    error_count: usize,
    warning_count: usize,
    info_count: usize,
    /// How many diagnostics the baseline hid.
    baselined_count: usize,
    files_checked: usize,
    /// By path and position. The counts cover all pages.
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Verb for Check {
    type Output = Checked;

    fn run(self, cx: &Context) -> Result<Checked> {
        let buffer = self.unsaved.buffer(None, cx)?;
        let mut project = self.config.open(&self.paths, buffer, cx)?;
        let is_named = self.baseline.is_some() || project.configured_baseline().is_some();
        let baseline = (is_named && !self.no_baseline)
            .then(|| project.read_baseline(&project.baseline_path(self.baseline.as_deref())))
            .transpose()?;

        let workspace = ruby::load(project, cx)?;
        let mut findings = workspace.findings();
        let baselined_count = baseline.map_or(0, |baseline| baseline.apply(&mut findings));
        let severities: Vec<Severity> = findings.iter().map(|it| it.severity.into()).collect();
        let count_of = |severity| severities.iter().filter(|it| **it == severity).count();
        let page = self.paging.cut(&mut findings, "diagnostics", TOOL_LIMIT, cx);
        let diagnostics = findings.into_iter();
        Ok(Checked {
            success: severities.iter().all(|severity| *severity < self.fail_on),
            error_count: count_of(Severity::Error),
            warning_count: count_of(Severity::Warning),
            info_count: count_of(Severity::Info),
            baselined_count,
            files_checked: workspace.reported().len(),
            diagnostics: diagnostics.map(|it| Diagnostic::new(it, &workspace)).collect(),
            page,
            warnings: workspace.project().warnings().to_vec(),
        })
    }
}

impl Report for Checked {
    const FORMATS: &'static [Format<Self>] = &[
        Format::new("sarif", "SARIF 2.1.0", |it| sarif(&it.diagnostics)),
        Format::new("github", "GitHub Actions annotations", |it| github(&it.diagnostics)),
        Format::new("gitlab", "GitLab Code Quality", |it| gitlab(&it.diagnostics)),
        Format::new("checkstyle", "Checkstyle XML", |it| checkstyle(&it.diagnostics)),
        Format::new("junit", "JUnit XML", |it| junit(&it.diagnostics)),
    ];

    fn render(&self, out: &mut Text) {
        for diagnostic in &self.diagnostics {
            diagnostic.render(out);
        }
        paging::render(self.page.as_ref(), out);

        let totals = [
            (self.error_count, "error"),
            (self.warning_count, "warning"),
            (self.info_count, "note"),
        ];
        let totals = totals.into_iter().filter(|(number, _)| *number > 0);
        let totals: Vec<_> = totals.map(|(number, noun)| count(number, noun)).collect();
        let found = match totals.is_empty() {
            true => "no problems".to_owned(),
            false => totals.join(", "),
        };
        write!(out, "Checked {}: {found}", count(self.files_checked, "file"));
        match self.baselined_count {
            0 => writeln!(out, "."),
            hidden => writeln!(out, ", and {hidden} hidden by the baseline."),
        }
    }

    fn exit(&self) -> Exit {
        match self.success {
            true => Exit::SUCCESS,
            false => Exit::PROBLEMS,
        }
    }
}
