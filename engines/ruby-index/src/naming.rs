//! Taking names apart, and comparing those of classes with those of files and gems.

/// Makes `NetHttp`, `net_http` and `nethttp` equal.
pub fn squash(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Makes `Admin::UserRoles` and `admin/user_roles` equal, given their parts.
pub(crate) fn folder_key<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    parts.map(squash).collect::<Vec<_>>().join("/")
}

/// The words of a method's name.
pub(crate) fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A name from each of its words on: `a_b_c`, `b_c` and `c`.
pub fn tails(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |tail| Some(tail.split_once('_')?.1))
}
