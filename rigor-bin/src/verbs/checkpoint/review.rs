//! The errors that an agent's edits have brought into the Ruby projects that they touch.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rigor_coordination::Edits;
use rigor_core::{Context, Result};
use rigor_ruby_project::{Changes, Finding};

use crate::diagnostic::{Diagnostic, Severity};
use crate::projects::{Projects, bears_on_ruby, folder_of};
use crate::ruby;

/// The named Ruby files that neither exist nor were deleted.
pub(super) fn missing(edits: &Edits) -> Vec<&str> {
    let is_missing = |path: PathBuf| bears_on_ruby(&path) && !path.exists();
    edits.unknown.iter().map(String::as_str).filter(|it| is_missing(edits.top.join(it))).collect()
}

/// `None` if no Ruby or RBS has changed.
pub(super) fn new_errors(edits: &Edits, cx: &Context) -> Result<Option<Vec<Diagnostic>>> {
    let missing = missing(edits);
    let named = edits.named.iter().filter(|file| missing.binary_search(&file.as_str()).is_err());
    let code = |file: &String| Some(edits.top.join(file)).filter(|path| bears_on_ruby(path));
    let mut named: Vec<_> = named.filter_map(code).collect();
    let changed: Vec<_> = edits.seen.iter().filter_map(code).chain(named.clone()).collect();
    if changed.is_empty() {
        return Ok(None);
    }

    let top = edits.base.as_ref().map(|_| edits.top.as_path());
    let projects = Projects::around(&edits.folder, top, cx)?;
    let mut named_in = BTreeMap::<_, Vec<_>>::new();
    named.retain(|file| file.is_file());
    for files in named.chunk_by(|a, b| a.parent() == b.parent()) {
        let root = projects.root_of(folder_of(&files[0]))?;
        named_in.entry(root).or_default().extend_from_slice(files);
    }
    let mut errors = Vec::new();
    for root in projects.touched_by(&changed)? {
        let named = named_in.remove(&root).unwrap_or_default();
        errors.extend(errors_in(&root, &named, &projects, edits, cx)?);
    }
    // A project may lie within another.
    let identity = |it: &Diagnostic| (it.path.clone(), it.line, it.column, it.message.clone());
    errors.sort_by_cached_key(identity);
    errors.dedup_by_key(|it| identity(it));
    Ok(Some(errors))
}

fn errors_in(
    root: &Path,
    named: &[PathBuf],
    projects: &Projects,
    edits: &Edits,
    cx: &Context,
) -> Result<Vec<Diagnostic>> {
    let mut project = projects.open(root, named)?;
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
        let path = projects.here.shown(&path_of(&finding));
        let mut diagnostic = Diagnostic::new(finding, &now);
        diagnostic.path = path;
        diagnostic
    };
    Ok(findings.into_iter().map(diagnostic).collect())
}
