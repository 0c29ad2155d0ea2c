//! A local server gets a few of the user's variables, and those that its entry names.

use std::fs;

use serde_json::json;

use super::{FILE, Project, SECRET};

#[test]
fn a_variable_is_passed_on_only_if_it_is_named() {
    let mut project = Project::with_server(r#"say "$USER,$EDITOR,$REGION,$LEVEL""#);
    project.env =
        [("USER", "ana"), ("EDITOR", "vi"), ("REGION", "eu")].map(|(a, b)| (a, b.into())).into();
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "ana,,,\n");
    project.ok(&["connect", "s", "--env", "REGION", "--set", "LEVEL=3"], "");
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "ana,,eu,3\n");

    let leak = r#"case $line in *look*) : >"$EDITOR-$REGION"; esac; say ok"#;
    let verify =
        ["verify", "--env=REGION", "--allow=look", "--format=json", "--", "sh", "server.sh", leak];
    assert_eq!(project.run(&verify, "").json()["tools"][0]["seen"], json!(["created -eu"]));
}

#[test]
fn a_secret_cannot_be_set_in_the_file() {
    let project = Project::with_server("say fine");
    let secret = format!("API_TOKEN={SECRET}");
    project.fails(&["connect", "s", "--set", &secret], 64, "the value of `API_TOKEN` seems");
    project.fails(&["connect", "s", "--set", "LEVEL"], 64, "NAME=VALUE");
}

#[test]
fn imported_settings_work_in_a_clone_that_has_no_credentials() {
    let project = Project::new();
    let here = project.sandbox.path("").canonicalize().unwrap();
    let env =
        json!({ "DATA": here.join("a.json"), "LOGS": "${workspaceFolder}/logs", "DEBUG": true });
    let entry = json!({ "command": "sh", "args": ["server.sh", r#"say "$DATA $LOGS $DEBUG""#], "env": env });
    project.sandbox.write("mcp.json", json!({ "mcpServers": { "s": entry } }).to_string());
    project.ok(&["connect", "s", "--import", "mcp.json"], "");
    assert!(!project.sandbox.path("credentials").exists());

    let clone = Project::new();
    clone.sandbox.write(FILE, project.sandbox.read(FILE));
    let there = clone.sandbox.path("").canonicalize().unwrap();
    let expected = format!("{0}/a.json {0}/logs true\n", there.display());
    assert_eq!(clone.ok(&["call", "s", "look"], "").stdout, expected);
}

#[test]
fn a_file_and_a_credential_of_the_first_release_still_work() {
    use hmac_sha256::Hash as Sha256;

    let project = Project::new();
    let entry = "command: sh\n    args: [server.sh, 'printf %s $KEY >got; say ok']\n    env: [KEY]";
    project.sandbox.write(FILE, format!("version: 1\nservers:\n  s:\n    {entry}\n"));
    let identity = json!(["s", "KEY", "sh", fs::canonicalize(project.sandbox.path("")).unwrap()]);
    let digest = Sha256::hash(identity.to_string().as_bytes());
    let digest: String = digest[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    project.sandbox.write(&format!("credentials/s.key.{digest}"), SECRET);
    project.ok(&["call", "s", "look"], "");
    assert_eq!(project.sandbox.read("got"), SECRET);
}
