//! What a verification found. Every text but a tool's name and arguments is fit for a terminal.

use schemars::JsonSchema;
use serde::Serialize;

use crate::secrets::Mask;
use crate::{Annotations, Effect, Isolation, JsonObject, Suspicion, Verdict};

/// What a server's tools did, beside what they claim.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Verification {
    /// How far each trial was kept from the effects of those before it.
    pub isolation: Isolation,
    /// Whether the system kept the server from writing elsewhere and from opening connections.
    pub confined: bool,
    /// Whether the system showed what the server tried. If not, no claim about effects conforms.
    pub observed: bool,
    /// Every tool, in the server's order.
    pub tools: Vec<ToolReport>,
    /// The tools of which no call succeeded.
    pub untested: Vec<Untested>,
    /// The descriptions that hide something or give the model orders.
    pub warnings: Vec<Suspicion>,
    /// Where changes were looked for.
    pub watched: Vec<String>,
    /// Where a change would have gone unseen.
    pub unwatched: Vec<String>,
}

/// One tool's verdict.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolReport {
    /// The tool's name.
    pub name: String,
    /// Whether it kept to its claims.
    pub verdict: Verdict,
    /// What the server says of it. An annotation that is left out is no claim.
    pub claims: Vec<String>,
    /// The grounds for the verdict.
    pub evidence: Vec<String>,
    /// What it was seen to do, whatever it claims.
    pub effect: Effect,
    /// Its changes and attempts, and the programs that it ran.
    pub seen: Vec<String>,
    /// The annotations that the evidence supports.
    pub annotations: Annotations,
    /// Whether the server gives the tool those already.
    pub annotations_are_stated: bool,
    /// For a verb of an adopted program, the call of `Adopt` that states its effect.
    pub declaration: Option<String>,
    /// Every call that was made. A set of arguments is sent twice, unless it fails and does nothing.
    pub calls: Vec<CallReport>,
}

/// One call.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CallReport {
    /// What was sent.
    pub arguments: JsonObject,
    /// The tools that were called beforehand, to give it something to work on.
    pub prepared_by: Vec<String>,
    /// Why it failed, if it did.
    pub error: Option<String>,
    /// What it changed or tried to, apart from what the server does whichever tool is called.
    pub changes: Vec<String>,
    /// The programs that it started.
    pub programs: Vec<String>,
}

/// A tool of which no call succeeded.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Untested {
    /// The tool's name.
    pub name: String,
    /// Why.
    pub reason: String,
}

impl Verification {
    /// A secret can come in by a file's name, or by a schema's default that became an argument.
    pub(super) fn hide_secrets(&mut self, mask: &Mask) {
        let mut texts: Vec<_> = self.watched.iter_mut().chain(&mut self.unwatched).collect();
        texts.extend(self.untested.iter_mut().map(|tool| &mut tool.reason));
        for tool in &mut self.tools {
            texts.extend(tool.evidence.iter_mut().chain(&mut tool.seen));
            for call in &mut tool.calls {
                call.arguments = mask.object(std::mem::take(&mut call.arguments));
                texts.extend(call.changes.iter_mut().chain(&mut call.programs));
            }
        }
        texts.into_iter().for_each(|text| *text = mask.text(text));
    }

    /// How many tools got `verdict`.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.tools.iter().filter(|tool| tool.verdict == verdict).count()
    }

    /// The verdict on the whole server. It conforms if no tool is contradicted, and if at least one
    /// conforms and at least the share `threshold` of those that make a claim.
    pub fn verdict(&self, threshold: f64) -> Verdict {
        let claiming = self.tools.iter().filter(|tool| !tool.claims.is_empty()).count();
        match (self.count(Verdict::Contradicted), self.count(Verdict::Conforms)) {
            (1.., _) => Verdict::Contradicted,
            (0, count @ 1..) if count as f64 / claiming as f64 >= threshold => Verdict::Conforms,
            _ => Verdict::Undetermined,
        }
    }
}
