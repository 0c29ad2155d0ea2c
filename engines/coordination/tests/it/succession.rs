use rigor_coordination::{
    Assignment, Board, Checkpoint, CoordinationError, NoticeKind, Registration, Work,
};

use crate::{EXCLUSIVE, board, claim, holders, offer, refusal, strings, wait};

/// The agent `a`, with a task of its own, one that was handed to it, two checkpoints and a note.
fn start_work(board: &Board) {
    let own = Assignment {
        task_description: Some("Add VAT".into()),
        context: Some("Rates are in rates.yml".into()),
        succeeds: None,
    };
    let first = board.register_for(&own, "a", &strings(&["src/", "doc/"]), EXCLUSIVE).unwrap();
    assert!(first.earlier_work.is_none());
    claim(board, "lead", &[]);
    let handoff = board.hand_off(offer("lead", "a", &["lib/a.rb"])).unwrap();
    board.accept(&handoff.handoff_id, "a").unwrap();
    ["first", "second"].into_iter().for_each(|text| summarise(board, "a", text));
    board.leave_note("lead", "a", "Round down").unwrap();
    board.collect("a").unwrap();
}

fn summarise(board: &Board, agent: &str, summary: &str) {
    let (agent_id, summary) = (Some(agent.to_owned()), summary.to_owned());
    let checkpoint = Checkpoint { agent_id, summary, ..Default::default() };
    board.checkpoint(checkpoint, Default::default()).unwrap();
}

fn succeed(board: &Board, agent: &str, other: &str) -> Result<Registration, CoordinationError> {
    let assignment = Assignment { succeeds: Some(other.to_owned()), ..Default::default() };
    board.register_for(&assignment, agent, &[], Default::default())
}

#[track_caller]
fn assert_is_all_there(work: &Work, summaries: &[&str]) {
    let contexts: Vec<_> = work.tasks.iter().map(|task| task.context.clone()).collect();
    assert_eq!(contexts, [offer("", "", &[]).context, Some("Rates are in rates.yml".into())]);
    assert_eq!(work.tasks[1].task_description, "Add VAT");
    assert_eq!(Vec::from_iter(work.summaries.iter().map(|it| &it.summary)), summaries);
    assert_eq!(work.notes.last().unwrap().message, "Round down");
}

#[test]
fn an_agent_gets_its_work_back_after_a_crash_or_an_expired_lease() {
    let (board, _folder) = board();
    start_work(&board);
    for seconds in [1, 3600] {
        wait(seconds);
        let again = board.register("a", &strings(&["src/", "doc/"]), EXCLUSIVE).unwrap();
        let work = again.earlier_work.unwrap();
        assert_is_all_there(&work, &["second", "first"]);
        assert_eq!(work.task_scope, ["src/**", "doc/**", "lib/a.rb"]);
    }
}

#[test]
fn an_id_that_has_left_starts_afresh_unless_it_succeeds_itself() {
    let (board, _folder) = board();
    start_work(&board);
    board.deregister("a").unwrap();
    let resumed = succeed(&board, "a", "a").unwrap();
    assert_is_all_there(&resumed.earlier_work.unwrap(), &["second", "first"]);
    assert_eq!(holders(&board, "src/a.rb"), ["a"]);

    board.deregister("a").unwrap();
    let fresh = board.register("a", &[], EXCLUSIVE).unwrap();
    assert!(fresh.earlier_work.is_none() && fresh.task_scope.is_empty());
}

#[test]
fn a_successor_gets_the_scope_the_work_and_all_that_waits() {
    let (board, _folder) = board();
    start_work(&board);
    let incoming = board.hand_off(offer("lead", "a", &[])).unwrap().handoff_id;
    let outgoing = board.hand_off(offer("a", "tests", &["src/t.rb"])).unwrap().handoff_id;
    board.leave_note("lead", "a", "Are you there?").unwrap();
    assert_eq!(refusal(succeed(&board, "b", "a")), "agent_still_active");
    assert_eq!(refusal(succeed(&board, "b", "nobody")), "unknown_agent");

    wait(3600);
    claim(&board, "writer", &["doc/"]);
    let successor = succeed(&board, "b", "a").unwrap();
    assert_eq!(successor.task_scope, ["src/**", "lib/a.rb"]);
    assert_eq!(successor.pending_handoffs, [incoming]);
    assert_is_all_there(&successor.earlier_work.unwrap(), &["second", "first"]);
    assert_eq!(board.collect("b").unwrap().notices[1].message, "Are you there?");
    assert_eq!(board.accept(&outgoing, "tests").unwrap().summaries[0].summary, "second");
    assert_eq!(holders(&board, "src/t.rb"), ["tests"]);

    summarise(&board, "b", "third");
    board.deregister("b").unwrap();
    let work = succeed(&board, "c", "b").unwrap().earlier_work.unwrap();
    assert_is_all_there(&work, &["third", "second", "first"]);

    assert!(board.register("a", &[], EXCLUSIVE).unwrap().earlier_work.is_none());
    assert_eq!(board.collect("a").unwrap().notices[0].kind, NoticeKind::Succeeded);
}
