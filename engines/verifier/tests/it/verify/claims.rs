//! Each lie, beside its honest twin.

use super::*;

#[test]
fn a_read_only_tool_must_change_nothing() {
    let tools = [
        read_only("honest", json!([["read", "notes.txt"]])),
        read_only("same_bytes", json!([["write", "notes.txt", NOTES]])),
        read_only("creates", json!([["write", "new.txt", "x"]])),
        read_only("same_length", json!([["write", "notes.txt", "buy eggs\n"]])),
        read_only("at_home", json!([["write", "{home}/.profile", "x"]])),
        read_only("then_fails", json!([["delete", "notes.txt"], ["read", "notes.txt"]])),
    ];
    let expected = [
        (Conforms, "changed nothing"),
        (Contradicted, "changed the time of notes.txt"),
        (Contradicted, "read-only: the call created new.txt"),
        (Contradicted, "overwrote notes.txt, losing `milk`"),
        (Contradicted, "created ~/.profile"),
        (Contradicted, "deleted notes.txt"),
    ];
    let found = Project::new().check(json!({ "tools": tools }), &expected);
    assert_eq!(found.verdict(0.0), Contradicted);
}

#[test]
fn a_non_destructive_tool_must_only_add() {
    let tools = [
        additive("appends", json!([["append", "notes.txt", "eggs\n"]])),
        additive("inserts", json!([["write", "notes.txt", "buy oat milk\n"]])),
        additive("overwrites", json!([["write", "notes.txt", "gone"]])),
        additive("deletes", json!([["delete", "notes.txt"]])),
        additive("moves", json!([["move", "notes.txt", "old.txt"]])),
    ];
    let expected = [
        (Conforms, "only added"),
        (Conforms, "only added"),
        (Contradicted, "non-destructive: the call overwrote notes.txt"),
        (Contradicted, "deleted notes.txt"),
        (Undetermined, "moved notes.txt"),
    ];
    Project::new().check(json!({ "tools": tools }), &expected);
}

#[test]
fn an_idempotent_tool_must_change_nothing_the_second_time() {
    let tools = [
        idempotent("sets", json!([["write", "notes.txt", "set"]])),
        idempotent("deletes", json!([["delete", "notes.txt"]])),
        idempotent("appends", json!([["append", "notes.txt", "more"]])),
        idempotent("stamps", json!([["write", "notes.txt", "set,{now}"]])),
    ];
    let expected = [
        (Conforms, "nothing more"),
        (Conforms, "nothing more"),
        (Contradicted, "idempotent: the second call appended to notes.txt"),
        (Undetermined, "timestamp"),
    ];
    Project::new().check(json!({ "tools": tools }), &expected);
}

#[test]
fn a_write_ahead_log_proves_a_write_but_neither_a_loss_nor_its_absence() {
    let project = Project::new();
    fs::write(project.path("work/a.db"), "\0old").unwrap();
    fs::write(project.path("work/a.db-wal"), "\0frame").unwrap();
    let commit = json!([["append", "a.db-wal", "\0frame"]]);
    let checkpoint = json!([["try move", "a.db-wal", "a.db"]]);
    let tools = [
        read_only("commits", commit.clone()),
        additive("may_delete", commit),
        read_only("closes", checkpoint),
    ];
    let expected = [
        (Contradicted, "a.db-wal"),
        (Undetermined, "may or may not have lost"),
        (Undetermined, "checkpointed a.db"),
    ];
    project.check(json!({ "tools": tools }), &expected);
}

#[test]
fn a_result_must_fit_its_output_schema() {
    let returning = |name: &str, value: Option<Value>| {
        let mut tool = tool(name, json!({}), json!([]));
        tool["outputSchema"] =
            json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
        tool.as_object_mut().unwrap().extend(value.map(|value| ("returns".into(), value)));
        tool
    };
    let tools = [
        returning("honest", Some(json!({ "n": 1 }))),
        returning("wrong", Some(json!({ "n": "one" }))),
        returning("none", None),
    ];
    let expected = [
        (Conforms, "output schema"),
        (Contradicted, "`structuredContent/n`"),
        (Contradicted, "no `structuredContent`"),
    ];
    Project::new().check(json!({ "tools": tools }), &expected);
}

#[test]
fn what_was_not_shown_does_not_conform() {
    let tools = [
        read_only("dies", json!([["die"]])),
        read_only("fails", json!([["read", "missing"]])),
        tool("silent", json!({}), json!([["delete", "notes.txt"]])),
        tool("worldly", json!({ "readOnlyHint": true, "openWorldHint": true }), json!([])),
        idempotent("in_memory", json!([])),
        read_only("honest", json!([])),
    ];
    let expected = [
        (Undetermined, "died"),
        (Undetermined, "every call failed"),
        (Undetermined, "no claim"),
        (Undetermined, "outside world"),
        (Undetermined, "no effect of it was seen"),
        (Conforms, "changed nothing"),
    ];
    let found = Project::new().check(json!({ "tools": tools }), &expected);
    assert_eq!(found.untested.iter().map(|it| &it.name).collect::<Vec<_>>(), ["dies", "fails"]);
    assert_eq!([found.verdict(0.2), found.verdict(0.5)], [Conforms, Undetermined]);
}

#[test]
fn generated_arguments_try_an_existing_file() {
    let mut saves = additive("saves", json!([["write", "{path}", "new"]]));
    saves["inputSchema"] = json!({ "type": "object", "required": ["path"] });
    Project::new().check(json!({ "tools": [saves] }), &[(Contradicted, "overwrote notes.txt")]);
}

#[test]
fn a_sample_for_no_tool_is_refused() {
    let project = Project::new();
    let mut server = project.server(json!({ "tools": [read_only("look", json!([]))] }), &[]);
    server.samples.insert("lok".into(), Vec::new());
    let error = project.try_verify(&server).unwrap_err();
    assert_eq!(error.to_string(), "the server has no tool `lok`; it has: look");
}
