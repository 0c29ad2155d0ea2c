//! The explain entries of an error enum, one for each variant.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DataEnum, DeriveInput, Error, Expr, LitStr, Result, Variant, parenthesized};

use crate::doc::Doc;

pub(super) fn expand(input: &DeriveInput, data: &DataEnum) -> Result<TokenStream> {
    if !input.generics.params.is_empty() {
        let message = "remove these parameters: `?` can find the codes of one type only";
        return Err(Error::new_spanned(&input.generics, message));
    }
    let mut default_exit = None;
    crate::for_each_key(&input.attrs, "explain", |meta| {
        if !meta.path.is_ident("exit") {
            return Err(meta.error("the enum takes only `exit`; put the rest on each variant"));
        }
        default_exit = Some(meta.value()?.parse()?);
        Ok(())
    })?;
    let parts: Vec<Part> = data
        .variants
        .iter()
        .map(|variant| Part::of(variant, default_exit.as_ref()))
        .collect::<Result<_>>()?;
    let patterns: Vec<_> = parts.iter().map(|part| &part.pattern).collect();
    let listed = parts.iter().map(|part| &part.listed);
    let codes = parts.iter().map(|part| &part.code);
    let hints = parts.iter().map(|part| &part.hint);
    let implementation = implement(
        input,
        [
            quote!([#(#listed),*].concat()),
            quote!(match self { #(#patterns => #codes,)* }),
            quote!(match self { #(#patterns => #hints,)* }),
        ],
    );
    let name = &input.ident;
    Ok(quote! {
        #implementation
        ::rigor_core::explain::__register!(::rigor_core::explain::Registered::of::<#name>());
    })
}

pub(super) fn stub(input: &DeriveInput) -> TokenStream {
    implement(input, std::array::from_fn(|_| quote!(::core::unreachable!())))
}

fn implement(input: &DeriveInput, [codes, code, hint]: [TokenStream; 3]) -> TokenStream {
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        #[allow(unused_variables)]
        impl #impl_generics ::rigor_core::explain::ExplainError for #name #type_generics #where_clause {
            fn codes() -> ::std::vec::Vec<&'static ::rigor_core::explain::ErrorCode> { #codes }
            fn code(&self) -> &'static ::rigor_core::explain::ErrorCode { #code }
            fn hint(&self) -> ::std::string::String { #hint }
        }
    }
}

/// What one variant adds to each method.
struct Part {
    pattern: TokenStream,
    listed: TokenStream,
    code: TokenStream,
    hint: TokenStream,
}

impl Part {
    fn of(variant: &Variant, default_exit: Option<&Expr>) -> Result<Self> {
        let keys = Keys::of(variant)?;
        let name = &variant.ident;
        let members = variant.fields.members();
        let bindings: Vec<_> = (variant.fields.iter().enumerate())
            .map(|(index, field)| field.ident.clone().unwrap_or_else(|| format_ident!("_{index}")))
            .collect();
        let pattern = match variant.fields {
            syn::Fields::Named(_) => quote!(Self::#name { #(#bindings),* }),
            _ => quote!(Self::#name { #(#members: #bindings),* }),
        };
        let needs = |what: &str| Error::new_spanned(name, format!("this variant needs {what}"));

        if keys.transparent {
            let (Some(field), [inner]) = (variant.fields.iter().next(), &bindings[..]) else {
                return Err(needs("exactly one field to be `transparent`"));
            };
            let ty = &field.ty;
            let explain = quote!(<#ty as ::rigor_core::explain::ExplainError>);
            return Ok(Self {
                pattern,
                listed: quote!(#explain::codes()),
                code: quote!(#explain::code(#inner)),
                hint: quote!(#explain::hint(#inner)),
            });
        }

        let Doc { summary, details, .. } = Doc::of(&variant.attrs);
        if summary.is_empty() {
            return Err(needs("a doc comment: it is the error's explain entry"));
        }
        let code = keys.code.ok_or_else(|| needs("`#[explain(code = \"snake_case\")]`"))?;
        let hint = keys.hint.ok_or_else(|| needs("`#[explain(hint = \"What to do next.\")]`"))?;
        let exit = keys.exit.as_ref().or(default_exit).into_iter();
        let details = details.join("\n\n");
        let aliases = &keys.aliases;
        let fixed_hint = keys.fixed_hint.iter();
        let code = quote! {
            const {
                &{
                    let mut error = ::rigor_core::explain::ErrorCode::BLANK;
                    error.code = #code;
                    error.aliases = &[#(#aliases),*];
                    error.summary = #summary;
                    error.details = #details;
                    #(error.hint = ::core::option::Option::Some(#fixed_hint);)*
                    #(error.exit = #exit;)*
                    error
                }
            }
        };
        Ok(Self {
            pattern,
            listed: quote!(::std::vec![#code]),
            code,
            hint: quote!(::std::format!(#hint)),
        })
    }
}

#[derive(Default)]
struct Keys {
    transparent: bool,
    code: Option<LitStr>,
    aliases: Vec<LitStr>,
    /// The arguments of `format!`.
    hint: Option<TokenStream>,
    /// The hint, if it names no field.
    fixed_hint: Option<LitStr>,
    exit: Option<Expr>,
}

impl Keys {
    fn of(variant: &Variant) -> Result<Self> {
        let mut keys = Self::default();
        crate::for_each_key(&variant.attrs, "explain", |meta| {
            match crate::key(&meta).as_str() {
                "transparent" => keys.transparent = true,
                "code" => keys.code = Some(meta.value()?.parse()?),
                "alias" => keys.aliases.push(meta.value()?.parse()?),
                "exit" => keys.exit = Some(meta.value()?.parse()?),
                "hint" if meta.input.peek(syn::token::Paren) => {
                    let arguments;
                    parenthesized!(arguments in meta.input);
                    keys.hint = Some(arguments.parse()?);
                }
                "hint" => {
                    let hint: LitStr = meta.value()?.parse()?;
                    keys.hint = Some(quote!(#hint));
                    keys.fixed_hint = Some(hint).filter(|hint| !hint.value().contains('{'));
                }
                _ => {
                    return Err(meta.error(
                        "an error takes `code`, `hint`, `exit` and `alias`, or `transparent`",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(keys)
    }
}
