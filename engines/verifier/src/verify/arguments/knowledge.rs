//! What is known of a server's data: from its files, and from what its tools have returned.

use serde_json::Value;

use crate::text::{is_among, name_words};
use crate::verify::watch::text_of;
use crate::{CallToolResult, JsonObject};

const MAX_FACTS: usize = 5000;
const MAX_WORDS_PER_ANSWER: usize = 20;
const MAX_VALUE_BYTES: usize = 100;
/// These say what sort of value a key takes, and not of what.
const GENERAL_WORDS: &str = "get id key list name the to type value";

#[derive(Clone, Default)]
pub(in crate::verify) struct Knowledge {
    /// Whether a call can do no harm, so that any value may be tried.
    is_bold: bool,
    sites: Vec<Site>,
    /// One that the first site's file has.
    word: Option<String>,
    tables: Vec<Table>,
    facts: Vec<Fact>,
    /// Each word of an answer in prose, after the words of its tool's name.
    words: Vec<(Vec<String>, String)>,
}

/// Paths within one folder, as a tool would be given them.
#[derive(Clone)]
pub(in crate::verify) struct Site {
    pub(in crate::verify) file: Option<String>,
    pub(in crate::verify) folder: String,
    pub(in crate::verify) new_file: String,
}

#[derive(Clone)]
pub(super) struct Table {
    pub(super) name: String,
    pub(super) required: Vec<String>,
}

/// A value from an answer in JSON.
#[derive(Clone, PartialEq)]
struct Fact {
    /// The words of its key, in the singular.
    key: Vec<String>,
    /// Those of the key above it, or else of the tool's name.
    owner: Vec<String>,
    value: Value,
}

impl Knowledge {
    /// For a server whose calls are real. It learns nothing, since a real id may delete a real record.
    pub(in crate::verify) fn cautious(sites: Vec<Site>) -> Self {
        Self { sites, ..Self::default() }
    }

    /// Each of `tables` is a name, and the columns that a new row must be given.
    pub(in crate::verify) fn bold(
        sites: Vec<Site>,
        word: Option<String>,
        tables: Vec<(String, Vec<String>)>,
    ) -> Self {
        let tables = tables.into_iter().map(|(name, required)| Table { name, required }).collect();
        Self { is_bold: true, sites, word, tables, ..Self::default() }
    }

    /// `result` must be true of the state that the next calls start from.
    pub(in crate::verify) fn learn(&mut self, tool: &str, result: &CallToolResult) {
        if !self.is_bold {
            return;
        }
        let (text, tool) = (text_of(result), singulars(tool));
        let spelled = serde_json::from_str(&text).ok().filter(|it: &Value| !it.is_string());
        for value in spelled.iter().chain(&result.structured_content) {
            self.note(&tool, &[], value);
        }
        if spelled.is_none() && self.words.len() < MAX_FACTS {
            let is_break = |c: char| !c.is_alphanumeric() && !"_-./".contains(c);
            let words = text.split(is_break).map(|it| it.trim_matches(['.', '-']));
            let words = words.filter(|it| (1..=MAX_VALUE_BYTES).contains(&it.len()));
            self.words.extend(words.take(MAX_WORDS_PER_ANSWER).map(|it| (tool.clone(), it.into())));
        }
    }

    /// What a tool was given to create may be what another asks for.
    pub(in crate::verify) fn learn_arguments(&mut self, tool: &str, arguments: &JsonObject) {
        self.note(&singulars(tool), &[], &Value::Object(arguments.clone()));
    }

    pub(in crate::verify) fn is_bold(&self) -> bool {
        self.is_bold
    }

    pub(super) fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub(super) fn word(&self) -> Option<&str> {
        self.word.as_deref()
    }

    pub(super) fn table(&self) -> Option<&Table> {
        self.tables.first()
    }

    /// The values that were shown under a key like `key`, the likest first.
    pub(in crate::verify) fn values_for(&self, key: &str) -> Vec<&Value> {
        let wanted = singulars(key);
        let distance = |fact: &Fact| {
            let subject = wanted.strip_suffix(&fact.key[..]).filter(|_| !fact.key.is_empty());
            match subject {
                Some([]) => Some(0),
                Some(subject) if subject.iter().any(|word| fact.owner.contains(word)) => Some(1),
                Some(_) => Some(2),
                None => fact.key.ends_with(&wanted).then_some(3).filter(|_| !wanted.is_empty()),
            }
        };
        let mut found: Vec<_> =
            self.facts.iter().filter_map(|fact| Some((distance(fact)?, &fact.value))).collect();
        found.sort_by_key(|(distance, _)| *distance);
        found.into_iter().map(|(_, value)| value).collect()
    }

    /// What the tools said whose names share a subject with `key`, as `list_branches` with `branch`.
    pub(super) fn words_about(&self, key: &str) -> impl Iterator<Item = &str> {
        let mut subjects = singulars(key);
        subjects.retain(|word| !is_among(GENERAL_WORDS, word));
        let is_about = move |tool: &[String]| subjects.iter().any(|word| tool.contains(word));
        self.words.iter().filter(move |(tool, _)| is_about(tool)).map(|(_, word)| word.as_str())
    }

    fn note(&mut self, owner: &[String], key: &[String], value: &Value) {
        match value {
            _ if self.facts.len() == MAX_FACTS => {}
            Value::Array(items) => items.iter().for_each(|item| self.note(owner, key, item)),
            Value::Object(fields) => {
                let owner = if key.is_empty() { owner } else { key };
                fields.iter().for_each(|(key, item)| self.note(owner, &singulars(key), item));
            }
            Value::String(text) if text.len() > MAX_VALUE_BYTES || text.contains('\n') => {}
            Value::String(_) | Value::Number(_) => {
                let fact = Fact { key: key.into(), owner: owner.into(), value: value.clone() };
                if !self.facts.contains(&fact) {
                    self.facts.push(fact);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }
}

impl Site {
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.file.as_deref().into_iter().chain([&*self.folder, &*self.new_file])
    }
}

/// The words of `name`, without the commonest endings of a plural.
fn singulars(name: &str) -> Vec<String> {
    let singular = |word: String| match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if word.ends_with("ches") => word[..word.len() - 2].to_owned(),
        None => word.strip_suffix('s').unwrap_or(&word).to_owned(),
    };
    name_words(name).into_iter().map(singular).collect()
}
