//! A process that ends the server's running children once the server is gone.
//!
//! A server that gets SIGKILL can do nothing itself, but the system closes its pipes. The warden is
//! the program once more: it reads `+GROUP` and `-GROUP` lines from such a pipe until that ends.

use std::collections::HashSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use super::{GRACE, TICK, executable};

/// Set for the warden alone.
const VARIABLE: &str = "RIGOR_CORE_WARDEN";

static WARDEN: Mutex<Option<Child>> = Mutex::new(None);

/// Until it is dropped, its process group ends if the server does.
pub(super) struct Ward(u32);

/// Starts `command` in a process group of its own.
pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Ward)> {
    ensure_running()?;
    let child = command.process_group(0).spawn()?;
    let ward = Ward(child.id());
    ward.tell('+');
    Ok((child, ward))
}

/// Does not return if this process is a warden.
pub(crate) fn serve_if_warden() {
    if std::env::var_os(VARIABLE).is_none() {
        return;
    }
    let mut groups = HashSet::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        let group = |sign| Pid::from_raw(line.strip_prefix(sign)?.parse().ok()?);
        groups.extend(group('+'));
        if let Some(group) = group('-') {
            groups.remove(&group);
        }
    }
    // A signal fails only if there is nobody left to take it.
    groups.retain(|&group| kill_process_group(group, Signal::TERM).is_ok());
    let asked = Instant::now();
    while !groups.is_empty() && asked.elapsed() < GRACE {
        std::thread::sleep(TICK);
        groups.retain(|&group| test_kill_process_group(group).is_ok());
    }
    for group in groups {
        let _ = kill_process_group(group, Signal::KILL);
    }
    std::process::exit(0);
}

fn ensure_running() -> io::Result<()> {
    let mut warden = warden();
    if warden.as_mut().is_some_and(|warden| matches!(warden.try_wait(), Ok(None))) {
        return Ok(());
    }
    // With the server's own words, `main` reaches the parser as it did for the server.
    let mut words = std::env::args_os();
    let mut command = Command::new(executable()?);
    command.arg0(words.next().unwrap_or_default()).args(words).env(VARIABLE, "1");
    // A signal to the server's group must not reach it.
    command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    *warden = Some(command.spawn()?);
    Ok(())
}

fn warden() -> MutexGuard<'static, Option<Child>> {
    WARDEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Ward {
    fn tell(&self, sign: char) {
        if let Some(pipe) = warden().as_mut().and_then(|warden| warden.stdin.as_mut()) {
            // If someone has ended the warden, the next call starts another.
            let _ = pipe.write_all(format!("{sign}{}\n", self.0).as_bytes());
        }
    }
}

impl Drop for Ward {
    fn drop(&mut self) {
        self.tell('-');
    }
}
