//! Has a client run the program's `hook CLIENT` around its agent's edits, and before the agent stops.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};

use super::client::{Client, Scope, codex_home, in_home, variable};
use super::edit::{self, Flaw, JSONC, json_object, json_property};
use crate::{App, Error, Result};

/// The verb that answers a client's events.
const VERB: &str = "hook";

pub(super) struct Hooks {
    /// Where the client looks for them.
    pub(super) files: Vec<PathBuf>,
    client: Client,
    protocol: Protocol,
    program: String,
    /// The words that follow the program's path.
    arguments: String,
    /// For a shell.
    command: String,
}

struct Protocol {
    layout: Layout,
    /// The events around a tool's call.
    tool_events: &'static [&'static str],
    stop_event: Option<&'static str>,
    /// The client's own tools that may edit, and how it starts the name of a server's tool.
    /// Without these, its hooks run for every tool.
    matcher: Option<(&'static str, &'static str)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// An event has groups, each with a matcher and a list of hooks.
    Grouped,
    /// An event has a list of hooks.
    Flat,
    /// An event has a script of its name.
    Scripts,
}

impl Hooks {
    /// `server_file` gets the server's entry, and `path` is the program's in that entry.
    pub(super) fn new(
        client: Client,
        scope: Scope,
        server_file: &Path,
        path: &str,
        app: &App,
    ) -> Result<Self> {
        let name = client.to_possible_value().expect("no client is skipped");
        let (name, root) = (name.get_name(), &app.trees()[0].command);
        let program = root.get_name().to_owned();
        let without = |message: String| Error::usage(message, "Leave out --hooks.");
        let protocol = Protocol::of(client)
            .ok_or_else(|| without(format!("{} has no hooks to set up", client.title())))?;
        let parsed = root.clone().try_get_matches_from([&program, VERB, name]);
        if !parsed.is_ok_and(|matches| matches.subcommand_name() == Some(VERB)) {
            return Err(without(format!("there is no `{program} {VERB} {name}` to run")));
        }
        // Gemini CLI takes a program that is missing or has crashed for a refusal.
        let ending = if client == Client::Gemini { "; exit 0" } else { "" };
        let arguments = format!(" {VERB} {name}{ending}");
        let place = place(client, scope, server_file, &program).ok_or_else(|| {
            Error::usage("the home folder is unknown", "Set HOME, or use --scope project.")
        })?;
        let files = match protocol.layout {
            Layout::Scripts => protocol.tool_events.iter().map(|event| place.join(event)).collect(),
            Layout::Grouped | Layout::Flat => vec![place],
        };
        Ok(Self { files, client, protocol, program, command: quoted(path) + &arguments, arguments })
    }

    /// The new text of one of the `files`. Other hooks stay as they are.
    pub(super) fn add(&self, text: &str) -> Result<String, Flaw> {
        if self.protocol.layout == Layout::Scripts {
            return self.script(text);
        }
        edit::as_saved(text, |plain| {
            let root = CstRootNode::parse(plain, &JSONC)?;
            let top = root.object_value_or_create().ok_or(Flaw::Root)?;
            if self.client == Client::Cursor && top.get("version").is_none() {
                top.append("version", CstInputValue::Number("1".to_owned()));
            }
            let events = json_object(&top, "hooks")?;
            for event in self.protocol.tool_events {
                self.add_to(&events, event, self.matcher())?;
            }
            if let Some(event) = self.protocol.stop_event {
                self.add_to(&events, event, None)?;
            }
            Ok(root.to_string())
        })
    }

