//! The operator's YAML files, all read the same way.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_saphyr::{Location, MessageFormatter, UserMessageFormatter};

const MAX_BYTES: u64 = 8 << 20;

pub(crate) fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not saved as UTF-8"))
}

/// `None` if `text` is empty. As arguments for a tool, `no` and `007` are meant as text.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<Option<T>, String> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let problem = UserMessageFormatter.format_message(&error);
        error.location().map_or(problem.to_string(), |place| on_line(place, &problem))
    })
}

pub(crate) fn on_line(place: Location, problem: &str) -> String {
    format!("line {}: {problem}", place.line().max(1))
}
