//! The parity of `rigor` itself, through its binary, on the example project.

use rigor_core::parity::Parity;

#[test]
fn surfaces_agree() {
    Parity::new(::rigor::app(), "snapshots/rigor.json")
        .program(env!("CARGO_BIN_EXE_rigor-under-test"), "../examples/shop")
        .editor("lsp", |tool| tool.pointer("/inputSchema/properties/config").is_some())
        .assert();
}
