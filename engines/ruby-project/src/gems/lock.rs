//! Bundler's lock file.

/// What a lock file says, as far as it can be read.
#[derive(Debug, Default)]
pub(super) struct Lock {
    pub(super) gems: Vec<Locked>,
    /// The version of Ruby.
    pub(super) ruby: Option<String>,
    /// Why gems may be missing or doubled.
    pub(super) flaw: Option<Flaw>,
}

/// A gem in a lock file, which lists it once for each platform.
#[derive(Debug, PartialEq)]
pub(super) struct Locked {
    pub(super) name: String,
    /// With any platform after it.
    pub(super) version: String,
    pub(super) origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Origin {
    Registry,
    Git { revision: String },
    Folder(String),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Flaw {
    #[error("has a merge conflict at line {0}, so the gems of both sides count. Resolve it")]
    Conflict(usize),
    #[error("is not as Bundler writes it at line {0}, so gems may be missing. Restore it")]
    Misshapen(usize),
    #[error("is empty or is no lock file, so no gem is read. Restore it")]
    Empty,
}

/// The part of a merge conflict that a line is in.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Shared,
    Ours,
    Base,
    Theirs,
}

impl Lock {
    pub(super) fn parse(text: &str) -> Self {
        let mut lock = Self::of_side(text, Part::Ours);
        if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, it)| part_after(it).is_some()) {
            let mut theirs = Self::of_side(text, Part::Theirs).gems;
            theirs.retain(|gem| !lock.gems.contains(gem));
            lock.gems.extend(theirs);
            lock.flaw = Some(Flaw::Conflict(line));
        }
        lock
    }

    /// Each section starts with an unindented title. In that of a source, an option is indented
    /// by two spaces, a gem by four, and its dependencies by six.
    fn of_side(text: &str, side: Part) -> Self {
        let (mut lock, mut is_whole) = (Self::default(), false);
        let (mut part, mut section, mut origin) = (Part::Shared, "", Origin::Registry);
        for (number, line) in (1..).zip(text.lines()) {
            if let Some(next) = part_after(line) {
                part = next;
                continue;
            }
            let text = line.trim();
            if text.is_empty() || text.starts_with('#') || ![Part::Shared, side].contains(&part) {
                continue;
            }
            let is_source = matches!(section, "GEM" | "GIT" | "PATH");
            let indent = &line[..line.len() - line.trim_start().len()];
            match (section, indent, text.split_once(' ')) {
                (_, "", _) if is_title(text) => {
                    (section, origin) = (text, Origin::Registry);
                    is_whole |= section == "DEPENDENCIES";
                }
                ("GIT", "  ", Some(("revision:", it))) => {
                    origin = Origin::Git { revision: it.into() };
                }
                ("PATH", "  ", Some(("remote:", it))) => origin = Origin::Folder(it.into()),
                ("RUBY VERSION", _, Some(("ruby", it))) => lock.ruby = Some(it.into()),
                (_, "    ", Some((name, version))) if is_source && version.ends_with(')') => {
                    let version = version.trim_matches(['(', ')']).into();
                    lock.gems.push(Locked { name: name.into(), version, origin: origin.clone() });
                }
                (_, "  ", _) if text.contains(':') => {}
                (_, "      ", _) => {}
                _ if is_source => drop(lock.flaw.get_or_insert(Flaw::Misshapen(number))),
                _ => {}
            }
        }
        if lock.gems.is_empty() && !is_whole {
            lock.flaw.get_or_insert(Flaw::Empty);
        }
        lock
    }
}

impl Locked {
    pub(super) fn minor_version(&self) -> Option<(u32, u32)> {
        let mut numbers = self.version.split(['.', '-']).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}

fn is_title(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_uppercase() || c == ' ')
}

/// `None` unless the line is one of git's conflict markers.
fn part_after(line: &str) -> Option<Part> {
    match line.get(..7)? {
        "<<<<<<<" => Some(Part::Ours),
        "|||||||" => Some(Part::Base),
        "=======" => Some(Part::Theirs),
        ">>>>>>>" => Some(Part::Shared),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_file_gives_resolved_gems_and_their_origins() {
        let lock = Lock::parse(
            "GIT\r\n  remote: x\r\n  revision: abc\r\n  specs:\r\n    rack (3.1.0)\r\n      base64 (>= 0)\r\n\r\nGEM\r\n  specs:\r\n    nokogiri (1.0-java)\r\n\r\nDEPENDENCIES\r\n  rails (~> 8)\r\n\r\nRUBY VERSION\r\n   ruby 3.3.1p55",
        );
        assert_eq!((lock.ruby.as_deref(), lock.flaw), (Some("3.3.1p55"), None));
        let found = lock.gems.iter().map(|gem| (&*gem.name, gem.minor_version(), &gem.origin));
        let from_git = Origin::Git { revision: "abc".into() };
        assert!(found.eq([
            ("rack", Some((3, 1)), &from_git),
            ("nokogiri", Some((1, 0)), &Origin::Registry)
        ]));
    }

    #[test]
    fn a_conflict_gives_both_sides_and_not_their_base() {
        let lock = Lock::parse(
            "GEM\n  specs:\n<<<<<<< HEAD\n    a (2)\n||||||| base\n    a (1)\n=======\n    a (3)\n>>>>>>> b\n    b (4)\n",
        );
        assert!(lock.gems.iter().map(|gem| &gem.version).eq(["2", "4", "3"]));
        assert_eq!(lock.flaw, Some(Flaw::Conflict(3)));
    }

    #[test]
    fn a_bundle_may_have_no_gems() {
        assert_eq!(Lock::parse("GEM\n  specs:\n\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n").flaw, None);
    }
}
