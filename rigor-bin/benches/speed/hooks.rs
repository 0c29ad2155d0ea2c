//! What an agent waits for when `rigor hook` follows its edits.

use std::fs;
use std::io::{Seek, Write};

use serde_json::json;

use crate::corpus::{Corpus, Edit, File};
use crate::{Cost, Table, quantile, rigor};

const ROUNDS: usize = 7;
const TARGET: f64 = 1.5;

/// Each figure is against a cold check that is made in the same round.
pub(crate) fn measure(corpus: &Corpus, table: &mut Table) {
    let (cache, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(3));
    let hook = |name: &str, file: &File| {
        let input = json!({ "file_path": file.path });
        let event = json!({ "hook_event_name": name, "tool_name": "Write", "tool_input": input });
        let mut stdin = tempfile::tempfile().unwrap();
        write!(stdin, "{event}").and_then(|()| stdin.rewind()).unwrap();
        let mut hook = rigor(corpus.root(), "hook claude-code");
        Cost::of(hook.env("XDG_CACHE_HOME", cache.path()).stdin(stdin))
    };
    // The ratios of the hooks around the edit, and of the one at the stop.
    let round = |file: &File, text: &str| {
        let before = hook("PreToolUse", file);
        corpus.write(file, text);
        let (after, stop) = (hook("PostToolUse", file), hook("Stop", file));
        let check = Cost::of(&mut rigor(corpus.root(), "check"));
        [(before.wall + after.wall) / check.wall, stop.wall / check.wall]
    };
    let mut rows = |edit: &str, rounds: Vec<[f64; 2]>| {
        for (at, hook) in ["hooks around", "hook at a stop after"].into_iter().enumerate() {
            let mut ratios: Vec<_> = rounds.iter().map(|round| round[at]).collect();
            table.row(&format!("{hook} {edit}, times cold"), quantile(&mut ratios, 0.5), TARGET);
        }
    };

    for (name, edits) in [("a body edit", &Edit::IN_BODY[..]), ("a new method", &[Edit::AddMethod])]
    {
        let rounds = (0..ROUNDS).map(|_| {
            let (file, text) = corpus.edit(edits, &mut random);
            let ratios = round(file, &text);
            corpus.write(file, &file.text);
            ratios
        });
        rows(name, rounds.collect());
    }
    let rounds = (0..ROUNDS).map(|_| {
        let file = corpus.new_file(&mut random);
        let ratios = round(&file, &file.text);
        fs::remove_file(corpus.root().join(&file.path)).unwrap();
        ratios
    });
    rows("a new file", rounds.collect());
}
