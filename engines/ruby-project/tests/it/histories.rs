//! Whatever happens on disk, a warm answer is the cold one.

use std::fs;
use std::time::Duration;

use fastrand::Rng;
use rigor_ruby_project::Workspaces;

use crate::{Folder, answers};

const RUBY: [&str; 6] = ["a.rb", "lib/b.rb", "lib/c.rb", "lib/deep/d.rb", "test/e.rb", "gen/f.rb"];

const OTHERS: [(&str, &[&str]); 9] = [
    ("mise.toml", &["tools.ruby = '3.1'", "tools.ruby = '3.4'"]),
    ("k.gemspec", &["s.add_dependency 'ghosts'", ""]),
    (".gitignore", &["gen/\n", "lib/c.rb\n", ""]),
    ("lib/.ignore", &["deep\n", "b.rb\n"]),
    (".git/info/exclude", &["a.rb\n", "test\n"]),
    (".ruby-version", &["3.1\n", "4.0\n"]),
    (
        "sig/k.rbs",
        &[
            "class K0\n  def value: () -> Float\nend\n",
            "class K1\n  def ghost: () -> Symbol\nend\n",
        ],
    ),
    ("bin/tool", &["#!/usr/bin/env ruby\nK0.new.valeu\n", "#!/usr/bin/env bash\nK0.new.valeu\n"]),
    (
        ".rigor.yml",
        &[
            "paths: [lib]",
            "paths: [lib, 'bin/*']",
            "exclude: [lib/deep]",
            "severity_profile: lenient",
            "paths: [",
        ],
    ),
];

fn ruby(random: &mut Rng) -> String {
    let (own, other) = (random.u8(..3), random.u8(..3));
    // All are of one size.
    let value = random.choice(["'text'", "123456", ":atoms", "[1, 2]"]).unwrap();
    let extra = random.choice(["", "", "def ghost = nil"]).unwrap();
    format!(
        "class K{own}\n  def value = {value}\n  {extra}\nend\n\
         K{other}.new.value.upcase\nK{other}.new.ghost\n[1].intersect?([2])\nData.define(:a)\n"
    )
}

fn change(folder: &Folder, random: &mut Rng) {
    let [file, other] = [(); 2].map(|()| random.choice(RUBY).unwrap());
    let (setting, texts) = random.choice(OTHERS).unwrap();
    // A step that cannot be taken, such as removing what is not there, leaves all as it was.
    match random.u8(..12) {
        0..3 => folder.write(file, &ruby(random)),
        3 => {
            folder.write(".saving", &ruby(random));
            _ = fs::rename(folder.path(".saving"), folder.path(file));
        }
        4 => _ = fs::remove_file(folder.path(file)),
        5 => _ = fs::rename(folder.path(file), folder.path(other)),
        6 => _ = fs::rename(folder.path("lib/deep"), folder.path("gen/deep")),
        7 => _ = fs::remove_file(folder.path(setting)),
        #[cfg(unix)]
        8 => {
            _ = fs::remove_file(folder.path("lib/link"));
            let target = random.choice(["../gen", "../test", "../nowhere"]).unwrap();
            _ = std::os::unix::fs::symlink(target, folder.path("lib/link"));
        }
        _ => folder.write(setting, random.choice(texts).unwrap()),
    }
}

fn start(random: &mut Rng) -> Folder {
    let folder = Folder::new(&[(".git/HEAD", "")]);
    RUBY.iter().for_each(|path| folder.write(path, &ruby(random)));
    (0..8).for_each(|_| change(&folder, random));
    folder
}

fn compare(
    folder: &Folder,
    warm: &Workspaces,
    paths: &[&str],
    buffer: Option<(&str, &str)>,
    seed: u64,
) {
    let answer = |workspaces: &Workspaces| {
        let loaded = workspaces.load(folder.project(paths, buffer)?, &());
        Some(loaded.as_ref().map(answers).map_err(ToString::to_string))
    };
    assert_eq!(answer(warm), answer(&Workspaces::default()), "seed {seed}");
}

#[test]
fn changes_in_quick_succession() {
    for seed in 0..6 {
        let (mut random, warm) = (Rng::with_seed(seed), Workspaces::default());
        let folder = start(&mut random);
        for _ in 0..25 {
            change(&folder, &mut random);
            let (file, text) = (random.choice(RUBY).unwrap(), ruby(&mut random));
            let paths = random.choice([vec![], vec![file], vec!["lib"]]).unwrap();
            compare(&folder, &warm, &paths, random.bool().then_some((file, &text)), seed);
            compare(&folder, &warm, &[], None, seed);
        }
    }
}

