//! The project's own signatures, in RBS files and inline annotations.

mod annotations;
mod declarations;
mod parameters;
mod rbs_file;
mod written;

pub(crate) use annotations::read_inline;
pub(crate) use declarations::outside_main;
pub use declarations::{Declarations, DeclaredMethod};
pub(crate) use rbs_file::read_rbs;
pub(crate) use written::{Annotated, Annotation, Written};
