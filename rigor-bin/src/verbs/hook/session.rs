//! What one conversation's hooks remember, in the user's cache folder.
//!
//! Hooks may run at once. So no file here is ever edited: each is written whole, and then removed.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs, process};

use hmac_sha256::Hash as Sha256;
use rigor_core::{Error, Replacement, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::event::{Action, Event};
use super::texts::Texts;

/// A conversation that has written nothing for this long is forgotten.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// How the name of a finished edit's file starts. Its time follows.
const EDIT: &str = "edit-";

pub(super) struct Session {
    folder: PathBuf,
    subagent: String,
}

/// How things stood before a call that has not ended yet.
#[derive(Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) texts: Texts,
    /// For a shell command: the commit that has the files which `texts` lacks.
    pub(super) commit: Option<String>,
}

impl Session {
    pub(super) fn of(event: &Event) -> Result<Self> {
        let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os);
        let mut caches =
            named.map(PathBuf::from).chain(env::home_dir().map(|it| it.join(".cache")));
        let cache = (caches.find(|cache| cache.is_absolute()))
            .ok_or_else(|| Error::usage("there is no cache folder", "Set XDG_CACHE_HOME."))?;
        let folder = cache.join("rigor/hooks").join(file_name(&event.session));
        Ok(Self { folder, subagent: event.subagent.clone() })
    }

    /// Notes that the agent goes by this id.
    pub(super) fn remember_id(&self, id: &str) -> Result<()> {
        self.write(&self.ids_of(&self.subagent).join(file_name(id)), &())
    }

    /// A subagent that has no id of its own works under those of the main agent.
    pub(super) fn has_id(&self, id: &str) -> bool {
        let own = Some(self.ids_of(&self.subagent)).filter(|folder| folder.exists());
        own.unwrap_or_else(|| self.ids_of("")).join(file_name(id)).exists()
    }

    pub(super) fn begin(&self, action: &Action, pending: &Pending) -> Result<()> {
        self.write(&self.pending(action), pending)
    }

    /// What [`begin`](Self::begin) was given. Of two hooks that answer one event, only one gets it.
    pub(super) fn end(&self, action: &Action) -> Result<Option<Pending>> {
        take(&self.pending(action))
    }

    /// Keeps what an edit has replaced, until the agent stops.
    pub(super) fn record(&self, earlier: &Texts) -> Result<()> {
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        self.write(&self.folder.join(format!("{EDIT}{time:020}-{}", process::id())), earlier)
    }

    /// Each edited file as it was before its first edit since the agent last stopped.
    pub(super) fn originals(&self) -> Result<Texts> {
        self.fold_edits(read)
    }

    pub(super) fn take_originals(&self) -> Result<Texts> {
        let mut originals = self.fold_edits(take)?;
        originals.keep_changed();
        Ok(originals)
    }

    fn fold_edits(&self, get: fn(&Path) -> Result<Option<Texts>>) -> Result<Texts> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let edits = entries.filter(|it| it.file_name().to_string_lossy().starts_with(EDIT));
        let mut edits: Vec<_> = edits.map(|it| it.path()).collect();
        edits.sort();
        let mut originals = Texts::default();
        for edit in edits.iter().rev() {
            originals.0.extend(get(edit)?.unwrap_or_default().0);
        }
        Ok(originals)
    }

    fn ids_of(&self, subagent: &str) -> PathBuf {
        self.folder.join(format!("ids-{}", file_name(subagent)))
    }

    fn pending(&self, action: &Action) -> PathBuf {
        self.folder.join(format!("pending-{}", file_name(&format!("{} {action:?}", self.subagent))))
    }

    fn write(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        if !self.folder.exists() {
            self.forget_old_sessions();
        }
        let bytes = postcard::to_allocvec(value).map_err(Error::internal)?;
        Replacement::stage_private(path, &bytes).and_then(Replacement::commit).map_err(at(path))
    }

    fn forget_old_sessions(&self) {
        let sessions = self.folder.parent().and_then(|it| fs::read_dir(it).ok());
        for session in sessions.into_iter().flatten().flatten() {
            let written = session.metadata().and_then(|it| it.modified());
            if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME)) {
                // Another hook may be at it too, and the next new session tries again.
                _ = fs::remove_dir_all(session.path());
            }
        }
    }
}

/// A file that another version of Rigor wrote counts as missing.
fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    Ok(unless_missing(fs::read(path), path)?.and_then(|bytes| postcard::from_bytes(&bytes).ok()))
}

fn take<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let value = read(path)?;
    Ok(unless_missing(fs::remove_file(path), path)?.and(value))
}

fn unless_missing<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(at(path)),
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}

/// A client's ids and commands may hold anything.
fn file_name(text: &str) -> String {
    Sha256::hash(text.as_ref()).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}
