//! Adopted programs as child processes.

mod children;
mod command_line;
mod environment;
mod gate;
mod parity;
mod program;
