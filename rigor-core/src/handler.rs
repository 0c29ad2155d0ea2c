//! Erases a verb's types, so that both surfaces run any verb in one way.
#![allow(missing_docs)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::FromArgMatches;
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use crate::gate::{self, Consent};
use crate::{
    Attachment, Confirmed, Context, Error, Exit, Guarded, Plan, Report, Result, Text, Verb,
};

pub struct Handler {
    run: fn(&Context, &Consent) -> Result<Box<dyn AnyReport>>,
    /// The name and help of each format beyond `text` and `json`.
    pub(crate) formats: Vec<(&'static str, &'static str)>,
    /// None if the tool returns text.
    pub(crate) output_schema: Option<fn(SchemaGenerator) -> Schema>,
    pub(crate) has_attachments: bool,
}

/// A [`Report`] of any type.
pub(crate) trait AnyReport {
    fn json(&self) -> Result<Value>;
    fn write_json(&self, out: &mut Text) -> Result<()>;
    fn text(&self, out: &mut Text);
    fn in_format(&self, name: &str) -> Option<String>;
    fn status(&self) -> Exit;
    fn attached(&self) -> Vec<Attachment>;
}

/// With `Async`, lets inference pick whichever handler trait a verb implements.
pub enum Blocking {}

#[diagnostic::on_unimplemented(
    message = "the verb `{Self}` has no handler",
    label = "write `impl Verb for {Self}`, with `Output` and `run`",
    note = "for an `async fn`, implement `AsyncVerb`"
)]
pub trait Runs<Mode> {
    type Output: Report;
    fn run(self, cx: &Context) -> Result<Self::Output>;
}

#[diagnostic::on_unimplemented(
    message = "the guarded verb `{Self}` has no plan",
    label = "write `impl Guarded for {Self}`, with `plan` and `apply`",
    note = "for `async fn`s, implement `AsyncGuarded`"
)]
pub trait Plans<Mode> {
    type Output: Report;
    type Prepared;
    fn plan(&self, cx: &Context) -> Result<Plan<Self::Prepared>>;
    fn apply(self, plan: Confirmed<Self::Prepared>, cx: &Context) -> Result<Self::Output>;
}

impl Handler {
    pub fn plain<T: Runs<Mode> + FromArgMatches, Mode>() -> Self {
        Self::reporting::<T::Output>(|cx, _| Ok(Box::new(cx.verb::<T>()?.run(cx)?)))
    }

    pub fn gated<T: Plans<Mode> + FromArgMatches, Mode>() -> Self {
        Self::reporting::<T::Output>(|cx, consent| {
            let verb = cx.verb::<T>()?;
            let plan = gate::pass(verb.plan(cx)?, consent, cx)?;
            Ok(Box::new(verb.apply(plan, cx)?))
        })
    }

    /// Of an adopted verb: the program runs it on the command line, and a child process as a tool.
    pub(crate) fn adopted() -> Self {
        Self {
            run: |_, _| Err(Error::internal("an adopted verb cannot run in this process")),
            formats: Vec::new(),
            output_schema: None,
            has_attachments: false,
        }
    }

    pub(crate) fn run(&self, cx: &Context, consent: &Consent) -> Result<Box<dyn AnyReport>> {
        (self.run)(cx, consent)
    }

    fn reporting<R: Report>(run: fn(&Context, &Consent) -> Result<Box<dyn AnyReport>>) -> Self {
        let schema: fn(SchemaGenerator) -> Schema = SchemaGenerator::into_root_schema_for::<R>;
        Self {
            run,
            formats: (R::FORMATS.iter()).map(|format| (format.name, format.help)).collect(),
            output_schema: (!R::TOOL_RETURNS_TEXT).then_some(schema),
            has_attachments: R::HAS_ATTACHMENTS,
        }
    }
}

/// Runs an author's code, turning its panic into an internal error.
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = (panic.downcast_ref::<String>().map(String::as_str))
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::internal(message.unwrap_or("the verb panicked")))
    })
}

impl<R: Report> AnyReport for R {
    fn json(&self) -> Result<Value> {
        serde_json::to_value(self).map_err(Error::internal)
    }

    fn write_json(&self, out: &mut Text) -> Result<()> {
        out.json(self).map_err(Error::internal)
    }

    fn text(&self, out: &mut Text) {
        self.render(out);
    }

    fn in_format(&self, name: &str) -> Option<String> {
        let format = R::FORMATS.iter().find(|format| format.name == name)?;
        Some((format.render)(self))
    }

    fn status(&self) -> Exit {
        self.exit()
    }

    fn attached(&self) -> Vec<Attachment> {
        self.attachments()
    }
}

impl<T: Verb> Runs<Blocking> for T {
    type Output = T::Output;

    fn run(self, cx: &Context) -> Result<T::Output> {
        Verb::run(self, cx)
    }
}

impl<T: Guarded> Plans<Blocking> for T {
    type Output = T::Output;
    type Prepared = T::Prepared;

    fn plan(&self, cx: &Context) -> Result<Plan<T::Prepared>> {
        Guarded::plan(self, cx)
    }

    fn apply(self, plan: Confirmed<T::Prepared>, cx: &Context) -> Result<T::Output> {
        Guarded::apply(self, plan, cx)
    }
}
