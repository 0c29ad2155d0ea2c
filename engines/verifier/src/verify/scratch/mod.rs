//! A local server's scratch folder: a copy of its files, with a home and a temporary folder.
//!
//! Copies sit at their whole original path under a mirror folder, so relative paths between them
//! hold. The first copy becomes a template, and each trial gets a new copy of that at the same path.

mod launch;
mod paths;
mod survey;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

pub(super) use self::launch::{Launch, Network};
use self::paths::normalized;
pub(super) use self::paths::resolved;
use self::survey::Survey;
use super::arguments::Site;
use super::watch::{Files, Labels};
#[cfg(unix)]
use crate::children::Watchdog;
use crate::text::words;
use crate::{Result, VerifierError, printable};

/// Removes the folder `$1` if Rigor dies, and again once the server has been ended.
#[cfg(unix)]
const REMOVE_FOLDER: &str = r#"read -r _; rm -rf "$1"; sleep 2; chmod -R u+rwx "$1"; rm -rf "$1""#;

const NEW_FILE: &str = "rigor-new.txt";

pub(super) struct Scratch {
    survey: Survey,
    labels: Arc<Labels>,
    pristine: Option<Files>,
    _folder: TempDir,
    #[cfg(unix)]
    _watchdog: Watchdog,
}

