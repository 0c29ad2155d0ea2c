//! The merge in memory, held to what git does with the same edits.

use std::fs;
use std::path::Path;
use std::process::Command;

use rigor_coordination::Favour;

use crate::{board_in, claim};

const TEXT: &[u8] = b"one\ntwo\nthree\nfour\nfive\nsix\nseven\n";
const FIRST: &[u8] = b"ONE\ntwo\nthree\nfour\nfive\nsix\nseven\n";
const SECOND: &[u8] = b"one\nTWO\nthree\nfour\nfive\nsix\nseven\n";
const LAST: &[u8] = b"one\ntwo\nthree\nfour\nfive\nsix\ns\xe9ven";

/// The files that a side has in place of `a.txt`.
type Files<'a> = &'a [(&'a str, &'a [u8])];

fn git(folder: &Path, command: &str) -> bool {
    let settings = [
        "user.name=test",
        "user.email=test@example.com",
        "commit.gpgsign=false",
        "core.autocrlf=input",
    ];
    let mut git = Command::new("git");
    git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(command.split(' '));
    git.current_dir(folder).output().unwrap().status.success()
}

/// Each overlap as `PATH:LINE: MESSAGE`, once git has agreed on the outcome.
#[track_caller]
fn overlaps(ours: Files<'_>, theirs: Files<'_>) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| folder.path().join(name));
    fs::create_dir(&a).unwrap();
    fs::write(a.join("a.txt"), TEXT).unwrap();
    assert!(["init", "add .", "commit -m first", "worktree add ../b"].iter().all(|it| git(&a, it)));
    for (agent, top, files) in [("a", &a, ours), ("b", &b, theirs)] {
        claim(&board_in(top), agent, &[]);
        fs::remove_file(top.join("a.txt")).unwrap();
        files.iter().for_each(|(path, bytes)| fs::write(top.join(path), bytes).unwrap());
    }
    let combination = board_in(&a).team(None).unwrap().combine(&[0, 1], Favour::Earlier).unwrap();
    let names = ["a.txt", "b.txt", "c.txt"];
    let in_memory = names.map(|name| combination.read(name));

    assert!(
        [&a, &b].iter().all(|top| git(top, "add .") && git(top, "commit --allow-empty -m next"))
    );
    let is_clean = git(&a, "merge b -m merged");
    assert_eq!(combination.overlaps().is_empty(), is_clean, "{:?}", combination.overlaps());
    if is_clean {
        assert_eq!(in_memory, names.map(|name| fs::read(a.join(name)).ok()));
    }
    combination
        .overlaps()
        .iter()
        .map(|it| format!("{}:{}: {}", it.path, it.line, it.message))
        .collect()
}

#[test]
fn edits_that_git_merges_do_not_overlap() {
    let crlf = b"ONE\r\ntwo\r\nthree\r\nfour\r\nfive\r\nsix\r\nseven\r\n";
    let cases: [(Files<'_>, Files<'_>); 8] = [
        (&[("a.txt", FIRST)], &[("a.txt", LAST)]),
        (&[("a.txt", FIRST)], &[("a.txt", FIRST)]),
        (&[("a.txt", LAST)], &[("a.txt", crlf)]),
        (&[("b.txt", FIRST)], &[("a.txt", LAST)]),
        (&[("a.txt", FIRST)], &[("b.txt", LAST)]),
        (&[("b.txt", FIRST)], &[("b.txt", LAST)]),
        (&[("a.txt", TEXT), ("b.txt", b"new")], &[("c.txt", b"other")]),
        (&[], &[]),
    ];
    for (ours, theirs) in cases {
        assert_eq!(overlaps(ours, theirs), [""; 0]);
    }
}

#[test]
fn edits_that_git_refuses_are_described() {
    let lower = [b"zero\n\n", &TEXT[..14], b"4\n", &TEXT[19..]].concat();
    let fourth = [&TEXT[..14], b"IV\n", &TEXT[19..]].concat();
    let cases: [(Files<'_>, Files<'_>, &str); 7] = [
        (&[("a.txt", FIRST)], &[("a.txt", SECOND)], "a.txt:1: a and b both change these lines"),
        (
            &[("a.txt", &fourth)],
            &[("a.txt", &lower)],
            "a.txt:4: a and b both change these lines, which b has at line 6",
        ),
        (
            &[("a.txt", b"\0a")],
            &[("a.txt", b"\0b")],
            "a.txt:1: a and b both change this binary file",
        ),
        (&[], &[("a.txt", LAST)], "a.txt:1: a deletes this file, and b changes it"),
        (&[("b.txt", TEXT)], &[], "a.txt:1: b deletes this file, and a renames it to b.txt"),
        (
            &[("b.txt", TEXT)],
            &[("c.txt", TEXT)],
            "a.txt:1: a renames it to b.txt, and b renames it to c.txt",
        ),
        (
            &[("b.txt", b"a")],
            &[("b.txt", b"b")],
            "b.txt:1: a and b both add this file, with different contents",
        ),
    ];
    for (ours, theirs, expected) in cases {
        assert_eq!(overlaps(ours, theirs), [expected]);
    }
}
