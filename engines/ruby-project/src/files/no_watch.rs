//! Only Linux reports a change before the call that made it returns. Elsewhere each load looks.

use std::path::Path;

pub(crate) enum Watch {}

impl Watch {
    pub(crate) fn new(_paths: usize) -> Option<Self> {
        None
    }

    pub(crate) fn folder(&self, _: &Path) {}

    pub(crate) fn place(&self, _: &Path) {}

    pub(crate) fn file(&self, _: &Path) {}

    pub(crate) fn is_whole(&self) -> bool {
        match *self {}
    }

    pub(crate) fn was_quiet(&self) -> bool {
        match *self {}
    }
}
