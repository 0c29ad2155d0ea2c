//! Installed gems: where they are found, and what is taken from them.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

const LOCK: &str = "GEM\n  specs:\n    money (1.2.0)\n";
const MONEY: &str = "class Money\n  def cents = 100\n  def broken = \"a\".upcse\nend\n";
/// Wrong only for one who knows that `cents` is an integer.
const USE: &str = "require \"money\"\nMoney.new.cents.upcase\n";
const INSTALLED: &str = ".gems/gems/money-1.2.0/lib/money.rb";

/// Each diagnostic, as `path:line rule`.
fn found(files: &[(&str, &str)]) -> Vec<String> {
    let report = Sandbox::new(files).json("check");
    let diagnostics = report["diagnostics"].as_array().unwrap().iter();
    let text = |it: &serde_json::Value| format!("{}:{} {}", it["path"], it["line"], it["rule"]);
    diagnostics.map(|it| text(it).replace('"', "")).collect()
}

#[test]
fn a_gem_is_read_wherever_bundler_puts_it_and_is_never_reported() {
    let from_git = "GIT\n  revision: 0123456789abcdef\n  specs:\n    money (1.2.0)\n";
    let for_platform = "GEM\n  specs:\n    money (1.2.0-java)\n    money (1.2.0)\n";
    for (lock, file) in [
        (LOCK, INSTALLED),
        (for_platform, INSTALLED),
        ("\u{feff}GEM\r  specs:\r    money (1.2.0)", INSTALLED),
        (LOCK, "vendor/bundle/ruby/3.3.0/gems/money-1.2.0/lib/money.rb"),
        (LOCK, ".local/ruby/3.4.0/gems/money-1.2.0/lib/money.rb"),
        (from_git, ".gems/bundler/gems/money-0123456789ab/lib/money.rb"),
    ] {
        let config = (".bundle/config", "---\nBUNDLE_PATH: \".local\"\n");
        let files = [("Gemfile.lock", lock), config, (file, MONEY), ("a.rb", USE)];
        assert_eq!(found(&files), ["a.rb:2 call.undefined-method"], "{file}");
    }
}

#[test]
fn the_gem_that_carries_rigor_casts_no_doubt() {
    let lock = ("Gemfile.lock", "GEM\n  specs:\n    rigor-bin (0.1.0-arm64-darwin)\n");
    for manifest in [lock, ("Gemfile", "gem \"rigor-bin\"\n")] {
        assert_eq!(found(&[manifest, ("a.rb", "\"a\".upcse\n")]), ["a.rb:1 call.undefined-method"]);
    }
}

#[test]
fn a_gem_in_a_folder_beside_the_project_is_read() {
    let lock = "PATH\n  remote: ../money\n  specs:\n    money (1.2.0)\n";
    let files = [("shop/Gemfile.lock", lock), ("shop/a.rb", USE), ("money/lib/money.rb", MONEY)];
    let run = crate::sandbox::run_in(&Sandbox::new(&files).path("shop"), "check", "");
    assert_has(&run.stdout.clone().into(), "undefined method `upcase` for");
    assert!(!run.stdout.contains("upcse"), "{run:?}");
}

#[test]
fn another_version_does_not_stand_in_for_the_locked_one() {
    let other = (".gems/gems/money-2.0.0/lib/money.rb", MONEY);
    assert_eq!(found(&[("Gemfile.lock", LOCK), other, ("a.rb", USE)]), [""; 0]);
}

#[test]
fn a_gemspec_names_the_load_paths() {
    let spec = (".gems/specifications/money-1.2.0.gemspec", "# stub: money 1.2.0 ruby src\n");
    let source = (".gems/gems/money-1.2.0/src/money.rb", MONEY);
    let files = [("Gemfile.lock", LOCK), spec, source, ("a.rb", USE)];
    assert_eq!(found(&files), ["a.rb:2 call.undefined-method"]);
}

#[test]
fn a_patch_to_the_core_is_known() {
    let patch = (INSTALLED, "class Integer\n  def euros = \"#{self} EUR\"\nend\n");
    let code = ("a.rb", "5.euros.upcase\n5.euros.lenght\n");
    assert_eq!(found(&[("Gemfile.lock", LOCK), patch, code]), ["a.rb:2 call.undefined-method"]);
}

#[test]
fn a_mixin_from_a_namespace_that_gems_share_leaves_the_core_closed() {
    let lock = "GEM\n  specs:\n    money (1.2.0)\n    net-ssh (1.0)\n";
    let patch = "module Net\n  module Coins; end\nend\nclass String\n  include Net::Coins\nend\n";
    let files = [("Gemfile.lock", lock), (INSTALLED, patch), ("a.rb", "\"a\".upacse\n")];
    assert_eq!(found(&files), ["a.rb:1 call.undefined-method"]);
}

