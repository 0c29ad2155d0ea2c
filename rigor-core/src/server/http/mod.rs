//! Streamable HTTP: accepts connections up to a limit, and drains them on a signal.

mod access;
mod endpoint;
mod settings;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::access::Access;
use self::endpoint::Endpoint;
pub(crate) use self::settings::Settings;
use super::handler::Server;
use super::{Options, SHUTDOWN_GRACE};
use crate::{App, Error, Result, terminal};

/// Calls that run or wait. Connections do not bound them, since a session's outlive theirs.
const MAX_PENDING_CALLS: u32 = 4096;

/// How many connections past the limit are told so at once. Any others are just closed.
const MAX_TURNED_AWAY: usize = 64;

/// For a connection's next request head. Load balancers commonly keep an idle one for 60 s.
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);

const MAX_HEAD_BYTES: usize = 64 << 10;

/// Within the 30 s that container platforms commonly allow.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(25);

const LINGER: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\n\
    connection: close\r\ncontent-length: 0\r\n\r\n";

/// Serves until SIGTERM or SIGINT, and returns once the calls under way are answered.
pub(crate) fn serve(app: &App, options: Options, settings: &Settings) -> Result<()> {
    let access = Access::new(settings, app.tree.command.get_name())?;
    options.enter_root()?;
    let runtime = options.runtime().build()?;
    let server = Server::new(app.clone(), options, MAX_PENDING_CALLS as usize);
    let endpoint = Arc::new(Endpoint::new(server.clone(), access, settings.max_body()));
    let served = runtime.block_on(async {
        let mut stop = stop_signals()?;
        let listener = TcpListener::bind(settings.address()).await.map_err(|error| {
            let message = format!("cannot listen on {}: {error}", settings.address());
            Error::usage(message, "Choose another address or port with --bind.")
        })?;
        let address = listener.local_addr()?;
        terminal::print_to_stderr(&format!("listening on http://{address}{}\n", endpoint::PATH));

        let connections = Arc::new(Semaphore::new(settings.max_connections().into()));
        tokio::select! {
            never = accept(listener, &connections, &endpoint, &server.closing) => match never {},
            () = stop() => server.closing.cancel(),
        }
        let drained = async {
            let _all = connections.acquire_many(settings.max_connections().into()).await;
            let _all = server.places.acquire_many(MAX_PENDING_CALLS).await;
        };
        tokio::select! {
            _ = timeout(DRAIN_TIMEOUT, drained) => {}
            () = stop() => {}
        }
        server.abandoning.cancel();
        let _ = timeout(SHUTDOWN_GRACE, server.places.acquire_many(MAX_PENDING_CALLS)).await;
        Ok(())
    });
    runtime.shutdown_background();
    served
}

async fn accept(
    listener: TcpListener,
    connections: &Arc<Semaphore>,
    endpoint: &Arc<Endpoint>,
    closing: &CancellationToken,
) -> Infallible {
    let turned_away = Arc::new(Semaphore::new(MAX_TURNED_AWAY));
    loop {
        let Ok((mut stream, _)) = listener.accept().await else {
            // The process is out of descriptors, or the client has left. Both pass.
            sleep(ACCEPT_RETRY).await;
            continue;
        };
        if let Ok(place) = connections.clone().try_acquire_owned() {
            let (endpoint, closing) = (endpoint.clone(), closing.clone());
            tokio::spawn(async move {
                // A broken connection is its client's affair.
                let _ = converse(&mut stream, &endpoint, &closing).await;
                closing.run_until_cancelled(linger(stream)).await;
                drop(place);
            });
        } else if let Ok(place) = turned_away.clone().try_acquire_owned() {
            tokio::spawn(async move {
                let _ = stream.write_all(BUSY).await;
                linger(stream).await;
                drop(place);
            });
        }
    }
}

async fn converse(
    stream: &mut TcpStream,
    endpoint: &Endpoint,
    closing: &CancellationToken,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let service =
        service_fn(|request| async { Ok::<_, Infallible>(endpoint.answer(request).await) });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_header_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = std::pin::pin!(connection);
    if let Some(ended) = closing.run_until_cancelled(connection.as_mut()).await {
        return ended.map_err(io::Error::other);
    }
    connection.as_mut().graceful_shutdown();
    connection.await.map_err(io::Error::other)
}

/// Closing with input unread would reset the connection, and the client would miss the refusal.
async fn linger(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// Each call of the result waits for the next request to stop.
#[cfg(unix)]
fn stop_signals() -> io::Result<impl AsyncFnMut()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move || {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signals() -> io::Result<impl AsyncFnMut()> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move || _ = interrupt.recv().await)
}
