//! `#[derive(Explain)]`: a struct is a rule, and an enum is a set of errors.

mod errors;
mod rule;

use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Error};

pub(crate) fn derive(input: &DeriveInput) -> TokenStream {
    let (expanded, stub): (_, fn(&DeriveInput) -> TokenStream) = match &input.data {
        Data::Enum(data) => (errors::expand(input, data), errors::stub),
        _ => (rule::expand(input), rule::stub),
    };
    expanded.unwrap_or_else(|error: Error| {
        let mut tokens = error.into_compile_error();
        tokens.extend(stub(input));
        tokens
    })
}
