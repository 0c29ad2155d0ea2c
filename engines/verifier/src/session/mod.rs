//! A connection to one server, in either era of the protocol.

mod fault;
mod process;

use std::process::Command;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{CallToolRequestParams, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientCacheConfig, ClientLifecycleMode, ClientServiceExt, RunningService};
use tokio::runtime::Runtime;

pub use self::fault::Fault;
use self::process::Process;
use crate::{CallToolResult, Endpoint, JsonObject, Server, Tool, servers};

/// The most that a server may send in answer to one request.
const MAX_ANSWER_BYTES: usize = 32 << 20;

type Client = RunningService<RoleClient, ClientConfig>;

/// A connection to one server. Threads may share it, but async tasks must not call or drop it.
///
/// Dropping it kills a local server, with its process group.
pub struct Session {
    client: Client,
    process: Process,
    limit: Duration,
    runtime: Runtime,
}

impl Session {
    /// Connects to the server that the project's file calls `name`. Each request may take `limit`.
    pub fn open(name: &str, server: &Server, limit: Duration) -> crate::Result<Self> {
        match &server.endpoint {
            Endpoint::Local { program, args, cwd, .. } => {
                let mut command = servers::command(program, args, cwd);
                command.envs(server.environment(name)?);
                Ok(Self::local(command, limit)?)
            }
            Endpoint::Remote { .. } => Err(Fault::Unreachable("it is remote".into()).into()),
        }
    }

    /// Starts `command` from this thread and connects to it. Each request may take `limit`.
    ///
    /// Some older servers exit when asked which protocol they speak. Those are started twice.
    pub fn local(mut command: Command, limit: Duration) -> Result<Self, Fault> {
        let runtime = runtime()?;
        let mut start = |lifecycle| {
            let (process, pipes) = Process::spawn(&mut command)?;
            let greeting = identity().serve_with_lifecycle(pipes, lifecycle);
            match within(&runtime, limit, greeting) {
                Ok(client) => Ok((client, process)),
                Err(fault) => Err(process.fault().unwrap_or(fault)),
            }
        };
        let (client, process) = match start(either_era()) {
            Err(Fault::Died { .. }) => start(ClientLifecycleMode::Initialize),
            started => started,
        }?;
        runtime.block_on(client.set_response_cache_config(ClientCacheConfig::disabled()));
        Ok(Self { client, process, limit, runtime })
    }

    /// The server's tools, from all pages.
    pub fn tools(&self) -> Result<Vec<Tool>, Fault> {
        let tools = within(&self.runtime, self.limit, self.client.list_all_tools());
        tools.map_err(|fault| self.process.fault().unwrap_or(fault))
    }

    /// Calls one tool. A result with `isError` is still a result.
    pub fn call(&self, tool: &str, arguments: JsonObject) -> Result<CallToolResult, Fault> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let result = within(&self.runtime, self.limit, self.client.call_tool(request));
        result.map_err(|fault| self.process.fault().unwrap_or(fault))
    }

    /// Ends the session. A local server gets a moment to exit before it is killed.
    pub fn close(&self) {
        self.process.close();
    }
}

fn runtime() -> Result<Runtime, Fault> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.map_err(|cause| Fault::Unreachable(cause.to_string()))
}

fn within<T, E: Into<Fault>>(
    runtime: &Runtime,
    limit: Duration,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Fault> {
    let outcome = runtime.block_on(async { tokio::time::timeout(limit, work).await });
    outcome.map_err(|_| Fault::TimedOut(limit))?.map_err(Into::into)
}

fn identity() -> ClientConfig {
    let rigor = Implementation::new("rigor", env!("CARGO_PKG_VERSION"));
    ClientConfig::new(Default::default(), rigor)
        .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
}

fn either_era() -> ClientLifecycleMode {
    ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: None,
    }
}
