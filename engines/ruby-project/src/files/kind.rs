//! Which files a search takes, by their names and first lines.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rigor_ruby_analysis::Language;

use super::slashed;

/// The files beside `.rb` and `.rake` that a search of a folder takes.
const PROGRAM_NAMES: [&str; 3] = ["Rakefile", "rakefile", "config.ru"];

/// Further Ruby, which only a glob takes.
const OTHER_EXTENSIONS: [&str; 6] = ["gemspec", "ru", "rbw", "thor", "jbuilder", "builder"];
const OTHER_NAMES: [&str; 5] = ["Gemfile", "Guardfile", "Capfile", "Thorfile", "Vagrantfile"];

const LONGEST_SHEBANG: u64 = 256;

/// What a search looks for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// A project's Ruby, with its tasks and scripts.
    Ruby,
    /// Only what `require` can load.
    Library,
    Signature,
}

/// Tells whether a file with no extension is a Ruby script.
pub(crate) type IsScript = fn(&Path) -> bool;

impl Kind {
    /// Whether a search of a folder takes this file.
    pub(crate) fn takes(self, path: &Path, is_script: IsScript) -> bool {
        let name = path.file_name().unwrap_or_default();
        match (self, path.extension()) {
            (Self::Ruby, _) if PROGRAM_NAMES.iter().any(|known| name == *known) => true,
            (Self::Ruby, _) if is_view(path) || is_data(path) => true,
            (Self::Ruby, None) => is_script(path),
            (Self::Ruby, Some(extension)) => extension == "rb" || extension == "rake",
            (Self::Library, extension) => extension.is_some_and(|it| it == "rb"),
            (Self::Signature, _) => is_signature(path),
        }
    }

    /// Whether a glob that matches this file takes it.
    pub(crate) fn resembles(self, path: &Path, is_script: IsScript) -> bool {
        let is_other = match path.extension() {
            Some(extension) => OTHER_EXTENSIONS.iter().any(|known| extension == *known),
            None => OTHER_NAMES.iter().any(|name| path.ends_with(name)),
        };
        self == Self::Ruby && is_other || self.takes(path, is_script)
    }
}

/// Whether the file is a template whose Ruby is checked.
pub fn is_view(path: &Path) -> bool {
    matches!(Language::of(&slashed(path)), Language::Template(_))
}

/// Whether the file is read only for what a framework makes of it.
pub(crate) fn is_data(path: &Path) -> bool {
    Language::of(&slashed(path)) == Language::Data
}

pub(crate) fn is_signature(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rbs")
}

/// Whether the file on disk starts with a [Ruby shebang](is_ruby_shebang).
pub(crate) fn is_script(path: &Path) -> bool {
    let mut start = Vec::new();
    // Opening a pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    file.is_some_and(|file| file.take(LONGEST_SHEBANG).read_to_end(&mut start).is_ok())
        && is_ruby_shebang(&start)
}

/// Whether the first line of `source` runs a program such as `ruby`, `ruby3.1` or `jruby`.
pub(crate) fn is_ruby_shebang(source: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&source[..source.len().min(LONGEST_SHEBANG as usize)]);
    let Some(line) = start.trim_start_matches('\u{feff}').strip_prefix("#!") else { return false };
    let words = line.split(['\n', '\r', '#']).next().unwrap_or_default().split_whitespace();
    let programs = words.filter(|word| !word.contains('=')).map(|it| it.trim_end_matches(".exe"));
    programs.filter_map(|program| program.rsplit('/').next()).any(|name| {
        let name = name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
        ["ruby", "jruby", "truffleruby", "ruby_executable_hooks"].contains(&name)
    })
}
