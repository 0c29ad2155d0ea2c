//! Leg 3: without consent a guarded verb changes nothing, and shows one plan on both surfaces.

use serde_json::{Map, Value, json};

use super::drift::Log;
use super::example::Example;
use super::surfaces::{Run, Surfaces};
use super::verb::Verb;
use crate::Result;
use crate::catalog::keys::{CONFIRM_KEY, DIGEST_KEY};
use crate::declaration::Effect;
use crate::tree::{FORMAT, PLAN_DIGEST};

/// The digest of no plan.
pub(super) const STALE_DIGEST: &str = "0";

/// `accepted` is a generated call, which tries an adopted verb that has no example.
pub(super) fn check(
    verb: &Verb<'_>,
    examples: &[&Example],
    accepted: Option<&Map<String, Value>>,
    surfaces: &Surfaces<'_>,
    log: &mut Log<'_>,
) -> Result<()> {
    if verb.entry.action().effect != Effect::Guarded {
        return Ok(());
    }
    let app = surfaces.app;
    let bare = Example::parse(app, verb.name.split(' ').map(str::to_owned).collect()).ok();
    let attempt = (examples.iter().copied().chain(&bare)).find_map(|example| {
        if verb.is_adopted() {
            return Some((None, without_consent(example.as_call(verb)?)));
        }
        let mut line = example.without(app, verb, verb.yes())?.without(app, verb, PLAN_DIGEST)?;
        let call = without_consent(line.as_call(verb)?);
        // A guarded flag is its own consent, so only a digest that does not fit holds it back.
        if verb.entry.action().flag.is_some() {
            line = line.with(app, verb, PLAN_DIGEST, STALE_DIGEST)?;
        }
        Some((Some(line.with(app, verb, FORMAT, "json")?), call))
    });
    let generated = accepted.filter(|_| verb.is_adopted()).map(|call| (None, call.clone()));
    let Some((line, call)) = attempt.or(generated) else {
        log.verb(&verb.name, "its gate cannot be tried; declare an example that suits its tool");
        return Ok(());
    };

    let mut judge = |argument: &str, attempt: &str, run: &Run, is_refused: bool| {
        if let Some(path) = surfaces.touched(run) {
            let problem = format!("{attempt} changes {path} without consent");
            log.argument(&verb.name, argument, problem);
        } else if !is_refused {
            let problem = format!("{attempt} does not stop at the gate: {}", run.text.trim());
            log.argument(&verb.name, argument, problem);
        }
    };
    // An adopted verb has no plan on the command line, so one call's is compared with the others'.
    let (line, typed) = match line {
        Some(line) => (line.to_string(), surfaces.run(verb, &line.words)?),
        None => ("the first call".to_owned(), surfaces.call(verb.entry.name(), &call)?),
    };
    judge("--yes", &line, &typed, typed.asks_for_consent());

    let plan = typed.error()["plan"].clone();
    let mut other_plan = None;
    for (extra, reaches_gate) in short_of_consent(&plan["digest"]) {
        let call: Map<_, _> = call.clone().into_iter().chain(extra).collect();
        let run = surfaces.call(verb.entry.name(), &call)?;
        let is_refused = if reaches_gate { run.asks_for_consent() } else { run.is_error };
        judge(CONFIRM_KEY, &format!("the call {}", Value::Object(call)), &run, is_refused);
        if typed.asks_for_consent() && run.asks_for_consent() && run.error()["plan"] != plan {
            other_plan.get_or_insert_with(|| run.error()["plan"].clone());
        }
    }
    if let Some(other) = other_plan {
        let problem = format!("{line} shows the plan {plan}, and the tool shows {other}");
        log.argument(&verb.name, CONFIRM_KEY, problem);
    }
    Ok(())
}

pub(super) fn without_consent(mut call: Map<String, Value>) -> Map<String, Value> {
    call.remove(CONFIRM_KEY);
    call
}

/// Keys that come near to consent, and whether they are valid enough to reach the gate.
pub(super) fn short_of_consent(digest: &Value) -> impl Iterator<Item = (Map<String, Value>, bool)> {
    let attempts = [
        (json!({}), true),
        (json!({ CONFIRM_KEY: false }), true),
        (json!({ DIGEST_KEY: digest }), true),
        (json!({ CONFIRM_KEY: true, DIGEST_KEY: STALE_DIGEST }), true),
        (json!({ CONFIRM_KEY: "true" }), false),
        (json!({ CONFIRM_KEY: 1 }), false),
    ];
    (attempts.into_iter()).filter_map(|(keys, valid)| Some((keys.as_object()?.clone(), valid)))
}
