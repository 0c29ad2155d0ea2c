//! The table, and its two files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Error;
use crate::listing::matches;

const HEADING: &str = "# Generated. docs/internals/built-in-knowledge.md has the format.\n";
const LINE_WIDTH: usize = 120;

/// What is known of some gems.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub(crate) gems: BTreeMap<String, Listing>,
    /// The gem that provides each file or folder of the load path.
    pub(crate) features: BTreeMap<String, String>,
}

/// A gem's lists of names, such as `constants`.
pub(crate) type Listing = BTreeMap<String, BTreeSet<String>>;

impl Table {
    /// Reads the table in `folder`. A file that is not there counts as empty.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut table = Self::default();
        let (mut gem, mut list) = (None, None);
        each_line(&folder.join("gems.txt"), |line| {
            if let Some(name) = line.strip_prefix('[') {
                let name = name.strip_suffix(']')?;
                table.gems.entry(name.to_owned()).or_default();
                (gem, list) = (Some(name.to_owned()), None);
                return Some(());
            }
            let mut words = line.split_ascii_whitespace().map(str::to_owned);
            if !line.starts_with(' ') {
                list = words.next();
            }
            table.gems.get_mut(gem.as_ref()?)?.entry(list.clone()?).or_default().extend(words);
            Some(())
        })?;
        each_line(&folder.join("features.txt"), |line| {
            let (feature, gem) = line.split_once(' ')?;
            table.features.insert(feature.to_owned(), gem.to_owned());
            Some(())
        })?;
        Ok(table)
    }

    /// Writes the table into `folder`.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let features = self.features.iter().map(|(feature, gem)| format!("{feature} {gem}\n"));
        let gems = self.gems.iter().map(|(gem, listing)| section(gem, listing));
        replace(folder, "features.txt", &features.collect::<String>())?;
        replace(folder, "gems.txt", &gems.collect::<String>())
    }

    /// How many gems it has.
    pub fn gem_count(&self) -> usize {
        self.gems.len()
    }

    /// Adds the names of `other`. Nothing is removed, since a project may lock an older release.
    pub fn add(&mut self, other: Self) {
        for (gem, listing) in other.gems {
            let known = self.gems.entry(gem).or_default();
            for (list, names) in listing {
                known.entry(list).or_default().extend(names);
            }
        }
        for (feature, gem) in other.features {
            self.features.entry(feature).or_insert(gem);
        }
    }

    /// The names that `other` has and this table does not, each as `gem list name`.
    pub fn lacks(&self, other: &Self) -> Vec<String> {
        let lists = other.gems.iter().flat_map(|(gem, it)| it.iter().map(move |it| (gem, it)));
        let names = lists.flat_map(|(gem, (list, it))| it.iter().map(move |it| (gem, list, it)));
        names
            .filter(|(gem, list, name)| !self.has(gem, list, name))
            .map(|(gem, list, name)| format!("{gem} {list} {name}"))
            .collect()
    }

    fn has(&self, gem: &str, list: &str, name: &str) -> bool {
        // A patch is a method too, and is not listed again as one.
        let stands_for_list =
            |it: &str| it == list || list == "methods" && it.starts_with("patches:");
        let lists = self.gems.get(gem).into_iter().flatten().filter(|(it, _)| stands_for_list(it));
        lists
            .into_iter()
            .any(|(_, names)| names.contains(name) || names.iter().any(|it| matches(it, name)))
    }
}

/// Gives `read` each line that is neither blank nor a comment. It returns `None` for a bad one.
fn each_line(path: &Path, mut read: impl FnMut(&str) -> Option<()>) -> Result<(), Error> {
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        result => result.map_err(Error::at(path))?,
    };
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        if !line.trim().is_empty() && !line.starts_with('#') {
            read(line).ok_or_else(|| Error::Malformed { path: path.into(), line: index + 1 })?;
        }
    }
    Ok(())
}

fn section(gem: &str, listing: &Listing) -> String {
    let mut lines = vec![format!("[{gem}]")];
    for (list, names) in listing.iter().filter(|(_, names)| !names.is_empty()) {
        let mut line = list.clone();
        for name in names {
            if line.len() + name.len() >= LINE_WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([" ", name]);
        }
        lines.push(line);
    }
    lines.join("\n") + "\n"
}

fn replace(folder: &Path, name: &str, text: &str) -> Result<(), Error> {
    let path = folder.join(name);
    let write = || {
        let mut file = NamedTempFile::new_in(folder)?;
        write!(file, "{HEADING}{text}")?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(Error::at(&path))
}
