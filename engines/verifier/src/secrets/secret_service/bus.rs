//! A connection to the session bus.
//!
//! `tokio_dbus` spells the id of root wrongly as it signs in, and cannot take over a socket that has
//! signed in already. So that step is taken here, and the library's messages are relayed.

use std::ffi::OsStr;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{self, SocketAddr};
use std::path::Path;
use std::{env, io};

use percent_encoding::percent_decode_str;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::UnixStream;
use tokio::time::timeout;
use tokio_dbus::ConnectionBuilder;
use tokio_dbus_runtime::{Connection, Result};

pub(super) async fn connect() -> Result<Connection> {
    let address = address().ok_or_else(|| io::Error::other("there is no session bus"))?;
    let mut bus = BufReader::new(registered(net::UnixStream::connect_addr(&address)?)?);
    timeout(Connection::DEFAULT_TIMEOUT, sign_in(&mut bus)).await.map_err(io::Error::from)??;

    let (near, far) = net::UnixStream::pair()?;
    let mut far = registered(far)?;
    tokio::spawn(async move {
        // The library opens with a NUL, which the bus has had.
        far.read_u8().await?;
        copy_bidirectional(&mut far, &mut bus).await
    });
    Connection::from_connection(ConnectionBuilder::new().no_auth().build_with_stream(near)?).await
}

/// Under systemd, a login may have the bus and not the variable that names it.
fn address() -> Option<SocketAddr> {
    match env::var("DBUS_SESSION_BUS_ADDRESS") {
        Ok(addresses) => first_socket(&addresses),
        Err(_) => {
            SocketAddr::from_pathname(Path::new(&env::var_os("XDG_RUNTIME_DIR")?).join("bus")).ok()
        }
    }
}

fn first_socket(addresses: &str) -> Option<SocketAddr> {
    let unix = addresses.split(';').filter_map(|address| address.strip_prefix("unix:"));
    unix.flat_map(|settings| settings.split(',')).find_map(|setting| {
        let (key, value) = setting.split_once('=')?;
        let value: Vec<_> = percent_decode_str(value).collect();
        match key {
            "path" => SocketAddr::from_pathname(OsStr::from_bytes(&value)).ok(),
            "abstract" => SocketAddr::from_abstract_name(value).ok(),
            _ => None,
        }
    })
}

async fn sign_in(bus: &mut BufReader<UnixStream>) -> io::Result<()> {
    let user = rustix::process::geteuid().as_raw().to_string();
    let hex: String = user.bytes().map(|digit| format!("{digit:02x}")).collect();
    bus.write_all(format!("\0AUTH EXTERNAL {hex}\r\n").as_bytes()).await?;
    let mut answer = String::new();
    bus.read_line(&mut answer).await?;
    match answer.starts_with("OK ") {
        true => Ok(()),
        false => Err(io::Error::other("the session bus refused this user")),
    }
}

fn registered(stream: net::UnixStream) -> io::Result<UnixStream> {
    stream.set_nonblocking(true)?;
    UnixStream::from_std(stream)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_unix_socket_is_taken() {
        let named = first_socket("tcp:host=a,port=1;unix:guid=0,path=/run/a%2cb;unix:path=/c");
        assert_eq!(named.unwrap().as_pathname(), Some(Path::new("/run/a,b")));
        let nameless = first_socket("unix:abstract=/tmp/bus,guid=0").unwrap();
        assert_eq!(nameless.as_abstract_name(), Some(&b"/tmp/bus"[..]));
        assert!(first_socket("disabled:").is_none());
    }
}
