use std::collections::HashMap;
use std::path::PathBuf;

use anstyle::AnsiColor;
use rigor_core::{Context, Report, Result, Text, Tool, Verb};
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging::{Item, Page, Paging};
use crate::ruby::{self, ConfigArg, FileError};

const TOOL_LIMIT: usize = 1000;
/// Comments line up after the longest line, unless it is wider than this.
const MAX_ALIGNED_WIDTH: usize = 60;

/// Print a Ruby file with the type of each line's last expression beside it.
///
/// A `def` line shows the method's return type. A template's types follow it, as comments that name
/// their lines. The file itself is not changed.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError, FileError))]
#[tool(example = "rigor annotate lib/shop/money.rb")]
pub(crate) struct Annotate {
    /// The Ruby file.
    file: PathBuf,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Annotated {
    file: String,
    lines: Vec<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    /// The comments that follow a template, in which one beside a line could become text.
    #[serde(skip)]
    footnotes: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
struct Line {
    line: u32,
    source: String,
    r#type: Option<String>,
}

impl Verb for Annotate {
    type Output = Annotated;

    fn run(self, cx: &Context) -> Result<Annotated> {
        let file = self.file.to_string_lossy().into_owned();
        let workspace = ruby::load(self.config.open(&[self.file], None, cx)?, cx)?;
        let view = workspace.only_file()?;
        if let Some(broken) = ruby::syntax_error(&file, &view) {
            return Err(broken.into());
        }
        let mut types: HashMap<_, _> = view.line_types().into_iter().collect();
        let lines = (1..view.line_count() + 1).map(|line| Line {
            line,
            source: view.line(line).into_owned(),
            r#type: types.remove(&line),
        });
        // The tool returns text, in which a line with a type is padded.
        let padding = |line: &Line| match line.r#type {
            Some(_) => MAX_ALIGNED_WIDTH.saturating_sub(line.source.chars().count()),
            None => 0,
        };
        let (lines, page) = self.paging.room(TOOL_LIMIT, cx).page_with(lines, "lines", padding);
        let footnotes = view.has_markup().then(|| {
            let typed = lines.iter().filter_map(|it| Some((it.line, it.r#type.as_ref()?)));
            let notes = typed.map(|(line, r#type)| format!("line {line} => dump_type: {type}"));
            let notes = notes.chain(page.as_ref().map(|page| page.note.clone()));
            notes.map(|note| view.comment_line(&note)).collect()
        });
        Ok(Annotated { file, lines, page, footnotes })
    }
}

impl Item for Line {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.source].into_iter().chain(&mut self.r#type)
    }
}

impl Report for Annotated {
    const TOOL_RETURNS_TEXT: bool = true;

    fn render(&self, out: &mut Text) {
        if let Some(footnotes) = &self.footnotes {
            for line in self.lines.iter().map(|line| &line.source).chain(footnotes) {
                out.verbatim(line);
                writeln!(out);
            }
            return;
        }
        let typed = self.lines.iter().filter(|line| line.r#type.is_some());
        let widths = typed.map(|line| line.source.chars().count());
        let width = widths.filter(|it| *it <= MAX_ALIGNED_WIDTH).max().unwrap_or(0);
        for Line { source, r#type, .. } in &self.lines {
            match r#type {
                Some(r#type) => {
                    out.verbatim(&format!("{source:width$}  "));
                    let comment = format_args!("#=> dump_type: {type}");
                    out.styled(AnsiColor::Cyan.on_default(), comment);
                }
                None => out.verbatim(source),
            }
            writeln!(out);
        }
        if let Some(page) = &self.page {
            writeln!(out, "# {}", page.note);
        }
    }
}
