//! What a verb returns, and how it reads as text.

use std::fmt::{self, Display, Write as _};
use std::io;

use anstyle::Style;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Attachment, Error, Exit};

/// The output of a verb. Its JSON is the tool's result and what `--format json` prints.
pub trait Report: Serialize + JsonSchema + Sized + 'static {
    /// The values of `--format` beyond `text` and `json`.
    const FORMATS: &'static [Format<Self>] = &[];

    /// Makes the tool return the plain text rendering, with no output schema.
    const TOOL_RETURNS_TEXT: bool = false;

    /// Adds `--save-attachments DIR` to the verbs that return this report.
    const HAS_ATTACHMENTS: bool = false;

    /// Writes the report for people.
    fn render(&self, out: &mut Text);

    /// The exit status, such as [`Exit::PROBLEMS`]. It does not make a tool's result an error.
    fn exit(&self) -> Exit {
        Exit::SUCCESS
    }

    /// What a client gets after the result's text. The command line prints none of it, but can
    /// [save it](Self::HAS_ATTACHMENTS).
    fn attachments(&self) -> Vec<Attachment> {
        Vec::new()
    }
}

/// A further value of `--format`.
pub struct Format<R> {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) render: fn(&R) -> String,
}

/// Text for people. `write!` and `writeln!` work on it and cannot fail.
///
/// Control characters other than tab and newline come out as escapes such as `\u{1b}`, so what a
/// user's file holds cannot drive the terminal.
#[derive(Debug, Default)]
pub struct Text {
    buffer: String,
    terminal: bool,
    colored: bool,
}

/// Displays a value, such as a path, with its line breaks escaped too.
#[derive(Debug)]
pub struct OneLine<T>(pub T);

impl<R> Format<R> {
    /// `--format name` prints what `render` returns, as it is.
    pub const fn new(name: &'static str, help: &'static str, render: fn(&R) -> String) -> Self {
        Self { name, help, render }
    }
}

impl Text {
    /// What `write!` calls.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        let text = text.to_string();
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '\r' if chars.peek() == Some(&'\n') => {}
                '\n' | '\t' => self.buffer.push(c),
                c if drives_terminal(c) => self.buffer.extend(c.escape_default()),
                c => self.buffer.push(c),
            }
        }
    }

    /// Writes `text` in `style` where colour is on, and plainly elsewhere.
    pub fn styled(&mut self, style: Style, text: impl Display) {
        let style = if self.colored { style } else { Style::new() };
        self.raw(&style.render().to_string());
        write!(self, "{text}");
        self.raw(&style.render_reset().to_string());
    }

    /// Writes a user's document: byte for byte to a pipe or a tool, and escaped on a terminal.
    pub fn verbatim(&mut self, text: &str) {
        if self.terminal {
            write!(self, "{text}");
        } else {
            self.raw(text);
        }
    }

    /// Writes text that another renderer has already styled and made safe.
    pub fn raw(&mut self, text: &str) {
        self.buffer.push_str(text);
    }

    /// Whether styles are shown.
    pub fn is_colored(&self) -> bool {
        self.colored
    }

    pub(crate) fn new(terminal: bool, colored: bool) -> Self {
        Self { buffer: String::new(), terminal, colored }
    }

    /// Writes a line of JSON: compact, or on a terminal indented and with nothing that drives it.
    /// A `Value` would sort the fields, unless the program has `serde_json` keep their order.
    pub(crate) fn json(&mut self, value: &impl Serialize) -> serde_json::Result<()> {
        if self.terminal {
            for c in serde_json::to_string_pretty(value)?.chars() {
                if c != '\n' && drives_terminal(c) {
                    self.raw(&format!("\\u{:04x}", u32::from(c)));
                } else {
                    self.buffer.push(c);
                }
            }
        } else {
            let mut json = Vec::with_capacity(128);
            value.serialize(&mut serde_json::Serializer::with_formatter(&mut json, LikeValue))?;
            self.raw(&String::from_utf8_lossy(&json));
        }
        self.buffer.push('\n');
        Ok(())
    }

    pub(crate) fn envelope(&mut self, error: &Error) {
        self.json(error).expect("an error is made of JSON");
    }
}

/// Widens an `f32` as a `Value` does, so that a result's text and its structure are equal.
struct LikeValue;

impl serde_json::ser::Formatter for LikeValue {
    fn write_f32<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        self.write_f64(writer, value.into())
    }
}

/// The text written so far. [`Text::default`] renders as for a pipe.
impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.buffer
    }
}

impl<T: Display> Display for OneLine<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            c if c != '\t' && drives_terminal(c) => c.escape_default().fmt(formatter),
            c => formatter.write_char(c),
        })
    }
}

/// Control characters, and those that reorder the text around them.
pub(crate) fn drives_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Report for () {
    fn render(&self, _: &mut Text) {}
}

impl Report for String {
    fn render(&self, out: &mut Text) {
        writeln!(out, "{}", self.strip_suffix('\n').unwrap_or(self));
    }
}

/// Any JSON. People get it indented.
impl Report for serde_json::Value {
    fn render(&self, out: &mut Text) {
        writeln!(out, "{self:#}");
    }
}

/// Renders each item in turn, and exits with the highest of their statuses.
impl<R: Report> Report for Vec<R> {
    const HAS_ATTACHMENTS: bool = R::HAS_ATTACHMENTS;

    fn render(&self, out: &mut Text) {
        self.iter().for_each(|item| item.render(out));
    }

    fn exit(&self) -> Exit {
        let statuses = self.iter().map(|item| item.exit().code());
        Exit::new(statuses.max().unwrap_or_default())
    }

    fn attachments(&self) -> Vec<Attachment> {
        self.iter().flat_map(Report::attachments).collect()
    }
}
