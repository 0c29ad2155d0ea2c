//! The Rust in the framework's pages is taken from an example or a fixture, and so compiles.

use super::page::{Page, read};

const PAGES: [&str; 3] =
    ["README.md", "docs/framework/adding-a-verb.md", "docs/framework/parity.md"];

const SOURCES: [&str; 9] = [
    "examples/deploy/src/lib.rs",
    "examples/deploy/tests/verbs.rs",
    "examples/todo/src/lib.rs",
    "examples/todo/src/main.rs",
    "examples/todo/src/list.rs",
    "examples/todo/src/prune.rs",
    "examples/todo/tests/parity.rs",
    "rigor-core/fixture/src/conformance/content.rs",
    "rigor-core/fixture/src/conformance/forms.rs",
];

#[test]
fn rust_blocks_quote_the_examples() {
    let sources = SOURCES.map(read);
    for path in PAGES {
        let page = Page::read(path);
        assert!(page.code_in("rust").next().is_some(), "{path} shows no Rust");
        for code in page.code_in("rust") {
            let is_quoted = sources.iter().any(|source| source.contains(code));
            assert!(is_quoted, "{path} has code that no source has:\n{code}");
        }
    }
}
