//! The server, in this process, over the protocol's messages.

mod commands;
mod diagnostics;
mod editor;
mod lifecycle;
mod navigation;
mod projects;
mod requests;
mod templates;
