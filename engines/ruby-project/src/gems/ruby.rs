//! What Bundler's files say of Ruby's version.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use rigor_core::Root;

use super::gemfile::Gemfile;
use super::lock::Lock;
use super::reader::Reader;
use crate::files::{self, Trail};

/// The Gemfile's call of `ruby`, up to any option but `file`.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let text = r#"["'][^"'#\n]*["']"#;
    let pattern = format!(r"(?m)^ruby[ \t(]+(file:\s*|:file\s*=>\s*)?({text}(?:,\s*{text})*)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// What the lock file or else the Gemfile says, and the file that says it.
pub(crate) enum RubyRequirements {
    /// Such as `3.3.1p55` or `~> 3.3`.
    Listed(PathBuf, Vec<String>),
    /// The Gemfile names this file, which has the version.
    InFile(PathBuf),
}

/// The faults of these files are reported with the gems.
pub(crate) fn ruby_requirements(root: &Path, bounds: &Root) -> Option<RubyRequirements> {
    let trail = &mut Trail::default();
    let reader = &mut Reader::new(root, bounds, trail);
    let gemfile = Gemfile::locate(reader)?;
    if let Some(lock) = &gemfile.lock
        && let Some(version) = reader.text(lock).and_then(|text| Lock::parse(&text).ruby)
    {
        // Another engine follows in brackets.
        let version = version.split(' ').take(1).map(str::to_owned);
        return Some(RubyRequirements::Listed(lock.clone(), version.collect()));
    }
    let source = gemfile.source.as_ref()?;
    let text = reader.text(source).filter(|text| text.lines().any(|it| it.starts_with("ruby")))?;
    let call = CALL.captures(&text)?;
    let mut arguments = call[2].split(['"', '\'']).skip(1).step_by(2).map(str::to_owned);
    Some(match call.get(1) {
        Some(_) => {
            RubyRequirements::InFile(files::normalize(&gemfile.folder().join(arguments.next()?)))
        }
        None => RubyRequirements::Listed(source.clone(), arguments.collect()),
    })
}
