//! Whether another agent holds a file exclusively.

use std::path::{Path, PathBuf};

use rigor_coordination::Board;
use rigor_core::{Result, Root};

use super::shell::top_of;

pub(super) struct Claim {
    /// From the top of the repository.
    pub(super) path: String,
    pub(super) holder: String,
}

/// The first claim that bars an edit of `files`. Outside git, the project is `folder`.
pub(super) fn barring(
    files: &[PathBuf],
    folder: &Path,
    is_own: impl Fn(&str) -> bool,
) -> Result<Option<Claim>> {
    for file in files {
        let top = top_of(file).unwrap_or(folder);
        let Some(path) = file.to_str().filter(|_| file.starts_with(top)) else { continue };
        let status = Board::open(&Root::default(), Some(top))?.status(&[path.to_owned()], None)?;
        let is_exclusive =
            |id: &str| status.agents.iter().any(|it| it.agent_id == id && it.exclusive);
        for held in &status.paths {
            // An exclusive claim overlaps no other.
            if let [holder] = &held.holders[..]
                && is_exclusive(holder)
                && !is_own(holder)
            {
                return Ok(Some(Claim { path: held.path.clone(), holder: holder.clone() }));
            }
        }
    }
    Ok(None)
}
