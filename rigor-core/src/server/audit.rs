//! `mcp --audit-log PATH`: a line of JSON before each verb runs, and one when its call ends.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rmcp::task_manager::current_timestamp;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Error, Result, terminal};

pub(crate) struct AuditLog {
    file: File,
    calls: AtomicU64,
}

/// One call's place in the log.
pub(super) struct Trail<'a> {
    log: &'a AuditLog,
    tool: &'a str,
    call: u64,
    began: Instant,
}

#[derive(Serialize)]
struct Line<'a> {
    time: String,
    /// With `call`, it pairs the lines of servers that share a file.
    process: u32,
    call: u64,
    tool: &'a str,
    #[serde(flatten)]
    event: Event,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Start { arguments: Map<String, Value>, consent: Option<&'static str> },
    End { outcome: &'static str, milliseconds: u64 },
}

impl AuditLog {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.create(true).append(true).open(path).map_err(|error| {
            let message = format!("cannot open the audit log {}: {error}", path.display());
            Error::usage(message, "Give --audit-log a file in a folder that you can write to.")
        })?;
        Ok(Self { file, calls: AtomicU64::new(1) })
    }

    pub(super) fn trail<'a>(&'a self, tool: &'a str) -> Trail<'a> {
        // A call may name anything, and no tool's name is longer.
        let tool = &tool[..tool.floor_char_boundary(128)];
        let call = self.calls.fetch_add(1, Ordering::Relaxed);
        Trail { log: self, tool, call, began: Instant::now() }
    }
}

impl Trail<'_> {
    /// If this fails, the verb must not run. `consent` says whose it is.
    pub(super) fn start(
        &self,
        arguments: Map<String, Value>,
        consent: Option<&'static str>,
    ) -> Result<()> {
        self.write(Event::Start { arguments, consent }).map_err(|error| {
            let message =
                format!("the verb was not run, since the audit log cannot be written: {error}");
            Error::from(io::Error::new(error.kind(), message))
        })
    }

    pub(super) fn end(&self, error: Option<&Error>) {
        let milliseconds = self.began.elapsed().as_millis() as u64;
        let outcome = error.map_or("ok", Error::code);
        if let Err(error) = self.write(Event::End { outcome, milliseconds }) {
            terminal::print_to_stderr(&format!("warning: cannot write the audit log: {error}\n"));
        }
    }

    /// The line is appended in one piece, so that those of other threads cannot split it.
    fn write(&self, event: Event) -> io::Result<()> {
        let Self { log, tool, call, .. } = *self;
        let line =
            Line { time: current_timestamp(), process: std::process::id(), call, tool, event };
        (&log.file).write_all((serde_json::to_string(&line)? + "\n").as_bytes())
    }
}
