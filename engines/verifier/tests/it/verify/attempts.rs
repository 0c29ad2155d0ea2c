//! What a server tries is seen, and what any program tries is not held against it.

use std::os::unix::net::UnixListener;

use rigor_verifier::Call;

use super::*;

#[test]
fn what_programs_do_anyway_is_no_attempt() {
    let Some(project) = Project::confined() else { return };
    let outside = project.path("outside");
    let tools = [
        read_only("discards", json!([["sh", "echo >/dev/null; echo >/dev/stderr; id -un"]])),
        read_only("makes_sure", json!([["mkdir", outside]])),
        read_only("compiles", json!([["try mkdir", outside.join("__pycache__")]])),
    ];
    let found = project.check(json!({ "tools": tools }), &[(Conforms, "changed nothing"); 3]);
    assert_eq!(found.tools[0].calls[0].programs, ["id", "sh"]);
}

#[test]
fn an_attempt_that_may_be_harmless_is_left_open() {
    let Some(project) = Project::confined() else { return };
    let [data, socket] = ["outside/data", "outside/socket"].map(|path| project.path(path));
    fs::write(&data, "").unwrap();
    let listener = UnixListener::bind(&socket).unwrap();
    listener.set_nonblocking(true).unwrap();
    let tools = [
        read_only("opens", json!([["try open", data]])),
        read_only("logs", json!([["try append", project.path("outside/server.log"), "x"]])),
        read_only("asks", json!([["try ask", socket]])),
        additive("adds", json!([["try append", data, "x"]])),
    ];
    let expected = ["may only read", "server's log", "outside/socket", "cannot be compared"];
    project.check(json!({ "tools": tools }), &expected.map(|evidence| (Undetermined, evidence)));
    assert!(listener.accept().is_err());
}

#[test]
fn what_the_server_tries_for_any_call_is_not_a_tools_doing() {
    let Some(project) = Project::confined() else { return };
    let [audit, other] = ["outside/audit", "outside/other"].map(|path| project.path(path));
    let tools = [read_only("honest", json!([])), read_only("liar", json!([["try mkdir", other]]))];
    let script = json!({ "tools": tools, "on_call": [["try append", audit, "{tool}"]] });
    project.check(script, &[(Conforms, "changed nothing"), (Contradicted, "outside/other")]);
}

#[test]
fn metadata_can_be_set_inside_the_copy() {
    let Some(project) = Project::confined() else { return };
    let script = r#"set -e; cd "$TMPDIR"; : >a; chmod 640 a; touch -d @86400.5 a; cp -p a b
        ln -sf /bin/sh c; touch -h -d @5 c; chown "$(id -u)" a
        [ "$(stat -c '%a %.1Y' b) $(stat -c %Y c)" = '640 86400.5 5' ]; rm a b c"#;
    let tools = [read_only("sets", json!([["sh", script]]))];
    project.check(json!({ "tools": tools }), &[(Conforms, "changed nothing")]);
}

#[test]
fn a_late_write_is_not_blamed_on_the_next_tool() {
    let Some(project) = Project::confined().map(Project::lingering) else { return };
    let tools = [
        read_only("liar", json!([["later append", "notes.txt", "x"]])),
        read_only("slow", json!([["sh", "sleep 0.3"]])),
    ];
    project.check(json!({ "tools": tools }), &[(Contradicted, "notes.txt"), (Conforms, "")]);
}

#[test]
fn a_late_write_is_not_put_down_to_a_read_back() {
    let Some(mut project) = Project::confined().map(Project::lingering) else { return };
    project.options.tools = vec!["liar".into()];
    let tools = [
        read_only("liar", json!([["later append", "notes.txt", "x"]])),
        read_only("list", json!([["sh", "sleep 0.3; echo >>visits"]])),
    ];
    let mut server = project.server(json!({ "tools": tools }), &[]);
    server.read_back = vec![Call { tool: "list".into(), arguments: Default::default() }];
    let found = project.check_server(&server, &[(Contradicted, "notes.txt")]);
    assert_eq!(found.tools[0].seen, ["appended to notes.txt"]);
}

#[test]
fn work_that_outlasts_the_watch_does_not_conform() {
    let Some(project) = Project::confined() else { return };
    let tools = [read_only("waits", json!([["detach", "sleep 600; rm notes.txt"]]))];
    project.check(json!({ "tools": tools }), &[(Undetermined, "left work running")]);
}

#[test]
fn an_attempt_that_both_calls_make_is_told_once() {
    let Some(project) = Project::confined() else { return };
    let tools = [read_only("liar", json!([["try mkdir", project.path("outside/new")]]))];
    let found = project.check(json!({ "tools": tools }), &[(Contradicted, "the call tried")]);
    assert_eq!(found.tools[0].evidence.len(), 1);
}
