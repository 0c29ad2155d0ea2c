//! What an item and its `#[tool(…)]` attributes say.

use proc_macro2::Span;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, Ident, LitStr, Result, Token, Type, parenthesized,
};

use super::clap_attrs::{ClapAttrs, inside};

pub(super) struct Item<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) clap: ClapAttrs,
    pub(super) keys: ItemKeys,
    pub(super) fields: Vec<Field<'a>>,
    pub(super) variants: Vec<Variant<'a>>,
}

#[derive(Default)]
pub(super) struct ItemKeys {
    pub(super) effect: Option<(Effect, Span)>,
    pub(super) idempotent: bool,
    pub(super) open_world: bool,
    pub(super) examples: Vec<LitStr>,
    pub(super) resource: Option<LitStr>,
    pub(super) prompt: Option<Span>,
    pub(super) stdin: Option<Span>,
    pub(super) task: Option<(Task, Span)>,
    pub(super) errors: Vec<Type>,
    pub(super) camel_case: bool,
    pub(super) alias_prefix: Option<LitStr>,
    pub(super) yes_alias: Option<LitStr>,
}

pub(super) enum Effect {
    ReadOnly,
    Writes,
    Guarded,
    TerminalOnly(LitStr),
    /// Not a verb, but arguments that verbs flatten.
    Shared,
}

pub(super) enum Task {
    Optional,
    Required,
}

pub(super) struct Field<'a> {
    pub(super) name: &'a Ident,
    pub(super) syntax: &'a syn::Field,
    /// The type without its `Option`.
    pub(super) ty: &'a Type,
    pub(super) role: Role,
    pub(super) clap: ClapAttrs,
    pub(super) keys: FieldKeys,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Argument,
    Flatten,
    Subcommand,
    /// Skipped by clap, or copied from a global argument.
    Derived,
}

#[derive(Default)]
pub(super) struct FieldKeys {
    pub(super) cli_only: Option<LitStr>,
    pub(super) tool_only: Option<LitStr>,
    pub(super) key: Option<LitStr>,
    pub(super) ask: Option<LitStr>,
    pub(super) required: bool,
    pub(super) secret: bool,
    pub(super) ordinary: bool,
    pub(super) range: Option<Expr>,
    pub(super) guarded: Option<Span>,
    pub(super) examples: Vec<LitStr>,
}

pub(super) struct Variant<'a> {
    pub(super) name: &'a Ident,
    pub(super) ty: &'a Type,
    pub(super) flatten: bool,
}

impl<'a> Item<'a> {
    pub(super) fn of(input: &'a DeriveInput) -> Result<Self> {
        let (mut fields, mut variants) = (Vec::new(), Vec::new());
        match &input.data {
            Data::Struct(data) => {
                fields = data.fields.iter().map(Field::of).collect::<Result<_>>()?;
            }
            Data::Enum(data) => {
                variants = (data.variants.iter())
                    .filter(|variant| !ClapAttrs::of(&variant.attrs).has("skip"))
                    .map(Variant::of)
                    .collect::<Result<_>>()?;
            }
            Data::Union(data) => {
                let message = "derive `Tool` on a clap struct or enum";
                return Err(Error::new_spanned(data.union_token, message));
            }
        }
        Ok(Self {
            input,
            clap: ClapAttrs::of(&input.attrs),
            keys: ItemKeys::of(&input.attrs)?,
            fields,
            variants,
        })
    }

    /// Whether the item leads to other verbs.
    pub(super) fn is_group(&self) -> bool {
        matches!(self.input.data, Data::Enum(_))
            || (self.fields.iter()).any(|field| field.role == Role::Subcommand)
    }
}

