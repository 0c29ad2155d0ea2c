//! `hook`, by the events of Claude Code.

mod clients;
mod install;

use serde_json::{Value, json};

use crate::sandbox::{CLEAN, Sandbox, TYPO, assert_has, run_in};

const CART: &str = "class Cart\n  def total(tax) = tax\nend\n";
/// It breaks the call in `lib/shop.rb`.
const CHANGED_CART: &str = "class Cart\n  def total = 1\nend\n";

fn project() -> Sandbox {
    let sandbox = Sandbox::new(&[
        (".gitignore", ".cache\n"),
        ("lib/cart.rb", CART),
        ("lib/shop.rb", "Cart.new.total(2)\n"),
        ("lib/old.rb", TYPO),
    ]);
    ["init -q", "add .", "commit -qm start"].iter().for_each(|it| sandbox.git("", it));
    sandbox
}

struct Agent<'a> {
    sandbox: &'a Sandbox,
    /// The keys that each of its events has.
    identity: Value,
}

impl<'a> Agent<'a> {
    fn new(sandbox: &'a Sandbox, session: &str) -> Self {
        Self { sandbox, identity: json!({ "session_id": session, "cwd": sandbox.path("") }) }
    }

    /// The answer, or null for none.
    fn send(&self, name: &str, mut event: Value) -> Value {
        event["hook_event_name"] = name.into();
        event.as_object_mut().unwrap().extend(self.identity.as_object().unwrap().clone());
        let run = run_in(&self.sandbox.path(""), "hook claude-code", event.to_string());
        assert_eq!(run.exit, 0, "{run:?}");
        if run.stdout.is_empty() { Value::Null } else { run.json() }
    }

    /// The refusal of a call, or else the answer once it has done its `work`.
    fn call(&self, tool: &str, input: Value, work: impl FnOnce()) -> Value {
        let event = json!({ "tool_name": tool, "tool_input": input });
        match self.send("PreToolUse", event.clone()) {
            Value::Null => work(),
            answer => return answer,
        }
        self.send("PostToolUse", event)
    }

    fn write(&self, path: &str, text: &str) -> Value {
        let input = json!({ "file_path": self.sandbox.path(path) });
        self.call("Write", input, || self.sandbox.write(path, text))
    }

    fn shell(&self, work: impl FnOnce()) -> Value {
        self.call("Bash", json!({ "command": "make" }), work)
    }

    fn stop(&self) -> Value {
        self.send("Stop", json!({ "stop_hook_active": false }))
    }
}

fn claim(sandbox: &Sandbox, id: &str, scope: &str) {
    let run =
        sandbox.run(&format!("agent register --agent-id {id} --task-scope {scope} --exclusive"));
    assert_eq!(run.exit, 0, "{run:?}");
}

fn is_refusal(answer: &Value) -> bool {
    answer["hookSpecificOutput"]["permissionDecision"] == "deny"
}

#[test]
fn an_edit_hears_what_it_broke_elsewhere_and_only_that() {
    let sandbox = project();
    let agent = Agent::new(&sandbox, "a");
    let told = agent.write("lib/cart.rb", CHANGED_CART)["hookSpecificOutput"].take();
    assert_eq!(told["hookEventName"], "PostToolUse");
    assert_has(
        &told["additionalContext"],
        "1 problem that this edit introduced:\nlib/shop.rb:1:10: error[call.wrong-arity]",
    );
    assert_eq!(agent.write("lib/cart.rb", &format!("# A cart.\n{CHANGED_CART}")), Value::Null);
    assert_eq!(
        agent.write("lib/old.rb", &format!("\u{feff}{CLEAN}{TYPO}").replace('\n', "\r\n")),
        Value::Null
    );
    assert_has(&agent.write("lib/né w.rb", TYPO), "lib/né w.rb:1:5");
    assert_eq!(agent.write("README.md", TYPO), Value::Null);
}

#[test]
fn a_file_that_the_config_excludes_is_not_reported() {
    let sandbox = project();
    sandbox.write(".rigor.yml", "exclude: [generated]\n");
    assert_eq!(Agent::new(&sandbox, "a").write("generated/a.rb", TYPO), Value::Null);
}

#[test]
fn a_loose_file_is_checked_alone() {
    let sandbox = Sandbox::new(&[("a.rb", CLEAN), ("b.rb", TYPO)]);
    assert_has(&Agent::new(&sandbox, "a").write("a.rb", TYPO), "1 problem");
}

#[test]
fn mending_the_syntax_does_not_make_old_errors_new() {
    let sandbox = project();
    let agent = Agent::new(&sandbox, "a");
    assert_has(&agent.write("lib/old.rb", &format!("{TYPO}def a(\n")), "error[syntax]");
    assert_eq!(agent.write("lib/old.rb", &format!("{TYPO}def a; end\n")), Value::Null);
}

#[test]
fn a_long_list_is_cut() {
    let sandbox = project();
    let told = Agent::new(&sandbox, "a").write("lib/new.rb", &TYPO.repeat(23));
    assert_has(&told, "… and 3 more");
}

