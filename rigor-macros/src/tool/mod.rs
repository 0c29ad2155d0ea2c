//! `#[derive(Tool)]`: records what clap's `Command` hides, and points each verb at its handler.

mod clap_attrs;
mod expand;
mod model;
mod validate;

use proc_macro2::TokenStream;
use syn::DeriveInput;

pub(crate) fn derive(input: &DeriveInput) -> TokenStream {
    let checked = model::Item::of(input).and_then(|item| validate::item(&item).map(|()| item));
    match checked {
        Ok(item) => expand::item(&item),
        Err(error) => {
            let mut tokens = error.into_compile_error();
            tokens.extend(expand::stub(input));
            tokens
        }
    }
}
