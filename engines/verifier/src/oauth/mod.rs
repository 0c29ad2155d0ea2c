//! Signing in to a remote server. rmcp speaks OAuth; this decides when, as whom and for what.
//!
//! The issuer is looked up afresh for each session, and a stored grant is used only if it is from
//! that issuer.

mod browser;
mod grant;

use std::collections::BTreeSet;
use std::time::Duration;

use reqwest::Url;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, OAuthClientConfig, StoredCredentials,
};
use tokio::time::timeout;

use self::browser::{Callback, parameter};
use self::grant::{Grant, GrantStore};
use crate::secrets::{Mask, Record};
use crate::{Fault, OAuth, Secrets, VerifierError};

/// How long the operator has to finish in the browser.
const PATIENCE: Duration = Duration::from_secs(300);
/// The most sign-ins that one request may lead to.
const MAX_SIGN_INS: usize = 3;

pub(crate) struct Authorizer {
    pub(crate) url: Url,
    pub(crate) settings: OAuth,
    pub(crate) secrets: Secrets,
    pub(crate) mask: Mask,
    pub(crate) limit: Duration,
}

/// The issuers and scopes that one request has already signed in for.
#[derive(Default)]
pub(crate) struct Attempts(Vec<(String, BTreeSet<String>)>);

/// The server's present authorization server.
struct Issuer {
    id: String,
    metadata: AuthorizationMetadata,
    manager: AuthorizationManager,
}

/// Why a sign-in failed. It is not yet fit for a terminal.
struct Failure(String);

impl Authorizer {
    /// A manager with the stored grant, if that is `wanted` and from the server's present issuer.
    pub(crate) async fn resume(&self, wanted: bool) -> Result<AuthorizationManager, VerifierError> {
        if wanted
            && let Some(grant) = Grant::read(&self.secrets)?
            && let Ok(mut issuer) = self.discover(&grant.challenge).await
        {
            if grant.is_from(&issuer.id) {
                let adopted = self.adopt(&mut issuer.manager, grant, self.url.as_str());
                adopted.map_err(|failure| self.fault(failure))?;
                return Ok(issuer.manager);
            }
            self.secrets.remove(Record::Grant)?;
        }
        Ok(self.manager().await.map_err(|failure| self.fault(failure))?)
    }

    /// Answers `challenge` with the operator's help, unless that has been tried.
    pub(crate) async fn sign_in(
        &self,
        challenge: &str,
        attempts: &mut Attempts,
    ) -> Result<AuthorizationManager, Fault> {
        self.try_sign_in(challenge, attempts).await.map_err(|failure| self.fault(failure))
    }

    async fn try_sign_in(
        &self,
        challenge: &str,
        attempts: &mut Attempts,
    ) -> Result<AuthorizationManager, Failure> {
        let mut issuer = self.discover(challenge).await?;
        let mut scopes = BTreeSet::from_iter(issuer.manager.select_initial_scopes(&[]).await);
        match Grant::read(&self.secrets)? {
            Some(old) if old.is_from(&issuer.id) => scopes.extend(old.credentials.granted_scopes),
            _ => self.secrets.remove(Record::Grant)?,
        }
        attempts.admit(&issuer.id, &scopes)?;
        let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();

        let callback = Callback::listen(self.settings.callback_port).await;
        let callback =
            callback.map_err(|cause| Failure(format!("cannot listen for the browser: {cause}")))?;
        let client = self.client(&mut issuer, callback.url(), &scopes).await?;
        let credentials = StoredCredentials::new(client.client_id, None, Vec::new(), None);
        let grant =
            Grant { credentials, client_secret: client.client_secret, challenge: challenge.into() };
        self.adopt(&mut issuer.manager, grant, callback.url())?;

        let page = self.checked(&issuer.manager.get_authorization_url(&scopes).await?)?;
        let answer = timeout(PATIENCE, callback.visit(&page)).await;
        let answer =
            answer.map_err(|_| Failure(format!("nobody signed in within {PATIENCE:?}")))??;
        let [code, state, iss, error] =
            ["code", "state", "iss", "error"].map(|it| parameter(&answer, it));
        let (Some(code), Some(state)) = (code, state) else {
            return Err(Failure(format!("the sign-in ended with `{}`", error.unwrap_or_default())));
        };
        self.mask.add(&code);
        let exchange =
            issuer.manager.exchange_code_for_token_with_issuer(&code, &state, iss.as_deref());
        self.within(exchange).await?;
        Ok(issuer.manager)
    }

