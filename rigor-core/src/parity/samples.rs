//! Values that a served schema accepts: plain ones first, then the awkward and the extreme.

use fastrand::Rng;
use serde_json::{Value, json};

/// The first few suit most custom parsers. The rest each break some way of building argv.
const TEXTS: &[&str] = &[
    "a",
    "1",
    "a=b",
    "--yes",
    "--",
    "-",
    "-rf",
    "-1",
    "--help",
    "--format=json",
    "help",
    "",
    " ",
    "a,b",
    "a:b",
    ";",
    "two\nlines",
    "=",
    "it's \"quoted\"",
    "back\\slash",
    "$(true)",
    "@file",
    "é✓",
    "true",
    "null",
    "[\"a\"]",
];

/// What JavaScript reads exactly. It stands in for a bound that the schema leaves out.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// How many values of each schema are drawn at random.
const DRAWS: usize = 4;

pub(super) fn of(schema: &Value, rng: &mut Rng) -> Vec<Value> {
    if let Some(choices) = schema["enum"].as_array() {
        return choices.clone();
    }
    if let Some(branches) = schema["anyOf"].as_array() {
        return branches.iter().flat_map(|branch| of(branch, rng)).collect();
    }
    match schema["type"].as_str() {
        Some("boolean") => vec![true.into(), false.into()],
        Some("integer") => integers(schema, rng),
        Some("number") => vec![json!(1.5), json!(0), json!(-2.25), json!(1e-7), json!(1e21)],
        Some("array") => {
            let items = of(&schema["items"], rng);
            lists(schema, &items, rng)
        }
        _ => texts(schema, rng),
    }
}

/// Each item fills a list of its own, and then follows the first item in another.
fn lists(schema: &Value, items: &[Value], rng: &mut Rng) -> Vec<Value> {
    let (least, most) = (size(schema, "minItems", 0), size(schema, "maxItems", usize::MAX));
    // A multiple of the least suits an option that takes its items in sets.
    let short = least.max(1);
    let long = (short * 2).min(most);
    let mut lists = Vec::new();
    for item in items {
        lists.push(vec![item.clone(); short]);
        let mut mixed = vec![items[0].clone(); long.saturating_sub(1)];
        mixed.push(item.clone());
        lists.push(mixed);
    }
    for _ in 0..DRAWS {
        let drawn = (0..(short * 3).min(most)).map(|_| rng.choice(items).cloned());
        lists.extend(drawn.collect::<Option<_>>());
    }
    lists.extend((least == 0).then(Vec::new));
    lists.into_iter().map(Value::Array).collect()
}

fn integers(schema: &Value, rng: &mut Rng) -> Vec<Value> {
    let least = schema["minimum"].as_i64().unwrap_or(-MAX_SAFE_INTEGER);
    let most = schema["maximum"].as_i64().unwrap_or(MAX_SAFE_INTEGER);
    if least > most {
        return Vec::new();
    }
    let fixed = [1, 0, -1, 2, least, most].map(|number| number.clamp(least, most));
    let drawn = (0..DRAWS).map(|_| rng.i64(least..=most));
    fixed.into_iter().chain(drawn).map(Value::from).collect()
}

fn texts(schema: &Value, rng: &mut Rng) -> Vec<Value> {
    let lengths = size(schema, "minLength", 0)..=size(schema, "maxLength", usize::MAX);
    let joined = (0..DRAWS).map(|_| [(); 2].map(|()| TEXTS[rng.usize(..TEXTS.len())]).concat());
    (TEXTS.iter().map(|&text| text.to_owned()).chain(joined))
        .filter(|text| lengths.contains(&text.chars().count()))
        .map(Value::from)
        .collect()
}

fn size(schema: &Value, keyword: &str, otherwise: usize) -> usize {
    (schema[keyword].as_u64().and_then(|size| size.try_into().ok())).unwrap_or(otherwise)
}
