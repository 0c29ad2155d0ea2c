//! `#[derive(Explain)]`: a struct is a rule, and an enum is a set of errors.

mod errors;
mod rule;

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Data, DeriveInput, Error, Result};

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

/// Calls `visit` for each key of each `#[explain(…)]`.
fn for_each_key(
    attrs: &[Attribute],
    mut visit: impl FnMut(ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident("explain"))
        .try_for_each(|attr| attr.parse_nested_meta(&mut visit))
}
