//! A server's resources and prompts.

use rmcp::model::{GetPromptRequestParams, ReadResourceRequestParams, ServerCapabilities};

use super::{Fault, Session, or_none};
use crate::{GetPromptResult, JsonObject, Prompt, Resource, ResourceContents, ResourceTemplate};

impl Session {
    /// The server's resources, from all pages.
    pub fn resources(&self) -> Result<Vec<Resource>, Fault> {
        self.masked(&self.unmasked_resources()?)
    }

    /// The patterns of the resources that it does not list.
    pub fn resource_templates(&self) -> Result<Vec<ResourceTemplate>, Fault> {
        if !self.offers(|it| it.resources.is_some()) {
            return Ok(Vec::new());
        }
        self.masked(&or_none(self.request(async |it| it.list_all_resource_templates().await))?)
    }

    /// Reads one resource.
    pub fn resource(&self, uri: &str) -> Result<Vec<ResourceContents>, Fault> {
        self.masked(&self.unmasked_resource(uri)?)
    }

    /// The server's prompts, from all pages.
    pub fn prompts(&self) -> Result<Vec<Prompt>, Fault> {
        if !self.offers(|it| it.prompts.is_some()) {
            return Ok(Vec::new());
        }
        self.masked(&or_none(self.request(async |client| client.list_all_prompts().await))?)
    }

    /// Gets one prompt, filled in with `arguments`.
    pub fn prompt(&self, name: &str, arguments: JsonObject) -> Result<GetPromptResult, Fault> {
        let request = GetPromptRequestParams::new(name).with_arguments(arguments);
        self.masked(&self.request(async |client| client.get_prompt(request.clone()).await)?)
    }

    pub(crate) fn unmasked_resources(&self) -> Result<Vec<Resource>, Fault> {
        if !self.offers(|it| it.resources.is_some()) {
            return Ok(Vec::new());
        }
        or_none(self.request(async |client| client.list_all_resources().await))
    }

    pub(crate) fn unmasked_resource(&self, uri: &str) -> Result<Vec<ResourceContents>, Fault> {
        let request = ReadResourceRequestParams::new(uri);
        Ok(self.request(async |client| client.read_resource(request.clone()).await)?.contents)
    }

    /// Some servers never answer a request for what they do not offer.
    fn offers(&self, capability: fn(&ServerCapabilities) -> bool) -> bool {
        self.client.read().unwrap().peer_info().is_some_and(|it| capability(&it.capabilities))
    }
}
