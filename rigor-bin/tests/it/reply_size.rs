//! A tool's default reply fits in 40 KB, and says how to get the rest.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, column};

const FILES: usize = 420;

/// Too much of everything: files, methods, diagnostics, buckets and warnings.
fn large_project() -> Sandbox {
    let unknown_keys: String = (0..900).map(|number| format!("key_{number}: 1\n")).collect();
    let sandbox = Sandbox::new(&[(".rigor.yml", &unknown_keys)]);
    for number in 0..FILES {
        sandbox.write(&path(number), format!("class C{number}\n  def a = \"a\".size(1)\nend\n"));
    }
    sandbox
}

fn path(number: usize) -> String {
    format!("lib/{}/file_{number:03}.rb", "a_folder_with_a_long_name".repeat(4))
}

#[track_caller]
fn text(sandbox: &Sandbox, tool: &str, arguments: Value) -> String {
    let result = sandbox.call("mcp", tool, arguments);
    let text = result["content"][0]["text"].as_str().unwrap();
    assert!(text.len() <= 40_000, "{tool} replied with {} bytes", text.len());
    text.to_owned()
}

#[track_caller]
fn reply(sandbox: &Sandbox, tool: &str, arguments: Value) -> Value {
    text(sandbox, tool, arguments).parse().unwrap()
}

#[test]
fn pages_fit_and_add_up_to_the_whole() {
    let sandbox = large_project();
    sandbox.json("baseline generate --yes");
    for (tool, list, key) in [
        ("rigor_check", "diagnostics", "path"),
        ("rigor_coverage", "files", "path"),
        ("rigor_sig_gen", "candidates", "path"),
        ("rigor_baseline_drift", "buckets", "file"),
    ] {
        let (mut paths, mut offset) = (Vec::new(), json!(0));
        while !offset.is_null() {
            let mut page = reply(&sandbox, tool, json!({ "offset": offset }));
            assert_has(&page["warnings"], "Pass limit 0 for all");
            paths.extend(column(&page[list], key));
            offset = page["page"]["next_offset"].take();
        }
        assert_eq!(paths, (0..FILES).map(path).collect::<Vec<_>>(), "{tool}");
    }
}

#[test]
fn each_other_reply_fits_and_says_how_to_get_the_rest() {
    let sandbox = large_project();
    for (tool, arguments, advice) in [
        ("rigor_triage", json!({}), "The command prints them all"),
        ("rigor_doctor", json!({}), "The command prints them all"),
        ("rigor_type_of", json!({ "file": path(0), "line": 2, "col": 11 }), "The command prints"),
        ("rigor_coverage", json!({ "expressions": true }), "Pass offset"),
        ("rigor_sig_gen", json!({}), "of 420 files; limit 0 lists all"),
        ("rigor_sig_gen_write", json!({}), "`rigor_sig_gen` lists"),
        ("rigor_sig_gen_write", json!({ "confirm": true }), "`rigor_sig_gen` lists"),
        ("rigor_baseline_generate", json!({}), "`rigor_check` with `no_baseline`"),
        ("rigor_baseline_generate", json!({ "confirm": true }), "The command prints"),
        ("rigor_explain", json!({}), "call.wrong-arity"),
        ("rigor_explain", json!({ "kind": "all" }), "Explain this id for the rest"),
    ] {
        assert_has(&reply(&sandbox, tool, arguments), advice);
    }
    ["init -q", "add .", "commit -qm first"].iter().for_each(|it| sandbox.git("", it));
    std::fs::remove_dir_all(sandbox.path("lib")).unwrap();
    assert_has(&reply(&sandbox, "rigor_baseline_prune", json!({})), "`rigor_baseline_drift` lists");
    let changes = reply(&sandbox, "rigor_check", json!({ "since": "HEAD" }));
    assert_has(&changes["page"]["note"], "of 420 resolved diagnostics; limit 0 lists all");
}

#[test]
fn the_digest_of_a_shortened_plan_applies_all_of_it() {
    let sandbox = large_project();
    let plan = reply(&sandbox, "rigor_sig_gen_write", json!({}))["error"]["plan"].take();
    assert!(plan["omitted"]["files"].as_u64() > Some(0));
    let digest = plan["digest"].as_str().unwrap();
    assert_eq!(
        sandbox.json(&format!("sig-gen --write --plan-digest {digest}"))["file_count"],
        FILES
    );
    assert_eq!(sandbox.run("sig-gen --check").exit, 0);
}

