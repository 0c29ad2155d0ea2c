//! Gives the protocol loop a client's bytes, without ever making it wait for a silent client.

use std::io::{self, ErrorKind, Read};
use std::thread;

use tokio::io::{AsyncRead, AsyncWriteExt};
use tokio::runtime::Handle;

/// As much as a pipe usually holds.
pub(super) const CHUNK_BYTES: usize = 64 << 10;

pub(super) type Input = Box<dyn AsyncRead + Send + Unpin>;

/// Reads any stream, on a thread of its own. An error ends the input.
pub(super) fn relayed(mut stream: impl Read + Send + 'static) -> io::Result<Input> {
    let (input, mut relay) = tokio::io::duplex(CHUNK_BYTES);
    let runtime = Handle::current();
    thread::Builder::new().spawn(move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            match stream.read(&mut chunk) {
                Ok(0) => return Ok(()),
                Ok(count) => runtime.block_on(relay.write_all(&chunk[..count]))?,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    })?;
    Ok(Box::new(input))
}
