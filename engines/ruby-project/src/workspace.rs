//! A project that has been read and analysed, as of one moment.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rigor_ruby_analysis::{Analysis, CallCount, FileView, InstalledGems};

use crate::config::Severities;
use crate::finding::{Finding, ReportedFile, is_template};
use crate::gems::Bundle;
use crate::inventory::Inventory;
use crate::warm::{Held, Replacements};
use crate::{Project, ProjectError, Result, files};

/// The analysis of a whole project, and the files to report on. No later change reaches it.
pub struct Workspace {
    pub(crate) project: Arc<Project>,
    pub(crate) analysis: Arc<Analysis>,
    pub(crate) reported: Vec<ReportedFile>,
    pub(crate) held: Arc<Held>,
    pub(crate) inventory: Arc<Inventory>,
    pub(crate) bundle: Arc<Bundle>,
    /// What the disk has for the files that have unsaved text.
    pub(crate) saved: Replacements,
}

impl Workspace {
    /// The project, with the warnings from loading it.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// What was inferred, for all files.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The files to report on, sorted by path.
    pub fn reported(&self) -> &[ReportedFile] {
        &self.reported
    }

    /// The reported files, but for the templates of generators, on which no rule runs.
    pub fn checked(&self) -> impl Iterator<Item = &ReportedFile> {
        self.reported.iter().filter(|file| !is_template(&self.analysis, file))
    }

    /// How many calls these files have, and how many of them could be judged.
    pub fn call_count<'a>(&self, files: impl Iterator<Item = &'a ReportedFile>) -> CallCount {
        files.filter_map(|file| self.view(file)).map(FileView::call_count).sum()
    }

    /// What was inferred for `file`, unless it could not be read.
    pub fn view(&self, file: &ReportedFile) -> Option<FileView<'_>> {
        self.analysis.file(&file.key)
    }

    /// What was inferred for the one path that was named. It fails unless that is readable Ruby.
    pub fn only_file(&self) -> Result<FileView<'_>> {
        let named = self.project.named.first();
        let refuse = |cause: &str| ProjectError::Unreadable {
            path: named.map_or(&self.project.root, |it| &it.spelling).clone(),
            cause: io::Error::other(cause),
        };
        let is_file = named.is_some_and(|named| !named.found.real.is_dir());
        let file = self.reported.first().filter(|_| is_file);
        let file = file.ok_or_else(|| refuse("it is a folder"))?;
        if files::is_signature(Path::new(&file.key)) {
            return Err(refuse("it is RBS, which has no expressions"));
        }
        self.view(file).ok_or_else(|| refuse(file.fault.as_deref().unwrap_or_default()))
    }

    /// The reported file at `path`, by any of its names.
    pub fn file_at(&self, path: &Path) -> Option<&ReportedFile> {
        let real = files::real(&self.project.cwd.join(path));
        self.reported.iter().find(|file| file.real == real)
    }

    /// The absolute path of a file of the analysis.
    pub fn path_of(&self, key: &str) -> PathBuf {
        files::normalize(&self.project.root.join(files::unslashed(key)))
    }

    /// Where the project's tests are, or would be, those of a monorepo's parts included.
    pub fn test_paths(&self) -> Vec<PathBuf> {
        self.analysis.settings().test_paths.iter().map(|key| self.path_of(key)).collect()
    }

    /// The gems that were read.
    pub fn installed_gems(&self) -> &InstalledGems {
        &self.bundle.installed
    }

    /// The diagnostics of the reported files whose rules are on, by path and position.
    pub fn findings(&self) -> Vec<Finding<'_>> {
        let severities = &Severities::new(&self.project.config);
        self.analysis.judge(self.reported.iter().map(|file| file.key.as_str()));
        self.reported.iter().flat_map(|file| self.graded(file, severities)).collect()
    }

    /// The [`findings`](Self::findings), and the uses of what the project had `before` and has lost.
    pub(crate) fn findings_after(&self, before: &Self) -> Vec<Finding<'_>> {
        let (severities, mut findings) = (Severities::new(&self.project.config), self.findings());
        let known: HashMap<_, _> = findings
            .iter()
            .zip(0..)
            .map(|(it, at)| ((it.file.key.as_str(), it.start), at))
            .collect();
        for file in &self.reported {
            for diagnostic in
                self.view(file).into_iter().flat_map(|it| it.left_behind(&before.analysis))
            {
                let Some(severity) =
                    severities.of(diagnostic.rule, || self.project.is_test(&file.key))
                else {
                    continue;
                };
                let stale = Finding::new(file, severity, diagnostic);
                match known
                    .get(&(file.key.as_str(), stale.start))
                    .map(|&at: &usize| &mut findings[at])
                {
                    Some(finding) if finding.severity < severity => *finding = stale,
                    Some(_) => {}
                    None => findings.push(stale),
                }
            }
        }
        findings.sort_by_key(|it| (&it.file.path, it.start));
        findings
    }

    /// Those of one file.
    pub fn findings_in<'a>(&'a self, file: &'a ReportedFile) -> Vec<Finding<'a>> {
        self.graded(file, &Severities::new(&self.project.config)).collect()
    }

    fn graded<'a>(
        &'a self,
        file: &'a ReportedFile,
        severities: &Severities,
    ) -> impl Iterator<Item = Finding<'a>> {
        let found = self.view(file).map(FileView::diagnostics).into_iter().flatten();
        let is_test = || self.project.is_test(&file.key);
        let found = found
            .filter_map(move |it| Some(Finding::new(file, severities.of(it.rule, is_test)?, it)));
        found.chain(Finding::unreadable(file))
    }
}
