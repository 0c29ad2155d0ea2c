use std::fs::File;

use crate::sandbox::{CLEAN, Sandbox, TYPO, assert_has};

fn typos(paths: &[&str]) -> Sandbox {
    Sandbox::new(&paths.iter().map(|path| (*path, TYPO)).collect::<Vec<_>>())
}

#[test]
fn a_search_skips_what_is_ignored_hidden_or_not_ours() {
    let skipped = ["tmp/a.rb", ".cache/a.rb", "vendor/bundle/a.rb", "Gemfile", "a.thor", "bin/a"];
    let sandbox = typos(&skipped);
    sandbox.write("a.rb", TYPO);
    sandbox.write(".gitignore", "tmp/\n");
    assert_eq!(sandbox.each("check", "path"), ["a.rb"]);
    for path in skipped {
        assert_eq!(sandbox.each(&format!("check {path}"), "path"), [path]);
    }
}

#[test]
fn exclude_takes_paths_and_globs() {
    let sandbox = typos(&["a.rb", "old/a.rb", "lib/old/a.rb", "lib/gen/x/a.rb", "lib/a_pb.rb"]);
    sandbox.write(".rigor.yml", r#"exclude: [old/, "**/gen/**", "*_pb.rb"]"#);
    assert_eq!(sandbox.each("check", "path"), ["a.rb", "lib/old/a.rb"]);
    assert_eq!(sandbox.each("check old/a.rb", "path"), ["old/a.rb"]);
    assert_has(&sandbox.json("check old")["warnings"], "found no Ruby files");
}

#[test]
fn a_root_may_have_wildcards_in_its_name() {
    let sandbox = typos(&["p[1]/a.rb", "p[1]/old/a.rb"]);
    sandbox.write("p[1]/.rigor.yml", "exclude: [old]");
    assert_eq!(sandbox.each("check p[1]", "path"), ["p[1]/a.rb"]);
}

#[test]
fn paths_take_globs_and_find_scripts() {
    let sandbox = typos(&["gems/a/lib/a.rb", "gems/a/spec/a.rb", "tasks/a.rake", "bin/notes"]);
    sandbox.write("bin/run", format!("#!/usr/bin/env ruby\n{TYPO}"));
    sandbox.write(".rigor.yml", r#"paths: ["gems/*/lib", "tasks/*.rake", "bin/*"]"#);
    assert_eq!(sandbox.each("check", "path"), ["bin/run", "gems/a/lib/a.rb", "tasks/a.rake"]);
}

#[test]
fn a_missing_configured_path_fails() {
    let error = Sandbox::new(&[(".rigor.yml", "paths: [lbi]")]).error("check");
    assert_eq!(error["code"], "path_not_found");
    assert_has(&error["hint"], ".rigor.yml:1:9");
}

#[test]
fn without_a_marker_the_project_is_the_named_paths() {
    let patch = "class String\n  def upcse = 1\nend\n";
    let sandbox = Sandbox::new(&[("a.rb", TYPO), ("patch.rb", patch)]);
    assert_eq!(sandbox.run("check a.rb").exit, 1);
    sandbox.write("Gemfile", "");
    assert_eq!(sandbox.run("check a.rb").exit, 0);
}

#[test]
fn signatures_are_read_and_broken_ones_reported() {
    let signature = "class String\n  def upcse: () -> String\nend\n";
    let sandbox = Sandbox::new(&[("a.rb", TYPO), ("sig/string.rbs", signature)]);
    assert_eq!(sandbox.run("check a.rb").exit, 0);
    sandbox.write("sig/bad.rbs", "class Bad\n  def a: ( ->\nend\n");
    assert_eq!(sandbox.each("check .", "path"), ["sig/bad.rbs"]);
}

#[test]
fn an_oversized_file_is_refused_alone() {
    let sandbox = Sandbox::new(&[("Gemfile", ""), ("a.rb", CLEAN)]);
    File::create(sandbox.path("big.rb")).unwrap().set_len(20 << 20).unwrap();
    let report = sandbox.json("check");
    assert_eq!((&report["files_checked"], &report["error_count"]), (&2.into(), &1.into()));
    assert_has(&report["diagnostics"][0]["message"], "limit of 10 MB");
    assert_has(&sandbox.json("check a.rb")["warnings"], "big.rb");
    assert_eq!(sandbox.error("annotate big.rb")["code"], "file_unreadable");
}

#[test]
fn hostile_ruby_gives_a_result() {
    let sandbox = Sandbox::new(&[("z.rb", TYPO)]);
    sandbox.write("bytes.rb", b"x = \"\xff\xfe\"\n\xff\n");
    sandbox.write("chain.rb", format!("x = 1{}\n", " + 1".repeat(100_000)));
    sandbox.write("nested.rb", "[".repeat(100_000) + &"]".repeat(100_000));
    let run = sandbox.run("check");
    assert!(run.exit == 1 && run.stdout.contains("--> z.rb:1:5"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    let sandbox = typos(&["p/lib/a.rb", "common/s.rb"]);
    for (link, target) in [
        ("p/lib/loop", ".."),
        ("p/lib/up", "../.."),
        ("p/alias.rb", "lib/a.rb"),
        ("p/one", "../common"),
        ("p/two", "../common"),
        ("p/dangling.rb", "nowhere"),
        ("p/self.rb", "self.rb"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let paths = ["p/dangling.rb", "p/lib/a.rb", "p/one/s.rb", "p/self.rb"];
    assert_eq!(sandbox.each("check p", "path"), paths);
}

#[test]
fn a_generator_s_templates_are_not_ruby() {
    let template = ("lib/generators/model/templates/model.rb", "class <%= name %>\nend\n");
    let sandbox = Sandbox::new(&[template, ("lib/templates/page.rb", TYPO)]);
    assert_eq!(sandbox.each("check", "path"), ["lib/templates/page.rb"]);
}

#[test]
fn a_named_file_that_is_not_ruby_is_not_counted_as_checked() {
    let others = [("a.html.erb", "<%= \"a\".upcse %>\n"), ("b.haml", "hello\n"), ("c.md", "# A\n")];
    let sandbox = Sandbox::new(&others);
    sandbox.write("a.rb", CLEAN);
    for (path, _) in others {
        for verb in ["check", "coverage", "triage", "annotate", "sig-gen"] {
            assert_eq!(sandbox.error(&format!("{verb} {path}"))["code"], "not_ruby");
        }
        let report = sandbox.json(&format!("check a.rb {path}"));
        assert_eq!(report["files_checked"], 1);
        assert_has(&report["warnings"], &format!("left out {path}"));
        assert_eq!(sandbox.run(&format!("doctor {path}")).exit, 0);
    }
    let unsaved = sandbox.error("check --tmp-file a.rb --instead-of new.erb");
    assert_eq!(unsaved["code"], "not_ruby");

    sandbox.write(".rigor.yml", "paths: [a.rb, a.html.erb]");
    let report = sandbox.json("check");
    assert_eq!(report["files_checked"], 1);
    assert_has(&report["warnings"], "left out a.html.erb");
}

#[test]
fn a_generator_s_template_is_not_counted_as_checked() {
    let sandbox = Sandbox::new(&[("templates/model.rb", "class <%= name %>\nend\n")]);
    assert_eq!(sandbox.json("check")["files_checked"], 0);
    let run = sandbox.run("check templates/model.rb");
    assert_eq!(run.stdout, "No file was checked.\n");
    assert!(run.stderr.contains("left out templates/model.rb"), "{run:?}");
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new(&[]);
    let path = |name| sandbox.path("").join(std::ffi::OsStr::from_bytes(name));
    let class = |name| format!("{TYPO}class {name}\n  def one = 1\nend\n");
    std::fs::write(path(b"caf\xe8.rb"), class("A")).unwrap();
    std::fs::write(path(b"caf\xe9.rb"), class("B")).unwrap();
    assert_eq!(sandbox.each("check", "path"), ["caf\u{fffd}E8.rb", "caf\u{fffd}E9.rb"]);
    assert_eq!(sandbox.json("baseline generate --yes")["buckets"], 2);
    assert_eq!(sandbox.run("check --baseline .rigor-baseline.yml").exit, 0);

    ["init -q", "add .", "commit -qm first"].iter().for_each(|it| sandbox.git("", it));
    std::fs::write(path(b"caf\xe9.rb"), class("B") + TYPO).unwrap();
    assert_eq!(sandbox.each("check --since HEAD", "path"), ["caf\u{fffd}E9.rb"]);

    sandbox.json("sig-gen --write");
    assert!(path(b"sig/caf\xe8.rbs").exists() && path(b"sig/caf\xe9.rbs").exists());
}
