//! What the standard streams are attached to.

use std::io::{self, IsTerminal, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use crate::Text;

pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const HINT: Style = AnsiColor::Cyan.on_default().bold();
pub(crate) const HEADING: Style = Style::new().bold();

/// The default is three pipes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terminal {
    pub(crate) stdout: Stream,
    pub(crate) stderr: Stream,
    /// Whether a person can see a question and answer it.
    pub(crate) interactive: bool,
    /// Whether the process's standard input is the verb's.
    pub(crate) has_stdin: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Stream {
    pub(crate) terminal: bool,
    pub(crate) colored: bool,
}

impl Terminal {
    pub(crate) fn detect() -> Self {
        let stderr = Stream::of(&io::stderr());
        Self {
            stdout: Stream::of(&io::stdout()),
            stderr,
            interactive: stderr.terminal && io::stdin().is_terminal(),
            has_stdin: true,
        }
    }

    pub(crate) fn without_color(mut self) -> Self {
        self.stdout.colored = false;
        self.stderr.colored = false;
        self
    }
}

impl Stream {
    pub(crate) fn text(self) -> Text {
        Text::new(self.terminal, self.colored)
    }

    fn of(stream: &impl RawStream) -> Self {
        Self {
            terminal: stream.is_terminal(),
            colored: AutoStream::choice(stream) != ColorChoice::Never,
        }
    }
}

pub(crate) fn print_to_stdout(text: &str) -> io::Result<()> {
    let mut stdout = AutoStream::always(io::stdout().lock());
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

pub(crate) fn print_to_stderr(text: &str) {
    // There is nowhere left to report a failure.
    let _ = AutoStream::always(io::stderr().lock()).write_all(text.as_bytes());
}
