//! Writes the item's `Declaration`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Expr, LitStr, RangeLimits};

use super::clap_attrs::inside;
use super::model::{Effect, Field, Item, Role, Task};

pub(super) fn item(item: &Item) -> TokenStream {
    let keys = &item.keys;
    let (errors, camel_case) = (&keys.errors, keys.camel_case);
    let alias_prefix = option(keys.alias_prefix.as_ref());
    let yes_alias = option(keys.yes_alias.as_ref());
    let actions = actions(item);
    let fields = item.fields.iter().map(field);
    let variants = item.variants.iter().map(|variant| {
        let ty = variant.ty;
        let declared = quote_spanned!(ty.span()=> <#ty as ::rigor_core::Tool>::declare());
        if variant.flatten {
            quote!(node.children.extend(#declared.children);)
        } else {
            quote!(node.children.push(#declared);)
        }
    });
    let declare = quote! {
        use ::rigor_core::__private as __rigor;
        let mut node = __rigor::Declaration::of::<Self>();
        #(node.actions.push(#actions);)*
        #(#fields)*
        #(#variants)*
        node.inherit(&__rigor::Settings {
            camel_case: #camel_case,
            alias_prefix: #alias_prefix,
            yes_alias: #yes_alias,
            errors: ::std::vec![#(<#errors as ::rigor_core::explain::ExplainError>::codes),*],
        });
        node
    };
    implement(item.input, &declare, &mark_used(item))
}

/// Stands beside a compile error, so that the error stands alone.
pub(super) fn stub(input: &DeriveInput) -> TokenStream {
    implement(input, &quote!(::core::unreachable!()), &quote!())
}

fn implement(input: &DeriveInput, declare: &TokenStream, mark_used: &TokenStream) -> TokenStream {
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics ::rigor_core::Tool for #name #type_generics #where_clause {
            fn declare() -> ::rigor_core::__private::Declaration { #declare }
            fn mark_used(&self) { #mark_used }
        }
    }
}

fn actions(item: &Item) -> Vec<TokenStream> {
    let Some((effect, span)) = &item.keys.effect else {
        return Vec::new();
    };
    let (idempotent, open_world) = (item.keys.idempotent, item.keys.open_world);
    let stdin = item.keys.stdin.is_some();
    let task = match item.keys.task {
        None => quote!(Never),
        Some((Task::Optional, _)) => quote!(Optional),
        Some((Task::Required, _)) => quote!(Required),
    };
    let action = |effect: &Effect, span: Span, flag: Option<TokenStream>, examples: &[LitStr]| {
        let (effect, constructor) = match effect {
            Effect::ReadOnly => (quote!(ReadOnly), "plain"),
            Effect::Writes => (quote!(Writes), "plain"),
            Effect::Guarded => (quote!(Guarded), "gated"),
            Effect::TerminalOnly(reason) => (quote!(TerminalOnly(#reason)), "plain"),
            Effect::Shared => return None,
        };
        // A missing handler is reported at the effect that calls for it.
        let constructor = syn::Ident::new(constructor, span);
        let handler =
            quote_spanned!(span=> ::rigor_core::__private::Handler::#constructor::<Self, _>());
        let resource = option(item.keys.resource.as_ref().filter(|_| flag.is_none()));
        let prompt = item.keys.prompt.is_some() && flag.is_none();
        let flag = option(flag);
        Some(quote!(__rigor::Action {
            effect: __rigor::Effect::#effect,
            handler: #handler,
            flag: #flag,
            resource: #resource,
            prompt: #prompt,
            stdin: #stdin,
            task: __rigor::Task::#task,
            idempotent: #idempotent,
            open_world: #open_world,
            examples: &[#(#examples),*],
        }))
    };
    let by_flag = item.fields.iter().filter_map(|field| {
        let span = field.keys.guarded?;
        action(&Effect::Guarded, span, Some(id(field)), &field.keys.examples)
    });
    let main = action(effect, *span, None, &item.keys.examples);
    main.into_iter().chain(by_flag).collect()
}

fn field(field: &Field) -> TokenStream {
    let ty = field.ty;
    match field.role {
        Role::Argument => argument(field),
        Role::Derived => quote!(),
        Role::Subcommand => {
            let declared = quote_spanned!(ty.span()=> <#ty as ::rigor_core::Tool>::declare());
            quote!(node.children.extend(#declared.children);)
        }
        Role::Flatten => {
            let cli_only = option(field.keys.cli_only.as_ref());
            quote!({
                #[allow(unused_imports)]
                use __rigor::Foreign as _;
                node.flatten::<#ty>(__rigor::Flattened::<#ty>::declare(), #cli_only);
            })
        }
    }
}

fn argument(field: &Field) -> TokenStream {
    let (keys, id) = (&field.keys, id(field));
    let key = option(keys.key.as_ref());
    let cli_only = option(keys.cli_only.as_ref());
    let tool_only = option(keys.tool_only.as_ref());
    let ask = option(keys.ask.as_ref());
    let (required, secret, ordinary) = (keys.required, keys.secret, keys.ordinary);
    let range = keys.range.clone().or_else(|| field.clap.range());
    let range = option(range.as_ref().map(bounds));
    let custom_parser = field.clap.has_custom_parser();
    let has_missing_value = field.clap.has_prefix("default_missing_value");
    let inner_list = inside(field.ty, "Vec").filter(|item| inside(item, "Vec").is_some());
    let inner_list = option(inner_list.map(|ty| quote!(::core::any::TypeId::of::<#ty>())));
    let relations = (field.clap.relations()).map(|(name, words)| quote!((#name, &[#(#words),*])));
    quote! {
        node.fields.push(__rigor::Field {
            id: #id,
            key: #key,
            cli_only: #cli_only,
            tool_only: #tool_only,
            ask: #ask,
            required: #required,
            secret: #secret,
            ordinary: #ordinary,
            range: #range,
            custom_parser: #custom_parser,
            has_missing_value: #has_missing_value,
            inner_list: #inner_list,
            relations: &[#(#relations),*],
        });
    }
}

fn id(field: &Field) -> TokenStream {
    let explicit = (field.clap.value("id")).or_else(|| field.clap.value("name"));
    let id = explicit.map_or_else(
        || field.name.unraw().to_string().into_token_stream(),
        ToTokens::into_token_stream,
    );
    quote!(::core::convert::Into::into(#id))
}

/// Widens the ends of a literal range, which have no type of their own, to `i128`.
fn bounds(range: &Expr) -> TokenStream {
    let Expr::Range(range) = range else {
        return quote!(__rigor::Bounds::of(&(#range)));
    };
    let start = range.start.as_ref().map(|start| quote!((#start) as i128));
    let end = range.end.as_ref().map(|end| match range.limits {
        RangeLimits::Closed(_) => quote!((#end) as i128),
        RangeLimits::HalfOpen(_) => quote!((#end) as i128 - 1),
    });
    let (min, max) = (option(start), option(end));
    quote!(__rigor::Bounds { min: #min, max: #max })
}

/// Dispatch works on clap's matches, so these fields would otherwise be reported as never read.
fn mark_used(item: &Item) -> TokenStream {
    if matches!(item.input.data, Data::Enum(_)) {
        let names = item.variants.iter().map(|variant| variant.name);
        return quote! {
            #[allow(unreachable_patterns)]
            match self { #(Self::#names(verb) => { let _ = verb; })* _ => {} }
        };
    }
    let is_verb = !matches!(item.keys.effect, None | Some((Effect::Shared, _)));
    let names = (item.fields.iter())
        .filter(|field| !is_verb || field.role == Role::Subcommand || field.keys.guarded.is_some())
        .map(|field| field.name);
    quote!(#(let _ = &self.#names;)*)
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
