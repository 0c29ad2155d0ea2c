//! `explain`: the entries of a program's rules, verbs and errors.

mod brief;
pub(super) mod entry;
mod pages;
mod render;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use self::entry::{Explanation, Kind};
pub(crate) use self::pages::Page;
use crate::catalog::nearest;
use crate::{Context, Result, Tool, Verb};

/// Explain a rule, a verb or an error code.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, errors(Lookup))]
pub struct Explain {
    /// A rule's id (with or without its family), a family, a verb or an error code. Leave it out
    /// for a list.
    rule: Option<String>,

    /// Which entries to look among. A list has the rules, if there are any; a search has all.
    #[arg(long, value_enum)]
    kind: Option<Kind>,
}

/// Explain entries.
#[derive(Debug, JsonSchema)]
#[serde(transparent)]
pub struct Explanations {
    entries: Vec<Explanation>,
    /// People get a line for each entry of a list, and the whole of what they searched for.
    #[serde(skip)]
    is_list: bool,
    /// What a tool replies with, if the whole entries are too much.
    #[serde(skip)]
    shortened: Option<serde_json::Value>,
}

#[derive(Debug, thiserror::Error, crate::Explain)]
enum Lookup {
    /// No rule, family, verb or error code has this name.
    #[error("there is nothing to explain under `{name}`")]
    #[explain(code = "unknown_entry")]
    #[explain(hint("{}Leave the name out, with the kind `all`, for a list.", suggestion(similar)))]
    Unknown { name: String, similar: Option<String> },
}

impl Verb for Explain {
    type Output = Explanations;

    fn run(self, cx: &Context) -> Result<Explanations> {
        let name = (self.rule.as_deref().map(str::trim)).filter(|name| !name.is_empty());
        let lists_rules = name.is_none() && !cx.app().rules.is_empty();
        let usual = if lists_rules { Kind::Rule } else { Kind::All };
        let mut entries = Explanation::all(cx.app(), self.kind.unwrap_or(usual))?;
        if let Some(name) = name {
            if !entries.iter().any(|entry| entry.answers_to(name)) {
                let similar = nearest(name, entries.iter().flat_map(Explanation::names));
                let (name, similar) = (name.to_owned(), similar.map(str::to_owned));
                return Err(Lookup::Unknown { name, similar }.into());
            }
            entries.retain(|entry| entry.answers_to(name));
        }
        let is_list = name.is_none();
        let shortened = cx.is_tool().then(|| brief::fitted(&entries)).flatten();
        Ok(Explanations { entries, is_list, shortened })
    }
}

impl Serialize for Explanations {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match &self.shortened {
            Some(shortened) => shortened.serialize(serializer),
            None => self.entries.serialize(serializer),
        }
    }
}

fn suggestion(similar: &Option<String>) -> String {
    (similar.iter()).map(|name| format!("Did you mean `{name}`? ")).collect()
}
