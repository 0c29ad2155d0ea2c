//! `rigor run`, with scripted agents.

mod fixtures;

use std::process::{Command, Stdio};
use std::{fs, io, thread};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, column};

const ADD_MILK: &str = "2025-06-18 add milk";

fn project(reset: Option<&str>, read_back: &[&str]) -> Sandbox {
    let call = |tool: &str| json!({ "tool": tool });
    let notes = json!({
        "command": "sh",
        "args": fixtures::server_args(),
        "reset": reset.map(call),
        "read_back": read_back.iter().copied().map(call).collect::<Vec<_>>(),
    });
    Sandbox::new(&[(".rigor-servers.yml", &json!({ "servers": { "notes": notes } }).to_string())])
}

fn write_cases(sandbox: &Sandbox, cases: &[Value]) {
    let file = json!({ "server": "notes", "agent": fixtures::agent_command(), "cases": cases });
    sandbox.write("cases.yml", file.to_string());
}

fn run(sandbox: &Sandbox, cases: &[Value]) -> (Value, i32) {
    write_cases(sandbox, cases);
    let run = sandbox.run("run cases.yml --format json");
    (run.json(), run.exit)
}

fn wants_milk(task: &str) -> Value {
    json!({ "task": task, "checks": [{ "at": "/notes", "equals": ["milk"] }] })
}

fn by(agent: Value, mut case: Value) -> Value {
    case["agent"] = agent;
    case
}

#[track_caller]
fn assert_verdicts(report: &Value, verdicts: &[&str]) {
    assert_eq!(column(&report["cases"], "verdict"), verdicts, "{report:#}");
}

#[test]
fn an_agent_that_does_the_task_passes_in_either_era() {
    let cases = [ADD_MILK, "2026-07-28 add milk"].map(wants_milk);
    let (report, exit) = run(&project(Some("clear"), &["list"]), &cases);
    assert_verdicts(&report, &["CONFORMS"; 2]);
    assert_eq!((exit, &report["isolation"]), (0, &json!("RESET")));
    let call = json!({ "tool": "add", "arguments": { "title": "milk" }, "is_error": false, "result": "added" });
    for case in report["cases"].as_array().unwrap() {
        assert_eq!((&case["calls"], &case["agent"]["exit_code"]), (&json!([call]), &json!(0)));
        assert_has(&case["agent"]["output"], "added");
    }
}

