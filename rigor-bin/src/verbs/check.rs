use std::path::PathBuf;
use std::time::Duration;

use rigor_core::{Context, Error, Exit, Format, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::{Baseline, Changes, Finding, Project, ProjectError, Workspace};
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Severity};
use crate::formats::{checkstyle, github, gitlab, junit, repository_root, sarif};
use crate::paging::{self, Page, Paging, Room};
use crate::ruby::{self, ConfigArg, Unsaved};
use crate::timings;
use crate::words::count;

const TOOL_LIMIT: usize = 200;

/// How often `--watch` looks for changes.
const WATCH_PERIOD: Duration = Duration::from_millis(200);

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

    /// Report only what the unsaved text introduces and resolves, in any file of the project.
    #[arg(long, conflicts_with_all = ["since", "baseline"])]
    changes: bool,

    /// Report only what has been introduced and resolved since this git commit, branch or tag.
    #[arg(long, value_name = "GIT_REF", conflicts_with = "baseline")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    since: Option<String>,

    /// Keep running, and check again whenever a file changes.
    #[arg(long, conflicts_with_all = ["changes", "since", "tmp_file", "instead_of"])]
    #[tool(cli_only = "a call must end; the server keeps the project warm between calls")]
    watch: bool,

    /// Print how long each phase took, to standard error.
    #[arg(long, conflicts_with = "watch")]
    #[tool(cli_only = "it times a whole process")]
    timings: bool,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(PartialEq, Serialize, JsonSchema)]
pub(crate) struct Checked {
    /// Whether no diagnostic is as severe as `fail_on`.
    success: bool,
    error_count: usize,
    warning_count: usize,
    info_count: usize,
    /// How many diagnostics the baseline hid.
    baselined_count: usize,
    files_checked: usize,
    /// How many calls those files have.
    call_count: usize,
    /// For how many of them the receiver is known, so that they could be judged in full.
    judged_count: usize,
    /// By path and position. The counts cover all pages.
    diagnostics: Vec<Diagnostic>,
    /// With `changes` or `since`: the diagnostics that are gone, at their old positions, up to the
    /// size of a page. All else is then about the new ones alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved: Option<Vec<Diagnostic>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved_count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    /// What paths count from in the formats of CI services.
    #[serde(skip)]
    repository_root: PathBuf,
}

impl Verb for Check {
    type Output = Checked;

    fn run(self, cx: &Context) -> Result<Checked> {
        if self.timings {
            timings::record();
        }
        if self.changes || self.since.is_some() {
            return self.compare(cx);
        }
        let load = if self.watch { ruby::load_for_edits } else { ruby::load };
        let (workspace, checked) = self.check(load, cx)?;
        if self.watch { self.watch(workspace, checked, cx) } else { Ok(checked) }
    }
}

impl Check {
    fn check(
        &self,
        load: fn(Project, &Context) -> Result<Workspace>,
        cx: &Context,
    ) -> Result<(Workspace, Checked)> {
        let mut project = self.config.open(&self.paths, self.unsaved.buffer(None, cx)?, cx)?;
        let baseline = self.baseline(&mut project)?;
        let workspace = load(project, cx)?;
        let mut findings = workspace.findings();
        let baselined_count = baseline.map_or(0, |baseline| baseline.apply(&mut findings));
        let room = self.paging.room(TOOL_LIMIT, cx);
        let checked = Checked { baselined_count, ..self.report(findings, &workspace, room) };
        Ok((workspace, checked))
    }

    /// The earlier state is the baseline here, so no other applies.
    fn compare(&self, cx: &Context) -> Result<Checked> {
        let buffer = self.unsaved.buffer(None, cx)?;
        if self.changes && buffer.is_none() {
            let (message, hint) = match cx.is_tool() {
                true => (
                    "`changes` needs unsaved text",
                    "Pass `source` and `instead_of`; or, for saved edits, `since`.",
                ),
                false => (
                    "--changes needs unsaved text",
                    "Add --tmp-file and --instead-of; or, for saved edits, use --since HEAD.",
                ),
            };
            return Err(Error::usage(message, hint));
        }
        let mut project = self.config.open(&self.paths, buffer, cx)?;
        let is_whole = project.names_only_buffers();
        // What a named file has may have come from any other, as when it was renamed.
        project.report_all();
        let after = ruby::load_for_edits(project, cx)?;
        let before = ruby::observed(cx, |observer| match &self.since {
            Some(revision) => after.at_revision(revision, observer),
            None => after.as_saved(observer),
        })?;
        let Changes { mut introduced, mut resolved, .. } = Changes::between(&before, &after);
        let is_shown = |file| is_whole || after.project().names(file);
        introduced.retain(|it| is_shown(it.file));
        resolved.retain(|it| is_shown(it.file));
        let files_checked = after.checked().filter(|file| is_shown(file)).count();
        let calls = after.call_count(after.checked().filter(|file| is_shown(file)));
        let resolved_count = Some(resolved.len());
        let mut room = self.paging.room(TOOL_LIMIT, cx);
        let mut resolved = resolved.into_iter().map(|it| Diagnostic::new(it, &before)).collect();
        room.aside(&mut resolved, "resolved diagnostics");
        resolved.truncate(room.items());
        Ok(Checked {
            files_checked,
            call_count: calls.all,
            judged_count: calls.judged,
            resolved: Some(resolved),
            resolved_count,
            ..self.report(introduced, &after, room)
        })
    }

