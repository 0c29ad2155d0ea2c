//! Type inference and bug-finding rules for unannotated Ruby.
