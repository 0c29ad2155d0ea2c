//! The Ruby verbs under `mcp --root`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const FAULTY: &str = "1.classified\n";

/// A folder `root`, inside a larger project.
struct Nest(tempfile::TempDir);

impl Nest {
    fn new() -> Self {
        let nest = Self(tempfile::tempdir().unwrap());
        nest.write("Gemfile", "");
        nest.write("lib/secret.rb", FAULTY);
        nest.write("lib/secret.rbs", "classified");
        nest.write("secret.yml", "classified: true\n");
        nest.write("root/own.rb", "class Own\n  def one = 1\nend\n1.own\n");
        nest
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), text).unwrap();
    }

    fn link(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(self.at(target), self.at(path)).unwrap();
    }

    /// The tool's result, which like the server's log must quote nothing from outside.
    fn call(&self, tool: &str, arguments: Value) -> Value {
        let mut server = Command::new(env!("CARGO_BIN_EXE_rigor"))
            .args(["mcp", "--root=root"])
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        writeln!(server.stdin.take().unwrap(), "{call}").unwrap();
        let output = server.wait_with_output().unwrap();
        let printed = String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap();
        assert!(!printed.contains("classified"), "{printed}");
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    #[track_caller]
    fn refuses(&self, tool: &str, arguments: Value) {
        let result = self.call(tool, arguments);
        assert_eq!(result["error"]["code"], "outside_root", "{result}");
    }
}

#[test]
fn searches_stop_at_the_root() {
    let nest = Nest::new();
    nest.write(".rigor.yml", "classified: true\n");
    nest.write("version", "classified\n");
    nest.link("root/linked", "lib");
    nest.link("root/linked.rb", "lib/secret.rb");
    nest.link("root/sig", "lib");
    nest.link("root/.ruby-version", "version");
    for arguments in [json!({}), json!({"paths": ["."]})] {
        assert_eq!(nest.call("rigor_check", arguments)["error_count"], 1);
    }
    nest.write("root/.rigor.yml", "paths: ['*.rb', '*/*.rb']\n");
    assert_eq!(nest.call("rigor_check", json!({}))["error_count"], 1);
}

#[test]
fn a_config_cannot_lead_outside() {
    let nest = Nest::new();
    nest.link("root/linked", "lib");
    for line in [
        "includes: [../secret.yml]",
        "includes: [../missing.yml]",
        "paths: [../lib]",
        "paths: ['../lib/*.rb']",
        "paths: [linked]",
        "signature_paths: [../lib]",
        "pre_eval: [linked/secret.rb]",
        "test_paths: [../lib]",
        "baseline: ../secret.yml",
    ] {
        nest.write("root/.rigor.yml", line);
        nest.refuses("rigor_check", json!({}));
    }
}

#[test]
fn neither_can_an_argument_or_a_file_to_write() {
    let nest = Nest::new();
    nest.link("root/linked.rb", "lib/secret.rb");
    nest.refuses("rigor_check", json!({"paths": ["../lib"]}));
    nest.refuses("rigor_check", json!({"config": "../secret.yml"}));
    nest.refuses("rigor_annotate", json!({"file": "linked.rb"}));
    nest.refuses("rigor_type_of", json!({"file": "linked.rb", "line": 1, "col": 1}));

    nest.link("root/sig", "lib");
    nest.refuses("rigor_sig_gen_write", json!({"confirm": true}));
    nest.link("root/.rigor-baseline.yml", "secret.yml");
    nest.refuses("rigor_baseline_drift", json!({}));
    nest.refuses("rigor_baseline_generate", json!({"confirm": true}));
    nest.link("root/.rigor.yml", "secret.yml");
    nest.refuses("rigor_check", json!({}));
    nest.refuses("rigor_init", json!({"confirm": true}));
    assert_eq!(fs::read_to_string(nest.at("secret.yml")).unwrap(), "classified: true\n");
    assert_eq!(fs::read_dir(nest.at("lib")).unwrap().count(), 2);
}
