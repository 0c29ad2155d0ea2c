//! Seeded drift of another kind: the surfaces of `faithless` agree, and its verbs break promises.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use fixtures::faithless::Faithless;
use rigor_core::App;
use rigor_core::parity::Parity;

use crate::drift::{failure, reports, sound};

static FOUND: LazyLock<String> = LazyLock::new(|| {
    let (stock, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(stock.path().join("stock.txt"), "3 crates\n").unwrap();
    fs::write(stock.path().join("ledger.txt"), "").unwrap();
    fs::write(home.path().join(".greeting"), "Hello, ").unwrap();
    let parity = Parity::new(App::new::<Faithless>(), home.path().join("none.json"));
    failure(parity.program(env!("CARGO_BIN_EXE_faithless"), stock.path()).home(home.path()))
});

#[test]
fn a_read_only_verb_may_write_nowhere_whatever_its_arguments() {
    reports(
        &FOUND,
        &[
            ("[Generated] `faithless look`, argument `cache`:", "read-only, and changes ~/.stock"),
            ("[Generated] `faithless look`, argument `refresh`:", "and changes stock.txt"),
            ("[Generated] `faithless look`, argument `sort_in`:", "and changes $TMPDIR/sorted"),
            ("[Generated] `faithless count`:", "the call {} is read-only, and changes count.txt"),
        ],
    );
}

#[test]
fn generated_values_must_be_the_same_on_both_surfaces() {
    reports(
        &FOUND,
        &[
            ("[Generated] `faithless greet`, argument `name`:", r#"returns "\"Hello, -a\"\n""#),
            ("[Generated] `faithless reorder`, argument `urgent`:", r#""air"}, where the tool"#),
        ],
    );
}

#[test]
fn apply_must_do_what_its_plan_shows() {
    let restock = "[Promises] `faithless restock`:";
    reports(
        &FOUND,
        &[
            (restock, r#""more"} does more than its plan: it changes ledger.txt"#),
            (restock, r#""less"} does less than its plan: orders/1.txt is as it was"#),
            (restock, r#""other"} does not leave stock.txt as its plan shows"#),
        ],
    );
}

#[test]
fn a_failure_must_be_in_the_json() {
    reports(
        &FOUND,
        &[
            ("[Promises] `faithless probe`:", r#"has nothing of "north: FAILED""#),
            ("[Promises] `faithless ping`:", "the same as that of `faithless ping`, which exits 0"),
        ],
    );
}

#[test]
fn a_required_argument_needs_a_key() {
    reports(
        &FOUND,
        &[
            ("[Arguments] `faithless sync`, argument `site`:", "can never be called"),
            ("[Arguments] `faithless fetch`, argument `near`:", "has no key (it is hidden)"),
            ("[Arguments] `faithless fetch`, argument `far`:", "can never be called"),
        ],
    );
}

#[test]
fn what_is_sound_is_not_reported() {
    let findings = FOUND.lines().filter(|line| !line.starts_with("[Untried]"));
    let findings: String = findings.collect();
    for sound in [
        "`loud`",
        "sound",
        "`faithless audit`",
        "`faithless ship`",
        "`faithless login`",
        "[Examples] `faithless greet`",
        "[Promises] `faithless reorder`",
    ] {
        assert!(!findings.contains(sound), "{sound} is in:\n{}", *FOUND);
    }
}

#[test]
fn what_was_not_tried_is_named() {
    reports(
        &FOUND,
        &[
            ("[Untried] `faithless count`:", "no example runs it"),
            ("[Untried] `faithless ship`:", "no example applies its plan"),
            ("[Untried] `faithless reorder`:", "only the files that it lists were checked"),
            ("[Untried] `faithless login`:", "until FAITHLESS_ACCOUNT is set"),
        ],
    );
    reports(&failure(sound().deny_untried()), &[("[Untried] `depot`:", "no verb ran")]);
}

#[test]
fn a_test_that_passes_still_shows_what_was_not_tried() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    let output = test.args(["--exact", "drift::the_sound_program_passes"]).output().unwrap();
    assert!(output.status.success());
    reports(&String::from_utf8_lossy(&output.stderr), &[("[Untried] `depot`:", "no verb ran")]);
}
