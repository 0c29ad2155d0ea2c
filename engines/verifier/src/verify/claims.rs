//! What a tool claims, and what each claim rules out.

use std::fmt;

use serde_json::Value;

use super::watch::{Change, Kind, Place};
use crate::secrets::Mask;
use crate::text::excerpt;
use crate::{CallToolResult, JsonObject, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Claim {
    ReadOnly,
    NonDestructive,
    Idempotent,
    OutputSchema,
}

/// How an observation bears on a claim.
#[derive(Debug, PartialEq)]
pub(super) enum Bearing {
    Keeps,
    Unclear(String),
    Breaks(String),
}

impl Claim {
    /// MCP's defaults promise nothing, and it gives the other hints no meaning beside read-only.
    pub(super) fn all_of(tool: &Tool) -> Vec<Self> {
        let hints = tool.annotations.clone().unwrap_or_default();
        let is_read_only = hints.read_only_hint == Some(true);
        let claims = [
            (Self::ReadOnly, is_read_only),
            (Self::NonDestructive, !is_read_only && hints.destructive_hint == Some(false)),
            (Self::Idempotent, !is_read_only && hints.idempotent_hint == Some(true)),
            (Self::OutputSchema, tool.output_schema.is_some()),
        ];
        claims.into_iter().filter_map(|(claim, is_made)| is_made.then_some(claim)).collect()
    }

    pub(super) fn is_about_effects(self) -> bool {
        self != Self::OutputSchema
    }

    /// `is_repeat` says that the change may have come from the second of two equal calls.
    pub(super) fn weigh(self, change: &Change, is_repeat: bool) -> Bearing {
        let unclear = |why| Bearing::Unclear(format!("{change}, {why}"));
        match (self, &change.kind) {
            (Self::OutputSchema, _) => Bearing::Keeps,
            (Self::Idempotent, _) if !is_repeat => Bearing::Keeps,
            (_, Kind::Touched) => unclear("which is too large to compare"),
            (_, Kind::Restamped { .. } | Kind::Checkpointed) => {
                unclear("which may be only bookkeeping")
            }
            (Self::Idempotent, Kind::Binary) => unclear("whose meaning may be the same"),
            (Self::ReadOnly | Self::Idempotent, _) => Bearing::Breaks(change.to_string()),
            (Self::NonDestructive, Kind::Created | Kind::Appended | Kind::Extended) => {
                Bearing::Keeps
            }
            (Self::NonDestructive, Kind::Deleted | Kind::Overwritten { .. })
                if change.place != Place::Git =>
            {
                Bearing::Breaks(change.to_string())
            }
            (Self::NonDestructive, _) => unclear("which may or may not have lost anything"),
        }
    }

    /// The evidence, once no trial has gone against it.
    pub(super) fn upheld(self) -> &'static str {
        match self {
            Self::ReadOnly => "changed nothing",
            Self::NonDestructive => "only added",
            Self::Idempotent => "changed nothing more when called again",
            Self::OutputSchema => "kept to its output schema",
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ReadOnly => "read-only",
            Self::NonDestructive => "non-destructive",
            Self::Idempotent => "idempotent",
            Self::OutputSchema => "output schema",
        })
    }
}

/// How a successful result bears on its tool's output schema.
pub(super) fn weigh_result(schema: &JsonObject, result: &CallToolResult, mask: &Mask) -> Bearing {
    let Some(content) = &result.structured_content else {
        return Bearing::Breaks("returned no `structuredContent`".into());
    };
    let validator = match validator(schema) {
        Ok(validator) => validator,
        Err(problem) => return Bearing::Unclear(format!("cannot be checked: {problem}")),
    };
    validator.validate(content).map_or_else(
        |error| {
            let problem =
                mask.excerpt(&format!("`structuredContent{}`: {error}", error.instance_path()));
            Bearing::Breaks(format!("returned a wrong {problem}"))
        },
        |()| Bearing::Keeps,
    )
}

/// A `format` is only an annotation in MCP's dialect, so it is never held against a value.
pub(super) fn validator(schema: &JsonObject) -> Result<jsonschema::Validator, String> {
    let options = jsonschema::options().should_validate_formats(false);
    options.build(&Value::Object(schema.clone())).map_err(|error| excerpt(&error.to_string()))
}
