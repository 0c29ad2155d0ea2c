//! Connects to any MCP server and checks what it claims.
//!
//! [`Servers`] is the project's file, and a [`Session`] is a connection to one of its servers. Every
//! call blocks and has a time limit. What a server says is untrusted: pass it through [`printable`]
//! before it reaches a terminal.

mod cases;
mod children;
mod difference;
mod error;
mod interrupt;
mod isolation;
mod oauth;
mod pin;
mod runtime;
mod secrets;
mod servers;
mod session;
mod suspicion;
mod text;
mod verdict;
mod verify;
mod yaml;

pub use cases::{
    AgentRun, CaseOutcome, Cases, CheckOutcome, RecordedCall, RunReport, Trace, UnaskedChange,
};
pub use error::VerifierError;
pub use interrupt::catch_interrupts;
pub use isolation::Isolation;
pub use pin::Pin;
pub use rmcp::model::{
    CallToolResult, GetPromptResult, JsonObject, Prompt, Resource, ResourceContents,
    ResourceTemplate, Tool,
};
pub use secrets::Secrets;
pub use servers::{Call, Endpoint, Imported, OAuth, Server, Servers};
pub use session::{Fault, Session};
pub use suspicion::{Suspicion, suspicions};
pub use text::printable;
pub use verdict::Verdict;
pub use verify::{
    Annotations, CallReport, Effect, ToolReport, Untested, Verification, VerifyOptions,
    read_samples, verify,
};

type Result<T> = std::result::Result<T, VerifierError>;
