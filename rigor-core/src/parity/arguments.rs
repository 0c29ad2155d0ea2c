//! Leg 2: what a served schema accepts arrives in clap as those same values.
//!
//! Calls are bound and never run. Conflicts and requirements are not in a schema, so a value passes
//! if some call that holds it is accepted. If none is, clap must show why.

use clap::{Arg, ArgAction, Command};
use fastrand::Rng;
use serde_json::{Map, Value};

use super::drift::Log;
use super::example::Example;
use super::verb::{Argument, Verb, levels, path_in};
use super::{callable, samples};
use crate::catalog::schema::last_resort;
use crate::cli::is_given;
use crate::tree::FORMAT;
use crate::{App, Error, Exit};

const SEED: u64 = 0x5249_474f;

/// How many calls of each verb are drawn: as company for one value, and with every value awkward.
const DRAWN_COMPANIES: usize = 64;
const DRAWN_CALLS: usize = 128;

pub(super) type Call = Map<String, Value>;

struct Probe<'a, 'log> {
    verb: &'a Verb<'a>,
    log: &'a mut Log<'log>,
    rng: Rng,
    /// One line for an argument is enough.
    reported: Vec<String>,
}

/// Returns a plain call that is accepted, if there is one.
pub(super) fn check(
    app: &App,
    verb: &Verb<'_>,
    examples: &[&Example],
    log: &mut Log<'_>,
) -> Option<Call> {
    let mut probe = Probe { verb, log, rng: Rng::with_seed(SEED), reported: Vec::new() };
    let declared: Vec<_> = examples.iter().map(|it| verb.call_in(&it.matches)).collect();
    let values: Vec<_> = (verb.arguments.iter().map(|it| probe.values(it, &declared))).collect();
    let mut companies = probe.companies(&values);
    companies.extend(declared);
    let accepted = companies.iter().find(|&call| verb.entry.bind(call.clone()).is_ok()).cloned();
    if accepted.is_none() && callable::explain(app, verb, &companies, probe.log) {
        return None;
    }

    for (argument, values) in verb.arguments.iter().zip(&values) {
        probe.try_each(argument, values, &mut companies);
    }
    for _ in 0..DRAWN_CALLS {
        let call = probe.draw(&values, |values, rng| rng.choice(values));
        // Drawn keys may conflict. What is accepted has been compared.
        let _ = probe.bind(&call);
    }
    accepted
}

impl Probe<'_, '_> {
    /// The values of the examples, the default, and samples.
    fn values(&mut self, argument: &Argument<'_>, declared: &[Call]) -> Vec<Value> {
        let known = declared.iter().filter_map(|call| call.get(argument.key));
        let mut values: Vec<_> = known.chain(argument.schema.get("default")).cloned().collect();
        let key = self.verb.entry.keys().iter().find(|key| key.name == argument.key);
        values.extend(key.filter(|key| key.arg.get_env().is_some()).and_then(last_resort));
        values.extend(samples::of(argument.schema, &mut self.rng));
        // The first stands for the argument when another is being tried.
        values.sort_by_cached_key(|it| argument.means_nothing(it) || self.is_excused(argument, it));
        values
    }

    /// Calls of plain values, smallest first, for a value that is being tried to join.
    fn companies(&mut self, values: &[Vec<Value>]) -> Vec<Call> {
        let plain = (self.verb.arguments.iter().zip(values))
            .filter_map(|(it, values)| Some((it.key.to_owned(), values.first()?.clone())));
        let (required, optional): (Call, Call) = plain.partition(|it| self.verb.requires(&it.0));
        let mut companies = vec![required.clone()];
        for extra in optional {
            companies.push(required.clone().into_iter().chain([extra]).collect());
        }
        companies.extend((0..DRAWN_COMPANIES).map(|_| self.draw(values, |all, _| all.first())));
        companies
    }