impl Scratch {
    /// Copies `work`, and whatever data outside it is named by `values` or reached by its links.
    pub(super) fn copy<'a>(work: &Path, values: impl Iterator<Item = &'a str>) -> Result<Self> {
        let survey = Survey::of(work, values).map_err(|cause| failure(work, cause))?;
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.prefix("rigor-").tempdir();
        let folder = folder.map_err(|cause| failure(&std::env::temp_dir(), cause))?;
        let base = folder.path().canonicalize().map_err(|cause| failure(folder.path(), cause))?;
        let mirror = PathBuf::from("files");
        let labels = Labels {
            root: base.join("scratch"),
            template: base.join("template"),
            work: paths::under(&mirror, &survey.work),
            mirror,
            home: "home".into(),
            temporary: "tmp".into(),
        };
        let scratch = Self {
            survey,
            labels: Arc::new(labels),
            pristine: None,
            _folder: folder,
            #[cfg(unix)]
            _watchdog: Watchdog::start(REMOVE_FOLDER, &base)
                .map_err(|cause| failure(&base, cause))?,
        };
        for folder in [scratch.home(), scratch.temporary()] {
            fs::create_dir_all(&folder).map_err(|cause| failure(&folder, cause))?;
        }
        for path in &scratch.survey.entries {
            scratch.copy_original(path).map_err(|cause| failure(path, cause))?;
        }
        Ok(scratch)
    }

    /// Makes the scratch folder, as it is now, what every `restore` brings back.
    pub(super) fn keep_as_template(&self) -> Result<()> {
        fs::rename(self.root(), &self.labels.template).map_err(|cause| failure(self.root(), cause))
    }

    /// Replaces the scratch folder with a new copy, and compares that with the previous one's start.
    pub(super) fn restore(&mut self) -> Result<()> {
        let files = self.copy_template().map_err(|cause| failure(self.root(), cause))?;
        match self.pristine.replace(files.clone()) {
            Some(previous) if !previous.is_copy_of(&files) => {
                Err(failure(&self.labels.template, "it has changed since it was made"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn pristine(&self) -> Files {
        self.pristine.clone().unwrap_or_default()
    }

    pub(super) fn files(&self) -> Result<Files> {
        self.pristine().again().map_err(|cause| failure(self.root(), cause))
    }

    pub(super) fn root(&self) -> &Path {
        &self.labels.root
    }

    /// `text`, with each absolute path to something that was copied leading to the copy.
    pub(super) fn relocate(&self, text: &str) -> String {
        // A whole path may reach the original by another name.
        let path = Some(Path::new(text)).filter(|path| path.is_absolute());
        match path.and_then(|path| self.copy_of(path)) {
            Some(copy) if text.ends_with('/') => format!("{}/", copy.display()),
            Some(copy) => copy.display().to_string(),
            None => paths::replace_roots(text, &self.survey.roots, |root| self.mirrored(root)),
        }
    }

    /// The place that `text` names, if it is a path that leads to something that was not copied.
    pub(super) fn leads_outside(&self, text: &str) -> Option<String> {
        let path = resolved(&self.survey.work.join(text.strip_prefix("file://").unwrap_or(text)));
        let folder = path.parent().filter(|folder| folder.parent().is_some());
        let is_real = folder.is_some_and(Path::exists) || folder.is_none() && path.exists();
        (is_real && !self.survey.has(&path)).then(|| shown(&path))
    }

    /// What the server was given or can reach by a link, but could not be copied.
    pub(super) fn left_out(&self) -> Vec<String> {
        self.survey.left_out.iter().map(|path| shown(path)).collect()
    }

    /// Paths for generated arguments: in the folders that the server is given, and then in its own.
    pub(super) fn sites(&self) -> Vec<Site> {
        let site = |folder: &Path, prefix: &Path| {
            let spelled = |path: &Path| prefix.join(path).to_string_lossy().into_owned();
            Site {
                file: self.survey.data_file(folder).map(spelled),
                folder: if prefix == "" { ".".into() } else { prefix.to_string_lossy().into() },
                new_file: spelled(Path::new(NEW_FILE)),
            }
        };
        let work = &self.survey.work;
        let given = self.survey.given_folder().map(|folder| site(folder, folder));
        given.into_iter().chain([site(work, Path::new("")), site(work, work)]).collect()
    }

    /// A word of the first site's file, for a tool to search for or to replace.
    pub(super) fn word(&self) -> Option<String> {
        let folder = self.survey.given_folder().unwrap_or(&self.survey.work);
        let (file, mut start) = (folder.join(self.survey.data_file(folder)?), Vec::new());
        fs::File::open(file).ok()?.take(4096).read_to_end(&mut start).ok()?;
        let is_plain = |word: &&str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        words(&String::from_utf8_lossy(&start)).find(is_plain).map(str::to_owned)
    }

    pub(super) fn describe(&self) -> Vec<String> {
        let copies = self.survey.roots.iter().map(|root| format!("a copy of {}", shown(root)));
        copies.chain(["the server's own home and temporary folders".into()]).collect()
    }

    fn work(&self) -> PathBuf {
        self.root().join(&self.labels.work)
    }

    fn home(&self) -> PathBuf {
        self.root().join(&self.labels.home)
    }

    fn temporary(&self) -> PathBuf {
        self.root().join(&self.labels.temporary)
    }

    fn mirrored(&self, original: &Path) -> PathBuf {
        paths::under(&self.root().join(&self.labels.mirror), original)
    }

    /// A last link is kept if it was copied: a virtual environment's `python` counts on its name.
    fn copy_of(&self, path: &Path) -> Option<PathBuf> {
        let named = path.parent().zip(path.file_name()).map(|(up, name)| resolved(up).join(name));
        let original = named.into_iter().chain([resolved(path)]).find(|it| self.survey.has(it));
        original.map(|original| self.mirrored(&original))
    }

    fn copy_original(&self, path: &Path) -> io::Result<()> {
        let (copy, folder) = (self.mirrored(path), path.parent().unwrap_or(path));
        fs::create_dir_all(self.mirrored(folder))?;
        if let Ok(target) = fs::read_link(path) {
            let whole = folder.join(&target);
            let is_direct = target.is_relative() && self.survey.has(&normalized(&whole));
            let target = if is_direct { target } else { self.copy_of(&whole).unwrap_or(whole) };
            return link(&target, &copy);
        }
        match copy_entry(path, &copy) {
            // The target of a dangling link, or a file that has gone since the survey.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            Ok(()) if survey::is_git_pointer(path) => {
                fs::write(&copy, self.relocate_pointer(&fs::read_to_string(path)?))
            }
            outcome => outcome,
        }
    }

    fn relocate_pointer(&self, text: &str) -> String {
        let (prefix, path) = text.split_at(if text.starts_with("gitdir: ") { 8 } else { 0 });
        format!("{prefix}{}\n", self.relocate(path.trim_end()))
    }

    fn copy_template(&self) -> io::Result<Files> {
        if self.root().exists() {
            fs::remove_dir_all(self.root())?;
        }
        for entry in WalkDir::new(&self.labels.template) {
            let path = entry?.into_path();
            let inner = path.strip_prefix(&self.labels.template).map_err(io::Error::other)?;
            match fs::read_link(&path) {
                Ok(target) => link(&target, &self.root().join(inner))?,
                Err(_) => copy_entry(&path, &self.root().join(inner))?,
            }
        }
        Files::pristine(self.labels.clone())
    }
}

/// Times are kept, since build tools and interpreters redo their work for a file that looks new.
fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = fs::symlink_metadata(from)?;
    if metadata.is_dir() {
        fs::create_dir_all(to)?;
    } else if metadata.is_file() {
        let mut copy = fs::File::create(to)?;
        io::copy(&mut fs::File::open(from)?, &mut copy)?;
        copy.set_modified(metadata.modified()?)?;
        copy.set_permissions(metadata.permissions())?;
    }
    Ok(())
}

fn link(target: &Path, at: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    #[cfg(windows)]
    match at.parent().unwrap_or(at).join(target).is_dir() {
        true => std::os::windows::fs::symlink_dir(target, at),
        false => std::os::windows::fs::symlink_file(target, at),
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

fn failure(path: &Path, problem: impl ToString) -> VerifierError {
    VerifierError::NoScratchCopy { path: shown(path), problem: printable(&problem.to_string()) }
}
