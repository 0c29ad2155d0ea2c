//! Tells a client how a call is getting on: its progress, and its log.

use std::time::Duration;

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::task_manager::TaskContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::logging;
use crate::messages::{Level, Log};
use crate::progress::{Progress, Update};

/// The least time between two progress notifications of a call.
const INTERVAL: Duration = Duration::from_millis(50);

/// With this many log messages unsent, a call's further ones are dropped.
const MAX_UNSENT: usize = 1024;

/// A client that asked to hear of a call while it runs.
pub(super) struct Listener {
    audience: Option<Audience>,
    updates: watch::Sender<Option<Update<String>>>,
    told: Option<u64>,
    log: Option<Log>,
    lines: mpsc::Receiver<(Level, String)>,
}

/// Where progress goes.
enum Audience {
    Request(ProgressToken),
    Task(TaskContext),
}

impl Listener {
    pub(super) fn of(context: &RequestContext<RoleServer>, least: Option<Level>) -> Option<Self> {
        let audience = context.meta.get_progress_token().map(Audience::Request);
        (audience.is_some() || least.is_some()).then(|| Self::new(audience, least))
    }

    /// A task has no open request to notify on, so its progress is its status message.
    pub(super) fn of_task(task: TaskContext) -> Self {
        Self::new(Some(Audience::Task(task)), None)
    }

    /// Where a verb reports to.
    pub(super) fn progress(&self) -> Progress {
        self.audience.as_ref().map(|_| Progress::Watched(self.updates.clone())).unwrap_or_default()
    }

    pub(super) fn log(&self) -> Option<Log> {
        self.log.clone()
    }

    /// Relays what the verb says until `work` ends. A notification is never left half sent, or it
    /// could arrive after the result.
    pub(super) async fn during<T>(
        &mut self,
        peer: &Peer<RoleServer>,
        work: impl Future<Output = T>,
    ) -> T {
        let mut work = std::pin::pin!(work);
        let mut updates = self.updates.subscribe();
        // The verb may have begun already.
        updates.mark_changed();
        let mut due = Instant::now();
        let outcome = loop {
            let next_update = async {
                sleep_until(due).await;
                updates.changed().await
            };
            tokio::select! {
                outcome = &mut work => break outcome,
                Some(line) = self.lines.recv() => logging::send(peer, line).await,
                _ = next_update => if self.tell(peer).await {
                    due = Instant::now() + INTERVAL;
                },
            }
        };
        // A verb that was cancelled may go on logging.
        for _ in 0..self.lines.len() {
            if let Ok(line) = self.lines.try_recv() {
                logging::send(peer, line).await;
            }
        }
        self.tell(peer).await;
        outcome
    }

    fn new(audience: Option<Audience>, least: Option<Level>) -> Self {
        let (sender, lines) = mpsc::channel(MAX_UNSENT);
        let log = least.map(|least| Log { least, lines: sender });
        Self { audience, updates: watch::Sender::new(None), told: None, log, lines }
    }

    /// Sends the latest update. False if there is none that has not been sent.
    async fn tell(&mut self, peer: &Peer<RoleServer>) -> bool {
        let latest = self.updates.borrow().clone().filter(|update| self.told < Some(update.done));
        let (Some(audience), Some(Update { done, total, message })) = (&self.audience, latest)
        else {
            return false;
        };
        self.told = Some(done);
        match audience {
            Audience::Request(token) => {
                let mut params = ProgressNotificationParam::new(token.clone(), done as f64);
                params.total = total.map(|total| total as f64);
                params.message = Some(message).filter(|message| !message.is_empty());
                // The client may have cancelled or left, which is no fault of the call.
                let _ = peer.notify_progress(params).await;
            }
            Audience::Task(task) => task.set_status_message(match total {
                Some(total) => format!("{done}/{total} {message}").trim_end().to_owned(),
                None if message.is_empty() => done.to_string(),
                None => message,
            }),
        }
        true
    }
}
