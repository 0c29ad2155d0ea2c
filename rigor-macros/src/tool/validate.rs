//! Refuses a declaration that could not work, saying what to write instead.

use quote::ToTokens;
use syn::{Data, Error, Result};

use super::model::{Effect, Field, Item, Role};
use crate::doc::Doc;

pub(super) fn item(item: &Item) -> Result<()> {
    if let Some(key) = item.clap.get("defer") {
        return refuse(key, "remove `defer`: it hides nested verbs from `Tool`");
    }
    effect(item)?;
    if let Some(uri) = &item.keys.resource
        && !matches!(item.keys.effect, Some((Effect::ReadOnly, _)))
    {
        return refuse(
            uri,
            "clients read resources unasked, so only a `read_only` verb can be one",
        );
    }
    additions(item)?;
    item.fields.iter().try_for_each(field)?;
    gate(item)
}

fn effect(item: &Item) -> Result<()> {
    let name = &item.input.ident;
    let is_documented = !Doc::of(&item.input.attrs).summary.is_empty() || item.clap.has("about");
    match &item.keys.effect {
        Some((_, span)) if matches!(item.input.data, Data::Enum(_)) => Err(Error::new(
            *span,
            "an enum only leads to verbs; state the effect on each verb's struct",
        )),
        None if !item.is_group() => refuse(
            name,
            "a verb must state its effect: add `#[tool(read_only)]`, `#[tool(writes)]`, \
             `#[tool(guarded)]` or `#[tool(terminal_only = \"why\")]`; arguments that verbs \
             flatten take `#[tool(shared)]`",
        ),
        None | Some((Effect::Shared, _)) => match item.keys.examples.first() {
            Some(example) => refuse(example, "move this example to the verb that it runs"),
            None => Ok(()),
        },
        Some(_) if !is_documented => refuse(
            name,
            "a verb needs a doc comment: write `/// What it does.` above it, as its description",
        ),
        Some(_) => Ok(()),
    }
}

fn additions(item: &Item) -> Result<()> {
    let keys = &item.keys;
    let effect = keys.effect.as_ref().map(|(effect, _)| effect);
    let is_verb = !matches!(effect, None | Some(Effect::Shared));
    let is_tool = is_verb && !matches!(effect, Some(Effect::TerminalOnly(_)));
    let checks = [
        (
            keys.prompt,
            matches!(effect, Some(Effect::ReadOnly)),
            "clients get prompts unasked, so only a `read_only` verb can be one",
        ),
        (keys.stdin, is_verb, "move `stdin` to the verb that reads it"),
        (
            keys.task.as_ref().map(|(_, span)| *span),
            is_tool,
            "move `task` to a verb that is a tool",
        ),
    ];
    checks.into_iter().try_for_each(|(span, fits, message)| match span {
        Some(span) if !fits => Err(Error::new(span, message)),
        _ => Ok(()),
    })
}

fn field(field: &Field) -> Result<()> {
    let keys = &field.keys;
    let shapes_key = [&keys.tool_only, &keys.key, &keys.ask].iter().any(|it| it.is_some())
        || keys.required
        || keys.ordinary
        || keys.range.is_some();
    let is_excluded = keys.cli_only.is_some() || keys.secret;
    let is_misplaced = match field.role {
        Role::Argument => false,
        Role::Flatten => shapes_key || keys.secret || keys.guarded.is_some(),
        Role::Subcommand | Role::Derived => shapes_key || keys.guarded.is_some() || is_excluded,
    };
    if is_misplaced {
        let message = "this field declares no argument; move `#[tool(…)]` to the one that does";
        return refuse(field.name, message);
    }
    if shapes_key && (is_excluded || keys.guarded.is_some()) {
        let message = "a `cli_only`, `secret` or `guarded` argument has no key; remove `tool_only`, \
                       `ordinary`, `key`, `ask`, `required` and `range`";
        return refuse(field.name, message);
    }
    match keys.examples.first() {
        Some(example) if keys.guarded.is_none() => {
            refuse(example, "move this example to the verb's struct")
        }
        _ => Ok(()),
    }
}

fn gate(item: &Item) -> Result<()> {
    let effect = item.keys.effect.as_ref().map(|(effect, _)| effect);
    let flags: Vec<_> =
        (item.fields.iter()).filter_map(|field| Some((field, field.keys.guarded?))).collect();
    for (index, &(flag, span)) in flags.iter().enumerate() {
        if index > 0 || !matches!(effect, Some(Effect::ReadOnly)) {
            let message = "only one flag of a `#[tool(read_only)]` verb can be `guarded`";
            return Err(Error::new(span, message));
        }
        let is_named = flag.clap.has("long") || flag.clap.has("short");
        if flag.syntax.ty.to_token_stream().to_string() != "bool" || !is_named {
            let message = format!("write this flag as `#[arg(long)] {}: bool`", flag.name);
            return refuse(&flag.syntax.ty, &message);
        }
    }
    if flags.is_empty() && !matches!(effect, Some(Effect::Guarded)) {
        return Ok(());
    }
    let is_gate_name =
        |field: &&Field| (["yes", "confirm", "plan_digest"].iter()).any(|name| field.name == name);
    match item.fields.iter().find(is_gate_name) {
        Some(field) => refuse(
            field.name,
            "remove this field: the gate adds `--yes`, `confirm` and `plan_digest` itself",
        ),
        None => Ok(()),
    }
}

fn refuse(tokens: impl ToTokens, message: &str) -> Result<()> {
    Err(Error::new_spanned(tokens, message))
}
