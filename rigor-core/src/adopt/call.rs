//! A call of an adopted verb: the child process, and its output as a result.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use serde_json::Value;

use super::child::{self, End, Limits, Ran};
use super::output::{Reader, readable};
use super::{Adoption, added};
use crate::attachment::MAX_ATTACHED_BYTES;
use crate::catalog::Entry;
use crate::context::Interruption;
use crate::{Context, Error, Exit, Explain, Reply, Result};

#[derive(Debug, thiserror::Error, Explain)]
pub(super) enum Failure {
    /// The program ran, and its status was not 0.
    ///
    /// `error.stdout` and `error.stderr` hold what it printed. `error.exit_code` is its status, or
    /// null if a signal ended it.
    #[error("`{command}` failed ({status})")]
    #[explain(code = "command_failed", exit = Exit::PROBLEMS)]
    #[explain(hint = "Read `stderr` and `stdout` for the cause.")]
    Failed { command: String, status: ExitStatus },

    /// The program ran for too long, and was ended with the processes that it started.
    ///
    /// `error.stdout` and `error.stderr` hold what it had printed.
    #[error("`{command}` was ended after {limit:?}")]
    #[explain(code = "timed_out", exit = Exit::PROBLEMS)]
    #[explain(hint = "It may have done part of its work. Ask for less, or run it in a terminal.")]
    TimedOut { command: String, limit: Duration },
}

impl Adoption {
    /// The words that the child gets of `line`, which starts with the program's name.
    pub(crate) fn words<'a>(&self, line: &'a [OsString]) -> Result<&'a [OsString]> {
        let program = &self.trees[0].command;
        // A multicall program takes its verb from the name that it is run by.
        let line = &line[usize::from(program.is_multicall_set() && line.len() > 1)..];
        if line.iter().any(|word| word.as_encoded_bytes().contains(&0)) {
            let message = "a value holds a NUL character, which no command line can carry";
            return Err(Error::usage(message, "Remove it and call again."));
        }
        if added::is_named(program, line.get(1)) {
            let message = format!("a value cannot be {:?}: it reads as another verb", line[1]);
            return Err(Error::usage(message, "Change it and call again."));
        }
        Ok(line)
    }

    /// If the verb is guarded, `line` has its consent flag and has passed the gate.
    pub(crate) fn call(&self, entry: Entry<'_>, line: &[OsString], cx: &Context) -> Result<Reply> {
        let line = self.words(line)?;
        let mut command = Command::new(child::executable()?);
        command.args(&line[1..]);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, &line[0]);
        for variable in &self.consent_variables {
            command.env_remove(variable);
        }
        command.env_remove(crate::server::token_variable(cx.app().tree.command.get_name()));
        let limits =
            Limits { time: self.timeout, output: cx.app().max_output.max(MAX_ATTACHED_BYTES) };
        // A program says how it is getting on by its standard error.
        let mut lines = 0;
        let on_message = |line: &[u8]| {
            let line = readable(line);
            lines += 1;
            cx.progress(lines, None, &line);
            cx.log(line);
        };
        let stdin = cx.stdin_so_far().as_bytes();
        match child::run(command, stdin, limits, || cx.is_cancelled(), on_message) {
            Ok(ran) => self.reply(entry, ran, cx),
            Err(error) if error.kind() == ErrorKind::ArgumentListTooLong => Err(Error::usage(
                "the values are too long for a command line",
                "Send less in one call, or put the text in a file.",
            )),
            Err(error) => {
                let message = format!("cannot run `{}`: {error}", entry.command_line());
                Err(std::io::Error::new(error.kind(), message).into())
            }
        }
    }

    fn reply(&self, entry: Entry<'_>, ran: Ran, cx: &Context) -> Result<Reply> {
        let reader = Reader { limit: cx.app().max_output, secrets: &cx.surface().secrets };
        let keeps_colours = cx.stdin_so_far().contains('\x1b');
        let stderr = reader.text(&ran.stderr, false);
        let error = match ran.end {
            End::Exited(status) if status.success() => {
                let (text, attachment) = reader.result(ran.stdout, keeps_colours);
                let structured = serde_json::from_str(&text).ok().map(Value::Object);
                let attachments = attachment.into_iter().collect();
                return Ok(Reply { text, structured, attachments, warnings: Vec::new(), stderr });
            }
            End::Exited(status) => {
                Error::from(Failure::Failed { command: entry.command_line(), status })
                    .with_detail("exit_code", status.code())
            }
            End::TimedOut => {
                Failure::TimedOut { command: entry.command_line(), limit: self.timeout }.into()
            }
            End::Cancelled => return Err(Interruption::Cancelled.into()),
        };
        let stdout = reader.text(&ran.stdout, keeps_colours);
        Err(error.with_detail("stdout", stdout).with_detail("stderr", stderr))
    }
}
