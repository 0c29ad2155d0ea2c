//! A connection to one server, in either era of the protocol.

mod carrier;
mod fault;
mod greeting;
mod offers;
mod process;
mod remote;

use std::pin::{Pin, pin};
use std::process::Command;
use std::sync::RwLock;
use std::time::{Duration, Instant};

use rmcp::RoleClient;
use rmcp::model::{CallToolRequestParams, ClientConfig, ErrorCode};
use rmcp::service::{RunningService, ServiceError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use self::carrier::Carrier;
pub use self::fault::Fault;
use self::fault::Setback;
use self::greeting::{greet, in_either_era};
use self::process::Process;
use self::remote::Remote;
use crate::children::{Daemons, Spawn};
use crate::runtime::Runtime;
use crate::secrets::Mask;
use crate::{CallToolResult, Endpoint, JsonObject, Secrets, Server, Tool, interrupt, servers};

/// The most that a server may send in answer to one request.
const MAX_ANSWER_BYTES: usize = 32 << 20;
/// How long a remote server may take to acknowledge the end of a session.
const FAREWELL: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(5);
/// Those are look-ups of a host's name, and waits for the lock on its credentials.
const MAX_BLOCKING_TASKS: usize = 64;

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
        match &server.endpoint {
            Endpoint::Local { program, args, cwd, .. } => {
                let mut command = servers::command(program, args, cwd);
                command
                    .env_clear()
                    .envs(servers::inherited())
                    .envs(server.environment(name, &mask)?);
                Ok(Self::local(command, &Command::spawn, Daemons::Spared, mask, limit)?)
            }
            Endpoint::Remote { url, oauth, .. } => {
                let (url, runtime) = (servers::parse_url(url)?, runtime()?);
                let secrets = Secrets::of(name, &server.endpoint);
                let remote = Remote::new(url, oauth.clone(), secrets, mask.clone(), limit);
                let remote = Box::new(wait(&runtime, remote)??);
                let client = in_either_era(|era| {
                    let greeting =
                        async || greet(&|| remote.carrier(), era.clone(), &mask, limit).await;
                    wait(&runtime, remote.authorized(greeting))?
                })?;
                Ok(Self { client: client.into(), link: Link::Remote(remote), mask, limit, runtime })
            }
        }
    }

    /// Starts `command` with `spawn` and connects to it. Each request may take `limit`.
    ///
    /// Some older servers exit when asked which protocol they speak. Those are started twice.
    pub(crate) fn local(
        mut command: Command,
        spawn: Spawn<'_>,
        daemons: Daemons,
        mask: Mask,
        limit: Duration,
    ) -> Result<Self, Fault> {
        let runtime = runtime()?;
        let (client, process) = in_either_era(|era| {
            let (process, pipes) = Process::spawn(&mut command, spawn, daemons, &mask)?;
            match wait(&runtime, greet(&|| Carrier::Pipes(pipes.clone()), era, &mask, limit))? {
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
        Ok(self.unmasked_tools()?.iter().map(|tool| self.mask.tool(tool)).collect())
    }

    /// What the server tells models about itself.
    pub fn instructions(&self) -> Option<String> {
        self.unmasked_instructions().map(|text| self.mask.text(&text))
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
        or_none(self.request(async |client| client.list_all_tools().await))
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

    pub(crate) fn unmasked_instructions(&self) -> Option<String> {
        self.client.read().unwrap().peer_info()?.instructions.clone()
    }

    /// Ends a local server's input, and waits while `is_at_work`, but for no longer than `patience`.
    /// Then it kills all that is left, and says whether anything was still at work.
    pub(crate) fn wind_down(
        &self,
        is_at_work: impl Fn() -> bool,
        patience: Duration,
    ) -> Result<bool, Fault> {
        let Link::Local(process) = &self.link else { return Ok(false) };
        let started = Instant::now();
        process.hang_up();
        while is_at_work() && started.elapsed() < patience {
            self.idle(POLL)?;
            // Before Linux 6.11, a process holds its seccomp filter until it has been reaped.
            process.reap();
        }
        let is_overdue = is_at_work();
        process.kill();
        Ok(is_overdue)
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

/// A server that does not know a request for a list has nothing to list.
fn or_none<T>(listed: Result<Vec<T>, Fault>) -> Result<Vec<T>, Fault> {
    match listed {
        Err(Fault::Protocol { code, .. }) if code == ErrorCode::METHOD_NOT_FOUND.0 => {
            Ok(Vec::new())
        }
        listed => listed,
    }
}

fn wait<T>(runtime: &Runtime, work: impl Future<Output = T>) -> Result<T, Fault> {
    /// Tokio's `block_on` is large, so it is compiled once and not for each kind of request.
    fn finish(runtime: &Runtime, work: Pin<&mut dyn Future<Output = ()>>) {
        runtime.block_on(interrupt::until_raised(work));
    }

    let mut outcome = None;
    finish(runtime, pin!(async { outcome = Some(work.await) }));
    outcome.ok_or(Fault::Interrupted)
}

async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Result<T, Setback> {
    timeout(limit, work).await.map_err(|_| Setback::Fault(Fault::TimedOut(limit)))
}

fn runtime() -> Result<Runtime, Fault> {
    Runtime::start(MAX_BLOCKING_TASKS).map_err(|cause| Fault::Unreachable(cause.to_string()))
}
