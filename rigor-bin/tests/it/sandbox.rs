//! A temporary project, and runs of the binary in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// One `call.undefined-method` at 1:5.
pub(crate) const TYPO: &str = "\"a\".upcse\n";
/// One `call.wrong-arity` at 1:5.
pub(crate) const ARITY: &str = "\"a\".size(1)\n";
/// One `call.unknown-method`.
pub(crate) const UNKNOWN: &str = "def total(order) = order.line_items_with_tax\n";
pub(crate) const CLEAN: &str = "puts 1\n";

pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) exit: i32,
}

impl Sandbox {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// A repository whose one commit has these files.
    pub(crate) fn committed(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new(files);
        ["init", "add .", "commit -m first"].iter().for_each(|command| sandbox.git("", command));
        sandbox
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn run(&self, command: &str) -> Run {
        run_in(self.0.path(), command, "")
    }

    pub(crate) fn git(&self, folder: &str, command: &str) {
        let settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(command.split(' '));
        let output = git.current_dir(self.path(folder)).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub(crate) fn json(&self, command: &str) -> Value {
        self.run(&format!("{command} --format json")).json()
    }

    /// With no variables but these, whose values are paths in the sandbox.
    #[cfg(unix)]
    pub(crate) fn json_under(&self, variables: &[(&str, &str)], command: &str) -> Value {
        self.run_under(variables, &format!("{command} --format json")).json()
    }

    pub(crate) fn run_under(&self, variables: &[(&str, &str)], command: &str) -> Run {
        let mut rigor = rigor(self.0.path(), command);
        rigor.env_clear().envs(variables.iter().map(|(name, path)| (name, self.path(path))));
        finish(rigor, "")
    }

    /// The given key of each diagnostic that `command` reports.
    pub(crate) fn each(&self, command: &str, key: &str) -> Vec<Value> {
        column(&self.json(command)["diagnostics"], key)
    }

    /// The error of a command that must fail as bad usage.
    pub(crate) fn error(&self, command: &str) -> Value {
        let run = self.run(&format!("{command} --format json"));
        assert_eq!(run.exit, 64, "{run:?}");
        run.json()["error"].take()
    }

    /// The result of one tool call to the server that `command` starts.
    pub(crate) fn call(&self, command: &str, tool: &str, arguments: Value) -> Value {
        self.call_in("", command, tool, arguments)
    }

    pub(crate) fn call_in(
        &self,
        folder: &str,
        command: &str,
        tool: &str,
        arguments: Value,
    ) -> Value {
        self.request(folder, command, "tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    /// The result of the first request after the handshake.
    pub(crate) fn request(
        &self,
        folder: &str,
        command: &str,
        method: &str,
        params: Value,
    ) -> Value {
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        let input = [
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
            json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
            json!({ "jsonrpc": "2.0", "id": 2, "method": method, "params": params }),
        ];
        let run = run_in(&self.path(folder), command, input.map(|it| format!("{it}\n")).concat());
        assert_eq!(run.exit, 0, "{run:?}");
        let mut replies = run.stdout.lines().map(|line| line.parse::<Value>().unwrap());
        replies.find(|reply| reply["id"] == 2).unwrap()["result"].take()
    }
}

impl Run {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

pub(crate) fn run_in(folder: &Path, command: &str, input: impl AsRef<[u8]>) -> Run {
    finish(rigor(folder, command), input)
}

fn rigor(folder: &Path, command: &str) -> Command {
    let mut rigor = Command::new(env!("CARGO_BIN_EXE_rigor"));
    rigor
        .args(command.split_whitespace())
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        // No gem of the machine's is to be found.
        .env("GEM_PATH", folder.join(".gems"))
        .env_remove("GEM_HOME")
        .env_remove("BUNDLE_PATH")
        .env_remove("BUNDLE_APP_CONFIG")
        .env_remove("BUNDLE_GEMFILE")
        .env_remove("AGENT_ID")
        .env("XDG_CACHE_HOME", folder.join(".cache"))
        .env("RIGOR_CREDENTIALS", folder.join("credentials"));
    rigor
}

fn finish(mut rigor: Command, input: impl AsRef<[u8]>) -> Run {
    let mut child =
        rigor.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    Run {
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        exit: output.status.code().expect("the process was killed"),
    }
}

/// The value of `key` in each object of `list`.
pub(crate) fn column(list: &Value, key: &str) -> Vec<Value> {
    let items = list.as_array().unwrap_or_else(|| panic!("not a list: {list}"));
    items.iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub(crate) fn assert_has(text: &Value, part: &str) {
    let found = match text {
        Value::String(text) => text.contains(part),
        other => other.to_string().contains(part),
    };
    assert!(found, "`{part}` is not in {text}");
}
