//! One file for each verb.

mod agent;
mod annotate;
mod baseline;
mod call;
mod check;
mod checkpoint;
mod connect;
mod coverage;
mod explain;
mod handoff;
mod init;
mod lsp;
mod mcp;
mod run;
mod sig_gen;
mod triage;
mod type_of;
mod verify;

pub(crate) use agent::Agent;
pub(crate) use annotate::Annotate;
pub(crate) use baseline::Baseline;
pub(crate) use call::Call;
pub(crate) use check::Check;
pub(crate) use checkpoint::Checkpoint;
pub(crate) use connect::Connect;
pub(crate) use coverage::Coverage;
pub(crate) use explain::Explain;
pub(crate) use handoff::Handoff;
pub(crate) use init::Init;
pub(crate) use lsp::Lsp;
pub(crate) use mcp::Mcp;
pub(crate) use run::Run;
pub(crate) use sig_gen::SigGen;
pub(crate) use triage::Triage;
pub(crate) use type_of::TypeOf;
pub(crate) use verify::Verify;
