//! What some edits have introduced, in any file of the projects that they touch.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rigor_core::{Context, Result};
use rigor_ruby_project::{Changes, Project, Workspace};

use super::shell::top_of;
use super::texts::Texts;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ruby;

pub(super) struct Review<'a> {
    /// The agent's working directory, from which paths are shown.
    pub(super) folder: &'a Path,
    pub(super) least: Severity,
    pub(super) cx: &'a Context,
}

impl Review<'_> {
    /// The findings that are new since the files held `earlier`, the worst first.
    ///
    /// A file that did not parse had no findings, so `older` is asked for a text that did.
    pub(super) fn since(
        &self,
        earlier: &Texts,
        older: impl Fn() -> Result<Texts>,
    ) -> Result<Vec<Diagnostic>> {
        let mut found = Vec::new();
        for (root, named) in self.projects(earlier)? {
            let now = ruby::load_quietly(Project::open(&root, None, &named, None)?, self.cx)?;
            let mut then = self.with(&now, earlier)?;
            let mended: Vec<_> = earlier
                .0
                .keys()
                .filter(|it| is_unparsed(&then, it) && !is_unparsed(&now, it))
                .collect();
            if !mended.is_empty() {
                let mut texts = earlier.clone();
                texts.0.extend(older()?.0.into_iter().filter(|(path, _)| mended.contains(&path)));
                then = self.with(&now, &texts)?;
            }
            for finding in Changes::between(&then, &now).introduced {
                let path = now.path_of(&finding.file.key);
                let mut diagnostic = Diagnostic::new(finding, &now);
                diagnostic.path =
                    path.strip_prefix(self.folder).unwrap_or(&path).display().to_string();
                found.push(diagnostic);
            }
        }
        found.retain(|it| it.severity >= self.least);
        let order = |it: &Diagnostic| {
            (Reverse(it.severity), it.path.clone(), it.line, it.column, it.message.clone())
        };
        found.sort_by_cached_key(order);
        // A project may lie within another.
        found.dedup_by_key(|it| order(it));
        Ok(found)
    }

    /// The root of each project to check. Where nothing marks one, only the edited files are named.
    fn projects(&self, edited: &Texts) -> Result<BTreeMap<PathBuf, Vec<PathBuf>>> {
        let root_of = |folder: &Path| {
            Ok::<_, rigor_core::Error>(Project::open(folder, None, &[], None)?.root().to_owned())
        };
        let mut projects: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in edited.0.keys() {
            let root = root_of(file.ancestors().find(|it| it.is_dir()).unwrap_or(self.folder))?;
            if is_marked(&root) {
                projects.entry(root).or_default();
            } else if file.is_file() && rigor_ruby_project::is_ruby(file) {
                projects.entry(root).or_default().push(file.clone());
            }
        }
        // An application calls the gems that it holds.
        let holds =
            |root: &PathBuf| root.starts_with(self.folder) && top_of(root) == top_of(self.folder);
        if self.folder.join("Gemfile").is_file() && projects.keys().any(holds) {
            projects.entry(root_of(self.folder)?).or_default();
        }
        Ok(projects)
    }

    fn with(&self, now: &Workspace, texts: &Texts) -> Result<Workspace> {
        let read = |path: &Path| texts.0.get(path).cloned().flatten();
        ruby::observed(self.cx, |observer| now.with_files(texts.0.keys(), read, observer))
    }
}

fn is_marked(root: &Path) -> bool {
    Project::MARKERS.iter().chain(&[".git"]).any(|marker| root.join(marker).exists())
}

fn is_unparsed(workspace: &Workspace, path: &Path) -> bool {
    let view = workspace.file_at(path).and_then(|file| workspace.view(file));
    view.is_some_and(|view| view.syntax_error().is_some())
}