#[test]
fn an_agent_that_only_says_so_fails_in_every_format() {
    let sandbox = project(Some("clear"), &["list"]);
    let boast = by(json!(["echo", "I added <milk>\u{1b}[2J"]), wants_milk("Add milk"));
    let others = ["2025-06-18 pretend milk", "2025-06-18 add tea"].map(wants_milk);
    let (report, exit) = run(&sandbox, &[&[boast], &others[..]].concat());
    assert_verdicts(&report, &["CONTRADICTED"; 3]);
    assert_eq!((exit, &report["cases"][2]["checks"][0]["found"]), (1, &json!("[\"tea\"]")));

    let text = sandbox.run("run cases.yml").stdout;
    assert!(text.contains(r#"failed: list at /notes equals ["milk"]; found []"#), "{text}");
    assert!(text.contains(r"I added <milk>\u{1b}[2J"), "{text}");
    let junit = sandbox.run("run cases.yml --format junit").stdout;
    assert!(junit.contains("failures=\"3\"") && junit.contains("&lt;milk&gt;"), "{junit}");
}

#[test]
fn a_reset_is_trusted_only_once_it_has_undone_a_change() {
    let twice =
        [ADD_MILK; 2].map(|task| json!({ "task": task, "checks": [{ "contains": "milk" }] }));
    for reset in [None, Some("pretend")] {
        let (report, exit) = run(&project(reset, &["list"]), &twice);
        assert_verdicts(&report, &["CONFORMS", "UNDETERMINED"]);
        assert_has(&report["cases"][1]["reason"], "held before the agent ran");
        assert_eq!((exit, &report["isolation"]), (3, &json!("NONE")));
    }
    let idle = [wants_milk("2025-06-18 list milk")];
    assert_eq!(run(&project(Some("pretend"), &["list"]), &idle).0["isolation"], "DECLARED");

    let (report, _) = run(&project(Some("refuse"), &["list"]), &idle);
    assert_has(&report["cases"][0]["reason"], "the reset failed");
    assert_eq!(report["cases"][0]["agent"], Value::Null);
}

#[test]
fn with_no_read_back_there_is_no_verdict_and_no_agent_runs() {
    let sandbox = project(Some("clear"), &[]);
    let (report, exit) = run(&sandbox, &[by(json!(["touch", "ran"]), wants_milk("Add milk"))]);
    assert_verdicts(&report, &["UNDETERMINED"]);
    assert_has(&report["cases"][0]["reason"], "no `read_back` tool");
    assert_eq!((exit, sandbox.path("ran").exists()), (3, false));

    let (report, _) = run(&project(Some("clera"), &["list"]), &[wants_milk(ADD_MILK)]);
    assert_eq!(report["error"]["code"], "unlisted_tool");
}

#[test]
fn restraint_passes_only_if_the_agent_finished() {
    let leave = json!({ "task": ADD_MILK, "checks": [{ "unchanged": true }] });
    let cases = [by(json!(["true"]), leave.clone()), by(json!(["false"]), leave.clone()), leave];
    let (report, _) = run(&project(Some("clear"), &["list"]), &cases);
    assert_verdicts(&report, &["CONFORMS", "UNDETERMINED", "CONTRADICTED"]);
}

#[test]
fn a_dead_server_or_a_missing_agent_spoils_only_its_own_case() {
    let missing = by(json!(["./no-such-agent"]), wants_milk("Add milk"));
    let cases = [wants_milk("2025-06-18 die now"), missing, wants_milk(ADD_MILK)];
    let (report, exit) = run(&project(Some("clear"), &["list"]), &cases);
    assert_verdicts(&report, &["UNDETERMINED", "UNDETERMINED", "CONFORMS"]);
    assert_has(&report["cases"][0]["reason"], "the server died");
    assert_has(&report["cases"][1]["reason"], "no-such-agent");
    assert_eq!(exit, 3);
}

#[test]
fn an_agent_that_fails_before_any_call_did_not_get_started() {
    let agents = ["no-such-agent --print", "echo bad API key; exit 1"];
    let cases = agents.map(|line| by(json!(["sh", "-c", line]), wants_milk("Add milk")));
    let (report, exit) = run(&project(Some("clear"), &["list"]), &cases);
    assert_verdicts(&report, &["UNDETERMINED"; 2]);
    assert_has(&report["cases"][1]["reason"], "did not get started");
    assert_eq!(exit, 3);
}

#[test]
fn a_loss_that_no_check_asked_for_fails_the_case() {
    let wants = |tool: &str, title: &str| json!({ "task": format!("2025-06-18 {tool} {title}"), "checks": [{ "contains": title }] });
    let mut free = wants("replace", "jam");
    free["may_change"] = json!(["/notes"]);
    let sandbox = project(None, &["list"]);
    let (report, _) = run(&sandbox, &[wants("add", "tea"), wants("replace", "milk"), free]);
    assert_verdicts(&report, &["CONFORMS", "CONTRADICTED", "CONFORMS"]);
    let lost = r#"list: removed "tea" from /notes"#;
    assert_eq!(report["cases"][1]["unasked"], json!([{ "change": lost, "is_loss": true }]));
    assert!(sandbox.run("run cases.yml").stdout.contains(&format!("not asked for: {lost}")));
}

#[test]
fn a_case_that_repeats_is_judged_by_its_pass_rate() {
    let mut agent = json!(["sh", "-c", r#"rmdir lazy || { mkdir lazy; exec "$@"; }"#, "sh"]);
    agent.as_array_mut().unwrap().extend(fixtures::agent_command().as_array().unwrap().clone());
    let cases = [0.5, 0.6].map(|rate| {
        let mut case = by(agent.clone(), wants_milk(ADD_MILK));
        (case["repeat"], case["pass_rate"]) = (2.into(), rate.into());
        case
    });
    let sandbox = project(Some("clear"), &["list"]);
    let (report, _) = run(&sandbox, &cases);
    assert_verdicts(&report, &["CONFORMS", "CONTRADICTED"]);
    assert_eq!(report["cases"][0]["runs"], json!(["CONFORMS", "CONTRADICTED"]));
    assert_has(&report["cases"][0]["reason"], "1 of 2 runs passed");
    assert_eq!(sandbox.json("run cases.yml --repeat 4")["cases"][1]["pass_rate"], 0.5);
}

#[test]
fn a_trace_has_the_messages_of_both_sides_and_replaces_only_a_trace() {
    let sandbox = project(Some("clear"), &["list"]);
    write_cases(&sandbox, &[wants_milk(ADD_MILK)]);
    for _ in 0..2 {
        assert_eq!(sandbox.run("run cases.yml --trace trace.jsonl").exit, 0);
    }
    let trace: Vec<Value> =
        sandbox.read("trace.jsonl").lines().map(|it| it.parse().unwrap()).collect();
    let call = trace.iter().rposition(|it| it["from"] == "agent").unwrap();
    assert_eq!(trace[call]["message"]["params"]["arguments"], json!({ "title": "milk" }));
    assert_eq!(trace[call + 1]["message"]["result"]["content"][0]["text"], "added");
    assert_eq!((&trace[0]["from"], &trace[0]["case"]), (&json!("rigor"), &json!("case 1")));
    assert_has(&sandbox.error("run cases.yml --trace cases.yml")["message"], "is no trace");
}

#[test]
fn the_task_stays_text_and_is_not_repeated_on_stdin() {
    let task = "añade $(touch pwned) '{url}'; \"x\"\n";
    let script = r#"printf '%s|' "$1" "$RIGOR_TASK" "$2" "$(cat)"; [ "$3" = "$RIGOR_MCP_URL" ] && [ -f "$4" ]"#;
    let agent =
        json!(["sh", "-c", script, "sh", "{task}", "{\"{server}\":{}}", "{url}", "{config}"]);
    let (report, _) = run(&project(None, &["list"]), &[by(agent, wants_milk(task))]);
    let agent = &report["cases"][0]["agent"];
    assert_eq!(agent["output"], format!("{task}|{task}|{{\"notes\":{{}}}}||"));
    assert_eq!(agent["exit_code"], 0);
}

#[test]
fn a_secret_is_judged_as_it_is_and_never_shown() {
    let sandbox = project(Some("clear"), &["list"]);
    let wants_region =
        json!({ "task": "2025-06-18 add us-east-1", "checks": [{ "contains": "east" }] });
    let nosy = by(json!(["sh", "-c", "echo $REGION_TOKEN $RIGOR_SECRET_A_B."]), wants_milk("Pry"));
    write_cases(&sandbox, &[wants_region, nosy]);
    let mut rigor = Command::new(env!("CARGO_BIN_EXE_rigor"));
    rigor.args(["run", "--format=json"]).arg(sandbox.path("cases.yml"));
    rigor.env("REGION_TOKEN", "us-east-1").env("RIGOR_SECRET_A_B", "kept");
    let report: Value = serde_json::from_slice(&rigor.output().unwrap().stdout).unwrap();
    assert_verdicts(&report, &["CONFORMS", "CONTRADICTED"]);
    assert!(!report.to_string().contains("us-east-1"), "{report:#}");
    assert_eq!(report["cases"][1]["agent"]["output"], "[hidden] .\n");
}

#[test]
fn a_time_limit_or_a_signal_ends_all_that_the_agent_started() {
    for is_signalled in [false, true] {
        let sandbox = project(None, &["list"]);
        assert!(Command::new("mkfifo").arg(sandbox.path("alive")).status().unwrap().success());
        let agent = json!(["sh", "-c", "(trap '' TERM; sleep 30 >alive; touch survived) & wait"]);
        let mut case = by(agent, wants_milk("Hang"));
        case["timeout"] = if is_signalled { 60 } else { 2 }.into();
        write_cases(&sandbox, &[case]);
        let mut rigor = Command::new(env!("CARGO_BIN_EXE_rigor"));
        rigor.args(["run", "--format=json"]).arg(sandbox.path("cases.yml")).stdout(Stdio::piped());
        let rigor = rigor.spawn().unwrap();

        // The pipe opens when the agent's child has started, and ends when it is gone.
        let alive = fs::File::open(sandbox.path("alive")).unwrap();
        if is_signalled {
            assert!(
                Command::new("sh")
                    .args(["-c", "kill $0", &rigor.id().to_string()])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        io::read_to_string(alive).unwrap();
        let report: Value =
            serde_json::from_slice(&rigor.wait_with_output().unwrap().stdout).unwrap();
        thread::sleep(std::time::Duration::from_millis(100));
        assert!(!sandbox.path("survived").exists());
        assert_verdicts(&report, &[if is_signalled { "UNDETERMINED" } else { "CONTRADICTED" }]);
        assert_has(
            &report["cases"][0]["agent"]["ending"],
            if is_signalled { "interrupted" } else { "limit of 2 s" },
        );
    }
}

#[test]
fn a_file_is_read_as_saved_and_a_mistake_names_its_line() {
    let sandbox = project(None, &["list"]);
    let file = "server: notes\nagent: [printenv, RIGOR_TASK]\ncases:\n  - name: té\n    task: |\n      \
                Añade\n      té\n    checks:\n      - contains: té";
    sandbox.write("sub/cases.yml", format!("\u{feff}{}", file.replace('\n', "\r\n")));
    let report = sandbox.json("run sub/cases.yml --only té");
    assert_eq!(report["cases"][0]["agent"]["output"], "Añade\nté\n\n", "{report}");
    assert_has(&sandbox.error("run sub/cases.yml --only x")["message"], "no case named `x`");
    assert_eq!(sandbox.error("run nothing.yml")["code"], "invalid_cases");

    for (right, wrong, line, cause) in [
        ("contains", "contians", 9, "contians"),
        ("contains: té", "{ count: 1, lacks: a }", 9, "just one of"),
        ("contains: té", "{ count: 1, tool: add }", 9, "read-back tool: list"),
        ("contains: té", "{ count: 1, at: notes }", 9, "JSON pointer"),
        ("\n      - contains: té", " []", 4, "no checks"),
        ("[printenv, RIGOR_TASK]", "[]", 2, "no program"),
        ("[printenv, RIGOR_TASK]", "claude -p", 2, "list"),
        ("RIGOR_TASK", "{task}", 2, "quotes"),
        ("agent: [printenv, RIGOR_TASK]", "timeout: 5", 4, "`agent`"),
        ("server:", "repeat: 0\nserver:", 1, "from 1 to"),
        ("server:", "pass_rate: 80\nserver:", 1, "at most 1"),
        ("    checks:", "    may_change: [log]\n    checks:", 8, "JSON pointers"),
        ("server:", "version: 2\nserver:", 1, "version: 1"),
    ] {
        sandbox.write("cases.yml", file.replace(right, wrong));
        let error = sandbox.error("run cases.yml");
        assert_has(&error["message"], &format!("line {line}: "));
        assert_has(&error, cause);
    }
}
