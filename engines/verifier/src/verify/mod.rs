//! Checks a server's claims about its tools against what calling them does.
//!
//! Each set of arguments gets a *trial*: two calls, with the state compared around each. A *control*
//! then calls no tool, to show what the server changes anyway. Only after that is anything judged.

mod arguments;
mod background;
mod claims;
mod confine;
mod judge;
mod report;
mod samples;
mod scratch;
mod stage;
mod trial;
mod watch;

use std::time::Duration;

use self::background::Background;
pub use self::report::{CallReport, ToolReport, Untested, Verification};
pub use self::samples::read_samples;
use self::stage::Stage;
use self::trial::Trial;
use crate::servers::require_listed;
use crate::{JsonObject, Result, Server, Tool, VerifierError, interrupt, printable};

/// How to verify.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// How long each request may take.
    pub limit: Duration,
    /// The tools to verify. With none, all are.
    pub tools: Vec<String>,
    /// Whether to confine a local server, where the system can.
    pub confine: bool,
}

/// The trials of one tool, or the reason why it had none.
type Trials = std::result::Result<Vec<Trial>, String>;

impl VerifyOptions {
    /// All tools, confined if possible.
    pub fn new(limit: Duration) -> Self {
        Self { limit, tools: Vec::new(), confine: true }
    }
}

/// Verifies the server called `name`. `progress` gets each tool's name, its index and their number.
pub fn verify(
    name: &str,
    server: &Server,
    options: &VerifyOptions,
    mut progress: impl FnMut(&str, usize, usize),
) -> Result<Verification> {
    let mut stage = Stage::new(name, server, options)?;
    let mut tools = stage.tools()?;
    require_listed(options.tools.iter().chain(server.named_tools()), &tools)?;
    tools.retain(|tool| {
        options.tools.is_empty() || options.tools.iter().any(|name| *name == tool.name)
    });

    let mut tried = Vec::new();
    for (index, tool) in tools.iter().enumerate() {
        progress(&printable(&tool.name), index, tools.len());
        let trials: Trials = match plan(tool, server, &stage) {
            Ok(sets) => {
                let trials = sets.into_iter().map(|set| Trial::run(&mut stage, &tool.name, set));
                Ok(trials.collect::<Result<_>>()?)
            }
            Err(reason) => Err(reason),
        };
        tried.push(trials);
    }

    let all: Vec<_> = tried.iter().flatten().flatten().collect();
    let background = Background::learn(&mut stage, &all)?;
    if interrupt::is_raised() {
        return Err(VerifierError::Interrupted);
    }
    let (mut reports, mut untested) = (Vec::new(), Vec::new());
    for (tool, trials) in tools.iter().zip(&tried) {
        reports.push(judge::tool(tool, trials, &background, stage.mask()));
        let reason = judge::why_untested(trials);
        untested.extend(reason.map(|reason| Untested { name: tool.name.to_string(), reason }));
    }
    let mut verification = Verification {
        isolation: stage.isolation(),
        confined: stage.is_confined(),
        tools: reports,
        untested,
        watched: stage.watched(),
        unwatched: stage.unwatched(),
    };
    verification.hide_secrets(stage.mask());
    Ok(verification)
}

/// The arguments to call `tool` with, or why it cannot be called.
fn plan(
    tool: &Tool,
    server: &Server,
    stage: &Stage<'_>,
) -> std::result::Result<Vec<JsonObject>, String> {
    let read_backs = || server.read_back.iter().filter(|call| call.tool == tool.name);
    let is_named = server.read_only.iter().chain(&server.allow).any(|name| *name == tool.name);
    if !stage.is_confined() && !is_named && read_backs().next().is_none() {
        return Err("the server is not confined, and `read_only` and `allow` do not name it".into());
    }
    let samples = server.samples.get(&*tool.name).cloned().unwrap_or_default();
    if !samples.is_empty() {
        return Ok(samples);
    }
    let known: Vec<_> = read_backs().map(|call| call.arguments.clone()).collect();
    if !known.is_empty() {
        return Ok(known);
    }
    arguments::generate(&tool.input_schema, stage.existing_file())
}
