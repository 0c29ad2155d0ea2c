//! A connection to one server, in either era of the protocol.

mod fault;
mod greeting;
mod process;
mod remote;

use std::process::Command;
use std::sync::RwLock;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{CallToolRequestParams, ClientConfig, ErrorCode};
use rmcp::service::{RunningService, ServiceError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

pub use self::fault::Fault;
use self::fault::Setback;
use self::greeting::{greet, in_either_era};
use self::process::Process;
use self::remote::Remote;
use crate::children::Daemons;
use crate::secrets::{Mask, withhold_overrides};
use crate::{CallToolResult, Endpoint, JsonObject, Secrets, Server, Tool, interrupt, servers};

/// The most that a server may send in answer to one request.
const MAX_ANSWER_BYTES: usize = 32 << 20;
/// How long a remote server may take to acknowledge the end of a session.
const FAREWELL: Duration = Duration::from_secs(1);

type Client = RunningService<RoleClient, ClientConfig>;

/// A connection to one server. Threads may share it, but async tasks must not call or drop it.
///
/// The secrets that the server was given are hidden in all that it answers. Dropping the session
/// kills a local server, with its process group.
pub struct Session {
    client: RwLock<Client>,
    link: Link,
    mask: Mask,
    limit: Duration,
    runtime: Runtime,
}

enum Link {
    Local(Process),
    Remote(Box<Remote>),
}

impl Session {
    /// Connects to the server that the project's file calls `name`. Each request may take `limit`.
    ///
    /// Whenever a remote server asks for a sign-in, this prints a URL to stderr and opens a browser.
    pub fn open(name: &str, server: &Server, limit: Duration) -> crate::Result<Self> {
        Self::open_with(name, server, Mask::of_environment(), limit)
    }

    /// As [`open`](Self::open), and adds the server's secrets to `mask`.
    pub(crate) fn open_with(
        name: &str,
        server: &Server,
        mask: Mask,
        limit: Duration,
    ) -> crate::Result<Self> {
        let secrets = Secrets::of(name, &server.endpoint);
        match &server.endpoint {
            Endpoint::Local { program, args, cwd, .. } => {
                let (mut command, variables) =
                    (servers::command(program, args, cwd), secrets.values()?);
                mask.add_variables(&variables);
                command.envs(variables);
                Ok(Self::local(command, Daemons::Spared, mask, limit)?)
            }
            Endpoint::Remote { url, oauth, .. } => {
                let (url, runtime) = (servers::parse_url(url)?, runtime()?);
                let remote = Remote::new(url, oauth.clone(), secrets, mask.clone(), limit);
                let remote = Box::new(wait(&runtime, remote)??);
                let client = in_either_era(|era| {
                    let greeting =
                        async || greet(|| remote.transport(), era.clone(), &mask, limit).await;
                    wait(&runtime, remote.authorized(greeting))?
                })?;
                Ok(Self { client: client.into(), link: Link::Remote(remote), mask, limit, runtime })
            }
        }
    }

    /// Starts `command` from this thread and connects to it. Each request may take `limit`.
    ///
    /// Some older servers exit when asked which protocol they speak. Those are started twice.
    pub(crate) fn local(
        mut command: Command,
        daemons: Daemons,
        mask: Mask,
        limit: Duration,
    ) -> Result<Self, Fault> {
        withhold_overrides(&mut command);
        let runtime = runtime()?;
        let (client, process) = in_either_era(|era| {
            let (process, pipes) = Process::spawn(&mut command, daemons, &mask)?;
            match wait(&runtime, greet(|| pipes.clone(), era, &mask, limit))? {
                Ok(client) => Ok((client, process)),
                Err(setback) => Err(process.fault().unwrap_or(setback.into())),
            }
        })?;
        Ok(Self { client: client.into(), link: Link::Local(process), mask, limit, runtime })
    }

    /// The version of the protocol that was agreed.
    pub fn protocol(&self) -> String {
        let server = self.client.read().unwrap().peer_info();
        server.map(|server| server.protocol_version.to_string()).unwrap_or_default()
    }

    /// The server's tools, from all pages.
    pub fn tools(&self) -> Result<Vec<Tool>, Fault> {
        // A password such as `postgres` must not rename a tool.
        let shown = |tool: Tool| {
            let mut shown = self.masked(&tool)?;
            shown.name = tool.name;
            Ok(shown)
        };
        self.unmasked_tools()?.into_iter().map(shown).collect()
    }

    /// Calls one tool. A result with `isError` is still a result.
    pub fn call(&self, tool: &str, arguments: JsonObject) -> Result<CallToolResult, Fault> {
        self.masked(&self.unmasked_call(tool, arguments)?)
    }

    /// What hides the secrets in a quotation from an unmasked answer.
    pub(crate) fn mask(&self) -> &Mask {
        &self.mask
    }

    /// For judging and relaying. Masking would break a schema, or make two values equal.
    pub(crate) fn unmasked_tools(&self) -> Result<Vec<Tool>, Fault> {
        match self.request(async |client| client.list_all_tools().await) {
            Err(Fault::Protocol { code, .. }) if code == ErrorCode::METHOD_NOT_FOUND.0 => {
                Ok(Vec::new())
            }
            listed => listed,
        }
    }

    pub(crate) fn unmasked_call(
        &self,
        tool: &str,
        arguments: JsonObject,
    ) -> Result<CallToolResult, Fault> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        self.request(async |client| client.call_tool(request.clone()).await)
    }

    /// Lets `duration` pass, or less if an interrupt comes.
    pub(crate) fn idle(&self, duration: Duration) -> Result<(), Fault> {
        wait(&self.runtime, async { sleep(duration).await })
    }

    /// The last of what a local server has written to its standard error.
    pub(crate) fn stderr(&self) -> String {
        match &self.link {
            Link::Local(process) => process.stderr(),
            Link::Remote(_) => String::new(),
        }
    }

    /// What the server tells agents about itself.
    pub(crate) fn instructions(&self) -> Option<String> {
        self.client.read().unwrap().peer_info()?.instructions.clone()
    }

    /// Ends the session. A local server gets a moment to exit before it is killed.
    pub fn close(&self) {
        match &self.link {
            Link::Local(process) => process.close(),
            Link::Remote(_) => {
                _ = self
                    .runtime
                    .block_on(self.client.write().unwrap().close_with_timeout(FAREWELL));
            }
        }
    }

    fn masked<T: Serialize + DeserializeOwned>(&self, answer: &T) -> Result<T, Fault> {
        let shown = serde_json::to_value(answer).map(|value| self.mask.value(value));
        let shown = shown.and_then(serde_json::from_value);
        shown.map_err(|error| Fault::Malformed(error.to_string()))
    }

    fn request<T>(
        &self,
        send: impl AsyncFn(&Client) -> Result<T, ServiceError>,
    ) -> Result<T, Fault> {
        let client = self.client.read().unwrap();
        let attempt = async || {
            let answer = within(self.limit, send(&client)).await?;
            answer.map_err(|error| Setback::of_request(error, &self.mask))
        };
        match &self.link {
            Link::Local(process) => {
                let answer = wait(&self.runtime, attempt())?;
                answer.map_err(|setback| process.fault().unwrap_or(setback.into()))
            }
            Link::Remote(remote) => wait(&self.runtime, remote.authorized(attempt))?,
        }
    }
}

fn wait<T>(runtime: &Runtime, work: impl Future<Output = T>) -> Result<T, Fault> {
    runtime.block_on(interrupt::unless_raised(work))
}

async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Result<T, Setback> {
    timeout(limit, work).await.map_err(|_| Setback::Fault(Fault::TimedOut(limit)))
}

fn runtime() -> Result<Runtime, Fault> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.map_err(|cause| Fault::Unreachable(cause.to_string()))
}