    /// The required keys and some of the others.
    fn draw(
        &mut self,
        values: &[Vec<Value>],
        pick: impl for<'v> Fn(&'v [Value], &mut Rng) -> Option<&'v Value>,
    ) -> Call {
        let density = self.rng.f32();
        let mut call = Call::new();
        for (argument, values) in self.verb.arguments.iter().zip(values) {
            if self.verb.requires(argument.key) || self.rng.f32() < density {
                let value = pick(values, &mut self.rng);
                call.extend(value.map(|value| (argument.key.to_owned(), value.clone())));
            }
        }
        call
    }

    fn try_each(&mut self, argument: &Argument<'_>, values: &[Value], companies: &mut [Call]) {
        let mut is_reachable = false;
        for value in values {
            let is_excused = argument.means_nothing(value) || self.is_excused(argument, value);
            // Once the right company is at the front, an excused value needs no other.
            let tries = if is_excused && is_reachable { 1 } else { companies.len() };
            match self.try_in(&mut companies[..tries], argument.key, value) {
                Ok(()) => is_reachable |= !argument.means_nothing(value),
                Err(error) if !is_excused => {
                    let problem = format!("the schema accepts {value}, but the call is refused");
                    return self.report(argument.key, format!("{problem}: {error}"));
                }
                Err(error) if is_reachable && !argument.means_nothing(value) => {
                    if error.envelope()["error"]["key"] != argument.key {
                        let problem = format!("the refusal of {value} does not name it: {error}");
                        return self.report(argument.key, problem);
                    }
                }
                Err(_) => {}
            }
        }
        if !is_reachable {
            self.report(argument.key, "no generated value parses; use it in an example".to_owned());
        }
    }

    /// Moves the first company that accepts the value to the front, or gives the first refusal.
    fn try_in(&mut self, companies: &mut [Call], key: &str, value: &Value) -> Result<(), Error> {
        let mut refusal = None;
        for position in 0..companies.len() {
            let mut call = companies[position].clone();
            call.insert(key.to_owned(), value.clone());
            match self.bind(&call) {
                Ok(()) => {
                    companies[..=position].rotate_right(1);
                    return Ok(());
                }
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        refusal.map_or(Ok(()), Err)
    }

    /// Reports an accepted call that clap did not understand as it was meant.
    fn bind(&mut self, call: &Call) -> Result<(), Error> {
        let verb = self.verb;
        let shown = || Value::Object(call.clone());
        let bound = verb.entry.bind(call.clone()).inspect_err(|error| {
            if error.exit() == Exit::INTERNAL {
                // The key that is being tried is the last to be inserted.
                let key = call.keys().next_back().map_or("", String::as_str);
                self.report(key, format!("{} ends in an {error}", shown()));
            }
        })?;
        let levels = levels(&bound.matches);
        let flag = verb.entry.action().flag.as_ref();
        let intruder = verb.entry.excluded().iter().find(|excluded| {
            let (id, level) = (excluded.arg.get_id(), levels.get(excluded.depth));
            id != FORMAT
                && Some(id) != flag
                && !verb.passes(excluded)
                && level.is_some_and(|it| is_given(it, id.as_str()))
        });
        if let Some((key, problem)) = verb.misread(call, &bound.matches) {
            self.report(key, format!("{problem}, in {}", shown()));
        } else if let Some(intruder) = intruder {
            self.report(intruder.arg.get_id().as_str(), format!("{} sets it", shown()));
        } else if path_in(&bound.matches) != verb.entry.path() || bound.consent.given {
            (self.log).verb(&verb.name, format!("{} gives consent or runs another verb", shown()));
        }
        Ok(())
    }

    /// Whether clap has a reason to refuse the value that a schema cannot state.
    fn is_excused(&self, argument: &Argument<'_>, value: &Value) -> bool {
        if self.cannot_close(argument, value) {
            return true;
        }
        let word = match value {
            Value::Array(items) => return items.iter().any(|it| self.is_excused(argument, it)),
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => return false,
        };
        let (arg, command) = (argument.arg, self.verb.commands[argument.depth]);
        let is_escaped = argument.depth + 1 == self.verb.commands.len() && can_escape(arg, command);
        let is_free_text = value.is_string() && argument.scalar_schema().get("enum").is_none();
        let is_verb = arg.is_positional() && command.find_subcommand(&word).is_some();
        // The range of an adopted number is known only to its parser.
        let is_open_number = value.is_number() && self.verb.is_adopted();
        ((is_free_text || is_open_number) && argument.parse(&word).is_none())
            || arg.get_value_delimiter().is_some_and(|delimiter| word.contains(delimiter))
            || arg.get_value_terminator().is_some_and(|terminator| *terminator == word.as_str())
            || ((word.starts_with('-') || is_verb) && !is_escaped && !can_attach(argument))
    }

    /// Whether an option would take the word after its values. Only a derived verb is sure to have
    /// a flag that ends them.
    fn cannot_close(&self, argument: &Argument<'_>, value: &Value) -> bool {
        let command = self.verb.commands[argument.depth];
        let word_follows = argument.depth + 1 < self.verb.commands.len()
            || command.get_positionals().any(|arg| !can_escape(arg, command));
        let is_bare = value == true && argument.schema.get("anyOf").is_some();
        let is_list = value.is_array() && !argument.arg.is_positional() && !can_attach(argument);
        word_follows
            && (is_bare || is_list)
            && !command.get_arguments().any(|arg| arg.get_id() == FORMAT)
    }

    fn report(&mut self, key: &str, problem: String) {
        if !self.reported.iter().any(|reported| reported == key) {
            self.reported.push(key.to_owned());
            self.log.argument(&self.verb.name, key, problem);
        }
    }
}

/// Whether each value can be written `--name=value`, where it may be anything.
fn can_attach(argument: &Argument<'_>) -> bool {
    let (arg, range) = (argument.arg, argument.arg.get_num_args().unwrap_or_default());
    let is_one_by_one = matches!(arg.get_action(), ArgAction::Append)
        && argument.schema["items"]["type"] != "array";
    let can_split = is_one_by_one || arg.get_value_delimiter().is_some();
    !arg.is_positional() && (range.max_values() <= 1 || (range.min_values() <= 1 && can_split))
}

/// Whether a positional of the verb itself can follow `--`, where it may be anything.
fn can_escape(arg: &Arg, command: &Command) -> bool {
    let final_index = command.get_positionals().filter_map(Arg::get_index).max();
    let is_in_the_way = |other: &Arg| {
        let is_list = matches!(other.get_action(), ArgAction::Append)
            || other.get_num_args().is_some_and(|range| range.max_values() > 1);
        other.is_last_set()
            || other.get_value_terminator().is_some()
            || (is_list && other.get_index() < final_index)
    };
    let is_plain =
        !command.is_allow_missing_positional_set() && !command.get_positionals().any(is_in_the_way);
    arg.is_last_set() || (arg.is_positional() && is_plain)
}
