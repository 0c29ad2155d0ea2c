//! What one command adds to the project's files, and which files it reports on.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::{self, Found, Kind, Trail};
use crate::inventory::{Entry, Inventory, Role, Unmatched};
use crate::project::unread;
use crate::{Project, ProjectError, ReportedFile, Result};

#[derive(Default)]
pub(crate) struct Selection {
    /// The files to read that the inventory lacks, by their real paths.
    pub(crate) extras: HashMap<PathBuf, Entry>,
    /// Sorted by path.
    pub(crate) reported: Vec<ReportedFile>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn select(project: &Project, inventory: &Inventory) -> Result<Selection> {
    let selection = Selection::default();
    let mut selector = Selector { project, inventory, selection, shown: HashSet::new() };
    selector.check_config()?;
    selector.add_named();
    if project.named.is_empty() || project.reports_all {
        selector.add_project();
    }
    selector.add_background();
    selector.add_buffers();
    selector.selection.reported.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(selector.selection)
}

/// The warning for a file that was asked for and is not Ruby.
pub(crate) fn left_out(path: &str, language: &str) -> String {
    format!("left out {path}: it is {language}, which Rigor does not check")
}

struct Selector<'a> {
    project: &'a Project,
    inventory: &'a Inventory,
    selection: Selection,
    /// The keys of the reported files.
    shown: HashSet<String>,
}

impl Selector<'_> {
    /// A missing path fails the run only if the report is about it.
    fn check_config(&mut self) -> Result<()> {
        let project = self.project;
        let outside = self.inventory.outside.iter();
        self.selection.warnings.extend(outside.map(|link| unread(&project.nearby(link))));
        for Unmatched { entry, role, is_glob } in &self.inventory.unmatched {
            let (at, text) = (&entry.at, &entry.text);
            if *role == Role::Source && !is_glob && project.named.is_empty() {
                return Err(ProjectError::PathNotFound {
                    path: project.shown(&entry.path()).into(),
                    hint: format!("Correct or remove `{text}` at {at}."),
                });
            }
            self.selection.warnings.push(format!("{at}: `{text}` matches no file"));
        }
        for (path, language) in &self.inventory.not_ruby {
            self.selection.warnings.push(left_out(&project.shown(path), language));
        }
        if project.named.is_empty()
            && !self.inventory.files.iter().any(|it| it.role == Role::Source)
        {
            self.warn_of_no_files(&project.root);
        }
        Ok(())
    }

    fn add_project(&mut self) {
        for file in self.inventory.files.iter().filter(|it| it.role != Role::Background) {
            self.report(file, self.project.shown(&file.found.path));
        }
    }

    fn add_named(&mut self) {
        for named in &self.project.named {
            let start = &named.found;
            let mut found = vec![start.clone()];
            if start.real.is_dir() {
                found = self.ruby(std::slice::from_ref(&start.path));
                let signatures =
                    self.inventory.files.iter().filter(|it| it.role == Role::Signature);
                let inside = signatures.filter(|it| it.found.real.starts_with(&start.real));
                found.extend(inside.map(|it| it.found.clone()));
            }
            if start.real.is_dir() && found.iter().all(|it| files::is_data(&it.path)) {
                self.warn_of_no_files(&start.path);
            }
            for file in found {
                let shown = named.show(&file);
                // Data in a folder was not asked for, and so needs no warning that it is left out.
                let is_wanted = file.path == start.path || !files::is_data(&file.path);
                self.add(file, shown.filter(|_| is_wanted));
            }
        }
    }

    fn add_background(&mut self) {
        for file in self.ruby(&self.project.background) {
            self.add(file, None);
        }
    }

    /// A buffer's file may not exist yet, so no search has found it.
    fn add_buffers(&mut self) {
        let project = self.project;
        for buffer in &project.buffers {
            let file = Found::at(&files::normalize(&project.cwd.join(&buffer.path)));
            let is_named = project.named.is_empty()
                || project.named.iter().any(|named| file.real.starts_with(&named.found.real));
            self.add(file, is_named.then(|| files::slashed(&files::normalize(&buffer.path))));
        }
    }

    fn add(&mut self, file: Found, shown: Option<String>) {
        let is_data = files::is_data(&file.path);
        let language = files::other_language(&file.path);
        if let (Some(path), Some(language)) = (&shown, language) {
            let (warning, warnings) = (left_out(path, language), &mut self.selection.warnings);
            warnings.extend((warnings.last() != Some(&warning)).then_some(warning));
        }
        if language.is_some() && !is_data {
            return;
        }
        let shown = shown.filter(|_| !is_data);
        let entry = match self.inventory.position(&file.real) {
            Some(position) => &self.inventory.files[position],
            None => (self.selection.extras.entry(file.real.clone()))
                .or_insert_with(|| Entry::new(file, Role::Background, &self.project.root)),
        };
        if let Some(path) = shown {
            let entry = entry.clone();
            self.report(&entry, path);
        }
    }

    fn report(&mut self, file: &Entry, path: String) {
        if self.shown.insert(file.key.clone()) {
            let (key, real) = (file.key.clone(), file.found.real.clone());
            self.selection.reported.push(ReportedFile { path, key, real, fault: None });
        }
    }

    fn ruby(&self, starts: &[PathBuf]) -> Vec<Found> {
        self.inventory.walker.search(starts, Kind::Ruby, &mut Trail::default())
    }

    fn warn_of_no_files(&mut self, folder: &Path) {
        self.selection.warnings.push(format!(
            "found no Ruby files in {}; hidden, ignored and excluded files are skipped",
            folder.display()
        ));
    }
}
