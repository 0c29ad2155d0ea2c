//! Ruby source lowered to a small expression tree.
