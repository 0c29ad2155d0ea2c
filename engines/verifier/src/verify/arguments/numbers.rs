//! Values for a key that takes a number.

use serde_json::{Value, json};

use super::Knowledge;

/// Those that the server has shown under this key, and then one that is merely in range.
pub(super) fn integers(knowledge: &Knowledge, schema: &Value, key: &str) -> Vec<Value> {
    let known = knowledge.values_for(key).into_iter().filter(|it| it.is_i64()).cloned();
    known.chain([json!(within(schema, 1.0) as i64)]).collect()
}

/// 1 if that is in range, else a value near a bound. `step` is 0 where fractions will do.
pub(super) fn within(schema: &Value, step: f64) -> f64 {
    let bound = |keyword| schema[keyword].as_f64();
    let step = bound("multipleOf").unwrap_or(step);
    let span = bound("exclusiveMaximum").or(bound("maximum")).unwrap_or(f64::MAX)
        - bound("exclusiveMinimum").or(bound("minimum")).unwrap_or(0.0);
    let margin = if step > 0.0 { step } else { (span.abs() / 2.0).clamp(f64::EPSILON, 1.0) };
    let low = bound("exclusiveMinimum").map(|it| it + margin).or(bound("minimum"));
    let high = bound("exclusiveMaximum").map(|it| it - margin).or(bound("maximum"));
    let value = low.unwrap_or(1.0).max(1.0).min(high.unwrap_or(f64::MAX));
    if step > 0.0 { (value / step).ceil() * step } else { value }
}
