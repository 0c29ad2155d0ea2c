use crate::sandbox::{ARITY, Sandbox, TYPO, UNKNOWN, assert_has, run_in};

/// A project with a wrong arity in `lib/a.rb` and a typo in `lib/b.rb`.
fn project(config: &str) -> Sandbox {
    Sandbox::new(&[("lib/a.rb", ARITY), ("lib/b.rb", TYPO), (".rigor.yml", config)])
}

#[test]
fn an_id_beats_a_family_which_beats_all() {
    for (overrides, severities) in [
        ("{ wrong-arity: info, call: warning }", &["info", "warning"][..]),
        ("{ call: warning, all: off }", &["warning", "warning"]),
        ("{ call.wrong-arity: off }", &["error"]),
        ("{ call.wrong-arity: false }", &["error"]),
    ] {
        let sandbox = project(&format!("severity_overrides: {overrides}"));
        assert_eq!(sandbox.each("check", "severity"), severities, "{overrides}");
    }
}

#[test]
fn disable_beats_an_override() {
    let sandbox = project("disable: [wrong-arity]\nseverity_overrides: { wrong-arity: error }");
    assert_eq!(sandbox.each("check", "rule"), ["call.undefined-method"]);
}

#[test]
fn the_profile_sets_severities() {
    for (profile, severity) in [("lenient", "warning"), ("strict", "error")] {
        let sandbox = project(&format!("severity_profile: {profile}"));
        sandbox.write("c.rb", "class C\n  def a = nothing_here\nend\nC.new.a\n");
        assert_eq!(sandbox.each("check c.rb", "severity"), [severity]);
    }
}

#[test]
fn includes_merge_maps_and_replace_lists() {
    let sandbox = project(
        "includes: [conf/base.yml]\ndisable: []\nseverity_overrides: { wrong-arity: info }",
    );
    sandbox.write("elsewhere.rb", TYPO);
    sandbox.write(
        "conf/base.yml",
        "paths: [../lib]\ndisable: [all]\n\
         severity_overrides: { wrong-arity: error, undefined-method: warning }",
    );
    assert_eq!(sandbox.each("check", "severity"), ["info", "warning"]);
}

#[test]
fn a_cycle_of_includes_is_named() {
    let sandbox = project("includes: [b.yml]");
    sandbox.write("b.yml", "\nincludes: [.rigor.yml]");
    let message = "b.yml:2:12: the includes form a cycle: .rigor.yml -> b.yml -> .rigor.yml";
    assert_eq!(sandbox.error("check")["message"], message);
}

#[test]
fn unknown_names_warn_and_do_not_fail() {
    let sandbox = project("pahts: [x]\ndisable: [wrong-aritty]\nplugins: [{ gem: rigor-rails }]");
    let run = sandbox.run("check --format json");
    let report = run.json();
    assert_eq!(report["error_count"], 2);
    for warning in [
        ".rigor.yml:1:1: unknown key `pahts` is ignored; did you mean `paths`?",
        ".rigor.yml:2:11: unknown rule `wrong-aritty` is ignored; did you mean `wrong-arity`?",
        "unknown plugin `rigor-rails`",
    ] {
        assert_has(&report["warnings"], warning);
        assert!(run.stderr.contains(warning), "{run:?}");
    }
}

#[test]
fn a_bad_value_fails_at_its_position() {
    for (config, start) in [
        ("paths: { a: b }", "1:8: `paths` must be a list"),
        ("\nseverity_profile: harsh", "2:19: `harsh` is not a profile"),
        ("severity_overrides:\n  call: loud", "2:9: `loud` is not a severity"),
        ("target_ruby: 2.7", "1:14: `target_ruby`: \"2.7\" is not a supported"),
        ("exclude: [\"a[\"]", "1:11: `a[` is not a glob"),
        ("exclude:\n  - **/gen", "2:5: a value that starts with `*` needs quotes"),
        ("paths:\n\t- lib", "2:2: tabs"),
        ("- lib", "1:1: a config must be a map"),
        ("includes: [gone.yml]", "1:12: the included file"),
    ] {
        let error = project(config).error("check");
        assert_eq!(error["code"], "config_invalid");
        assert_has(&error["message"], &format!(".rigor.yml:{start}"));
    }
}

#[test]
fn a_config_reads_the_same_however_it_was_saved() {
    for config in [
        "\u{feff}target_ruby: 4.0\r\ndisable:\r\n  - wrong-arity\r\n",
        "---\n# é\n\npaths:\ndisable: wrong-arity",
    ] {
        let report = project(config).json("check");
        assert!(report["error_count"] == 1 && report["warnings"].is_null(), "{report}");
    }
    assert_eq!(project("").json("check")["error_count"], 2);
}

#[test]
fn the_nearest_config_above_is_found() {
    let sandbox = project("disable: [wrong-arity]");
    sandbox.write(".rigor.dist.yml", "disable: [all]");
    sandbox.write("lib/deep/.keep", "");
    let report = run_in(&sandbox.path("lib/deep"), "check --format json", "").json();
    assert_eq!(report["error_count"], 1);
    assert_eq!(report["diagnostics"][0]["path"], "../b.rb");
}

