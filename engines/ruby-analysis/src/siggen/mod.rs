//! RBS for the methods that a project defines, from what inference knows of them.

mod classes;
mod declarable;
mod generator;
mod method_type;
mod observed;
mod signatures;
mod spelling;

pub use classes::ClassHeader;
pub use signatures::{FileSignatures, MethodSignature, ParameterTypes, Standing};
