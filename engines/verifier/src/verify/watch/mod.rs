//! What can be seen of a server's state, and how two sightings differ.

mod change;
mod edit;
mod files;
mod git_index;
mod read_back;
mod sqlite;

pub(super) use self::change::{Change, Kind, Place};
pub(super) use self::files::{Files, Labels};
pub(super) use self::read_back::{ReadBack, Window, text_of};
pub(super) use self::sqlite::quoted;
