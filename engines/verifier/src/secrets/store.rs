//! Where secrets rest: the system's credential store, or files that only their owner can read.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{env, fs, io};

use keyring_core::{CredentialStore, Entry, Error};
use rigor_core::Replacement;

use crate::{Result, VerifierError};

const SERVICE: &str = "rigor";
/// Names a folder to use in place of the system's store.
const FOLDER_VARIABLE: &str = "RIGOR_CREDENTIALS";

/// Files are read even when there is a system store, since one login may have it and the next not.
pub(super) fn read(account: &str) -> Result<Option<String>> {
    if let Some(entry) = system_entry(account)? {
        match entry.get_secret() {
            Ok(bytes) => return String::from_utf8(bytes).map(Some).map_err(unusable),
            Err(Error::NoEntry) => {}
            Err(cause) => return Err(unusable(cause)),
        }
    }
    match fs::read_to_string(folder()?.join(account)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(unusable),
    }
}

pub(super) fn write(account: &str, secret: &str) -> Result<()> {
    if let Some(entry) = system_entry(account)? {
        match entry.set_secret(secret.as_bytes()) {
            Ok(()) => return remove_file(account),
            // Windows holds 2,560 bytes, which is less than some tokens.
            Err(Error::TooLong(..)) => remove(account)?,
            Err(cause) => return Err(unusable(cause)),
        }
    }
    let staged = Replacement::stage_private(&created_folder()?.join(account), secret.as_bytes());
    staged.and_then(Replacement::commit).map_err(unusable)
}

pub(super) fn remove(account: &str) -> Result<()> {
    match system_entry(account)?.map(|entry| entry.delete_credential()) {
        None | Some(Ok(()) | Err(Error::NoEntry)) => remove_file(account),
        Some(Err(cause)) => Err(unusable(cause)),
    }
}

/// Keeps other processes from taking the same lock until the file is dropped.
pub(super) fn lock(account: &str) -> Result<fs::File> {
    let file = fs::File::create(created_folder()?.join(format!("{account}.lock")));
    file.and_then(|file| file.lock().map(|()| file)).map_err(unusable)
}

fn remove_file(account: &str) -> Result<()> {
    match fs::remove_file(folder()?.join(account)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unusable(cause)),
        _ => Ok(()),
    }
}

fn system_entry(account: &str) -> Result<Option<Entry>> {
    static SYSTEM: OnceLock<Option<Arc<CredentialStore>>> = OnceLock::new();
    if path_in(FOLDER_VARIABLE).is_some() {
        return Ok(None);
    }
    let store = SYSTEM.get_or_init(system_store).as_ref();
    store.map(|store| store.build(SERVICE, account, None)).transpose().map_err(unusable)
}

fn system_store() -> Option<Arc<CredentialStore>> {
    cfg_select! {
        target_os = "linux" => Some(super::secret_service::Store::new().ok()?),
        target_os = "macos" => Some(apple_native_keyring_store::keychain::Store::new().ok()?),
        windows => Some(windows_native_keyring_store::Store::new().ok()?),
        _ => None,
    }
}

fn folder() -> Result<PathBuf> {
    let state =
        || path_in("XDG_STATE_HOME").or_else(|| Some(env::home_dir()?.join(".local/state")));
    let folder = path_in(FOLDER_VARIABLE).or_else(|| Some(state()?.join("rigor/credentials")));
    folder.ok_or_else(|| unusable("there is no home folder"))
}

fn created_folder() -> Result<PathBuf> {
    let folder = folder()?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.recursive(true).create(&folder);
    created.map_err(|cause| unusable(format!("{}: {cause}", folder.display())))?;
    Ok(folder)
}

fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

fn unusable(cause: impl ToString) -> VerifierError {
    VerifierError::CredentialStore(cause.to_string())
}
