//! A project's gems, kept from one call to the next.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rigor_core::Root;
use rigor_ruby_analysis::{RubyVersion, read_gems};

use super::Bundle;
use super::sources::Sources;
use crate::files::{self, Trail};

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
    sources: Sources,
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
            && kept.sources.hold()
        {
            return kept.bundle.clone();
        }
        let span = tracing::info_span!("find gems").entered();
        let (mut trail, of_sources) = (Trail::recording(), Trail::recording());
        let (mut bundle, gems) = Bundle::survey(root, own, bounds, &mut trail);
        let paths = gems.iter().flat_map(|gem| &gem.files).map(|it| files::unslashed(&it.path));
        let sources = Sources::new(paths.collect(), of_sources);
        let mut hasher = DefaultHasher::new();
        (ruby.numbers(), &gems).hash(&mut hasher);
        let digest = hasher.finish();
        drop(span);
        // Gems that are read again count as others, and the whole project is then inferred again.
        bundle.installed = match self.0.take().filter(|old| old.digest == digest) {
            Some(old) => old.bundle.installed.clone(),
            None => read_gems(gems, ruby),
        };
        let bundle = Arc::new(bundle);
        let kept = Kept { bundle, ruby, own: own.to_vec(), digest, trail, sources };
        self.0.insert(kept).bundle.clone()
    }
}
