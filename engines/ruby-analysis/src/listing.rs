//! The type of every expression of a file, for programs that check them.
