//! How far one trial or case is kept from the next.

use schemars::JsonSchema;
use serde::Serialize;

/// How far a server's state was restored between trials or cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Isolation {
    /// It was restored and compared.
    Reset,
    /// A nominated reset tool was called, and not shown to work.
    Declared,
    /// It was not restored.
    None,
}

impl Isolation {
    /// Its name in reports, such as `RESET`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reset => "RESET",
            Self::Declared => "DECLARED",
            Self::None => "NONE",
        }
    }
}
