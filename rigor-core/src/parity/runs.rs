//! Leg 4: an example means the same as a call, and has the same result on both surfaces.

use std::any::TypeId;

use serde_json::{Map, Value};

use super::drift::Log;
use super::example::Example;
use super::surfaces::{Run, Surfaces};
use super::verb::Verb;
use super::verdicts::Verdicts;
use crate::declaration::Effect;
use crate::tree::FORMAT;
use crate::{Result, verbs};

/// How many characters of two texts are quoted on each side of where they part.
const CONTEXT: usize = 40;

/// Without `surfaces`, nothing runs.
pub(super) fn check(
    verb: &Verb<'_>,
    examples: &[&Example],
    surfaces: Option<&Surfaces<'_>>,
    verdicts: &mut Verdicts,
    log: &mut Log<'_>,
) -> Result<()> {
    // An author cannot give an example to a verb of the framework's.
    let is_own = !verb.entry.node().types.contains(&TypeId::of::<verbs::Explain>());
    if surfaces.is_some() && is_own && !examples.iter().any(|example| can_run(verb, example)) {
        log.untried(&verb.name, "no example runs it; declare one, or give it to `skip_runs`");
    }
    for example in examples {
        let call = example.as_call(verb).filter(|call| binds(verb, example, call, log));
        let Some(surfaces) = surfaces.filter(|_| can_run(verb, example)) else { continue };
        let Some(problem) = run_on_both(verb, example, call.as_ref(), surfaces, verdicts)? else {
            continue;
        };
        let problem = format!("{example} {problem}");
        let given: Vec<_> = verb.call_in(&example.matches).into_iter().map(|it| it.0).collect();
        if given.is_empty() {
            log.verb(&verb.name, problem);
        } else {
            log.argument(&verb.name, &given.join("`, `"), problem);
        }
    }
    Ok(())
}

/// Without its flag, an adopted program would ask a question that nobody is there to answer.
fn can_run(verb: &Verb<'_>, example: &Example) -> bool {
    !verb.is_adopted() || verb.entry.action().effect != Effect::Guarded || example.consents(verb)
}

fn binds(verb: &Verb<'_>, example: &Example, call: &Map<String, Value>, log: &mut Log<'_>) -> bool {
    let (key, problem) = match verb.entry.bind(call.clone()) {
        Ok(bound) => match verb.misread(call, &bound.matches) {
            Some((key, problem)) => (key.to_owned(), problem),
            None => return true,
        },
        Err(error) => {
            let key = error.envelope()["error"]["key"].as_str().map(str::to_owned);
            (key.unwrap_or_default(), error.to_string())
        }
    };
    log.argument(&verb.name, &key, format!("{example} is not the same as a call: {problem}"));
    false
}

/// What is wrong, if anything. An example that has no `call` still has to run.
fn run_on_both(
    verb: &Verb<'_>,
    example: &Example,
    call: Option<&Map<String, Value>>,
    surfaces: &Surfaces<'_>,
    verdicts: &mut Verdicts,
) -> Result<Option<String>> {
    let format = verb.format();
    let line = if verb.is_adopted() {
        Some(example.clone())
    } else {
        example.with(surfaces.app, verb, FORMAT, format)
    };
    let Some(line) = line else {
        return Ok(Some(format!("has no place for the format `{format}`")));
    };
    let typed = surfaces.run(verb, &line.words)?;
    // Two equal failures would show nothing about the verb.
    if typed.is_error && !typed.asks_for_consent() {
        return Ok(Some(format!("fails: {}", typed.text.trim())));
    }
    let is_read_only = verb.entry.action().effect == Effect::ReadOnly;
    if let Some(path) = surfaces.touched(&typed).filter(|_| is_read_only) {
        return Ok(Some(format!("is read-only, and changes {path}")));
    }
    verdicts.record(verb, example, &typed);
    let Some(call) = call else { return Ok(None) };
    let called = surfaces.call(verb.entry.name(), call)?;
    if let Some(path) = surfaces.touched(&called).filter(|_| is_read_only) {
        return Ok(Some(format!("is read-only, and as a call changes {path}")));
    }
    Ok(difference(&typed, &called).or_else(|| bad_structure(verb, &called)))
}

pub(super) fn difference(typed: &Run, called: &Run) -> Option<String> {
    if typed.text != called.text {
        let pairs = typed.text.chars().zip(called.text.chars());
        let start = pairs.take_while(|(one, other)| one == other).count().saturating_sub(CONTEXT);
        let [typed, called] = [typed, called]
            .map(|run| run.text.chars().skip(start).take(2 * CONTEXT).collect::<String>());
        return Some(format!("prints {typed:?}, where the tool returns {called:?}"));
    }
    if typed.is_error != called.is_error {
        return Some("is an error on one surface only".to_owned());
    }
    let path = typed.files.difference(&called.files)?;
    Some(format!("and the tool leave {path} different"))
}

pub(super) fn bad_structure(verb: &Verb<'_>, called: &Run) -> Option<String> {
    let schema = verb.tool.get("outputSchema").filter(|_| !called.is_error)?;
    let text = serde_json::from_str::<Value>(&called.text).ok();
    let Some(structured) = text.filter(|text| Some(text) == called.structured.as_ref()) else {
        return Some("returns a text and a `structuredContent` that differ".to_owned());
    };
    // The listed schema may be only an outline of the catalog's.
    let whole = verb.entry.output_schema().map(Value::Object);
    let problem = match jsonschema::draft202012::new(whole.as_ref().unwrap_or(schema)) {
        Ok(validator) => validator.validate(&structured).err()?.to_string(),
        Err(error) => error.to_string(),
    };
    Some(format!("does not fit the tool's output schema: {problem}"))
}