#[test]
fn a_native_extension_may_add_methods_to_its_gems_classes() {
    let files = [
        ("Gemfile.lock", LOCK),
        (INSTALLED, MONEY),
        ("a.rb", "Money.new.cents(1)\nMoney.new.cnets\n"),
    ];
    assert_eq!(found(&files), ["a.rb:1 call.wrong-arity", "a.rb:2 call.undefined-method"]);
    let stubs = "# stub: money 1.2.0 ruby lib\n# stub: ext/extconf.rb\n";
    let spec = (".gems/specifications/money-1.2.0.gemspec", stubs);
    let native = found(&[&files[..], &[spec]].concat());
    assert_eq!(native, ["a.rb:1 call.wrong-arity", "a.rb:2 call.unknown-method"]);
}

#[test]
fn signatures_come_from_the_gem_or_from_the_collection() {
    let opaque = (INSTALLED, "class Money\n  def cents = fetch_somehow\nend\n");
    let collection =
        "path: .rbs\ngems:\n- name: money\n  version: '1.2'\n  source:\n    type: git\n";
    let files =
        [("Gemfile.lock", LOCK), ("rbs_collection.lock.yaml", collection), opaque, ("a.rb", USE)];
    assert_eq!(found(&files), [""; 0]);
    for path in [".gems/gems/money-1.2.0/sig/money.rbs", ".rbs/money/1.2/money.rbs"] {
        let signature = (path, "class Money\n  def cents: () -> Integer\nend\n");
        let files = [&files[..], &[signature]].concat();
        assert_eq!(found(&files), ["a.rb:2 call.undefined-method"], "{path}");
    }
}

#[test]
fn a_broken_collection_is_named_and_the_check_goes_on() {
    let sandbox = Sandbox::new(&[("rbs_collection.lock.yaml", "gems: ["), ("a.rb", "1\n")]);
    let run = sandbox.run("check");
    assert!(run.exit == 0 && run.stderr.contains("rbs_collection.lock.yaml"), "{run:?}");
}

#[test]
fn triage_puts_the_missing_gem_that_is_most_used_first() {
    let lock = "GEM\n  specs:\n    aasm (1.0)\n    money (1.2.0)\n    net-ldap (1.0)\n";
    let code = "Money.new\nNet::LDAP.new\nNet::LDAP.open\n";
    let hints = &Sandbox::new(&[("Gemfile.lock", lock), ("a.rb", code)]).json("triage")["hints"];
    assert_eq!(hints[0]["id"], json!("H3"));
    assert_has(&hints[0]["message"], "net-ldap (2), money (1), aasm");
}

/// What `doctor` advises on a topic, which it then does not call ok.
#[track_caller]
fn advice(sandbox: &Sandbox, topic: &str) -> serde_json::Value {
    let checks = sandbox.json("doctor")["checks"].take();
    let check = checks.as_array().unwrap().iter().find(|it| it["topic"] == topic).unwrap();
    assert_eq!(check["ok"], false, "{check}");
    check["advice"].clone()
}

#[test]
fn a_merge_conflict_in_the_lock_file_is_named_and_loses_no_gem() {
    let conflict = "<<<<<<< HEAD\n    aasm (1.0)\n=======\n    aasm (2.0)\n>>>>>>> b\n";
    for lock in [
        LOCK.replace("    money", &format!("{conflict}    money")),
        LOCK.replace("    money (1.2.0)\n", &conflict.replace("aasm (2.0)", "money (1.2.0)")),
    ] {
        let sandbox = Sandbox::new(&[("Gemfile.lock", &lock), (INSTALLED, MONEY), ("a.rb", USE)]);
        let report = sandbox.json("check");
        assert_eq!(report["error_count"], 1);
        assert_has(&report["warnings"], "Gemfile.lock has a merge conflict at line 3");
        assert_has(&advice(&sandbox, "gems"), "merge conflict");
    }
}

#[test]
fn a_damaged_lock_file_is_named_and_the_gemfile_stands_in() {
    let utf16: Vec<_> = LOCK.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (lock, cause) in [
        (Vec::new(), "is empty"),
        (LOCK.replace("    ", "\t").into(), "at line 3"),
        (LOCK.replace("  ", "    ").into(), "at line 2"),
        (LOCK.replace("2.0)\n", "").into(), "at line 3"),
        (utf16, "not UTF-8"),
    ] {
        let sandbox = Sandbox::new(&[("Gemfile", "gem \"money\"\n"), ("a.rb", "Money.new\n")]);
        sandbox.write("Gemfile.lock", lock);
        assert_has(&sandbox.json("check")["warnings"], cause);
        assert_has(&advice(&sandbox, "gems"), cause);
        assert_has(&sandbox.json("triage")["hints"], "money (1)");
    }
}

