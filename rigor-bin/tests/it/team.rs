//! What a team of agents is told, and what it gets back after one of them stops.

use std::thread;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, column};

const CHECKPOINT: &str = "checkpoint --progress-pct 40 --quality-score 90";

#[test]
fn each_reply_carries_the_inbox() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("agent register --agent-id a --task-scope src/");
    sandbox.run("agent register --agent-id b --task-scope");
    for _ in 0..3 {
        sandbox.run("handoff --from-agent-id b --to-agent-id a --task-description t");
    }
    for command in [
        "agent register --agent-id a --task-scope src/",
        &format!("{CHECKPOINT} --agent-id a --summary s"),
        "handoff --from-agent-id a --to-agent-id b --task-description t",
        "handoff cancel --handoff-id handoff-4 --agent-id a",
        "handoff accept --handoff-id handoff-1 --agent-id a",
        "handoff decline --handoff-id handoff-2 --agent-id a --reason Busy",
        "agent note --from-agent-id a --to-agent-id c --message m",
        "agent deregister --agent-id a",
    ] {
        sandbox.run("agent note --from-agent-id b --to-agent-id a --message Hello");
        let seen = sandbox.json("agent status --agent-id a");
        for reply in [seen, sandbox.json(command)] {
            let inbox = reply["inbox"].as_array().expect(command);
            let [.., handoff, note] = &inbox[..] else { panic!("{command}: {reply}") };
            assert_eq!(handoff["handoffId"], "handoff-3", "{command}");
            assert_eq!(*note, json!({ "kind": "note", "fromAgentId": "b", "message": "Hello" }));
        }
    }
    let shown = sandbox.run("handoff show --handoff-id handoff-2").stdout;
    assert_eq!(shown, "handoff-2 from b to a is declined.\nReason: Busy\nFiles: none\n\nt\n");
}

#[test]
fn a_successor_is_told_all_that_it_needs() {
    let sandbox = Sandbox::new(&[]);
    sandbox
        .run("agent register --agent-id a --task-scope src/ --task-description VAT --context EU");
    sandbox.run(&format!("{CHECKPOINT} --agent-id a --summary Rates"));
    sandbox.run("handoff --from-agent-id a --to-agent-id c --task-description Test");
    sandbox.run("handoff decline --handoff-id handoff-1 --agent-id c --reason Busy");
    let succeed = "agent register --agent-id b --succeeds a --task-scope";
    assert_eq!(sandbox.error(succeed)["code"], "agent_still_active");

    sandbox.run("agent deregister --agent-id a");
    assert_eq!(
        sandbox.run(succeed).stdout,
        "b holds src/**. 1 agent active.\n\n\
         Task from a:\n  VAT\n  EU\n\n\
         Checkpoints so far, the newest first:\n  a at 40%: Rates\n\n\
         Inbox:\n  c declined handoff-1: Busy\n"
    );
}

#[test]
fn a_claim_waits_until_it_is_free_or_its_time_is_up() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("agent register --agent-id a --task-scope db/ --exclusive");
    let claim =
        |seconds| format!("agent register --agent-id b --task-scope db/ --wait-seconds {seconds}");
    thread::scope(|scope| {
        let patient = scope.spawn(|| sandbox.json(&claim(600)));
        assert_eq!(sandbox.error(&claim(1))["code"], "scope_conflict");
        assert!(!patient.is_finished());
        sandbox.run("agent deregister --agent-id a");
        assert_eq!(patient.join().unwrap()["taskScope"], json!(["db/**"]));
    });
}

fn two_worktrees() -> Sandbox {
    let sandbox = Sandbox::new(&[("main/lib/a.rb", ""), ("main/doc/a.md", ""), ("main/b.md", "")]);
    for command in ["init -b trunk", "add .", "commit -m first", "worktree add ../side -b docs"] {
        sandbox.git("main", command);
    }
    sandbox.run("agent register --agent-id a --task-scope lib --cwd main");
    sandbox.run("agent register --agent-id b --task-scope doc --cwd side");
    sandbox
}

#[test]
fn the_status_shows_where_each_agent_works() {
    let sandbox = two_worktrees();
    sandbox.run(&format!("{CHECKPOINT} --agent-id b --summary {} --cwd side", "é".repeat(70)));
    let agents = &sandbox.json("agent status --cwd side")["agents"];
    assert_eq!(column(agents, "branch"), ["trunk", "docs"]);
    assert_eq!(agents[1]["worktree"], json!(sandbox.path("side").canonicalize().unwrap()));
    let table = sandbox.run("agent status --cwd main").stdout.into();
    assert_has(&table, "\nb      docs    side      40%");
    assert_has(&table, &format!("doc/**  {}…\n", "é".repeat(60)));
}

#[test]
fn the_staged_check_lets_a_merge_through_and_nothing_with_it() {
    let sandbox = two_worktrees();
    for (folder, file) in [("main", "main/lib/a.rb"), ("side", "side/doc/a.md")] {
        sandbox.write(file, "# changed\n");
        sandbox.git(folder, "commit -am second");
    }
    sandbox.git("side", "merge --no-commit trunk");
    assert_eq!(sandbox.run("agent status --staged b --cwd side").exit, 0);

    sandbox.write("side/b.md", "slipped in");
    sandbox.git("side", "add .");
    let staged = &sandbox.json("agent status --staged b --cwd side")["staged"];
    assert_eq!(column(&staged["outsideScope"], "path"), ["b.md"]);
}
