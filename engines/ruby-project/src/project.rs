//! Which project a command is about: its config, its root and its settings.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rigor_core::Root;
use rigor_ruby_analysis::RubyVersion;

use crate::config::{self, Config, PathEntry};
use crate::error::did_you_mean;
use crate::files::{self, Found};
use crate::pinned::Pin;
use crate::{Buffer, ProjectError, ReportedFile, Result, baseline, gems, layout};

/// A project that has been located, but whose source has not been read.
#[derive(Debug)]
pub struct Project {
    pub(crate) cwd: PathBuf,
    pub(crate) root: PathBuf,
    /// Nothing outside this is read.
    pub(crate) bounds: Root,
    pub(crate) config: Config,
    pub(crate) config_file: Option<PathBuf>,
    /// The file that names the target Ruby.
    pub(crate) ruby_file: Option<PathBuf>,
    /// Why another Ruby stands in for the one that it names.
    pub(crate) ruby_fault: Option<String>,
    /// False if nothing marks the root as a project's, so that only the named paths belong to it.
    pub(crate) marked: bool,
    pub(crate) named: Vec<Named>,
    /// Whether the whole project is reported on, though paths are named.
    pub(crate) reports_all: bool,
    pub(crate) is_single_use: bool,
    pub(crate) buffers: Vec<Buffer>,
    /// Absolute paths to read without reporting on them.
    pub(crate) background: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

/// A path that the user asked about.
#[derive(Debug)]
pub(crate) struct Named {
    /// As the user wrote it.
    pub(crate) spelling: PathBuf,
    pub(crate) found: Found,
}

impl Project {
    /// The files that mark the top of a project, beside `.git`.
    pub const MARKERS: [&str; 3] = [config::FILE_NAMES[0], config::FILE_NAMES[1], "Gemfile"];

    /// Locates the project of `paths`, or of `cwd` if there are none.
    ///
    /// Relative paths count from `cwd`. With a `buffer` and no `paths`, the buffer's file is named.
    pub fn open(
        cwd: &Path,
        config: Option<&Path>,
        paths: &[PathBuf],
        buffer: Option<Buffer>,
    ) -> Result<Self> {
        Self::open_within(&Root::default(), cwd, config, paths, buffer)
    }

    /// Like [`open`](Self::open), for a project that may read nothing outside `bounds`.
    ///
    /// A path that is named or configured must lie inside. What a search meets outside is skipped.
    pub fn open_within(
        bounds: &Root,
        cwd: &Path,
        config: Option<&Path>,
        paths: &[PathBuf],
        buffer: Option<Buffer>,
    ) -> Result<Self> {
        let cwd = files::real(cwd);
        let given = paths.iter().chain(buffer.as_ref().map(|it| &it.path)).map(PathBuf::as_path);
        for path in given.chain(config).chain([cwd.as_path()]) {
            bounds.check(&files::normalize(&cwd.join(path)))?;
        }
        let named = name(&cwd, paths, buffer.as_ref())?;
        let targets: Vec<_> = named.iter().map(|it| it.found.path.as_path()).collect();
        let start = files::real(files::common_folder(&targets).unwrap_or(&cwd));

        let file = match config {
            Some(file) => Some(files::normalize(&cwd.join(file))),
            None => config::discover(&cwd, bounds).or_else(|| config::discover(&start, bounds)),
        };
        // The config itself may be a link to a shared file, and still belongs to its folder.
        let file = file.and_then(|file| Some(files::real(file.parent()?).join(file.file_name()?)));
        let mut warnings = Vec::new();
        let config = match &file {
            Some(file) => config::read(file, &cwd, bounds, &mut warnings)?,
            None => {
                warnings.extend(config::discover(&cwd, &Root::default()).map(|it| unread(&it)));
                Config::default()
            }
        };

        let configured = file.as_deref().and_then(|file| root_of(file, &config));
        let marked = configured.or_else(|| start.ancestors().find(|folder| is_marked(folder)));
        // Of a project that is larger than the bounds, only the part inside them is seen.
        let widest = || start.ancestors().take_while(|folder| bounds.contains(folder)).last();
        let marked = marked.and_then(|it| if bounds.contains(it) { Some(it) } else { widest() });
        let mut project = Self {
            root: marked.unwrap_or_else(|| loose_root(&start, &cwd)).into(),
            marked: marked.is_some(),
            bounds: bounds.clone(),
            cwd,
            ruby_file: file.clone().filter(|_| config.target_ruby.is_some()),
            ruby_fault: None,
            config_file: file,
            config,
            named,
            reports_all: false,
            is_single_use: false,
            buffers: Vec::from_iter(buffer),
            background: Vec::new(),
            warnings,
        };
        if project.config.target_ruby.is_none() {
            project.config.target_ruby = project.pinned_ruby();
        }
        Ok(project)
    }

