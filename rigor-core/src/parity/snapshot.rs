//! Leg 7: the catalog against a checked-in file, so that each change to it shows in review.

use std::fs;
use std::io::{self, ErrorKind};

use clap::ArgAction;
use serde_json::{Map, Value, json};

use super::Parity;
use super::drift::Log;
use super::verb::ADDED_FLAGS;
use crate::Result;
use crate::catalog::argv::spelling;
use crate::catalog::{Catalog, Entry};
use crate::plan::{self, Plan};
use crate::verbs::catalog::is_for_publishers;

/// Names the program whose snapshot is to be written.
const UPDATE_VARIABLE: &str = "UPDATE_CATALOG";

pub(super) fn check(
    parity: &Parity,
    catalog: &Catalog,
    tools: &[Value],
    log: &mut Log<'_>,
) -> Result<()> {
    let (program, file) = (parity.app.tree.command.get_name(), &parity.snapshot);
    let current: Value = (catalog.entries())
        .filter(|entry| !entry.is_added() && !is_for_publishers(entry.node()))
        .map(|entry| (entry.command_line(), describe(entry, parity, tools)))
        .collect();
    if std::env::var_os(UPDATE_VARIABLE).is_some_and(|name| name == program) {
        let update = Plan::new("Update the snapshot.").write(file, format!("{current:#}\n"))?;
        return plan::commit(update.changes());
    }

    let advice =
        format!("run the test with {UPDATE_VARIABLE}={program} to write {}", file.display());
    let saved = fs::read_to_string(file).and_then(|text| {
        let saved: Map<_, _> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        io::Result::Ok(Value::Object(saved))
    });
    match saved {
        Ok(saved) if saved == current => {}
        Ok(saved) => {
            compare(&saved, &current, &mut Vec::new(), log);
            log.verb(program, format!("if these changes are meant, {advice}"));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            log.verb(program, format!("there is no snapshot; {advice}"));
        }
        Err(error) => log.verb(program, format!("the snapshot is unreadable ({error}); {advice}")),
    }
    Ok(())
}

/// Both surfaces of one verb, with the reason for all that is left out.
fn describe(entry: Entry<'_>, parity: &Parity, tools: &[Value]) -> Value {
    let spelled = (entry.keys().iter()).map(|key| (key.name.clone(), spelling(&key.arg).into()));
    let excluded = entry.excluded().iter().filter(|excluded| {
        use ArgAction::{Help, HelpLong, HelpShort, Version};
        !ADDED_FLAGS.contains(&excluded.arg.get_id().as_str())
            && !matches!(excluded.arg.get_action(), Help | HelpShort | HelpLong | Version)
    });
    let excluded = excluded.map(|it| (spelling(&it.arg), json!({ "excluded": it.reason })));
    let examples = entry.action().examples;
    let mut verb = match entry.exclusion() {
        // Its flags have no tool to drift from, and those of `mcp` vary with cargo features.
        Some(reason) => json!({ "examples": examples, "excluded": reason }),
        None => {
            let arguments: Map<_, _> = spelled.chain(excluded).collect();
            json!({ "arguments": arguments, "examples": examples })
        }
    };
    if let Some(reason) = parity.why_unrun(&entry.command_line()) {
        verb["not_run"] = reason.into();
    }
    if let Some(tool) = tools.iter().find(|tool| tool["name"] == entry.name()) {
        verb["tool"] = tool.clone();
    }
    verb
}

/// `path` starts with the verb.
fn compare<'a>(saved: &'a Value, current: &'a Value, path: &mut Vec<&'a str>, log: &mut Log<'_>) {
    if let (Value::Object(old), Value::Object(new)) = (saved, current) {
        for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
            path.push(key);
            compare(&saved[key], &current[key], path, log);
            path.pop();
        }
        return;
    }
    let change = match (saved, current) {
        _ if saved == current => return,
        (Value::Null, _) => "is new".to_owned(),
        (_, Value::Null) => "is gone".to_owned(),
        _ => format!("was {saved} and is now {current}"),
    };
    let problem = |rest: &[&str]| match rest {
        [] => format!("it {change}"),
        _ => format!("{} {change}", rest.join(".")),
    };
    match path[1..] {
        ["arguments", argument, ..] | ["tool", "inputSchema", "properties", argument, ..] => {
            log.argument(path[0], argument, problem(&path[1..]));
        }
        _ => log.verb(path[0], problem(&path[1..])),
    }
}
