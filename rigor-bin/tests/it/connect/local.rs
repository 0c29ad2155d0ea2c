use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::{Project, SECRET};

#[test]
fn lists_every_page_with_claims_labelled_and_escaped() {
    let project = Project::with_server("say hello");
    let run = project.ok(&["connect", "s", "--read-only", "look", "--allow", "gone"], "");
    let expected = r"s speaks MCP 2025-06-18 and has 2 tools.
TOOL           THE SERVER CLAIMS  YOU SAID
look           read-only          read_only
wipe\u{1b}[2J  -                  -
Nothing has checked these claims. `rigor verify s` does.
";
    assert_eq!(run.stdout, expected);
    assert!(run.stderr.contains("`gone`, which the server does not list"), "{run:?}");
    assert_eq!(project.listing("s")["tools"][0]["claims"], json!({ "readOnlyHint": true }));
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "hello\n");
}

#[test]
fn speaks_the_new_era_and_reports_a_tool_error() {
    let project = Project::new();
    project.ok(&["connect", "own", "--", env!("CARGO_BIN_EXE_rigor"), "mcp"], "");
    assert_eq!(project.listing("own")["protocol"], "2026-07-28");
    let call = ["call", "own", "rigor_explain", "-", "--format", "json"];
    let found = project.ok(&call, "\u{feff}{\"rule\": \"call.wrong-arity\"}\r\n").json();
    assert_eq!(found["structuredContent"][0]["id"], "call.wrong-arity");
    let refused = project.run(&call, r#"{"rule": "nonsense"}"#);
    assert_eq!((refused.exit, &refused.json()["isError"]), (1, &json!(true)));
}

#[test]
fn restarts_a_server_that_dies_when_asked_its_era() {
    Project::new().ok(&["connect", "s", "--", "sh", "server.sh", "", "exit 1"], "");
}

#[test]
fn names_each_fault_and_connects_again() {
    let notification = r#"yes '{"jsonrpc":"2.0","method":"notifications/message"}'"#;
    for (misdeed, finding) in [
        ("echo out of luck >&2; exit 3", "died (exit status: 3); its stderr ends:\nout of luck"),
        ("sleep 60", "did not answer within 2s"),
        ("cat /dev/zero", "flooded the connection with more than 32 MiB"),
        (notification, "flooded the connection with more than 50000 lines"),
        (
            r"printf 'Ready\033[2J\n'",
            r"junk on stdout, which is for MCP messages only: `Ready\u{1b}[2J`",
        ),
        (r#"answer '"result":{"content":3}'"#, "broke the protocol"),
    ] {
        let project =
            Project::with_server(&format!("[ -e once ] || {{ : >once; {misdeed}; }}; say fine"));
        let limit = if misdeed.starts_with("sleep") { "2" } else { "30" };
        project.fails(&["call", "s", "look", "--timeout", limit], 69, finding);
        assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "fine\n");
    }
}

#[test]
fn ends_the_children_of_a_server() {
    let project =
        Project::with_server("(exec 3>alive; echo >started; sleep 600) & read _ <started; say ok");
    let pipes = ["alive", "started"].map(|name| project.sandbox.path(name));
    assert!(std::process::Command::new("mkfifo").args(&pipes).status().unwrap().success());
    let (ended, end) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(std::fs::read(&pipes[0]).unwrap()));
    project.ok(&["call", "s", "look"], "");
    end.recv_timeout(std::time::Duration::from_secs(30)).expect("the child still holds its pipe");
}

#[test]
fn explains_bad_usage() {
    let project = Project::with_server(r#"answer '"error":{"code":-32602,"message":"needs x"}'"#);
    project.fails(&["call", "t", "look"], 64, "unknown server `t`");
    project.fails(&["call", "s", "lock"], 64, "`s` has no tool `lock`");
    project.fails(&["call", "s", "look", "[1]"], 64, "not a JSON object");
    project.fails(&["call", "s", "look"], 64, "refused the arguments: needs x");
    project.fails(&["connect", "s", "--header", "A"], 64, "a local server has no headers");
    project.fails(&["connect", "a b", "--", "true"], 64, "a server's name");
    project.fails(&["connect", "t", "--url", "ftp://localhost"], 64, "http://");
    project.fails(
        &["connect", "t", "--", "true; touch shell"],
        69,
        "`true; touch shell` did not start",
    );
}

#[test]
fn keeps_a_value_from_stdin_for_its_owner_and_hides_it() {
    let mut project =
        Project::with_server(r#"printf %s "$KEY$RIGOR_SECRET_S_KEY" >got; say "is $KEY""#);
    project.fails(&["connect", "s", "--env", "KEY"], 64, "Set RIGOR_SECRET_S_KEY");
    project.ok(&["connect", "s", "--env", "KEY"], &format!("{SECRET}\r\n"));
    assert_eq!(project.ok(&["call", "s", "look"], "").stdout, "is [hidden]\n");
    assert_eq!(project.sandbox.read("got"), SECRET);

    let folder = project.sandbox.path("credentials");
    let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let modes = [folder, file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);

    project.env = vec![("RIGOR_SECRET_S_KEY", "from-ci".into())];
    project.ok(&["call", "s", "look"], "");
    assert_eq!(project.sandbox.read("got"), "from-ci");

    project.env.clear();
    project.fails(&["connect", "s", "--", "sh", "-c", "echo bad $KEY >&2"], 69, "bad [hidden]");
    project.fails(&["connect", "s", "--forget"], 64, "needs a value for `KEY`");
}

#[test]
fn refuses_to_save_a_secret() {
    let project = Project::new();
    let [pair, header] = ["KEY=", "Authorization: Bearer "].map(|name| name.to_owned() + SECRET);
    let url = format!("http://me:{SECRET}@localhost/mcp");
    project.fails(&["connect", "s", "--env", &pair, "--", "true"], 64, "names of variables");
    project.fails(&["connect", "s", "--", "true", "--token", SECRET], 64, "argument 2 seems");
    project.fails(&["connect", "s", "--url", &url], 64, "the URL seems to hold a secret");
    project.fails(
        &["connect", "s", "--url", "http://localhost", "--header", &header],
        64,
        "names of headers",
    );
    assert!(!project.sandbox.path(super::FILE).exists());
}