    /// Adds unsaved text. Its file is part of the project, whatever the config says.
    pub fn overlay(&mut self, buffer: Buffer) {
        self.buffers.push(buffer);
    }

    /// Whether each named path has unsaved text.
    pub fn names_only_buffers(&self) -> bool {
        let unsaved = || self.buffers.iter().map(|it| files::real(&self.cwd.join(&it.path)));
        self.named.iter().all(|named| unsaved().any(|real| real == named.found.real))
    }

    /// Whether `file` is one of the named paths, or lies under one.
    pub fn names(&self, file: &ReportedFile) -> bool {
        let path = files::normalize(&self.root.join(files::unslashed(&file.key)));
        let found = Found { path, real: file.real.clone(), fault: None };
        self.named.iter().any(|named| named.show(&found).is_some())
    }

    /// Has the whole project reported on, beside the named paths.
    pub fn report_all(&mut self) {
        self.reports_all = true;
    }

    /// Says that no later load, and no earlier state, will start from this one. It then takes less
    /// time and memory.
    pub fn use_once(&mut self) {
        self.is_single_use = true;
    }

    /// Has `path` read too, without reporting on it.
    pub fn also_read(&mut self, path: &Path) -> Result<()> {
        let absolute = files::normalize(&self.cwd.join(path));
        self.bounds.check(&absolute)?;
        if !absolute.exists() {
            return Err(not_found(path, &absolute));
        }
        self.background.push(absolute);
        Ok(())
    }

    /// The folder that the paths of a baseline count from.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the project's signatures are, or would be.
    pub fn signature_paths(&self) -> Vec<PathBuf> {
        self.paths_or(self.config.signature_paths.as_deref(), &["sig"])
    }

    /// Where the project's tests are, or would be.
    pub fn test_paths(&self) -> Vec<PathBuf> {
        self.paths_or(self.config.test_paths.as_deref(), &layout::TEST_FOLDERS)
    }

    /// The baseline that the config names.
    pub fn configured_baseline(&self) -> Option<&Path> {
        self.config.baseline.as_ref()?.as_deref()
    }

    /// Where the baseline is kept: at `chosen`, else where the config says, else in the root.
    pub fn baseline_path(&self, chosen: Option<&Path>) -> PathBuf {
        match chosen.or(self.configured_baseline()) {
            Some(path) => files::normalize(&self.cwd.join(path)),
            None => self.root.join(baseline::FILE_NAME),
        }
    }

    /// The absolute `path` as the user would write it: relative, unless it is far away.
    pub fn nearby(&self, path: &Path) -> PathBuf {
        let both_inside = self.cwd.starts_with(&self.root) && path.starts_with(&self.root);
        if both_inside || path.starts_with(&self.cwd) {
            files::relative(path, &self.cwd)
        } else {
            path.to_owned()
        }
    }

    /// [`nearby`](Self::nearby), as text.
    pub fn shown(&self, path: &Path) -> String {
        files::slashed(&self.nearby(path))
    }

    /// What the user should know, though it did not stop the run.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How the analysis and the baseline name the absolute `path`.
    pub(crate) fn key(&self, path: &Path) -> String {
        files::slashed(&files::relative(path, &self.root))
    }

    pub(crate) fn target_ruby(&self) -> RubyVersion {
        self.config.target_ruby.unwrap_or_default()
    }

    /// Whether the file `key` lies among the tests.
    pub(crate) fn is_test(&self, key: &str) -> bool {
        let file = files::normalize(&self.root.join(files::unslashed(key)));
        self.test_paths().iter().any(|tests| file.starts_with(tests))
            || layout::test_folder(key, &self.root).is_some()
    }

    fn paths_or(&self, entries: Option<&[PathEntry]>, defaults: &[&str]) -> Vec<PathBuf> {
        match entries {
            Some(entries) => entries.iter().map(PathEntry::path).collect(),
            None => defaults.iter().map(|name| self.root.join(name)).collect(),
        }
    }

