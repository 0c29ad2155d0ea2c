//! What `agent conflicts` finds between three agents, each in a worktree of its own.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, column};

const CART: &str = "app/models/cart.rb";
const SCHEMA: &str = "db/schema.rb";
const FILES: [(&str, &str); 7] = [
    ("Gemfile", "gem \"rails\"\n"),
    ("config/application.rb", ""),
    ("README.md", "# Shop\n"),
    ("app/models/order.rb", "class Order < ActiveRecord::Base\nend\n"),
    ("lib/old.rb", "\"a\".upcse\n"),
    (CART, "class Cart\n  def total = 1\n\n  def weight = 2\n\n  def label = \"cart\"\nend\n"),
    (
        SCHEMA,
        "ActiveRecord::Schema[8.0].define(version: 1) do\n  create_table \"orders\" do |t|\n    \
         t.string \"state\"\n    t.string \"coupon\"\n  end\nend\n",
    ),
];

/// The agents `a`, `b` and `c`, in worktrees of those names.
fn team() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    FILES.iter().for_each(|(path, text)| sandbox.write(&format!("main/{path}"), text));
    for command in ["init -b main", "add .", "commit -m first"] {
        sandbox.git("main", command);
    }
    for agent in ["a", "b", "c"] {
        sandbox.git("main", &format!("worktree add ../{agent}"));
        sandbox.run(&format!("agent register --agent-id {agent} --task-scope . --cwd {agent}"));
    }
    sandbox
}

#[track_caller]
fn edit(sandbox: &Sandbox, agent: &str, file: &str, old: &str, new: &str) {
    let path = format!("{agent}/{file}");
    assert!(sandbox.read(&path).contains(old));
    sandbox.write(&path, sandbox.read(&path).replace(old, new));
}

fn commit(sandbox: &Sandbox, agent: &str) {
    sandbox.git(agent, "add .");
    sandbox.git(agent, "commit -m work");
}

/// Each as `AGENTS KIND PATH:LINE`.
fn described(result: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let text = format!("{} {} {}:{}", it["agents"], it["kind"], it["path"], it["line"]);
        text.replace(['"', '[', ']'], "")
    };
    result["conflicts"].as_array().unwrap().iter().map(describe).collect()
}

fn conflicts(sandbox: &Sandbox) -> Vec<String> {
    let result = sandbox.json("agent conflicts --cwd main");
    assert!(result["warnings"].is_null(), "{result}");
    described(&result)
}

fn checkpoint(sandbox: &Sandbox, agent: &str) -> Value {
    let options = "--progress-pct 5 --quality-score 90 --summary s --cwd";
    sandbox.json(&format!("checkpoint --agent-id {agent} {options} {agent}"))
}

#[test]
fn finds_a_changed_parameter_a_removed_method_and_a_dropped_column() {
    let sandbox = team();
    edit(&sandbox, "a", CART, "total =", "total(tax) =");
    commit(&sandbox, "a");
    sandbox.write("a/lib/offer.rb", "puts Order.new.coupon\n");
    edit(&sandbox, "b", CART, "  def weight = 2\n", "");
    sandbox.write("b/lib/pay.rb", "\nputs Cart.new.total\n");
    edit(&sandbox, "c", SCHEMA, "    t.string \"coupon\"\n", "");
    sandbox.write("c/lib/ship é.rb", "puts Cart.new.weight\r\n");
    commit(&sandbox, "c");

    let all = [
        "a,b semantic lib/pay.rb:2",
        "a,c semantic lib/offer.rb:1",
        "b,c semantic lib/ship é.rb:1",
    ];
    let result = sandbox.call_in("main", "mcp", "rigor_agent_conflicts", json!({}));
    let result = &result["structuredContent"];
    assert_eq!(described(result), all);
    for (message, name) in
        column(&result["conflicts"], "message").iter().zip(["total", "coupon", "weight"])
    {
        assert_has(message, name);
    }
    let run = sandbox.run("agent conflicts --cwd c");
    assert!(
        run.exit == 1 && run.stdout.ends_with("Compared 3 worktrees: 3 conflicts.\n"),
        "{run:?}"
    );

    for (agent, own) in [("a", [0, 1]), ("b", [0, 2]), ("c", [1, 2])] {
        let result = checkpoint(&sandbox, agent);
        assert_eq!(result["newErrorCount"], 0, "{result}");
        assert_eq!(described(&result), own.map(|position| all[position]));
        assert_eq!(column(&result["warnings"], "code"), ["conflicts"]);
    }
}

