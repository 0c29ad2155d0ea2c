//! What a format string asks of its arguments.

use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::{Data, Type};

use crate::finding::Objection;

/// Checks a call such as `format("%d items", count)`.
pub(super) fn check(template: &str, given: &[Type]) -> Result<(), Objection> {
    let Some(directives) = directives(template) else { return Ok(()) };
    let mut next = given.iter().copied();
    for &(key, conversion) in &directives {
        let value = match (key, given) {
            (None, _) => next
                .next()
                .ok_or(Objection::Arity { given: given.len(), wanted: (directives.len(), None) })?,
            (Some(key), [hash]) if let Data::Shape { entries, .. } = hash.data() => {
                let key = Type::symbol(Name::new(key));
                let known = || entries.iter().filter_map(|entry| entry.0.as_name()).collect();
                entries
                    .iter()
                    .find(|entry| entry.0 == key)
                    .ok_or_else(|| Objection::AbsentKey { key, known: known() })?
                    .1
            }
            (Some(_), _) => continue,
        };
        if "diuxXobBfeEgG".contains(conversion) && is_no_number(value) {
            return Err(Objection::Type { given: value, wanted: Type::INTEGER.join(Type::FLOAT) });
        }
    }
    Ok(())
}

/// Each directive's name, if it has one, and its letter. `None` for `%1$s`, `%*d` and the malformed.
fn directives(template: &str) -> Option<Vec<(Option<&str>, char)>> {
    let is_flag = |c: char| c.is_ascii_digit() || " #+-.".contains(c);
    let (mut found, mut rest) = (Vec::new(), template);
    while let Some((_, after)) = rest.split_once('%') {
        let (key, after) = match after.trim_start_matches(is_flag).split_at_checked(1)? {
            ("{", after) => {
                let (key, after) = after.split_once('}')?;
                found.push((Some(key), 's'));
                rest = after;
                continue;
            }
            ("<", after) => after.split_once('>').map(|(key, after)| (Some(key), after))?,
            _ => (None, after),
        };
        let mut letters = after.trim_start_matches(is_flag).chars();
        match letters.next()? {
            '%' => {}
            letter if letter.is_ascii_alphabetic() => found.push((key, letter)),
            _ => return None,
        }
        rest = letters.as_str();
    }
    Some(found)
}

fn is_no_number(value: Type) -> bool {
    match value.data() {
        Data::String { text, .. } => !text.as_str().contains(|c: char| c.is_ascii_digit()),
        _ => [name!("Symbol"), name!("Array"), name!("Hash")].map(Some).contains(&value.class()),
    }
}
