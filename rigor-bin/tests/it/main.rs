//! The `rigor` binary, run as a user runs it.

mod baseline;
mod changes;
mod check;
mod checkpoint;
mod config;
mod conflicts;
#[cfg(unix)]
mod connect;
mod coordination;
mod cwd;
#[cfg(unix)]
mod default_root;
mod destinations;
mod doctor;
mod files;
mod formats;
#[cfg(unix)]
mod gem_homes;
mod gems;
mod history;
mod hook;
mod inspect;
mod install;
#[cfg(target_os = "linux")]
mod limits;
mod lsp;
mod names;
mod reply_size;
#[cfg(unix)]
mod root;
mod ruby_version;
#[cfg(unix)]
mod run;
mod sandbox;
mod scripts;
mod sig_gen;
mod team;
mod test_files;
mod tools;
mod verify;
mod version;
