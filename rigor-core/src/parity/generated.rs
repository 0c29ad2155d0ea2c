//! Leg 5: calls that no example makes, run on both surfaces of the real program.
//!
//! Only what promises to change nothing is run: a read-only verb, and a guarded verb's plan. A plan
//! shows the value that the verb has got for each argument.

use fastrand::Rng;
use serde_json::Value;

use super::arguments::Call;
use super::consent::{STALE_DIGEST, without_consent};
use super::drift::Log;
use super::example::Example;
use super::runs::{bad_structure, difference};
use super::surfaces::{Run, Surfaces};
use super::verb::{Argument, Verb};
use super::verdicts::Verdicts;
use super::{samples, spelling};
use crate::declaration::Effect;
use crate::tree::{FORMAT, PLAN_DIGEST};
use crate::{App, Result};

/// Each part of it is lost or split by some way of passing text on.
const AWKWARD_TEXT: &str = "-a, \"é\"=b";

/// How many of an argument's choices are run.
const MAX_CHOICES: usize = 8;

/// A tool may shorten a result of more bytes than this, where the command line does not.
const LONG_RESULT: usize = 4096;

/// Whether the verb may run with arguments that its author did not choose.
pub(super) fn is_safe(verb: &Verb<'_>) -> bool {
    let action = verb.entry.action();
    let plans = action.effect == Effect::Guarded && !verb.is_adopted();
    (action.effect == Effect::ReadOnly || plans) && !action.open_world
}

/// `plain` is the least call that is accepted.
pub(super) fn check(
    verb: &Verb<'_>,
    examples: &[&Example],
    plain: &Call,
    surfaces: &Surfaces<'_>,
    verdicts: &mut Verdicts,
    log: &mut Log<'_>,
) -> Result<()> {
    let mut tried: Vec<_> =
        examples.iter().filter_map(|it| it.as_call(verb)).map(without_consent).collect();
    let bases: Vec<_> = tried.iter().chain([plain]).cloned().collect();
    let mut calls = vec![(None, bases[0].clone())];
    for argument in &verb.arguments {
        calls.extend(variations(verb, argument, &bases).map(|call| (Some(argument.key), call)));
    }

    let mut faulty = Vec::new();
    for (key, call) in calls {
        if tried.contains(&call) || faulty.contains(&key) {
            continue;
        }
        let problem = run_on_both(verb, &call, surfaces, verdicts, log)?;
        tried.push(call);
        match (problem, key) {
            (None, _) => {}
            // Every other call has these arguments too.
            (Some(problem), None) => {
                log.verb(&verb.name, problem);
                break;
            }
            (Some(problem), Some(name)) => {
                log.argument(&verb.name, name, problem);
                faulty.push(key);
            }
        }
    }
    Ok(())
}

/// The first of `bases` that takes it, with each value that is worth a run.
fn variations(
    verb: &Verb<'_>,
    argument: &Argument<'_>,
    bases: &[Call],
) -> impl Iterator<Item = Call> {
    let with = |value: Value| {
        let mut calls = bases.iter().cloned().map(|mut call| {
            call.insert(argument.key.to_owned(), value.clone());
            call
        });
        calls.find(|call| !argument.means_nothing(&value) && verb.entry.bind(call.clone()).is_ok())
    };
    let scalar = argument.scalar_schema();
    let count = scalar["enum"].as_array().map_or(1, |choices| choices.len().min(MAX_CHOICES));
    let mut values = Vec::new();
    for value in samples::of(argument.schema, &mut Rng::with_seed(0)) {
        // A list has two samples of each item.
        if !value.is_array() || values.iter().all(|it: &Value| it[0] != value[0]) {
            values.push(value);
        }
    }
    // Plain values come first. The largest number might have the verb wait or loop for years.
    if matches!(scalar["type"].as_str(), Some("integer" | "number")) {
        values.truncate(1);
    }
    let mut calls: Vec<_> = values.into_iter().filter_map(with).take(count).collect();
    if scalar["type"] == "string" && scalar.get("enum").is_none() {
        let is_list = argument.schema["type"] == "array";
        calls.extend(with(if is_list { vec![AWKWARD_TEXT].into() } else { AWKWARD_TEXT.into() }));
    }
    calls.into_iter()
}

fn run_on_both(
    verb: &Verb<'_>,
    call: &Call,
    surfaces: &Surfaces<'_>,
    verdicts: &mut Verdicts,
    log: &mut Log<'_>,
) -> Result<Option<String>> {
    let is_read_only = verb.entry.action().effect == Effect::ReadOnly;
    let writes = |attempt: &str, run: &Run| {
        let path = surfaces.touched(run)?;
        Some(match is_read_only {
            true => format!("{attempt} is read-only, and changes {path}"),
            false => format!("{attempt} changes {path} without consent"),
        })
    };
    let called = surfaces.call(verb.entry.name(), call)?;
    if let Some(problem) = writes(&format!("the call {}", Value::from(call.clone())), &called) {
        return Ok(Some(problem));
    }
    let Some(example) = spelling::as_typed(surfaces.app, verb, call) else { return Ok(None) };
    let Some(line) = comparable(surfaces.app, verb, &example) else { return Ok(None) };
    let typed = surfaces.run(verb, &line.words)?;
    verdicts.record(verb, &example, &typed);
    if let Some(problem) = writes(&example.to_string(), &typed) {
        return Ok(Some(problem));
    }
    let is_shortened = typed.text.len() > called.text.len().max(LONG_RESULT);
    if is_shortened && !typed.is_error && !called.is_error {
        log.untried(&verb.name, format!("{example} was not compared, since the tool shortens it"));
        return Ok(bad_structure(verb, &called).map(|problem| format!("{example} {problem}")));
    }
    Ok(compare(verb, &typed, &called).map(|problem| format!("{example} {problem}")))
}

/// The line that prints what the tool returns, and gives no consent.
fn comparable(app: &App, verb: &Verb<'_>, example: &Example) -> Option<Example> {
    if verb.is_adopted() {
        return Some(example.clone());
    }
    let format = if verb.entry.action().effect == Effect::Guarded { "json" } else { verb.format() };
    let line = example.with(app, verb, FORMAT, format)?;
    match verb.entry.action().flag {
        Some(_) => line.with(app, verb, PLAN_DIGEST, STALE_DIGEST),
        None => Some(line),
    }
}

/// Failures are not compared in words, since each surface names arguments in its own way.
fn compare(verb: &Verb<'_>, typed: &Run, called: &Run) -> Option<String> {
    let [on_line, in_call] = [typed, called].map(|run| run.error()["plan"].take());
    if on_line != in_call {
        let (typed, called) = (&on_line["arguments"], &in_call["arguments"]);
        return Some(match typed.is_object() && called.is_object() && typed != called {
            true => format!("gives the verb {typed}, where the tool gives it {called}"),
            false => format!("shows the plan {on_line}, and the tool shows {in_call}"),
        });
    }
    match (typed.is_error, called.is_error) {
        (true, true) => None,
        (true, false) => Some(format!("fails, and the tool does not: {}", typed.text.trim())),
        (false, true) => Some(format!("runs, and the tool fails: {}", called.text.trim())),
        (false, false) => difference(typed, called).or_else(|| bad_structure(verb, called)),
    }
}
