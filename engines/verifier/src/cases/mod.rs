//! Cases: tasks for an agent, judged by what the server shows afterwards.

mod agent;
mod bench;
mod check;
mod file;
mod isolation;
mod outcome;
mod proxy;
mod trace;
mod unasked;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::bench::Bench;
use self::check::Check;
pub use self::outcome::{
    AgentRun, CaseOutcome, CheckOutcome, RecordedCall, RunReport, UnaskedChange,
};
pub use self::trace::Trace;
use crate::{Isolation, Result, Server, VerifierError, printable};

/// A file of cases, and the server that they are about.
#[derive(Debug)]
pub struct Cases {
    path: PathBuf,
    /// Where the agents run.
    folder: PathBuf,
    server_name: String,
    server: Server,
    cases: Vec<Case>,
    trace: Option<Trace>,
}

#[derive(Debug, Default)]
struct Case {
    name: String,
    task: String,
    program: String,
    args: Vec<String>,
    limit: Duration,
    checks: Vec<Check>,
    /// Pointers to the parts of the read-backs that the agent may change as it likes.
    may_change: Vec<String>,
    repeat: u32,
    /// The share of its runs that must pass.
    pass_rate: f64,
}

impl Cases {
    /// Reads the file, and finds its server in the nearest file of servers. Nothing is started.
    pub fn read(path: &Path) -> Result<Self> {
        file::read(path)
    }

    /// The names of the cases, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cases.iter().map(|case| case.name.as_str())
    }

    /// Keeps just the cases of these names.
    pub fn select(&mut self, names: &[String]) -> Result<()> {
        if let Some(unknown) = names.iter().find(|name| !self.names().any(|it| it == *name)) {
            return Err(invalid(&self.path, format!("it has no case named `{unknown}`")));
        }
        self.cases.retain(|case| names.contains(&case.name));
        Ok(())
    }

    /// Runs each case this many times, whatever the file says.
    pub fn repeat(&mut self, times: NonZeroU32) {
        self.cases.iter_mut().for_each(|case| case.repeat = times.get());
    }

    /// Has the messages of later runs kept in what this returns.
    pub fn trace(&mut self) -> Trace {
        self.trace.get_or_insert_default().clone()
    }

    /// Runs each case in turn, telling `starting` of its position and name. Each request to the
    /// server may take `limit`.
    ///
    /// After [`catch_interrupts`](crate::catch_interrupts), Ctrl-C ends the agent and then the run.
    pub fn run(&self, limit: Duration, mut starting: impl FnMut(usize, &str)) -> Result<RunReport> {
        let server = self.server_name.clone();
        if self.server.read_back.is_empty() {
            let why = format!("`{server}` has no `read_back` tool to show what an agent did");
            let cases = self.names().map(|name| CaseOutcome::undetermined(name, &why)).collect();
            let (isolation, isolation_reason) = (Isolation::None, "nothing was run".into());
            return Ok(RunReport { server, isolation, isolation_reason, cases });
        }
        let mut bench = Bench::open(self, limit)?;
        let cases = self.cases.iter().enumerate().map(|(position, case)| {
            starting(position, &case.name);
            let runs = (1..=case.repeat).map(|run| bench.run(case, run));
            CaseOutcome::over(runs.collect(), case.pass_rate)
        });
        let cases = cases.collect();
        let (isolation, isolation_reason) = bench.finish();
        Ok(RunReport { server, isolation, isolation_reason, cases })
    }
}

fn invalid(path: &Path, problem: impl ToString) -> VerifierError {
    VerifierError::InvalidCases { path: path.to_owned(), problem: printable(&problem.to_string()) }
}
