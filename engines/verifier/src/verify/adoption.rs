//! The declaration that an adopted program's author can make of a verb.

use serde_json::Value;

use super::Effect;
use super::trial::Trial;

/// How the gate begins its plan for a verb that has none of its own.
const ADOPTED_PLAN: &str = "Run this command";

/// A call of `Adopt` that states `effect`, if the tool is an adopted verb behind the gate.
pub(super) fn declaration(trials: &[Trial], effect: Effect) -> Option<String> {
    let method = match effect {
        Effect::Reads => "read_only",
        Effect::Adds => "writes",
        Effect::Writes | Effect::Destroys => "guarded",
        Effect::Connects | Effect::Unknown => return None,
    };
    let mut refusals = trials.iter().flat_map(|trial| &trial.calls).flat_map(|call| &call.refusal);
    Some(format!(".{method}({:?})", refusals.find_map(|refusal| verb(refusal))?))
}

/// A tool's name does not tell `remote add` from `remote-add`, but the gate's refusal does.
fn verb(refusal: &str) -> Option<String> {
    let error = &serde_json::from_str::<Value>(refusal).ok()?["error"];
    let is_adopted = error["plan"]["summary"].as_str()?.starts_with(ADOPTED_PLAN);
    let command = error["plan"]["command"].as_str()?;
    let verb = command.split_once(' ').map_or("", |(_, verb)| verb);
    (error["code"] == "confirmation_required" && is_adopted).then(|| verb.to_owned())
}
