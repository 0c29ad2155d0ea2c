//! Leg 8: a language server's commands are the tools that suit an editor, and behave as those do.

use std::io::{Seek, Write};

use serde_json::{Map, Value, json};

use super::Editor;
use super::consent::{short_of_consent, without_consent};
use super::drift::Log;
use super::example::Example;
use super::surfaces::{Run, Surfaces, failure};
use super::verb::Verb;
use crate::Result;
use crate::catalog::keys::CONFIRM_KEY;
use crate::declaration::Effect;

/// Reaches the language server as an editor does.
pub(super) struct Commands<'a> {
    editor: &'a Editor,
    surfaces: &'a Surfaces<'a>,
    offered: Vec<String>,
}

impl<'a> Commands<'a> {
    pub(super) fn new(editor: &'a Editor, surfaces: &'a Surfaces<'a>) -> Result<Self> {
        let mut commands = Self { editor, surfaces, offered: Vec::new() };
        let (reply, _) = commands.session(None)?;
        let offered =
            reply["result"]["capabilities"]["executeCommandProvider"]["commands"].as_array();
        commands.offered =
            offered.into_iter().flatten().flat_map(Value::as_str).map(str::to_owned).collect();
        Ok(commands)
    }

    pub(super) fn check_listing(&self, verbs: &[Verb<'_>], log: &mut Log<'_>) {
        for verb in verbs {
            let name = verb.entry.name();
            match ((self.editor.suits)(verb.tool), self.offers(name)) {
                (true, false) => log.verb(&verb.name, format!("`{name}` is not a command")),
                (false, true) => log.verb(&verb.name, "it is a command, but suits no editor"),
                _ => {}
            }
        }
        for name in &self.offered {
            if !verbs.iter().any(|verb| verb.entry.name() == name) {
                log.verb(name, "it is a command, but there is no such tool");
            }
        }
    }

    pub(super) fn check(
        &self,
        verb: &Verb<'_>,
        examples: &[&Example],
        log: &mut Log<'_>,
    ) -> Result<()> {
        let name = verb.entry.name();
        if !self.offers(name) {
            return Ok(());
        }
        let calls: Vec<_> = examples.iter().filter_map(|it| it.as_call(verb)).collect();
        for call in &calls {
            if let Some(problem) =
                difference(&self.surfaces.call(name, call)?, &self.run(name, call)?)
            {
                log.verb(&verb.name, format!("the command {} {problem}", json!(call)));
            }
        }
        if verb.entry.action().effect == Effect::Guarded {
            self.check_gate(
                verb,
                without_consent(calls.into_iter().next().unwrap_or_default()),
                log,
            )?;
        }
        Ok(())
    }

    fn check_gate(
        &self,
        verb: &Verb<'_>,
        call: Map<String, Value>,
        log: &mut Log<'_>,
    ) -> Result<()> {
        let plan = self.surfaces.call(verb.entry.name(), &call)?.error()["plan"].clone();
        for (extra, reaches_gate) in short_of_consent(&plan["digest"]) {
            let call: Map<_, _> = call.clone().into_iter().chain(extra).collect();
            let run = self.run(verb.entry.name(), &call)?;
            let is_refused = if reaches_gate { run.asks_for_consent() } else { run.is_error };
            let problem = match self.surfaces.touched(&run) {
                _ if !is_refused => "does not stop at the gate".to_owned(),
                Some(path) => format!("changes {path} without consent"),
                None if reaches_gate && run.error()["plan"] != plan => {
                    "shows another plan".to_owned()
                }
                None => continue,
            };
            log.argument(&verb.name, CONFIRM_KEY, format!("the command {} {problem}", json!(call)));
        }
        Ok(())
    }

    fn offers(&self, name: &str) -> bool {
        self.offered.iter().any(|offered| offered == name)
    }

    fn run(&self, command: &str, arguments: &Map<String, Value>) -> Result<Run> {
        let (reply, run) =
            self.session(Some(json!({ "command": command, "arguments": [arguments] })))?;
        let error = reply.get("error");
        let text = error.map_or(&reply["result"], |error| &error["data"]).to_string();
        Ok(Run { text, is_error: error.is_some(), ..run })
    }

    /// A whole session, and the reply to its command or else to `initialize`.
    fn session(&self, command: Option<Value>) -> Result<(Value, Run)> {
        let wanted = if command.is_some() { "command" } else { "start" };
        let messages = [
            Some(
                json!({ "id": "start", "method": "initialize", "params": { "capabilities": {} } }),
            ),
            Some(json!({ "method": "initialized", "params": {} })),
            command.map(
                |it| json!({ "id": "command", "method": "workspace/executeCommand", "params": it }),
            ),
            Some(json!({ "id": "end", "method": "shutdown" })),
            Some(json!({ "method": "exit" })),
        ];
        let mut input = tempfile::tempfile()?;
        for mut message in messages.into_iter().flatten() {
            message["jsonrpc"] = "2.0".into();
            let text = message.to_string();
            write!(input, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        }
        input.rewind()?;
        let run = self.surfaces.start(&self.editor.server, input)?;
        // JSON has no raw line break inside a value, so each of these ends a header.
        let bodies = run.text.split("\r\n\r\n").skip(1);
        let reply = bodies
            .filter_map(|body| {
                serde_json::Deserializer::from_str(body).into_iter::<Value>().next()?.ok()
            })
            .find(|message| message["id"] == wanted && !run.is_error);
        let reply =
            reply.ok_or_else(|| failure(format!("its language server said {:?}", run.text)))?;
        Ok((reply, run))
    }
}

fn difference(called: &Run, commanded: &Run) -> Option<String> {
    let expected = match &called.structured {
        Some(value) => value.clone(),
        None if called.is_error => serde_json::from_str(&called.text).unwrap_or_default(),
        None => called.text.as_str().into(),
    };
    let result: Value = serde_json::from_str(&commanded.text).unwrap_or_default();
    if result != expected || called.is_error != commanded.is_error {
        return Some(format!("returns {result}, where the tool returns {expected}"));
    }
    let path = called.files.difference(&commanded.files)?;
    Some(format!("and the tool leave {path} different"))
}