/// Only files that have been at rest for a while are trusted by their metadata.
#[test]
fn changes_to_a_project_at_rest() {
    let mut randoms: Vec<_> = (0..150).map(Rng::with_seed).collect();
    let folders: Vec<_> = randoms.iter_mut().map(start).collect();
    std::thread::sleep(Duration::from_millis(2100));
    for (seed, (folder, random)) in (0..).zip(folders.iter().zip(&mut randoms)) {
        let warm = Workspaces::default();
        _ = folder.project(&[], None).map(|project| warm.load(project, &()));
        for _ in 0..2 {
            change(folder, random);
            compare(folder, &warm, &[], None, seed);
        }
    }
}

/// A project with so many files that the kernel is asked to watch them, where it can.
fn large(random: &mut Rng) -> Folder {
    let folder = start(random);
    (0..300).for_each(|number| folder.write(&format!("lib/many/{number}.rb"), ""));
    folder
}

#[test]
fn changes_to_a_project_that_is_watched() {
    let mut randoms: Vec<_> = (0..24).map(Rng::with_seed).collect();
    let folders: Vec<_> = randoms.iter_mut().map(large).collect();
    std::thread::sleep(Duration::from_millis(2100));
    for (seed, (folder, random)) in (0..).zip(folders.iter().zip(&mut randoms)) {
        let warm = Workspaces::default();
        for _ in 0..3 {
            (0..3).for_each(|_| _ = folder.project(&[], None).map(|it| warm.load(it, &())));
            change(folder, random);
            compare(folder, &warm, &[], None, seed);
        }
    }
}

#[cfg(unix)]
#[test]
fn no_way_of_writing_gets_past_the_watch() {
    const TYPO: &str = "'a'.upcaes\n";
    let outer = Folder::new(&[("shop/Gemfile", ""), ("shop/lib/bin/run", "#!/bin/sh\n")]);
    (0..300).for_each(|number| outer.write(&format!("shop/lib/{number}.rb"), ""));
    outer.write("next/Gemfile", "");
    std::thread::sleep(Duration::from_millis(2100));
    let (warm, path) = (Workspaces::default(), |path| outer.path(path));
    let assert_findings = |count| {
        for _ in 0..3 {
            let workspace = warm.load(outer.project(&["shop"], None).unwrap(), &()).unwrap();
            assert_eq!(workspace.findings().len(), count);
        }
    };
    let save_by_rename = |file, text| {
        outer.write("saving", text);
        fs::rename(path("saving"), path(file)).unwrap();
    };
    assert_findings(0);
    fs::hard_link(path("shop/lib/1.rb"), path("link")).unwrap();
    assert_findings(0);
    outer.write("link", TYPO);
    assert_findings(1);

    save_by_rename("shop/lib/2.rb", "1\n");
    assert_findings(1);
    outer.write("shop/lib/2.rb", TYPO);
    assert_findings(2);

    save_by_rename("shop/lib/bin/run", "#!/bin/bash\n");
    assert_findings(2);
    outer.write("shop/lib/bin/run", &format!("#!/usr/bin/ruby\n{TYPO}"));
    assert_findings(3);

    fs::rename(path("shop"), path("last")).unwrap();
    fs::rename(path("next"), path("shop")).unwrap();
    assert_findings(0);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_noticed() {
    let (folder, warm) = (Folder::new(&[("a.rb", "'a'.upcase\n")]), Workspaces::default());
    let file = || fs::File::options().write(true).open(folder.path("a.rb")).unwrap();
    let time = file().metadata().unwrap().modified().unwrap();
    for (text, errors) in [("'a'.upcase\n", 0), ("'a'.upcaes\n", 1), ("'a'.upcase\n", 0)] {
        folder.write("a.rb", text);
        file().set_modified(time).unwrap();
        assert_eq!(folder.load(&warm).findings().len(), errors);
    }
}

#[test]
fn a_rails_application_follows_its_schema_and_its_gems() {
    let code = "class User < ActiveRecord::Base; end\nUser.new.age.even?\nMoney.new.cents.even?\n";
    let folder = Folder::new(&[("app/a.rb", code), (".git/HEAD", "")]);
    let schema = |kind| {
        format!("ActiveRecord::Schema.define {{ create_table('users') {{ |t| t.{kind} 'age' }} }}")
    };
    let lock =
        |version| format!("GEM\n  specs:\n    absent-money ({version})\n    rails (7.2.0)\n");
    let gem = |version| format!("vendor/bundle/gems/absent-money-{version}/lib/money.rb");
    let money = |cents| format!("class Money\n  def cents = {cents}\nend\n");
    let warm = Workspaces::default();
    for (path, text, findings) in [
        ("Gemfile.lock".into(), lock(1), 0),
        ("db/schema.rb".into(), schema("string"), 1),
        (gem(1), money("'text'"), 2),
        (gem(2), money("1"), 2),
        ("Gemfile.lock".into(), lock(2), 1),
        ("db/schema.rb".into(), schema("bigint"), 0),
    ] {
        folder.write(&path, &text);
        assert_eq!(folder.load(&warm).findings().len(), findings, "{path}");
        compare(&folder, &warm, &[], None, 0);
    }
}
