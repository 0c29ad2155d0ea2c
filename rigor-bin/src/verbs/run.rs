use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rigor_core::{Context, Error, Exit, Format, OneLine, Report, Result, Text, Tool, Verb};
use rigor_verifier::{CaseOutcome, Cases, CheckOutcome, RunReport, Trace, Verdict, VerifierError};
use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::{Trial, junit_verdicts};
use crate::table;
use crate::words::{HEADING, count};

/// How much a table shows of a case that did not pass. The JSON has the rest.
const LAST_CALLS: usize = 10;
const LAST_LINES: usize = 5;

/// Give an agent tasks on an MCP server, and judge each by what the server shows afterwards.
///
/// Each case resets the server and runs the agent against a loopback proxy to it. Only the server's
/// read-back tools are believed, never the agent.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it starts other programs", errors(VerifierError))]
#[tool(example = "rigor run cases.yml")]
pub(crate) struct Run {
    /// The YAML file of cases.
    cases: PathBuf,

    /// Run only the case of this name. It may be repeated.
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,

    /// Run each case this many times, whatever the file says.
    #[arg(long, value_name = "TIMES", value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeat: Option<u32>,

    /// Save every message in this file, as JSON Lines.
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// How long the server may take over each request. The file limits the agent.
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Judged(RunReport);

impl Verb for Run {
    type Output = Judged;

    fn run(self, cx: &Context) -> Result<Judged> {
        let mut cases = Cases::read(&self.cases)?;
        if !self.only.is_empty() {
            cases.select(&self.only)?;
        }
        if let Some(times) = self.repeat.and_then(NonZeroU32::new) {
            cases.repeat(times);
        }
        let unsaved = |path: &Path, cause| {
            let message = format!("cannot save the trace as {}: {cause}", path.display());
            Error::usage(message, "Give --trace another file.")
        };
        let trace = self.trace.as_deref().map(|path| (path, cases.trace()));
        if let Some((path, _)) = trace {
            Trace::check_destination(path).map_err(|cause| unsaved(path, cause))?;
        }
        let total = Some(cases.names().len() as u64);
        let starting =
            |done, name: &str| cx.progress(done as u64, total, &OneLine(name).to_string());
        rigor_verifier::catch_interrupts()?;
        let report = cases.run(Duration::from_secs(self.timeout.into()), starting)?;
        if let Some((path, trace)) = trace {
            trace.save(path).map_err(|cause| unsaved(path, cause))?;
        }
        Ok(Judged(report))
    }
}

impl Report for Judged {
    const FORMATS: &'static [Format<Self>] = &[Format::new("junit", "JUnit XML", Self::junit)];

    fn render(&self, out: &mut Text) {
        let RunReport { cases, isolation, isolation_reason, .. } = &self.0;
        let row = |case: &CaseOutcome| {
            let (verdict, calls) = (case.verdict.name().to_owned(), case.calls.len().to_string());
            [case.name.clone(), verdict, calls, case.reason.clone()]
        };
        table::render(out, ["CASE", "VERDICT", "CALLS", "WHY"], cases.iter().map(row));
        for case in cases {
            let evidence = evidence(case);
            if !evidence.is_empty() {
                writeln!(out);
                out.styled(HEADING, OneLine(&case.name));
                writeln!(out);
                evidence.iter().for_each(|line| writeln!(out, "  {}", OneLine(line)));
            }
        }
        writeln!(out, "\nIsolation {}: {}.", isolation.name(), OneLine(isolation_reason));
        let [passed, failed, open] =
            [Verdict::Conforms, Verdict::Contradicted, Verdict::Undetermined]
                .map(|it| self.count(it));
        let total = count(cases.len(), "case");
        writeln!(out, "{total}: {passed} conforming, {failed} contradicted, {open} undetermined.");
    }

    fn exit(&self) -> Exit {
        match (self.count(Verdict::Contradicted), self.count(Verdict::Undetermined)) {
            (0, 0) => Exit::SUCCESS,
            (0, _) => Exit::INCONCLUSIVE,
            _ => Exit::PROBLEMS,
        }
    }
}

impl Judged {
    fn count(&self, verdict: Verdict) -> usize {
        self.0.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    fn junit(&self) -> String {
        let trials = self.0.cases.iter().map(|case| Trial {
            name: &case.name,
            verdict: case.verdict,
            evidence: [vec![case.reason.clone()], evidence(case)].concat().join("\n"),
        });
        junit_verdicts("run", trials)
    }
}

/// Of a case that passed each time, only what weakens the pass.
fn evidence(case: &CaseOutcome) -> Vec<String> {
    let has_passed = case.runs.iter().all(|verdict| *verdict == Verdict::Conforms);
    let mut lines: Vec<_> = case.checks.iter().filter_map(remark).collect();
    lines.extend(case.unasked.iter().map(|it| format!("not asked for: {}", it.change)));
    let Some(agent) = &case.agent else { return lines };
    if !has_passed || agent.exit_code != Some(0) {
        lines.push(format!("the agent {} after {:.1} s", agent.ending, agent.seconds));
    }
    if !has_passed {
        for call in last(&case.calls, LAST_CALLS) {
            let error = if call.is_error { format!(": {}", call.result) } else { String::new() };
            lines.push(format!("it called {}{error}", call.tool));
        }
        let output: Vec<_> = agent.output.trim().lines().collect();
        lines.extend(last(&output, LAST_LINES).iter().map(|line| format!("it printed: {line}")));
    }
    lines
}

fn remark(CheckOutcome { check, holds, held_before, found, .. }: &CheckOutcome) -> Option<String> {
    match holds {
        Some(true) => held_before.then(|| format!("held before the agent too: {check}")),
        Some(false) => Some(format!("failed: {check}; found {found}")),
        None => Some(format!("not shown: {check}; found {found}")),
    }
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}
