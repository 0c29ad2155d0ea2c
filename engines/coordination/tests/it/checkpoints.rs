use crate::{board, claim, refusal, report, warnings};

#[test]
fn low_and_falling_scores_are_warned_of() {
    let (board, _folder) = board();
    let cases: [(&[f64], &[&str]); 7] = [
        (&[80.0], &[]),
        (&[79.9], &["quality_below_threshold"]),
        (&[100.0, 85.0], &[]),
        (&[100.0, 100.0, 89.0], &["drift"]),
        (&[90.1, 90.1, 80.1], &[]),
        (&[0.0, 95.0, 95.0, 95.0, 84.0], &["drift"]),
        (&[90.0, 90.0, 70.0], &["quality_below_threshold", "drift"]),
    ];
    for (number, (scores, expected)) in cases.into_iter().enumerate() {
        let agent = format!("agent {number}");
        claim(&board, &agent, &[]);
        let all: Vec<_> =
            scores.iter().map(|&score| warnings(&board, &agent, score, &[])).collect();
        assert_eq!(all.last().unwrap(), expected, "{scores:?}");
        assert_eq!(board.status(&[], None).unwrap().agents[number].quality_trend, scores);
    }
}

#[test]
fn changes_outside_the_scope_are_named() {
    let (board, _folder) = board();
    claim(&board, "a", &["src/"]);
    assert!(warnings(&board, "a", 90.0, &["./src/[a].rb"]).is_empty());
    let recorded = report(&board, "a", 90.0, &["src/a.rb", "lib/b.rb"]).unwrap();
    assert_eq!(recorded.warnings[0].message, "changed outside the scope of a: lib/b.rb");

    claim(&board, "b", &["lib/"]);
    claim(&board, "c", &["**/b.rb"]);
    let recorded = report(&board, "a", 90.0, &["lib/b.rb", "z.md"]).unwrap();
    let message = "changed outside the scope of a: lib/b.rb (held by b and c), z.md";
    assert_eq!(recorded.warnings[0].message, message);
}

#[test]
fn bad_scores_and_unknown_agents_are_refused() {
    let (board, _folder) = board();
    claim(&board, "a", &[]);
    for score in [-1.0, 100.5, f64::NAN] {
        assert_eq!(refusal(report(&board, "a", score, &[])), "invalid_value");
    }
    assert_eq!(report(&board, "a", 0.0, &[]).unwrap().number, 1);
    board.deregister("a").unwrap();
    assert_eq!(refusal(report(&board, "a", 90.0, &[])), "unknown_agent");
}
