//! A project's files as they were last read.

use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;

use crate::Result;
use crate::files::{self, Found, Stamp, Trail};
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
    copies: Vec<Option<(Stamp, Arc<[u8]>)>>,
}

impl Disk {
    /// The files as they are now, with the contents of each. Only what may have changed is read.
    pub(super) fn refresh(&mut self, scope: &Scope) -> Result<(Arc<Inventory>, Vec<Contents>)> {
        let mut earlier = self.0.take();
        let holds = earlier.as_mut().is_some_and(|it| it.trail.holds());
        let Surveyed { inventory, copies, .. } = self.0.insert(match earlier {
            Some(surveyed) if holds => surveyed,
            _ => Surveyed::new(scope, earlier)?,
        });
        let now = SystemTime::now();
        let files = inventory.files.par_iter().zip(copies).with_min_len(FILES_PER_JOB);
        let contents = files.map(|(file, copy)| {
            let stamp = Stamp::of(&file.found.real, now);
            let bytes = match copy.take() {
                Some((earlier, bytes)) if earlier.holds(stamp) => bytes,
                // The analysis shares the old bytes, and knows them by their address.
                earlier => {
                    let bytes = read(&file.found)?;
                    earlier.map(|it| it.1).filter(|old| *old == bytes).unwrap_or(bytes)
                }
            };
            *copy = Some((stamp, bytes.clone()));
            Ok(bytes)
        });
        Ok((inventory.clone(), contents.collect()))
    }
}

impl Surveyed {
    fn new(scope: &Scope, mut earlier: Option<Self>) -> Result<Self> {
        let mut trail = Trail::recording();
        let inventory = Arc::new(scope.survey(&mut trail)?);
        let copies = inventory.files.iter().map(|file| {
            let earlier = earlier.as_mut()?;
            earlier.copies[earlier.inventory.position(&file.found.real)?].take()
        });
        Ok(Self { copies: copies.collect(), inventory, trail })
    }
}

pub(super) fn read(file: &Found) -> Contents {
    match &file.fault {
        Some(fault) => Err(fault.clone()),
        None => files::read(&file.real).map(Arc::from).map_err(|cause| cause.to_string()),
    }
}
