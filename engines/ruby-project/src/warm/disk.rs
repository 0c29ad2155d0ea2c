//! A project's files as they were last read.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;

use crate::Result;
use crate::files::{self, Found, Stamp, Trail, Watch};
use crate::inventory::{Inventory, Scope};

/// A file's bytes, or why they could not be read.
pub(super) type Contents = std::result::Result<Arc<[u8]>, String>;

/// Fewer files than this are not worth waking another thread for.
const FILES_PER_JOB: usize = 32;

#[derive(Default)]
pub(super) struct Disk(Option<Surveyed>);

struct Surveyed {
    inventory: Arc<Inventory>,
    trail: Trail,
    /// One for each file of the inventory.
    copies: Vec<KeptFile>,
    /// Set up once a survey is used again, so that a single run never pays for it.
    watch: OnceCell<Option<Watch>>,
}

struct KeptFile {
    read: Option<(Stamp, Arc<[u8]>)>,
    is_watched: bool,
}

impl Disk {
    /// The files as they are now, with the contents of each. Only what may have changed is read.
    pub(super) fn refresh(&mut self, scope: &Scope) -> Result<(Arc<Inventory>, Vec<Contents>)> {
        let _span = tracing::info_span!("find files").entered();
        let mut earlier = self.0.take();
        let change = earlier.as_mut().map_or(Change::OfFiles, Surveyed::change);
        let surveyed = self.0.insert(match earlier {
            Some(surveyed) if change != Change::OfFiles => surveyed,
            _ => Surveyed::new(scope, earlier)?,
        });
        Ok((surveyed.inventory.clone(), surveyed.contents(change == Change::NoneWatched)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// The files are the same, and those that are watched are untouched.
    NoneWatched,
    /// The files are the same, but any may have been written.
    OfContents,
    /// The project may have other files.
    OfFiles,
}

impl Surveyed {
    fn new(scope: &Scope, mut earlier: Option<Self>) -> Result<Self> {
        let mut trail = Trail::recording();
        let inventory = Arc::new(scope.survey(&mut trail)?);
        let copies = inventory.files.iter().map(|file| {
            let read = earlier.as_mut().and_then(|earlier| {
                earlier.copies[earlier.inventory.position(&file.found.real)?].read.take()
            });
            KeptFile { read, is_watched: false }
        });
        let copies = copies.collect();
        if let Some(watch) = earlier.and_then(|it| it.watch.into_inner()?) {
            // Closing a watch takes the kernel some milliseconds.
            rayon::spawn(move || drop(watch));
        }
        Ok(Self { copies, inventory, trail, watch: OnceCell::new() })
    }

    fn change(&mut self) -> Change {
        let watch = self.watch.get().and_then(Option::as_ref);
        let was_quiet = watch.is_some_and(Watch::was_quiet);
        if !self.trail.holds_under(watch, was_quiet) {
            return Change::OfFiles;
        }
        if self.watch.get().is_none() {
            let watch = self.start_watching();
            // A watch speaks only for the time after it began.
            if let Some(watch) = self.watch.get_or_init(|| watch)
                && !self.trail.holds_under(Some(watch), false)
            {
                return Change::OfFiles;
            }
        }
        if was_quiet { Change::NoneWatched } else { Change::OfContents }
    }

    fn start_watching(&mut self) -> Option<Watch> {
        let watch = Watch::new(self.trail.len() + self.copies.len())?;
        let folders = self.trail.watch(&watch);
        for (file, copy) in self.inventory.files.iter().zip(&mut self.copies) {
            let path = &file.found.real;
            copy.is_watched =
                copy.read.is_some() && path.parent().is_some_and(|it| folders.contains(it));
            if copy.is_watched {
                watch.file(path);
            }
        }
        watch.is_whole().then_some(watch)
    }

    fn contents(&mut self, trusts_watch: bool) -> Vec<Contents> {
        let (now, watch) = (SystemTime::now(), self.watch.get().and_then(Option::as_ref));
        let per_job = if trusts_watch { usize::MAX } else { FILES_PER_JOB };
        let files = self.inventory.files.par_iter().zip(&mut self.copies).with_min_len(per_job);
        let contents = files.map(|(file, copy)| {
            if let Some((_, bytes)) = copy.read.as_ref().filter(|_| trusts_watch && copy.is_watched)
            {
                return Ok(bytes.clone());
            }
            let stamp = Stamp::of(&file.found.real, now);
            let bytes = match copy.read.take() {
                Some((earlier, bytes)) if earlier.holds(stamp) => bytes,
                earlier => {
                    // It may be another file by the same name.
                    watch.filter(|_| copy.is_watched).inspect(|it| it.file(&file.found.real));
                    let bytes = read(&file.found)?;
                    // The analysis shares the old bytes, and knows them by their address.
                    earlier.map(|it| it.1).filter(|old| *old == bytes).unwrap_or(bytes)
                }
            };
            copy.read = Some((stamp, bytes.clone()));
            Ok(bytes)
        });
        contents.collect()
    }
}

pub(super) fn read(file: &Found) -> Contents {
    match &file.fault {
        Some(fault) => Err(fault.clone()),
        None => files::read(&file.real).map(Arc::from).map_err(|cause| cause.to_string()),
    }
}
