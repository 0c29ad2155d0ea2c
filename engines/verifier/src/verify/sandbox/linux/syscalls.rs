//! The system calls that are watched, and what their arguments mean. A `usize` is a position among those.

use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use self::Link::{Followed, Kept, UnlessFlagged};

#[derive(Clone, Copy)]
pub(super) enum Syscall {
    Open { file: File, flags: usize },
    /// `openat2`, whose flags begin a structure.
    OpenHow { file: File, how: usize },
    Truncate(File),
    Create(File),
    Delete(File),
    Rename { from: File, to: File },
    Set(File, Property),
    Run(File),
    Connect { address: usize, length: usize },
    /// `sendmsg` or `sendmmsg`, whose structure begins with an address and its length.
    Send { header: usize },
    Listen,
    /// A ring would do all of the above unseen. Runtimes go on without one.
    SetUpRing,
}

/// How a call names a file: by a descriptor, by a path, or by a path from a descriptor.
#[derive(Clone, Copy)]
pub(super) struct File {
    pub(super) descriptor: Option<usize>,
    pub(super) path: Option<usize>,
    pub(super) link: Link,
}

/// What becomes of a link at the end of a path.
#[derive(Clone, Copy)]
pub(super) enum Link {
    Followed,
    Kept,
    /// It is followed, unless this argument has `AT_SYMLINK_NOFOLLOW`.
    UnlessFlagged(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Property {
    Mode(usize),
    /// The user, which the group follows.
    Owner(usize),
    Times(usize, Precision),
    Attributes,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only old calls are coarse"))]
pub(super) enum Precision {
    Seconds,
    Microseconds,
    Nanoseconds,
}

/// These have one number on every architecture, and `libc` does not know them all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
/// `FS_IOC_SETFLAGS` and `FS_IOC_FSSETXATTR`, by which `chattr` changes a file that it only reads.
const SETTING_IOCTLS: [u64; 2] = [0x4008_6602, 0x401c_5820];
const WRITING_FLAGS: [i32; 4] = [libc::O_WRONLY, libc::O_RDWR, libc::O_CREAT, libc::O_TRUNC];

const CALLS: &[(c_long, Syscall)] = &[
    (libc::SYS_openat, Syscall::Open { file: at(0, Followed), flags: 2 }),
    (libc::SYS_openat2, Syscall::OpenHow { file: at(0, Followed), how: 2 }),
    (libc::SYS_truncate, Syscall::Truncate(named(0, Followed))),
    (libc::SYS_mkdirat, Syscall::Create(at(0, Kept))),
    (libc::SYS_mknodat, Syscall::Create(at(0, Kept))),
    (libc::SYS_symlinkat, Syscall::Create(at(1, Kept))),
    (libc::SYS_linkat, Syscall::Create(at(2, Kept))),
    (libc::SYS_unlinkat, Syscall::Delete(at(0, Kept))),
    (libc::SYS_renameat, Syscall::Rename { from: at(0, Kept), to: at(2, Kept) }),
    (libc::SYS_renameat2, Syscall::Rename { from: at(0, Kept), to: at(2, Kept) }),
    (libc::SYS_fchmod, Syscall::Set(OPENED, Property::Mode(1))),
    (libc::SYS_fchmodat, Syscall::Set(at(0, Followed), Property::Mode(2))),
    (FCHMODAT2, Syscall::Set(at(0, UnlessFlagged(3)), Property::Mode(2))),
    (libc::SYS_fchown, Syscall::Set(OPENED, Property::Owner(1))),
    (libc::SYS_fchownat, Syscall::Set(at(0, UnlessFlagged(4)), Property::Owner(2))),
    (libc::SYS_utimensat, times(at(0, UnlessFlagged(3)), 2, Precision::Nanoseconds)),
    (libc::SYS_setxattr, attributes(named(0, Followed))),
    (libc::SYS_lsetxattr, attributes(named(0, Kept))),
    (libc::SYS_fsetxattr, attributes(OPENED)),
    (SETXATTRAT, attributes(at(0, UnlessFlagged(2)))),
    (libc::SYS_removexattr, attributes(named(0, Followed))),
    (libc::SYS_lremovexattr, attributes(named(0, Kept))),
    (libc::SYS_fremovexattr, attributes(OPENED)),
    (REMOVEXATTRAT, attributes(at(0, UnlessFlagged(2)))),
    (FILE_SETATTR, attributes(at(0, UnlessFlagged(4)))),
    (libc::SYS_ioctl, attributes(OPENED)),
    (libc::SYS_execve, Syscall::Run(named(0, Kept))),
    (libc::SYS_execveat, Syscall::Run(at(0, Kept))),
    (libc::SYS_connect, Syscall::Connect { address: 1, length: 2 }),
    (libc::SYS_sendto, Syscall::Connect { address: 4, length: 5 }),
    (libc::SYS_sendmsg, Syscall::Send { header: 1 }),
    (libc::SYS_sendmmsg, Syscall::Send { header: 1 }),
    (libc::SYS_listen, Syscall::Listen),
    (libc::SYS_io_uring_setup, Syscall::SetUpRing),
];

#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[(c_long, Syscall)] = &[
    (libc::SYS_open, Syscall::Open { file: named(0, Followed), flags: 1 }),
    (libc::SYS_creat, Syscall::Truncate(named(0, Followed))),
    (libc::SYS_mkdir, Syscall::Create(named(0, Kept))),
    (libc::SYS_mknod, Syscall::Create(named(0, Kept))),
    (libc::SYS_symlink, Syscall::Create(named(1, Kept))),
    (libc::SYS_link, Syscall::Create(named(1, Kept))),
    (libc::SYS_unlink, Syscall::Delete(named(0, Kept))),
    (libc::SYS_rmdir, Syscall::Delete(named(0, Kept))),
    (libc::SYS_rename, Syscall::Rename { from: named(0, Kept), to: named(1, Kept) }),
    (libc::SYS_chmod, Syscall::Set(named(0, Followed), Property::Mode(1))),
    (libc::SYS_chown, Syscall::Set(named(0, Followed), Property::Owner(1))),
    (libc::SYS_lchown, Syscall::Set(named(0, Kept), Property::Owner(1))),
    (libc::SYS_utime, times(named(0, Followed), 1, Precision::Seconds)),
    (libc::SYS_utimes, times(named(0, Followed), 1, Precision::Microseconds)),
    (libc::SYS_futimesat, times(at(0, Followed), 2, Precision::Microseconds)),
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: &[(c_long, Syscall)] = &[];

const OPENED: File = File { descriptor: Some(0), path: None, link: Followed };

impl Syscall {
    pub(super) fn numbered(number: c_long) -> Option<Self> {
        CALLS.iter().chain(OLD_CALLS).find(|(it, _)| *it == number).map(|(_, call)| *call)
    }
}

/// A filter that holds the watched calls for the listener, and lets all others pass at full speed.
pub(super) fn filter() -> Result<Vec<libc::sock_filter>, BackendError> {
    // seccompiler has no action that notifies, so one that it has stands in until it has compiled.
    const STAND_IN: SeccompAction = SeccompAction::Trace(0);
    const RETURN: u16 = (libc::BPF_RET | libc::BPF_K) as u16;

    let calls = CALLS.iter().chain(OLD_CALLS);
    let rules = calls.map(|(number, call)| Ok((*number, rules(*number, *call)?)));
    let rules = rules.collect::<Result<_, BackendError>>()?;
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, STAND_IN, architecture)?;
    let instructions = BpfProgram::try_from(filter)?.into_iter().map(|it| {
        let is_stand_in = it.code == RETURN && it.k == u32::from(STAND_IN);
        let k = if is_stand_in { libc::SECCOMP_RET_USER_NOTIF } else { it.k };
        libc::sock_filter { code: it.code, jt: it.jt, jf: it.jf, k }
    });
    Ok(instructions.collect())
}

/// A call is held if any of these matches it, or if there are none.
fn rules(number: c_long, call: Syscall) -> Result<Vec<SeccompRule>, BackendError> {
    let rule = |position: usize, comparison, value| {
        let width = SeccompCmpArgLen::Dword;
        SeccompRule::new(vec![SeccompCondition::new(position as u8, width, comparison, value)?])
    };
    match call {
        Syscall::Open { flags, .. } => {
            let has = |flag| rule(flags, SeccompCmpOp::MaskedEq(flag as u64), flag as u64);
            WRITING_FLAGS.into_iter().map(has).collect()
        }
        Syscall::Connect { length, .. } => Ok(vec![rule(length, SeccompCmpOp::Ne, 0)?]),
        _ if number == libc::SYS_ioctl => {
            SETTING_IOCTLS.into_iter().map(|it| rule(1, SeccompCmpOp::Eq, it)).collect()
        }
        _ => Ok(Vec::new()),
    }
}

const fn named(path: usize, link: Link) -> File {
    File { descriptor: None, path: Some(path), link }
}

/// A folder's descriptor, and then a path.
const fn at(descriptor: usize, link: Link) -> File {
    File { descriptor: Some(descriptor), path: Some(descriptor + 1), link }
}

const fn times(file: File, position: usize, precision: Precision) -> Syscall {
    Syscall::Set(file, Property::Times(position, precision))
}

const fn attributes(file: File) -> Syscall {
    Syscall::Set(file, Property::Attributes)
}
