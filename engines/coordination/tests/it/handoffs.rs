use crate::{EXCLUSIVE, board, claim, holders, offer, refusal, strings, wait};

#[test]
fn a_handoff_outlives_its_sender_and_is_answered_once_by_its_recipient() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/"]);
    let offered = offer("a", "b", &["src/"]);
    let first = board.hand_off(offered.clone()).unwrap().handoff_id;
    board.deregister("a").unwrap();
    let second = board.hand_off(offered.clone()).unwrap().handoff_id;
    assert_eq!(board.status(&[], None).unwrap().handoffs.len(), 2);

    assert_eq!(refusal(board.accept(&first, "c")), "not_recipient");
    board.decline(&second, "b", None).unwrap();
    assert!(holders(&board, "src/a.rb").is_empty());
    let accepted = board.accept(&first, "b").unwrap().handoff;
    assert_eq!(accepted.task_description, offered.task_description);
    assert_eq!(accepted.context, offered.context);
    assert_eq!(holders(&board, "src/a.rb"), ["b"]);

    for id in [&first, &second] {
        assert_eq!(refusal(board.accept(id, "b")), "handoff_answered");
        assert_eq!(refusal(board.decline(id, "b", None)), "handoff_answered");
    }
    assert!(board.status(&[], None).unwrap().handoffs.is_empty());
    assert_eq!(refusal(board.hand_off(offer("nobody", "b", &[]))), "unknown_agent");
    assert_eq!(refusal(board.hand_off(offer("b", "b", &[]))), "invalid_value");
}

#[test]
fn files_move_out_of_a_wider_claim_and_back() {
    let (board, _folder) = board();
    let pass = |from, to| {
        let handoff = board.hand_off(offer(from, to, &["src/a.rb", "doc/"])).unwrap();
        assert_eq!(holders(&board, "src/a.rb"), [from]);
        assert!(board.accept(&handoff.handoff_id, to).unwrap().conflicts.is_empty());
        assert_eq!(holders(&board, "src/a.rb"), [to]);
        assert_eq!(holders(&board, "src/b.rb"), ["a"]);
    };
    board.register("a", &strings(&["src/", "doc/*.md"]), EXCLUSIVE).unwrap();
    pass("a", "b");
    let status = board.status(&[], None).unwrap();
    assert_eq!(status.agents[0].task_scope, ["src/**"]);
    assert!(status.agents[1].exclusive);
    pass("b", "a");
    assert!(board.status(&[], None).unwrap().agents[0].handed_off.is_empty());
}

#[test]
fn a_thousand_files_move_out_of_one_claim() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/"]);
    let files: Vec<_> = (0..1000).map(|number| format!("src/{number}.rb")).collect();
    let files: Vec<_> = files.iter().map(String::as_str).collect();
    let handoff = board.hand_off(offer("a", "b", &files)).unwrap().handoff_id;
    assert!(board.accept(&handoff, "b").unwrap().conflicts.is_empty());
    assert_eq!(holders(&board, "src/999.rb"), ["b"]);
    assert_eq!(holders(&board, "src/1000.rb"), ["a"]);
    assert_eq!(holders(&board, "src/?.rb"), ["a", "b"]);
    assert_eq!(holders(&board, "src/[0-9].rb"), ["b"]);
}

#[test]
fn a_refused_acceptance_moves_nothing() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/"]);
    board.register("c", &strings(&["lib/"]), EXCLUSIVE).unwrap();
    let handoff = board.hand_off(offer("a", "b", &["src/", "lib/"])).unwrap().handoff_id;
    assert_eq!(refusal(board.accept(&handoff, "b")), "scope_conflict");
    assert_eq!(holders(&board, "src/a.rb"), ["a"]);
    board.deregister("c").unwrap();
    assert_eq!(board.accept(&handoff, "b").unwrap().task_scope, ["src/**", "lib/**"]);
}

#[test]
fn registering_keeps_what_was_handed_over() {
    let (board, _folder) = board();
    let pass = |from, to, files| {
        let handoff = board.hand_off(offer(from, to, files)).unwrap().handoff_id;
        board.accept(&handoff, to).unwrap();
    };
    let register = |scope| board.register("b", &strings(scope), Default::default()).unwrap();
    board.register("a", &strings(&["src/"]), EXCLUSIVE).unwrap();
    pass("a", "b", &["src/a.rb", "src/b.rb", "src/c.rb"]);
    claim(&board, "b", &["lib/", "src/b.rb"]);
    assert_eq!(register(&["doc/"]).task_scope, ["doc/**", "src/b.rb", "src/a.rb", "src/c.rb"]);
    let taken = board.register("c", &strings(&["src/b.rb"]), Default::default());
    assert_eq!(refusal(taken), "scope_conflict");

    pass("b", "a", &["src/c.rb"]);
    wait(3600);
    claim(&board, "c", &["src/b.rb"]);
    assert_eq!(register(&[]).task_scope, ["src/a.rb"]);
    board.deregister("b").unwrap();
    assert!(register(&[]).task_scope.is_empty());
}

#[test]
fn only_the_sender_cancels_and_only_while_it_is_pending() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/"]);
    let id = board.hand_off(offer("a", "b", &["src/"])).unwrap().handoff_id;
    assert_eq!(refusal(board.cancel(&id, "b", None)), "not_sender");
    assert_eq!(refusal(board.cancel(&id, "a", Some(&"x".repeat(4097)))), "invalid_value");
    board.cancel(&id, "a", Some("Done it myself")).unwrap();

    let shown = board.handoff(&id).unwrap();
    assert_eq!(
        (shown.status.name(), shown.reason.as_deref()),
        ("cancelled", Some("Done it myself"))
    );
    assert_eq!(refusal(board.accept(&id, "b")), "handoff_answered");
    assert_eq!(refusal(board.cancel(&id, "a", None)), "handoff_answered");
    assert!(board.status(&[], None).unwrap().handoffs.is_empty());
    assert_eq!(holders(&board, "src/a.rb"), ["a"]);
}
