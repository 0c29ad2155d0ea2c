//! Leg 1: the live clap tree against the served `tools/list`, both ways.
//!
//! The walk is over clap's tree. The catalog is asked only what a key is called, and why a verb or
//! an argument is left out.

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction, Command};
use serde_json::Value;

use super::drift::Log;
use super::verb::{Argument, Verb};
use crate::catalog::keys::{CONFIRM_KEY, DIGEST_KEY, STDIN_KEY};
use crate::catalog::{Catalog, Entry};
use crate::declaration::Effect;

/// Some clients refuse a tool whose name, after the server's, is longer.
const MAX_QUALIFIED_NAME: usize = 60;
const MAX_KEY: usize = 64;

/// Returns the verbs that are on both surfaces.
pub(super) fn check<'a>(
    roots: &'a [Command],
    catalog: &'a Catalog,
    tools: &'a [Value],
    log: &mut Log<'_>,
) -> Vec<Verb<'a>> {
    let mut unclaimed: Vec<_> = tools.iter().collect();
    let mut verbs = Vec::new();
    for commands in roots.iter().flat_map(|root| paths(vec![root])) {
        let is_added = !std::ptr::eq(commands[0], &roots[0]);
        let names: Vec<_> = commands.iter().map(|it| it.get_name()).collect();
        let entries: Vec<_> = (catalog.entries())
            .filter(|it| it.is_added() == is_added && it.path() == names[1..])
            .collect();
        let is_hidden = commands.iter().any(|command| command.is_hide_set());
        if entries.is_empty()
            && !is_hidden
            && !is_added
            && !commands[names.len() - 1].has_subcommands()
        {
            log.verb(&names.join(" "), "it has no tool, and no reason to have none");
        }
        for entry in entries {
            let name = entry.command_line();
            let flag = entry.action().flag.iter().map(clap::Id::as_str);
            let words: Vec<_> =
                names.iter().map(|it| it.trim_start_matches('-')).chain(flag).collect();
            let tool_name = (words.join("_")).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let position = unclaimed.iter().position(|tool| tool["name"] == tool_name);
            match (position.map(|at| unclaimed.remove(at)), entry.exclusion()) {
                (Some(tool), None) => {
                    let (commands, arguments) = (commands.clone(), Vec::new());
                    let mut verb = Verb { name, entry, commands, tool, arguments };
                    check_tool(&verb, log);
                    verb.arguments = pair_arguments(&verb, log);
                    verbs.push(verb);
                }
                (Some(_), Some(reason)) => {
                    log.verb(&name, format!("`{tool_name}` is listed, though {reason}"));
                }
                (None, None) => log.verb(&name, format!("`{tool_name}` is not listed")),
                (None, Some(reason)) if reason.trim().is_empty() => {
                    log.verb(&name, "it is excluded without a reason");
                }
                (None, Some(_)) => {}
            }
        }
    }
    for tool in unclaimed {
        let name = tool["name"].as_str().unwrap_or_default();
        log.verb(name, "this tool is listed, and the command line has no such verb");
    }
    verbs
}

/// The way down to each command, without clap's own `help`.
fn paths(path: Vec<&Command>) -> Vec<Vec<&Command>> {
    let command = path[path.len() - 1];
    let below = (command.get_subcommands())
        .filter(|it| it.get_name() != "help" || command.is_disable_help_subcommand_set())
        .flat_map(|child| paths([&path[..], &[child]].concat()));
    std::iter::once(path.clone()).chain(below).collect()
}

fn check_tool(verb: &Verb<'_>, log: &mut Log<'_>) {
    let effect = verb.entry.action().effect;
    for (hint, expected) in [
        ("readOnlyHint", effect == Effect::ReadOnly),
        ("destructiveHint", effect == Effect::Guarded),
    ] {
        let served = &verb.tool["annotations"][hint];
        if served != expected {
            log.verb(&verb.name, format!("its effect is {effect:?}, but `{hint}` is {served}"));
        }
    }
    let qualified = verb.commands[0].get_name().len() + verb.entry.name().len();
    if qualified > MAX_QUALIFIED_NAME {
        let limit = format!("{MAX_QUALIFIED_NAME} characters");
        log.verb(&verb.name, format!("with the server's, its tool's name is over {limit}"));
    }
}

