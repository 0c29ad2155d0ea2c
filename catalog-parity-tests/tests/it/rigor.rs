//! The parity of `rigor` itself, through its binary, on the example project.

use rigor_core::parity::Parity;

#[test]
fn surfaces_agree() {
    let writers = [
        "agent register",
        "agent deregister",
        "checkpoint",
        "handoff",
        "handoff accept",
        "handoff decline",
        "handoff cancel",
        "agent note",
    ];
    let skip = |parity: Parity, verb| {
        let reason = "its store records the time; rigor-bin's tests compare the two results";
        parity.skip_runs(format!("rigor {verb}"), reason)
    };
    writers
        .into_iter()
        .fold(Parity::new(::rigor::app(), "snapshots/rigor.json"), skip)
        .skip_runs("rigor handoff show", "the example project has no handoff to show")
        .program(env!("CARGO_BIN_EXE_rigor-under-test"), "../examples/shop")
        .editor("lsp", |tool| tool.pointer("/inputSchema/properties/config").is_some())
        .assert();
}
