//! Notices a verb that calls `process::exit` in the middle of a tool call.
//!
//! Nothing can stop the exit. But it drops the thread-locals of the thread that called it, at least
//! with glibc and on macOS, and that leaves time to say what happened.

use std::cell::Cell;

use crate::{Error, Exit, Explain, terminal};

#[derive(Debug, thiserror::Error, Explain)]
pub(crate) enum Misconduct {
    /// A verb ended the whole process, and with it the server and any other call.
    #[error("{0} called `process::exit`, which ends the server")]
    #[explain(code = "verb_exited", exit = Exit::INTERNAL)]
    #[explain(hint = "This is a bug. The verb must return an error, or a report with an `exit`.")]
    Exited(String),
}

/// The call that a thread is in, if any.
struct Watch(Cell<Option<Running>>);

struct Running {
    tool: String,
    last_words: Box<dyn FnOnce(Error)>,
}

/// Puts back the call that the thread was in before, after a panic too.
struct Outer(Option<Running>);

thread_local! {
    static WATCH: Watch = const { Watch(Cell::new(None)) };
}

/// If `work` exits the process, the error is printed and then given to `last_words`.
pub(crate) fn during<T>(
    tool: &str,
    last_words: impl FnOnce(Error) + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let running = Running { tool: tool.to_owned(), last_words: Box::new(last_words) };
    let _outer = Outer(WATCH.with(|watch| watch.0.replace(Some(running))));
    work()
}

impl Drop for Outer {
    fn drop(&mut self) {
        WATCH.with(|watch| watch.0.set(self.0.take()));
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(Running { tool, last_words }) = self.0.take() {
            let error = Error::from(Misconduct::Exited(tool));
            terminal::print_to_stderr(&format!("error: {error}\nhint: {}\n", error.hint()));
            last_words(error);
        }
    }
}
