use rigor_core::parity::Parity;
use serde_json::json;

#[test]
fn a_tool_counts_its_input() {
    let reply = tally::app().call("tally_count", json!({"stdin": "to be"})).unwrap();
    assert_eq!(reply.structured, Some(json!({"words": 2})));
}

#[test]
fn the_surfaces_agree() {
    Parity::new(tally::app(), "tests/catalog.json")
        .program(env!("CARGO_BIN_EXE_tally"), "tests/folder")
        .assert();
}
