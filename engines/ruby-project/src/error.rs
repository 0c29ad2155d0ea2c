//! What can go wrong before there is anything to report.

use std::path::PathBuf;
use std::{fmt, io};

use rigor_core::{Explain, RootError};

/// Why a project could not be loaded.
#[derive(Debug, thiserror::Error, Explain)]
#[non_exhaustive]
pub enum ProjectError {
    /// A path that was named, on the command line or in the config, does not exist.
    #[error("{} does not exist", path.display())]
    #[explain(code = "path_not_found", hint = "{hint}")]
    PathNotFound {
        /// The path, as the user would write it.
        path: PathBuf,
        /// What to do about it.
        hint: String,
    },

    /// A file that the verb cannot do without is unreadable, too large, or a folder.
    #[error("cannot read {}: {cause}", path.display())]
    #[explain(code = "file_unreadable")]
    #[explain(hint = "Name a file of at most 10 MB that you have permission to read.")]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why it could not be read.
        cause: io::Error,
    },

    /// Each path that was named is a template, or a file in another language. Nothing was checked.
    #[error("{} is {language}, which Rigor does not check", path.display())]
    #[explain(code = "not_ruby", hint = "Name Ruby files, or the folders that hold them.")]
    NotRuby {
        /// The first of them.
        path: PathBuf,
        /// What its name says that it is.
        language: &'static str,
    },

    /// The verb would write over a file of another kind, or under such a name. Nothing was changed.
    #[error("will not write {output} to {}: {reason}", path.display())]
    #[explain(code = "wrong_kind_of_file")]
    #[explain(hint = "Choose a path that is free, or that has an earlier file of the same kind.")]
    WrongKind {
        /// The file.
        path: PathBuf,
        /// What the verb writes.
        output: &'static str,
        /// What shows that the file is something else.
        reason: String,
    },

    /// A path leads out of the folder that the server is confined to.
    #[error(transparent)]
    #[explain(transparent)]
    OutsideRoot(#[from] RootError),

    /// The config file that was named does not exist.
    #[error("there is no config at {}", path.display())]
    #[explain(code = "config_not_found")]
    #[explain(hint = "Correct the path, or create a config with `rigor init`.")]
    ConfigNotFound {
        /// The missing file.
        path: PathBuf,
    },

    /// The config is not YAML, or one of its keys has a value that it cannot take.
    #[error("{at}: {problem}")]
    #[explain(code = "config_invalid")]
    #[explain(
        hint = "Correct that line of the config. It is YAML, in UTF-8, indented with spaces."
    )]
    ConfigInvalid {
        /// Where the problem is.
        at: Position,
        /// What is wrong there.
        problem: String,
    },

    /// The baseline file does not exist.
    #[error("there is no baseline at {}", path.display())]
    #[explain(code = "baseline_not_found")]
    #[explain(hint = "Correct the path, or create the file with `rigor baseline generate`.")]
    BaselineNotFound {
        /// The missing file.
        path: PathBuf,
    },

    /// The baseline is not `version: 1` with `ignored`, a list of `{file, rule, count}`.
    #[error("{at}: {problem}")]
    #[explain(code = "baseline_invalid")]
    #[explain(hint = "Correct that line, or replace the file with `rigor baseline generate`.")]
    BaselineInvalid {
        /// Where the problem is.
        at: Position,
        /// What is wrong there.
        problem: String,
    },

    /// One of the project's RBS files has a syntax error, so what it declares is unknown.
    #[error("{at}: {problem}")]
    #[explain(code = "signature_invalid")]
    #[explain(hint = "Correct that line, or leave the file out with the config's `exclude`.")]
    SignatureInvalid {
        /// Where the problem is.
        at: Position,
        /// What is wrong there.
        problem: String,
    },

    /// The revision to compare with is not one of the project's git repository.
    #[error("cannot read the revision `{revision}`: {problem}")]
    #[explain(code = "revision_unreadable")]
    #[explain(hint = "Name a commit, branch or tag that has been fetched, such as HEAD or main.")]
    RevisionUnreadable {
        /// As the user wrote it.
        revision: String,
        /// What went wrong.
        problem: String,
    },

    /// The caller withdrew the request before the analysis had finished.
    #[error("the analysis was cancelled")]
    #[explain(code = "analysis_cancelled", hint = "Run the verb again.")]
    Cancelled,
}

/// A place in a config, baseline or RBS file. It displays as `file:line:column`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub(crate) file: String,
    pub(crate) line: u64,
    pub(crate) column: u64,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// `; did you mean …?` with the candidate nearest to `word`, or nothing if none is near.
pub(crate) fn did_you_mean<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> String {
    let reach = word.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .map(|name| (strsim::osa_distance(word, name.as_ref()), name))
        .filter(|(distance, _)| *distance <= reach)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| format!("; did you mean `{}`?", name.as_ref()))
        .unwrap_or_default()
}
