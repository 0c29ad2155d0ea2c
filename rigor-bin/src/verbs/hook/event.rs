//! Reads each client's events into one form.

use std::path::{Path, PathBuf};

use rigor_core::Result;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Client {
    ClaudeCode,
    Cursor,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
    Cline,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Windsurf,
}

pub(super) struct Event {
    /// As the client calls it.
    pub(super) name: String,
    pub(super) moment: Moment,
    /// The conversation's id.
    pub(super) session: String,
    /// Empty for the conversation's main agent.
    pub(super) subagent: String,
    /// The agent's working directory.
    pub(super) folder: PathBuf,
}

pub(super) enum Moment {
    Before(Action),
    After(Action),
    /// It is a repeat if a hook has already kept the agent from stopping.
    Stop {
        is_repeat: bool,
    },
}

/// A call of a tool that concerns us.
#[derive(Debug)]
pub(super) enum Action {
    /// Writes or removes these absolute paths.
    Edit(Vec<PathBuf>),
    Shell(String),
    /// Calls Rigor under this agent's id.
    Identify(String),
}

// One client may run the hooks that were set up for another, so these are the tools of all.
const EDITING_TOOLS: [&str; 15] = [
    "Delete",
    "Edit",
    "MultiEdit",
    "NotebookEdit",
    "Write",
    "create_file",
    "editFiles",
    "editor",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "replace",
    "replace_in_file",
    "replace_string_in_file",
    "write_file",
    "write_to_file",
];
const SHELL_TOOLS: [&str; 6] =
    ["Bash", "PowerShell", "Shell", "execute_command", "run_in_terminal", "run_shell_command"];
const PATH_KEYS: [&str; 5] = ["file_path", "filePath", "notebook_path", "path", "absolutePath"];

/// The lines of a patch that name a file.
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// The last words of the verbs whose `agentId` is the caller's own.
const IDENTIFYING_VERBS: [&str; 3] = ["register", "checkpoint", "accept"];

impl Event {
    /// None for an event that does not concern us.
    pub(super) fn parse(client: Client, event: &Value) -> Result<Option<Self>> {
        let text = |pointers: &[&str]| {
            let mut found = pointers.iter().filter_map(|it| event.pointer(it)?.as_str());
            found.find(|it| !it.is_empty()).unwrap_or_default()
        };
        let name = text(&["/hook_event_name", "/hookEventName", "/agent_action_name", "/hookName"]);
        let folder = text(&["/cwd", "/tool_info/cwd", "/workspace_roots/0", "/workspaceRoots/0"]);
        let folder = rigor_ruby_project::real(&std::env::current_dir()?.join(folder));
        let moment = match client {
            Client::Windsurf => windsurf(name, &event["tool_info"], &folder),
            Client::Cline => cline(event, &folder),
            _ => usual(client, name, event, &folder),
        };
        let session =
            ["/conversation_id", "/session_id", "/sessionId", "/trajectory_id", "/taskId"];
        Ok(moment.map(|moment| Self {
            name: name.to_owned(),
            moment,
            session: text(&session).to_owned(),
            subagent: text(&["/agent_id"]).to_owned(),
            folder,
        }))
    }
}

