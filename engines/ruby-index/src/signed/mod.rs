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
use crate::hierarchy::{Hierarchy, MethodWatch};
use crate::shared::Shared;
use crate::world::World;

impl Hierarchy {
    /// Merges all the files, with their signatures. `expand` adds what frameworks define.
    pub fn new(files: &Files, world: &Arc<World>, expand: &dyn Fn(&mut Builder<'_>)) -> Self {
        let watch = MethodWatch::started();
        let mut hierarchy = Self::of_ruby(files, None, world, &watch, expand);
        let of_gems = files.of_gems().filter_map(|(_, file)| file.signatures());
        if files.iter().any(|(_, it)| !it.signatures.is_empty()) || of_gems.clone().next().is_some()
        {
            let environment = Environment::new(&hierarchy, files, of_gems);
            let (declared, supplement) =
                (convert::declarations(&environment), supplement::outline(&environment));
            if let Some(supplement) = supplement {
                hierarchy = Self::of_ruby(files, Some(supplement), world, &watch, expand);
            }
            hierarchy.declared = Shared::new(declared);
        }
        hierarchy.watch.is_on = false;
        hierarchy
    }
}