    async fn manager(&self) -> Result<AuthorizationManager, Failure> {
        Ok(AuthorizationManager::new_allowing_private_addresses(self.url.clone()).await?)
    }

    async fn discover(&self, challenge: &str) -> Result<Issuer, Failure> {
        let mut manager = self.manager().await?;
        let found = self.within(manager.resolve_metadata_from_challenge(Some(challenge))).await?;
        if challenge.is_empty() && !found.source.is_discovered() {
            return Err(Failure("it offers no OAuth, so it may need a `--header`".into()));
        }
        let metadata = found.metadata;
        self.checked(&metadata.token_endpoint)?;
        manager.set_metadata(metadata.clone());
        // The same stand-in for a missing issuer as rmcp records with the tokens.
        let id = metadata.issuer.clone().unwrap_or_else(|| metadata.token_endpoint.clone());
        Ok(Issuer { id, metadata, manager })
    }

    /// The operator's client, or else one that is registered now, for this redirect URL.
    async fn client(
        &self,
        issuer: &mut Issuer,
        redirect: &str,
        scopes: &[&str],
    ) -> Result<OAuthClientConfig, Failure> {
        let Some(id) = &self.settings.client_id else {
            let Some(endpoint) = &issuer.metadata.registration_endpoint else {
                return Err(Failure(format!("{} needs a `--client-id`", issuer.id)));
            };
            self.checked(endpoint)?;
            return self.within(issuer.manager.register_client("Rigor", redirect, scopes)).await;
        };
        let mut client = OAuthClientConfig::new(id, redirect);
        client.client_secret = self.secrets.value(Secrets::CLIENT_SECRET)?;
        // A metadata document is public, and means the same to every issuer.
        if id.starts_with("https://") && client.client_secret.is_none() {
            return Ok(client);
        }
        match self.secrets.read(Record::ClientIssuer)? {
            Some(known) if known != issuer.id => Err(Failure(format!(
                "its issuer is now {}, but the client is registered with {known}",
                issuer.id
            ))),
            _ => Ok(self.secrets.write(Record::ClientIssuer, &issuer.id).map(|()| client)?),
        }
    }

    fn adopt(
        &self,
        manager: &mut AuthorizationManager,
        grant: Grant,
        redirect: &str,
    ) -> Result<(), Failure> {
        let mut client = OAuthClientConfig::new(&grant.credentials.client_id, redirect);
        client.client_secret.clone_from(&grant.client_secret);
        manager.set_credential_store(GrantStore::new(&self.secrets, &self.mask, grant));
        Ok(manager.configure_client(client)?)
    }

    /// An issuer's endpoint, if it is on the web and no less protected than the server.
    fn checked(&self, endpoint: &str) -> Result<Url, Failure> {
        let url = Url::parse(endpoint)
            .ok()
            .filter(|url| ["https", self.url.scheme()].contains(&url.scheme()));
        url.ok_or_else(|| {
            Failure(format!("its issuer's endpoint `{endpoint}` is not an HTTPS URL"))
        })
    }

    async fn within<T>(
        &self,
        step: impl Future<Output = Result<T, AuthError>>,
    ) -> Result<T, Failure> {
        let late = |_| Failure(format!("a step of OAuth took more than {:?}", self.limit));
        Ok(timeout(self.limit, step).await.map_err(late)??)
    }

    fn fault(&self, Failure(reason): Failure) -> Fault {
        Fault::Unauthorized(self.mask.excerpt(&reason))
    }
}

impl Attempts {
    fn admit(&mut self, issuer: &str, scopes: &BTreeSet<String>) -> Result<(), Failure> {
        let is_repeat =
            self.0.iter().any(|(tried, asked)| tried == issuer && scopes.is_subset(asked));
        if is_repeat || self.0.len() == MAX_SIGN_INS {
            return Err(Failure("it refuses the token that its issuer has just given".into()));
        }
        self.0.push((issuer.to_owned(), scopes.clone()));
        Ok(())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