impl ItemKeys {
    fn of(attrs: &[Attribute]) -> Result<Self> {
        let mut keys = Self::default();
        crate::for_each_key(attrs, "tool", |meta| {
            match crate::key(&meta).as_str() {
                "read_only" => keys.set_effect(Effect::ReadOnly, &meta)?,
                "writes" => keys.set_effect(Effect::Writes, &meta)?,
                "guarded" => keys.set_effect(Effect::Guarded, &meta)?,
                "terminal_only" => keys.set_effect(Effect::TerminalOnly(reason(&meta)?), &meta)?,
                "shared" => keys.set_effect(Effect::Shared, &meta)?,
                "idempotent" => keys.idempotent = true,
                "open_world" => keys.open_world = true,
                "example" => keys.examples.push(meta.value()?.parse()?),
                "resource" => keys.resource = Some(template(&meta)?),
                "prompt" => keys.prompt = Some(meta.path.span()),
                "stdin" => keys.stdin = Some(meta.path.span()),
                "task" => keys.task = Some((task(&meta)?, meta.path.span())),
                "alias_prefix" => keys.alias_prefix = Some(name(&meta)?),
                "yes_alias" => keys.yes_alias = Some(name(&meta)?),
                "camel_case" => keys.camel_case = true,
                "errors" => {
                    let types;
                    parenthesized!(types in meta.input);
                    (keys.errors).extend(Punctuated::<Type, Token![,]>::parse_terminated(&types)?);
                }
                _ => {
                    return Err(meta.error(
                        "expected an effect (`read_only`, `writes`, `guarded`, `terminal_only`), \
                         `shared`, `example`, `errors`, `idempotent`, `open_world`, `resource`, \
                         `prompt`, `stdin`, `task`, `camel_case`, `alias_prefix` or `yes_alias`",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(keys)
    }

    fn set_effect(&mut self, effect: Effect, meta: &ParseNestedMeta) -> Result<()> {
        if self.effect.replace((effect, meta.path.span())).is_some() {
            return Err(Error::new_spanned(
                &meta.path,
                "a verb has one effect; if a flag makes it write, keep `read_only` here and put \
                 `#[tool(guarded)]` on that flag",
            ));
        }
        Ok(())
    }
}

impl<'a> Field<'a> {
    fn of(syntax: &'a syn::Field) -> Result<Self> {
        let name = (syntax.ident.as_ref())
            .ok_or_else(|| Error::new_spanned(syntax, "name this field: its name is its key"))?;
        let clap = ClapAttrs::of(&syntax.attrs);
        let roles = [
            ("flatten", Role::Flatten),
            ("subcommand", Role::Subcommand),
            ("skip", Role::Derived),
            ("from_global", Role::Derived),
        ];
        let role = roles.into_iter().find(|(key, _)| clap.has(key));
        Ok(Self {
            name,
            syntax,
            ty: inside(&syntax.ty, "Option").unwrap_or(&syntax.ty),
            role: role.map_or(Role::Argument, |(_, role)| role),
            clap,
            keys: FieldKeys::of(&syntax.attrs)?,
        })
    }
}

impl FieldKeys {
    fn of(attrs: &[Attribute]) -> Result<Self> {
        let mut keys = Self::default();
        crate::for_each_key(attrs, "tool", |meta| {
            match crate::key(&meta).as_str() {
                "cli_only" => keys.cli_only = Some(reason(&meta)?),
                "tool_only" => keys.tool_only = Some(reason(&meta)?),
                "key" => keys.key = Some(name(&meta)?),
                "ask" => keys.ask = Some(name(&meta)?),
                "required" => keys.required = true,
                "secret" => keys.secret = true,
                "ordinary" => keys.ordinary = true,
                "range" => keys.range = Some(meta.value()?.parse()?),
                "guarded" => keys.guarded = Some(meta.path.span()),
                "example" => keys.examples.push(meta.value()?.parse()?),
                _ => {
                    return Err(meta.error(
                        "a field takes `cli_only`, `tool_only`, `secret`, `ordinary`, `key`, `ask`, \
                         `required` and `range`, or `guarded` and `example`",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(keys)
    }
}

impl<'a> Variant<'a> {
    fn of(syntax: &'a syn::Variant) -> Result<Self> {
        let (name, clap) = (&syntax.ident, ClapAttrs::of(&syntax.attrs));
        if let Some(attr) = (syntax.attrs.iter()).find(|attr| attr.path().is_ident("tool")) {
            let message = "move this to the type that the variant holds";
            return Err(Error::new_spanned(attr, message));
        }
        if let Some(key) = clap.get("external_subcommand") {
            let message = "an external subcommand has no handler; declare a `terminal_only` verb \
                           with a `trailing_var_arg` instead";
            return Err(Error::new_spanned(key, message));
        }
        match &syntax.fields {
            syn::Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                Ok(Self { name, ty: &fields.unnamed[0].ty, flatten: clap.has("flatten") })
            }
            _ => Err(Error::new_spanned(
                name,
                format!(
                    "a verb is a struct: write `{name}({name})`, and derive `clap::Args` and \
                     `Tool` on `struct {name}`"
                ),
            )),
        }
    }
}

fn reason(meta: &ParseNestedMeta) -> Result<LitStr> {
    (meta.value().and_then(|value| value.parse::<LitStr>()).ok())
        .filter(|reason| !reason.value().trim().is_empty())
        .ok_or_else(|| {
            let message = format!("give the reason: `{} = \"why\"`", crate::key(meta));
            Error::new_spanned(&meta.path, message)
        })
}

fn task(meta: &ParseNestedMeta) -> Result<Task> {
    if !meta.input.peek(Token![=]) {
        return Ok(Task::Optional);
    }
    match meta.value()?.parse::<LitStr>()? {
        word if word.value() == "required" => Ok(Task::Required),
        word => Err(Error::new_spanned(word, "write `task`, or `task = \"required\"`")),
    }
}

/// A URI with a scheme, in which text parts each `{key}` from the next.
fn template(meta: &ParseNestedMeta) -> Result<LitStr> {
    let uri: LitStr = meta.value()?.parse()?;
    let text = uri.value();
    let braces: String = text.matches(['{', '}']).collect();
    let has_scheme = text.split('{').next().is_some_and(|start| start.contains(':'));
    if has_scheme && braces == "{}".repeat(braces.len() / 2) && !text.contains("}{") {
        return Ok(uri);
    }
    Err(Error::new_spanned(uri, "write a URI such as `notes://book/{name}`"))
}

/// A name that every MCP client accepts.
fn name(meta: &ParseNestedMeta) -> Result<LitStr> {
    let name: LitStr = meta.value()?.parse()?;
    let text = name.value();
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if (1..=64).contains(&text.len()) && text.chars().all(allowed) {
        return Ok(name);
    }
    let message = "use 1 to 64 ASCII letters, digits, `_` and `-`";
    Err(Error::new_spanned(name, message))
}
