//! Process groups, and shells that wait to clean up after Rigor.
//!
//! No code of a killed process runs, but the system closes its pipes. A shell that reads one learns
//! of any death.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process_group, test_kill_process_group, waitid,
};
use uuid::Uuid;

use super::{Daemons, MARK_PREFIX, Spawn};
use crate::interrupt;

const POLL: Duration = Duration::from_millis(10);

/// Reads a group's id, and then a line if Rigor has ended the group itself. Where there is a `/proc`,
/// it goes on to kill whatever has inherited the variable `$1`, again if that forks meanwhile.
const END_FAMILY: &str = r#"
read -r group
if ! read -r _ && kill -s TERM -- "-$group"; then
    sleep 0.5
    kill -s KILL -- "-$group"
fi
for _ in 1 2 3 4 5; do
    marked=$(grep -lsF -e "$1=" /proc/[0-9]*/environ)
    [ -n "$marked" ] || break
    for file in $marked; do
        file=${file#/proc/}
        kill -s KILL "${file%/environ}"
    done
done
"#;

/// A process and those that it starts.
pub(crate) struct Family {
    pub(crate) leader: Child,
    /// Once it is, its id may pass to a stranger.
    is_group_gone: bool,
    daemons: Daemons,
    watchdog: Watchdog,
}

/// A shell script whose standard input ends when Rigor dies. Dropping this kills the script.
pub(crate) struct Watchdog(Child);

impl Family {
    /// Starts `command` in a process group of its own.
    pub(crate) fn spawn(
        command: &mut Command,
        spawn: Spawn<'_>,
        daemons: Daemons,
    ) -> io::Result<Self> {
        // The name is what differs, so that a Rigor under another adds its mark and replaces none.
        let mark = format!("{MARK_PREFIX}{}", Uuid::new_v4().simple());
        let mut watchdog = Watchdog::start(END_FAMILY, &mark)?;
        let leader = spawn(command.process_group(0).env(&mark, "1"));
        command.env_remove(&mark);
        let leader = leader?;
        watchdog.tell(&leader.id().to_string());
        Ok(Self { leader, is_group_gone: false, daemons, watchdog })
    }

    /// Leaves it unreaped, so that the group's id cannot pass to a stranger.
    pub(crate) fn leader_has_exited(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(&self.leader)), options), Ok(None))
    }

    /// Reaps the leader if it has exited. Call it often from then on, so that the group's end is noticed.
    pub(crate) fn reap(&mut self) {
        if matches!(self.leader.try_wait(), Ok(Some(_))) {
            self.is_group_gone |= test_kill_process_group(Pid::from_child(&self.leader)).is_err();
        }
    }

    /// Asks the group to end, and kills what is left once the leader has, or after `grace`.
    pub(crate) fn stop(mut self, grace: Duration) -> io::Result<ExitStatus> {
        let asked = Instant::now();
        self.signal(Signal::TERM);
        while !self.leader_has_exited() && asked.elapsed() < grace {
            thread::sleep(POLL);
        }
        self.kill()
    }

    /// Returns how the leader ended. After an interrupt, no daemon is spared.
    pub(crate) fn kill(mut self) -> io::Result<ExitStatus> {
        self.signal(Signal::KILL);
        _ = self.leader.kill();
        if self.daemons == Daemons::Ended || interrupt::is_raised() {
            self.watchdog.tell("ended");
            self.watchdog.0.wait()?;
        }
        drop(self.watchdog);
        self.leader.wait()
    }

    /// It is no failure if nothing is left to get the signal.
    fn signal(&self, signal: Signal) {
        if !self.is_group_gone {
            _ = kill_process_group(Pid::from_child(&self.leader), signal);
        }
    }
}

impl Watchdog {
    /// Runs `script` with `argument` as `$1`, out of reach of the signals to Rigor's process group.
    pub(crate) fn start(script: &str, argument: impl AsRef<OsStr>) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script, "rigor-watchdog"]).arg(argument);
        shell.env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let shell = shell.current_dir("/").process_group(0).spawn();
        shell.map(Self).map_err(|cause| io::Error::other(format!("cannot run /bin/sh: {cause}")))
    }

    /// Writing fails only if someone has killed the script, and Rigor's own cleaning still works.
    fn tell(&mut self, line: &str) {
        if let Some(stdin) = &mut self.0.stdin {
            _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
