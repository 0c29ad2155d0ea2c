//! The thread that waits in a system call, as `/proc` shows it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::listener::Request;
use super::syscalls::{File, Link};
use crate::verify::scratch::resolved;

const MAX_PATH: usize = libc::PATH_MAX as usize;
/// As in the kernel.
const MAX_LINKS: usize = 40;
/// Paths that mean something else to each process, and where they lead within its folder of `/proc`.
const OWN_PATHS: [(&str, &str); 6] = [
    ("/proc/self", ""),
    ("/proc/thread-self", ""),
    ("/dev/fd", "fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

pub(super) struct Caller {
    folder: PathBuf,
    memory: fs::File,
    arguments: [u64; 6],
}

/// A path by which Rigor reaches the file that the caller means.
pub(super) struct Route {
    pub(super) path: PathBuf,
    pub(super) follows_link: bool,
}

impl Caller {
    pub(super) fn of(request: &Request) -> io::Result<Self> {
        let folder = PathBuf::from(format!("/proc/{}", request.thread));
        let memory = fs::File::open(folder.join("mem"))?;
        Ok(Self { folder, memory, arguments: request.arguments })
    }

    pub(super) fn argument(&self, position: usize) -> u64 {
        self.arguments[position]
    }

    pub(super) fn bytes(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.memory.read_exact_at(&mut bytes, address).map(|()| bytes)
    }

    /// The first fields of the structure that an argument points to.
    pub(super) fn fields<const N: usize>(&self, position: usize) -> io::Result<[u64; N]> {
        let bytes = self.bytes(self.argument(position), N * size_of::<u64>())?;
        Ok(std::array::from_fn(|index| u64::from_ne_bytes(bytes.as_chunks().0[index])))
    }

    pub(super) fn route(&self, file: File) -> io::Result<Route> {
        let descriptor = file.descriptor.map(|position| self.argument(position) as i32);
        let start = match descriptor {
            None | Some(libc::AT_FDCWD) => self.folder.join("cwd"),
            Some(descriptor) => self.folder.join(format!("fd/{descriptor}")),
        };
        let path = match file.path.map(|position| self.argument(position)) {
            None | Some(0) => PathBuf::new(),
            Some(address) => self.path(address)?,
        };
        if path.as_os_str().is_empty() {
            return Ok(Route { path: start, follows_link: true });
        }
        let follows_link = match file.link {
            Link::Followed => true,
            Link::Kept => false,
            Link::UnlessFlagged(it) => self.argument(it) as i32 & libc::AT_SYMLINK_NOFOLLOW == 0,
        };
        Ok(Route { path: self.reach(&start, &path), follows_link })
    }

    /// Where a path leads from the caller's working folder.
    pub(super) fn place_of(&self, path: &Path) -> PathBuf {
        Route { path: self.reach(&self.folder.join("cwd"), path), follows_link: true }.place()
    }

    fn reach(&self, start: &Path, path: &Path) -> PathBuf {
        let own = OWN_PATHS.iter().find_map(|(prefix, inner)| {
            Some(self.folder.join(inner).join(path.strip_prefix(prefix).ok()?))
        });
        own.map_or_else(|| start.join(path), |own| own.components().collect())
    }

    /// The read ends early where the caller's memory does.
    fn path(&self, address: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; MAX_PATH];
        let length = self.memory.read_at(&mut bytes, address)?;
        let end = bytes[..length].iter().position(|byte| *byte == 0).unwrap_or(length);
        Ok(OsStr::from_bytes(&bytes[..end]).into())
    }
}

impl Route {
    /// Where it leads, whether or not anything is there.
    pub(super) fn place(&self) -> PathBuf {
        let beside_link = |path: &Path| match path.parent().zip(path.file_name()) {
            Some((folder, name)) => resolved(folder).join(name),
            None => resolved(path),
        };
        let followed = |place: &PathBuf| {
            let target = fs::read_link(place).ok().filter(|_| self.follows_link)?;
            Some(beside_link(&place.parent()?.join(target)))
        };
        let places = std::iter::successors(Some(beside_link(&self.path)), followed);
        places.take(MAX_LINKS).last().unwrap_or_default()
    }
}
