//! `rigor verify`, with `rigor mcp` as the server.

use serde_json::json;

use crate::sandbox::{CLEAN, Run, Sandbox};

fn verify(sandbox: &Sandbox, options: &str) -> Run {
    sandbox.run(&format!("verify {options} -- {} mcp", env!("CARGO_BIN_EXE_rigor")))
}

#[test]
fn a_conforming_tool_in_each_format() {
    let sandbox = Sandbox::new(&[("a.rb", CLEAN)]);
    sandbox.write("samples.yml", "\u{feff}rigor_annotate:\r\n\r\n  - file: a.rb");
    let options = "--samples samples.yml --tool rigor_annotate --allow rigor_annotate";

    let run = verify(&sandbox, &format!("{options} --format json"));
    let report = run.json();
    assert_eq!((run.exit, &report["untested"]), (0, &json!([])), "{run:?}");
    assert_eq!(report["tools"][0]["verdict"], "CONFORMS");
    assert_eq!(report["tools"][0]["evidence"], json!(["changed nothing", "made no connection"]));
    assert_eq!(report["tools"][0]["calls"][1]["arguments"], json!({ "file": "a.rb" }));

    let text = verify(&sandbox, options).stdout;
    assert!(text.contains("rigor_annotate  CONFORMS  reads   changed nothing, "), "{text}");
    let xml = verify(&sandbox, &format!("{options} --format junit")).stdout;
    assert!(xml.contains(r#"tests="1" failures="0" errors="0" skipped="0""#), "{xml}");
}

#[test]
fn calling_nothing_establishes_too_little() {
    let run = verify(&Sandbox::new(&[]), "--unconfined --format json");
    let report = run.json();
    assert_eq!((run.exit, &report["isolation"]), (3, &json!("NONE")));
    let lengths = ["tools", "untested"].map(|key| report[key].as_array().unwrap().len());
    assert!(lengths[0] > 0 && lengths[0] == lengths[1], "{report}");
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new(&[("samples.yml", "rigor_check: 3")]);
    let run = verify(&sandbox, "--samples samples.yml --format json");
    assert_eq!((run.exit, &run.json()["error"]["code"]), (64, &json!("invalid_samples")));
    assert_eq!(sandbox.error("verify notes")["code"], "unknown_server");
    assert_eq!(sandbox.run("verify -- ./missing").exit, 69);
    assert_eq!(sandbox.run("verify --env NOT_SET_ANYWHERE -- true").exit, 64);
}
