//! The parity of `rigor` and of fixture programs, and proof that each leg can fail.

mod corners;
mod drift;
mod generated;
mod grammar;
mod manual;
mod nesting;
mod promises;
mod rigor;

use rigor_core::App;
use serde_json::Value;

/// Asserts that a command line and a call give the verb the same values, which show `expected`.
#[track_caller]
fn same(app: &App, line: &str, tool: &str, call: Value, expected: &str) {
    let typed = app.run(shlex::split(line).unwrap());
    assert_eq!(typed.stderr, "", "{line}");
    let called = app.call(tool, call).unwrap().structured.unwrap();
    assert_eq!(Some(typed.stdout.trim_end()), called.as_str(), "{line}");
    assert!(typed.stdout.contains(expected), "{line} gave {}", typed.stdout);
}

/// Asserts that a call is refused, by a message that names `key`.
#[track_caller]
fn refused(app: &App, tool: &str, call: Value, key: &str) {
    let error = app.call(tool, call).unwrap_err();
    assert_eq!(error.code(), "invalid_arguments");
    assert!(error.message().contains(&format!("`{key}`")), "{error}");
}
