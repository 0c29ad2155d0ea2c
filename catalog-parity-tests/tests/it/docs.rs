//! The Rust in the framework's doc pages is taken from the example program, and so compiles.

use std::fs;

const SOURCES: [&str; 5] =
    ["src/lib.rs", "src/main.rs", "src/list.rs", "src/prune.rs", "tests/parity.rs"];

#[test]
fn rust_blocks_quote_the_example() {
    let read = |path: String| fs::read_to_string(path).unwrap().replace('\r', "");
    let sources = SOURCES.map(|source| read(format!("../examples/todo/{source}")));
    for page in ["adding-a-verb.md", "parity.md"] {
        let text = read(format!("../docs/{page}"));
        let blocks: Vec<_> = text.split("```rust\n").skip(1).collect();
        assert!(!blocks.is_empty(), "{page} shows no Rust");
        for block in blocks {
            let code = block.split("```").next().unwrap();
            let is_quoted = sources.iter().any(|source| source.contains(code));
            assert!(is_quoted, "{page} has code that examples/todo does not:\n{code}");
        }
    }
}
