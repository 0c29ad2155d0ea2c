//! Log messages: which a client wants, and their sending.

#![expect(deprecated, reason = "2026-07-28 deprecates logging, and clients still ask for it")]

use std::sync::{Mutex, PoisonError};

use rmcp::model::{LoggingLevel, LoggingMessageNotificationParam, ProtocolVersion};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};

use super::handler::speaks;
use crate::messages::Level;

/// The least level that a session has asked for. Until it asks, it gets none.
#[derive(Default)]
pub(super) struct SessionLevel(Mutex<Option<Level>>);

impl SessionLevel {
    pub(super) fn set(&self, level: LoggingLevel) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = least(level);
    }

    /// From 2026-07-28 on, each request says what it wants.
    pub(super) fn of(&self, context: &RequestContext<RoleServer>) -> Option<Level> {
        if speaks(context, &ProtocolVersion::V_2026_07_28) {
            return least(context.meta.log_level()?);
        }
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) async fn send(peer: &Peer<RoleServer>, (level, line): (Level, String)) {
    let level = match level {
        Level::Info => LoggingLevel::Info,
        Level::Warning => LoggingLevel::Warning,
    };
    // The client may have cancelled or left, which is no fault of the call.
    let _ =
        peer.notify_logging_message(LoggingMessageNotificationParam::new(level, line.into())).await;
}

fn least(level: LoggingLevel) -> Option<Level> {
    match level {
        LoggingLevel::Debug | LoggingLevel::Info => Some(Level::Info),
        LoggingLevel::Notice | LoggingLevel::Warning => Some(Level::Warning),
        _ => None,
    }
}
