//! The Rust in the framework's doc pages is taken from the example or a fixture, and so compiles.

use std::fs;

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
fn rust_blocks_quote_the_example() {
    let read = |path: String| fs::read_to_string(path).unwrap().replace('\r', "");
    let sources = SOURCES.map(|source| read(format!("../{source}")));
    for page in ["adding-a-verb.md", "parity.md"] {
        let text = read(format!("../docs/framework/{page}"));
        let blocks: Vec<_> = text.split("```rust\n").skip(1).collect();
        assert!(!blocks.is_empty(), "{page} shows no Rust");
        for block in blocks {
            let code = block.split("```").next().unwrap();
            let is_quoted = sources.iter().any(|source| source.contains(code));
            assert!(is_quoted, "{page} has code that no source has:\n{code}");
        }
    }
}
