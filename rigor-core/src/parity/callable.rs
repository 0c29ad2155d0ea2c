//! Of leg 2: a tool can be called at all. It cannot if clap requires an argument that has no key.

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::arguments::Call;
use super::drift::Log;
use super::spelling;
use super::verb::Verb;
use crate::App;

/// Says why no call is accepted, if an argument without a key is why. Returns whether it is.
pub(super) fn explain(app: &App, verb: &Verb<'_>, calls: &[Call], log: &mut Log<'_>) -> bool {
    let lacked = calls.iter().filter_map(|call| missing(spelling::refusal(app, verb, call)?));
    // What a key could supply is missing from some calls, and the rest is missing from all.
    let Some(missing) = lacked.min_by_key(Vec::len) else { return false };
    let keyless = verb.entry.excluded().iter().filter(|excluded| {
        let name = excluded.arg.to_string();
        let name = name.trim_matches(BRACKETS);
        let mut alternatives = missing.iter().flat_map(|group| group.split('|'));
        !verb.passes(excluded) && alternatives.any(|it| it.trim_matches(BRACKETS) == name)
    });

    let mut is_explained = false;
    for excluded in keyless {
        match excluded.arg.get_env() {
            Some(variable) => {
                let variable = variable.display();
                log.untried(&verb.name, format!("no call is accepted until {variable} is set"));
            }
            None => log.argument(
                &verb.name,
                excluded.arg.get_id().as_str(),
                format!(
                    "its tool can never be called: this is required, and has no key ({}). Give it \
                     a default or an `env`, or make the verb `terminal_only`",
                    excluded.reason
                ),
            ),
        }
        is_explained = true;
    }
    is_explained
}

/// What clap writes around a value's name, and around the alternatives of a group.
const BRACKETS: [char; 5] = ['<', '>', '[', ']', '.'];

fn missing(error: clap::Error) -> Option<Vec<String>> {
    match (error.kind(), error.get(ContextKind::InvalidArg)?) {
        (ErrorKind::MissingRequiredArgument, ContextValue::Strings(names)) => Some(names.clone()),
        _ => None,
    }
}
