//! A system without process groups, where only the process itself can be ended.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use super::{Daemons, Spawn};

pub(crate) struct Family {
    pub(crate) leader: Child,
}

impl Family {
    pub(crate) fn spawn(command: &mut Command, spawn: Spawn<'_>, _: Daemons) -> io::Result<Self> {
        Ok(Self { leader: spawn(command)? })
    }

    pub(crate) fn leader_has_exited(&mut self) -> bool {
        !matches!(self.leader.try_wait(), Ok(None))
    }

    pub(crate) fn reap(&mut self) {
        _ = self.leader.try_wait();
    }

    pub(crate) fn stop(self, _: Duration) -> io::Result<ExitStatus> {
        self.kill()
    }

    pub(crate) fn kill(mut self) -> io::Result<ExitStatus> {
        self.leader.kill()?;
        self.leader.wait()
    }
}
