//! What the Ruby verbs share: their arguments, and the way to a loaded project.

use std::path::{Path, PathBuf};

use rigor_core::{Context, Error, Explain, Result, Tool};
use rigor_ruby_analysis::{FileView, Observer};
use rigor_ruby_project::{Buffer, Project, ProjectError, Workspace, Workspaces};

#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct ConfigArg {
    /// The config file, in place of the nearest .rigor.yml or .rigor.dist.yml.
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,

    /// The folder to work in, such as a git worktree. Paths count from it.
    #[arg(long, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
}

/// The config of a server, for the requests that name none.
#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct DefaultConfig {
    /// The config file, in place of the nearest .rigor.yml or .rigor.dist.yml.
    #[arg(long, value_name = "PATH")]
    pub(crate) config: Option<PathBuf>,
}

/// Text from an editor or an agent that stands in for a file.
#[derive(clap::Args, Tool)]
#[tool(shared)]
pub(crate) struct Unsaved {
    /// A file of unsaved text, to read in place of another.
    #[arg(long, value_name = "BUFFER")]
    #[tool(cli_only = "a tool call carries the text itself, as `source`")]
    tmp_file: Option<PathBuf>,

    /// Unsaved Ruby text, to read in place of the file `instead_of`.
    #[arg(long, value_name = "TEXT", conflicts_with = "tmp_file")]
    #[tool(tool_only = "a command line is no place for a whole file; use --tmp-file")]
    source: Option<String>,

    /// The file that the unsaved text belongs to. It need not exist.
    #[arg(long, value_name = "FILE")]
    instead_of: Option<PathBuf>,
}

/// Why a verb that looks at one file has no answer.
#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum FileError {
    /// The file is not valid Ruby, so its types are unknown.
    #[error("{0}")]
    #[explain(
        code = "syntax_error",
        hint = "Fix the syntax first. `rigor check` shows each error."
    )]
    Syntax(String),

    /// There is no expression at that line and column.
    #[error("there is no expression at {place}: {reason}")]
    #[explain(code = "no_expression")]
    #[explain(hint = "Point at a character of an expression. Lines and columns count from 1.")]
    NoExpression { place: String, reason: String },
}

impl ConfigArg {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    pub(crate) fn open(
        &self,
        paths: &[PathBuf],
        buffer: Option<Buffer>,
        cx: &Context,
    ) -> Result<Project> {
        Ok(Project::open_within(cx.root(), &self.folder()?, self.path(), paths, buffer)?)
    }

    /// The absolute folder that the verb's paths count from.
    pub(crate) fn folder(&self) -> Result<PathBuf> {
        let Some(path) = self.cwd.clone() else { return Ok(std::env::current_dir()?) };
        if !path.is_dir() {
            let hint = "Give an existing folder as `cwd`, or leave it out.".to_owned();
            return Err(ProjectError::PathNotFound { path, hint }.into());
        }
        Ok(rigor_ruby_project::real(&std::path::absolute(path)?))
    }

    /// A path that counts from `cwd`, as this process must name it to read or write the file.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        self.cwd.as_deref().unwrap_or(Path::new("")).join(path)
    }
}

impl Unsaved {
    /// The text, if there is any. It belongs to `--instead-of`, else to `default_file`.
    pub(crate) fn buffer(
        &self,
        default_file: Option<&Path>,
        cx: &Context,
    ) -> Result<Option<Buffer>> {
        let (text_name, file_name) = match cx.is_tool() {
            true => ("`source`", "`instead_of`"),
            false => ("--tmp-file", "--instead-of"),
        };
        let lacks = |given: &str, missing: &str| {
            let hint = format!("Pass the text as {text_name}, and name its file with {file_name}.");
            Error::usage(format!("{given} needs {missing}"), hint)
        };
        let has_file = self.instead_of.is_some();
        let file = self.instead_of.as_deref().or(default_file).map(Path::to_owned);
        let file = file.ok_or_else(|| lacks(text_name, file_name));
        match (&self.source, &self.tmp_file) {
            // Some clients send `""` for all that they omit. An empty file is named, as `instead_of`.
            (Some(text), _) if text.is_empty() && !has_file => Ok(None),
            (Some(text), _) => Ok(Some(Buffer::new(file?, text.as_bytes()))),
            (None, Some(copy)) => Ok(Some(Buffer::read(file?, copy)?)),
            (None, None) if has_file => Err(lacks(file_name, text_name)),
            (None, None) => Ok(None),
        }
    }
}

/// Analyses the project, with progress, and prints its warnings.
pub(crate) fn load(mut project: Project, cx: &Context) -> Result<Workspace> {
    if !cx.is_tool() {
        project.use_once();
    }
    load_for_edits(project, cx)
}

/// Like [`load`], for a verb that goes on to analyse other states of the project.
pub(crate) fn load_for_edits(project: Project, cx: &Context) -> Result<Workspace> {
    let workspace = load_quietly(project, cx)?;
    for warning in workspace.project().warnings() {
        cx.warn(warning);
    }
    Ok(workspace)
}

pub(crate) fn load_quietly(project: Project, cx: &Context) -> Result<Workspace> {
    observed(cx, |observer| cx.state::<Workspaces>().load(project, observer))
}

/// Runs an analysis that shows progress and can be cancelled.
pub(crate) fn observed(
    cx: &Context,
    analyse: impl FnOnce(&dyn Observer) -> Result<Workspace, ProjectError>,
) -> Result<Workspace> {
    let workspace = analyse(&Watcher(cx));
    cx.check_cancelled()?;
    Ok(workspace?)
}

/// The first syntax error of the file at `path`, if it has one.
pub(crate) fn syntax_error(path: &str, view: &FileView<'_>) -> Option<FileError> {
    let error = view.syntax_error()?;
    let place = format!("{path}:{}:{}", error.line, error.column);
    Some(FileError::Syntax(format!("{place}: {}", error.message)))
}

struct Watcher<'a>(&'a Context);

impl Observer for Watcher<'_> {
    fn cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn progress(&self, done: usize, total: usize) {
        self.0.progress(done as u64, Some(total as u64), "Analysing");
    }
}
