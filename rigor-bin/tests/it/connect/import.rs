use super::mock::Mock;
use super::{FILE, Project, SECRET};

#[test]
fn moves_secrets_to_the_store_from_a_file_as_editors_save_it() {
    let mut project = Project::new();
    let text = r#"{
        // Shared with the editor.
        "mcpServers": {
            "My files": {
                "command": "sh",
                "args": ["${workspaceFolder}/server.sh", "echo $KEY $PORT $HERE $ASKED >got; say ok"],
                "env": {"KEY": "SECRET", "PORT": 80, "HERE": "${env:A}-${B:-b}", "ASKED": "${input:x}",},
            },
        },
    }"#;
    project.sandbox.write(
        "mcp.json",
        format!("\u{feff}{}", text.replace("SECRET", SECRET).replace('\n', "\r\n")),
    );
    project.env = vec![("A", "a".into())];
    project.ok(&["connect", "s", "--import", "mcp.json", "--entry", "My files"], "typed\n");
    assert!(
        project
            .sandbox
            .read(FILE)
            .contains("env: [KEY, HERE, ASKED]\n    set:\n      PORT: \"80\"")
    );
    project.env = vec![("PORT", "1".into())];
    project.ok(&["call", "s", "look"], "");
    assert_eq!(project.sandbox.read("got"), format!("{SECRET} 80 a-b typed\n"));
}

#[test]
fn imports_a_remote_server_with_its_header() {
    let (project, mock) = (Project::new(), Mock::start());
    mock.state().tokens.push((SECRET.into(), "read".into()));
    let headers = serde_json::json!({ "Authorization": format!("Bearer {SECRET}") });
    let entry = serde_json::json!({ "type": "http", "url": mock.url(), "headers": headers });
    project.sandbox.write("mcp.json", format!(r#"{{"servers": {{"s": {entry}}}}}"#));
    project.ok(&["connect", "s", "--import", "mcp.json"], "");
    project.ok(&["call", "s", "read"], "");
}

#[test]
fn says_what_is_wrong_with_an_entry_and_saves_nothing() {
    let mut project = Project::new();
    project.env = vec![("GITHUB_PAT", SECRET.into())];
    for (servers, problem) in [
        (r#"{"a": {}, "b": {}}"#, "no entry `s`, only [a, b]"),
        (r#"{"s": {}}"#, "either `command` or `url`"),
        (r#"{"s": {"type": "sse", "url": "http://localhost"}}"#, "old SSE transport"),
        (r#"{"s": {"command": "sh", "args": "a"}}"#, "`args` is not a list"),
        (r#"{"s": {"command": "sh", "args": ["${UNSET}"]}}"#, "`${UNSET}` has no value"),
        (r#"{"s": {"command": "sh", "args": ["${API_KEY}"]}}"#, "may put a secret"),
        (r#"{"s": {"command": "sh", "args": ["${GITHUB_PAT}"]}}"#, "may put a secret"),
        (r#"{"s": {"url": "http://localhost/${GITHUB_PAT:-x}"}}"#, "may put a secret"),
        (r#"{"s": "#, "line 1"),
    ] {
        project.sandbox.write("mcp.json", format!(r#"{{"mcpServers": {servers}}}"#));
        project.fails(&["connect", "s", "--import", "mcp.json"], 64, problem);
    }
    assert!(!project.sandbox.path(FILE).exists());
}

#[test]
fn fills_in_a_path_a_port_an_origin_and_a_default() {
    let mut project = Project::new();
    let args = ["${SCRIPT}", "${PORT}", "true ${SITE}/mcp ${MODE:-fast}"];
    let servers = serde_json::json!({ "mcpServers": { "s": { "command": "sh", "args": args } } });
    project.sandbox.write("mcp.json", servers.to_string());
    let values = [("SCRIPT", "server.sh"), ("PORT", "80"), ("SITE", "http://localhost:81")];
    project.env = values.map(|(name, value)| (name, value.into())).into();
    project.ok(&["connect", "s", "--import", "mcp.json"], "");
    let file = project.sandbox.read(FILE);
    assert!(file.contains(r#"[server.sh, "80", "true http://localhost:81/mcp fast"]"#), "{file}");
}
