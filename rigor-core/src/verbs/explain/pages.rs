//! Explain entries as pages of text, which the server offers as resources.

use super::Explanations;
use super::entry::{Explanation, Kind};
use crate::{App, Report, Result, Text};

pub(crate) struct Page {
    pub(crate) kind: &'static str,
    pub(crate) id: String,
    pub(crate) summary: String,
    pub(crate) text: String,
}

impl Page {
    pub(crate) fn all(app: &App) -> Result<Vec<Self>> {
        Ok(Explanation::all(app, Kind::All)?.into_iter().map(Self::of).collect())
    }

    fn of(entry: Explanation) -> Self {
        let kind = match entry {
            Explanation::Rule(_) => "rule",
            Explanation::Command(_) => "command",
            Explanation::Error(_) => "error",
        };
        let (id, summary) = (entry.id().to_owned(), entry.summary().to_owned());
        let mut text = Text::default();
        Explanations { entries: vec![entry], is_list: false, shortened: None }.render(&mut text);
        Self { kind, id, summary, text: text.into() }
    }
}
