use crate::{EXCLUSIVE, board, claim, holders, offer, refusal, strings, wait, warnings};

#[test]
fn a_lease_is_renewed_by_each_call_and_otherwise_runs_out() {
    let (board, _folder) = board();
    board.register("a", &strings(&["src/"]), EXCLUSIVE).unwrap();
    wait(3000);
    warnings(&board, "a", 90.0, &[]);
    wait(3000);
    board.hand_off(offer("a", "c", &[])).unwrap();
    wait(3599);
    assert_eq!(refusal(board.register("b", &strings(&["src/"]), EXCLUSIVE)), "scope_conflict");

    wait(1);
    let status = board.status(&[], None).unwrap();
    assert_eq!((status.active_agents, status.expired_agents), (0, strings(&["a"])));
    board.register("b", &strings(&["src/"]), EXCLUSIVE).unwrap();
    assert_eq!(warnings(&board, "a", 90.0, &["src/a.rb"]), ["lease_expired"]);
    assert_eq!(holders(&board, "src/a.rb"), ["b"]);
}

#[test]
fn a_checkpoint_falls_overdue() {
    let (board, _folder) = board();
    let is_overdue = || board.status(&[], None).unwrap().agents[0].checkpoint_overdue;
    claim(&board, "a", &["src/"]);
    wait(900);
    assert!(!is_overdue());
    wait(1);
    claim(&board, "a", &["lib/"]);
    assert!(is_overdue());
    warnings(&board, "a", 90.0, &[]);
    assert!(!is_overdue());
}
