//! What a guarded verb would change, and the writing of it.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::gate::Refusal;
use crate::{Error, Replacement, Result, Root, RootError};

/// The files that a guarded verb would create, change or remove, and its other steps.
///
/// The same arguments in the same world must give the same plan, or its digest will not match:
/// keep the time and other chance values out of it.
#[derive(Debug)]
pub struct Plan<Prepared = ()> {
    pub(crate) summary: String,
    pub(crate) changes: Vec<Change>,
    /// Each path named so far, so that only a repeated one costs a search of `changes`.
    named: HashSet<PathBuf>,
    pub(crate) steps: Vec<String>,
    pub(crate) advice: Option<String>,
    pub(crate) prepared: Prepared,
}

/// One file of a [`Plan`].
#[derive(Debug)]
pub struct Change {
    path: PathBuf,
    pub(crate) before: Option<Vec<u8>>,
    pub(crate) after: Option<Vec<u8>>,
    /// What is shown in place of each.
    excerpts: [Option<Vec<u8>>; 2],
}

/// What happens to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The file is new.
    Create,
    /// The file's contents are replaced.
    Change,
    /// The file is deleted.
    Remove,
}

impl Plan {
    /// An empty plan. `summary` is the sentence that the user is asked to agree to.
    pub fn new(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            changes: Vec::new(),
            named: HashSet::new(),
            steps: Vec::new(),
            advice: None,
            prepared: (),
        }
    }

    /// Carries a value, such as the finished report, from `plan` to `apply`.
    pub fn with<Prepared>(self, prepared: Prepared) -> Plan<Prepared> {
        let Self { summary, changes, named, steps, advice, prepared: () } = self;
        Plan { summary, changes, named, steps, advice, prepared }
    }
}

impl<Prepared> Plan<Prepared> {
    /// Plans to give a file these contents, making its folders if need be. A file that already has
    /// them is left out.
    pub fn write(self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Result<Self> {
        self.change(path.into(), Some(contents.into()))
    }

    /// Plans to delete a file. One that does not exist is left out.
    pub fn remove(self, path: impl Into<PathBuf>) -> Result<Self> {
        self.change(path.into(), None)
    }

    /// Describes a change to something other than a file, which `apply` carries out itself.
    #[must_use]
    pub fn step(mut self, description: impl Into<String>) -> Self {
        self.steps.push(description.into());
        self
    }

    /// Says how to see the rest, should the plan be too long for a reply to hold whole.
    #[must_use]
    pub fn if_shortened(mut self, advice: impl Into<String>) -> Self {
        self.advice = Some(advice.into());
        self
    }

    /// The files that would change.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Shows the last file as a change from one excerpt to another, since the rest may be secret.
    pub(crate) fn shown_as(mut self, before: String, after: String) -> Self {
        if let Some(change) = self.changes.last_mut() {
            change.excerpts = [before, after].map(|text| Some(text.into()));
        }
        self
    }

    /// Covers the files that need no change too, or a plan would tell what they hold.
    pub(crate) fn confine(&self, root: &Root) -> Result<(), RootError> {
        let outside = self.named.iter().filter(|path| !root.contains_entry(path)).min();
        outside.map_or(Ok(()), |path| Err(RootError::Outside(path.clone())))
    }

    fn change(mut self, path: PathBuf, after: Option<Vec<u8>>) -> Result<Self> {
        let before = read(&path)?;
        if !self.named.insert(path.clone()) {
            self.changes.retain(|change| change.path != path);
        }
        if before != after {
            self.changes.push(Change { path, before, after, excerpts: [None, None] });
        }
        Ok(self)
    }
}

impl Change {
    /// The path, as the verb gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What happens to the file.
    pub fn kind(&self) -> ChangeKind {
        match (&self.before, &self.after) {
            (None, _) => ChangeKind::Create,
            (_, None) => ChangeKind::Remove,
            _ => ChangeKind::Change,
        }
    }

    /// What the plan shows of the file, before and after. `None` where there is no file.
    pub(crate) fn shown(&self) -> [Option<&[u8]>; 2] {
        let [before, after] = self.excerpts.each_ref().map(Option::as_deref);
        [(&self.before, before), (&self.after, after)]
            .map(|(whole, excerpt)| whole.as_deref().map(|whole| excerpt.unwrap_or(whole)))
    }
}

/// Makes the changes, unless a file is no longer as the plan found it. All new contents are on
/// disk before the first file is replaced.
pub(crate) fn commit(changes: &[Change]) -> Result<()> {
    // Two calls to one server must not both pass the comparison.
    static COMMITTING: Mutex<()> = Mutex::new(());
    let _turn = COMMITTING.lock().unwrap_or_else(PoisonError::into_inner);

    for change in changes {
        if read(&change.path)? != change.before {
            return Err(Refusal::FileChanged(change.path.clone()).into());
        }
    }
    let mut staged = Vec::new();
    for change in changes {
        if let Some(contents) = &change.after {
            let replacement = Replacement::stage(&change.path, contents);
            staged.push((replacement.map_err(at(&change.path))?, &change.path));
        }
    }
    for (replacement, path) in staged {
        replacement.commit().map_err(at(path))?;
    }
    for change in changes.iter().filter(|change| change.after.is_none()) {
        fs::remove_file(&change.path).map_err(at(&change.path))?;
    }
    Ok(())
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(at(path)(io::Error::other("is not a file"))),
        _ => fs::read(path).map(Some).map_err(at(path)),
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}
