//! A file of sample arguments.

use std::collections::BTreeMap;
use std::path::Path;

use crate::{JsonObject, Result, VerifierError, printable, yaml};

/// Reads a YAML or JSON file that maps each tool to the arguments to try.
pub fn read_samples(path: &Path) -> Result<BTreeMap<String, Vec<JsonObject>>> {
    let invalid = |problem: String| VerifierError::InvalidSamples {
        path: path.to_owned(),
        problem: printable(&problem),
    };
    let text = yaml::read(path).map_err(|cause| invalid(cause.to_string()))?;
    Ok(yaml::parse(&text).map_err(invalid)?.unwrap_or_default())
}
