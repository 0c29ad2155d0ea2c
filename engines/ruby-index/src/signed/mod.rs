//! Joining the project's signatures to its Ruby.
//!
//! Signatures are read against a hierarchy of the Ruby alone. What only they declare becomes one
//! more outline, and only then is the hierarchy built a second time.

mod convert;
mod environment;
mod supplement;

use std::sync::Arc;

use environment::Environment;

use crate::build::Builder;
use crate::files::Files;
use crate::hierarchy::Hierarchy;
use crate::world::World;

impl Hierarchy {
    /// Merges all the files, with their signatures. `expand` adds what frameworks define.
    pub fn new(files: &Files, world: &Arc<World>, expand: &dyn Fn(&mut Builder<'_>)) -> Self {
        let mut hierarchy = Self::of_ruby(files, None, world, expand);
        let of_gems = files.of_gems().filter_map(|(_, file)| file.signatures());
        if files.iter().all(|(_, it)| it.signatures.is_empty()) && of_gems.clone().next().is_none()
        {
            return hierarchy;
        }
        let environment = Environment::new(&hierarchy, files, of_gems);
        let (declared, supplement) =
            (convert::declarations(&environment), supplement::outline(&environment));
        if let Some(supplement) = supplement {
            hierarchy = Self::of_ruby(files, Some(supplement), world, expand);
        }
        hierarchy.declared = declared;
        hierarchy
    }
}
