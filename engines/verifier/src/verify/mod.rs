//! Checks a server's claims about its tools against what calling them does.
//!
//! Each set of arguments gets a *trial*: two calls, with the state compared around each and the
//! server's attempts recorded. A *control* then calls no tool, to show what the server does anyway.
//! Only after that is anything judged.

mod adoption;
mod arguments;
mod background;
mod campaign;
mod claims;
mod effect;
mod explorer;
mod grounds;
mod judge;
mod report;
mod runner;
mod samples;
mod sandbox;
mod scratch;
mod stage;
mod trial;
mod visit;
mod watch;
mod wording;

use std::time::Duration;

use self::background::Background;
pub use self::effect::{Annotations, Effect};
pub use self::report::{CallReport, ToolReport, Untested, Verification};
pub use self::samples::read_samples;
use self::stage::{Offer, Stage};
use crate::servers::require_listed;
use crate::{Result, Server, VerifierError, interrupt, suspicions};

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
    /// How long a local server is left running after a tool that seemed to do nothing.
    pub linger: Duration,
}

impl VerifyOptions {
    /// All tools, confined if possible.
    pub fn new(limit: Duration) -> Self {
        Self { limit, tools: Vec::new(), confine: true, linger: Duration::from_millis(500) }
    }
}

/// Verifies the server called `name`. `progress` gets a tool's name, how many are done, and their
/// number.
pub fn verify(
    name: &str,
    server: &Server,
    options: &VerifyOptions,
    progress: impl FnMut(&str, usize, usize),
) -> Result<Verification> {
    let mut stage = Stage::new(name, server, options)?;
    let Offer { mut tools, instructions } = stage.introduce()?;
    require_listed(options.tools.iter().chain(server.named_tools()), &tools)?;
    tools.retain(|tool| {
        options.tools.is_empty() || options.tools.iter().any(|name| *name == tool.name)
    });

    let (mut stage, explorations) = campaign::run(stage, server, &tools, progress)?;
    let (watched, unwatched) = (stage.watched(), stage.unwatched());
    let trials: Vec<_> = explorations.iter().flat_map(|it| &it.trials).collect();
    let background = Background::learn(&mut stage, &trials)?;
    if interrupt::is_raised() {
        return Err(VerifierError::Interrupted);
    }
    let (mut reports, mut untested) = (Vec::new(), Vec::new());
    for (tool, exploration) in tools.iter().zip(&explorations) {
        reports.push(judge::tool(tool, exploration, &background, stage.mask()));
        let reason = judge::why_untested(exploration);
        untested.extend(reason.map(|reason| Untested { name: tool.name.to_string(), reason }));
    }
    let shown: Vec<_> = tools.iter().map(|tool| stage.mask().tool(tool)).collect();
    let instructions = instructions.map(|text| stage.mask().text(&text));
    let mut verification = Verification {
        isolation: stage.isolation(),
        confined: stage.is_confined(),
        observed: stage.is_observed(),
        tools: reports,
        untested,
        warnings: suspicions(&shown, instructions.as_deref()),
        watched,
        unwatched,
    };
    verification.hide_secrets(stage.mask());
    Ok(verification)
}
