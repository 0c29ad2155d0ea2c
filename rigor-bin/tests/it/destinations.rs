//! No verb writes over a file that is not of the kind that it writes.

use crate::sandbox::{Sandbox, TYPO};

const OTHERS: [(&str, &str); 10] = [
    (".git/config", "[core]\n\tbare = false\n"),
    ("b.rb", "class B\nend\n"),
    ("empty.rb", ""),
    ("sig/b.rbs", "class B\nend\n"),
    (".env", "TOKEN=secret\n"),
    (".gitignore", "# Nothing yet.\n"),
    ("compose.yml", "version: 1\nservices: {}\n"),
    ("openapi.yml", "openapi: 3.1.0\npaths: []\n"),
    (".rubocop.yml", "plugins: [rubocop-rails]\n"),
    ("notes.txt", "version: one\n"),
];

fn project() -> Sandbox {
    let sandbox = Sandbox::new(&OTHERS);
    sandbox.write("lib/a.rb", format!("{TYPO}class A\n  def one = 1\nend\n"));
    sandbox
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, command: &str) {
    let error = sandbox.error(command);
    assert_eq!(error["code"], "wrong_kind_of_file", "{command}");
    assert!(!error.to_string().contains("secret"));
    for (path, text) in OTHERS {
        assert_eq!(sandbox.read(path), text, "{command}");
    }
}

#[test]
fn a_file_of_another_kind_is_neither_replaced_nor_shown() {
    let sandbox = project();
    for path in OTHERS.map(|(path, _)| path).into_iter().chain(["new.rb", ".git/commondir"]) {
        assert_refused(&sandbox, &format!("baseline generate --yes --output {path}"));
        assert_refused(&sandbox, &format!("init --config {path}"));
    }
    let call = serde_json::json!({ "output": ".git/config", "confirm": true });
    assert_eq!(sandbox.call("mcp", "rigor_baseline_generate", call)["isError"], true);
    sandbox.write(".rigor.yml", "baseline: b.rb\n");
    assert_refused(&sandbox, "baseline generate --yes");
}

#[test]
fn a_config_and_a_baseline_replace_their_own_kind_and_not_each_other() {
    let sandbox = project();
    sandbox.write("ci.yml", "severity_profile: strict\n");
    sandbox.write("known.yml", "version: 1\nignored: []\n");
    assert_refused(&sandbox, "baseline generate --yes --output ci.yml");
    assert_refused(&sandbox, "baseline generate --yes --output .rigor.yml");
    assert_refused(&sandbox, "init --yes --config known.yml");
    assert_eq!(sandbox.json("init --yes --config ci.yml")["written"], true);
    assert_eq!(sandbox.json("baseline generate --yes --output known.yml")["diagnostics"], 1);
    sandbox.write(".rigor.yml", "not: [yaml");
    assert_eq!(sandbox.json("init --yes")["written"], true);
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_where_it_leads() {
    let sandbox = project();
    for (link, command, targets) in [
        (".rigor.yml", "init --yes", ["b.rb", ".env", "new.rb"]),
        (".rigor-baseline.yml", "baseline generate --yes", [".git/config", ".env", ".git/new"]),
        ("sig/a.rbs", "sig-gen lib --write", ["../b.rb", "../.gitignore", "../new.rb"]),
    ] {
        for target in targets {
            std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
            assert_refused(&sandbox, command);
            std::fs::remove_file(sandbox.path(link)).unwrap();
        }
    }
}

#[test]
fn prune_writes_nothing_to_a_file_that_is_no_baseline() {
    let sandbox = project();
    for (path, text) in OTHERS {
        sandbox.run(&format!("baseline prune --yes --baseline {path}"));
        assert_eq!(sandbox.read(path), text);
    }
}
