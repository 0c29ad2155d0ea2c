//! Which Ruby a project is checked for.

use serde_json::Value;

use crate::sandbox::{CLEAN, Sandbox, assert_has};

const LOCK: &str = "DEPENDENCIES\n\nRUBY VERSION\n   ruby 3.1.4p0 (jruby 9.4.8.0)\n";

fn ruby(files: &[(&str, &str)]) -> Value {
    let sandbox = Sandbox::new(&[files, &[("a.rb", CLEAN), ("VERSION", "3.2.1\n")]].concat());
    sandbox.json("doctor")["checks"][1].take()
}

#[test]
fn each_tool_s_file_names_it() {
    for (file, text, version) in [
        (".ruby-version", "ruby-3.3.6", "3.3"),
        (".tool-versions", "\u{feff}# ruby 3.1\r\nnodejs 20\r\nruby\t3.2.2 3.4.1 # both", "3.2"),
        (".tool-versions", "ruby 3\n", "3.4"),
        ("mise.toml", "[env]\nruby = '3.1'\n[tools]\nruby = '3.3'\n", "3.3"),
        (".mise.toml", "tools.ruby = ['prefix:3.2', '3.4']", "3.2"),
        ("mise.local.toml", "[tools]\r\nruby = { version = '3.1.7' }", "3.1"),
        (".config/mise/config.toml", "[tools.ruby]\nversion = '3.4.0-preview1'", "3.4"),
        (".config/mise/conf.d/a.toml", "[tools]\n'core:ruby' = [{ version = '3.3' }]", "3.3"),
        ("Gemfile.lock", LOCK, "3.1"),
        ("Gemfile", "# ruby '3.1'\nruby '3.3.1', engine: 'jruby', engine_version: '9'", "3.3"),
        ("Gemfile", "ruby(\"~> 3.2.0\")", "3.2"),
        ("Gemfile", "ruby '~> 3.2'", "3.4"),
        ("Gemfile", "ruby '>= 2.5.0',\n  '< 3.3.0'", "3.2"),
        ("Gemfile", "ruby '>=3.1'", "4.0"),
    ] {
        assert_eq!(ruby(&[(file, text)])["found"], format!("{version}, from {file}"), "{text}");
    }
    assert_eq!(ruby(&[("Gemfile", "ruby file: 'VERSION'")])["found"], "3.2, from VERSION");
}

#[test]
fn a_version_manager_beats_the_lock_file_which_beats_the_gemfile() {
    let files = [
        (".ruby-version", "3.4"),
        ("mise.local.toml", "tools.ruby = '3.3'"),
        ("mise.toml", "tools.ruby = '3.2'"),
        (".tool-versions", "ruby 3.4"),
        ("Gemfile.lock", LOCK),
        ("Gemfile", "ruby '3.3'"),
    ];
    for first in 0..files.len() {
        assert_has(&ruby(&files[first..])["found"], &format!("from {}", files[first].0));
    }
}

#[test]
fn a_file_that_names_no_version_leaves_it_to_the_next() {
    for file in [
        (".tool-versions", "nodejs 20\n"),
        (".tool-versions", "ruby system\n"),
        ("mise.toml", "tools.ruby = 'ref:master'"),
        ("mise.toml", "tools.node = '20'"),
    ] {
        assert_eq!(ruby(&[file, ("Gemfile.lock", LOCK)])["found"], "3.1, from Gemfile.lock");
    }
    assert_eq!(ruby(&[("Gemfile", "ruby RUBY_VERSION")])["found"], "4.0, by default");
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_not_quoted() {
    let check = ruby(&[("mise.toml", "env.KEY = hunter2\n"), ("Gemfile.lock", LOCK)]);
    assert_eq!(check["found"], "3.1, as a stand-in");
    assert_has(&check["advice"], "mise.toml: it is not TOML");
    assert!(!check.to_string().contains("hunter2"), "{check}");
    assert_has(&ruby(&[("Gemfile", "ruby '~> 2.7'")])["advice"], "Checking for Ruby 3.1");
    assert_has(&ruby(&[(".tool-versions", "ruby jruby-9.4")])["advice"], "for Ruby 4.0");
}
