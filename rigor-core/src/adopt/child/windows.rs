//! A child whose output goes to temporary files, since these pipes cannot be polled.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::Capture;

/// How often to look for an exit.
const GLANCE: Duration = Duration::from_millis(1);

pub(super) struct Running {
    child: Child,
    files: [File; 2],
}

impl Running {
    pub(super) fn start(command: &mut Command, stdin: &[u8]) -> io::Result<Self> {
        let mut input = tempfile::tempfile()?;
        input.write_all(stdin)?;
        input.rewind()?;
        command.stdin(input);
        let files = [tempfile::tempfile()?, tempfile::tempfile()?];
        let child = command.stdout(files[0].try_clone()?).stderr(files[1].try_clone()?).spawn()?;
        Ok(Self { child, files })
    }

    /// Waits up to `patience` for an exit.
    pub(super) fn follow(
        &mut self,
        _: &mut [Capture; 2],
        patience: Duration,
    ) -> io::Result<Option<ExitStatus>> {
        std::thread::sleep(patience.min(GLANCE));
        self.child.try_wait()
    }

    /// Ends the child and its descendants, unless it has exited by itself, and reads its output.
    pub(super) fn finish(mut self, streams: &mut [Capture; 2]) -> io::Result<()> {
        if self.child.try_wait()?.is_none() {
            let mut taskkill = Command::new("taskkill");
            taskkill.args(["/T", "/F", "/PID", &self.child.id().to_string()]);
            let ended = taskkill.stdin(Stdio::null()).output();
            self.child.kill()?;
            self.child.wait()?;
            ended?;
        }
        for (file, stream) in self.files.iter_mut().zip(streams) {
            file.rewind()?;
            io::copy(file, stream)?;
        }
        Ok(())
    }
}
