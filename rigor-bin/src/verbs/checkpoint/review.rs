//! The errors that an agent's edits have brought into the Ruby projects that they touch.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rigor_coordination::Edits;
use rigor_core::{Context, Result, Root};
use rigor_ruby_project::{Changes, Finding, Project};

use crate::diagnostic::{Diagnostic, Severity};
use crate::ruby;

/// The named Ruby files that neither exist nor were deleted.
pub(super) fn missing(edits: &Edits) -> Vec<&str> {
    let is_missing = |path: PathBuf| is_code(&path) && !path.exists();
    edits.unknown.iter().map(String::as_str).filter(|it| is_missing(edits.top.join(it))).collect()
}

/// `None` if no Ruby or RBS has changed.
pub(super) fn new_errors(edits: &Edits, cx: &Context) -> Result<Option<Vec<Diagnostic>>> {
    let missing = missing(edits);
    let named = edits.named.iter().filter(|file| missing.binary_search(&file.as_str()).is_err());
    let code = |file: &String| Some(edits.top.join(file)).filter(|path| is_code(path));
    let named: Vec<_> = named.filter_map(code).collect();
    let changed: Vec<_> = edits.seen.iter().filter_map(code).chain(named.clone()).collect();
    if changed.is_empty() {
        return Ok(None);
    }

    let review = Review::new(edits, cx)?;
    let mut errors = Vec::new();
    for (root, named) in review.projects(&changed, &named)? {
        errors.extend(review.errors_in(&root, &named)?);
    }
    // A project may lie within another.
    let identity = |it: &Diagnostic| (it.path.clone(), it.line, it.column, it.message.clone());
    errors.sort_by_cached_key(identity);
    errors.dedup_by_key(|it| identity(it));
    Ok(Some(errors))
}

struct Review<'a> {
    edits: &'a Edits,
    bounds: Root,
    /// The project of the checkpoint's folder, from which paths are shown.
    here: Project,
    cx: &'a Context,
}

impl<'a> Review<'a> {
    fn new(edits: &'a Edits, cx: &'a Context) -> Result<Self> {
        let open = |bounds: &Root| Project::open_within(bounds, &edits.folder, None, &[], None);
        let mut bounds = cx.root().clone();
        let mut here = open(&bounds)?;
        // A config above the worktree belongs to another one, to which all these files are ignored.
        if edits.base.is_some() && !here.root().starts_with(&edits.top) {
            bounds = Root::new(&edits.top)?;
            here = open(&bounds)?;
        }
        Ok(Self { edits, bounds, here, cx })
    }

    /// The root of each project that `changed` touches, with those of `named` that exist in it.
    fn projects(
        &self,
        changed: &[PathBuf],
        named: &[PathBuf],
    ) -> Result<BTreeMap<PathBuf, Vec<PathBuf>>> {
        let mut roots = BTreeMap::new();
        for folder in changed.iter().map(|file| folder_of(file)).collect::<HashSet<_>>() {
            let project = self.open(&self.edits.folder, &[folder.to_owned()])?;
            roots.insert(folder, project.root().to_owned());
        }
        let mut projects: BTreeMap<_, _> = roots.values().map(|it| (it.clone(), vec![])).collect();
        for file in named.iter().filter(|file| file.is_file()) {
            projects.entry(roots[folder_of(file)].clone()).or_default().push(file.clone());
        }
        // An application calls the gems that it holds.
        if self.here.root().join("Gemfile").is_file() {
            projects.entry(self.here.root().to_owned()).or_default();
        }
        Ok(projects)
    }

    fn errors_in(&self, root: &Path, named: &[PathBuf]) -> Result<Vec<Diagnostic>> {
        let Self { edits, cx, .. } = self;
        let mut project = self.open(root, named)?;
        let baseline = project.configured_baseline().map(Path::to_owned);
        let baseline = baseline.map(|path| project.read_baseline(&path)).transpose()?;
        project.report_all();
        let now = ruby::load_quietly(project, cx)?;
        let at_base = |base| ruby::observed(cx, |observer| now.at_revision(base, observer));
        let then = edits.base.as_deref().map(at_base).transpose()?;

        // Where no commit can tell old errors from new, only a baseline makes them old.
        let path_of = |finding: &Finding| root.join(&finding.file.key);
        let unknown: HashSet<_> = edits.unknown.iter().map(|it| edits.top.join(it)).collect();
        let mut findings = now.findings();
        baseline.inspect(|baseline| _ = baseline.apply(&mut findings));
        findings.retain(|it| then.is_none() || unknown.contains(&path_of(it)));
        findings.extend(then.iter().flat_map(|then| Changes::between(then, &now).introduced));

        findings.retain(|it| Severity::from(it.severity) == Severity::Error);
        let diagnostic = |finding: Finding| {
            let path = self.here.shown(&path_of(&finding));
            let mut diagnostic = Diagnostic::new(finding, &now);
            diagnostic.path = path;
            diagnostic
        };
        Ok(findings.into_iter().map(diagnostic).collect())
    }

    fn open(&self, cwd: &Path, paths: &[PathBuf]) -> Result<Project> {
        Ok(Project::open_within(&self.bounds, cwd, None, paths, None)?)
    }
}

fn is_code(path: &Path) -> bool {
    rigor_ruby_project::is_ruby(path) || path.extension().is_some_and(|it| it == "rbs")
}

/// The nearest folder above `file` that still exists.
fn folder_of(file: &Path) -> &Path {
    file.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(file)
}
