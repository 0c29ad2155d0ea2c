//! All that a server offers.

use std::time::Duration;

use rigor_verifier::{
    Fault, Pin, Prompt, Resource, ResourceTemplate, Server, Session, Tool, VerifierError,
};

pub(super) struct Offer {
    pub(super) protocol: String,
    pub(super) instructions: Option<String>,
    pub(super) tools: Vec<Tool>,
    pub(super) resources: Vec<Resource>,
    pub(super) resource_templates: Vec<ResourceTemplate>,
    pub(super) prompts: Vec<Prompt>,
}

impl Offer {
    pub(super) fn of(name: &str, server: &Server, limit: Duration) -> Result<Self, VerifierError> {
        let session = Session::open(name, server, limit)?;
        let offer = Self {
            protocol: session.protocol(),
            instructions: session.instructions(),
            tools: session.tools()?,
            resources: unless_refused(session.resources())?,
            resource_templates: unless_refused(session.resource_templates())?,
            prompts: unless_refused(session.prompts())?,
        };
        session.close();
        Ok(offer)
    }

    pub(super) fn pin(&self) -> Pin {
        Pin::of(&self.tools, self.instructions.as_deref())
    }
}

/// A server that cannot list these is still of use for its tools.
fn unless_refused<T>(listed: Result<Vec<T>, Fault>) -> Result<Vec<T>, Fault> {
    match listed {
        Err(Fault::Protocol { .. } | Fault::Malformed(_)) => Ok(Vec::new()),
        listed => listed,
    }
}
