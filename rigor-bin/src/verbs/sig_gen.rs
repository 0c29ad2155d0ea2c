use std::path::PathBuf;

use rigor_core::{
    Confirmed, Context, Error, Exit, Guarded, OneLine, Plan, Report, Result, Text, Tool, Verb,
};
use rigor_ruby_project::{self as project, Edit, ProjectError, Proposal, Workspace};
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging::{self, Item, Page, Paging};
use crate::ruby::{self, ConfigArg};
use crate::words::count;

const TOOL_LIMIT: usize = 200;

const HOW_TO_SEE_ALL: &str = "`rigor_sig_gen` lists the signatures page by page, narrower `paths` \
    give a shorter plan, and `rigor sig-gen --diff` prints every diff.";

/// Generate RBS signatures for Ruby methods, from their inferred types.
///
/// Writing adds the new signatures to the files in sig/, and changes nothing that is there.
#[derive(clap::Args, Tool)]
#[tool(read_only, idempotent, errors(ProjectError), example = "rigor sig-gen lib")]
pub(crate) struct SigGen {
    /// The Ruby files and folders to describe. By default, the project without its tests.
    paths: Vec<PathBuf>,

    /// Print the new and tighter signatures. This is the default.
    #[arg(long, group = "mode")]
    #[tool(cli_only = "a tool's result always holds the signatures")]
    print: bool,

    /// Show what writing would change, as a diff.
    #[arg(long, group = "mode")]
    #[tool(cli_only = "the writing tool shows the diff in its plan")]
    diff: bool,

    /// Fail if writing would change anything.
    #[arg(long, group = "mode")]
    #[tool(cli_only = "a tool's result always lists the files that would change")]
    check: bool,

    /// Add the new signatures to the project's RBS files.
    #[arg(long, group = "mode")]
    #[tool(guarded, example = "rigor sig-gen lib --write")]
    write: bool,

    /// Where the types of parameters come from.
    #[arg(long, value_name = "POLICY", default_value = "untyped")]
    #[arg(default_value_if("observe", clap::builder::ArgPredicate::IsPresent, "observed"))]
    params: Params,

