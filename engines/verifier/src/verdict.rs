//! The judgement on a tool or a case.

use schemars::JsonSchema;
use serde::Serialize;

/// What the evidence says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// It bears the claim out.
    Conforms,
    /// It shows the claim to be false.
    Contradicted,
    /// There is too little of it.
    Undetermined,
}

impl Verdict {
    /// Its name in reports, such as `CONFORMS`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conforms => "CONFORMS",
            Self::Contradicted => "CONTRADICTED",
            Self::Undetermined => "UNDETERMINED",
        }
    }
}
