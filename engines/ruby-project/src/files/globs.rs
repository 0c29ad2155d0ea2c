//! The globs of a config: `exclude`, and patterns among its paths.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet};

use super::kind::IsScript;
use super::{Found, Kind, Trail, Walker, is_script, slashed};
use crate::config::PathEntry;
use crate::{ProjectError, Result};

/// Matches the absolute paths that `entries` exclude, and everything under them.
pub(crate) fn exclusions(entries: &[PathEntry], root: &Path) -> Result<GlobSet> {
    let mut globs = Vec::new();
    for entry in entries {
        let text = entry.text.trim_end_matches('/');
        let anywhere = text.starts_with("**/") || (is_glob(text) && !text.contains('/'));
        let pattern = if anywhere { under(root, &format!("**/{text}")) } else { split(entry).1 };
        globs.push(compile(&format!("{pattern}/**"), entry)?);
        globs.push(compile(&pattern, entry)?);
    }
    GlobSet::new(globs).map_err(|error| invalid(&entries[0], &error))
}

/// The files that `entry` matches as a glob, or that lie in a folder that it matches.
/// `None` if it is a plain path.
pub(crate) fn expand(
    entry: &PathEntry,
    kind: Kind,
    walker: &Walker,
    trail: &mut Trail,
) -> Result<Option<Vec<Found>>> {
    if !is_glob(&entry.text) || trail.exists(&entry.path()) {
        return Ok(None);
    }
    let (folder, wanted) = matcher(entry, kind, is_script)?;
    let starts = Vec::from_iter((trail.exists(&folder) && folder.is_dir()).then_some(folder));
    Ok(Some(walker.walk(&starts, &wanted, trail)))
}

/// Whether `entry` would take in a file at the absolute `path`, if there were one, whatever its first line.
pub(crate) fn would_match(entry: &PathEntry, path: &Path, kind: Kind, walker: &Walker) -> bool {
    if !is_glob(&entry.text) {
        return entry.path() == path || walker.would_find(&entry.path(), path, kind);
    }
    matcher(entry, kind, |_| true)
        .is_ok_and(|(folder, wanted)| wanted(path) && walker.reaches(&folder, path))
}

/// The folder to search for a glob, and which of its files to take.
fn matcher(
    entry: &PathEntry,
    kind: Kind,
    is_script: IsScript,
) -> Result<(PathBuf, impl Fn(&Path) -> bool)> {
    let (folder, pattern) = split(entry);
    let glob = compile(&pattern, entry)?.compile_matcher();
    Ok((folder, move |path: &Path| {
        let matches = |path| glob.is_match(slashed(path));
        (matches(path) && kind.resembles(path, is_script))
            || (path.ancestors().skip(1).any(matches) && kind.takes(path, is_script))
    }))
}

fn is_glob(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// The part of an entry before its first wildcard, and the whole entry as an absolute glob.
fn split(entry: &PathEntry) -> (PathBuf, String) {
    let text = entry.text.trim_end_matches('/');
    let parts = text.split_inclusive('/');
    let literal_length = parts.take_while(|part| !is_glob(part)).map(str::len).sum();
    let (literal, wild) = text.split_at(literal_length);
    let folder = super::normalize(&entry.folder.join(literal));
    let pattern = under(&folder, wild);
    (folder, pattern)
}

fn under(folder: &Path, pattern: &str) -> String {
    let folder = globset::escape(&slashed(folder));
    match pattern {
        "" => folder,
        _ => format!("{}/{pattern}", folder.trim_end_matches('/')),
    }
}

fn compile(pattern: &str, entry: &PathEntry) -> Result<Glob> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    glob.map_err(|error| invalid(entry, &error))
}

fn invalid(entry: &PathEntry, error: &globset::Error) -> ProjectError {
    ProjectError::ConfigInvalid {
        at: entry.at.clone(),
        problem: format!("`{}` is not a glob: {}", entry.text, error.kind()),
    }
}
