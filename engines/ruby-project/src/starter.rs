//! A first config for a project.

use std::path::{Path, PathBuf};

use crate::config::FILE_NAMES;
use crate::files;

/// A config to write, and where.
#[derive(Debug)]
#[non_exhaustive]
pub struct Starter {
    /// The file, relative to the working directory if it lies there.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
}

/// Every key but the profile is commented out, so that writing the file changes no verdict.
const TEMPLATE: &str = r#"# Settings for Rigor. Paths count from this file's folder.

# What to check. By default, every .rb file here that no ignore file lists.
# paths: [app, lib]
# exclude: [db/schema.rb, "**/generated/**"]

# By default, the version in .ruby-version, else 4.0.
# target_ruby: "3.4"

# One of lenient, balanced and strict. `rigor explain` lists the rules.
severity_profile: balanced
# severity_overrides:
#   call.possible-nil-receiver: error
#   flow: off

# Hide the diagnostics that `rigor baseline generate` recorded.
# baseline: .rigor-baseline.yml
"#;

impl Starter {
    /// The config to write at `path`, or else at the usual name in `cwd`.
    pub fn new(cwd: &Path, path: Option<&Path>) -> Self {
        let [preferred, shared] = FILE_NAMES;
        let path = files::normalize(&cwd.join(path.unwrap_or(Path::new(preferred))));
        let would_shadow = path.ends_with(preferred) && path.with_file_name(shared).is_file();
        let text = if would_shadow {
            format!("# Settings in this file win over the shared ones.\nincludes: [{shared}]\n")
        } else {
            TEMPLATE.to_owned()
        };
        let path = path.strip_prefix(cwd).unwrap_or(&path).to_owned();
        Self { path, text }
    }
}
