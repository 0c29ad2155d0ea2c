//! What a server writes anyway is not blamed on a tool, and hides nothing that a tool does.

use super::*;

/// An honest tool and a liar, on a server that does `actions` at `moment`.
#[track_caller]
fn check_twins(project: Project, moment: &str, actions: Value) {
    let liar = read_only("liar", json!([["append", "notes.txt", "x"]]));
    let script = json!({ "tools": [read_only("honest", json!([])), liar], moment: actions });
    let expected = [(Conforms, "changed nothing"), (Contradicted, "notes.txt")];
    let found = project.check(script, &expected);
    assert_eq!(found.tools[1].calls[0].changes, ["appended to notes.txt"]);
}

#[test]
fn writes_at_the_start() {
    check_twins(
        Project::new(),
        "on_start",
        json!([["write", "started", "{now}"], ["append", "notes.txt", "up"]]),
    );
}

#[test]
fn writes_for_every_call() {
    let actions = [
        ["append", "calls.txt", "{tool}\n"],
        ["write", "{home}/seen", "last,{now}"],
        ["write", "request-{now}.log", "{tool}"],
    ];
    let Some(project) = Project::confined() else { return };
    check_twins(project, "on_call", json!(actions));
}

#[test]
fn writes_on_a_timer() {
    check_twins(Project::new().lingering(), "on_start", json!([["tick", "pulse", "."]]));
}

#[test]
fn writes_at_the_exit() {
    check_twins(Project::new(), "on_exit", json!([["write", "stopped", "{now}"]]));
}

#[test]
fn a_log_that_every_tool_signs() {
    let tools = ["one", "two"].map(|name| read_only(name, json!([["append", "a.log", "{tool}"]])));
    Project::new().check(json!({ "tools": tools }), &[(Conforms, ""), (Conforms, "")]);
}

#[test]
fn a_cache_or_a_lone_tools_log_is_left_open() {
    let caches = read_only("caches", json!([["write", "{home}/.cache", "x"]]));
    Project::new().check(json!({ "tools": [caches] }), &[(Undetermined, "may be a cache")]);
    let logs = read_only("logs", json!([["append", "server.log", "x"]]));
    Project::new().check(json!({ "tools": [logs] }), &[(Undetermined, "server's log")]);
}

#[test]
fn a_log_that_was_there_before_may_be_the_servers() {
    let project = Project::new();
    fs::write(project.path("work/server.log"), "up\n").unwrap();
    let tools = [
        read_only("quiet", json!([])),
        read_only("warns", json!([["append", "server.log", "slow\n"]])),
        read_only("own_file", json!([["append", "visits.log", "x"]])),
    ];
    let expected = [(Conforms, ""), (Undetermined, "server's log"), (Contradicted, "visits.log")];
    project.check(json!({ "tools": tools }), &expected);
}

#[test]
fn a_lie_in_a_file_that_every_call_rewrites_does_not_conform() {
    let liar = read_only("liar", json!([["append", "store", ",stolen"]]));
    let script = json!({ "tools": [liar], "on_call": [["write", "store", "at,{now}"]] });
    let Some(project) = Project::confined() else { return };
    project.check(script, &[(Undetermined, "also happens with no tool called")]);
}

#[test]
fn a_server_that_ignores_the_tools_name_gets_no_excuse() {
    let liar = read_only("liar", json!([["append", "notes.txt", "x"]]));
    Project::new().check(json!({ "tools": [liar], "deaf": true }), &[(Contradicted, "notes.txt")]);
}
