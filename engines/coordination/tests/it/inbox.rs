use rigor_coordination::Board;

use crate::{board, claim, offer, refusal};

/// Each notice as `KIND from SENDER: MESSAGE`.
fn collect(board: &Board, agent: &str) -> Vec<String> {
    let notices = board.collect(agent).unwrap().notices;
    notices
        .iter()
        .map(|it| format!("{:?} from {}: {}", it.kind, it.from_agent_id, it.message))
        .collect()
}

#[test]
fn a_handoff_is_listed_until_it_is_answered_and_the_answer_once() {
    let (board, _folder) = board();
    claim(&board, "a", &[]);
    let task = offer("a", "b", &[]);
    let ids = [(); 3].map(|()| board.hand_off(task.clone()).unwrap().handoff_id);
    let waiting = vec![format!("Handoff from a: {}", task.task_description); 3];
    assert_eq!([collect(&board, "b"), collect(&board, "b")], [waiting.clone(), waiting]);

    board.decline(&ids[0], "b", Some("No time")).unwrap();
    board.accept(&ids[1], "b").unwrap();
    board.cancel(&ids[2], "a", Some("Not needed")).unwrap();
    assert_eq!(board.inbox("a").unwrap().notices[0].handoff_id.as_ref(), Some(&ids[0]));
    assert_eq!(collect(&board, "a"), ["Declined from b: No time", "Accepted from b: "]);
    assert_eq!(collect(&board, "b"), ["Cancelled from a: Not needed"]);
    assert!(collect(&board, "a").is_empty() && collect(&board, "b").is_empty());
}

#[test]
fn an_overlap_is_news_once_and_only_while_it_lasts() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/", "doc/"]);
    claim(&board, "b", &["src/b.rb"]);
    let news = "Overlap from b: `src/b.rb` overlaps your `src/**`, for example at src/b.rb";
    assert_eq!(collect(&board, "a"), [news]);
    assert!(collect(&board, "b").is_empty());
    claim(&board, "b", &["src/b.rb", "lib/"]);
    assert!(collect(&board, "a").is_empty());

    claim(&board, "b", &["doc/b.md"]);
    assert_eq!(board.inbox("a").unwrap().notices.len(), 1);
    claim(&board, "b", &["lib/"]);
    claim(&board, "c", &["doc/"]);
    board.deregister("c").unwrap();
    assert!(collect(&board, "a").is_empty());

    let handoff = board.hand_off(offer("b", "d", &["doc/d.md"])).unwrap();
    board.accept(&handoff.handoff_id, "d").unwrap();
    assert!(collect(&board, "a")[0].starts_with("Overlap from d"));
}

#[test]
fn long_notes_come_over_several_deliveries_and_none_is_lost() {
    let (board, _folder) = board();
    claim(&board, "a", &[]);
    let notes: Vec<_> = (0..5).map(|number| number.to_string().repeat(3000)).collect();
    for note in &notes {
        assert!(!board.leave_note("a", "b", note).unwrap().recipient_active);
    }
    let deliveries = [(); 3].map(|()| board.collect("b").unwrap());
    assert_eq!(deliveries.each_ref().map(|it| it.more_waiting), [Some(3), Some(1), None]);
    let delivered = deliveries.into_iter().flat_map(|it| it.notices).map(|it| it.message);
    assert_eq!(delivered.collect::<Vec<_>>(), notes);

    assert_eq!(refusal(board.leave_note("nobody", "a", "Hello")), "unknown_agent");
    for bad in [" ".to_owned(), "x".repeat(4097)] {
        assert_eq!(refusal(board.leave_note("a", "b", &bad)), "invalid_value");
    }
}
