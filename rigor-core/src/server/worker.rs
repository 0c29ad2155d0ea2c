//! Runs a call on a thread of its own, where its verb and its value parsers may block.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rmcp::model::JsonObject;
use tokio::sync::oneshot;

use super::audit::Trail;
use super::handler::Server;
use super::{Confirm, paths};
use crate::catalog::{Stop, Unavailable};
use crate::context::{Interruption, Surface};
use crate::gate::Preview;
use crate::{Error, Reply, exit_watch};

/// How long a process that a verb is exiting lives on, for the client to be told.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub(super) struct Job {
    pub(super) tool: String,
    pub(super) arguments: JsonObject,
    /// The digest of the plan that the user has agreed to.
    pub(super) agreed: Option<String>,
    pub(super) surface: Surface,
}

/// Why a call gave no result. The protocol reports each stage in its own way.
pub(super) enum Failure {
    UnknownTool(Error),
    BadArguments(Error),
    /// The gate's refusal, and the plan in it.
    Unconfirmed(Error, Box<Preview>),
    /// The client must call again, with its roots.
    NeedsRoots,
    Other(Error),
}

impl Failure {
    pub(super) fn error(&self) -> Option<&Error> {
        use Failure::{BadArguments, NeedsRoots, Other, Unconfirmed, UnknownTool};
        match self {
            UnknownTool(it) | BadArguments(it) | Unconfirmed(it, _) | Other(it) => Some(it),
            NeedsRoots => None,
        }
    }
}

/// The runtime's limit on blocking threads is the cap on calls; the rest queue for one.
pub(super) async fn run(server: &Server, job: Job) -> Result<Reply, Failure> {
    let place = (server.places.clone().try_acquire_owned())
        .map_err(|_| Failure::Other(Interruption::Busy.into()))?;
    let (server, (sender, outcome)) = (server.clone(), oneshot::channel());
    drop(tokio::task::spawn_blocking(move || {
        let (_place, tool) = (place, job.tool.clone());
        let trail = server.options.audit_log.as_ref().map(|log| log.trail(&tool));
        // Either the verb returns or it exits, so one of the two takes the sender.
        let sender = Rc::new(Cell::new(Some(sender)));
        let send = move |outcome| {
            if let Some(sender) = sender.take() {
                _ = sender.send(outcome);
            }
        };
        let send_last = send.clone();
        let last_words = move |error| {
            send_last(Err(Failure::Other(error)));
            std::thread::sleep(LAST_WORDS);
        };
        let outcome = exit_watch::during(&tool, last_words, || call(&server, job, trail.as_ref()));
        if let Some(trail) = trail {
            trail.end(outcome.as_ref().err().and_then(Failure::error));
        }
        send(outcome);
    }));
    outcome.await.map_err(|_| Failure::Other(Error::internal("the call's thread panicked")))?
}

fn call(server: &Server, job: Job, trail: Option<&Trail<'_>>) -> Result<Reply, Failure> {
    let Job { tool, arguments, agreed, surface } = job;
    let catalog = server.catalog().map_err(Failure::Other)?;
    let entry =
        catalog.tool(&tool, |it| server.options.offers(it)).map_err(|error| match error {
            Unavailable::Unknown { .. } => Failure::UnknownTool(error.into()),
            Unavailable::TerminalOnly { .. } => Failure::Other(error.into()),
        })?;
    // An adopted verb's arguments are vetted twice.
    let unstarted = Cell::new(trail);
    let outcome = entry.call(&server.app, arguments, surface, |call, root| {
        if agreed.is_some() {
            call.consent.given = true;
            call.consent.digest.clone_from(&agreed);
        } else if server.options.confirm == Confirm::Human {
            call.consent.given = false;
        }
        if let Some(trail) = unstarted.take() {
            let whose = if agreed.is_some() { "user" } else { "agent" };
            trail.start(call.request(entry).logged(), call.consent.given.then_some(whose))?;
        }
        if server.options.confinement.can_grow() {
            *root = paths::with_chosen(entry, &call.matches, root.clone());
        }
        paths::confine(entry, &call.matches, server.app.base_key, root)
    });
    outcome.map_err(|stop| match stop {
        Stop::BadArguments(error) => Failure::BadArguments(error),
        Stop::Other(error) => match Preview::in_error(&error) {
            Some(plan) if entry.is_guarded() => Failure::Unconfirmed(error, plan.into()),
            _ => Failure::Other(error),
        },
    })
}
