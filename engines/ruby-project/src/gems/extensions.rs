//! The native extensions of the project's own gems, as far as their words tell what they define.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::reader::Reader;

const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cpp", "h", "java", "rs"];
/// A file with none of these is a library that the extension bundles, and defines nothing in Ruby.
const BINDINGS: [&str; 4] = ["rb_", "Rice", "magnus", "org.jruby"];
/// Deeper folders hold such libraries too.
const MAX_DEPTH: usize = 6;

/// Every word in the sources under `ext`. Macros make names of any of them, so not only strings count.
pub(super) fn words(gemspecs: &[PathBuf], reader: &mut Reader<'_>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for folder in gemspecs.iter().filter_map(|it| Some(it.parent()?.join("ext"))) {
        if reader.trail.exists(&folder) {
            add_words(&folder, MAX_DEPTH, reader, &mut words);
        }
    }
    words
}

fn add_words(folder: &Path, depth: usize, reader: &mut Reader<'_>, words: &mut BTreeSet<String>) {
    reader.trail.folder(folder);
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.is_dir() && depth > 0 {
            add_words(&path, depth - 1, reader, words);
        } else if path
            .extension()
            .is_some_and(|it| SOURCE_EXTENSIONS.iter().any(|known| it == *known))
            && let Some(text) =
                reader.text(&path).filter(|text| BINDINGS.iter().any(|it| text.contains(it)))
        {
            words.extend(
                text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(str::to_owned),
            );
        }
    }
}
