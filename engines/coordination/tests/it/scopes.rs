use std::fs;

use rigor_coordination::Terms;

use crate::{EXCLUSIVE, board, board_in, claim, holders, refusal, strings};

#[test]
fn folders_and_absolute_paths_mean_what_a_person_expects() {
    let (board, folder) = board();
    fs::create_dir_all(folder.path().join("src/[id]")).unwrap();
    fs::write(folder.path().join("Gemfile"), "").unwrap();
    let absolute = folder.path().join("src").display().to_string();
    for (written, inside, outside) in [
        ("./src/", "src/a/b.rb", "src2/a.rb"),
        ("src", "src/a.rb", "lib/src/a.rb"),
        (&absolute, "src/a.rb", "a.rb"),
        ("lib/../src//*.rb", "src/a.rb", "lib/a.rb"),
        ("not/yet", "not/yet/a.rb", "not/yet.rb"),
        ("new.rb", "new.rb", "new.rb/a.ts"),
        ("Gemfile", "Gemfile", "Gemfile/a.rb"),
        ("src/[id]/*.ts", "src/[id]/a.ts", "src/i/a.ts"),
    ] {
        claim(&board, "a", &[written]);
        assert_eq!(holders(&board, inside), ["a"], "{written}");
        assert!(holders(&board, outside).is_empty(), "{written}");
    }
    claim(&board, "a", &["."]);
    assert_eq!(holders(&board, ".env"), ["a"]);
}

#[test]
fn an_exclusive_claim_is_shared_with_nobody_earlier_or_later() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/**"]);
    assert_eq!(refusal(board.register("b", &strings(&["**/*.rb"]), EXCLUSIVE)), "scope_conflict");
    assert_eq!(board.status(&[], None).unwrap().active_agents, 1);

    board.register("b", &strings(&["lib/"]), EXCLUSIVE).unwrap();
    let later = board.register("a", &strings(&["lib/a.rb"]), Terms::default());
    assert_eq!(refusal(later), "scope_conflict");
    assert_eq!(holders(&board, "src/a.rb"), ["a"], "a refusal leaves the old scope");

    board.register("b", &strings(&["lib/b.rb"]), EXCLUSIVE).unwrap();
    assert!(claim(&board, "a", &["lib/a.rb"]).is_empty());
    assert!(holders(&board, "src/a.rb").is_empty(), "registering replaces");
}

#[test]
fn bad_input_is_named_and_stores_nothing() {
    let (board, folder) = board();
    let register = |id, scope: &str| refusal(board.register(id, &strings(&[scope]), EXCLUSIVE));
    let (many, deep) = ("{a,b}".repeat(9), "{".repeat(4000));
    let (wide, starry) = ("{a,b}".repeat(8) + &"c".repeat(100), "*a".repeat(600));
    let malformed = ["a[b", "{a,b", "a}", "[z-a]", "a\\", "!lib/**", "{../x,a}"];
    for glob in malformed.into_iter().chain([&*many, &deep, &wide, &starry]) {
        assert_eq!(register("a", glob), "invalid_glob", "{glob}");
    }
    for path in ["../other", "/etc/**", "src/../../x", "~/src"] {
        assert_eq!(register("a", path), "outside_project", "{path}");
    }
    for (id, scope) in [("", "a"), (" ", "a"), ("a\nb", "a"), ("a", ""), ("a", &"x".repeat(5000))] {
        assert_eq!(register(id, scope), "invalid_value", "{id:?}");
    }
    assert_eq!(refusal(board.deregister("nobody")), "unknown_agent");
    assert_eq!(refusal(board.accept("handoff-1", "a")), "unknown_handoff");
    assert!(board.status(&strings(&["a"]), None).unwrap().agents.is_empty());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_subfolder_shares_the_repository_s_board() {
    let folder = tempfile::tempdir().unwrap();
    for name in [".git", "apps/web"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    claim(&board_in(&folder.path().join("apps/web")), "a", &["src/**"]);
    assert_eq!(claim(&board_in(folder.path()), "b", &["**/*.ts"]), ["apps/web/src/x.ts"]);
}
