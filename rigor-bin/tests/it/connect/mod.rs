//! `connect` and `call`. Each run keeps its credentials in its own sandbox.

mod children;
mod environment;
mod file;
mod import;
mod local;
mod mock;
mod offers;
mod pin;
mod remote;
mod secrets;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const FILE: &str = ".rigor-servers.yml";
const SECRET: &str = "s3cret-0f-the-test";

/// A server of the old era. `$1` is what it does when a tool is called, `$2` when asked its era.
const SCRIPT: &str = r#"
answer() { printf '{"jsonrpc":"2.0","id":%s,%s}\r\n\n' "$id" "$1"; }
say() { answer "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]}"; }
while read -r line; do
  id=${line#*\"id\":}; id=${id%%,*}
  case $line in
    *server/discover*) eval "$2"; answer '"error":{"code":-32601,"message":"no"}' ;;
    *\"initialize\"*) answer '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    *\"cursor\"*) answer '"result":{"tools":[{"name":"wipe\u001b[2J","inputSchema":{"type":"object"}}]}' ;;
    *tools/list*) answer '"result":{"nextCursor":"2","tools":[{"name":"look","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}}]}' ;;
    *tools/call*) eval "$1" ;;
  esac
done
"#;

struct Project {
    sandbox: Sandbox,
    env: Vec<(&'static str, String)>,
}

impl Project {
    fn new() -> Self {
        Self { sandbox: Sandbox::new(&[("server.sh", SCRIPT)]), env: Vec::new() }
    }

    /// A project whose server `s` runs `on_call` when a tool is called.
    fn with_server(on_call: &str) -> Self {
        let project = Self::new();
        project.ok(&["connect", "s", "--", "sh", "server.sh", on_call], "");
        project
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigor"));
        command
            .args(args)
            .current_dir(self.sandbox.path(""))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("RIGOR_CREDENTIALS", self.sandbox.path("credentials"))
            .env("BROWSER", "")
            .envs(self.env.clone())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs `rigor`, and visits each sign-in page that it prints, as the operator would.
    fn run(&self, args: &[&str], input: &str) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        // A command that is refused may exit before it reads.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let messages = BufReader::new(child.stderr.take().unwrap());
        let operator = std::thread::spawn(|| {
            let lines = messages.lines().map(Result::unwrap);
            let visit = |line: &String| _ = line.strip_prefix("Sign in at ").map(mock::browse);
            lines.inspect(visit).collect::<Vec<_>>().join("\n")
        });
        let output = child.wait_with_output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let run =
            Run { stdout, stderr: operator.join().unwrap(), exit: output.status.code().unwrap() };
        let file = std::fs::read_to_string(self.sandbox.path(FILE)).unwrap_or_default();
        assert!(
            !format!("{run:?}{file}").contains(SECRET),
            "the secret is in {run:?} or in {file}"
        );
        run
    }

    #[track_caller]
    fn ok(&self, args: &[&str], input: &str) -> Run {
        let run = self.run(args, input);
        assert_eq!(run.exit, 0, "{run:?}");
        run
    }

    /// Checks that the command exits with `exit` and says `message`.
    #[track_caller]
    fn fails(&self, args: &[&str], exit: i32, message: &str) -> Run {
        let run = self.run(args, "");
        assert!(run.exit == exit && run.stderr.contains(message), "{run:?}");
        run
    }

    fn listing(&self, name: &str) -> Value {
        self.ok(&["connect", name, "--format", "json"], "").json()
    }
}
