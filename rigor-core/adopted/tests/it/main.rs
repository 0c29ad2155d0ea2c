//! Adopted programs as child processes.

mod children;
mod command_line;
mod environment;
mod gate;
mod large;
mod parity;
mod program;
mod streams;
