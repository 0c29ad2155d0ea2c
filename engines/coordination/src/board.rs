//! The way in: a project, its store and a clock.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use rigor_core::Root;
use rusqlite::Connection;

use crate::Result;
use crate::project::Project;
use crate::store::{self, Access, Outcome};

pub(crate) const MILLISECONDS: i64 = 1000;

/// One project's record of who works on what.
pub struct Board {
    pub(crate) project: Project,
    clock: fn() -> SystemTime,
}

/// The store, held still for one call.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) db: &'a Connection,
    /// In milliseconds since 1970.
    pub(crate) now: i64,
}

impl Board {
    /// The board of the project in `folder`, or of the one around the working directory.
    ///
    /// Given paths count from that folder. Nothing is created until there is something to store.
    pub fn open(bounds: &Root, folder: Option<&Path>) -> Result<Self> {
        Ok(Self { project: Project::locate(bounds, folder)?, clock: SystemTime::now })
    }

    /// Has leases measured by another clock than the system's.
    pub fn with_clock(self, clock: fn() -> SystemTime) -> Self {
        Self { clock, ..self }
    }

    pub(crate) fn transact<T>(
        &self,
        access: Access,
        work: impl FnOnce(Moment<'_>) -> Outcome<T>,
    ) -> Result<T> {
        store::transact(&self.project.store, access, |db| {
            let now = (self.clock)().duration_since(UNIX_EPOCH).unwrap_or_default();
            work(Moment { db, now: now.as_millis() as i64 })
        })
    }
}
