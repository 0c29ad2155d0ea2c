//! A socket's address, from the bytes of a `sockaddr`.

use std::ffi::OsStr;
use std::net::{IpAddr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

pub(super) const MAX_BYTES: usize = size_of::<libc::sockaddr_storage>();

#[derive(Debug, PartialEq)]
pub(super) enum Address {
    Internet(SocketAddr),
    Path(PathBuf),
    Abstract(String),
}

impl Address {
    /// `None` for the other families, such as that in which libc asks the kernel for its routes.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let (family, rest) = bytes.split_first_chunk()?;
        let internet = |host: IpAddr| {
            Some(Self::Internet((host, u16::from_be_bytes(*rest.first_chunk()?)).into()))
        };
        match (u16::from_ne_bytes(*family).into(), rest) {
            (libc::AF_INET, _) => internet((*rest.get(2..)?.first_chunk::<4>()?).into()),
            (libc::AF_INET6, _) => internet((*rest.get(6..)?.first_chunk::<16>()?).into()),
            (libc::AF_UNIX, [0, name @ ..]) => {
                Some(Self::Abstract(String::from_utf8_lossy(name).trim_end_matches('\0').into()))
            }
            (libc::AF_UNIX, _) => {
                Some(Self::Path(OsStr::from_bytes(rest.split(|byte| *byte == 0).next()?).into()))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(family: i32, rest: &[u8]) -> Option<Address> {
        Address::parse(&[&(family as u16).to_ne_bytes(), rest].concat())
    }

    #[test]
    fn reads_each_family_and_refuses_a_short_one() {
        let internet = |text: &str| Some(Address::Internet(text.parse().unwrap()));
        assert_eq!(parse(libc::AF_INET, &[1, 187, 127, 0, 0, 1]), internet("127.0.0.1:443"));
        let six = [&[0, 80][..], &[0; 19], &[1]].concat();
        assert_eq!(parse(libc::AF_INET6, &six), internet("[::1]:80"));
        assert_eq!(parse(libc::AF_UNIX, b"a.sock\0junk"), Some(Address::Path("a.sock".into())));
        assert_eq!(parse(libc::AF_UNIX, b"\0name"), Some(Address::Abstract("name".into())));
        assert_eq!(parse(libc::AF_INET, &[0, 80, 127]), None);
        assert_eq!(parse(libc::AF_NETLINK, &[0; 10]), None);
    }
}
