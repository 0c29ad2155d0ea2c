//! Tells a client of a call's progress.

use std::time::Duration;

use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;

use crate::progress::{Progress, Update};

/// The least time between two progress notifications of a call.
const INTERVAL: Duration = Duration::from_millis(50);

/// A client that asked to hear of a call's progress.
pub(super) struct Listener {
    token: ProgressToken,
    sender: watch::Sender<Option<Update<String>>>,
    updates: watch::Receiver<Option<Update<String>>>,
    told: Option<u64>,
}

impl Listener {
    pub(super) fn of(context: &RequestContext<RoleServer>) -> Option<Self> {
        let token = context.meta.get_progress_token()?;
        let (sender, updates) = watch::channel(None);
        Some(Self { token, sender, updates, told: None })
    }

    /// Where a verb reports to.
    pub(super) fn progress(&self) -> Progress {
        Progress::Watched(self.sender.clone())
    }

    /// Relays progress until `work` ends. A notification is never left half sent, or it could
    /// arrive after the result.
    pub(super) async fn during<T>(
        &mut self,
        peer: &Peer<RoleServer>,
        work: impl Future<Output = T>,
    ) -> T {
        let mut work = std::pin::pin!(work);
        let outcome = loop {
            tokio::select! {
                outcome = &mut work => break outcome,
                _ = self.updates.changed() => self.tell(peer).await,
            }
            if let Ok(outcome) = tokio::time::timeout(INTERVAL, &mut work).await {
                break outcome;
            }
        };
        self.tell(peer).await;
        outcome
    }

    /// Sends the latest update, unless it was sent before.
    async fn tell(&mut self, peer: &Peer<RoleServer>) {
        let latest = self.updates.borrow_and_update().clone();
        let Some(update) = latest.filter(|update| self.told < Some(update.done)) else {
            return;
        };
        self.told = Some(update.done);
        let mut params = ProgressNotificationParam::new(self.token.clone(), update.done as f64);
        params.total = update.total.map(|total| total as f64);
        params.message = Some(update.message).filter(|message| !message.is_empty());
        // The client may have cancelled or left, which is no fault of the call.
        let _ = peer.notify_progress(params).await;
    }
}