fn pair_arguments<'a>(verb: &Verb<'a>, log: &mut Log<'_>) -> Vec<Argument<'a>> {
    let properties = verb.tool["inputSchema"]["properties"].as_object();
    let mut unclaimed: Vec<_> = properties.into_iter().flatten().collect();
    let mut claim = |key: &str| {
        let position = unclaimed.iter().position(|(name, _)| *name == key)?;
        Some(unclaimed.remove(position))
    };
    let mut arguments = Vec::new();
    for (depth, arg) in arguments_of(&verb.commands) {
        let id = arg.get_id().as_str();
        let mut report = |problem: &str| log.argument(&verb.name, id, problem);
        let Some(expected) =
            (verb.entry.keys().iter()).find(|key| key.depth == depth && key.arg.get_id() == id)
        else {
            if why_excluded(verb.entry, depth, id).trim().is_empty() {
                report("it has no key, and no reason to have none");
            }
            continue;
        };
        let Some((key, schema)) = claim(&expected.name) else {
            report(&format!("the tool has no key `{}`", expected.name));
            continue;
        };
        let argument = Argument { key, arg, depth, schema };
        if verb.requires(key) != expected.required {
            report("only one surface requires it");
        }
        if key.len() > MAX_KEY {
            report(&format!("its key is over {MAX_KEY} characters"));
        }
        if let Some(problem) = type_mismatch(&argument) {
            report(&problem);
        }
        arguments.push(argument);
    }
    if verb.entry.action().effect == Effect::Guarded {
        for key in [CONFIRM_KEY, DIGEST_KEY] {
            if claim(key).is_none() || verb.requires(key) {
                log.argument(&verb.name, key, "a guarded tool has this key, and it is optional");
            }
        }
    }
    if verb.entry.action().stdin && claim(STDIN_KEY).is_none() {
        log.argument(&verb.name, STDIN_KEY, "the verb reads standard input, and the tool has none");
    }
    for (key, _) in unclaimed {
        log.argument(&verb.name, key, "the tool has this key, and the verb has no such argument");
    }
    arguments
}

/// All that a command line of the verb may have. A global argument counts once, as the verb's.
fn arguments_of<'a>(commands: &[&'a Command]) -> Vec<(usize, &'a Arg)> {
    let all = (commands.iter().enumerate())
        .flat_map(|(depth, command)| command.get_arguments().map(move |arg| (depth, arg)));
    all.filter(|(depth, arg)| !arg.is_global_set() || depth + 1 == commands.len()).collect()
}

fn why_excluded(entry: Entry<'_>, depth: usize, id: &str) -> &'static str {
    (entry.excluded().iter())
        .find(|excluded| excluded.depth == depth && excluded.arg.get_id() == id)
        .map_or("", |excluded| excluded.reason)
}

/// Where the schema allows less than clap does. Leg 2 finds where it allows more.
fn type_mismatch(argument: &Argument<'_>) -> Option<String> {
    let Argument { arg, schema, .. } = argument;
    let takes_many = arg.get_num_args().is_some_and(|it| it.max_values() > 1)
        || arg.get_value_delimiter().is_some();
    let expected = match arg.get_action() {
        ArgAction::SetTrue | ArgAction::SetFalse => Some("boolean"),
        ArgAction::Count => Some("integer"),
        ArgAction::Append => Some("array"),
        _ => takes_many.then_some("array"),
    };
    if let Some(expected) = expected.filter(|&expected| schema["type"] != expected) {
        return Some(format!("its type is {}, and clap's is \"{expected}\"", schema["type"]));
    }
    let listed = argument.scalar_schema()["enum"].as_array()?;
    let choices = arg.get_possible_values();
    let shown = choices.iter().filter(|choice| !choice.is_hide_set());
    let missing = (shown.map(PossibleValue::get_name))
        .find(|name| !name.is_empty() && !listed.iter().any(|listed| listed == name))?;
    Some(format!("the command line takes {missing:?}, and the tool does not"))
}