impl Action {
    /// The id that the agent gives itself in this call.
    pub(super) fn own_id(&self) -> Option<&str> {
        match self {
            Self::Edit(_) => None,
            Self::Identify(id) => Some(id),
            Self::Shell(line) => line.split(['\n', ';', '&', '|']).find_map(|command| {
                let words = command.split([' ', '\t', '=']).filter(|word| !word.is_empty());
                let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\''])).collect();
                let is_ours = words.iter().any(|it| it.trim_end_matches(".exe").ends_with("rigor"))
                    && words.iter().any(|word| IDENTIFYING_VERBS.contains(word));
                let id = words.windows(2).find(|pair| pair[0] == "--agent-id")?[1];
                is_ours.then_some(id)
            }),
        }
    }

    fn of(tool: &str, input: &Value, folder: &Path) -> Option<Self> {
        // Some clients send a server's arguments as the text of their JSON.
        let decoded = input.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let input = decoded.as_ref().unwrap_or(input);
        let edit = |paths: Vec<&str>| {
            let absolute = |path| rigor_ruby_project::real(&folder.join(path));
            Self::Edit(paths.into_iter().map(absolute).collect())
        };
        if EDITING_TOOLS.contains(&tool) {
            Some(edit(paths_in(input)))
        } else if tool == "apply_patch" {
            let patch = [input, &input["command"], &input["input"], &input["patch"]];
            let lines = patch.into_iter().find_map(Value::as_str)?.lines();
            let header = |line| PATCH_HEADERS.iter().find_map(|it| str::strip_prefix(line, it));
            Some(edit(lines.filter_map(header).map(str::trim).collect()))
        } else if SHELL_TOOLS.contains(&tool) {
            Some(Self::Shell(input["command"].as_str()?.to_owned()))
        } else {
            let is_ours = ["rigor_", "rigour_"].iter().any(|prefix| tool.contains(prefix));
            let identifies =
                tool.rsplit('_').next().is_some_and(|it| IDENTIFYING_VERBS.contains(&it));
            input["agentId"]
                .as_str()
                .filter(|_| is_ours && identifies)
                .map(|id| Self::Identify(id.to_owned()))
        }
    }
}

/// Claude Code's protocol, which four other clients follow under names of their own.
fn usual(client: Client, name: &str, event: &Value, folder: &Path) -> Option<Moment> {
    let (before, after, stop): (_, &[_], _) = match client {
        Client::Cursor => ("preToolUse", &["postToolUse"], "stop"),
        Client::Gemini => ("BeforeTool", &["AfterTool"], "AfterAgent"),
        _ => ("PreToolUse", &["PostToolUse", "PostToolUseFailure"], "Stop"),
    };
    let action = || Action::of(event["tool_name"].as_str()?, &event["tool_input"], folder);
    match name {
        _ if name == before => action().map(Moment::Before),
        _ if after.contains(&name) => action().map(Moment::After),
        // The user has stopped the agent, or it has failed.
        _ if event["status"].as_str().is_some_and(|status| status != "completed") => None,
        _ => (name == stop).then(|| Moment::Stop { is_repeat: event["stop_hook_active"] == true }),
    }
}

fn windsurf(name: &str, info: &Value, folder: &Path) -> Option<Moment> {
    let (time, tool) = name.split_once('_')?;
    let action = match tool {
        "write_code" => Action::of("Write", info, folder)?,
        "run_command" => Action::Shell(info["command_line"].as_str()?.to_owned()),
        _ => Action::of(info["mcp_tool_name"].as_str()?, &info["mcp_tool_arguments"], folder)?,
    };
    Some(if time == "pre" { Moment::Before(action) } else { Moment::After(action) })
}

fn cline(event: &Value, folder: &Path) -> Option<Moment> {
    let action = |key: &str| match (event[key]["toolName"].as_str()?, &event[key]["parameters"]) {
        ("use_mcp_tool", call) => {
            Action::of(call["tool_name"].as_str()?, &call["arguments"], folder)
        }
        (tool, input) => Action::of(tool, input, folder),
    };
    action("postToolUse").map(Moment::After).or_else(|| action("preToolUse").map(Moment::Before))
}

fn paths_in(input: &Value) -> Vec<&str> {
    let own = PATH_KEYS.iter().filter_map(|key| input[key].as_str());
    let lists = ["files", "replacements"].into_iter().filter_map(|key| input[key].as_array());
    let listed =
        lists.flatten().flat_map(|it| it.as_str().map_or_else(|| paths_in(it), |it| vec![it]));
    own.chain(listed).filter(|path| !path.is_empty()).collect()
}
