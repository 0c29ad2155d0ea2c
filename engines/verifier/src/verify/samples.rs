//! A file of sample arguments.

use std::collections::BTreeMap;
use std::path::Path;

use crate::{JsonObject, Result, VerifierError, printable};

/// Reads a YAML or JSON file that maps each tool to the arguments to try.
pub fn read_samples(path: &Path) -> Result<BTreeMap<String, Vec<JsonObject>>> {
    let invalid = |problem: String| VerifierError::InvalidSamples {
        path: path.to_owned(),
        problem: printable(&problem),
    };
    let text = std::fs::read_to_string(path).map_err(|cause| invalid(cause.to_string()))?;
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let samples = serde_saphyr::from_str_with_options::<Option<_>>(&text, options);
    Ok(samples.map_err(|cause| invalid(cause.to_string()))?.unwrap_or_default())
}