#[test]
fn bundler_s_config_is_read_as_bundler_reads_it() {
    let installed = (".local/ruby/3.4.0/gems/money-1.2.0/lib/money.rb", MONEY);
    let sandbox = Sandbox::new(&[("Gemfile.lock", LOCK), installed, ("a.rb", USE)]);
    for config in [
        "---\nBUNDLE_PATH: \"old\"\nBUNDLE_PATH: \".local\"\n",
        "BUNDLE_BUILD__PG: \"--with-pg=C:\\pg\\e\\q\"\nBUNDLE_PATH: '.local'",
        "BUNDLE_GEMS__EXAMPLE__COM: @me: *secret\r\nBUNDLE_PATH: .local # here\r\n",
        "---\nBUNDLE_JOBS: \"4\"\n---\nstray text\nBUNDLE_PATH: \".local\"\n",
    ] {
        sandbox.write(".bundle/config", config);
        assert_eq!(sandbox.json("check")["error_count"], 1, "{config}");
    }
    sandbox.write(".bundle/config", b"\xff\xfeB\0U\0");
    assert_has(&advice(&sandbox, "gems"), ".bundle/config cannot be read: it is not UTF-8");
}

#[test]
fn doctor_does_not_call_a_file_ok_that_it_could_not_use() {
    let sandbox = Sandbox::new(&[("rbs_collection.lock.yaml", "gems: ["), ("a.rb", "1\n")]);
    assert_has(&advice(&sandbox, "signatures"), "rbs_collection.lock.yaml");
    sandbox.write(".ruby-version", b"\xff\xfe3\0.\x003\0");
    assert_has(&advice(&sandbox, "ruby"), "not UTF-8");
}

#[test]
fn an_entry_of_the_collection_that_cannot_be_used_is_named() {
    let sandbox = Sandbox::new(&[("a.rb", "1\n")]);
    let write = |gem| sandbox.write("rbs_collection.lock.yaml", format!("gems:\n- {gem}\n"));
    for (gem, cause) in [
        ("{name: money, source: {type: svn}}", "gives `money` the unknown source type `svn`"),
        ("{source: {type: git}}", "lists a gem with no name"),
    ] {
        write(gem);
        assert_has(&sandbox.json("check")["warnings"], cause);
        assert_has(&advice(&sandbox, "signatures"), cause);
    }
    write("{name: money, source: {remote: x}}");
    assert_has(&advice(&sandbox, "signatures"), "`rbs collection install` for money");
    write("{name: json, source: {type: stdlib}}");
    assert_eq!(sandbox.json("check")["warnings"], json!(null));
}

#[test]
fn the_gems_of_a_monorepo_bring_their_dependencies() {
    let spec = "s.add_dependency \"activesupport\"\ns.add_dependency \"shop_api\"\n";
    let locked = "GEM\n  specs:\n\nDEPENDENCIES\n";
    for top in [(".git/HEAD", ""), ("Gemfile", "gemspec\n"), ("Gemfile.lock", locked)] {
        let sandbox = Sandbox::new(&[
            top,
            ("gems/core/lib/a.rb", "\"a\".squish.upcse\n"),
            ("gems/api/lib/a.rb", "1\n"),
            ("gems/api/shop_api.gemspec", ""),
            ("gems/api/test/fixture/lib/a.rb", "1\n"),
            ("gems/api/test/fixture/fixture.gemspec", "s.add_dependency \"money\"\n"),
        ]);
        assert_has(&sandbox.json("check")["diagnostics"], "`squish`");
        sandbox.write("gems/core/shop_core.gemspec", spec);
        assert_has(&sandbox.json("check")["diagnostics"], "`upcse`");
        let hints = sandbox.json("triage")["hints"].to_string();
        assert!(!hints.contains("shop_api") && !hints.contains("money"), "{hints}");
    }
}

#[test]
fn a_native_extension_defines_what_its_source_spells() {
    let files = [
        ("gauge.gemspec", ""),
        ("ext/gauge/gauge.c", "rb_define_method(gauge, \"read_level\", read_level, 0);\n"),
        ("lib/gauge.rb", "class Gauge; end\nGauge.new.read_level\nGauge.new.reset_level\n"),
    ];
    assert_eq!(found(&files), ["lib/gauge.rb:3 call.unknown-method"]);
}

#[test]
fn the_gems_of_a_second_lock_file_count_too() {
    let mut files = vec![
        ("Gemfile", ""),
        ("Gemfile.lock", "GEM\n  specs:\n    rack (3.1.0)\n"),
        ("lib/a.rb", "Faraday.new\n"),
    ];
    assert_eq!(found(&files), ["lib/a.rb:1 const.undefined"]);
    files.push(("Gemfile.next.lock", "GEM\n  specs:\n    faraday (2.9.0)\n    rack (3.1.0)\n"));
    assert_eq!(found(&files), [""; 0]);
}