#[test]
fn finds_nothing_in_independent_work_or_in_an_agents_own_errors() {
    let sandbox = team();
    edit(&sandbox, "a", CART, "total =", "total(tax) =");
    sandbox.write("a/lib/own.rb", "Cart.new.total\n");
    edit(&sandbox, "b", CART, "\"cart\"", "\"basket\"");
    sandbox.write("b/lib/pay.rb", "puts Cart.new.weight, Order.new.state\n");
    commit(&sandbox, "b");
    edit(&sandbox, "c", SCHEMA, "\"coupon\"", "\"voucher\"");
    sandbox.git("c", "mv lib/old.rb lib/older.rb");
    let run = sandbox.run("agent conflicts --cwd main");
    assert_eq!((run.exit, run.stdout.as_str()), (0, "Compared 3 worktrees: no conflicts.\n"));
}

#[test]
fn a_removed_name_counts_even_where_only_history_proves_it() {
    let sandbox = team();
    let tools = "class Tools < Unknown::Base\n  def net_price = 1\n\n  def old = net_price\nend\n";
    sandbox.write("main/lib/tools.rb", tools);
    commit(&sandbox, "main");
    ["a", "b"].iter().for_each(|agent| sandbox.git(agent, "merge main"));
    edit(&sandbox, "a", "lib/tools.rb", "  def net_price = 1\n", "");
    sandbox.write("b/lib/use.rb", "Tools.new.net_price\n");
    assert_eq!(conflicts(&sandbox), ["a,b semantic lib/use.rb:1"]);
}

#[test]
fn an_overlap_neither_hides_nor_causes_an_error() {
    let sandbox = team();
    for (agent, version) in [("a", "2"), ("b", "3")] {
        edit(&sandbox, agent, SCHEMA, "version: 1", &format!("version: {version}"));
        edit(&sandbox, agent, CART, "\nend", &format!("\n  def of_{agent} = 1\nend"));
        sandbox.write(&format!("{agent}/lib/{agent}.rb"), format!("Cart.new.of_{agent}\n"));
    }
    edit(&sandbox, "a", SCHEMA, "    t.string \"coupon\"\n", "");
    sandbox.write("b/lib/offer.rb", "Order.new.coupon\n");
    let found =
        ["a,b text app/models/cart.rb:7", "a,b text db/schema.rb:1", "a,b semantic lib/offer.rb:1"];
    assert_eq!(conflicts(&sandbox), found);
}

#[test]
fn finds_what_takes_three_agents_and_spares_a_fourth() {
    let sandbox = team();
    sandbox.write("main/lib/gift.rb", "class Gift < Cart\n  def weight = 0\nend\n");
    commit(&sandbox, "main");
    ["a", "b", "c"].iter().for_each(|agent| sandbox.git(agent, "merge main"));
    sandbox.run("agent register --agent-id main --task-scope . --cwd main");
    sandbox.write("main/lib/other.rb", "puts 1\n");
    edit(&sandbox, "a", CART, "  def weight = 2\n", "");
    edit(&sandbox, "b", "lib/gift.rb", "  def weight = 0\n", "");
    sandbox.write("c/lib/ship.rb", "Gift.new.weight\n");
    let found = ["a,b,c semantic lib/ship.rb:1"];
    assert_eq!(conflicts(&sandbox), found);
    assert_eq!(described(&checkpoint(&sandbox, "b")), found);
    assert!(described(&checkpoint(&sandbox, "main")).is_empty());
}

#[test]
fn work_that_was_merged_is_common_ground() {
    let sandbox = team();
    edit(&sandbox, "a", "README.md", "Shop", "Store");
    commit(&sandbox, "a");
    sandbox.git("b", "merge a");
    edit(&sandbox, "b", "README.md", "Store", "Market");
    assert_eq!(conflicts(&sandbox), [""; 0]);
    edit(&sandbox, "c", "README.md", "Shop", "Stall");
    assert_eq!(conflicts(&sandbox), ["a,c text README.md:1", "b,c text README.md:1"]);
}

#[test]
fn says_what_it_could_not_look_at() {
    let sandbox = team();
    for agent in ["a", "b"] {
        edit(&sandbox, agent, CART, "total", &format!("total_{agent}"));
    }
    sandbox.write("a/.rigor.yml", "paths: [");
    sandbox.git("main", "worktree remove ../c");
    let result = sandbox.json("agent conflicts --cwd a");
    assert_eq!(described(&result), ["a,b text app/models/cart.rb:2"]);
    assert_has(&result["warnings"][0], "left out the work of c");
    assert_has(&result["warnings"][1], "the merged Ruby was not checked");

    ["b", "c"]
        .iter()
        .for_each(|id| _ = sandbox.run(&format!("agent deregister --agent-id {id} --cwd a")));
    assert!(sandbox.run("agent conflicts --cwd a").stdout.starts_with("Nothing to compare"));
}
