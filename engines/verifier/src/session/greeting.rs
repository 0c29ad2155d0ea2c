//! The start of a session: finding out which era of the protocol a server speaks.

use std::time::{Duration, Instant};

use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientCacheConfig, ClientLifecycleMode, ClientServiceExt};

use super::carrier::Carrier;
use super::{Client, Fault, Setback, within};
use crate::secrets::Mask;

/// How long rmcp waits for an answer to `server/discover` before it sends `initialize`.
const DISCOVERY_PATIENCE: Duration = Duration::from_secs(10);

/// Asks the server which protocol it speaks. If the question itself upsets it, greets it the old way.
pub(super) fn in_either_era<T>(
    mut connect: impl FnMut(ClientLifecycleMode) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let preferred_versions = vec![ProtocolVersion::LATEST];
    match connect(ClientLifecycleMode::Auto { preferred_versions, legacy_version: None }) {
        Err(Fault::Died { .. } | Fault::Malformed(_)) => connect(ClientLifecycleMode::Initialize),
        connected => connected,
    }
}

/// Each result of `carrier` must lead to the same server.
pub(super) async fn greet(
    carrier: &dyn Fn() -> Carrier,
    era: ClientLifecycleMode,
    mask: &Mask,
    limit: Duration,
) -> Result<Client, Setback> {
    let started = Instant::now();
    let asks_era = matches!(era, ClientLifecycleMode::Auto { .. });
    match greet_once(carrier(), era, mask, limit).await {
        // A server of the new era that was slow to start has been taken for an old one. It is up now.
        Err(refusal @ Setback::Fault(Fault::Protocol { .. }))
            if asks_era && started.elapsed() >= DISCOVERY_PATIENCE =>
        {
            let preferred_versions = vec![ProtocolVersion::LATEST];
            let era = ClientLifecycleMode::Discover { preferred_versions };
            greet_once(carrier(), era, mask, limit).await.or(Err(refusal))
        }
        greeted => greeted,
    }
}

async fn greet_once(
    carrier: Carrier,
    era: ClientLifecycleMode,
    mask: &Mask,
    limit: Duration,
) -> Result<Client, Setback> {
    let rigor = Implementation::new("rigor", env!("CARGO_PKG_VERSION"));
    let rigor = ClientConfig::new(Default::default(), rigor)
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
    let client = within(limit, rigor.serve_with_lifecycle(carrier, era)).await?;
    let client = client.map_err(|error| Setback::of_greeting(error, mask))?;
    // A cached answer would hide a server that has stopped answering.
    client.set_response_cache_config(ClientCacheConfig::disabled()).await;
    Ok(client)
}
