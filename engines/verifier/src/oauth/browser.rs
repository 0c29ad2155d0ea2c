//! Sends the operator to a sign-in page, and hears the browser come back.

use std::process::{Command, Stdio};
use std::{env, io, thread};

use reqwest::Url;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

const MAX_REQUEST_BYTES: u64 = 64 << 10;

/// The loopback listener to which the browser is redirected.
pub(super) struct Callback {
    listener: TcpListener,
    url: Url,
}

impl Callback {
    pub(super) async fn listen(port: Option<u16>) -> io::Result<Self> {
        let listener = TcpListener::bind(("127.0.0.1", port.unwrap_or(0))).await?;
        let url = format!("http://{}/callback", listener.local_addr()?);
        Ok(Self { listener, url: url.parse().map_err(io::Error::other)? })
    }

    pub(super) fn url(&self) -> &str {
        self.url.as_str()
    }

    /// Shows `page`, and returns the URL that comes back with its `state`. Others are turned away.
    pub(super) async fn visit(&self, page: &Url) -> io::Result<Url> {
        eprintln!("Sign in at {page}");
        open(page);
        // Browsers open spare connections and leave them silent, so none may hold up the next.
        let mut visitors = JoinSet::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept() => {
                    visitors.spawn(receive(accepted?.0, self.url.clone(), parameter(page, "state")));
                }
                Some(visit) = visitors.join_next() => {
                    if let Ok(Some(url)) = visit {
                        return Ok(url);
                    }
                }
            }
        }
    }
}

pub(super) fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

async fn receive(mut stream: TcpStream, callback: Url, state: Option<String>) -> Option<Url> {
    let mut head = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    let request = head.next_line().await.ok()??;
    while !head.next_line().await.ok()??.is_empty() {}
    let url = callback.join(request.split(' ').nth(1)?).ok()?;
    let is_ours = url.path() == callback.path() && parameter(&url, "state") == state;
    let (status, text) = match is_ours {
        true => ("200 OK", "Rigor has the answer. Close this tab, and return to the terminal."),
        false => ("404 Not Found", "This is not the sign-in that Rigor is waiting for."),
    };
    let headers = format!("content-type: text/plain\r\ncontent-length: {}", text.len());
    let response = format!("HTTP/1.1 {status}\r\n{headers}\r\nconnection: close\r\n\r\n{text}");
    _ = stream.write_all(response.as_bytes()).await;
    is_ours.then_some(url)
}

/// Does nothing where there is no browser: the URL has been printed.
fn open(page: &Url) {
    let words = env::var("BROWSER").ok().or_else(|| default_browser().map(str::to_owned));
    let words = words.and_then(|line| shlex::split(&line)).unwrap_or_default();
    let Some((program, args)) = words.split_first() else { return };
    let mut command = Command::new(program);
    command.args(args).arg(page.as_str());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    thread::spawn(move || command.status());
}

fn default_browser() -> Option<&'static str> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some());
    match env::consts::OS {
        "macos" => Some("open"),
        "windows" => Some("rundll32 url.dll,FileProtocolHandler"),
        _ => has_display.then_some("xdg-open"),
    }
}
