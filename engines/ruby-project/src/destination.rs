//! Keeps a verb from writing over a file that is not of the kind that it writes.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rigor_core::Root;

use crate::{ProjectError, Result, baseline, config, files};

/// No system follows a longer chain of links.
const MAX_LINKS: usize = 64;

/// What a verb writes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Config,
    Baseline,
    Signatures,
}

impl Output {
    /// Fails unless this may be written to the absolute `path`, which a message calls `shown`.
    /// Returns what the file holds, which is nothing if it does not exist.
    ///
    /// `home` is the project's folder. As a worktree, it may itself lie in git's own.
    pub(crate) fn may_replace(
        self,
        path: &Path,
        shown: &Path,
        home: &Path,
        bounds: &Root,
    ) -> Result<Vec<u8>> {
        bounds.check(path)?;
        let target = target(path);
        let refuse = |reason: &str| {
            let (path, output) = (shown.to_owned(), self.noun());
            let subject = if path.is_symlink() { "the file that it links to" } else { "it" };
            Err(ProjectError::WrongKind { path, output, reason: format!("{subject} {reason}") })
        };
        if target
            .strip_prefix(home)
            .unwrap_or(&target)
            .iter()
            .any(|name| name.eq_ignore_ascii_case(".git"))
        {
            return refuse("lies in git's own folder");
        }
        let named_as = Self::by_name(&target);
        let is_misnamed = match named_as {
            Some(output) => output != self,
            None => self == Self::Signatures || files::is_ruby(&target),
        };
        if is_misnamed {
            return refuse("has the name of another kind of file");
        }
        let bytes = match files::read(&target) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| ProjectError::Unreadable { path: shown.into(), cause })?,
        };
        if named_as.is_none() && !bytes.trim_ascii().is_empty() && !self.recognises(&bytes) {
            return refuse("holds something else");
        }
        Ok(bytes)
    }

    fn by_name(path: &Path) -> Option<Self> {
        if config::FILE_NAMES.iter().any(|name| path.ends_with(name)) {
            Some(Self::Config)
        } else if path.ends_with(baseline::FILE_NAME) {
            Some(Self::Baseline)
        } else {
            files::is_signature(path).then_some(Self::Signatures)
        }
    }

    fn recognises(self, bytes: &[u8]) -> bool {
        match self {
            Self::Config => config::recognises(bytes),
            Self::Baseline => baseline::recognises(bytes),
            // Much Ruby parses as RBS, so only the name tells them apart.
            Self::Signatures => false,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Config => "a config",
            Self::Baseline => "a baseline",
            Self::Signatures => "signatures",
        }
    }
}

/// Where `path` leads, even if no file is there yet.
fn target(path: &Path) -> PathBuf {
    let follow =
        |link: &PathBuf| Some(files::real(&link.parent()?.join(fs::read_link(link).ok()?)));
    let chain = std::iter::successors(Some(files::real(path)), follow);
    chain.take(MAX_LINKS).last().unwrap_or_default()
}
