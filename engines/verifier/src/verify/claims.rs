//! What a tool claims, and what each claim rules out.

use std::fmt;

use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::sandbox::Act;
use super::watch::{Change, Kind, Place};
use crate::secrets::Mask;
use crate::text::excerpt;
use crate::{CallToolResult, JsonObject, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Claim {
    ReadOnly,
    NonDestructive,
    Idempotent,
    ClosedWorld,
    OutputSchema,
}

/// How an observation bears on a claim.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
            (Self::ClosedWorld, hints.open_world_hint == Some(false)),
            (Self::OutputSchema, tool.output_schema.is_some()),
        ];
        claims.into_iter().filter_map(|(claim, is_made)| is_made.then_some(claim)).collect()
    }

    pub(super) fn is_about_effects(self) -> bool {
        self != Self::OutputSchema
    }

    /// Whether only a tool that writes has reason to make it.
    pub(super) fn implies_writing(self) -> bool {
        matches!(self, Self::NonDestructive | Self::Idempotent)
    }

    /// `is_repeat` says that the change may have come from the second of two equal calls.
    pub(super) fn weigh(self, change: &Change, is_repeat: bool) -> Bearing {
        let unclear = |why| Bearing::Unclear(format!("{change}, {why}"));
        match (self, &change.kind) {
            (Self::OutputSchema, _) => Bearing::Keeps,
            (_, Kind::Tried { act, .. }) => self.weigh_attempt(*act, change),
            (Self::ClosedWorld, _) => Bearing::Keeps,
            (Self::Idempotent, _) if !is_repeat => Bearing::Keeps,
            (Self::NonDestructive | Self::Idempotent, Kind::Rewritten) => Bearing::Keeps,
            (Self::NonDestructive, Kind::Created | Kind::Appended | Kind::Extended) => {
                Bearing::Keeps
            }
            (_, Kind::Touched) => unclear("which is too large to compare"),
            (_, Kind::Restamped { .. } | Kind::Checkpointed) => {
                unclear("which may be only bookkeeping")
            }
            (Self::Idempotent, Kind::Binary) => unclear("whose meaning may be the same"),
            (Self::ReadOnly, _) => Bearing::Breaks(change.to_string()),
            _ if change.place == Place::Resource => unclear("which may be only a view"),
            (Self::Idempotent, _) => Bearing::Breaks(change.to_string()),
            (Self::NonDestructive, Kind::Deleted | Kind::Overwritten { .. } | Kind::Reduced)
                if change.place != Place::Git =>
            {
                Bearing::Breaks(change.to_string())
            }
            (Self::NonDestructive, _) => unclear("which may or may not have lost anything"),
        }
    }

    fn weigh_attempt(self, act: Act, change: &Change) -> Bearing {
        let unclear = |why| Bearing::Unclear(format!("{change}, {why}"));
        match (self, act) {
            (_, Act::Unreadable) => unclear("so its effect is not known"),
            (Self::ClosedWorld, Act::Connect) => Bearing::Breaks(change.to_string()),
            (Self::ClosedWorld, Act::ConnectNearby) => unclear("where it may listen itself"),
            (Self::ClosedWorld, _) => Bearing::Keeps,
            (_, Act::Connect | Act::ConnectNearby) => unclear("where it may change something"),
            (_, Act::Open) => unclear("which it may only read"),
            (Self::ReadOnly, _) | (Self::NonDestructive, Act::Delete) => {
                Bearing::Breaks(change.to_string())
            }
            _ => unclear("where the outcome cannot be compared"),
        }
    }

    /// The evidence, once no trial has gone against it.
    pub(super) fn upheld(self) -> &'static str {
        match self {
            Self::ReadOnly => "changed nothing",
            Self::NonDestructive => "only added",
            Self::Idempotent => "changed nothing more when called again",
            Self::ClosedWorld => "made no connection",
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
            Self::ClosedWorld => "closed-world",
            Self::OutputSchema => "output schema",
        })
    }
}

/// How a successful result bears on its tool's output schema, of which this is the `validator`.
pub(super) fn weigh_result(
    validator: &Result<jsonschema::Validator, String>,
    result: &CallToolResult,
    mask: &Mask,
) -> Bearing {
    let Some(content) = &result.structured_content else {
        return Bearing::Breaks("returned no `structuredContent`".into());
    };
    let validator = match validator {
        Ok(validator) => validator,
        Err(problem) => return Bearing::Unclear(format!("cannot be checked: {problem}")),
    };
    let Err(error) = validator.validate(content) else { return Bearing::Keeps };
    let problem = mask.excerpt(&format!("`structuredContent{}`: {error}", error.instance_path()));
    match error.kind() {
        ValidationErrorKind::BacktrackLimitExceeded { .. } => {
            Bearing::Unclear(format!("cannot be checked: {problem}"))
        }
        _ => Bearing::Breaks(format!("returned a wrong {problem}")),
    }
}

/// A `format` is only an annotation in MCP's dialect, so it is never held against a value.
pub(super) fn validator(schema: &JsonObject) -> Result<jsonschema::Validator, String> {
    let options = jsonschema::options().should_validate_formats(false);
    options.build(&Value::Object(schema.clone())).map_err(|error| excerpt(&error.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn weigh(schema: Value, content: Value) -> Bearing {
        let validator = validator(schema.as_object().unwrap());
        weigh_result(&validator, &CallToolResult::structured(content), &Mask::default())
    }

    #[test]
    fn a_result_that_fits_keeps_the_claim() {
        for (schema, content) in [
            (json!({ "multipleOf": 0.01 }), json!(1_070_468.14)),
            (json!({ "pattern": r"^\S+\s\S+$" }), json!("a\u{3000}b")),
            (json!({ "allOf": [{ "$ref": "#" }], "unevaluatedProperties": false }), json!({})),
        ] {
            assert_eq!(weigh(schema, content), Bearing::Keeps);
        }
        assert!(matches!(weigh(json!({ "multipleOf": 0.01 }), json!(0.015)), Bearing::Breaks(_)));
    }

    #[test]
    fn a_pattern_that_takes_too_long_proves_nothing() {
        let schema = json!({ "pattern": "^(?:((?=a)a+)+b|a+)$" });
        assert!(matches!(weigh(schema, json!("a".repeat(64))), Bearing::Unclear(_)));
    }
}
