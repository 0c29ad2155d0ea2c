//! Keeps track of the requests that await a reply, and gathers a batch's replies into one line.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rmcp::model::RequestId;

/// Each method that returns JSON returns a line to write now.
#[derive(Default)]
pub(super) struct Ledger {
    unanswered: HashMap<RequestId, Route>,
    batches: HashMap<u64, Batch>,
    batches_opened: u64,
}

/// Where a reply goes.
#[derive(Clone, Copy)]
pub(super) enum Route {
    OwnLine,
    Batch(u64),
}

struct Batch {
    replies: Vec<String>,
    /// Its unanswered requests, and one more until all its messages are entered.
    awaited: usize,
}

impl Ledger {
    pub(super) fn unanswered(&self) -> usize {
        self.unanswered.len()
    }

    /// Starts a batch. Once its messages are entered, [`release`](Self::release) it.
    pub(super) fn open_batch(&mut self) -> Route {
        self.batches_opened += 1;
        self.batches.insert(self.batches_opened, Batch { replies: Vec::new(), awaited: 1 });
        Route::Batch(self.batches_opened)
    }

    /// False if a request with this id is still unanswered.
    pub(super) fn enter(&mut self, id: RequestId, route: Route) -> bool {
        let Entry::Vacant(entry) = self.unanswered.entry(id) else {
            return false;
        };
        entry.insert(route);
        if let Some(batch) = self.batch(route) {
            batch.awaited += 1;
        }
        true
    }

    /// Ends a request with its reply or, if it was cancelled, with none.
    pub(super) fn settle(&mut self, id: &RequestId, reply: Option<String>) -> Option<String> {
        let route = self.unanswered.remove(id)?;
        let own_line = reply.and_then(|reply| self.reply(route, reply));
        own_line.or_else(|| self.release(route))
    }

    pub(super) fn reply(&mut self, route: Route, reply: String) -> Option<String> {
        let Some(batch) = self.batch(route) else {
            return Some(reply);
        };
        batch.replies.push(reply);
        None
    }

    /// Gives a batch one thing less to wait for. One with no replies gets no line.
    pub(super) fn release(&mut self, route: Route) -> Option<String> {
        let Route::Batch(number) = route else {
            return None;
        };
        let batch = self.batches.get_mut(&number)?;
        batch.awaited -= 1;
        if batch.awaited > 0 {
            return None;
        }
        let replies = self.batches.remove(&number)?.replies;
        (!replies.is_empty()).then(|| format!("[{}]", replies.join(",")))
    }

    fn batch(&mut self, route: Route) -> Option<&mut Batch> {
        match route {
            Route::OwnLine => None,
            Route::Batch(number) => self.batches.get_mut(&number),
        }
    }
}
