//! Coordination between real processes.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::thread;

use serde_json::{Value, json};

use crate::sandbox::{CLEAN, Sandbox, assert_has, column, run_in};

const RACERS: usize = 32;

fn checkpoint(agent: &str, score: usize) -> String {
    format!("checkpoint --agent-id {agent} --progress-pct 50 --summary s --quality-score {score}")
}

fn race(sandbox: &Sandbox, command: impl Fn(usize) -> String) -> Vec<Value> {
    thread::scope(|scope| {
        let start = |command: String| scope.spawn(move || sandbox.json(&command));
        let racers: Vec<_> = (0..RACERS).map(command).map(start).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    })
}

#[track_caller]
fn assert_one_wins(results: &[Value], refusal: &str) {
    let count = |code: Value| results.iter().filter(|it| it["error"]["code"] == code).count();
    assert_eq!((count(Value::Null), count(refusal.into())), (1, RACERS - 1), "{results:?}");
}

#[test]
fn racing_processes_lose_nothing_and_have_one_winner() {
    let sandbox = Sandbox::new(&[]);
    let claims =
        race(&sandbox, |n| format!("agent register --agent-id x{n} --task-scope x --exclusive"));
    assert_one_wins(&claims, "scope_conflict");

    race(&sandbox, |n| format!("agent register --agent-id a{n} --task-scope src"));
    let distinct = |results: Vec<Value>, key: &str| {
        results.iter().map(|it| it[key].to_string()).collect::<BTreeSet<_>>().len()
    };
    assert_eq!(distinct(race(&sandbox, |n| checkpoint("a0", n)), "number"), RACERS);
    let offer = |n| format!("handoff --from-agent-id a{n} --to-agent-id b --task-description t");
    assert_eq!(distinct(race(&sandbox, offer), "handoffId"), RACERS);
    let accept = |_| "handoff accept --handoff-id handoff-1 --agent-id b".to_owned();
    assert_one_wins(&race(&sandbox, accept), "handoff_answered");

    let status = sandbox.json("agent status");
    assert_eq!(status["activeAgents"], RACERS + 2);
    assert_eq!(status["agents"][0]["checkpoints"], RACERS);
    assert_eq!(status["handoffs"].as_array().unwrap().len(), RACERS - 1);
}

