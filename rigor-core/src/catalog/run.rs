//! Takes a call through the gate to its verb.

use std::ffi::OsString;

use serde_json::{Map, Value};

use super::Entry;
use super::call::Call;
use super::parser::Reading;
use crate::context::Surface;
use crate::declaration::Effect;
use crate::gate::{self, Shown};
use crate::handler::contain;
use crate::{App, Attachment, Context, Error, Plan, Result, Root, Text};

/// The result of a tool that ran.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// What `--format json` prints into a pipe, or the text of a tool that returns text.
    pub text: String,
    /// The same as a value, unless the tool returns text.
    pub structured: Option<Value>,
    /// The report's [attachments](crate::Report::attachments).
    pub attachments: Vec<Attachment>,
    /// What the child process of an adopted verb printed to standard error.
    pub(crate) stderr: String,
}

/// Why a call gave no result.
pub(crate) enum Stop {
    BadArguments(Error),
    Other(Error),
}

impl Entry<'_> {
    /// `vet` may refuse the parsed arguments, or change the consent and the root that go with them.
    pub(crate) fn call(
        self,
        app: &App,
        arguments: Map<String, Value>,
        mut surface: Surface,
        vet: impl Fn(&mut Call, &mut Root) -> Result<()>,
    ) -> Result<Reply, Stop> {
        // A derived guarded verb needs its values to plan, and passes the gate by itself.
        let plans = self.node().adopted.is_none() && self.action().effect == Effect::Guarded;
        let needs_gate = self.is_guarded() && !plans;
        let needs_draft = needs_gate || self.node().adopted.is_some();
        let first_reading = if needs_draft { Reading::Grammar } else { Reading::Values };
        let arguments = self.without_refused_blanks(arguments, first_reading);
        if needs_draft {
            let mut draft =
                self.read(arguments.clone(), Reading::Grammar).map_err(Stop::BadArguments)?;
            vet(&mut draft, &mut surface.root).map_err(Stop::Other)?;
            if needs_gate {
                self.pass_gate(app, draft, surface.clone()).map_err(Stop::Other)?;
            }
        }
        // What has passed the gate must run as it was shown.
        let arguments = match needs_draft && !needs_gate {
            true => self.without_refused_blanks(arguments, Reading::Values),
            false => arguments,
        };
        let mut call = self.bind(arguments).map_err(Stop::BadArguments)?;
        vet(&mut call, &mut surface.root).map_err(Stop::Other)?;
        let asked = self.is_guarded().then(|| call.consent.request.fingerprint());
        let reply = self.run(app, call, surface).map_err(Stop::Other)?;
        asked.into_iter().for_each(|call| app.state.get::<Shown>().spend(call));
        Ok(reply)
    }

    /// For a verb that makes no plan, the plan is its command line.
    fn pass_gate(self, app: &App, call: Call, surface: Surface) -> Result<()> {
        let mut shown = &call.shown_line[..];
        if let Some(adoption) = app.adoption.as_ref().filter(|_| self.node().adopted.is_some()) {
            adoption.words(&call.line)?;
            shown = adoption.words(shown)?;
        }
        let summary = format!("Run this command in {}.", std::env::current_dir()?.display());
        let cx = Context::new(app.within(&self.root().tree), call.matches, surface);
        gate::pass(Plan::new(summary).step(quoted(shown)), &call.consent, &cx)?.commit()
    }

    fn run(self, app: &App, call: Call, surface: Surface) -> Result<Reply> {
        let cx = Context::new(app.within(&self.root().tree), call.matches, surface);
        let handler = &self.action().handler;
        contain(|| {
            cx.check_cancelled()?;
            if let Some(adoption) = app.adoption.as_ref().filter(|_| self.node().adopted.is_some())
            {
                return adoption.call(self, &call.line, &cx);
            }
            let report = handler.run(&cx, &call.consent)?;
            let structured = (handler.output_schema.map(|_| report.json())).transpose()?;
            let mut text = Text::default();
            match &structured {
                Some(value) => text.json(value),
                None => report.text(&mut text),
            }
            Ok(Reply {
                text: text.into(),
                structured,
                attachments: report.attached(),
                stderr: String::new(),
            })
        })
    }
}

/// The line as a POSIX shell would take it.
fn quoted(line: &[OsString]) -> String {
    let quote = |text: &str| {
        let quoted = shlex::Quoter::new().allow_nul(true).quote(text);
        quoted.expect("only NUL cannot be quoted").into_owned()
    };
    let words = line.iter().map(|word| {
        let word = word.to_string_lossy();
        match word.split_once('=').filter(|(flag, _)| flag.starts_with('-')) {
            Some((flag, value)) => format!("{}={}", quote(flag), quote(value)),
            None => quote(&word),
        }
    });
    words.collect::<Vec<_>>().join(" ")
}
