use std::path::PathBuf;
use std::time::Duration;

use rigor_core::{Context, Error, Exit, Format, Report, Result, Text, Tool, Verb};
use rigor_verifier::{
    Endpoint, Server, Servers, ToolReport, Verdict, Verification, VerifierError, VerifyOptions,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::formats::{Trial, junit_verdicts};
use crate::words::count;
use crate::{sections, table};

/// How much the text shows of what one tool did. The JSON has more.
const SEEN_LINES: usize = 4;

/// Check an MCP server's claims about its tools, by calling them.
///
/// A local server runs in a scratch copy of its working folder, and what it tries beyond that is seen
/// and blocked. Where it cannot be confined, only the tools that you name are called. The exit status
/// is 1 if a claim is contradicted, and 3 if too little was established.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it starts other programs", errors(VerifierError))]
#[tool(example = "rigor verify notes", example = "rigor verify -- rigor mcp")]
pub(crate) struct Verify {
    /// A server of the project's .rigor-servers.yml.
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    name: Option<String>,

    /// A server's program and its arguments, to run in a copy of this folder.
    #[arg(last = true, value_name = "PROGRAM")]
    command: Vec<String>,

    /// A variable of your environment that the program needs. Repeat it for more.
    #[arg(long, value_name = "NAME", conflicts_with = "name")]
    env: Vec<String>,

    /// A YAML or JSON file with a list of arguments to try for each tool.
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,

    /// Verify only this tool. Repeat it for more.
    #[arg(long, value_name = "TOOL")]
    tool: Vec<String>,

    /// Let this tool be called even if the server is not confined. Repeat it for more.
    #[arg(long, value_name = "TOOL")]
    allow: Vec<String>,

    /// Leave a local server the network and all your files, and call only the named tools.
    #[arg(long)]
    unconfined: bool,

    /// The share of the tools with a claim that must conform, from 0 to 1.
    #[arg(long, value_name = "RATIO", default_value = "0.5", value_parser = share)]
    threshold: f64,

    /// How long to leave the server running after a tool that seemed to do nothing.
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = seconds)]
    linger: Duration,

    /// How long the server may take to answer each request.
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Verified {
    /// The verdict on the whole server, which sets the exit status.
    verdict: Verdict,
    #[serde(flatten)]
    verification: Verification,
}

impl Verb for Verify {
    type Output = Verified;

    fn run(self, cx: &Context) -> Result<Verified> {
        let here = std::env::current_dir()?;
        let (name, mut server) = match (self.name, self.command.split_first()) {
            (None, Some((program, args))) => {
                if self.env.iter().any(|name| std::env::var_os(name).is_none()) {
                    let hint = "Give only its name, and set it before you run `rigor verify`.";
                    return Err(Error::usage("a variable of --env is not set", hint));
                }
                let (program, args) = (program.clone(), args.to_vec());
                let endpoint = Endpoint::Local { program, args, cwd: here, env: self.env };
                (String::new(), Server::new(endpoint))
            }
            (name, _) => {
                let name = name.unwrap_or_default();
                let server = Servers::find(&here)?.get(&name)?;
                (name, server)
            }
        };
        server.allow.extend(self.allow);
        if let Some(path) = &self.samples {
            server.samples.extend(rigor_verifier::read_samples(path)?);
        }

        let mut options = VerifyOptions::new(Duration::from_secs(self.timeout));
        (options.tools, options.confine, options.linger) =
            (self.tool, !self.unconfined, self.linger);
        let progress = |tool: &str, done, total| cx.progress(done as u64, Some(total as u64), tool);
        rigor_verifier::catch_interrupts()?;
        let verification = rigor_verifier::verify(&name, &server, &options, progress)?;
        Ok(Verified { verdict: verification.verdict(self.threshold), verification })
    }
}

impl Verified {
    fn junit(&self) -> String {
        let trials = self.verification.tools.iter().map(|tool| Trial {
            name: &tool.name,
            verdict: tool.verdict,
            evidence: tool.evidence.join("\n"),
        });
        junit_verdicts("verify", trials)
    }
}

fn share(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("it must be from 0 to 1")
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.0..=3600.0).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("it must be from 0 to 3600")
}

fn evidence(tool: &ToolReport, found: &Verification) -> Vec<String> {
    let is_untested = found.untested.iter().any(|it| it.name == tool.name);
    match tool.verdict {
        Verdict::Conforms => vec![tool.evidence.join(", ")],
        Verdict::Undetermined if is_untested => vec!["not tested".into()],
        _ if tool.claims.is_empty() && tool.seen.is_empty() => {
            vec!["no claim; no change seen".into()]
        }
        _ if tool.claims.is_empty() => vec!["no claim".into()],
        _ => tool.evidence.clone(),
    }
}

impl Report for Verified {
    const FORMATS: &'static [Format<Self>] = &[Format::new("junit", "JUnit XML", Self::junit)];

    fn render(&self, out: &mut Text) {
        let found = &self.verification;
        let rows = found.tools.iter().flat_map(|tool| {
            let (verdict, effect) = (tool.verdict.name(), tool.effect.name());
            let mut first = Some([tool.name.clone(), verdict.into(), effect.into()]);
            evidence(tool, found).into_iter().map(move |line| {
                let [name, verdict, effect] = first.take().unwrap_or_default();
                [name, verdict, effect, line]
            })
        });
        table::render(out, ["TOOL", "VERDICT", "EFFECT", "EVIDENCE"], rows);

        // What contradicts a claim is in the table.
        let others = found.tools.iter().filter(|tool| tool.verdict != Verdict::Contradicted);
        let seen = others.flat_map(|tool| {
            tool.seen.iter().take(SEEN_LINES).map(|line| format!("{}: {line}", tool.name))
        });
        sections::render(out, "What the tools did", seen);
        let unstated =
            found.tools.iter().filter(|it| !it.annotations_are_stated && it.declaration.is_none());
        let annotations =
            unstated.map(|tool| format!("{}: {}", tool.name, json!(tool.annotations)));
        sections::render(out, "Annotations that the evidence supports", annotations);
        let declarations = found.tools.iter().flat_map(|tool| &tool.declaration);
        sections::render(out, "Declarations for `Adopt::new(Cli::command())`", declarations);
        sections::render_warnings(out, &found.warnings);
        let untested = found.untested.iter().map(|it| format!("{}: {}", it.name, it.reason));
        sections::render(out, "Not tested", untested);
        sections::render(out, "Watched", &found.watched);
        sections::render(out, "Not watched", &found.unwatched);

        writeln!(
            out,
            "\n{}: {} conforming, {} contradicted, {} undetermined. Isolation: {}.",
            count(found.tools.len(), "tool"),
            found.count(Verdict::Conforms),
            found.count(Verdict::Contradicted),
            found.count(Verdict::Undetermined),
            found.isolation.name(),
        );
        if self.verdict == Verdict::Undetermined {
            writeln!(out, "Too little was established.");
        }
    }

    fn exit(&self) -> Exit {
        match self.verdict {
            Verdict::Conforms => Exit::SUCCESS,
            Verdict::Contradicted => Exit::PROBLEMS,
            Verdict::Undetermined => Exit::INCONCLUSIVE,
        }
    }
}
