//! A warm workspace against a cold one, on real folders.

mod histories;
mod rails;
mod sharing;

use std::fs;
use std::path::{Path, PathBuf};

use rigor_ruby_project::{Buffer, Project, Workspace, Workspaces};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn project(&self, paths: &[&str], buffer: Option<(&str, &str)>) -> Option<Project> {
        let paths: Vec<_> = paths.iter().map(PathBuf::from).collect();
        let buffer =
            buffer.map(|(path, text)| Buffer::new(Path::new(path).into(), text.as_bytes()));
        Project::open(self.0.path(), None, &paths, buffer).ok()
    }

    fn load(&self, workspaces: &Workspaces) -> Workspace {
        workspaces.load(self.project(&[], None).unwrap(), &()).unwrap()
    }
}

/// All that a workspace says.
fn answers(workspace: &Workspace) -> Vec<String> {
    let findings = workspace.findings().into_iter();
    let findings = findings
        .map(|it| format!("{}:{:?} {:?} {}", it.file.path, it.start, it.severity, it.message));
    let types = workspace.reported().iter().map(|file| {
        format!("{}: {:?}", file.path, workspace.view(file).map(|view| view.line_types()))
    });
    let read = workspace.analysis().paths().map(str::to_owned);
    findings.chain(types).chain(read).chain(workspace.project().warnings().to_vec()).collect()
}
