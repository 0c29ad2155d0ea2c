//! The order in which the hierarchy is built.

use std::sync::Arc;

use rigor_ruby_syntax::Name;

use super::builder::{Builder, MacroUse};
use crate::files::Files;
use crate::hierarchy::{Hierarchy, MethodWatch, Placed};
use crate::ids::{FileId, Owner};
use crate::numbering::Numbering;
use crate::outline::{Definition, Outline};
use crate::shared::Shared;
use crate::world::World;

impl Hierarchy {
    /// `supplement` has what only signatures declare.
    pub(crate) fn of_ruby(
        files: &Files,
        supplement: Option<Outline>,
        world: &Arc<World>,
        watch: &MethodWatch,
        expand: &dyn Fn(&mut Builder<'_>),
    ) -> Self {
        let mut hierarchy = Self::unmerged(files, supplement, world, watch);
        hierarchy.resolve_targets();
        hierarchy.cut_long_ancestries();
        hierarchy.open_borrowed_classes();
        hierarchy.open_partial_gems(files);
        hierarchy.for_each_definition(Self::merge_definition);
        hierarchy.for_each_definition(Self::adjust_definition);
        hierarchy.mark_named_by_callers(files);
        let outlines = hierarchy.outlines();
        let macros = MacroUse::all(&hierarchy, &outlines);
        let mut builder = Builder::new(&mut hierarchy, files, &macros);
        expand(&mut builder);
        builder.finish();
        hierarchy.for_each_definition(Self::loosen_mixin);
        hierarchy.mark_replaced(files);
        hierarchy.mark_overlaid(files);
        hierarchy.close_roots();
        hierarchy.list_heirs();
        // Only ancestries were final while a framework asked its questions.
        hierarchy.drop_caches_but_chains();
        hierarchy
    }

    fn unmerged(
        files: &Files,
        supplement: Option<Outline>,
        world: &Arc<World>,
        watch: &MethodWatch,
    ) -> Self {
        let mut table: Vec<_> = (0..files.table_length()).map(|_| None).collect();
        let mut order = Vec::new();
        let mut place = |id: FileId, path, outline: Arc<Outline>, numbering| {
            let targets = vec![None; outline.targets.len()];
            table[id.index()] = Some(Shared::new(Placed {
                path: Name::new(path),
                is_test: world.is_test(path),
                outline,
                numbering,
                targets,
            }));
            order.push(id);
        };
        for (id, file) in files.iter() {
            place(id, &file.path, file.outline.clone(), file.numbering.clone());
        }
        for (id, file) in files.of_gems() {
            place(id, file.path(), file.outline.clone(), file.numbering.clone());
        }
        if let Some(outline) = supplement {
            let numbering = Arc::new(Numbering::in_order(&outline));
            place(FileId::SUPPLEMENT, "RBS", Arc::new(outline), numbering);
        }
        Self {
            world: world.clone(),
            files: table,
            order: order.into(),
            declared: Default::default(),
            classes: Default::default(),
            unplaced: Default::default(),
            definers: Default::default(),
            heirs: Default::default(),
            hooks: Default::default(),
            generated: Default::default(),
            watched_calls: Default::default(),
            watched_files: Default::default(),
            tags: Default::default(),
            expected_calls: Default::default(),
            landmarks: Default::default(),
            watch: watch.clone(),
            caches: Default::default(),
            method_caches: Default::default(),
        }
    }

    /// Handles of their own, so that they can be read while the hierarchy changes.
    pub(super) fn outlines(&self) -> Vec<(FileId, Arc<Outline>)> {
        self.order.iter().map(|&file| (file, self.placed(file).outline.clone())).collect()
    }

    pub(super) fn for_each_definition(
        &mut self,
        mut apply: impl FnMut(&mut Self, FileId, Option<Owner>, &Definition),
    ) {
        for (file, outline) in self.outlines() {
            for (target, definition) in &outline.definitions {
                apply(self, file, self.target(file, *target), definition);
            }
        }
    }
}
