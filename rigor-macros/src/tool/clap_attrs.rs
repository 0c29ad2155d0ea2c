//! Reads clap's own attributes. Whatever is malformed in them is clap's to report.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, GenericArgument, LitStr, Meta, PathArguments, Token, Type};

/// The keys of an item's `#[arg(…)]`, `#[command(…)]` and `#[clap(…)]`.
pub(super) struct ClapAttrs(Vec<Meta>);

impl ClapAttrs {
    pub(super) fn of(attrs: &[Attribute]) -> Self {
        let is_clap = |attr: &&Attribute| {
            (["arg", "command", "clap"].iter()).any(|name| attr.path().is_ident(name))
        };
        let keys = attrs.iter().filter(is_clap).flat_map(|attr| {
            attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
                .unwrap_or_default()
        });
        Self(keys.collect())
    }

    pub(super) fn get(&self, key: &str) -> Option<&Meta> {
        self.0.iter().rfind(|meta| meta.path().is_ident(key))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(super) fn has_prefix(&self, prefix: &str) -> bool {
        self.0.iter().any(|meta| name(meta).starts_with(prefix))
    }

    /// The expression of `key = …` or `key(…)`.
    pub(super) fn value(&self, key: &str) -> Option<Expr> {
        syn::parse2(arguments(self.get(key)?)).ok()
    }

    /// Each key that ties this argument to others, with the string literals that it was given.
    pub(super) fn relations(&self) -> impl Iterator<Item = (String, Vec<LitStr>)> {
        const PREFIXES: [&str; 4] = ["requires", "required_", "conflicts_with", "overrides_with"];
        (self.0.iter())
            .map(|meta| (name(meta), literals(arguments(meta))))
            .filter(|(name, _)| PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
    }

    /// The range in `value_parser = 1..=9`, or in a `.range(…)` of the parser's method chain.
    pub(super) fn range(&self) -> Option<Expr> {
        let mut parser = self.value("value_parser")?;
        loop {
            parser = match parser {
                Expr::Range(_) => return Some(parser),
                Expr::MethodCall(call) if call.method == "range" => {
                    return call.args.into_iter().next();
                }
                Expr::MethodCall(call) => *call.receiver,
                Expr::Paren(inner) => *inner.expr,
                _ => return None,
            };
        }
    }

    /// Whether the text of a value may be anything, whatever type it is parsed into.
    pub(super) fn has_custom_parser(&self) -> bool {
        !matches!(self.value("value_parser"), None | Some(Expr::Macro(_)))
    }
}

/// `T`, if the type is spelled `wrapper<T>`.
pub(super) fn inside<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let segment = match ty {
        Type::Group(group) => return inside(&group.elem, wrapper),
        Type::Path(path) => path.path.segments.last()?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(generics) = &segment.arguments else {
        return None;
    };
    match generics.args.first()? {
        GenericArgument::Type(inner) if segment.ident == wrapper => Some(inner),
        _ => None,
    }
}

fn name(meta: &Meta) -> String {
    meta.path().to_token_stream().to_string()
}

fn arguments(meta: &Meta) -> TokenStream {
    match meta {
        Meta::NameValue(pair) => pair.value.to_token_stream(),
        Meta::List(list) => list.tokens.clone(),
        Meta::Path(_) => TokenStream::new(),
    }
}

fn literals(tokens: TokenStream) -> Vec<LitStr> {
    (tokens.into_iter())
        .flat_map(|token| match token {
            TokenTree::Group(group) => literals(group.stream()),
            token => syn::parse2(token.into()).into_iter().collect(),
        })
        .collect()
}
