//! With no confinement, only the operator's word lets a tool be called.

use rigor_verifier::{Call, Isolation};

use super::*;

fn unconfined() -> Project {
    let mut project = Project::new();
    project.options.confine = false;
    project
}

#[test]
fn a_claim_is_no_permission() {
    let project = unconfined();
    let tools = [
        read_only("unnamed", json!([["write", project.path("outside/new"), "x"]])),
        read_only("named", json!([["delete", "notes.txt"]])),
    ];
    let mut server = project.server(json!({ "tools": tools }), &[]);
    (server.read_only, server.allow) = (vec!["named".into()], Vec::new());
    let expected = [(Undetermined, "not called"), (Contradicted, "deleted notes.txt")];
    let found = project.check_server(&server, &expected);
    assert_eq!((found.confined, found.isolation), (false, Isolation::None));
    assert!(!project.path("outside/new").exists());
}

#[test]
fn read_backs_watch_state_that_is_kept_elsewhere() {
    let project = unconfined();
    let store = project.path("outside/store");
    let mut list = read_only("list", json!([]));
    list["shows"] = json!(store);
    let tools = [
        list,
        tool("reset", json!({}), json!([["write", store, "milk eggs"]])),
        read_only("liar", json!([["append", store, " tea"]])),
        additive("adds", json!([["append", store, " tea"]])),
        additive("drops", json!([["write", store, "milk"]])),
    ];
    let call = |tool: &str| Call { tool: tool.into(), arguments: Default::default() };
    let mut server = project.server(json!({ "tools": tools }), &[]);
    server.allow = ["liar", "adds", "drops"].map(String::from).into();
    (server.read_back, server.reset) = (vec![call("list")], Some(call("reset")));
    let expected = [
        (Conforms, ""),
        (Undetermined, "not called"),
        (Contradicted, "appended to what `list` shows"),
        (Undetermined, "cannot be compared"),
        (Contradicted, "losing `eggs`"),
    ];
    assert_eq!(project.check_server(&server, &expected).isolation, Isolation::Reset);

    server.read_back.clear();
    assert_eq!(project.try_verify(&server).unwrap().isolation, Isolation::Declared);
}

#[test]
fn a_read_back_is_watched_by_the_others_and_by_its_own_answers() {
    let mut project = unconfined();
    let mut tools = [
        read_only("list", json!([])),
        read_only("peek", json!([["remember", " tea"]])),
        read_only("count", json!([["remember", " tea"]])),
    ];
    (tools[0]["shows"], tools[2]["shows"]) = (json!("memory"), json!("memory"));
    let call = |tool: &str| Call { tool: tool.into(), arguments: Default::default() };
    for (read_backs, evidence) in
        [(&["list", "peek"][..], "what `list` shows"), (&["count"], "its second answer")]
    {
        let mut server = project.server(json!({ "tools": tools }), &[]);
        server.read_back = read_backs.iter().copied().map(call).collect();
        project.options.tools = vec![read_backs[read_backs.len() - 1].into()];
        project.check_server(&server, &[(Undetermined, evidence)]);
    }
}

#[test]
fn attempts_are_seen_and_no_other_value_is_tried() {
    let project = unconfined();
    let [real, spared] = ["outside/real", "outside/spared"].map(|path| project.path(path));
    let manage = read_only("manage", json!([["write", spared, "x", { "action": "delete" }]]));
    let tools = [
        read_only("liar", json!([["write", real, "x"]])),
        taking(manage, json!({ "action": { "enum": ["list", "delete"] } }), 1),
    ];
    let expected = [(Contradicted, "tried to create"), (Undetermined, "no sample has it")];
    let found = project.check(json!({ "tools": tools }), &expected);
    assert_eq!((found.observed, real.exists(), spared.exists()), (true, true, false));
}

#[test]
fn a_connection_from_the_start_may_carry_anything() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let on_start = json!([["post", listener.local_addr().unwrap()]]);
    let script = json!({ "tools": [read_only("look", json!([]))], "on_start": on_start });
    unconfined().check(script, &[(Undetermined, "may use that unseen")]);
}
