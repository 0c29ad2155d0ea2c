//! A project's gems, kept from one call to the next.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rigor_core::Root;
use rigor_ruby_analysis::{RubyVersion, read_gems};

use super::Bundle;
use crate::files::{self, Trail};

/// Gems have thousands of files, and are seldom edited. A burst of calls looks at them once.
const SOURCE_PERIOD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct KeptBundle(Option<Kept>);

/// The bundle as it was last read, and what that depended on.
struct Kept {
    bundle: Arc<Bundle>,
    ruby: RubyVersion,
    own: Vec<PathBuf>,
    /// Of all that the installed gems were made from.
    digest: u64,
    /// What says which gems there are, and where.
    trail: Trail,
    /// The gems' own files.
    sources: Trail,
    sources_held_at: Option<Instant>,
}

impl KeptBundle {
    /// `own` are the gemspecs of the project's own gems.
    pub(crate) fn refresh(
        &mut self,
        root: &Path,
        own: &[PathBuf],
        bounds: &Root,
        ruby: RubyVersion,
    ) -> Arc<Bundle> {
        if let Some(kept) = &mut self.0
            && kept.ruby == ruby
            && kept.own == own
            && kept.trail.holds()
            && kept.sources_hold()
        {
            return kept.bundle.clone();
        }
        let (mut trail, mut sources) = (Trail::recording(), Trail::recording());
        let (mut bundle, gems) = Bundle::survey(root, own, bounds, &mut trail);
        for source in gems.iter().flat_map(|gem| &gem.files) {
            sources.file(&files::unslashed(&source.path));
        }
        let mut hasher = DefaultHasher::new();
        (ruby.numbers(), &gems).hash(&mut hasher);
        let digest = hasher.finish();
        // Gems that are read again count as others, and the whole project is then inferred again.
        bundle.installed = match self.0.take().filter(|old| old.digest == digest) {
            Some(old) => old.bundle.installed.clone(),
            None => read_gems(gems, ruby),
        };
        let bundle = Arc::new(bundle);
        let kept =
            Kept { bundle, ruby, own: own.to_vec(), digest, trail, sources, sources_held_at: None };
        self.0.insert(kept).bundle.clone()
    }
}

impl Kept {
    fn sources_hold(&mut self) -> bool {
        if self.sources_held_at.is_none_or(|then| then.elapsed() >= SOURCE_PERIOD) {
            let now = Instant::now();
            self.sources_held_at = self.sources.holds().then_some(now);
        }
        self.sources_held_at.is_some()
    }
}