#[test]
fn a_shell_command_is_followed_through_git() {
    let sandbox = project();
    let agent = Agent::new(&sandbox, "a");
    sandbox.write("lib/draft.rb", TYPO);
    assert_eq!(agent.shell(|| ()), Value::Null);
    let told = agent.shell(|| sandbox.write("lib/cart.rb", CHANGED_CART));
    assert_has(&told, "1 problem");
    assert_eq!(agent.shell(|| sandbox.git("", "checkout -q lib/cart.rb")), Value::Null);
    assert_has(&agent.shell(|| sandbox.git("", "rm -q lib/cart.rb")), "lib/shop.rb:1:1");

    let pull = || {
        sandbox.write("lib/theirs.rb", TYPO);
        ["add lib/theirs.rb", "commit -qm theirs"].iter().for_each(|it| sandbox.git("", it));
    };
    assert_eq!(agent.shell(pull), Value::Null);
}

#[test]
fn its_own_errors_are_put_to_an_agent_once_before_it_stops() {
    let sandbox = project();
    let (agent, other) = (Agent::new(&sandbox, "a"), Agent::new(&sandbox, "b"));
    assert_eq!(agent.stop(), Value::Null);
    agent.write("lib/cart.rb", CHANGED_CART);
    agent.write("lib/cart.rb", &format!("{CHANGED_CART}\n"));
    agent.write("lib/mended.rb", TYPO);
    agent.write("lib/mended.rb", CLEAN);
    other.write("lib/theirs.rb", TYPO);

    assert_eq!(agent.send("Stop", json!({ "stop_hook_active": true })), Value::Null);
    let answer = agent.stop();
    assert_eq!(answer["decision"], "block");
    assert_has(&answer["reason"], "1 error that your edits introduced:\nlib/shop.rb:1:10");
    assert_eq!(agent.stop(), Value::Null);
    assert_has(&other.stop()["reason"], "lib/theirs.rb");
}

#[test]
fn an_exclusive_claim_refuses_everyone_but_its_holder() {
    let sandbox = project();
    let (holder, other) = (Agent::new(&sandbox, "a"), Agent::new(&sandbox, "b"));
    let register = || claim(&sandbox, "cart", "db/");
    holder.call(
        "mcp__plugin_rigor_rigor__rigor_agent_register",
        json!({ "agentId": "cart" }),
        register,
    );
    sandbox.run("agent register --agent-id shared --task-scope lib/");

    let refusal = other.write("db/seeds.sql", "");
    assert!(is_refusal(&refusal) && !sandbox.path("db/seeds.sql").exists());
    assert_has(&refusal, "`cart` holds db/seeds.sql exclusively");
    assert_eq!(holder.write("db/seeds.sql", ""), Value::Null);
    assert_eq!(other.write("lib/notes.md", ""), Value::Null);
    let read = json!({ "file_path": sandbox.path("db/seeds.sql") });
    assert_eq!(other.call("Read", read, || ()), Value::Null);

    sandbox.run("agent deregister --agent-id cart");
    assert_eq!(other.write("db/seeds.sql", ""), Value::Null);
}

#[test]
fn an_agent_is_known_by_its_commands_and_a_subagent_by_its_parent() {
    let sandbox = project();
    claim(&sandbox, "cart", "db/");
    let (agent, mut helper) = (Agent::new(&sandbox, "a"), Agent::new(&sandbox, "a"));
    helper.identity["agent_id"] = "helper".into();
    let run = |agent: &Agent, line: &str| agent.call("Bash", json!({ "command": line }), || ());

    run(&agent, "rigor agent deregister --agent-id cart --help");
    assert!(is_refusal(&agent.write("db/a", "")));
    run(&agent, "cd . && rigor checkpoint --agent-id='cart' --progress-pct 5");
    assert_eq!([agent.write("db/a", ""), helper.write("db/a", "")], [Value::Null, Value::Null]);
    run(&helper, "rigor agent register --agent-id tax --task-scope tax/");
    assert!(is_refusal(&helper.write("db/a", "")));

    let event = json!({ "hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": { "file_path": "db/a" } });
    let answer = |words| run_in(&sandbox.path(""), words, event.to_string()).stdout;
    assert!(answer("hook claude-code").contains("deny"));
    assert_eq!(answer("hook claude-code --agent-id cart"), "");
}

#[test]
fn a_claim_holds_in_every_worktree() {
    let sandbox = project();
    claim(&sandbox, "cart", "lib/cart.rb");
    sandbox.git("", "worktree add -q .cache/tree");
    assert!(is_refusal(&Agent::new(&sandbox, "b").write(".cache/tree/lib/cart.rb", "")));
}

#[test]
fn a_fault_holds_nothing_up() {
    let sandbox = project();
    let agent = Agent::new(&sandbox, "a");
    let is_only_a_note = |answer: Value, cause: &str| {
        assert_eq!(answer.as_object().unwrap().len(), 1, "{answer}");
        assert_has(&answer["systemMessage"], cause);
    };
    sandbox.write(".rigor.yml", "paths: [");
    is_only_a_note(agent.write("lib/cart.rb", CHANGED_CART), ".rigor.yml");
    is_only_a_note(agent.stop(), ".rigor.yml");
    sandbox
        .write(".git/rigor/coordination.db", "not a database, but long enough to be read as one");
    is_only_a_note(agent.write("lib/cart.rb", CART), "coordination.db");

    for client in ["claude-code", "cursor", "vscode", "cline", "codex", "gemini", "windsurf"] {
        for input in ["", "{", "[]", r#"{"hook_event_name": "PreToolUse", "tool_input": 3}"#] {
            let run = run_in(&sandbox.path(""), &format!("hook {client}"), input);
            let blocks = ["deny", "block", "true"].iter().any(|word| run.stdout.contains(word));
            assert!(run.exit == 0 && !blocks, "{client}: {run:?}");
        }
    }
}
