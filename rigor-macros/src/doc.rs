//! Reads a doc comment as a summary, prose, and the "fires" sections of a rule.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// A doc comment, split at its headings.
#[derive(Default)]
pub(crate) struct Doc {
    /// The first paragraph, on one line.
    pub(crate) summary: String,
    /// The paragraphs that are neither the summary nor a list item of a section.
    pub(crate) details: Vec<String>,
    pub(crate) fires_when: Vec<String>,
    pub(crate) does_not_fire_when: Vec<String>,
    pub(crate) examples: Vec<Example>,
}

/// A fenced block.
pub(crate) struct Example {
    pub(crate) section: Section,
    pub(crate) language: String,
    pub(crate) source: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Section {
    Prose,
    Fires,
    DoesNotFire,
}

impl Doc {
    pub(crate) fn of(attrs: &[Attribute]) -> Self {
        Self::parse(&text(attrs))
    }

    fn parse(text: &str) -> Self {
        let mut doc = Self::default();
        let mut section = Section::Prose;
        let mut block: Vec<&str> = Vec::new();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let trimmed = line.trim();
            let (fence, heading) = (trimmed.strip_prefix("```"), Section::opened_by(trimmed));
            let starts_item = section != Section::Prose && list_item(trimmed).is_some();
            if trimmed.is_empty() || fence.is_some() || heading.is_some() || starts_item {
                doc.push(section, &std::mem::take(&mut block));
            }
            if let Some(language) = fence {
                let indent = &line[..line.len() - line.trim_start().len()];
                let source = lines
                    .by_ref()
                    .take_while(|line| line.trim() != "```")
                    .flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"])
                    .collect();
                let language = language.trim().to_owned();
                doc.examples.push(Example { section, language, source });
            } else if let Some(opened) = heading {
                section = opened;
            } else if !trimmed.is_empty() {
                block.push(trimmed);
            }
        }
        doc.push(section, &block);
        doc
    }

    fn push(&mut self, section: Section, block: &[&str]) {
        let text = block.join(" ");
        match (section, list_item(&text)) {
            _ if text.is_empty() => {}
            (Section::Fires, Some(item)) => self.fires_when.push(item.to_owned()),
            (Section::DoesNotFire, Some(item)) => self.does_not_fire_when.push(item.to_owned()),
            _ if self.summary.is_empty() => self.summary = text,
            _ => self.details.push(text),
        }
    }
}

impl Section {
    /// The section that `line` opens, as `# Fires when` or as `Fires when:`.
    fn opened_by(line: &str) -> Option<Self> {
        let title = line.trim_start_matches(['#', ' ']).trim_end_matches(':');
        match title.to_lowercase().as_str() {
            "fires when" => Some(Self::Fires),
            "does not fire when" => Some(Self::DoesNotFire),
            _ => line.trim_start_matches('#').starts_with(' ').then_some(Self::Prose),
        }
    }
}

fn list_item(line: &str) -> Option<&str> {
    line.strip_prefix("- ").or_else(|| line.strip_prefix("* "))
}

/// The doc comment's lines, without the space that follows `///`.
fn text(attrs: &[Attribute]) -> String {
    let mut text = String::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("doc")) {
        if let Meta::NameValue(pair) = &attr.meta
            && let Expr::Lit(ExprLit { lit: Lit::Str(comment), .. }) = &pair.value
        {
            for line in comment.value().split('\n') {
                text.push_str(line.strip_prefix(' ').unwrap_or(line));
                text.push('\n');
            }
        }
    }
    text
}
