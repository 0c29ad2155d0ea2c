//! The explain entry of a rule.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, Expr, LitStr, Result};

use crate::doc::{Doc, Section};

pub(super) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let keys = Keys::of(input)?;
    let doc = Doc::of(&input.attrs);
    let missing = |what: &str| Error::new_spanned(&input.ident, format!("a rule needs {what}"));
    let id = keys.id.ok_or_else(|| missing("an id: add `#[explain(id = \"family.name\")]`"))?;
    let severity = keys.severity.ok_or_else(|| missing("`#[explain(severity = \"error\")]`"))?;
    let since = keys.since.ok_or_else(|| missing("`#[explain(since = \"0.1.0\")]`"))?;
    if doc.summary.is_empty() {
        return Err(missing("a doc comment that opens with a one-line summary"));
    }
    if doc.fires_when.is_empty() {
        return Err(missing("a `# Fires when` list in its doc comment"));
    }

    let Doc { summary, details, fires_when, does_not_fire_when, examples } = &doc;
    let details = details.join("\n\n");
    let aliases = &keys.aliases;
    let suppression = keys.suppression.iter();
    let examples = examples.iter().map(|example| {
        let (language, source) = (&example.language, &example.source);
        let fires = example.section != Section::DoesNotFire;
        quote!(::rigor_core::explain::Example::new(#language, #source, #fires))
    });
    Ok(implement(
        input,
        &quote! {{
            let mut rule = ::rigor_core::explain::Rule::BLANK;
            rule.id = #id;
            rule.aliases = &[#(#aliases),*];
            rule.summary = #summary;
            rule.details = #details;
            rule.severity = #severity;
            rule.since = #since;
            rule.fires_when = &[#(#fires_when),*];
            rule.does_not_fire_when = &[#(#does_not_fire_when),*];
            rule.examples = const { &[#(#examples),*] };
            #(rule.suppression_template = #suppression;)*
            rule
        }},
    ))
}

pub(super) fn stub(input: &DeriveInput) -> TokenStream {
    implement(input, &quote!(::rigor_core::explain::Rule::BLANK))
}

fn implement(input: &DeriveInput, rule: &TokenStream) -> TokenStream {
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics ::rigor_core::explain::ExplainRule for #name #type_generics #where_clause {
            const RULE: &'static ::rigor_core::explain::Rule = &#rule;
        }
    }
}

#[derive(Default)]
struct Keys {
    id: Option<LitStr>,
    aliases: Vec<LitStr>,
    severity: Option<Expr>,
    since: Option<Expr>,
    suppression: Option<Expr>,
}

impl Keys {
    fn of(input: &DeriveInput) -> Result<Self> {
        let mut keys = Self::default();
        crate::for_each_key(&input.attrs, "explain", |meta| {
            match crate::key(&meta).as_str() {
                "id" => keys.id = Some(meta.value()?.parse()?),
                "alias" => keys.aliases.push(meta.value()?.parse()?),
                "severity" => keys.severity = Some(meta.value()?.parse()?),
                "since" => keys.since = Some(meta.value()?.parse()?),
                "suppression" => keys.suppression = Some(meta.value()?.parse()?),
                _ => {
                    return Err(meta.error(
                        "a rule takes `id`, `alias`, `severity`, `since` and `suppression`; \
                         errors are declared on an enum",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(keys)
    }
}
