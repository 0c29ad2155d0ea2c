//! Reads a secret from standard input.

use std::io::{self, IsTerminal};

/// The next line, unless it is empty. A terminal is asked for it, and does not show what is typed.
pub(super) fn secret(key: &str) -> io::Result<Option<String>> {
    let (stdin, mut line) = (io::stdin(), String::new());
    if stdin.is_terminal() {
        unechoed(|| {
            eprint!("{key}: ");
            stdin.read_line(&mut line)
        })?;
    } else {
        stdin.read_line(&mut line)?;
    }
    let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    Ok((!line.is_empty()).then(|| line.to_owned()))
}

#[cfg(unix)]
fn unechoed(read: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
    use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

    let usual = tcgetattr(io::stdin())?;
    let mut quiet = usual.clone();
    quiet.local_modes.remove(LocalModes::ECHO);
    quiet.local_modes.insert(LocalModes::ECHONL);
    tcsetattr(io::stdin(), OptionalActions::Now, &quiet)?;
    let length = read();
    tcsetattr(io::stdin(), OptionalActions::Now, &usual)?;
    length
}

/// The terminal would show the secret, so it has to be piped.
#[cfg(not(unix))]
fn unechoed(_: impl FnOnce() -> io::Result<usize>) -> io::Result<usize> {
    Ok(0)
}
