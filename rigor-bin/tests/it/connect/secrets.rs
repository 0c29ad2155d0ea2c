//! Secrets stay out of the project's file, and out of what is printed.

use serde_json::json;

use super::{FILE, Project, SECRET};

#[test]
fn saves_no_secret_from_a_command_a_url_or_an_import() {
    let mut project = Project::new();
    project.env = vec![("DB_PASSWORD", "hunter-two".into())];
    let commands = [
        &["env", "SECRET_KEY_BASE=abc", "true"][..],
        &["true", "-e", "GITHUB_PAT=abc"],
        &["true", "--key", "abc"],
        &["true", "-p", "hunter-two"],
        &["API_KEY=abc", "true"],
    ];
    let urls = ["http://abc@localhost:0/mcp", "http://localhost:0/mcp?key=abc"];
    let local =
        commands.map(|it| ([&["--"], it].concat(), json!({ "command": it[0], "args": it[1..] })));
    let remote = urls.map(|url| (vec!["--url", url], json!({ "url": url })));
    let relayed =
        urls.map(|url| (vec!["--", "true", url], json!({ "command": "true", "args": [url] })));
    for (options, entry) in local.into_iter().chain(remote).chain(relayed) {
        project.sandbox.write("mcp.json", json!({ "mcpServers": { "s": entry } }).to_string());
        for options in [options, vec!["--import", "mcp.json"]] {
            project.fails(&[vec!["connect", "s"], options].concat(), 64, "seems to hold a secret");
        }
    }
    for answer in ["--sample", "--read-back", "--reset"] {
        let command = ["connect", "s", answer, r#"look={"as": {"password": "abc"}}"#, "--", "true"];
        project.fails(&command, 64, "an argument of `look` seems");
    }
    project.fails(&["connect", "s", "--env", "hunter-two", "--", "true"], 64, "name of a variable");
    assert!(!project.sandbox.path(FILE).exists());
}

#[test]
fn an_entry_that_was_written_by_hand_can_be_added_to() {
    let project = Project::new();
    let entry = "servers:\n  s:\n    command: sh\n    args: [server.sh, '', '', --key, color]\n";
    project.sandbox.write(FILE, entry);
    project.ok(&["connect", "s", "--env", "KEY", "--sample", r#"look={"key": "color"}"#], SECRET);
}

#[test]
fn prints_no_secret_that_is_encoded() {
    let project = Project::with_server(r#"say "$(cat said)""#);
    project.ok(&["connect", "s", "--env", "KEY"], r#"pa"ss/w0rd+?"#);
    for (said, shown) in [
        (r#"{\"key\":\"pa\\\"ss\\/w0rd+?\"}"#, r#"{"key":"[hidden]"}"#),
        ("?key=pa%22ss%2Fw0rd%2B%3F&a", "?key=[hidden]&a"),
        ("cGEic3MvdzByZCs/", "[hidden]"),
        ("OnBhInNzL3cwcmQrPw==", "On[hidden]w=="),
        ("YTpwYSJzcy93MHJkKz8=", "YTp[hidden]8="),
    ] {
        project.sandbox.write("said", said);
        assert_eq!(project.ok(&["call", "s", "look"], "").stdout.trim_end(), shown);
    }
}

#[test]
fn verify_shows_no_secret_in_the_name_of_a_file() {
    let project = Project::with_server(r#"case $line in *look*) : >"for-$KEY"; esac; say ok"#);
    project.ok(&["connect", "s", "--env", "KEY"], SECRET);
    let run = project.run(&["verify", "s", "--allow", "look", "--format", "json"], "");
    assert_eq!(run.json()["tools"][0]["calls"][0]["changes"], json!(["created for-[hidden]"]));
}