    /// Shows each new result, until nobody reads them.
    fn watch(
        &self,
        mut workspace: Workspace,
        mut checked: Checked,
        cx: &Context,
    ) -> Result<Checked> {
        let mut failure: Option<Error> = None;
        while cx.show(failure.as_ref().map_or(Ok(&checked), Err)) {
            loop {
                std::thread::sleep(WATCH_PERIOD);
                match self.check(ruby::load_quietly, cx) {
                    Ok((now, result)) => {
                        let is_edited = !std::ptr::eq(now.analysis(), workspace.analysis());
                        if failure.take().is_some() || is_edited || result != checked {
                            let new =
                                result.warnings.iter().filter(|it| !checked.warnings.contains(it));
                            new.for_each(|warning| cx.warn(warning));
                            (workspace, checked) = (now, result);
                            break;
                        }
                    }
                    Err(error)
                        if failure.as_ref().is_some_and(|it| it.message() == error.message()) => {}
                    Err(error) => break failure = Some(error),
                }
            }
        }
        Ok(checked)
    }

    fn baseline(&self, project: &mut Project) -> Result<Option<Baseline>> {
        let is_named = self.baseline.is_some() || project.configured_baseline().is_some();
        let read = || project.read_baseline(&project.baseline_path(self.baseline.as_deref()));
        Ok((is_named && !self.no_baseline).then(read).transpose()?)
    }

    fn report(&self, findings: Vec<Finding<'_>>, workspace: &Workspace, mut room: Room) -> Checked {
        let severities: Vec<Severity> = findings.iter().map(|it| it.severity.into()).collect();
        let count_of = |severity| severities.iter().filter(|it| **it == severity).count();
        let calls = workspace.call_count(workspace.checked());
        let warnings = room.warnings(workspace.project().warnings());
        let diagnostics = findings.into_iter().map(|it| Diagnostic::new(it, workspace));
        let (diagnostics, page) = room.page(diagnostics, "diagnostics");
        Checked {
            success: severities.iter().all(|severity| *severity < self.fail_on),
            error_count: count_of(Severity::Error),
            warning_count: count_of(Severity::Warning),
            info_count: count_of(Severity::Info),
            baselined_count: 0,
            files_checked: workspace.checked().count(),
            call_count: calls.all,
            judged_count: calls.judged,
            diagnostics,
            resolved: None,
            resolved_count: None,
            page,
            warnings,
            repository_root: repository_root(
                workspace.project().root(),
                &self.config.folder().unwrap_or_default(),
            ),
        }
    }
}

impl Report for Checked {
    const FORMATS: &'static [Format<Self>] = &[
        Format::new("sarif", "SARIF 2.1.0", |it| sarif(&it.diagnostics, &it.repository_root)),
        Format::new("github", "GitHub Actions annotations", |it| {
            github(&it.diagnostics, &it.repository_root)
        }),
        Format::new("gitlab", "GitLab Code Quality", |it| {
            gitlab(&it.diagnostics, &it.repository_root)
        }),
        Format::new("checkstyle", "Checkstyle XML", |it| checkstyle(&it.diagnostics)),
        Format::new("junit", "JUnit XML", |it| junit(&it.diagnostics)),
    ];

    fn render(&self, out: &mut Text) {
        for diagnostic in &self.diagnostics {
            diagnostic.render(out);
        }
        paging::render(self.page.as_ref(), out);
        for Diagnostic { path, line, column, message, .. } in self.resolved.iter().flatten() {
            writeln!(out, "resolved: {}:{line}:{column}: {}", OneLine(path), OneLine(message));
        }

        if self.files_checked == 0 && self.resolved_count.is_none() {
            return writeln!(out, "No file was checked.");
        }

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
        match (self.resolved_count, self.baselined_count) {
            (Some(resolved), _) => writeln!(out, " introduced, {resolved} resolved."),
            (None, 0) => writeln!(out, "."),
            (None, hidden) => writeln!(out, ", and {hidden} hidden by the baseline."),
        }
        if self.judged_count < self.call_count {
            let share = 100 * self.judged_count / self.call_count;
            writeln!(
                out,
                "Judged {share}% of {}; `rigor doctor` says what hides the rest.",
                count(self.call_count, "call")
            );
        }
    }

    fn exit(&self) -> Exit {
        match self.success {
            true => Exit::SUCCESS,
            false => Exit::PROBLEMS,
        }
    }
}
