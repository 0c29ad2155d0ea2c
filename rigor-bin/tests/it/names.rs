//! `describe`, `references`, `rename` and `unused`.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, column};

const CART: &str = "class Cart\n  def total = 1\n  def spare = 2\nend\n";
const MAIN: &str = "Cart.new.total\r\nSTEP = :total\r\nSTEP";

/// Nothing marks the folder as a project.
fn shop() -> Sandbox {
    Sandbox::new(&[("lib/cart.rb", CART), ("main.rb", MAIN)])
}

#[test]
fn references_take_a_name_or_a_position() {
    let place = |path, line, column, text| json!([{ "path": path, "line": line, "column": column, "text": text }]);
    let expected = json!({
        "name": "Cart#total",
        "definitions": place("lib/cart.rb", 2, 7, "def total = 1"),
        "references": place("main.rb", 1, 10, "Cart.new.total"),
        "possible": place("main.rb", 2, 9, "STEP = :total"),
    });
    let sandbox = shop();
    for name in ["Cart#total", "lib/cart.rb:2:7", "main.rb:1:12"] {
        assert_eq!(sandbox.json(&format!("references {name}")), expected, "{name}");
    }
    let result = sandbox.call("mcp", "rigor_references", json!({ "name": "Cart#total" }));
    assert_eq!(result["structuredContent"], expected);
    assert_eq!(sandbox.error("references Cart#totl")["code"], "name_not_found");
    assert_eq!(sandbox.error("references gone.rb:1:1")["code"], "path_not_found");
}

#[test]
fn describe_lists_methods_with_their_types() {
    let described = shop().json("describe Cart");
    let total =
        json!({ "name": "Cart#total", "type": "() -> Integer", "path": "lib/cart.rb", "line": 2 });
    assert_eq!((&described["kind"], &described["methods"][0]), (&json!("class"), &total));
}

#[test]
fn a_rename_needs_consent_and_lists_what_it_leaves() {
    let sandbox = shop();
    let error = sandbox.error("rename Cart#total sum");
    assert_eq!(error["code"], "confirmation_required");
    assert_has(&error["plan"].to_string().into(), "Leave a possible use at main.rb:2.");
    assert_eq!(sandbox.error("rename Cart#total spare --yes")["code"], "name_clash");
    assert_eq!(sandbox.read("main.rb"), MAIN);

    let renamed = sandbox.json("rename Cart#total sum --yes");
    assert_eq!(renamed["files"], json!(["lib/cart.rb", "main.rb"]));
    assert_eq!(column(&renamed["possible"], "line"), [2]);
    assert_eq!(sandbox.read("main.rb"), MAIN.replacen("total", "sum", 1));
}

#[test]
fn a_rename_moves_a_file_in_the_folder_that_cwd_names() {
    let files =
        [("shop/Gemfile", "gem 'rails'\n"), ("shop/app/models/till.rb", "class Till; end\n")];
    let sandbox = Sandbox::new(&files);
    let renamed = sandbox.json("rename Till CashBox --cwd shop --yes");
    assert_eq!(renamed["removed"], json!(["app/models/till.rb"]));
    assert_eq!(sandbox.read("shop/app/models/cash_box.rb"), "class CashBox; end\n");
    assert!(!sandbox.path(files[1].0).exists());
}

#[test]
fn tracked_code_that_is_not_analysed_has_possible_uses() {
    let sandbox = Sandbox::committed(&[("cart.rb", CART), ("old.rb", "Cart.new.spare\n")]);
    sandbox.write(".gitignore", "old.rb\nscratch.rb\n");
    sandbox.write("scratch.rb", "Cart.new.spare\n");
    assert_eq!(column(&sandbox.json("references Cart#spare")["possible"], "path"), ["old.rb"]);
}

#[test]
fn unused_reports_on_the_named_paths_and_searches_all() {
    let sandbox = shop();
    let expected =
        json!({ "unused": [{ "name": "Cart#spare", "path": "lib/cart.rb", "line": 3 }] });
    for command in ["unused", "unused .", "unused lib", "unused lib/cart.rb"] {
        assert_eq!(
            (sandbox.json(command), sandbox.run(command).exit),
            (expected.clone(), 1),
            "{command}"
        );
    }
    assert_eq!(sandbox.run("unused main.rb").exit, 0);
    sandbox.write("config/schedule.yml", "nightly:\n  command: Cart.new.spare\n");
    assert_eq!(sandbox.run("unused").exit, 0);
}
