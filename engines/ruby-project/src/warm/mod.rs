//! Projects kept in memory from one call to the next. This is the one place that loads source.
//!
//! Nothing runs between calls. Each load compares the disk's metadata with what it was, unless the
//! kernel vouches that nothing was touched, and works out the sources that a cold start would
//! read. The nearest analysis at hand is then edited to have just those.

mod allocator;
mod analyses;
mod disk;
mod held;
mod locking;

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use disk::Contents;
pub(crate) use held::{Held, Replacements};
use locking::lock;
use rayon::prelude::*;
use rigor_ruby_analysis::{Observer, Source};

use crate::finding::is_template;
use crate::inventory::{Entry, Scope};
use crate::selection::{left_out, select};
use crate::{Project, Result, Workspace, files};

/// How many projects are kept. The one that was used longest ago goes first.
const MAX_PROJECTS: usize = 8;

/// How much source is kept, not counting the project that was used last.
const MAX_SOURCE_BYTES: usize = 32 << 20;

/// The projects that have been loaded lately. Any number of threads may load at once.
#[derive(Default)]
pub struct Workspaces {
    /// The latest first.
    held: Mutex<VecDeque<Arc<Held>>>,
}

impl Workspaces {
    /// The project as it is now. The result is the same whatever was loaded before.
    pub fn load(&self, mut project: Project, observer: &dyn Observer) -> Result<Workspace> {
        if project.is_single_use {
            allocator::map_large_blocks();
        }
        let held = self.hold(Scope::of(&project));
        let (inventory, contents) = lock(&held.disk).refresh(&held.scope)?;
        let mut selection = select(&project, &inventory)?;
        project.warnings.append(&mut selection.warnings);

        let extras: Vec<&Entry> = selection.extras.values().collect();
        let read = extras.par_iter().map(|file| (*file, disk::read(&file.found)));
        let mut all: Vec<(&Entry, Contents)> = inventory.files.iter().zip(contents).collect();
        all.par_extend(read);

        let mut saved = Replacements::new();
        for buffer in std::mem::take(&mut project.buffers) {
            let real = files::real(&project.cwd.join(&buffer.path));
            let position = inventory.position(&real);
            let position = position.or_else(|| all.iter().rposition(|it| it.0.found.real == real));
            if let Some((file, contents)) = position.map(|position| &mut all[position]) {
                let on_disk = std::mem::replace(contents, Ok(buffer.bytes));
                saved.entry(file.key.clone()).or_insert(on_disk.ok());
            }
        }
        all.sort_by(|a, b| a.0.key.cmp(&b.0.key));

        let mut sources = Vec::with_capacity(all.len());
        for (Entry { key, .. }, contents) in all {
            match contents {
                Ok(bytes) => sources.push(Source { path: key.clone(), bytes }),
                Err(fault) => match selection.reported.iter_mut().find(|it| it.key == *key) {
                    Some(file) => file.fault = Some(fault),
                    None => (project.warnings).push(format!(
                        "cannot read {key}, so its definitions are unknown: {fault}"
                    )),
                },
            }
        }
        held.source_bytes.store(sources.iter().map(|it| it.bytes.len()).sum(), Ordering::Relaxed);
        self.shed();

        let is_plain = extras.is_empty() && saved.is_empty();
        let bundle = lock(&held.bundle).refresh(
            &project.root,
            &inventory.gemspecs,
            &project.bounds,
            project.target_ruby(),
        );
        project.warnings.extend(bundle.faults.iter().chain(&bundle.collection_faults).cloned());
        let analysis = held.analyses.of(
            sources,
            &project.settings(&inventory, &bundle),
            is_plain,
            observer,
        )?;
        let templates = selection.reported.iter().filter(|file| is_template(&analysis, file));
        let named =
            templates.filter(|file| project.named.iter().any(|it| it.found.real == file.real));
        project.warnings.extend(named.map(|file| left_out(&file.path, "a generator's template")));
        let (project, reported) = (Arc::new(project), selection.reported);
        Ok(Workspace { project, analysis, reported, held, inventory, bundle, saved })
    }

    fn hold(&self, scope: Scope) -> Arc<Held> {
        let mut projects = lock(&self.held);
        let known = projects.iter().position(|held| held.scope == scope);
        let held = known.and_then(|position| projects.remove(position)).unwrap_or_else(|| {
            let (analyses, disk, bundle, source_bytes) = Default::default();
            Arc::new(Held { scope, analyses, disk, bundle, source_bytes })
        });
        projects.push_front(held.clone());
        held
    }

    fn shed(&self) {
        let mut projects = lock(&self.held);
        let totals = projects.iter().skip(1).scan(0, |total, held| {
            *total += held.source_bytes.load(Ordering::Relaxed);
            Some(*total)
        });
        let kept = 1 + totals.take_while(|total| *total <= MAX_SOURCE_BYTES).count();
        projects.truncate(kept.min(MAX_PROJECTS));
    }
}
