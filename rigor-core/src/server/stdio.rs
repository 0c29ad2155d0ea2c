//! Takes standard input and output for the protocol alone.

use std::io;

use super::{Options, serve_lines};
use crate::{App, Result};

/// Serves on private copies of both streams. From then on, whatever the process or its children
/// print goes to standard error, and whatever they read is empty.
#[cfg(unix)]
pub(crate) fn serve(app: &App, options: Options) -> Result<()> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?).map_err(io::Error::from)?;
    rustix::stdio::dup2_stdout(io::stderr()).map_err(io::Error::from)?;
    serve_lines(app, options, || super::watched::open(input), output.try_clone()?, Some(output))
}

/// Elsewhere the streams stay shared, and a verb must leave them alone.
#[cfg(not(unix))]
pub(crate) fn serve(app: &App, options: Options) -> Result<()> {
    serve_lines(app, options, || super::input::relayed(io::stdin()), io::stdout(), None)
}
