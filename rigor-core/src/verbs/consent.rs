//! The gate, for ready-made verbs that write and yet must not be tools.

use clap::builder::NonEmptyStringValueParser;

use crate::catalog::Request;
use crate::gate::{self, Consent};
use crate::{Context, Plan, Result, Tool, tree};

#[derive(Debug, clap::Args, Tool)]
#[tool(shared)]
pub(super) struct ConsentFlags {
    /// Apply the plan without asking.
    #[arg(long, alias = "force")]
    yes: bool,

    /// Refuse unless the plan is the one with this digest.
    #[arg(long, value_name = "DIGEST", value_parser = NonEmptyStringValueParser::new())]
    plan_digest: Option<String>,
}

impl ConsentFlags {
    /// Writes the plan's files if the gate allows, and says whether there were any.
    pub(super) fn commit(self, plan: Plan, cx: &Context) -> Result<bool> {
        if plan.changes().is_empty() {
            return Ok(false);
        }
        let is_text = cx.leaf().1.get_one::<String>(tree::FORMAT).is_none_or(|it| it == "text");
        let terminal = cx.surface().terminal.filter(|terminal| terminal.interactive && is_text);
        let prompt = terminal.map(|terminal| terminal.stderr);
        let request = Request::of_run(cx)?.without(&["yes", "plan_digest"]);
        let consent = Consent { request, given: self.yes, digest: self.plan_digest, prompt };
        gate::pass(plan, &consent, cx)?.commit()?;
        Ok(true)
    }
}