#[test]
fn a_named_config_beats_discovery() {
    let sandbox = project("disable: [all]");
    sandbox.write("ci/strict.yml", "disable: [wrong-arity]");
    assert_eq!(sandbox.each("check --config ci/strict.yml", "path"), ["lib/b.rb"]);
    assert_eq!(sandbox.error("check --config gone.yml")["code"], "config_not_found");
}

#[test]
fn target_ruby_beats_the_version_file() {
    // `Array#fetch_values` came with Ruby 3.4.
    let sandbox = Sandbox::new(&[("a.rb", "[1].fetch_values(0)\n")]);
    assert_eq!(sandbox.run("check").exit, 0);
    sandbox.write(".ruby-version", "ruby-3.3.6\r\n");
    assert_eq!(sandbox.run("check").exit, 1);
    sandbox.write(".ruby-version", "2.7.8\n");
    assert_has(&sandbox.json("check")["warnings"], "Checking for Ruby 3.1");
    sandbox.write(".rigor.yml", "target_ruby: 3.4");
    assert_eq!(sandbox.run("check").exit, 0);
}

#[test]
fn pre_eval_files_are_read_but_not_reported() {
    let sandbox = project("paths: [lib/b.rb]\npre_eval: [\".patches/*.rb\"]");
    sandbox.write(".patches/string.rb", format!("class String\n  def upcse = 1\nend\n{ARITY}"));
    assert_eq!(sandbox.run("check").exit, 0);
}

#[test]
fn init_asks_first_and_changes_no_verdict() {
    let sandbox = Sandbox::new(&[("a.rb", TYPO)]);
    let before = sandbox.json("check");
    assert_eq!(sandbox.error("init")["plan"]["files"][0]["path"], ".rigor.yml");
    assert!(!sandbox.path(".rigor.yml").exists());
    assert_eq!(sandbox.json("init --force")["written"], true);
    assert_eq!(sandbox.json("check"), before);
}

#[test]
fn init_does_not_shadow_a_shared_config() {
    let sandbox = Sandbox::new(&[("a.rb", TYPO), (".rigor.dist.yml", "disable: [all]")]);
    assert_eq!(sandbox.json("init --yes")["path"], ".rigor.yml");
    assert_eq!(sandbox.run("check").exit, 0);
}

#[test]
fn what_paths_leaves_out_is_read_but_not_reported() {
    let sandbox = Sandbox::new(&[
        (".rigor.yml", "paths: [lib]"),
        ("lib/a.rb", "Shared.new.total.upcase\n"),
        ("shared/a.rb", &format!("class Shared\n  def total = 1\nend\n{ARITY}")),
    ]);
    let report = sandbox.json("check");
    assert_eq!(report["files_checked"], 1);
    assert_has(&report["diagnostics"], "`upcase`");
    assert_eq!(sandbox.each("check", "path"), ["lib/a.rb"]);
    assert_eq!(sandbox.each("check shared", "path"), ["shared/a.rb"]);

    let is_read = || sandbox.json("type-of lib/a.rb:1:8")["type"] == "Shared";
    assert!(is_read());
    sandbox.write(".gitignore", "shared\n");
    assert!(!is_read());
    sandbox.write(".gitignore", "");
    sandbox.write(".rigor.yml", "paths: [lib]\nexclude: [shared]");
    assert!(!is_read());
    sandbox.write(".rigor.yml", "exclude: ['shared/**']\npre_eval: [shared]");
    assert!(is_read());
    assert_eq!(sandbox.each("check", "path"), ["lib/a.rb"]);
}

#[test]
fn a_declared_macro_makes_its_methods_and_no_others() {
    let cart = "class Cart\n  has_flag :gift\nend\n";
    let uses = "Cart.new.gift?\nCart.new.gift = true\nCart.with_gift\nCart.new.gift_note\n";
    let sandbox = Sandbox::new(&[
        (".rigor.yml", r#"macros: { has_flag: ["*?", "*=", ".with_*"] }"#),
        ("lib/cart.rb", cart),
        ("lib/uses.rb", uses),
    ]);
    assert_eq!(sandbox.each("check", "line"), [4]);
    assert_eq!(sandbox.each("check", "rule"), ["call.undefined-method"]);
}

#[test]
fn the_earlier_id_of_a_rule_still_names_it() {
    let sandbox = Sandbox::new(&[("a.rb", UNKNOWN)]);
    assert_eq!(sandbox.each("check", "rule"), ["call.unknown-method"]);
    for (config, severities) in [
        ("disable: [call.likely-typo]", &[][..]),
        ("disable: [likely-typo]", &[]),
        ("severity_overrides: { call.likely-typo: error }", &["error"]),
    ] {
        sandbox.write(".rigor.yml", config);
        assert_eq!(sandbox.each("check", "severity"), severities, "{config}");
        assert_eq!(sandbox.run("check").stderr, "", "{config}");
    }
    sandbox.write("a.rb", format!("{} # rigor:disable call.likely-typo\n", UNKNOWN.trim()));
    assert_eq!(sandbox.run("check --fail-on warning").exit, 0);
}
