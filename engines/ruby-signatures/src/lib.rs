//! An RBS reader, and built-in knowledge of Ruby's core and standard library.
