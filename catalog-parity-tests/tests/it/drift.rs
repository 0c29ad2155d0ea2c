//! Seeded drift: each leg fails, and names the verb and the argument.
//!
//! `Depot` is sound, and `src/bin/drifted.rs` is a build of it that has drifted. `Sloppy` has the
//! faults that an author can put into a single declaration.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rigor_core::parity::Parity;
use rigor_core::{App, Confirmed, Context, Guarded, Plan, Result, Tool, Verb, verbs};

const SNAPSHOT: &str = "snapshots/depot.json";

/// Keep stock.
#[derive(clap::Parser, Tool)]
#[command(name = "depot")]
enum Depot {
    Find(Find),
    Audit(Audit),
    Total(Total),
    Peek(Peek),
    Purge(Purge),
    Empty(Empty),
    Mcp(verbs::Mcp),
}

/// Find stock.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "depot find --aisle 4")]
struct Find {
    #[arg(long)]
    aisle: Option<String>,
    #[arg(long)]
    tag: Vec<String>,
    #[arg(long, value_parser = ["small", "large"])]
    size: Option<String>,
    #[arg(long, value_parser = 1..=9)]
    limit: Option<i64>,
    #[arg(long)]
    ledger: Option<PathBuf>,
    #[arg(long)]
    site: Option<String>,
}

/// Audit the stock.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only)]
struct Audit {}

/// Count the stock.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "depot total --unit crates")]
struct Total {
    #[arg(long)]
    unit: String,
}

/// Look at a shelf.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "depot peek top")]
struct Peek {
    shelf: String,
}

/// Delete the stock.
#[derive(Debug, clap::Args, Tool)]
#[tool(guarded)]
struct Purge {}

/// Empty the bins.
#[derive(Debug, clap::Args, Tool)]
#[tool(guarded)]
struct Empty {}

fixtures::echo!(Find, Audit, Total, Peek, Resize);
fixtures::plan!(Purge, Empty, Scrap);

/// Make mistakes.
#[derive(clap::Parser, Tool)]
#[command(name = "sloppy", subcommands = [clap::Command::new("zap")])]
enum Sloppy {
    Resize(Resize),
    Ship(Ship),
    Scrap(Scrap),
    Launch(Launch),
}

/// Resize a shelf.
#[derive(Debug, clap::Args, Tool)]
#[tool(read_only, example = "sloppy resize --height 3", example = "sloppy ship")]
struct Resize {
    #[arg(long, value_parser = |text: &str| text.parse::<u8>().map(u16::from))]
    #[tool(range = 1..=500)]
    width: Option<u16>,
    #[arg(long)]
    host: Option<std::net::Ipv4Addr>,
}

/// Ship the stock.
#[derive(clap::Args, Tool)]
#[tool(guarded)]
struct Ship {}

impl Guarded for Ship {
    type Output = ();
    type Prepared = ();

    fn plan(&self, cx: &Context) -> Result<Plan> {
        Ok(Plan::new(if cx.is_tool() { "Ship some." } else { "Ship all." }))
    }

    fn apply(self, plan: Confirmed, _: &Context) -> Result<()> {
        plan.commit()
    }
}

/// Scrap an item.
#[derive(Debug, clap::Args, Tool)]
#[tool(guarded)]
struct Scrap {
    item: String,
}

/// Launch, without asking.
#[derive(clap::Args, Tool)]
#[tool(writes, example = "sloppy launch now")]
struct Launch {
    when: Vec<String>,
}

static LAUNCHED: AtomicBool = AtomicBool::new(false);

impl Verb for Launch {
    type Output = ();

    fn run(self, _: &Context) -> Result<()> {
        LAUNCHED.store(true, Ordering::SeqCst);
        Ok(())
    }
}

static DRIFTED: LazyLock<String> = LazyLock::new(|| {
    against_drifted_build(|parity| parity.editor("lsp", |tool| tool["name"] != "depot_peek"))
});

static SLOPPY: LazyLock<String> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    failure(Parity::new(App::new::<Sloppy>(), folder.path().join("none.json")))
});

pub(crate) fn sound() -> Parity {
    Parity::new(App::new::<Depot>(), SNAPSHOT)
}

