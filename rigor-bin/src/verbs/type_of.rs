use std::path::PathBuf;

use rigor_core::{Context, Error, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_analysis::NoExpression;
use rigor_ruby_project::ProjectError;
use schemars::JsonSchema;
use serde::Serialize;

use crate::paging;
use crate::ruby::{self, ConfigArg, FileError, Unsaved};
use crate::words::count;

/// Show the inferred type of the Ruby expression at a position.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError, FileError))]
#[tool(example = "rigor type-of lib/shop/cart.rb 35 7")]
pub(crate) struct TypeOf {
    /// The Ruby file. On the command line, FILE:LINE:COL may stand for all three arguments.
    file: PathBuf,

    /// The line, counted from 1.
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    #[tool(required)]
    line: Option<u32>,

    /// The column, counted in characters from 1.
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    #[tool(required)]
    col: Option<u32>,

    #[command(flatten)]
    unsaved: Unsaved,

    #[command(flatten)]
    config: ConfigArg,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Typed {
    file: String,
    line: u32,
    column: u32,
    /// Prism's name for the innermost expression there.
    node: &'static str,
    /// The type, as precisely as it is known.
    r#type: String,
    /// The type as valid RBS, which may be wider.
    erased: String,
    /// Why the type is unknown, in whole or in part.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    /// Problems with the config or the files that did not stop the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Verb for TypeOf {
    type Output = Typed;

    fn run(self, cx: &Context) -> Result<Typed> {
        let (path, line, column) = self.position().ok_or_else(|| {
            let message = format!("`{}` needs a line and a column", self.file.display());
            Error::usage(message, "Write FILE:LINE:COL or FILE LINE COL, counting from 1.")
        })?;
        let file = path.to_string_lossy().into_owned();
        let buffer = self.unsaved.buffer(Some(&path), cx)?;
        let workspace = ruby::load(self.config.open(&[path], buffer, cx)?, cx)?;
        let view = workspace.only_file()?;

        let mut warnings = workspace.project().warnings().to_vec();
        let found = match (view.type_at(line, column), ruby::syntax_error(&file, &view)) {
            (Ok(found), None) => found,
            (Ok(found), Some(broken)) => {
                cx.warn(&broken);
                warnings.push(broken.to_string());
                found
            }
            (Err(NoExpression::Blank), Some(broken)) => return Err(broken.into()),
            (Err(why), _) => {
                let (place, reason) = (format!("{file}:{line}:{column}"), reason(why));
                return Err(FileError::NoExpression { place, reason }.into());
            }
        };
        Ok(Typed {
            file,
            line,
            column,
            node: found.node,
            r#type: paging::clipped(found.type_text, cx),
            erased: paging::clipped(found.erased, cx),
            why: found.why_unknown,
            warnings: paging::warnings(&warnings, cx),
        })
    }
}

impl TypeOf {
    fn position(&self) -> Option<(PathBuf, u32, u32)> {
        if let Some(line) = self.line {
            return Some((self.file.clone(), line, self.col?));
        }
        let number = |text: &str| text.parse().ok().filter(|number| *number > 0);
        let (rest, column) = self.file.to_str()?.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some((file.into(), number(line)?, number(column)?))
    }
}

fn reason(why: NoExpression) -> String {
    match why {
        NoExpression::PastEndOfFile { lines } => {
            format!("the file has {}", count(lines as usize, "line"))
        }
        NoExpression::PastEndOfLine { columns } => {
            format!("the line has {}", count(columns as usize, "column"))
        }
        NoExpression::Blank => "it is blank, or a comment".to_owned(),
    }
}

impl Report for Typed {
    fn render(&self, out: &mut Text) {
        writeln!(out, "{}:{}:{}", OneLine(&self.file), self.line, self.column);
        writeln!(out, "node:    {}", self.node);
        writeln!(out, "type:    {}", self.r#type);
        writeln!(out, "erased:  {}", self.erased);
        if let Some(why) = &self.why {
            writeln!(out, "why:     {}", OneLine(why));
        }
    }
}
