//! The derives of [`rigor-core`](https://docs.rs/rigor-core), which re-exports and documents them.

mod doc;
mod explain;
mod tool;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Turns the doc comment of a rule (a struct) or of errors (an enum) into explain entries.
///
/// See the module `rigor_core::explain`.
#[proc_macro_derive(Explain, attributes(explain))]
pub fn derive_explain(input: TokenStream) -> TokenStream {
    explain::derive(&parse_macro_input!(input as DeriveInput)).into()
}

/// Makes a clap `Args` struct a verb, and a `Subcommand` enum or `Parser` the way to its verbs.
///
/// See the crate `rigor_core` for the keys of `#[tool(…)]`.
#[proc_macro_derive(Tool, attributes(tool))]
pub fn derive_tool(input: TokenStream) -> TokenStream {
    tool::derive(&parse_macro_input!(input as DeriveInput)).into()
}

/// The name of an attribute's key, or nothing if it is a longer path.
fn key(meta: &syn::meta::ParseNestedMeta) -> String {
    meta.path.get_ident().map(ToString::to_string).unwrap_or_default()
}

/// Calls `visit` for each key of each `#[name(…)]`.
fn for_each_key(
    attrs: &[syn::Attribute],
    name: &str,
    mut visit: impl FnMut(syn::meta::ParseNestedMeta) -> syn::Result<()>,
) -> syn::Result<()> {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident(name))
        .try_for_each(|attr| attr.parse_nested_meta(&mut visit))
}
