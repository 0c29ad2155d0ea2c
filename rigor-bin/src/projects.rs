//! The Ruby projects in a worktree, and which of them some changed files touch.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rigor_core::{Context, Result, Root};
use rigor_ruby_analysis::Language;
use rigor_ruby_project::Project;

pub(crate) struct Projects {
    folder: PathBuf,
    bounds: Root,
    /// The project of `folder`, from which paths are shown.
    pub(crate) here: Project,
}

impl Projects {
    /// `top` is that of the git worktree in which `folder` lies, if the worktree has a commit.
    pub(crate) fn around(folder: &Path, top: Option<&Path>, cx: &Context) -> Result<Self> {
        let open = |bounds: &Root| Project::open_within(bounds, folder, None, &[], None);
        let mut bounds = cx.root().clone();
        let mut here = open(&bounds)?;
        // A config above the worktree belongs to another one, to which all these files are ignored.
        if let Some(top) = top.filter(|top| !here.root().starts_with(top)) {
            bounds = Root::new(top)?;
            here = open(&bounds)?;
        }
        Ok(Self { folder: folder.to_owned(), bounds, here })
    }

    /// The root of each project that a change to these files can break.
    pub(crate) fn touched_by(&self, files: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
        let folders: HashSet<_> = files.iter().map(|file| folder_of(file)).collect();
        // An application calls the gems that it holds.
        let application = Some(self.here.root()).filter(|root| root.join("Gemfile").is_file());
        let roots = folders.into_iter().map(|folder| self.root_of(folder));
        roots.chain(application.map(|root| Ok(root.to_owned()))).collect()
    }

    pub(crate) fn root_of(&self, folder: &Path) -> Result<PathBuf> {
        Ok(self.open(&self.folder, &[folder.to_owned()])?.root().to_owned())
    }

    pub(crate) fn open(&self, cwd: &Path, paths: &[PathBuf]) -> Result<Project> {
        Ok(Project::open_within(&self.bounds, cwd, None, paths, None)?)
    }
}

/// Whether a check would read the file: Ruby, RBS, or data such as `db/structure.sql`.
pub(crate) fn bears_on_ruby(path: &Path) -> bool {
    let language = Language::of(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
    matches!(language, Language::Signatures | Language::Data) || rigor_ruby_project::is_ruby(path)
}

/// The nearest folder above `file` that still exists.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(file)
}
