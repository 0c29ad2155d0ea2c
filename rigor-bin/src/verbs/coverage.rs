use std::collections::HashMap;
use std::path::PathBuf;

use rigor_core::{Context, Error, Exit, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_analysis as analysis;
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging::{self, Item, Page, Paging};
use crate::ruby::{self, ConfigArg};
use crate::words::{count, ratio};

const TOOL_LIMIT: usize = 500;
const EXPRESSION_TOOL_LIMIT: usize = 200;

/// Measure the share of Ruby expressions whose type is known precisely.
///
/// Bugs can only be found where types are known, so this shows how much a clean check is worth.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError), example = "rigor coverage lib --threshold 0.5")]
pub(crate) struct Coverage {
    /// The files and folders to measure. By default, the whole project.
    paths: Vec<PathBuf>,

    /// Fail if the precise share is below this ratio, from 0 to 1.
    #[arg(long, value_name = "RATIO")]
    threshold: Option<f64>,

    /// List each expression with its type. A limit then counts expressions, not files.
    #[arg(long)]
    expressions: bool,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Covered {
    /// False if the precise share is below `threshold`.
    success: bool,
    summary: Summary,
    tiers: Tiers,
    /// By path. The summary and the tiers cover all pages.
    files: Vec<FileCoverage>,
    /// By path and position, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    expressions: Option<Vec<Expression>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
    /// Problems with the config, and the files that were left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    files_processed: usize,
    expressions_typed: u64,
    precision_ratio: f64,
}

/// Expressions by the kind of their type. The first five are precise.
#[derive(Serialize, JsonSchema)]
struct Tiers {
    constant: u64,
    nominal: u64,
    shaped: u64,
    refined: u64,
    bot: u64,
    dynamic_specific: u64,
    dynamic_top: u64,
    top: u64,
}

#[derive(Serialize, JsonSchema)]
struct FileCoverage {
    path: String,
    expressions_typed: u64,
    precision_ratio: f64,
}

#[derive(Serialize, JsonSchema)]
struct Expression {
    path: String,
    line: u32,
    column: u32,
    start_byte: u32,
    /// One past its last byte.
    end_byte: u32,
    /// Prism's name for it.
    node: &'static str,
    r#type: String,
    /// Its value is of one of these classes, or below one. Null if the type is not precise.
    classes: Option<Vec<String>>,
    /// Whether the type holds only for what the project's own callers pass.
    from_callers: bool,
}

impl Verb for Coverage {
    type Output = Covered;

    fn run(self, cx: &Context) -> Result<Covered> {
        let threshold = self.threshold.unwrap_or(0.0);
        if !(0.0..=1.0).contains(&threshold) {
            let message = format!("the threshold {threshold} is not from 0 to 1");
            return Err(Error::usage(message, "Write a ratio, such as 0.6 for 60%."));
        }
        let workspace = ruby::load(self.config.open(&self.paths, None, cx)?, cx)?;
        let mut warnings = workspace.project().warnings().to_vec();
        let (mut all, mut files) = (analysis::Tiers::default(), Vec::new());
        let mut expressions = self.expressions.then(Vec::new);
        for file in workspace.checked().filter(|it| !it.key.ends_with(".rbs")) {
            let view = workspace.view(file);
            let unreadable = file.fault.as_ref().map(|it| format!("{}: {it}", file.path));
            let broken = view.as_ref().and_then(|view| ruby::syntax_error(&file.path, view));
            if let Some(fault) = unreadable.or(broken.map(|error| error.to_string())) {
                let warning = format!("left out {fault}");
                cx.warn(&warning);
                warnings.push(warning);
            } else if let Some(view) = view {
                let tiers = view.coverage();
                all += tiers;
                if let Some(listed) = &mut expressions {
                    let found = view.expressions().into_iter();
                    listed.extend(found.map(|it| Expression::new(&file.path, it)));
                }
                files.push(FileCoverage {
                    path: file.path.clone(),
                    expressions_typed: tiers.total(),
                    precision_ratio: ratio(tiers.precise(), tiers.total()),
                });
            }
        }
        let summary = Summary {
            files_processed: files.len(),
            expressions_typed: all.total(),
            precision_ratio: ratio(all.precise(), all.total()),
        };
        let limit = if self.expressions { EXPRESSION_TOOL_LIMIT } else { TOOL_LIMIT };
        let mut room = self.paging.room(limit, cx);
        let warnings = room.warnings(&warnings);
        let (files, expressions, page) = match expressions {
            Some(all) => {
                // The first expression of a file brings that file's row with it.
                let mut rows: HashMap<_, _> = files.iter().map(|it| (&it.path, it)).collect();
                let row = |it: &Expression| rows.remove(&it.path).map_or(0, paging::size);
                let (listed, page) = room.page_with(all.into_iter(), "expressions", row);
                files.retain(|file| listed.binary_search_by(|it| it.path.cmp(&file.path)).is_ok());
                (files, Some(listed), page)
            }
            None => {
                let (files, page) = room.page(files.into_iter(), "files");
                (files, None, page)
            }
        };
        Ok(Covered {
            success: summary.precision_ratio >= threshold,
            summary,
            tiers: all.into(),
            files,
            expressions,
            page,
            warnings,
        })
    }
}

impl Expression {
    fn new(path: &str, expression: analysis::Expression) -> Self {
        Self {
            path: path.to_owned(),
            line: expression.line,
            column: expression.column,
            start_byte: expression.bytes.start,
            end_byte: expression.bytes.end,
            node: expression.node,
            r#type: expression.type_text,
            classes: expression.classes,
            from_callers: expression.from_callers,
        }
    }
}

impl Item for Expression {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.r#type].into_iter()
    }
}

impl Item for FileCoverage {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.path].into_iter()
    }
}

impl From<analysis::Tiers> for Tiers {
    fn from(tiers: analysis::Tiers) -> Self {
        Self {
            constant: tiers.constant,
            nominal: tiers.nominal,
            shaped: tiers.shaped,
            refined: tiers.refined,
            bot: tiers.bot,
            dynamic_specific: tiers.dynamic_specific,
            dynamic_top: tiers.dynamic_top,
            top: tiers.top,
        }
    }
}

impl Report for Covered {
    fn render(&self, out: &mut Text) {
        for Expression { path, line, column, node, r#type, .. } in self.expressions.iter().flatten()
        {
            writeln!(out, "{}:{line}:{column}: {node} {}", OneLine(path), OneLine(r#type));
        }
        for file in &self.files {
            let (percent, total) = (100.0 * file.precision_ratio, file.expressions_typed);
            writeln!(out, "{percent:>5.1}% of {total:<7} {}", OneLine(&file.path));
        }
        paging::render(self.page.as_ref(), out);
        writeln!(out);
        let tiers = serde_json::json!(self.tiers);
        for (tier, expressions) in tiers.as_object().into_iter().flatten() {
            writeln!(out, "{:>9}  {tier}", expressions.to_string());
        }
        let summary = &self.summary;
        writeln!(
            out,
            "\n{:.1}% of {} in {} have a precise type{}.",
            100.0 * summary.precision_ratio,
            count(summary.expressions_typed as usize, "expression"),
            count(summary.files_processed, "file"),
            if self.success { "" } else { ", which is below the threshold" },
        );
    }

    fn exit(&self) -> Exit {
        match self.success {
            true => Exit::SUCCESS,
            false => Exit::PROBLEMS,
        }
    }
}
