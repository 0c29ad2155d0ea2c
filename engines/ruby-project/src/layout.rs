//! What the names of a project's folders say of the files in them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files::{self, Trail};
use crate::gems::gemspecs;

const CODE_FOLDERS: [&str; 2] = ["app", "lib"];
pub(crate) const TEST_FOLDERS: [&str; 2] = ["spec", "test"];

/// The key of the folder of tests, at any depth, in which the file `key` lies.
///
/// Within `lib` or `app`, such a name is a namespace, as in `lib/rack/test`, unless the folder
/// stands beside the `lib` of a plugin.
pub(crate) fn test_folder<'a>(key: &'a str, root: &Path) -> Option<&'a str> {
    let mut is_in_code = false;
    folders(key).find_map(|(above, name)| {
        is_in_code |= CODE_FOLDERS.contains(&name);
        let is_beside_code = || root.join(files::unslashed(above)).join("lib").is_dir();
        let holds_tests = TEST_FOLDERS.contains(&name) && (!is_in_code || is_beside_code());
        holds_tests.then(|| &key[..above.len() + name.len()])
    })
}

/// The gemspecs of the gems that the files `keys` belong to. A test's fixture is no such gem.
pub(crate) fn own_gemspecs<'a>(
    keys: impl Iterator<Item = &'a str>,
    root: &Path,
    trail: &mut Trail,
) -> Vec<PathBuf> {
    let code = keys.flat_map(folders).filter(|(_, name)| CODE_FOLDERS.contains(name));
    let tops: BTreeSet<_> = code.map(|(above, _)| above).collect();
    let mut found = Vec::new();
    for top in tops.into_iter().filter(|top| test_folder(top, root).is_none()) {
        let folder = files::normalize(&root.join(files::unslashed(top)));
        trail.folder(&folder);
        found.extend(gemspecs(&folder));
    }
    found.sort();
    found
}

/// Each folder on the way to `key`: the key above it, with its last slash, and its name.
fn folders(key: &str) -> impl Iterator<Item = (&str, &str)> {
    key.match_indices('/').scan(0, |start, (end, _)| {
        let start = std::mem::replace(start, end + 1);
        Some((&key[..start], &key[start..end]))
    })
}