    /// Take parameter types from the calls in this file or folder, in place of the tests.
    #[arg(long, value_name = "PATH")]
    observe: Vec<PathBuf>,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Params {
    /// Nowhere, so that each return type holds for any caller
    Untyped,
    /// The calls in spec/ and test/
    Observed,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Generated {
    /// False if `--check` found something to write.
    success: bool,
    /// By file, in the order written. When writing, only those that were written.
    candidates: Vec<Candidate>,
    /// The RBS files that were written, or that writing would change.
    files: Vec<ChangedFile>,
    /// How many those are, listed or not.
    file_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    /// Problems with the config, and the files that were left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip)]
    mode: Mode,
    /// How many of all the candidates are new, and how many tighter.
    #[serde(skip)]
    totals: (usize, usize),
}

#[derive(Serialize, JsonSchema)]
struct Candidate {
    /// The Ruby file that defines the method.
    path: String,
    class_name: String,
    method_name: String,
    kind: Kind,
    classification: Classification,
    /// One line of RBS, or null if the method is skipped.
    rbs: Option<String>,
    /// Why the method is skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    skip_reason: Option<&'static str>,
    #[serde(skip)]
    opening: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Instance,
    Singleton,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Classification {
    NewFile,
    NewMethod,
    TighterReturn,
    Equivalent,
    Skipped,
}

#[derive(Serialize, JsonSchema)]
struct ChangedFile {
    path: String,
    /// Whether the file is new.
    created: bool,
    /// With `--diff`, the change as a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Print,
    Diff,
    Check,
    Write,
}

impl Verb for SigGen {
    type Output = Generated;

    fn run(self, cx: &Context) -> Result<Generated> {
        let mode = match (self.diff, self.check) {
            (true, _) => Mode::Diff,
            (_, true) => Mode::Check,
            _ => Mode::Print,
        };
        let (workspace, proposal) = self.propose(cx)?;
        Ok(self.report(mode, &workspace, &proposal, cx))
    }
}

impl Guarded for SigGen {
    type Output = Generated;
    type Prepared = Generated;

    fn plan(&self, cx: &Context) -> Result<Plan<Generated>> {
        let (workspace, proposal) = self.propose(cx)?;
        let report = self.report(Mode::Write, &workspace, &proposal, cx);
        let plan = Plan::new(format!("Add {}.", report.additions())).with(report);
        let plan = plan.if_shortened(HOW_TO_SEE_ALL);
        let mut edits = proposal.edits.into_iter();
        let file = |edit: &Edit| self.config.resolve(&workspace.project().nearby(&edit.path));
        edits.try_fold(plan, |plan, edit| plan.write(file(&edit), edit.after))
    }

    fn apply(self, plan: Confirmed<Generated>, _: &Context) -> Result<Generated> {
        plan.commit()
    }
}

impl SigGen {
    fn propose(&self, cx: &Context) -> Result<(Workspace, Proposal)> {
        let mut project = self.config.open(&self.paths, None, cx)?;
        let mut observed = match (self.params, self.observe.is_empty()) {
            (Params::Untyped, true) => None,
            (Params::Untyped, false) => {
                let message = "observing calls is of no use to untyped parameters";
                return Err(Error::usage(message, "Set params to `observed`, or observe nothing."));
            }
            (Params::Observed, true) => {
                Some(project.test_paths().into_iter().filter(|it| it.exists()).collect())
            }
            (Params::Observed, false) => Some(self.observe.clone()),
        };
        observed.iter().flatten().try_for_each(|path| project.also_read(path))?;
        let workspace = ruby::load(project, cx)?;
        if let Some(observed) = observed.as_mut().filter(|_| self.observe.is_empty()) {
            *observed = workspace.test_paths().into_iter().filter(|it| it.exists()).collect();
        }
        let mut proposal = workspace.propose_signatures(observed.as_deref())?;
        if observed.is_some_and(|paths| paths.is_empty()) {
            proposal
                .warnings
                .push("there are no tests to observe, so parameters are untyped".into());
        }
        proposal.warnings.iter().for_each(|warning| cx.warn(warning));
        Ok((workspace, proposal))
    }

    fn report(
        &self,
        mode: Mode,
        workspace: &Workspace,
        proposal: &Proposal,
        cx: &Context,
    ) -> Generated {
        let project = workspace.project();
        let mut candidates: Vec<_> =
            proposal.candidates.iter().map(|it| Candidate::new(it, workspace)).collect();
        let total = |test: fn(&&Candidate) -> bool| candidates.iter().filter(test).count();
        let totals = (total(|it| it.is_new()), total(|it| it.is_tighter()));
        candidates.retain(|candidate| mode != Mode::Write || candidate.is_new());
        let file = |edit: &Edit| {
            let path = project.shown(&edit.path);
            let diff = (mode == Mode::Diff).then(|| diff(&path, edit));
            ChangedFile { path, created: edit.before.is_none(), diff }
        };
        let mut room = self.paging.room(TOOL_LIMIT, cx);
        let warnings = room.warnings(&[project.warnings(), &proposal.warnings].concat());
        let mut files = proposal.edits.iter().map(file).collect();
        room.aside(&mut files, "files");
        let (candidates, mut page) = room.page(candidates.into_iter(), "candidates");
        // To call again would write nothing, and so list nothing.
        if let Some(page) = page.as_mut().filter(|_| mode == Mode::Write) {
            page.note = "All were written, but not all are listed here. `rigor_sig_gen` lists \
                         every signature page by page."
                .to_owned();
        }
        Generated {
            success: mode != Mode::Check || proposal.edits.is_empty(),
            page,
            candidates,
            files,
            file_count: proposal.edits.len(),
            warnings,
            mode,
            totals,
        }
    }
}

impl Candidate {
    fn new(candidate: &project::Candidate, workspace: &Workspace) -> Self {
        let (classification, skip_reason) = match candidate.classification {
            project::Classification::NewFile => (Classification::NewFile, None),
            project::Classification::NewMethod => (Classification::NewMethod, None),
            project::Classification::TighterReturn => (Classification::TighterReturn, None),
            project::Classification::Equivalent => (Classification::Equivalent, None),
            project::Classification::Skipped(reason) => (Classification::Skipped, Some(reason)),
        };
        Self {
            path: candidate.path.clone(),
            class_name: candidate.class.clone(),
            method_name: candidate.method.clone(),
            kind: if candidate.singleton { Kind::Singleton } else { Kind::Instance },
            classification,
            rbs: candidate.rbs.clone(),
            skip_reason,
            opening: workspace.analysis().class_header(&candidate.class).opening,
        }
    }

    fn is_new(&self) -> bool {
        matches!(self.classification, Classification::NewFile | Classification::NewMethod)
    }

    fn is_tighter(&self) -> bool {
        self.classification == Classification::TighterReturn
    }
}

impl Item for Candidate {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.class_name, &mut self.method_name].into_iter().chain(&mut self.rbs)
    }
}

impl Generated {
    fn additions(&self) -> String {
        format!("{} to {}", count(self.totals.0, "signature"), count(self.file_count, "file"))
    }

