//! Which projects the editor has open, and loading them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rigor_ruby_analysis::{Observer, editor};
use rigor_ruby_project::{Baseline, Buffer, Finding, Project, ProjectError, Workspace, Workspaces};

use crate::documents::{Document, Open};
use crate::panics::catch_panic;
use crate::protocol::with_hint;
use crate::snapshot::{Checked, Problem, Snapshot};

pub(super) struct Projects {
    config: Option<PathBuf>,
    of_folders: Arc<Workspaces>,
    /// For documents outside every folder. They have a cache of their own, so that opening the
    /// files of some gems cannot push the user's project out.
    of_other_documents: Workspaces,
    /// The last analysis of each project that loaded, which still serves while it does not.
    latest: HashMap<PathBuf, Arc<Workspace>>,
}

pub(super) struct Loaded {
    pub(super) snapshot: Arc<Snapshot>,
    /// The projects whose diagnostics are current.
    pub(super) projects: Vec<LoadedProject>,
    /// Why each of the others failed to load.
    pub(super) faults: BTreeSet<String>,
    pub(super) warnings: BTreeSet<String>,
}

pub(super) struct LoadedProject {
    pub(super) workspace: Arc<Workspace>,
    baseline: Baseline,
}

/// A project to load, with the documents that are part of it.
struct Located<'a> {
    /// The folder or the document that led to it.
    origin: &'a Path,
    project: Result<Project, ProjectError>,
    documents: Vec<&'a Document>,
    is_outside_folders: bool,
}

impl Projects {
    pub(super) fn new(config: Option<PathBuf>, of_folders: Arc<Workspaces>) -> Self {
        Self {
            config,
            of_folders,
            of_other_documents: Workspaces::default(),
            latest: HashMap::new(),
        }
    }

    /// `None` if the observer cancels it.
    pub(super) fn load(&mut self, open: &Open, observer: &dyn Observer) -> Option<Loaded> {
        let (mut projects, mut faults, mut latest) = (Vec::new(), BTreeSet::new(), Vec::new());
        let mut problems = HashMap::new();
        for located in self.locate(open) {
            let (origin, documents) = (located.origin, located.documents.clone());
            let attempt = catch_panic(|| {
                let loaded = self.load_one(located, observer)?;
                for document in documents {
                    problems.entry(&document.path).or_insert_with(|| loaded.problems_in(document));
                }
                Ok(loaded)
            });
            let workspace = match attempt {
                Ok(Err(ProjectError::Cancelled)) => return None,
                Ok(Ok(loaded)) => {
                    let workspace = loaded.workspace.clone();
                    projects.push(loaded);
                    Some(workspace)
                }
                Ok(Err(error)) => {
                    faults.insert(with_hint(&error.into()));
                    self.latest.get(origin).cloned()
                }
                Err(panic) => {
                    faults.insert(with_hint(&panic));
                    self.latest.get(origin).cloned()
                }
            };
            latest.extend(workspace.map(|workspace| (origin.to_owned(), workspace)));
        }
        let checked = open.documents.iter().map(|(uri, document)| {
            let problems = problems.remove(&document.path).unwrap_or_default();
            (uri.clone(), Checked { document: document.clone(), problems })
        });
        let workspaces = latest.iter().map(|(_, workspace)| workspace.clone()).collect();
        let folders = Some(open.folders.clone());
        let snapshot = Arc::new(Snapshot { workspaces, checked: checked.collect(), folders });
        self.latest = latest.into_iter().collect();
        let warnings =
            projects.iter().flat_map(|it| it.workspace.project().warnings()).cloned().collect();
        Some(Loaded { snapshot, projects, faults, warnings })
    }

    fn load_one(
        &self,
        located: Located<'_>,
        observer: &dyn Observer,
    ) -> Result<LoadedProject, ProjectError> {
        let mut project = located.project?;
        let baseline = (project.configured_baseline().is_some())
            .then(|| project.read_baseline(&project.baseline_path(None)))
            .transpose()?;
        located.documents.iter().for_each(|document| project.overlay(buffer(document)));
        let workspaces =
            if located.is_outside_folders { &self.of_other_documents } else { &*self.of_folders };
        let workspace = Arc::new(workspaces.load(project, observer)?);
        Ok(LoadedProject { workspace, baseline: baseline.unwrap_or_default() })
    }

    /// The project of each folder, the innermost first, and then those of the other documents.
    fn locate<'a>(&self, open: &'a Open) -> Vec<Located<'a>> {
        // Of two names for one file, the first counts.
        let by_path = open.documents.values().rev().map(|it| (it.path.as_path(), &**it));
        let mut outside: BTreeMap<_, _> = by_path.collect();
        let documents: Vec<&Document> = outside.values().copied().collect();
        let mut folders: Vec<_> = open.folders.iter().collect();
        folders.sort_by_key(|folder| Reverse(folder.real.as_os_str().len()));

        let mut found: Vec<Located> = Vec::new();
        for folder in folders {
            let project = Project::open(&folder.real, self.config.as_deref(), &[], None);
            let root = project.as_ref().map_or(&*folder.real, Project::root);
            if found.iter().any(|other| other.project.as_ref().is_ok_and(|it| it.root() == root)) {
                continue;
            }
            let is_inside = |it: &&Document| it.is_in(&folder.path) || it.is_in(root);
            let documents: Vec<_> = documents.iter().copied().filter(is_inside).collect();
            documents.iter().for_each(|document| _ = outside.remove(&*document.path));
            found.push(Located {
                origin: &folder.real,
                project,
                documents,
                is_outside_folders: false,
            });
        }
        let config = self.config.as_deref().filter(|_| open.folders.is_empty());
        found.extend(locate_outside_folders(outside.into_values(), config));
        found
    }
}

impl LoadedProject {
    /// The findings that the baseline does not hide.
    pub(super) fn shown<'a>(&self, mut findings: Vec<Finding<'a>>) -> Vec<Finding<'a>> {
        self.baseline.apply(&mut findings);
        findings
    }

    fn problems_in(&self, document: &Document) -> Vec<Problem> {
        let findings =
            self.workspace.file_at(&document.path).map(|it| self.workspace.findings_in(it));
        self.shown(findings.unwrap_or_default()).into_iter().map(Problem::new).collect()
    }
}

/// Each document is read as `rigor check FILE` would read it, those of one project together.
fn locate_outside_folders<'a>(
    documents: impl Iterator<Item = &'a Document>,
    config: Option<&Path>,
) -> impl Iterator<Item = Located<'a>> {
    let open = move |documents: &[&Document]| {
        let paths: Vec<_> = documents.iter().map(|document| document.path.clone()).collect();
        Project::open(
            paths[0].parent().unwrap_or(&paths[0]),
            config,
            &paths,
            Some(buffer(documents[0])),
        )
    };
    let mut groups: BTreeMap<PathBuf, Vec<&Document>> = BTreeMap::new();
    for document in documents {
        // Only one of the paths that a project is opened with may be missing.
        let project = document.path.exists().then(|| open(&[document]).ok()).flatten();
        let root = project.as_ref().map_or(&*document.path, Project::root);
        groups.entry(root.to_owned()).or_default().push(document);
    }
    groups.into_values().map(move |documents| Located {
        origin: &documents[0].path,
        project: open(&documents),
        documents,
        is_outside_folders: true,
    })
}

fn buffer(document: &Document) -> Buffer {
    Buffer::new(document.path.clone(), editor::as_saved(document.text.as_str()))
}
