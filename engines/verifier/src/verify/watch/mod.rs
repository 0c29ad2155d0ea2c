//! What can be seen of a server's state, and how two sightings differ.

mod change;
mod edit;
mod files;
mod git_index;
mod read_back;

pub(super) use self::change::{Change, Kind, Place};
pub(super) use self::files::{Files, Labels};
pub(super) use self::read_back::{ReadBack, text_of};
