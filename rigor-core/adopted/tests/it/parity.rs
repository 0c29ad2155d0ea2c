//! The parity assertion passes on adopted programs, and fails where it should.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rigor_core::Adopt;
use rigor_core::parity::Parity;

use crate::program::{BINARY, Program};

/// The assertion's message. `shape` is the program that really runs.
fn drift(adopt: Adopt, shape: &str) -> String {
    let program = Program::new(shape);
    let parity =
        || Parity::adopted(adopt, "tests/depot.json").program(BINARY, program.0.path()).assert();
    *catch_unwind(AssertUnwindSafe(parity)).unwrap_err().downcast().unwrap()
}

#[test]
fn a_declared_program_passes() {
    let program = Program::new("declared");
    Parity::adopted(adopted::depot(), "tests/depot.json")
        .program(BINARY, program.0.path())
        .assert();
}

#[test]
fn a_mixed_program_passes() {
    let program = Program::new("mixed");
    Parity::adopted(adopted::mixed(), "tests/mixed.json")
        .program(BINARY, program.0.path())
        .assert();
}

#[test]
fn a_program_of_positionals_passes_without_its_binary() {
    Parity::adopted(Adopt::new(adopted::command("positional")), "tests/positional.json").assert();
}

#[test]
fn a_gate_that_the_binary_lacks_is_found() {
    let drift = drift(adopted::depot(), "lax");
    assert!(drift.contains("[Consent] `depot file clear`"), "{drift}");
}

#[test]
fn an_example_that_fails_or_differs_is_found() {
    let adopt = adopted::depot().example("say", "depot say x --status 2");
    let drift = drift(adopt.example("say", "depot say x --times 2000"), "declared");
    assert!(drift.contains("--status 2` fails") && drift.contains("truncated"), "{drift}");
}

#[test]
fn a_name_that_matches_nothing_is_an_error() {
    for (adopt, expected) in [
        (adopted::depot().read_only("help"), "`help`, which is no verb"),
        (adopted::depot().consent("say", "--force"), "no argument of `depot say`"),
        (adopted::depot().consent("say", "--times"), "it takes a value"),
        (adopted::depot().example("file", "depot file"), "only a group"),
        (adopted::mixed().read_only("file touch"), "which is derived"),
    ] {
        let drift = drift(adopt, "declared");
        assert!(drift.contains(expected), "{drift}");
    }
}
