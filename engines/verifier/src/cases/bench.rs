//! The steps of a case: reset, read, let the agent work, and read again.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::check::{self, Expectation, Reading};
use super::isolation::{Resets, State};
use super::proxy::Proxy;
use super::trace::Party;
use super::unasked::{self, View};
use super::{AgentRun, Case, CaseOutcome, Cases, agent};
use crate::servers::require_listed;
use crate::{Call, Fault, Isolation, Result, Session, VerifierError, interrupt, printable};

/// One server, on which cases are run in turn.
pub(super) struct Bench<'a> {
    cases: &'a Cases,
    limit: Duration,
    /// `None` after a fault, so that the next case connects afresh.
    session: Option<Arc<Session>>,
    resets: Resets,
}

/// Why a case gets no verdict.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("the server {0}")]
    Server(#[from] Fault),
    #[error(transparent)]
    Reconnect(#[from] VerifierError),
    #[error("the reset failed: {0}")]
    Reset(String),
    #[error("cannot listen on loopback: {0}")]
    Proxy(std::io::Error),
    #[error("cannot run the agent `{0}`: {1}")]
    Agent(String, std::io::Error),
    #[error("the agent did not get started: it {0}, and called no tool")]
    FalseStart(String),
    #[error("the run was interrupted")]
    Interrupted,
}

type Step<T> = std::result::Result<T, Obstacle>;

impl<'a> Bench<'a> {
    pub(super) fn open(cases: &'a Cases, limit: Duration) -> Result<Self> {
        let session = Session::open(&cases.server_name, &cases.server, limit)?;
        require_listed(cases.server.nominated_tools(), &session.tools()?)?;
        let session = Some(Arc::new(session));
        Ok(Self { cases, limit, session, resets: Resets::default() })
    }

    pub(super) fn run(&mut self, case: &Case, run: u32) -> CaseOutcome {
        self.cases.trace.iter().for_each(|trace| trace.begin(Some((&case.name, run))));
        let mut outcome = CaseOutcome::undetermined(&case.name, "");
        if let Err(obstacle) = self.attempt(case, &mut outcome) {
            outcome.reason = obstacle.to_string();
            if matches!(obstacle, Obstacle::Server(_)) {
                self.session = None;
            }
        }
        outcome
    }

    /// Resets once more, which tests the reset against the last case.
    pub(super) fn finish(mut self) -> (Isolation, String) {
        self.cases.trace.iter().for_each(|trace| trace.begin(None));
        if let Some(session) = self.session.take() {
            if self.cases.server.reset.is_some() && !interrupt::is_raised() {
                // A failure has been noted, and there is no case left to spoil.
                _ = self.reset(&session);
            }
            session.close();
        }
        self.resets.conclude(self.cases.server.reset.as_ref())
    }

    fn attempt(&mut self, case: &Case, outcome: &mut CaseOutcome) -> Step<()> {
        proceed()?;
        let session = self.connect()?;
        let start = self.reset(&session)?;
        let before = self.read_checks(&session, case, &start)?;
        proceed()?;

        let (tools, trace) = (session.unmasked_tools()?, self.cases.trace.clone());
        let proxy = Proxy::start(&self.cases.server_name, session.clone(), tools, trace);
        let proxy = proxy.map_err(Obstacle::Proxy)?;
        let run = agent::run(self.cases, case, proxy.url(), session.mask());
        let (calls, fault) = proxy.stop();
        outcome.calls = calls;
        outcome.agent = Some(run.map_err(|it| Obstacle::Agent(printable(&case.program), it))?);
        proceed()?;
        // A server that let the agent down says nothing about the agent.
        fault.map_or(Ok(()), Err)?;

        let end = self.read_state(&session)?;
        let after = self.read_checks(&session, case, &end)?;
        self.resets.note_work(&end);
        let has_failed = |run: &&AgentRun| run.exit_code.is_some_and(|code| code != 0);
        if let Some(run) = outcome.agent.as_ref().filter(has_failed)
            && outcome.calls.is_empty()
            && before == after
        {
            return Err(Obstacle::FalseStart(run.ending.clone()));
        }

        let nominated = self.cases.server.read_back.iter().zip(start.iter().zip(&end));
        let checked = case.checks.iter().map(|check| &check.call).zip(before.iter().zip(&after));
        let mut views: Vec<View<'_>> = Vec::new();
        for (call, (before, after)) in nominated.chain(checked) {
            if views.iter().all(|view| view.call != call) {
                views.push(View { call, before, after });
            }
        }
        outcome.unasked = unasked::changes(case, &views, session.mask());
        let readings = case.checks.iter().zip(before.iter().zip(&after));
        outcome.checks =
            readings.map(|(it, (before, after))| it.judge(before, after, session.mask())).collect();
        outcome.conclude(case.checks.iter().all(|it| it.expectation == Expectation::Unchanged));
        Ok(())
    }

    fn connect(&mut self) -> Result<Arc<Session>> {
        let Cases { server_name, server, .. } = self.cases;
        let session = match self.session.take() {
            Some(session) => session,
            None => Arc::new(Session::open(server_name, server, self.limit)?),
        };
        Ok(self.session.insert(session).clone())
    }

    /// Returns the state that a case starts from.
    fn reset(&mut self, session: &Session) -> Step<State> {
        let Some(reset) = &self.cases.server.reset else { return self.read_state(session) };
        let state = self
            .read(session, reset)
            .and_then(|answer| answer.map_err(Obstacle::Reset))
            .and_then(|_| self.read_state(session));
        match &state {
            Ok(state) => self.resets.note_reset(state, &self.cases.server.read_back),
            Err(obstacle) => self.resets.note_failure(obstacle.to_string()),
        }
        state
    }

    fn read_state(&self, session: &Session) -> Step<State> {
        self.cases.server.read_back.iter().map(|call| self.read(session, call)).collect()
    }

    /// A reading for each check. Only those with arguments of their own take a further call.
    fn read_checks(&self, session: &Session, case: &Case, state: &[Reading]) -> Step<Vec<Reading>> {
        let nominated = &self.cases.server.read_back;
        let readings = case.checks.iter().map(|check| {
            match nominated.iter().position(|call| *call == check.call) {
                Some(position) => Ok(state[position].clone()),
                None => self.read(session, &check.call),
            }
        });
        readings.collect()
    }

    fn read(&self, session: &Session, call: &Call) -> Step<Reading> {
        if let Some(trace) = &self.cases.trace {
            let params = json!({ "name": call.tool, "arguments": call.arguments });
            let message = json!({ "method": "tools/call", "params": params });
            trace.note(Party::Rigor, Party::Server, message, session.mask());
        }
        let answer = session.unmasked_call(&call.tool, call.arguments.clone());
        if let Some(trace) = &self.cases.trace {
            let message = match &answer {
                Ok(result) => json!({ "result": result }),
                Err(fault) => json!({ "error": { "message": fault.to_string() } }),
            };
            trace.note(Party::Server, Party::Rigor, message, session.mask());
        }
        match answer {
            Ok(result) => Ok(check::reading(result, session.mask())),
            Err(Fault::Protocol { message, .. }) => Ok(Err(message)),
            Err(fault) => Err(fault.into()),
        }
    }
}

fn proceed() -> Step<()> {
    if interrupt::is_raised() { Err(Obstacle::Interrupted) } else { Ok(()) }
}
