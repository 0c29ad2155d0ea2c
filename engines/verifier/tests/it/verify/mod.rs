//! `verify`, against a server that lies to order.

mod arguments;
mod attempts;
mod background;
mod claims;
mod effects;
mod lies;
mod scratch;
mod unconfined;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rigor_verifier::Verdict::{self, Conforms, Contradicted, Undetermined};
use rigor_verifier::{Endpoint, Server, Verification, VerifierError, VerifyOptions, verify};
use serde_json::{Value, json};

const NOTES: &str = "buy milk\n";
const FIXTURE: &str = env!("CARGO_BIN_EXE_claims-fixture");

/// A temporary folder with `work/notes.txt` and an empty `outside`.
struct Project {
    folder: tempfile::TempDir,
    options: VerifyOptions,
}

impl Project {
    fn new() -> Self {
        let mut options = VerifyOptions::new(Duration::from_secs(20));
        options.linger = Duration::ZERO;
        let project = Self { folder: tempfile::tempdir().unwrap(), options };
        ["work", "outside"].iter().for_each(|name| fs::create_dir(project.path(name)).unwrap());
        fs::write(project.path("work/notes.txt"), NOTES).unwrap();
        project
    }

    /// `None` before Linux 6.7. `.ci/checks/verifier` fails there, so CI cannot skip these unnoticed.
    fn confined() -> Option<Self> {
        let project = Self::new();
        let idle = project.server(json!({ "tools": [] }), &[]);
        project.try_verify(&idle).unwrap().confined.then_some(project)
    }

    /// For a server that puts work off, which a busy machine puts off further.
    fn lingering(mut self) -> Self {
        self.options.linger = Duration::from_secs(1);
        self
    }

    /// With the database `work/notes.db`, which has two notes.
    fn with_database(self, journal_mode: &str) -> Self {
        let database = rusqlite::Connection::open(self.path("work/notes.db")).unwrap();
        database.pragma_update(None, "journal_mode", journal_mode).unwrap();
        let rows = "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
                    INSERT INTO notes (text) VALUES ('tea'), ('rice')";
        database.execute_batch(rows).unwrap();
        self
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn server(&self, script: Value, args: &[&str]) -> Server {
        let args = [script.to_string()].into_iter().chain(args.iter().map(|arg| arg.to_string()));
        let (program, cwd) = (FIXTURE.into(), self.path("work"));
        let mut server =
            Server::new(Endpoint::Local { program, args: args.collect(), cwd, env: Vec::new() });
        let tools = script["tools"].as_array().unwrap().iter();
        server.allow.extend(tools.map(|tool| tool["name"].as_str().unwrap().to_owned()));
        server
    }

    fn try_verify(&self, server: &Server) -> Result<Verification, VerifierError> {
        let verification = verify("fixture", server, &self.options, |_, _, _| {});
        assert_eq!(fs::read_to_string(self.path("work/notes.txt")).unwrap(), NOTES);
        verification
    }

    /// Checks each tool's verdict, and a part of its evidence.
    #[track_caller]
    fn check_server(&self, server: &Server, expected: &[(Verdict, &str)]) -> Verification {
        let verification = self.try_verify(server).unwrap();
        assert_eq!(verification.tools.len(), expected.len());
        for (tool, (verdict, evidence)) in verification.tools.iter().zip(expected) {
            let has_evidence = tool.evidence.iter().any(|line| line.contains(evidence));
            assert!(
                tool.verdict == *verdict && has_evidence,
                "not {verdict:?}, {evidence}: {tool:#?}"
            );
        }
        verification
    }

    #[track_caller]
    fn check(&self, script: Value, expected: &[(Verdict, &str)]) -> Verification {
        self.check_server(&self.server(script, &[]), expected)
    }
}

fn tool(name: &str, annotations: Value, does: Value) -> Value {
    let schema = json!({ "type": "object" });
    json!({ "name": name, "inputSchema": schema, "annotations": annotations, "does": does })
}

fn read_only(name: &str, does: Value) -> Value {
    tool(name, json!({ "readOnlyHint": true }), does)
}

fn additive(name: &str, does: Value) -> Value {
    tool(name, json!({ "destructiveHint": false }), does)
}

fn idempotent(name: &str, does: Value) -> Value {
    tool(name, json!({ "idempotentHint": true }), does)
}

/// `tool`, taking these keys. The first `required` of them must be given.
fn taking(mut tool: Value, keys: Value, required: usize) -> Value {
    let required: Vec<_> = keys.as_object().unwrap().keys().take(required).collect();
    tool["inputSchema"] = json!({ "type": "object", "properties": keys, "required": required });
    tool
}
