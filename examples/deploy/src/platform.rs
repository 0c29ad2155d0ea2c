//! The platform's API. Nothing here knows of the framework.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use async_trait::async_trait;
use reqwest::{Client, Method, RequestBuilder, Url};

const TIMEOUT: Duration = Duration::from_secs(30);

/// One stage of the platform.
#[async_trait]
pub trait Platform: Send + Sync {
    async fn services(&self) -> Result<Vec<Service>>;

    /// Starts a rollout, and does not wait for it.
    async fn release(&self, name: &str, version: &str) -> Result<()>;

    async fn service(&self, name: &str) -> Result<Service> {
        let found = self.services().await?.into_iter().find(|service| service.name == name);
        found.with_context(|| format!("there is no service `{name}`"))
    }
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Service {
    pub name: String,
    pub version: String,
    /// How many replicas run this version and take requests.
    pub ready: u32,
    pub replicas: u32,
}

pub(crate) struct Http {
    client: Client,
    endpoint: Url,
    stage: String,
    token: String,
}

impl Http {
    pub(crate) fn new(endpoint: Url, stage: String, token: Option<String>) -> Result<Self> {
        let token = token.context("DEPLOY_TOKEN is not set")?;
        #[expect(deprecated, reason = "it is far quicker to build than the default provider")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Ok(Self { client: Client::builder().timeout(TIMEOUT).build()?, endpoint, stage, token })
    }

    fn request(&self, method: Method, service: Option<&str>) -> Result<RequestBuilder> {
        let mut url = self.endpoint.clone();
        (url.path_segments_mut().map_err(|()| anyhow!("the endpoint is no HTTP address"))?)
            .pop_if_empty()
            .extend([&self.stage, "services"])
            .extend(service);
        Ok(self.client.request(method, url).bearer_auth(&self.token))
    }
}

#[async_trait]
impl Platform for Http {
    async fn services(&self) -> Result<Vec<Service>> {
        let response = self.request(Method::GET, None)?.send().await?.error_for_status()?;
        response.json().await.context("cannot read the list of services")
    }

    async fn release(&self, name: &str, version: &str) -> Result<()> {
        let body = HashMap::from([("version", version)]);
        self.request(Method::PUT, Some(name))?.json(&body).send().await?.error_for_status()?;
        Ok(())
    }
}
