//! Starts a server so that what it tries is seen, and so that it cannot leave its scratch folder.
#![cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    allow(dead_code, reason = "nothing is seen on other systems")
)]

mod attempt;

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod linux;
        use self::linux::spawn;
    }
    _ => {
        fn spawn(_: &Sandbox, _: &mut Command) -> io::Result<Child> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;

use self::attempt::Journal;
pub(super) use self::attempt::{Act, Attempt};

/// How closely a server is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Oversight {
    /// Its attempts are seen, and they succeed.
    Observed,
    /// It can change only its scratch folder, but may use the network.
    Downloading,
    /// It can change only its scratch folder, and connect to nothing.
    Confined,
}

/// The processes of one start of a server.
#[derive(Clone)]
pub(super) struct Sandbox {
    /// The scratch folder, with no link in its path.
    root: PathBuf,
    oversight: Oversight,
    journal: Arc<Journal>,
}

impl Oversight {
    /// Whether this system can do it. Only a try tells: kernels are built and set up in many ways.
    pub(super) fn is_available(self, root: &Path) -> bool {
        let sandbox = Sandbox::new(root, self);
        let mut shell = Command::new("/bin/sh");
        let ran = sandbox.spawn(shell.args(["-c", ":"])).and_then(|mut shell| shell.wait());
        ran.is_ok() && sandbox.take_attempts().iter().any(|attempt| attempt.act == Act::Run)
    }
}

impl Sandbox {
    pub(super) fn new(root: &Path, oversight: Oversight) -> Self {
        Self { root: root.to_owned(), oversight, journal: Arc::default() }
    }

    /// Starts `command`. Whatever that starts is held alike.
    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        spawn(self, command)
    }

    /// What was tried since the last time that this was asked.
    pub(super) fn take_attempts(&self) -> Vec<Attempt> {
        self.journal.take()
    }

    /// Whether any of its processes is left, even one that has detached itself.
    pub(super) fn is_in_use(&self) -> bool {
        self.journal.is_open()
    }
}
