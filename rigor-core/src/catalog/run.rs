//! Takes a call through the gate to its verb.

use std::ffi::OsString;

use serde_json::{Map, Value};

use super::Entry;
use super::call::Call;
use super::parser::Reading;
use crate::attachment::MAX_ATTACHED_BYTES;
use crate::context::Surface;
use crate::declaration::Effect;
use crate::gate::{self, Shown};
use crate::handler::contain;
use crate::{App, Attachment, Context, Error, Explain, Invocation, Plan, Result, Root, Text, hook};

/// How much of a result that is too large its error quotes.
const MAX_START_BYTES: usize = 4000;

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
    /// What the verb [warned](Context::warn) of.
    pub warnings: Vec<String>,
    /// What the child process of an adopted verb printed to standard error.
    pub(crate) stderr: String,
}

/// Why a call gave no result.
pub(crate) enum Stop {
    BadArguments(Error),
    Other(Error),
}

#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum Oversized {
    /// The verb ran to its end, but its result is more than a client can take.
    ///
    /// Whatever it changed stays changed. `error.start` holds the start of the result's text.
    #[error("the verb ran, but its {what} take {bytes} bytes, and the limit is {limit}")]
    #[explain(code = "result_too_large")]
    #[explain(hint = "Do not repeat a change. Ask for less, or run the command in a terminal.")]
    Result { what: &'static str, bytes: usize, limit: usize },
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
        let secrets = self.catalog.secrets();
        surface.secrets = secrets.clone();
        let reply = self.unmasked(app, arguments, surface, vet).map_err(|stop| match stop {
            Stop::BadArguments(error) => Stop::BadArguments(secrets.mask_error(error)),
            Stop::Other(error) => Stop::Other(secrets.mask_error(error)),
        })?;
        let reply = secrets.mask_reply(reply);
        match self.node().adopted {
            // Its output was cut as it came.
            Some(_) => Ok(reply),
            None => reply.within(app.max_output).map_err(Stop::Other),
        }
    }

    fn unmasked(
        self,
        app: &App,
        arguments: Map<String, Value>,
        mut surface: Surface,
        vet: impl Fn(&mut Call, &mut Root) -> Result<()>,
    ) -> Result<Reply, Stop> {
        // A derived guarded verb needs its values to plan, and passes the gate by itself.
        let plans = self.node().adopted.is_none() && self.action().effect == Effect::Guarded;
        let needs_gate = self.is_guarded() && !plans;
        let is_draft = needs_gate || self.node().adopted.is_some();
        let reading = if is_draft { Reading::Grammar } else { Reading::Values };
        let arguments = self.without_refused_blanks(arguments, reading);
        let to_read_again = is_draft.then(|| arguments.clone());
        let mut call = self.read(arguments, reading).map_err(Stop::BadArguments)?;
        vet(&mut call, &mut surface.root).map_err(Stop::Other)?;

        let hook =
            app.hook.as_ref().map(|it| (it, Invocation::of(self, &call.request(self), true)));
        let mut stop: fn(Error) -> Stop = Stop::Other;
        let outcome = hook::around(hook, || {
            if let Some(mut arguments) = to_read_again {
                match needs_gate {
                    // What has passed the gate must run as it was shown.
                    true => self.pass_gate(app, call, surface.clone())?,
                    false => arguments = self.without_refused_blanks(arguments, Reading::Values),
                }
                call = self.bind(arguments).inspect_err(|_| stop = Stop::BadArguments)?;
                vet(&mut call, &mut surface.root)?;
            }
            let asked = self.is_guarded().then(|| call.consent.request.fingerprint());
            let reply = self.run(app, call, surface)?;
            asked.into_iter().for_each(|call| app.state.get::<Shown>().spend(call));
            Ok(reply)
        });
        outcome.map_err(stop)
    }

    /// For a verb that makes no plan, the plan is its command line.
    fn pass_gate(self, app: &App, call: Call, surface: Surface) -> Result<()> {
        let mut shown = &call.shown_line[..];
        if let Some(adoption) = app.adoption.as_ref().filter(|_| self.node().adopted.is_some()) {
            adoption.words(&call.line)?;
            shown = adoption.words(shown)?;
        }
        let summary = format!("Run this command in {}.", std::env::current_dir()?.display());
        let cx = Context::of_call(app.within(&self.root().tree), call.matches, surface, call.stdin);
        gate::pass(Plan::new(summary).step(quoted(shown)), &call.consent, &cx)?.commit()
    }

    fn run(self, app: &App, call: Call, surface: Surface) -> Result<Reply> {
        let cx = Context::of_call(app.within(&self.root().tree), call.matches, surface, call.stdin);
        let handler = &self.action().handler;
        contain(|| {
            cx.check_cancelled()?;
            if let Some(adoption) = app.adoption.as_ref().filter(|_| self.node().adopted.is_some())
            {
                return adoption.call(self, &call.line, &cx);
            }
            let report = handler.run(&cx, &call.consent)?;
            let is_json = handler.output_schema.is_some() && !cx.surface().wants_text;
            let structured = is_json.then(|| report.json()).transpose()?;
            let mut text = Text::default();
            match &structured {
                Some(_) => report.write_json(&mut text)?,
                None => report.text(&mut text),
            }
            Ok(Reply {
                text: text.into(),
                structured,
                attachments: report.attached(),
                warnings: cx.surface().messages.warnings(),
                stderr: String::new(),
            })
        })
    }
}

impl Reply {
    /// JSON that is cut is no JSON, so a result is given whole or not at all.
    fn within(self, limit: usize) -> Result<Self> {
        let attached = self.attachments.iter().map(|it| it.bytes.len()).sum();
        let sizes =
            [("results", self.text.len(), limit), ("attachments", attached, MAX_ATTACHED_BYTES)];
        let Some((what, bytes, limit)) = sizes.into_iter().find(|&(_, bytes, limit)| bytes > limit)
        else {
            return Ok(self);
        };
        let start = &self.text[..self.text.floor_char_boundary(MAX_START_BYTES.min(limit))];
        Err(Error::from(Oversized::Result { what, bytes, limit }).with_detail("start", start))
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
