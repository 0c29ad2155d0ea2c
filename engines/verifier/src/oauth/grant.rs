//! The outcome of a sign-in, kept between commands.

use std::sync::{Arc, Mutex};

use rmcp::transport::auth::{
    AuthError, CredentialRefreshGuard, CredentialStore, StoredCredentials,
};
use serde::{Deserialize, Serialize};

use crate::secrets::{Mask, Record};
use crate::{Result, Secrets, VerifierError};

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Grant {
    /// The tokens, the client's id and their issuer.
    pub(super) credentials: StoredCredentials,
    pub(super) client_secret: Option<String>,
    /// The `WWW-Authenticate` that led to the issuer, so that it can be looked up again.
    pub(super) challenge: String,
}

/// One server's grant, as rmcp reads and renews it.
#[derive(Clone)]
pub(super) struct GrantStore {
    secrets: Secrets,
    mask: Mask,
    grant: Arc<Mutex<Grant>>,
}

impl Grant {
    /// The stored grant. One that is damaged, or that names no issuer, is discarded.
    pub(super) fn read(secrets: &Secrets) -> Result<Option<Self>> {
        let Some(text) = secrets.read(Record::Grant)? else { return Ok(None) };
        match serde_json::from_str::<Self>(&text) {
            Ok(grant) if grant.credentials.issuer.is_some() => Ok(Some(grant)),
            _ => secrets.remove(Record::Grant).map(|()| None),
        }
    }

    pub(super) fn is_from(&self, issuer: &str) -> bool {
        self.credentials.issuer.as_deref() == Some(issuer)
    }

    fn hide_in(&self, mask: &Mask) {
        let tokens = serde_json::json!(self.credentials.token_response);
        let tokens = ["access_token", "refresh_token"].map(|key| tokens[key].as_str());
        tokens
            .into_iter()
            .chain([self.client_secret.as_deref()])
            .flatten()
            .for_each(|it| mask.add(it));
    }
}

impl GrantStore {
    pub(super) fn new(secrets: &Secrets, mask: &Mask, grant: Grant) -> Self {
        grant.hide_in(mask);
        Self { secrets: secrets.clone(), mask: mask.clone(), grant: Arc::new(Mutex::new(grant)) }
    }

    /// Waits for other commands, and takes up what they renewed: a refresh token may work only once.
    fn lock_and_reload(&self) -> Result<CredentialRefreshGuard> {
        let lock = self.secrets.lock(Record::Grant)?;
        if let Some(stored) = Grant::read(&self.secrets)? {
            stored.hide_in(&self.mask);
            *self.grant.lock().unwrap() = stored;
        }
        Ok(CredentialRefreshGuard::new(lock))
    }
}

#[async_trait::async_trait]
impl CredentialStore for GrantStore {
    async fn load(&self) -> Stored<Option<StoredCredentials>> {
        Ok(Some(self.grant.lock().unwrap().credentials.clone()))
    }

    async fn save(&self, credentials: StoredCredentials) -> Stored<()> {
        let mut grant = self.grant.lock().unwrap();
        grant.credentials = credentials;
        grant.hide_in(&self.mask);
        self.secrets.write(Record::Grant, &serde_json::json!(*grant).to_string()).map_err(failed)
    }

    async fn clear(&self) -> Stored<()> {
        self.grant.lock().unwrap().credentials.token_response = None;
        self.secrets.remove(Record::Grant).map_err(failed)
    }

    async fn acquire_refresh_guard(&self) -> Stored<Option<CredentialRefreshGuard>> {
        let store = self.clone();
        let locked = tokio::task::spawn_blocking(move || store.lock_and_reload()).await;
        locked
            .map_err(|cause| AuthError::InternalError(cause.to_string()))?
            .map(Some)
            .map_err(failed)
    }
}

type Stored<T> = std::result::Result<T, AuthError>;

fn failed(cause: VerifierError) -> AuthError {
    AuthError::CredentialStoreError(cause.to_string())
}
