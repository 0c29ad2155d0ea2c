//! The command line and the tools behave alike.

use rigor_core::{App, parity::Parity};

#[test]
fn surfaces_agree() {
    Parity::new(App::new::<todo::Cli>(), "tests/catalog.json")
        .program(env!("CARGO_BIN_EXE_todo"), "tests/folder")
        .assert();
}

#[test]
fn a_missing_list_is_named() {
    let outcome = App::new::<todo::Cli>().run(["todo", "list"]);
    assert!(outcome.stderr.contains("cannot read todo.txt"), "{outcome:?}");
}
