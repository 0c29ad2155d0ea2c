//! Landlock does the confining, and seccomp's notifications show what is tried. Neither needs root.
//!
//! Both bind a thread and all that it starts, so a server is started from a thread of its own.

mod address;
mod caller;
mod landlock;
mod listener;
mod metadata;
mod supervisor;
mod syscalls;

use std::process::{Child, Command};
use std::sync::mpsc;
use std::{io, panic, thread};

use self::listener::Listener;
use self::supervisor::Supervisor;
use super::{Oversight, Sandbox};

pub(super) fn spawn(sandbox: &Sandbox, command: &mut Command) -> io::Result<Child> {
    let filter = syscalls::filter().map_err(io::Error::other)?;
    let (hand_over, handed) = mpsc::channel();
    // Started from here, so that it is not bound itself.
    let (supervisor, journal) = (Supervisor::new(sandbox.clone()), sandbox.journal.clone());
    journal.open();
    thread::spawn(move || {
        handed.iter().for_each(|listener| supervisor.serve(&listener));
        journal.close();
    });

    let start = move || {
        if sandbox.oversight != Oversight::Observed {
            let is_offline = sandbox.oversight == Oversight::Confined;
            landlock::restrict_thread(&sandbox.root, is_offline).map_err(io::Error::other)?;
        }
        hand_over.send(Listener::install(&filter)?).map_err(io::Error::other)?;
        command.spawn()
    };
    thread::scope(|scope| scope.spawn(start).join()).unwrap_or_else(|it| panic::resume_unwind(it))
}
