//! Diagnostics as a CI service knows them: by a path from the repository's root, and a fingerprint.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use hmac_sha256::Hash as Sha256;
use serde_json::json;

use crate::diagnostic::Diagnostic;

/// Where GitHub and GitLab say that they have put the repository. They may leave out its `.git`.
const CHECKOUT_VARIABLES: [&str; 2] = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"];

pub(super) struct Located<'a> {
    pub(super) diagnostic: &'a Diagnostic,
    /// Absolute only for a file outside the repository.
    pub(super) path: String,
    /// It leaves the line out, so that a problem stays the same one when it moves.
    pub(super) fingerprint: String,
}

/// The root of the repository that holds `project`. With none, the outer of `project` and `cwd`.
pub(crate) fn repository_root(project: &Path, cwd: &Path) -> PathBuf {
    if let Some(top) = project.ancestors().find(|folder| folder.join(".git").exists()) {
        return top.to_owned();
    }
    let checkouts = CHECKOUT_VARIABLES.into_iter().filter_map(std::env::var_os);
    let checkouts = checkouts.map(PathBuf::from).filter(|folder| folder.is_absolute());
    let mut folders = checkouts.chain([cwd.to_owned()]).map(|it| rigor_ruby_project::real(&it));
    folders.find(|folder| project.starts_with(folder)).unwrap_or_else(|| project.to_owned())
}

pub(super) fn locate<'a>(diagnostics: &'a [Diagnostic], root: &Path) -> Vec<Located<'a>> {
    let mut seen = HashMap::new();
    let locate = |diagnostic: &'a Diagnostic| {
        let path = diagnostic.file.strip_prefix(root).unwrap_or(&diagnostic.file);
        let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let identity = (path.clone(), diagnostic.rule, without_line_numbers(&diagnostic.message));
        let occurrence = seen.entry(identity.clone()).and_modify(|n| *n += 1).or_insert(0);
        let digest = Sha256::hash(json!([identity, occurrence]).to_string().as_bytes());
        let fingerprint = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Located { diagnostic, path, fingerprint }
    };
    diagnostics.iter().map(locate).collect()
}

/// A message may name another line, which moves too.
fn without_line_numbers(message: &str) -> String {
    let parts = message.split_inclusive(" line ");
    parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}
