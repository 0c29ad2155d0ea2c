//! A first config for a project.

use std::path::{Path, PathBuf};

use rigor_core::Root;
use rigor_ruby_analysis::RubyVersion;

use crate::config::FILE_NAMES;
use crate::destination::Output;
use crate::gems::gemspecs;
use crate::{Result, baseline, files};

/// A config to write, and where.
#[derive(Debug)]
#[non_exhaustive]
pub struct Starter {
    /// The file, relative to the working directory if it lies there.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
}

#[rustfmt::skip]
const APPLICATION_PATHS: &[&str] = &[
    "Rakefile", "app", "bin", "components", "config", "config.ru", "engines", "lib", "packs", "plugins",
    "script", "spec", "test",
];
const GEM_PATHS: &[&str] = &["Rakefile", "app", "bin", "config", "exe", "lib", "spec", "test"];

impl Starter {
    /// The config to write at `path`, or else at the usual name in `cwd`. It suits what is in that
    /// folder, of which nothing outside `bounds` is read. It fails if that file is no config.
    pub fn new(bounds: &Root, cwd: &Path, path: Option<&Path>) -> Result<Self> {
        let [preferred, shared] = FILE_NAMES;
        let path = files::normalize(&cwd.join(path.unwrap_or(Path::new(preferred))));
        let shown = path.strip_prefix(cwd).unwrap_or(&path).to_owned();
        Output::Config.may_replace(&path, &shown, &files::real(cwd), bounds)?;
        let would_shadow = path.ends_with(preferred) && path.with_file_name(shared).is_file();
        let text = if would_shadow {
            format!("# Settings in this file win over the shared ones.\nincludes: [{shared}]\n")
        } else {
            settings(path.parent().unwrap_or(cwd))
        };
        Ok(Self { path: shown, text })
    }
}

/// A key is commented out unless the folder gives a reason for its value.
fn settings(folder: &Path) -> String {
    let (kind, candidates) = if folder.join("config/application.rb").is_file() {
        (" in a Rails application", APPLICATION_PATHS)
    } else if !gemspecs(folder).is_empty() {
        (" in a gem", GEM_PATHS)
    } else {
        ("", &[][..])
    };
    let present: Vec<_> =
        candidates.iter().copied().filter(|it| folder.join(it).exists()).collect();
    let paths = match present.is_empty() {
        true => "# paths: [app, lib]".to_owned(),
        false => format!("paths: [{}]", present.join(", ")),
    };
    let (newest, baseline) = (RubyVersion::default(), baseline::FILE_NAME);
    let unless_recorded = if folder.join(baseline).is_file() { "" } else { "# " };
    format!(
        r#"# Settings for Rigor{kind}. Paths count from this file's folder.
# Gems and db/schema.rb are found by themselves: see `rigor doctor`.

# What to check. By default, all the Ruby here that no ignore file lists.
{paths}
# exclude: ["**/generated/**"]

# By default, the version that the project pins, else {newest}.
# target_ruby: "3.4"

# One of lenient, balanced and strict. `rigor explain` lists the rules.
severity_profile: balanced
# severity_overrides:
#   call.possible-nil-receiver: error
#   flow: off

# Hide the diagnostics that `rigor baseline generate` recorded.
{unless_recorded}baseline: {baseline}
"#
    )
}
