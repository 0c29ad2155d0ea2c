//! Holds a call's path arguments to the server's root.

use std::any::TypeId;
use std::path::{Component, Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, ValueHint};

use super::project::holds_home;
use crate::catalog::Entry;
use crate::{Error, Result, Root};

/// A text argument whose value's name ends in one of these is taken for a path.
const PATH_WORDS: [&str; 7] =
    ["path", "file", "filename", "dir", "directory", "directories", "folder"];

/// Reads clap's matches rather than the JSON, so that it sees each value as the verb will.
pub(super) fn confine(
    entry: Entry<'_>,
    matches: &ArgMatches,
    base_key: Option<&str>,
    root: &Root,
) -> Result<()> {
    let is_base = |arg: &Arg| Some(arg.get_id().as_str()) == base_key;
    let base = entry.keys().iter().find(|key| is_base(&key.arg));
    let base = base.and_then(|key| values(&key.arg, key.depth, matches).last());
    for key in entry.keys() {
        let base = base.filter(|_| !is_base(&key.arg)).map_or(Path::new(""), |(path, _)| path);
        for (path, source) in values(&key.arg, key.depth, matches) {
            // An absolute default is the choice of the program, or of whoever started it.
            if path.is_relative() || source == ValueSource::CommandLine {
                let refusal = |error| Error::from(error).with_detail("key", key.name.as_str());
                root.check(&base.join(path)).map_err(refusal)?;
            }
        }
    }
    Ok(())
}

/// `root` with the paths that the program, or whoever started it, has chosen for this call.
pub(super) fn with_chosen(entry: Entry<'_>, matches: &ArgMatches, mut root: Root) -> Root {
    let keys = entry.keys().iter().map(|key| (&key.arg, key.depth));
    for (arg, depth) in keys.chain(entry.excluded().iter().map(|it| (&it.arg, it.depth))) {
        for (path, source) in values(arg, depth, matches) {
            let is_chosen = match source {
                ValueSource::CommandLine => entry.is_preset(arg, depth, path.as_os_str()),
                _ => path.is_absolute(),
            };
            // Where a link in the project leads is the choice of whoever wrote the project.
            let lies_outside = || !path.ancestors().skip(1).any(|it| names_inside(it, path, &root));
            if is_chosen && lies_outside() && !path.canonicalize().is_ok_and(|it| holds_home(&it)) {
                root = root.with(path);
            }
        }
    }
    root
}

/// Whether `folder` lies inside, and the rest of `path` does not climb out of it.
fn names_inside(folder: &Path, path: &Path, root: &Root) -> bool {
    let descends = |rest: &Path| rest.components().all(|part| part != Component::ParentDir);
    path.strip_prefix(folder).is_ok_and(descends) && root.contains(folder)
}

/// The paths that `arg` has, if it takes any.
fn values<'a>(
    arg: &'a Arg,
    depth: usize,
    matches: &'a ArgMatches,
) -> impl Iterator<Item = (&'a Path, ValueSource)> {
    let mut levels = std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1));
    let id = arg.get_id().as_str();
    levels.nth(depth).filter(|_| takes_path(arg)).into_iter().flat_map(move |level| {
        let typed = level.try_get_raw(id).ok().flatten().into_iter().flatten().map(Path::new);
        // A parser may have expanded `~`, say.
        let parsed = level.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
        let paths = typed.chain(parsed.map(PathBuf::as_path));
        paths.filter_map(move |path| Some((path, level.value_source(id)?)))
    })
}

pub(super) fn takes_path(arg: &Arg) -> bool {
    use ValueHint::{AnyPath, DirPath, ExecutablePath, FilePath, Unknown};
    let is_path_word = |name: &str| {
        let word = name.rsplit(['_', '-']).next().unwrap_or(name);
        let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
        PATH_WORDS
            .iter()
            .any(|it| word.eq_ignore_ascii_case(it) || singular.eq_ignore_ascii_case(it))
    };
    let value_names = arg.get_value_names().into_iter().flatten().map(|name| name.as_str());
    arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
        || match arg.get_value_hint() {
            AnyPath | DirPath | ExecutablePath | FilePath => true,
            Unknown => value_names.chain([arg.get_id().as_str()]).any(is_path_word),
            _ => false,
        }
}
