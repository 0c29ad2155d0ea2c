//! Overlap against brute force, with `globset` as the judge of what matches.

use fastrand::Rng;
use globset::{GlobBuilder, GlobMatcher};

use crate::{board, claim, offer};

#[test]
fn overlaps_have_plain_examples() {
    let (board, _folder) = board();
    for (first, second, example) in [
        ("src/**", "src/api/*.ts", Some("src/api/x.ts")),
        ("**/*.rb", "lib/**", Some("lib/x.rb")),
        ("src/*.rb", "src/*.ts", None),
        (".github/**", "**/*.yml", Some(".github/x.yml")),
        ("src/*", "src/a/b.c", None),
        ("src/**", "src2/**", None),
        ("*.{rb,rake}", "tasks.*e", Some("tasks.rake")),
        ("v[0-4].txt", "v[!0-3].*", Some("v4.txt")),
        ("caf?.rb", "café.*", Some("café.rb")),
        (".*", "?", None),
    ] {
        claim(&board, "b", &[]);
        claim(&board, "a", &[first]);
        assert_eq!(claim(&board, "b", &[second]).first().map(String::as_str), example, "{first}");
    }
}

fn glob(rng: &mut Rng) -> String {
    const PARTS: [&str; 9] = ["a", "b", "*", "?", "[ab]", "[!a]", "{a,bb}", "a*", "*b"];
    let name = |rng: &mut Rng| match rng.usize(..5) {
        0 => "**".to_owned(),
        1 => format!("{}{}", rng.choice(["a", "?", "."]).unwrap(), rng.choice(PARTS).unwrap()),
        _ => rng.choice(PARTS).unwrap().to_owned(),
    };
    let names: Vec<_> = (0..rng.usize(1..=3)).map(|_| name(rng)).collect();
    // A bare path would stand for a folder too.
    let glob = names.join("/");
    if glob.contains(['*', '?', '[', '{']) { glob } else { glob + "*" }
}

fn matcher(glob: &str) -> GlobMatcher {
    GlobBuilder::new(glob).literal_separator(true).build().unwrap().compile_matcher()
}

fn small_paths() -> Vec<String> {
    let names = ["a", "b", "c", "aa", "ab", "bb", ".a", ".b", "abb"];
    let mut paths = names.map(str::to_owned).to_vec();
    for parent in 0..names.len() * (1 + names.len()) {
        paths.extend(names.map(|name| format!("{}/{name}", paths[parent])));
    }
    paths
}

#[test]
fn overlap_agrees_with_brute_force() {
    let (mut rng, paths, mut overlaps) = (Rng::with_seed(6), small_paths(), 0);
    for round in 0..20 {
        let (board, _folder) = board();
        let held: Vec<_> = (0..12).map(|_| glob(&mut rng)).collect();
        claim(&board, "holder", &held.iter().map(String::as_str).collect::<Vec<_>>());
        let gone = (round % 2 == 1).then(|| glob(&mut rng));
        if let Some(gone) = &gone {
            let handoff = board.hand_off(offer("holder", "heir", &[gone])).unwrap();
            board.accept(&handoff.handoff_id, "heir").unwrap();
        }
        let (gone, held) = (gone.as_deref().map(matcher), held.iter().map(|it| (it, matcher(it))));
        let held: Vec<_> = held.collect();
        for wanted in (0..5).map(|_| glob(&mut rng)) {
            let found = board.register("new", std::slice::from_ref(&wanted), Default::default());
            let (found, wants) = (found.unwrap().conflicts, matcher(&wanted));
            for (pattern, holds) in &held {
                let is_shared = |path: &&String| {
                    wants.is_match(path)
                        && holds.is_match(path)
                        && !gone.as_ref().is_some_and(|gone| gone.is_match(path))
                };
                match found.iter().find(|it| it.agent_id == "holder" && it.pattern == **pattern) {
                    Some(conflict) => {
                        assert!(is_shared(&&conflict.example), "{conflict}");
                        assert!(
                            !conflict.example.split('/').any(|it| ["", ".", ".."].contains(&it))
                        );
                        overlaps += 1;
                    }
                    None => assert_eq!(paths.iter().find(is_shared), None, "{wanted}, {pattern}"),
                }
            }
        }
    }
    assert!((200..1000).contains(&overlaps), "{overlaps} of 1,200 pairs overlap");
}
