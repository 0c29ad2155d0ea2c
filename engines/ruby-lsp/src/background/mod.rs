//! The thread that keeps the analysis up with the editor and the disk.
//!
//! The open documents' diagnostics go out as soon as an edit is analysed. Those of all other files
//! take longer to judge, and follow once the typing pauses.

mod diagnostics;
mod projects;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use lsp_server::{Message, Response};
use rigor_ruby_analysis::Observer;
use rigor_ruby_project::Workspaces;

use self::diagnostics::Published;
use self::projects::{Loaded, Projects};
use crate::documents::Open;
use crate::panics::catch_panic;
use crate::protocol::{log_warning, show_error};
use crate::snapshot::Snapshot;
use crate::text::Encoding;

/// How long without an edit counts as a pause.
const PAUSE: Duration = Duration::from_millis(50);

/// How long the other files' diagnostics wait at most for a pause.
const MAX_DELAY: Duration = Duration::from_secs(1);

/// How often the disk is looked at, for clients that do not watch it.
const POLL: Duration = Duration::from_secs(2);

/// What the other threads tell the session.
pub(crate) enum Event {
    Analysed(Arc<Snapshot>),
    TypesChanged,
    Tell(Message),
    /// A command has finished, and may have written files.
    Ran(Response),
}

/// The session's handle on the thread. Dropping it stops the thread.
pub(crate) struct Background {
    edits: Sender<Open>,
    is_stopped: Arc<AtomicBool>,
}

struct Worker {
    edits: Receiver<Open>,
    is_stopped: Arc<AtomicBool>,
    events: Sender<Event>,
    projects: Projects,
    published: Published,
    /// The faults and warnings that the user has been told of, and that still stand.
    told: Vec<String>,
    /// A newer edit cancels neither the first analysis nor two in a row, so some always finish.
    may_give_up: bool,
}

/// Gives an analysis up for a newer text.
struct Cancellation<'a> {
    edits: &'a Receiver<Open>,
    is_stopped: &'a AtomicBool,
    may_give_up: bool,
}

impl Background {
    pub(crate) fn start(
        config: Option<PathBuf>,
        workspaces: Arc<Workspaces>,
        encoding: Encoding,
        events: Sender<Event>,
    ) -> io::Result<Self> {
        let (sender, edits) = unbounded();
        let worker = Worker::new(Projects::new(config, workspaces), encoding, edits, events);
        let is_stopped = worker.is_stopped.clone();
        thread::Builder::new().name("analysis".into()).spawn(|| worker.run())?;
        Ok(Self { edits: sender, is_stopped })
    }

    pub(crate) fn analyse(&self, open: &Open) {
        _ = self.edits.send(open.clone());
    }

    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Worker {
    fn new(
        projects: Projects,
        encoding: Encoding,
        edits: Receiver<Open>,
        events: Sender<Event>,
    ) -> Self {
        Self {
            edits,
            is_stopped: Arc::default(),
            events,
            projects,
            published: Published::new(encoding),
            told: Vec::new(),
            may_give_up: false,
        }
    }

    fn run(mut self) {
        let (mut open, mut settled) = (Open::default(), Arc::<Snapshot>::default());
        // While the other files' diagnostics are unsent: the latest analysis, and since when.
        let mut owed: Option<(Loaded, Instant)> = None;
        while !self.is_stopped.load(Ordering::Relaxed) {
            let edit = match self.edits.recv_timeout(if owed.is_some() { PAUSE } else { POLL }) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.into_iter().chain(self.edits.try_iter()).last(),
            };
            let is_pause = edit.is_none();
            if !is_pause || owed.is_none() {
                open = edit.unwrap_or(open);
                let Some(loaded) = self.analyse(&open) else { continue };
                owed = Some((loaded, owed.map_or_else(Instant::now, |(_, since)| since)));
            }
            if let Some((loaded, _)) = owed.take_if(|it| is_pause || it.1.elapsed() > MAX_DELAY) {
                let messages = catch_panic(|| self.published.others(&loaded, &open));
                self.tell(messages.unwrap_or_else(|error| vec![log_warning(error.message())]));
                if !loaded.snapshot.has_same_types_as(&settled) {
                    _ = self.events.send(Event::TypesChanged);
                }
                settled = loaded.snapshot;
            }
        }
    }

    /// `None` if it gave up.
    fn analyse(&mut self, open: &Open) -> Option<Loaded> {
        let may_give_up = std::mem::take(&mut self.may_give_up);
        let observer =
            Cancellation { edits: &self.edits, is_stopped: &self.is_stopped, may_give_up };
        let loaded = self.projects.load(open, &observer)?;
        self.may_give_up = true;
        _ = self.events.send(Event::Analysed(loaded.snapshot.clone()));

        let is_new = |text: &&String| !self.told.contains(text);
        self.tell(loaded.faults.iter().filter(is_new).map(|it| show_error(it)));
        self.tell(loaded.warnings.iter().filter(is_new).map(|it| log_warning(it)));
        self.told = loaded.faults.iter().chain(&loaded.warnings).cloned().collect();
        let messages = self.published.documents(&loaded.snapshot);
        self.tell(messages);
        Some(loaded)
    }

    fn tell(&self, messages: impl IntoIterator<Item = Message>) {
        messages.into_iter().for_each(|message| _ = self.events.send(Event::Tell(message)));
    }
}

impl Observer for Cancellation<'_> {
    fn cancelled(&self) -> bool {
        self.may_give_up && !self.edits.is_empty() || self.is_stopped.load(Ordering::Relaxed)
    }

    fn progress(&self, _: usize, _: usize) {}
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::Document;

    #[test]
    fn a_newer_edit_cancels_every_other_analysis() {
        let ((typing, edits), (events, _session)) = (unbounded(), unbounded());
        let projects = Projects::new(None, Arc::default());
        let mut worker = Worker::new(projects, Encoding::Utf8, edits, events);
        typing.send(Open::default()).unwrap();
        let finished = ["1", "2", "3", "4"].map(|text| {
            let document = Arc::new(Document::untitled(text));
            let documents = [(document.uri.clone(), document)].into();
            worker.analyse(&Open { documents, ..Open::default() }).is_some()
        });
        assert_eq!(finished, [true, false, true, false]);
    }
}