    fn pinned_ruby(&mut self) -> Option<RubyVersion> {
        let Pin { file, version, problem, .. } = Pin::find(&self.root, &self.bounds)?;
        self.ruby_fault = problem.map(|problem| {
            let file = self.shown(&file);
            format!("{file}: {problem}. Checking for Ruby {version}; set `target_ruby` to choose")
        });
        self.warnings.extend(self.ruby_fault.clone());
        self.ruby_file = Some(file);
        Some(version)
    }
}

impl Named {
    /// The path of `file` as it follows from this one's spelling. `None` if it lies elsewhere.
    pub(crate) fn show(&self, file: &Found) -> Option<String> {
        let rest = file.path.strip_prefix(&self.found.path);
        let mut shown = self.spelling.clone();
        shown.extend(rest.or_else(|_| file.real.strip_prefix(&self.found.real)).ok()?);
        Some(files::slashed(&shown))
    }
}

/// The warning about a path of the project that the bounds have kept out.
pub(crate) fn unread(path: &Path) -> String {
    format!("{} was not read: it is outside the server's root, which --root sets", path.display())
}

fn name(cwd: &Path, paths: &[PathBuf], buffer: Option<&Buffer>) -> Result<Vec<Named>> {
    if let Some(Buffer { path, .. }) = buffer.filter(|it| cwd.join(&it.path).is_dir()) {
        let cause = io::Error::other("it is a folder, and unsaved text stands in for a file");
        return Err(ProjectError::Unreadable { path: path.clone(), cause });
    }
    let unsaved = buffer.map(|buffer| files::real(&cwd.join(&buffer.path)));
    let paths = match buffer {
        Some(buffer) if paths.is_empty() => std::slice::from_ref(&buffer.path),
        _ => paths,
    };
    let named = paths.iter().map(|path| {
        let found = Found::at(&files::normalize(&cwd.join(path)));
        // A path that we may not look at is reported as unreadable, later.
        let missing = path.as_os_str().is_empty() || matches!(found.real.try_exists(), Ok(false));
        if missing && unsaved.as_ref() != Some(&found.real) {
            return Err(not_found(path, &found.path));
        }
        let spelling = files::normalize(path);
        Ok(Named { spelling, found })
    });
    let named: Vec<_> = named.collect::<Result<_>>()?;
    let language = |it: &Named| files::other_language(&it.found.path);
    match named.first().and_then(language) {
        Some(first) if named.iter().all(|it| language(it).is_some()) => {
            Err(ProjectError::NotRuby { path: paths[0].clone(), language: first })
        }
        _ => Ok(named),
    }
}

fn not_found(spelling: &Path, absolute: &Path) -> ProjectError {
    let siblings = absolute.parent().and_then(|it| fs::read_dir(it).ok());
    let siblings = siblings.into_iter().flatten().flatten();
    let mut names: Vec<_> = siblings.flat_map(|it| it.file_name().into_string()).collect();
    names.sort();
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let guess = did_you_mean(&name, names.iter().filter(|it| **it != name));
    let end = if guess.is_empty() { "." } else { &guess };
    ProjectError::PathNotFound {
        path: spelling.to_owned(),
        hint: format!("Relative paths count from the working directory{end}"),
    }
}

/// The config's folder, unless the file is only a set of options that is kept somewhere else.
fn root_of<'a>(file: &'a Path, config: &Config) -> Option<&'a Path> {
    let folder = file.parent()?;
    let holds_paths = |paths: &Vec<PathEntry>| paths.iter().all(|it| it.path().starts_with(folder));
    let is_at_home = config::FILE_NAMES.iter().any(|name| file.ends_with(name))
        || config.paths.as_ref().is_some_and(holds_paths);
    is_at_home.then_some(folder)
}

fn is_marked(folder: &Path) -> bool {
    folder.join("Gemfile").is_file() || folder.join(".git").exists()
}

/// Where to look for `sig/` and the like when the project is only the named paths.
fn loose_root<'a>(start: &'a Path, cwd: &'a Path) -> &'a Path {
    if !start.starts_with(cwd) {
        return start;
    }
    let looks_like_root = |folder: &&Path| {
        folder.join("sig").is_dir()
            || folder.join(".ruby-version").is_file()
            || !gems::gemspecs(folder).is_empty()
    };
    let mut below_cwd = start.ancestors().take_while(|folder| *folder != cwd);
    below_cwd.find(looks_like_root).unwrap_or(cwd)
}
