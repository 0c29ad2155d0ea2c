//! The framework, used in process as an adopter would.
#![cfg(feature = "app")]

/// Makes each verb report its own parsed value.
macro_rules! echo {
    ($($verb:ty),*) => {$(
        impl rigor_core::Verb for $verb {
            type Output = String;

            fn run(self, _: &rigor_core::Context) -> rigor_core::Result<String> {
                Ok(format!("{self:?}"))
            }
        }
    )*};
}

mod arguments;
mod catalog;
mod command_line;
mod digests;
mod explain;
mod gate;
mod grammar;
mod in_a_runtime;
mod long_plans;
mod nested_lists;
mod nesting;
mod plain_rust;
mod publishing;
mod secrets;

use rigor_core::App;
use serde_json::Value;

/// Runs a command line, which starts with the program's name, under `--format json`.
#[track_caller]
fn json_of(app: &App, line: &str) -> Value {
    let mut words = shlex::split(line).unwrap();
    words.insert(1, "--format=json".into());
    serde_json::from_str(&app.run(words).stdout).unwrap()
}

/// Asserts that a call and a command line both succeed, with one result, and returns it.
#[track_caller]
fn same(app: &App, tool: &str, arguments: Value, line: &str) -> String {
    let called = app.call(tool, arguments).unwrap().structured.unwrap();
    assert_eq!(called, json_of(app, line), "{line}");
    called.as_str().unwrap().to_owned()
}

#[track_caller]
fn refused(app: &App, tool: &str, arguments: Value, message: &str) {
    let error = app.call(tool, arguments).unwrap_err();
    assert_eq!(error.code(), "invalid_arguments", "{error}");
    assert!(error.message().contains(message), "{error}");
}

#[test]
fn misuse_does_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
