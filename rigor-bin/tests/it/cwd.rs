//! The Ruby verbs, told which folder to work in.

use serde_json::json;

use crate::sandbox::{CLEAN, Sandbox, TYPO, assert_has, run_in};

const CART: &str = "class Cart\n  def total = 1\nend\n";

fn two_projects() -> Sandbox {
    let shop = [("shop/Gemfile", ""), ("shop/lib/cart.rb", CART), ("shop/lib/pay.rb", TYPO)];
    Sandbox::new(&[&shop[..], &[("Gemfile", ""), ("lib/pay.rb", CLEAN)]].concat())
}

#[test]
fn a_verb_reads_as_if_it_were_run_there() {
    let sandbox = two_projects();
    for verb in ["check", "check lib/pay.rb", "type-of lib/pay.rb:1:1", "coverage", "sig-gen lib"] {
        let there = run_in(&sandbox.path("shop"), &format!("{verb} --format json"), "");
        assert_eq!(sandbox.json(&format!("{verb} --cwd shop")), there.json(), "{verb}");
    }
    assert_has(&sandbox.error("check --cwd shop/Gemfile")["hint"], "`cwd`");
}

#[test]
fn a_verb_writes_there_and_nowhere_else() {
    let sandbox = two_projects();
    for (verb, file) in [
        ("init --yes", ".rigor.yml"),
        ("sig-gen --write", "sig/cart.rbs"),
        ("baseline generate --yes", ".rigor-baseline.yml"),
    ] {
        assert_eq!(sandbox.run(&format!("{verb} --cwd shop")).exit, 0, "{verb}");
        assert!(
            sandbox.path("shop").join(file).is_file() && !sandbox.path(file).exists(),
            "{verb}"
        );
    }
    sandbox.write("shop/lib/pay.rb", CLEAN);
    assert_eq!(sandbox.run("baseline prune --yes --cwd shop").exit, 0);
    assert!(!sandbox.read("shop/.rigor-baseline.yml").contains("pay.rb"));
    assert!(!sandbox.path(".rigor-baseline.yml").exists());
}

#[test]
fn a_server_holds_paths_to_its_root_as_they_count_from_there() {
    let sandbox = two_projects();
    let check = |cwd, path| {
        sandbox.call_in(
            "shop",
            "mcp --root .",
            "rigor_check",
            json!({ "cwd": cwd, "paths": [path] }),
        )
    };
    for path in ["pay.rb", "../lib/pay.rb"] {
        assert_eq!(check("lib", path)["structuredContent"]["error_count"], 1, "{path}");
    }
    for (cwd, path) in [("lib", "../../lib/pay.rb"), ("../lib", "../shop/lib/pay.rb")] {
        assert_has(&check(cwd, path)["content"], "outside_root");
    }
}
