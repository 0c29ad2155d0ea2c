//! Which files to read, and which of them to report on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::config::PathEntry;
use crate::files::{self, Found, Kind, Walker};
use crate::{Project, ProjectError, Result};

/// The files of one run, by their real paths.
pub(crate) struct Selection {
    pub(crate) files: BTreeMap<PathBuf, Selected>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Selected {
    /// The path relative to the project's root.
    pub(crate) key: String,
    /// The path to report under, if the file is reported on.
    pub(crate) shown: Option<String>,
    /// Why the path could not be searched.
    pub(crate) fault: Option<String>,
}

pub(crate) fn select(project: &Project) -> Result<Selection> {
    let config = &project.config;
    let excluded = files::exclusions(config.exclude.as_deref().unwrap_or(&[]), &project.root)?;
    let mut selector = Selector {
        project,
        // A config that lists its paths has said what belongs to the project.
        walker: Walker::new(excluded.clone(), config.paths.is_none(), &project.bounds),
        selection: Selection { files: BTreeMap::new(), warnings: Vec::new() },
    };
    let signatures = selector.add_project(&Walker::new(excluded, false, &project.bounds))?;
    selector.add_named(&signatures);
    selector.add_background()?;
    selector.add_buffer();
    Ok(selector.selection)
}

struct Selector<'a> {
    project: &'a Project,
    walker: Walker,
    selection: Selection,
}

impl Selector<'_> {
    /// Adds the project's source and signatures, and returns the signatures.
    fn add_project(&mut self, signature_walker: &Walker) -> Result<Vec<Found>> {
        let project = self.project;
        let (config, everything) = (&project.config, project.named.is_empty());
        let source = match &config.paths {
            Some(entries) => self.listed(entries, Kind::Ruby, &self.walker.clone(), everything)?,
            None if project.marked || everything => self.ruby(std::slice::from_ref(&project.root)),
            None => Vec::new(),
        };
        if everything && source.is_empty() {
            self.warn_of_no_files(&project.root.to_string_lossy());
        }
        let signatures = match &config.signature_paths {
            Some(entries) => self.listed(entries, Kind::Signature, signature_walker, false)?,
            None => search(signature_walker, project.signature_paths(), Kind::Signature),
        };
        for file in source.iter().chain(&signatures) {
            self.add(file, everything.then(|| project.shown(&file.path)));
        }
        Ok(signatures)
    }

    fn add_named(&mut self, signatures: &[Found]) {
        for named in &self.project.named {
            let start = &named.found;
            let mut found = match start.real.is_dir() {
                true => self.ruby(std::slice::from_ref(&start.path)),
                false => vec![start.clone()],
            };
            let inside = signatures.iter().filter(|it| it.real.starts_with(&start.real));
            found.extend(inside.cloned());
            if found.is_empty() {
                self.warn_of_no_files(&start.path.to_string_lossy());
            }
            for file in &found {
                let rest = file.path.strip_prefix(&start.path);
                let rest = rest.or_else(|_| file.real.strip_prefix(&start.real));
                let mut shown = named.spelling.clone();
                shown.extend(rest.into_iter().flatten());
                self.add(file, Some(files::slashed(&shown)));
            }
        }
    }

    /// Adds what is read for its definitions alone.
    fn add_background(&mut self) -> Result<()> {
        let project = self.project;
        let mut folders = project.background.clone();
        if project.config.paths.is_some() {
            // A test needs its helpers, even if `paths` leaves the tests out.
            let is_named = |tests: &PathBuf| {
                let mut named = project.named.iter();
                named.any(|named| named.found.real.starts_with(tests))
            };
            folders.extend(project.test_paths().into_iter().filter(is_named));
        }
        let patches = project.config.pre_eval.as_deref().unwrap_or(&[]);
        let patches = self.listed(patches, Kind::Ruby, &self.walker.clone(), false)?;
        for file in self.ruby(&folders).iter().chain(&patches) {
            self.add(file, None);
        }
        Ok(())
    }

    /// A buffer's file may not exist yet, so no search has found it.
    fn add_buffer(&mut self) {
        let Some(buffer) = &self.project.buffer else {
            return;
        };
        let file = Found::at(&files::normalize(&self.project.cwd.join(&buffer.path)));
        let mut named = self.project.named.iter();
        let is_named = named.any(|named| file.real.starts_with(&named.found.real));
        let shown = files::slashed(&files::normalize(&buffer.path));
        self.add(&file, is_named.then_some(shown));
    }

    fn add(&mut self, file: &Found, shown: Option<String>) {
        let project = self.project;
        let selected = self.selection.files.entry(file.real.clone());
        let selected = selected.or_insert_with(|| Selected {
            key: project.key(match file.path.starts_with(&project.root) {
                true => &file.path,
                false => &file.real,
            }),
            shown: None,
            fault: file.fault.clone(),
        });
        selected.shown = selected.shown.take().or(shown);
    }

    /// The files of a config's list. A missing path fails the run if the report is `about` it.
    fn listed(
        &mut self,
        entries: &[PathEntry],
        kind: Kind,
        walker: &Walker,
        about: bool,
    ) -> Result<Vec<Found>> {
        let (mut plain, mut matched) = (Vec::new(), Vec::new());
        for entry in entries {
            let PathEntry { at, text, .. } = entry;
            match files::expand(entry, kind, walker)? {
                Some(found) if !found.is_empty() => matched.extend(found),
                None if entry.path().exists() => plain.push(entry.path()),
                None if about => {
                    return Err(ProjectError::PathNotFound {
                        path: self.project.shown(&entry.path()).into(),
                        hint: format!("Correct or remove `{text}` at {at}."),
                    });
                }
                _ => {
                    let warning = format!("{at}: `{text}` matches no file");
                    self.selection.warnings.push(warning);
                }
            }
        }
        Ok([search(walker, plain, kind), matched].concat())
    }

    fn ruby(&self, starts: &[PathBuf]) -> Vec<Found> {
        search(&self.walker, starts.to_vec(), Kind::Ruby)
    }

    fn warn_of_no_files(&mut self, folder: &str) {
        self.selection.warnings.push(format!(
            "found no Ruby files in {folder}; hidden, ignored and excluded files are skipped"
        ));
    }
}

fn search(walker: &Walker, mut starts: Vec<PathBuf>, kind: Kind) -> Vec<Found> {
    starts.retain(|start| start.exists());
    walker.walk(&starts, &|path: &Path| kind.has_extension(path))
}
