//! Holds a call's path arguments to the server's root.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, ValueHint};

use crate::catalog::Entry;
use crate::{Error, Result, Root};

/// A text argument whose value's name ends in one of these is taken for a path.
const PATH_WORDS: [&str; 7] =
    ["path", "file", "filename", "dir", "directory", "directories", "folder"];

/// Reads clap's matches rather than the JSON, so that it sees each value as the verb will.
pub(super) fn confine(entry: Entry<'_>, matches: &ArgMatches, root: &Root) -> Result<()> {
    if root.folder().is_none() {
        return Ok(());
    }
    let levels: Vec<_> =
        std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1)).collect();
    for key in entry.keys().iter().filter(|key| takes_path(&key.arg)) {
        let (level, id) = (levels[key.depth], key.arg.get_id().as_str());
        let typed = level.try_get_raw(id).ok().flatten().into_iter().flatten().map(Path::new);
        // A parser may have expanded `~`, say.
        let parsed = level.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
        for path in typed.chain(parsed.map(PathBuf::as_path)) {
            // An absolute default is the choice of the program, or of whoever started it.
            if path.is_relative() || level.value_source(id) == Some(ValueSource::CommandLine) {
                let refusal = |error| Error::from(error).with_detail("key", key.name.as_str());
                root.check(path).map_err(refusal)?;
            }
        }
    }
    Ok(())
}

fn takes_path(arg: &Arg) -> bool {
    use ValueHint::{AnyPath, DirPath, ExecutablePath, FilePath, Unknown};
    let is_path_word = |name: &str| {
        let word = name.rsplit(['_', '-']).next().unwrap_or(name).to_lowercase();
        PATH_WORDS.iter().any(|known| word == *known || word.strip_suffix('s') == Some(known))
    };
    let value_names = arg.get_value_names().into_iter().flatten().map(|name| name.as_str());
    arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
        || match arg.get_value_hint() {
            AnyPath | DirPath | ExecutablePath | FilePath => true,
            Unknown => value_names.chain([arg.get_id().as_str()]).any(is_path_word),
            _ => false,
        }
}
