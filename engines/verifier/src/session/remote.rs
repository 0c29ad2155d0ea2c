//! A remote server, over streamable HTTP.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use reqwest::redirect::{Attempt, Policy};
use reqwest::{StatusCode, Url};
use rmcp::transport::auth::AuthClient;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransport, StreamableHttpClientTransportConfig,
};

use super::carrier::Carrier;
use super::{Fault, MAX_ANSWER_BYTES, Setback};
use crate::oauth::{Attempts, Authorizer};
use crate::secrets::Mask;
use crate::{OAuth, Secrets, VerifierError};

const MAX_REDIRECTS: usize = 5;

pub(super) struct Remote {
    http: AuthClient<reqwest::Client>,
    config: StreamableHttpClientTransportConfig,
    /// There is none if the operator's own header authorizes.
    authorizer: Option<tokio::sync::Mutex<Authorizer>>,
    sign_ins: AtomicUsize,
}

impl Remote {
    pub(super) async fn new(
        url: Url,
        settings: OAuth,
        secrets: Secrets,
        mask: Mask,
        limit: Duration,
    ) -> crate::Result<Self> {
        #[expect(
            deprecated,
            reason = "it lacks post-quantum key exchange, but is far quicker to build"
        )]
        let cryptography = rustls::crypto::ring::default_provider();
        // An error only means that the program has chosen a provider already.
        _ = cryptography.install_default();
        let headers = headers(&secrets, &mask)?;
        let uses_oauth = !headers.contains_key(&AUTHORIZATION);
        let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
            .custom_headers(headers)
            .max_json_response_size(MAX_ANSWER_BYTES)
            .max_sse_event_size(MAX_ANSWER_BYTES);
        let client = http_client(&url).map_err(|cause| Fault::from_error(&cause, &mask))?;
        let authorizer = Authorizer { url, settings, secrets, mask, limit };
        let manager = authorizer.resume(uses_oauth).await?;
        Ok(Self {
            http: AuthClient::new(client, manager),
            config,
            authorizer: uses_oauth.then(|| authorizer.into()),
            sign_ins: AtomicUsize::new(0),
        })
    }

    pub(super) fn carrier(&self) -> Carrier {
        let (http, config) = (self.http.clone(), self.config.clone());
        Carrier::Http(Box::new(StreamableHttpClientTransport::with_client(http, config)))
    }

    /// Makes `request`, and makes it again after each sign-in that the server asks for.
    pub(super) async fn authorized<T>(
        &self,
        request: impl AsyncFn() -> Result<T, Setback>,
    ) -> Result<T, Fault> {
        let mut attempts = Attempts::default();
        loop {
            let sign_ins = self.sign_ins.load(SeqCst);
            let challenge = match request().await {
                Ok(answer) => return Ok(answer),
                Err(Setback::Fault(fault)) => return Err(fault),
                Err(Setback::Challenge(challenge)) => challenge,
            };
            let is_oauth =
                challenge.is_empty() || challenge.to_ascii_lowercase().contains("bearer");
            let Some(authorizer) = self.authorizer.as_ref().filter(|_| is_oauth) else {
                return Err(Fault::Unauthorized("it needs a `--header` that it accepts".into()));
            };
            let authorizer = authorizer.lock().await;
            // Another thread may have signed in meanwhile.
            if self.sign_ins.load(SeqCst) == sign_ins {
                let manager = authorizer.sign_in(&challenge, &mut attempts).await?;
                *self.http.auth_manager.lock().await = manager;
                self.sign_ins.fetch_add(1, SeqCst);
            }
        }
    }
}

fn headers(secrets: &Secrets, mask: &Mask) -> crate::Result<HashMap<HeaderName, HeaderValue>> {
    let header = |(name, value): (String, String)| {
        mask.add_variable(&name, value.trim());
        let (Ok(name), Ok(mut value)) = (name.parse(), HeaderValue::from_str(value.trim())) else {
            let problem = format!("the value of `{name}` has a character that no header may have");
            return Err(VerifierError::InvalidServer(problem));
        };
        value.set_sensitive(true);
        Ok((name, value))
    };
    secrets.values()?.into_iter().map(header).collect()
}

fn http_client(url: &Url) -> reqwest::Result<reqwest::Client> {
    let origin = url.origin();
    // The operator's headers would follow a redirect to any host.
    let redirects = move |attempt: Attempt| {
        let keeps_body = matches!(
            attempt.status(),
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT
        );
        match keeps_body
            && attempt.url().origin() == origin
            && attempt.previous().len() <= MAX_REDIRECTS
        {
            true => attempt.follow(),
            false => attempt.stop(),
        }
    };
    // As in rmcp's own client: a connection whose stream was left unread stalls its next request.
    reqwest::Client::builder().redirect(Policy::custom(redirects)).pool_max_idle_per_host(0).build()
}
