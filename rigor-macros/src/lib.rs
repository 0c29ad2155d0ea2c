//! The derives of [`rigor-core`](https://docs.rs/rigor-core), which re-exports and documents them.

mod doc;
mod explain;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Turns the doc comment of a rule (a struct) or of errors (an enum) into explain entries.
///
/// See the module `rigor_core::explain`.
#[proc_macro_derive(Explain, attributes(explain))]
pub fn derive_explain(input: TokenStream) -> TokenStream {
    explain::derive(&parse_macro_input!(input as DeriveInput)).into()
}

/// The name of an attribute's key, or nothing if it is a longer path.
fn key(meta: &syn::meta::ParseNestedMeta) -> String {
    meta.path
        .get_ident()
        .map(ToString::to_string)
        .unwrap_or_default()
}