#[test]
fn a_writer_killed_in_mid_write_loses_no_acknowledged_record() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("agent register --agent-id a --task-scope src");
    let journal = sandbox.path(".rigor/coordination.db-journal");
    let request = |id, method, params| json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
    let client = json!({ "name": "test", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    let arguments = json!({ "agentId": "a", "progressPct": 1, "qualityScore": 90, "summary": "x".repeat(100_000) });
    let call = json!({ "name": "rigor_checkpoint", "arguments": arguments });

    let mut interrupted = 0;
    for _ in 0..200 {
        let mut server = Command::new(env!("CARGO_BIN_EXE_rigor"));
        server
            .arg("mcp")
            .current_dir(sandbox.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = server.spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut ask = |request: Value| {
            writeln!(input, "{request}").unwrap();
            replies.next().unwrap().unwrap().parse::<Value>().unwrap()
        };
        ask(request(0, "initialize", hello.clone()));
        let reply = ask(request(1, "tools/call", call.clone()));
        let acknowledged = reply["result"]["structuredContent"]["number"].as_u64().unwrap();

        writeln!(input, "{}", request(2, "tools/call", call.clone())).unwrap();
        let last_reply = thread::spawn(move || replies.next());
        while !journal.exists() && !last_reply.is_finished() {}
        server.kill().unwrap();
        server.wait().unwrap();
        interrupted += usize::from(journal.exists());

        let stored = sandbox.json("agent status")["agents"][0]["checkpoints"].as_u64().unwrap();
        assert!((acknowledged..=acknowledged + 1).contains(&stored), "{stored} of {acknowledged}");
        if interrupted == 3 {
            return;
        }
    }
    panic!("only {interrupted} kills came in mid-write");
}

#[test]
fn tools_and_commands_give_the_same_results() {
    let (by_tool, by_command) = (Sandbox::new(&[]), Sandbox::new(&[]));
    let offer = (
        "handoff --from-agent-id a --to-agent-id b --task-description t --files-in-scope x.c y.c",
        "rigour_handoff",
        json!({ "fromAgentId": "a", "toAgentId": "b", "taskDescription": "t", "filesInScope": ["x.c", "y.c"] }),
    );
    let answer = |number| json!({ "handoffId": format!("handoff-{number}"), "agentId": "b" });
    for (command, tool, mut arguments) in [
        (
            "agent register --agent-id a --task-scope *.c",
            "rigor_agent_register",
            json!({ "agentId": "a", "taskScope": ["*.c"] }),
        ),
        (
            &*checkpoint("a", 70),
            "rigour_checkpoint",
            json!({ "agentId": "a", "progressPct": 50, "summary": "s", "qualityScore": 70 }),
        ),
        offer.clone(),
        offer.clone(),
        offer,
        (
            "handoff cancel --handoff-id handoff-3 --agent-id a --reason r",
            "rigor_handoff_cancel",
            json!({ "handoffId": "handoff-3", "agentId": "a", "reason": "r" }),
        ),
        (
            "handoff show --handoff-id handoff-3",
            "rigor_handoff_show",
            json!({ "handoffId": "handoff-3" }),
        ),
        (
            "agent note --from-agent-id a --to-agent-id b --message m",
            "rigor_agent_note",
            json!({ "fromAgentId": "a", "toAgentId": "b", "message": "m" }),
        ),
        ("handoff decline --handoff-id handoff-1 --agent-id b", "rigor_handoff_decline", answer(1)),
        ("handoff accept --handoff-id handoff-2 --agent-id b", "rigour_handoff_accept", answer(2)),
        ("agent deregister --agent-id a", "rigour_agent_deregister", json!({ "agentId": "a" })),
    ] {
        arguments["cwd"] = json!(by_tool.path(""));
        let result = Sandbox::new(&[]).call("mcp --root /", tool, arguments);
        assert_eq!(result["structuredContent"], by_command.json(command), "{result}");
    }
}

#[test]
fn worktrees_share_a_store_and_a_hook_checks_the_staged_files() {
    let sandbox = Sandbox::new(&[("main/lib/a.rb", CLEAN), ("main/doc/a.md", "")]);
    for command in ["init", "add .", "commit -m first", "worktree add ../side"] {
        sandbox.git("main", command);
    }
    let (main, side) = (sandbox.path("main"), sandbox.path("side"));
    run_in(&main, "agent register --agent-id a --task-scope lib", "");
    run_in(&side.join("doc"), "agent register --agent-id b --task-scope .", "");
    assert!(main.join(".git/rigor/coordination.db").is_file());

    sandbox.write("side/doc/é.md", "");
    sandbox.git("side", "add .");
    assert_eq!(run_in(&side, "agent status --staged b", "").exit, 0);
    sandbox.git("side", "mv lib/a.rb doc/a.rb");
    let refused = run_in(&side, "agent status --staged b", "");
    assert_eq!(refused.exit, 1);
    assert!(refused.stdout.ends_with("PATH      HELD BY\nlib/a.rb  a\n"), "{refused:?}");
}

#[test]
fn a_namesake_in_another_worktree_takes_nothing_over() {
    let sandbox = Sandbox::new(&[("main/lib/a.rb", CLEAN)]);
    for command in
        ["init", "add .", "commit -m first", "worktree add ../one", "worktree add ../two"]
    {
        sandbox.git("main", command);
    }
    let register = |cwd| format!("agent register --agent-id a --task-scope doc/ --cwd {cwd}");
    sandbox.run("agent register --agent-id a --task-scope lib --exclusive --cwd one");
    sandbox.run("agent register --agent-id b --task-scope --cwd main");
    sandbox.run("handoff --from-agent-id b --to-agent-id a --task-description t --cwd main");
    let accept = "handoff accept --handoff-id handoff-1 --agent-id a --cwd two".to_owned();
    for command in [register("main"), register("two"), accept] {
        let error = sandbox.error(&command);
        assert_eq!(error["code"], "agent_id_in_use");
        assert_has(&error["message"], "the worktree `one`");
    }
    let status = sandbox.json("agent status --cwd main");
    assert_eq!(status["agents"][0]["taskScope"], json!(["lib/**"]));

    sandbox.git("main", "worktree move ../one ../moved");
    assert_eq!(sandbox.run(&register("moved")).exit, 0);
    sandbox.git("main", "worktree remove ../moved");
    assert_eq!(sandbox.run(&register("main")).exit, 0);
    assert_has(&sandbox.error(&register("two"))["message"], "the main worktree");
    sandbox.run("agent deregister --agent-id a --cwd two");
    assert_eq!(sandbox.run(&register("two")).exit, 0);
}

#[test]
fn status_is_a_table_and_thresholds_can_be_set() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("agent register --agent-id 名 --task-scope src/ --exclusive --lease-seconds 6059");
    let codes = |score, options| {
        column(&sandbox.json(&(checkpoint("名", score) + options))["warnings"], "code")
    };
    assert_eq!(codes(100, ""), [""; 0]);
    assert_eq!(codes(90, " --quality-threshold 95"), ["quality_below_threshold"]);
    assert_eq!(codes(92, " --drift-threshold 2"), ["drift"]);
    assert_eq!(
        sandbox.run("agent status").stdout,
        "AGENT  BRANCH  WORKTREE  PROGRESS  QUALITY  CHECKPOINTS  LEASE    SCOPE               SUMMARY\n\
         名     -       -         50%       █▇▇ 92   3            100 min  src/** (exclusive)  s\n"
    );
}

#[test]
fn an_agent_may_hold_nothing_and_a_text_may_start_with_a_hyphen() {
    let sandbox = Sandbox::new(&[]);
    let arguments = json!({ "agentId": "reviewer", "taskScope": [] });
    let result = sandbox.call("mcp", "rigor_agent_register", arguments);
    assert_eq!(result["structuredContent"]["taskScope"], json!([]), "{result}");
    let offer =
        "handoff --from-agent-id reviewer --to-agent-id b --task-description -x --context -y";
    let handoff = sandbox.json(offer);
    assert_eq!([&handoff["taskDescription"], &handoff["context"]], ["-x", "-y"]);
}