    /// What the user has yet to do.
    pub(super) fn advice(&self) -> Option<&'static str> {
        (self.client == Client::Cline)
            .then_some("Turn the hooks on in Cline's Hooks tab, or with `chmod +x`.")
    }

    fn add_to(&self, events: &CstObject, event: &str, matcher: Option<String>) -> Result<(), Flaw> {
        json_property(events, event)?;
        let list = events.array_value_or_create(event);
        let list = list.ok_or_else(|| Flaw::NotAList(event.to_owned()))?;
        let objects = |nodes: Vec<CstNode>| nodes.into_iter().filter_map(|it| it.as_object());
        let hooks = objects(list.elements()).flat_map(|it| match it.array_value("hooks") {
            Some(group) => objects(group.elements()).collect(),
            None => vec![it],
        });
        let mut commands = hooks.filter_map(|hook| {
            let property = hook.get("command")?;
            Some((property.to_serde_value()?.as_str()?.to_owned(), property))
        });
        match commands.find(|(command, _)| self.is_run_by(command)) {
            Some((old, property)) if self.is_outdated(&old) => {
                property.set_value(self.command.as_str().into());
            }
            Some(_) => {}
            None => drop(list.append(self.entry(matcher))),
        }
        Ok(())
    }

    fn entry(&self, matcher: Option<String>) -> CstInputValue {
        let field = |key: &str, value: &str| (key.to_owned(), CstInputValue::from(value));
        let matcher = matcher.map(|matcher| field("matcher", &matcher));
        let is_typed = self.client != Client::Windsurf;
        let hook = (is_typed.then(|| field("type", "command")).into_iter())
            .chain([field("command", &self.command)]);
        CstInputValue::Object(match self.protocol.layout {
            Layout::Grouped => {
                let hooks = CstInputValue::Array(vec![CstInputValue::Object(hook.collect())]);
                matcher.into_iter().chain([("hooks".to_owned(), hooks)]).collect()
            }
            _ => hook.chain(matcher).collect(),
        })
    }

    /// The tools that may edit, and the program's own.
    fn matcher(&self) -> Option<String> {
        let (editing, prefix) = self.protocol.matcher?;
        let program = self.program.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Some(format!("^({editing}|{prefix}.*{program}_.*)$"))
    }

    fn script(&self, old: &str) -> Result<String, Flaw> {
        const START: &str = "#!/bin/sh\nexec ";
        let is_ours = old.strip_prefix(START).is_some_and(|it| self.is_outdated(it.trim_end()));
        match old {
            _ if is_ours || old.is_empty() => Ok(format!("{START}{}\n", self.command)),
            _ if self.is_run_by(old) => Ok(old.to_owned()),
            _ => Err(Flaw::Script(self.command.clone())),
        }
    }

    fn is_run_by(&self, command: &str) -> bool {
        let arguments = self.arguments.split(';').next().unwrap_or_default();
        command.split_once(arguments).is_some_and(|(start, _)| {
            start.contains(&self.program) || self.command.starts_with(start)
        })
    }

    /// Whether an install wrote `command`, with another path. All else is the user's own.
    fn is_outdated(&self, command: &str) -> bool {
        let path = command.strip_suffix(&self.arguments).map(|it| it.trim_matches(['\'', '"']));
        let is_plain = |path: &str| path == self.program || Path::new(path).is_absolute();
        command != self.command
            && path.is_some_and(|path| {
                is_plain(path) && command == quoted(path) + &self.arguments && !path.contains('$')
            })
    }
}

impl Protocol {
    fn of(client: Client) -> Option<Self> {
        use Layout::{Flat, Grouped, Scripts};
        let (layout, tool_events, stop_event, matcher): (_, &[_], _, _) = match client {
            Client::ClaudeCode => (
                Grouped,
                &["PreToolUse", "PostToolUse", "PostToolUseFailure"],
                Some("Stop"),
                Some(("Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell", "mcp__")),
            ),
            Client::Codex => (
                Grouped,
                &["PreToolUse", "PostToolUse"],
                Some("Stop"),
                Some(("apply_patch|Bash", "mcp__")),
            ),
            Client::Gemini => (
                Grouped,
                &["BeforeTool", "AfterTool"],
                Some("AfterAgent"),
                Some(("write_file|replace|run_shell_command", "mcp_")),
            ),
            Client::Cursor => (
                Flat,
                &["preToolUse", "postToolUse"],
                Some("stop"),
                Some(("Write|Delete|Shell", "MCP:")),
            ),
            Client::VsCode => (Flat, &["PreToolUse", "PostToolUse"], Some("Stop"), None),
            Client::Windsurf => (
                Flat,
                &[
                    "pre_write_code",
                    "post_write_code",
                    "pre_run_command",
                    "post_run_command",
                    "pre_mcp_tool_use",
                ],
                None,
                None,
            ),
            Client::Cline if cfg!(unix) => (Scripts, &["PreToolUse", "PostToolUse"], None, None),
            Client::Cline | Client::ClaudeDesktop | Client::Zed => return None,
        };
        Some(Self { layout, tool_events, stop_event, matcher })
    }
}

/// The file that has a client's hooks, or the folder that has its scripts.
fn place(client: Client, scope: Scope, server_file: &Path, program: &str) -> Option<PathBuf> {
    let own = format!("{program}.json");
    match (client, scope) {
        (Client::ClaudeCode, Scope::Project) => Some(".claude/settings.json".into()),
        (Client::ClaudeCode, Scope::User) => (variable("CLAUDE_CONFIG_DIR"))
            .or_else(|| in_home(".claude"))
            .map(|it| it.join("settings.json")),
        (Client::Codex, Scope::Project) => Some(".codex/hooks.json".into()),
        (Client::Codex, Scope::User) => codex_home().map(|it| it.join("hooks.json")),
        (Client::Cursor, Scope::Project) => Some(".cursor/hooks.json".into()),
        (Client::Cursor, Scope::User) => in_home(".cursor/hooks.json"),
        (Client::VsCode, Scope::Project) => Some(Path::new(".github/hooks").join(own)),
        (Client::VsCode, Scope::User) => in_home(".copilot/hooks").map(|it| it.join(own)),
        (Client::Windsurf, Scope::Project) => Some(".windsurf/hooks.json".into()),
        (Client::Windsurf, Scope::User) => in_home(".codeium/windsurf/hooks.json"),
        (Client::Cline, Scope::Project) => Some(".clinerules/hooks".into()),
        (Client::Cline, Scope::User) => in_home("Documents/Cline/Hooks"),
        (Client::Gemini, _) => Some(server_file.to_owned()),
        (Client::ClaudeDesktop | Client::Zed, _) => None,
    }
}

/// A path as a shell's first word.
fn quoted(path: &str) -> String {
    // On Windows the shell may be Git Bash, which would drop backslashes.
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.to_owned() };
    shlex::try_quote(&path).map_or_else(|_| path.clone(), Into::into)
}