fn against_drifted_build(adjust: impl FnOnce(Parity) -> Parity) -> String {
    let (stock, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(stock.path().join("stock.txt"), "3 crates\n").unwrap();
    let snapshot = folder.path().join("copy.json");
    fs::copy(SNAPSHOT, &snapshot).unwrap();
    let parity = Parity::new(App::new::<Depot>(), snapshot);
    let message = failure(adjust(parity.program(env!("CARGO_BIN_EXE_drifted"), stock.path())));
    assert!(stock.path().join("stock.txt").exists(), "a run touched the template");
    message
}

/// The test of the sound program against an edited copy of its snapshot.
fn with_snapshot(edit: impl FnOnce(String) -> String) -> (Parity, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let snapshot = folder.path().join("edited.json");
    fs::write(&snapshot, edit(fs::read_to_string(SNAPSHOT).unwrap())).unwrap();
    (Parity::new(App::new::<Depot>(), snapshot), folder)
}

pub(crate) fn failure(parity: Parity) -> String {
    let panic = catch_unwind(AssertUnwindSafe(|| parity.assert())).expect_err("no drift was found");
    *panic.downcast().unwrap()
}

/// Asserts that for each pair, a line starts with the first text and holds the second.
#[track_caller]
pub(crate) fn reports(message: &str, expected: &[(&str, &str)]) {
    for (start, detail) in expected {
        let is_found = message.lines().any(|line| line.starts_with(start) && line.contains(detail));
        assert!(is_found, "no line has {start} … {detail} in:\n{message}");
    }
}

#[test]
fn the_sound_program_passes() {
    sound().assert();
}

#[test]
fn listing_finds_what_one_surface_lacks() {
    reports(
        &DRIFTED,
        &[
            ("[Listing] `depot audit`:", "`depot_audit` is not listed"),
            ("[Listing] `depot_inspect`:", "no such verb"),
            ("[Listing] `depot find`, argument `aisle`:", "the tool has no key"),
            ("[Listing] `depot find`, argument `row`:", "no such argument"),
            ("[Listing] `depot find`, argument `tag`:", r#"clap's is "array""#),
            ("[Listing] `depot find`, argument `size`:", r#"takes "large""#),
            ("[Listing] `depot find`, argument `site`:", "only one surface requires it"),
            ("[Listing] `depot empty`:", "`destructiveHint` is false"),
            ("[Listing] `depot empty`, argument `confirm`:", "a guarded tool has this key"),
        ],
    );
}

#[test]
fn listing_finds_a_verb_that_the_derive_never_saw() {
    reports(&SLOPPY, &[("[Listing] `sloppy zap`:", "no tool, and no reason")]);
}

#[test]
fn arguments_finds_values_that_do_not_arrive() {
    reports(
        &DRIFTED,
        &[
            ("[Arguments] `depot find`, argument `limit`:", "the schema accepts 99"),
            ("[Arguments] `depot find`, argument `size`:", r#"the schema accepts "huge""#),
            ("[Arguments] `depot find`, argument `ledger`:", r#""" does not reach clap"#),
        ],
    );
    reports(
        &SLOPPY,
        &[
            ("[Arguments] `sloppy resize`, argument `width`:", "the schema accepts 500"),
            ("[Arguments] `sloppy resize`, argument `host`:", "use it in an example"),
        ],
    );
}

#[test]
fn no_verb_runs_without_a_program() {
    LazyLock::force(&SLOPPY);
    assert!(!LAUNCHED.load(Ordering::SeqCst));
}

#[test]
fn consent_finds_a_gate_that_leaks() {
    reports(
        &DRIFTED,
        &[
            ("[Consent] `depot purge`, argument `--yes`:", "changes stock.txt without consent"),
            ("[Consent] `depot purge`, argument `confirm`:", "changes stock.txt without consent"),
            ("[Consent] `depot empty`, argument `--yes`:", "does not stop at the gate"),
            ("[Consent] `depot empty`, argument `confirm`:", "the call {} does not stop"),
        ],
    );
    reports(
        &SLOPPY,
        &[
            ("[Consent] `sloppy ship`, argument `confirm`:", "Ship some."),
            ("[Consent] `sloppy scrap`:", "declare an example"),
        ],
    );
}

#[test]
fn examples_finds_those_that_are_untrue() {
    reports(
        &SLOPPY,
        &[
            ("[Examples] `sloppy resize`, argument `--height`:", "does not parse"),
            ("[Examples] `sloppy resize`:", "`sloppy ship` is an example of another verb"),
        ],
    );
    reports(
        &DRIFTED,
        &[
            ("[Examples] `depot total`, argument `unit`:", r#"returns "\"2 crates"#),
            ("[Examples] `depot peek`, argument `shelf`:", "is read-only, and changes peek.cache"),
            ("[Examples] `depot find`", "`depot find --aisle 4` fails"),
        ],
    );
}

#[test]
fn commands_finds_an_editor_that_differs_from_the_tools() {
    reports(
        &DRIFTED,
        &[
            ("[Commands] `depot find`:", "`depot_find` is not a command"),
            ("[Commands] `depot peek`:", "suits no editor"),
            ("[Commands] `depot_zap`:", "no such tool"),
            (
                "[Commands] `depot total`:",
                r#"returns "2 boxes", where the tool returns "2 crates""#,
            ),
            ("[Commands] `depot purge`, argument `confirm`:", "the command {} does not stop"),
        ],
    );
}

#[test]
fn a_skipped_run_needs_a_verb_and_a_reason() {
    let message = against_drifted_build(|parity| {
        (parity.skip_runs("depot total", "it counts live stock"))
            .skip_runs("depot peek", " ")
            .skip_runs("depot poke", "it is slow")
    });
    assert!(!message.contains("[Examples] `depot total`"), "{message}");
    reports(
        &message,
        &[
            ("[Examples] `depot peek`:", "gives no reason"),
            ("[Examples] `depot poke`:", "no such verb"),
        ],
    );
}

#[test]
fn snapshot_finds_each_change() {
    let (parity, _folder) = with_snapshot(|text| {
        (text.replace(r#""maximum": 9"#, r#""maximum": 8"#))
            .replace(r#""--ledger""#, r#""--book""#)
            .replace(r#""depot audit""#, r#""depot review""#)
    });
    reports(
        &failure(parity),
        &[
            ("[Snapshot] `depot find`, argument `limit`:", "maximum was 8 and is now 9"),
            ("[Snapshot] `depot find`, argument `ledger`:", r#"was "--book""#),
            ("[Snapshot] `depot audit`:", "it is new"),
            ("[Snapshot] `depot review`:", "it is gone"),
            ("[Snapshot] `depot`:", "UPDATE_CATALOG=depot"),
        ],
    );
}

#[test]
fn snapshot_must_exist_and_be_json() {
    reports(&SLOPPY, &[("[Snapshot] `sloppy`:", "there is no snapshot")]);
    let (parity, _folder) = with_snapshot(|text| format!("<<<<<<< HEAD\n{text}"));
    reports(&failure(parity), &[("[Snapshot] `depot`:", "unreadable")]);
}

#[test]
fn snapshot_may_be_saved_by_any_editor() {
    let (parity, _folder) =
        with_snapshot(|text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    parity.assert();
}