    /// Prints the candidates that `is_shown` accepts, as RBS.
    fn render_signatures(&self, is_shown: fn(&Candidate) -> bool, out: &mut Text) {
        let shown: Vec<_> = self.candidates.iter().filter(|it| is_shown(it)).collect();
        for class in shown.chunk_by(|a, b| (&a.path, &a.class_name) == (&b.path, &b.class_name)) {
            writeln!(out, "# {}\n{}", OneLine(&class[0].path), OneLine(&class[0].opening));
            for candidate in class {
                let note = if candidate.is_tighter() { " # tighter than declared" } else { "" };
                writeln!(out, "  {}{note}", OneLine(candidate.rbs.as_deref().unwrap_or_default()));
            }
            writeln!(out, "end\n");
        }
    }
}

impl Report for Generated {
    fn render(&self, out: &mut Text) {
        match self.mode {
            Mode::Print => self.render_signatures(|it| it.is_new() || it.is_tighter(), out),
            Mode::Diff => {
                self.files.iter().flat_map(|file| &file.diff).for_each(|diff| out.verbatim(diff));
                self.render_signatures(Candidate::is_tighter, out);
            }
            Mode::Check | Mode::Write => {
                for file in &self.files {
                    let change = if file.created { "new    " } else { "changed" };
                    writeln!(out, "{change} {}", OneLine(&file.path));
                }
            }
        }
        // What is printed stays valid RBS.
        let mark = if self.mode == Mode::Print { "# " } else { "" };
        if self.page.is_some() {
            write!(out, "{mark}");
            paging::render(self.page.as_ref(), out);
        }
        match (self.file_count == 0, self.mode) {
            (true, _) => writeln!(out, "{mark}There is no signature to add."),
            (_, Mode::Write) => writeln!(out, "Added {}.", self.additions()),
            _ => writeln!(out, "{mark}--write would add {}.", self.additions()),
        }
        if self.totals.1 > 0 {
            let types = count(self.totals.1, "declared return type");
            writeln!(out, "{mark}{types} could be tighter, which --write leaves to you.");
        }
    }

    fn exit(&self) -> Exit {
        if self.success { Exit::SUCCESS } else { Exit::PROBLEMS }
    }
}

fn diff(path: &str, edit: &Edit) -> String {
    let before = String::from_utf8_lossy(edit.before.as_deref().unwrap_or_default());
    let after = String::from_utf8_lossy(&edit.after);
    let old_path = if edit.before.is_some() { path } else { "/dev/null" };
    match rigor_core::diff::unified(&before, &after) {
        hunks if hunks.is_empty() => hunks,
        hunks => format!("--- {old_path}\n+++ {path}\n{hunks}"),
    }
}
