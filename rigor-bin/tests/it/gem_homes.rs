//! Where Bundler and the version managers put gems, and which Gemfile counts.

use crate::sandbox::{Sandbox, assert_has};

const LOCK: &str = "GEM\n  specs:\n    coins (1.2.0)\n";
const COINS: &str = "class Coins\n  def cents = 100\nend\n";
/// Wrong only for one who has read the gem.
const USE: &str = "require \"coins\"\nCoins.new.cents.upcase\n";

fn finds(files: &[(&str, &str)], release: &str, variables: &[(&str, &str)]) -> bool {
    let sandbox = Sandbox::new(&[files, &[("a.rb", USE)]].concat());
    sandbox.write(&format!("{release}/lib/coins.rb"), COINS);
    sandbox.json_under(&[&[("HOME", ".home")], variables].concat(), "check")["error_count"] == 1
}

#[test]
fn each_tool_s_variable_moves_its_gems() {
    for (variable, home) in [
        ("XDG_DATA_HOME", "gem/ruby/3.4.0"),
        ("XDG_DATA_HOME", "mise/installs/ruby/3.4.1/lib/ruby/gems/3.4.0"),
        ("MISE_DATA_DIR", "installs/ruby/3.4.1/lib/ruby/gems/3.4.0"),
        ("MISE_INSTALLS_DIR", "ruby/3.4.1/lib/ruby/gems/3.4.0"),
        ("RBENV_ROOT", "versions/3.4.1/lib/ruby/gems/3.4.0"),
        ("ASDF_DATA_DIR", "installs/ruby/3.4.1/lib/ruby/gems/3.4.0"),
        ("rvm_path", "gems/ruby-3.4.1@shop"),
        ("rvm_gems_path", "ruby-3.4.1"),
        ("RUBY_ROOT", "lib/ruby/gems/3.4.0"),
    ] {
        let (files, release) = ([("Gemfile.lock", LOCK)], format!(".x/{home}/gems/coins-1.2.0"));
        assert!(finds(&files, &release, &[(variable, ".x")]), "{variable}");
        assert!(!finds(&files, &release, &[]), "{variable}");
    }
}

#[test]
fn the_default_homes_need_no_variable() {
    for home in [
        ".bundle/ruby/3.4.0",
        ".home/.gem/ruby/3.4.1",
        ".home/.local/share/gem/ruby/3.4.0",
        ".home/.local/share/mise/installs/ruby/3.4.1/lib/ruby/gems/3.4.0",
        ".home/.rbenv/versions/3.4.1/lib/ruby/gems/3.4.0",
        ".home/.asdf/installs/ruby/3.4.1/lib/ruby/gems/3.4.0",
        ".home/.rubies/ruby-3.4.1/lib/ruby/gems/3.4.0",
        ".home/.rvm/gems/ruby-3.4.1",
    ] {
        assert!(
            finds(&[("Gemfile.lock", LOCK)], &format!("{home}/gems/coins-1.2.0"), &[]),
            "{home}"
        );
    }
}

#[test]
fn bundler_s_config_may_lie_elsewhere() {
    let files = [("Gemfile.lock", LOCK), (".x/config", "BUNDLE_PATH: \".local\"\n")];
    let release = ".local/ruby/3.4.0/gems/coins-1.2.0";
    assert!(finds(&files, release, &[("BUNDLE_APP_CONFIG", ".x")]));
    assert!(!finds(&files, release, &[]));
}

#[test]
fn bundle_gemfile_chooses_the_lock_file_and_bundler_s_folder() {
    let other = LOCK.replace("1.2.0", "1.0.0");
    let files =
        [("Gemfile.lock", &*other), ("sets/next.gemfile", ""), ("sets/next.gemfile.lock", LOCK)];
    let release = "sets/.bundle/ruby/3.4.0/gems/coins-1.2.0";
    assert!(!finds(&files, release, &[]));
    assert!(finds(&files, release, &[("BUNDLE_GEMFILE", "sets/next.gemfile")]));
    let config = (".bundle/config", "BUNDLE_GEMFILE: \"sets/next.gemfile\"\n");
    assert!(finds(&[&files[..], &[config]].concat(), release, &[]));

    let report = Sandbox::new(&files).json_under(&[("BUNDLE_GEMFILE", "Gone")], "check");
    assert_has(&report["warnings"], "Gone is named by BUNDLE_GEMFILE");
}

#[test]
fn a_build_for_any_platform_stands_for_its_version() {
    for (locked, installed, is_found) in [
        ("1.2.0-x86_64-linux-gnu", "1.2.0-x86_64-linux-gnu", true),
        ("1.2.0", "1.2.0-x86_64-linux-gnu", true),
        ("1.2.0-x86_64-linux", "1.2.0-x86_64-linux-musl", true),
        ("1.2.0-arm64-darwin", "1.2.0", true),
        ("1.2.0", "1.2.0.1-x86_64-linux-gnu", false),
        ("1.2.0", "1.2.0.rc1", false),
    ] {
        let files = [("Gemfile.lock", &*LOCK.replace("1.2.0", locked))];
        let release = format!("vendor/bundle/ruby/3.4.0/gems/coins-{installed}");
        assert_eq!(finds(&files, &release, &[]), is_found, "{locked} {installed}");
    }
}