#[test]
fn annotate_fits_however_many_and_long_its_lines_are() {
    let many = format!("x = 1 # {}\n", "w".repeat(50)) + &"1\n".repeat(2000);
    let sandbox = Sandbox::new(&[("many.rb", &many), ("long.rb", &"# é".repeat(20_000))]);
    assert!(text(&sandbox, "rigor_annotate", json!({ "file": "many.rb" })).contains("Pass offset"));
    assert!(
        text(&sandbox, "rigor_annotate", json!({ "file": "long.rb" })).contains("pass limit 1")
    );
}

#[test]
fn one_huge_name_or_value_is_shortened() {
    let name = "a".repeat(50_000);
    let code = format!(":{name}\n1.{name}\n{name}\nclass A\n  def b{name} = 1\nend\n");
    let sandbox = Sandbox::new(&[("a.rb", &code)]);
    for (tool, arguments) in [
        ("rigor_check", json!({})),
        ("rigor_sig_gen", json!({})),
        ("rigor_triage", json!({})),
        ("rigor_coverage", json!({ "expressions": true })),
        ("rigor_type_of", json!({ "file": "a.rb", "line": 1, "col": 1 })),
    ] {
        assert_has(&reply(&sandbox, tool, arguments), "more bytes");
    }
    let whole = sandbox.call("mcp", "rigor_check", json!({ "limit": 1 }));
    assert_has(&whole["structuredContent"], &name);
}

#[test]
fn coordination_replies_fit_and_the_status_has_the_rest() {
    let (sandbox, long) = (Sandbox::new(&[]), "é\"\n".repeat(30_000));
    let scope: Vec<_> = (0..FILES).map(path).collect();
    let register = |id| json!({ "agentId": id, "taskScope": scope });
    let progress = json!({ "agentId": "a", "progressPct": 1, "qualityScore": 90, "summary": long });
    let offer = json!({
        "fromAgentId": "a", "toAgentId": "c", "taskDescription": long, "context": long,
        "filesInScope": scope,
    });
    let answer = |id| json!({ "handoffId": id, "agentId": "c" });
    reply(&sandbox, "rigor_agent_register", register("a"));
    reply(&sandbox, "rigor_checkpoint", progress);
    for (tool, arguments, omitted) in [
        ("rigor_agent_register", register("b"), "/conflicts lists"),
        ("rigor_handoff", offer.clone(), "/context has only its start"),
        ("rigor_handoff", offer, "`rigor_handoff_show` with `full`"),
        ("rigor_agent_status", json!({ "paths": scope }), "Pass `full`"),
        ("rigor_handoff_decline", answer("handoff-1"), "/taskDescription"),
        ("rigor_handoff_accept", answer("handoff-2"), "of 420"),
        ("rigor_handoff_show", json!({ "handoffId": "handoff-2" }), "/context"),
        (
            "rigor_agent_register",
            json!({ "agentId": "c", "taskScope": [] }),
            "/earlierWork/tasks/0",
        ),
        ("rigor_agent_deregister", json!({ "agentId": "b" }), "/releasedScope lists"),
    ] {
        assert_has(&reply(&sandbox, tool, arguments)["omitted"], omitted);
    }
    let status = reply(&sandbox, "rigor_agent_status", json!({}));
    assert_eq!(column(&status["agents"], "agentId"), ["a", "c"]);

    let in_full = |tool, key: &str, id| {
        sandbox.call("mcp", tool, json!({ key: id, "full": true }))["structuredContent"].take()
    };
    assert_eq!(in_full("rigor_handoff_show", "handoffId", "handoff-2")["context"], long);
    let status = in_full("rigor_agent_status", "agentId", "c");
    assert_eq!(column(&status["work"]["tasks"], "context"), [long.as_str()]);
    assert_eq!(status["agents"][1]["taskScope"], json!(scope));

    let note = json!({ "fromAgentId": "c", "toAgentId": "a", "message": "n".repeat(4000) });
    reply(
        &sandbox,
        "rigor_checkpoint",
        json!({ "agentId": "a", "progressPct": 1, "qualityScore": 90, "summary": "" }),
    );
    reply(&sandbox, "rigor_agent_note", note.clone());
    let shortened = reply(&sandbox, "rigor_agent_register", register("a"));
    assert_has(&shortened["omitted"], "/conflicts lists");
    assert_eq!(column(&shortened["inbox"], "message"), [note["message"].clone()]);
}

#[test]
fn a_checkpoint_fits_however_long_its_errors_are() {
    let sandbox = Sandbox::new(&[("a.rb", &format!("1.{}\n", "a".repeat(5000)).repeat(60))]);
    let progress =
        json!({ "progressPct": 1, "qualityScore": 90, "summary": "", "filesChanged": ["a.rb"] });
    let recorded = reply(&sandbox, "rigor_checkpoint", progress);
    assert_eq!(recorded["newErrorCount"], 60);
    assert_has(&recorded["omitted"], "`rigor check` lists all errors");
}
