//! Atomic writes that change nothing of a file but its contents.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The modes that a file is born with, before the umask.
const USUAL: u32 = 0o666;
const PRIVATE: u32 = 0o600;

/// A file's new contents, on disk beside it. Dropping this leaves the file as it was.
///
/// A file that exists keeps its owner, group and mode, and on Linux its access control list. A link
/// to it stays a link.
#[derive(Debug)]
#[must_use = "nothing changes until the replacement is committed"]
pub struct Replacement {
    staged: PathBuf,
    target: PathBuf,
}

impl Replacement {
    /// Writes `contents` beside the file at `path`, making its folders if need be.
    ///
    /// # Errors
    ///
    /// Beside those of writing: if the file is read-only, or this user cannot keep its owner.
    pub fn stage(path: &Path, contents: &[u8]) -> io::Result<Self> {
        Self::stage_with(path, contents, USUAL)
    }

    /// Like [`stage`](Self::stage), but a new file is readable by its owner alone.
    pub fn stage_private(path: &Path, contents: &[u8]) -> io::Result<Self> {
        Self::stage_with(path, contents, PRIVATE)
    }

    /// Puts the new contents in the file's place, in one step.
    pub fn commit(self) -> io::Result<()> {
        fs::rename(&self.staged, &self.target)
    }

    fn stage_with(path: &Path, contents: &[u8], mode: u32) -> io::Result<Self> {
        // A link to nothing is replaced. Following it would make a file that nobody was told of.
        let target =
            if path.try_exists()? { path.canonicalize()? } else { std::path::absolute(path)? };
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        let old = match fs::metadata(&target) {
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "is read-only"));
            }
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(folder)?;
                None
            }
            Err(error) => return Err(error),
        };
        let staged = folder.join(format!(".tmp{:016x}", RandomState::new().hash_one(&target)));
        // It is born private, so nobody opens it who could not open the old one.
        let mut file = create(&staged, if old.is_some() { PRIVATE } else { mode })?;
        let replacement = Self { staged, target };
        if let Some(old) = &old {
            copy_access(&replacement.target, old, &file)?;
        }
        file.write_all(contents)?;
        file.sync_all()?;
        Ok(replacement)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // After a commit there is nothing left to remove.
        let _ = fs::remove_file(&self.staged);
    }
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn create(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    options.write(true).create_new(true).open(path)
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn copy_access(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    copy_owner(old, new)?;
    #[cfg(target_os = "linux")]
    copy_access_list(path, new)?;
    new.set_permissions(old.permissions())
}

#[cfg(unix)]
fn copy_owner(old: &Metadata, new: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let born = new.metadata()?;
    // Some file systems have one owner for all, and refuse even a change to that one.
    if (born.uid(), born.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(new, Some(old.uid()), Some(old.gid())).map_err(|error| {
        let (user, group) = (old.uid(), old.gid());
        let message = format!(
            "belongs to user {user} and group {group}, and would not after this write; run the \
             command as its owner"
        );
        io::Error::new(error.kind(), message)
    })
}

/// With such a list, the mode's group bits are its mask. Without the list they would be the group's.
#[cfg(target_os = "linux")]
fn copy_access_list(path: &Path, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    use rustix::io::Errno;

    const NAME: &str = "system.posix_acl_access";
    const MAX_BYTES: usize = 64 << 10;

    let mut list = vec![0; MAX_BYTES];
    let copied = match getxattr(path, NAME, &mut list[..]) {
        Ok(length) => fsetxattr(new, NAME, &list[..length], XattrFlags::empty()),
        // The new file may have one from its folder.
        Err(Errno::NODATA) => fremovexattr(new, NAME),
        Err(error) => Err(error),
    };
    match copied {
        Ok(()) | Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    use super::*;

    #[test]
    fn a_replacement_that_is_dropped_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let staged = Replacement::stage(&folder.path().join("new"), b"text").unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        drop(staged);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn an_access_list_survives() {
        // Version 2, then a tag, rights and an id for: the owner, user 7, the group, the mask, others.
        let entries = [(1_u16, 6_u16, !0_u32), (2, 6, 7), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
        let mut list = 2_u32.to_le_bytes().to_vec();
        for (tag, rights, id) in entries {
            list.extend(
                [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat(),
            );
        }
        let (file, name) = (tempfile::NamedTempFile::new().unwrap(), "system.posix_acl_access");
        // Where the file system has no such lists, there is none before and none after.
        let _ = setxattr(file.path(), name, &list, XattrFlags::empty());
        let read = || {
            let mut list = [0; 64];
            getxattr(file.path(), name, &mut list[..]).map(|length| list[..length].to_vec())
        };
        let before = read();
        Replacement::stage(file.path(), b"new").unwrap().commit().unwrap();
        assert_eq!((fs::read(file.path()).unwrap(), read()), (b"new".to_vec(), before));
    }
}
