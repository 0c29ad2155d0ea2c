//! The signatures that `rbs collection install` has fetched.

use std::path::{Path, PathBuf};

use globset::GlobSet;

use super::reader::Reader;
use crate::files::{self, Kind, Walker};
use crate::yaml::{self, Node, Problem};

const LOCK_FILE: &str = "rbs_collection.lock.yaml";

/// Each gem that the lock file in `folder` lists, with its files. There are none for a gem whose
/// signatures are to be fetched and have not been.
pub(super) fn signatures(folder: &Path, reader: &mut Reader<'_>) -> Vec<(String, Vec<PathBuf>)> {
    let file = folder.join(LOCK_FILE);
    let Some(lock) = reader.text(&file) else { return Vec::new() };
    listed(&lock, folder, reader).unwrap_or_else(|problem| {
        reader.faults.push(problem.into_warning(&files::shown(&file, reader.root)));
        Vec::new()
    })
}

fn listed(
    lock: &str,
    folder: &Path,
    reader: &mut Reader<'_>,
) -> Result<Vec<(String, Vec<PathBuf>)>, Problem> {
    let lock = yaml::parse(lock.as_bytes())?;
    lock.entries("a lock file")?;
    let top = folder.join(field(&lock, "path")?.unwrap_or(".gem_rbs_collection"));
    let gems = lock.get("gems").filter(|gems| !gems.is_null());
    let mut found = Vec::new();
    for gem in gems.map_or(Ok(&[][..]), |gems| gems.items("`gems`"))? {
        let name = field(gem, "name")?.unwrap_or_default();
        let source = gem.get("source").map_or(Ok(None), |source| field(source, "type"))?;
        let fault = match source.unwrap_or("git") {
            _ if name.is_empty() => "lists a gem with no name".to_owned(),
            "git" | "local" => {
                let version = field(gem, "version")?.unwrap_or_default();
                found.push((name.to_owned(), files_in(&top.join(name).join(version), reader)));
                continue;
            }
            // These come with Ruby or with the gem itself.
            "stdlib" | "rubygems" => continue,
            other => format!("gives `{name}` the unknown source type `{other}`"),
        };
        reader.fault(
            &folder.join(LOCK_FILE),
            format_args!("{fault}, so its signatures are not read"),
        );
    }
    Ok(found)
}

fn files_in(folder: &Path, reader: &mut Reader<'_>) -> Vec<PathBuf> {
    let walker = Walker::new(GlobSet::empty(), false, reader.bounds);
    let files = walker.search(&[files::normalize(folder)], Kind::Signature, reader.trail);
    let is_test = |file: &PathBuf| file.iter().any(|part| part == "_test");
    files.into_iter().map(|it| it.path).filter(|file| !is_test(file)).collect()
}

fn field<'a>(node: &'a Node, key: &str) -> Result<Option<&'a str>, Problem> {
    node.get(key).map(|value| value.text(&format!("`{key}`"))).transpose()
}
