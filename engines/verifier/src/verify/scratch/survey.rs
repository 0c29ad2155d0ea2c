//! Finds what to copy, before anything is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::paths::resolved;

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 1 << 30;
/// These hold devices and views of the kernel, and no data to copy.
const SYSTEM: [&str; 3] = ["/dev", "/proc", "/sys"];
/// The extensions of code, which needs the files around it.
const CODE: &str = "bash cjs clj cs csproj cts dart dll ex exs fsx go groovy jar java jl js jsx kts \
    lua mjs mts node phar php pl ps1 py pyc pyz r rb ru sh so swift ts tsx wasm zsh";

#[derive(Default)]
pub(super) struct Survey {
    pub(super) work: PathBuf,
    /// The working folder, and the data outside it that its server is given or is led to.
    pub(super) roots: Vec<PathBuf>,
    /// All that is in the roots, parents first.
    pub(super) entries: BTreeSet<PathBuf>,
    /// What would have been a root, had it been readable and within the limits.
    pub(super) left_out: Vec<PathBuf>,
    /// Where the arguments and variables of the server lead, if they are paths.
    named: Vec<PathBuf>,
    bytes: u64,
}

impl Survey {
    /// `values` are the server's arguments, and the variables that it is said to need.
    pub(super) fn of<'a>(work: &Path, values: impl Iterator<Item = &'a str>) -> io::Result<Self> {
        let mut survey = Self { work: work.canonicalize()?, ..Self::default() };
        let mut wanted = survey.add(survey.work.clone())?;
        survey.named = values.map(|value| resolved(&survey.work.join(value))).collect();
        wanted.extend(survey.named.iter().filter(|path| is_data(path)).cloned());

        while let Some(path) = wanted.pop() {
            let is_known = survey.has(&path) || survey.left_out.contains(&path);
            if is_known || SYSTEM.iter().any(|folder| path.starts_with(folder)) {
                continue;
            }
            match survey.add(path.clone()) {
                Ok(more) => wanted.extend(more),
                Err(_) => survey.left_out.push(path),
            }
        }
        Ok(survey)
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }

    /// The first copied folder that the server is given, other than its working folder.
    pub(super) fn given_folder(&self) -> Option<&Path> {
        let is_given = |path: &&PathBuf| **path != self.work && self.has(path) && path.is_dir();
        self.named.iter().find(is_given).map(PathBuf::as_path)
    }

    /// The file in `folder` that is likeliest to be data: not hidden, not the server's own, not
    /// empty, and preferably a text.
    pub(super) fn data_file(&self, folder: &Path) -> Option<&Path> {
        let inner = self.entries.iter().filter(|path| !self.named.contains(path));
        let inner = inner.filter_map(|path| path.strip_prefix(folder).ok()?.to_str());
        let shown = inner.filter(|path| !path.starts_with('.') && !path.contains("/."));
        let ranked = shown.filter_map(|path| {
            let metadata = folder.join(path).metadata().ok().filter(fs::Metadata::is_file)?;
            Some((metadata.len() == 0, path.matches('/').count(), !path.ends_with(".txt"), path))
        });
        ranked.min().map(|(.., path)| Path::new(path))
    }

    /// Adds all of `root` or none of it, and returns where its links and git's pointers lead.
    fn add(&mut self, root: PathBuf) -> io::Result<Vec<PathBuf>> {
        let (mut entries, mut bytes, mut leads) = (vec![root.clone()], self.bytes, Vec::new());
        let walk = root.exists().then(|| WalkDir::new(&root)).into_iter();
        for entry in walk.flat_map(|walk| walk.into_iter().filter_entry(|it| !self.has(it.path())))
        {
            let entry = entry?;
            bytes += if entry.file_type().is_file() { entry.metadata()?.len() } else { 0 };
            if self.entries.len() + entries.len() > MAX_ENTRIES || bytes > MAX_BYTES {
                let limit = format!("{MAX_ENTRIES} files or {} GiB", MAX_BYTES >> 30);
                return Err(io::Error::other(format!("it holds more than {limit}")));
            }
            leads.extend(lead(&entry));
            entries.push(entry.into_path());
        }
        self.entries.extend(entries);
        self.roots.push(root);
        self.bytes = bytes;
        Ok(leads)
    }
}

/// A file by which a worktree or a submodule finds its repository, or the other way round.
pub(super) fn is_git_pointer(path: &Path) -> bool {
    let is_in_git = || path.with_file_name("HEAD").is_file();
    let is_named = path.ends_with(".git")
        || (path.ends_with("commondir") || path.ends_with("gitdir")) && is_in_git();
    is_named && path.is_file()
}

fn lead(entry: &walkdir::DirEntry) -> Option<PathBuf> {
    let (path, folder) = (entry.path(), entry.path().parent()?);
    if entry.path_is_symlink() {
        let target = resolved(&folder.join(fs::read_link(path).ok()?));
        let is_wanted = match target.metadata() {
            Ok(metadata) => metadata.is_dir() || metadata.is_file() && !is_program(&metadata),
            Err(_) => target.parent()?.exists(),
        };
        return is_wanted.then_some(target);
    }
    // `gitdir` leads from a repository to its other worktrees, which are not this server's.
    let is_pointer = is_git_pointer(path) && !path.ends_with("gitdir");
    let text = is_pointer.then(|| fs::read_to_string(path).ok())??;
    let target = text.strip_prefix("gitdir: ").unwrap_or(&text).trim_end();
    folder.join(target).canonicalize().ok()
}

/// A folder, or a file that is not code. One that is yet to be made needs an extension: `/api` is a route.
fn is_data(path: &Path) -> bool {
    let extension = path.extension().and_then(|it| it.to_str());
    let is_code =
        CODE.split(' ').any(|code| extension.is_some_and(|it| it.eq_ignore_ascii_case(code)));
    // Some drives mark every file executable, but `python3.12` is a program.
    let is_lettered = extension.is_some_and(|it| it.starts_with(char::is_alphabetic));
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => true,
        Ok(metadata) => metadata.is_file() && !is_code && (is_lettered || !is_program(&metadata)),
        Err(_) => is_lettered && !is_code && path.parent().is_some_and(Path::is_dir),
    }
}

/// An interpreter finds its library from where it really is, so it is not copied.
fn is_program(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    !metadata.is_file()
}
