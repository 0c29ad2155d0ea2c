//! Takes standard input and output for the protocol alone.

use std::io::{self, Read, Write};

/// Returns private copies of both streams. From then on, whatever the process or its children
/// print goes to standard error, and whatever they read is empty.
#[cfg(unix)]
pub(crate) fn take() -> io::Result<(impl Read + Send, impl Write + Send)> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input, output))
}

/// Elsewhere the streams stay shared, and a verb must leave them alone.
#[cfg(not(unix))]
pub(crate) fn take() -> io::Result<(impl Read + Send, impl Write + Send)> {
    Ok((io::stdin(), io::stdout()))
}
