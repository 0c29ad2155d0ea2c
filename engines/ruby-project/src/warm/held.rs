//! What is kept of one project.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use super::analyses::Analyses;
use super::disk::Disk;
use crate::gems::KeptBundle;
use crate::inventory::Scope;

pub(crate) struct Held {
    pub(crate) scope: Scope,
    pub(crate) analyses: Analyses,
    pub(super) disk: Mutex<Disk>,
    pub(super) bundle: Mutex<KeptBundle>,
    pub(super) source_bytes: AtomicUsize,
}

/// The text that each path, relative to the root, is to have. `None` leaves the file out.
pub(crate) type Replacements = BTreeMap<String, Option<Arc<[u8]>>>;
