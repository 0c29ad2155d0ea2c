//! Ruby that is not named `.rb`.

use serde_json::json;

use crate::sandbox::{CLEAN, Sandbox, TYPO, column};

fn script(program: &str) -> String {
    format!("#!{program}\n{TYPO}")
}

#[test]
fn tasks_and_scripts_are_checked_by_default() {
    let named = ["Rakefile", "config.ru", "lib/tasks/a.rake"];
    let sandbox = Sandbox::new(&named.map(|path| (path, TYPO)));
    sandbox.write("README.ru", TYPO);
    assert_eq!(sandbox.each("check", "path"), named);
    for (program, is_ruby) in [
        ("/usr/bin/env ruby", true),
        (" /usr/bin/ruby3.1 -w\r", true),
        ("/usr/bin/env -S bundle exec jruby", true),
        ("/opt/ruby/bin/bash", false),
        ("/bin/sh # starts ruby", false),
    ] {
        sandbox.write("bin/run", script(program));
        assert_eq!(sandbox.each("check", "path").contains(&json!("bin/run")), is_ruby, "{program}");
    }
}

#[test]
fn since_takes_a_script_by_the_first_line_that_it_had_then() {
    let (ruby, shell) = (script("/usr/bin/env ruby"), "#!/bin/sh\nfi )\n");
    let files =
        [("bin/gone", &*ruby), ("bin/kept", &ruby), ("bin/ported", shell), ("bin/sh", shell)];
    let sandbox = Sandbox::new(&[&files[..], &[("Rakefile", CLEAN)]].concat());
    ["init -q", "add .", "commit -qm first", "rm bin/gone bin/sh"]
        .iter()
        .for_each(|it| sandbox.git("", it));
    sandbox.write("Rakefile", "1.upcase\n");
    sandbox.write("bin/ported", "#!/usr/bin/env ruby\n2.downcase\n");
    let changes = sandbox.json("check --since HEAD");
    assert_eq!(column(&changes["diagnostics"], "path"), ["Rakefile", "bin/ported"]);
    assert_eq!(column(&changes["resolved"], "path"), ["bin/gone"]);
}

#[test]
fn a_script_gets_signatures_only_if_it_is_named() {
    let sandbox = Sandbox::new(&[("a.rake", "class A\n  def a = 1\nend\n")]);
    assert_eq!(sandbox.json("sig-gen")["candidates"], json!([]));
    assert_eq!(column(&sandbox.json("sig-gen a.rake")["candidates"], "method_name"), ["a"]);
}

#[test]
fn a_starter_config_keeps_them() {
    let files = [("a.gemspec", ""), ("lib/a.rb", CLEAN), ("Rakefile", TYPO)];
    let sandbox = Sandbox::new(&files);
    sandbox.write("exe/a", script("/usr/bin/env ruby"));
    sandbox.json("init --yes");
    assert_eq!(sandbox.each("check", "path"), ["Rakefile", "exe/a"]);
}
