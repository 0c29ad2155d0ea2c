//! Comparing the names of classes with those of files and gems.

/// Makes `NetHttp`, `net_http` and `nethttp` equal.
pub fn squash(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
