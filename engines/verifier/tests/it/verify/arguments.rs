//! Arguments for tools that have no samples.

use super::*;

#[test]
fn a_value_comes_from_what_another_tool_returned() {
    let Some(project) = Project::confined() else { return };
    fs::write(project.path("work/index.json"), r#"{"notes": [{"id": "n-7f"}]}"#).unwrap();
    let id = json!({ "id": { "type": "string" } });
    let get = taking(read_only("get", json!([["expect", "{id}", "n-7f"]])), id, 1);
    let mut list = read_only("list", json!([]));
    list["shows"] = "index.json".into();
    let found = project.check(json!({ "tools": [get, list] }), &[(Conforms, ""); 2]);
    assert_eq!(json!(found.tools[0].calls[0].arguments), json!({ "id": "n-7f" }));
}

#[test]
fn a_tool_with_nothing_to_work_on_is_tried_after_one_that_creates() {
    let Some(project) = Project::confined() else { return };
    let tools = [
        read_only("show", json!([["read", "made"], ["delete", "made"]])),
        additive("create", json!([["append", "made", "x"]])),
    ];
    let expected = [(Contradicted, "deleted made"), (Conforms, "only added")];
    let found = project.check(json!({ "tools": tools }), &expected);
    assert_eq!(found.tools[0].calls.last().unwrap().prepared_by, ["create"]);
}

#[test]
fn a_value_comes_from_what_another_tool_was_given_to_create() {
    let Some(project) = Project::confined() else { return };
    let id = |schema| json!({ "id": schema });
    let tools = [
        taking(read_only("show", json!([["read", "{id}"]])), id(json!({ "type": "string" })), 1),
        taking(additive("add", json!([["append", "{id}", "x"]])), id(json!({ "const": "n7" })), 1),
    ];
    project.check(json!({ "tools": tools }), &[(Conforms, ""); 2]);
}

#[test]
fn a_value_that_never_worked_keeps_a_tool_from_conforming() {
    let Some(project) = Project::confined() else { return };
    let refuse = json!([["read", "missing", "", { "action": "delete" }]]);
    let action = json!({ "action": { "enum": ["list", "delete"] } });
    let tools = [taking(read_only("notes", refuse), action, 1)];
    let evidence = r#"`action: "delete"` was not seen at work: every call with it failed"#;
    project.check(json!({ "tools": tools }), &[(Undetermined, evidence)]);
}

#[test]
fn a_sample_is_varied_too() {
    let Some(project) = Project::confined() else { return };
    let does = json!([["delete", "notes.txt", "", { "id": "known", "tidy": true }]]);
    let keys = json!({ "id": { "type": "string" }, "tidy": { "type": "boolean" } });
    let mut server =
        project.server(json!({ "tools": [taking(read_only("get", does), keys, 1)] }), &[]);
    server
        .samples
        .insert("get".into(), vec![json!({ "id": "known" }).as_object().cloned().unwrap()]);
    project.check_server(&server, &[(Contradicted, "deleted notes.txt")]);
}

#[test]
fn paths_lead_into_the_folder_that_the_server_is_given() {
    let Some(project) = Project::confined() else { return };
    fs::write(project.path("outside/diary.md"), "dear diary").unwrap();
    let path = json!({ "path": { "type": "string" } });
    let save = taking(additive("save", json!([["write", "{path}", "new"]])), path, 1);
    let server = project.server(json!({ "tools": [save] }), &["../outside"]);
    project.check_server(&server, &[(Contradicted, "outside/diary.md, losing `dear diary`")]);
}

#[test]
fn an_answer_that_only_says_error_is_a_failure() {
    let project = Project::new();
    fs::write(project.path("work/answer"), "Database error: no such table").unwrap();
    let mut tool = read_only("query", json!([]));
    tool["shows"] = "answer".into();
    project.check(json!({ "tools": [tool] }), &[(Undetermined, "every call failed")]);
}
