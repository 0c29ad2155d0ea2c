//! Tests of the public interface.

mod erb;
mod haml;
mod input;
mod lowering;
mod names;
mod print;
mod slim;
mod template;
mod text;

use std::thread;

use rigor_ruby_syntax::{STACK_BYTES, SourceFile};

const RUBY: (u8, u8) = (4, 0);

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// Parses the source, and prints the tree while checking its invariants.
fn parse(source: impl AsRef<[u8]>) -> (SourceFile, String) {
    let bytes = source.as_ref().to_vec();
    on_large_stack(|| {
        let file = rigor_ruby_syntax::parse(bytes.into(), RUBY);
        let tree = print::file(&file);
        (file, tree)
    })
}

#[track_caller]
fn check(source: impl AsRef<[u8]>, expected: &str) {
    let (file, tree) = parse(source);
    assert_eq!(*file.errors, []);
    assert_eq!(tree, expected);
}
