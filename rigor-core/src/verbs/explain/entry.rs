//! Gathers the explain entries from a program's declarations.

use std::any::TypeId;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::catalog::argv::spelling;
use crate::catalog::{Entry, Oversized, Unavailable, describe};
use crate::context::Interruption;
use crate::declaration::Effect;
use crate::exit_watch::Misconduct;
use crate::explain::{ErrorCode, ExplainError, Rule};
use crate::gate::Refusal;
use crate::hook::Access;
use crate::verbs::install::Install;
use crate::{App, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Kind {
    Rule,
    Command,
    Error,
    All,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Explanation {
    Rule(&'static Rule),
    Command(Box<Command>),
    Error(&'static ErrorCode),
}

#[derive(Debug, Serialize)]
pub(crate) struct Command {
    /// The command line without the program's name.
    pub(crate) id: String,
    pub(crate) summary: String,
    pub(crate) details: String,
    pub(crate) command: String,
    pub(crate) tool: Option<String>,
    pub(crate) effect: &'static str,
    /// Why the verb is not a tool.
    pub(crate) terminal_only: Option<&'static str>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) examples: &'static [&'static str],
    pub(crate) errors: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Argument {
    /// As it is typed, unless only the tool has it.
    pub(crate) flag: Option<String>,
    pub(crate) key: Option<String>,
    /// Why it has no key.
    pub(crate) cli_only: Option<&'static str>,
    pub(crate) required: bool,
    pub(crate) description: String,
}

impl Explanation {
    pub(crate) fn all(app: &App, kind: Kind) -> Result<Vec<Self>> {
        let wants = |wanted| kind == wanted || kind == Kind::All;
        let verbs = || -> Result<_> { Ok(app.catalog()?.entries().filter(|it| !it.is_hidden())) };
        let mut all = Vec::new();
        if wants(Kind::Rule) {
            all.extend(app.rules.iter().copied().map(Self::Rule));
        }
        if wants(Kind::Command) {
            all.extend(verbs()?.map(|entry| Self::Command(Command::of(entry).into())));
        }
        if wants(Kind::Error) {
            let declared = app.catalog()?.entries().flat_map(errors_of);
            let of_server = [
                Unavailable::codes(),
                Oversized::codes(),
                Interruption::codes(),
                Access::codes(),
                Misconduct::codes(),
                crate::RootError::codes(),
            ]
            .concat();
            let codes = by_code(declared.chain(of_server));
            all.extend(codes.into_values().map(Self::Error));
        }
        Ok(all)
    }

    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Rule(rule) => rule.id,
            Self::Command(command) => &command.id,
            Self::Error(error) => error.code,
        }
    }

    pub(crate) fn summary(&self) -> &str {
        match self {
            Self::Rule(rule) => rule.summary,
            Self::Command(command) => &command.summary,
            Self::Error(error) => error.summary,
        }
    }

    /// The names of this entry alone.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names = vec![self.id()];
        match self {
            Self::Rule(rule) => names.extend(rule.aliases.iter().chain([&rule.short_id()])),
            Self::Command(verb) => {
                names.extend(verb.tool.iter().chain([&verb.command]).map(String::as_str))
            }
            Self::Error(error) => names.extend(error.aliases),
        }
        names
    }

    /// A family stands for its rules, and a group for its verbs.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.names().contains(&name)
            || match self {
                Self::Rule(rule) => rule.answers_to(name),
                Self::Command(verb) => {
                    (verb.id.strip_prefix(name)).is_some_and(|it| it.starts_with(' '))
                }
                Self::Error(_) => false,
            }
    }
}

impl JsonSchema for Explanation {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Explanation".into()
    }

    /// What all kinds have, and what a rule has. Commands and errors add keys of their own.
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let text = generator.subschema_for::<String>();
        let list = generator.subschema_for::<Vec<String>>();
        json_schema!({
            "type": "object",
            "properties": {
                "kind": { "type": "string", "enum": ["rule", "command", "error"] },
                "id": text,
                "summary": text,
                "details": text,
                "severity_authored": text,
                "since": text,
                "fires_when": list,
                "does_not_fire_when": list,
                "suppression": text,
            },
            "required": ["kind", "id", "summary", "details"],
        })
    }
}

impl Command {
    pub(crate) fn of(entry: Entry<'_>) -> Self {
        let (command, action) = (entry.command_line(), entry.action());
        let is_tool = entry.exclusion().is_none();
        let description = entry.description();
        let (summary, details) = description.split_once("\n\n").unwrap_or((&description, ""));
        // `mcp install` refuses the options of `mcp`, though clap would take them.
        let is_install = entry.node().types.contains(&TypeId::of::<Install>());
        let keys = entry.keys().iter().filter(|key| !is_install || key.depth == entry.path().len());
        let keys = keys.map(|key| Argument {
            flag: key.field.tool_only.is_none().then(|| spelling(&key.arg)),
            key: is_tool.then(|| key.name.clone()),
            cli_only: None,
            required: key.required,
            description: entry.describe(key),
        });
        let flags = (entry.excluded().iter().filter(|it| it.is_documented)).map(|it| Argument {
            flag: Some(spelling(&it.arg)),
            key: it.gate_key().filter(|_| action.effect == Effect::Guarded).map(str::to_owned),
            cli_only: it.gate_key().is_none().then_some(it.reason),
            required: it.arg.is_required_set(),
            description: describe::help(&it.arg).unwrap_or_default(),
        });
        Self {
            id: (command.split_once(' ').map_or(command.as_str(), |(_, id)| id)).to_owned(),
            summary: summary.to_owned(),
            details: details.to_owned(),
            tool: is_tool.then(|| entry.name().to_owned()),
            effect: match action.effect {
                Effect::ReadOnly => "read_only",
                Effect::Writes => "writes",
                Effect::Guarded => "guarded",
                Effect::TerminalOnly(_) => "terminal_only",
            },
            terminal_only: entry.exclusion(),
            arguments: keys.chain(flags).collect(),
            examples: action.examples,
            errors: by_code(errors_of(entry)).into_keys().collect(),
            command,
        }
    }
}

fn errors_of(entry: Entry<'_>) -> Vec<&'static ErrorCode> {
    let mut codes = crate::Error::common_codes();
    if entry.action().effect == Effect::Guarded {
        codes.extend(Refusal::codes());
    }
    codes.extend((entry.node().settings.errors.iter()).flat_map(|codes| codes()));
    codes
}

fn by_code(
    codes: impl IntoIterator<Item = &'static ErrorCode>,
) -> BTreeMap<&'static str, &'static ErrorCode> {
    (codes.into_iter().map(|error| (error.code, error))).collect()
}
