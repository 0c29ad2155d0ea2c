//! Working out calls on numbers, strings and symbols whose values are known.

use rigor_ruby_syntax::Name;
use rigor_ruby_types::{Data, Type};

use crate::finding::Objection;

/// `None` if the result is not known, or is not ours to work out.
pub(super) fn scalar(
    receiver: Type,
    method: &str,
    given: &[Type],
) -> Option<Result<Type, Objection>> {
    let is_integer = receiver.class().is_some_and(|class| class.as_str() == "Integer");
    let result = match (receiver.data(), given) {
        (_, &[divisor])
            if is_integer
                && divisor.as_integer() == Some(0)
                && matches!(method, "/" | "%" | "div" | "modulo" | "divmod") =>
        {
            return Some(Err(Objection::ZeroDivision));
        }
        (_, &[other])
            if matches!(method, "==" | "!=")
                && receiver.is_literal()
                && other.is_literal()
                && is_comparable(receiver, other) =>
        {
            Some(Type::bool(
                (receiver.with_frozen(false) == other.with_frozen(false)) == (method == "=="),
            ))
        }
        (&Data::Integer(value), []) => integer_unary(value, method),
        (&Data::Integer(value), &[other]) if other.as_integer().is_some() => {
            integer_binary(value, method, other.as_integer()?)
        }
        (_, _) if is_integer => integer_range(receiver, method, given),
        (&Data::Float(bits), _) => float(f64::from_bits(bits), method, given),
        (Data::String { text, .. }, _) => string(text.as_str(), method, given),
        (Data::NonEmptyString, []) => match method {
            "empty?" => Some(Type::FALSE),
            "to_s" | "upcase" | "downcase" | "capitalize" | "reverse" => Some(receiver),
            "size" | "length" => Some(Type::integer_range(Some(1), None)),
            _ => None,
        },
        (Data::Symbol(name), []) => match method {
            "to_s" => Some(Type::string(name.as_str(), false)),
            "to_sym" => Some(receiver),
            _ => None,
        },
        _ => None,
    };
    result.map(Ok)
}

/// Whether `==` between the two is equality of their types. Floats have `1 == 1.0` and NaN.
fn is_comparable(a: Type, b: Type) -> bool {
    ![a, b].iter().any(|ty| matches!(ty.data(), Data::Float(_)))
}

fn integer_unary(value: i64, method: &str) -> Option<Type> {
    Some(match method {
        "-@" => Type::integer(value.checked_neg()?),
        "abs" => Type::integer(value.checked_abs()?),
        "succ" | "next" => Type::integer(value.checked_add(1)?),
        "pred" => Type::integer(value.checked_sub(1)?),
        "to_i" => Type::integer(value),
        "to_s" => Type::string(&value.to_string(), false),
        "zero?" => Type::bool(value == 0),
        "even?" => Type::bool(value % 2 == 0),
        "odd?" => Type::bool(value % 2 != 0),
        "positive?" => Type::bool(value > 0),
        "negative?" => Type::bool(value < 0),
        _ => return None,
    })
}

fn integer_binary(left: i64, method: &str, right: i64) -> Option<Type> {
    let value = match method {
        "+" => left.checked_add(right)?,
        "-" => left.checked_sub(right)?,
        "*" => left.checked_mul(right)?,
        // Ruby rounds down, and gives the remainder the divisor's sign.
        "/" if right > 0 => left.div_euclid(right),
        "%" if right > 0 => left.rem_euclid(right),
        "**" => left.checked_pow(right.try_into().ok()?)?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<<" => left.checked_mul(2_i64.checked_pow(right.try_into().ok()?)?)?,
        "<" => return Some(Type::bool(left < right)),
        "<=" => return Some(Type::bool(left <= right)),
        ">" => return Some(Type::bool(left > right)),
        ">=" => return Some(Type::bool(left >= right)),
        _ => return None,
    };
    Some(Type::integer(value))
}

fn integer_range(receiver: Type, method: &str, given: &[Type]) -> Option<Type> {
    let (min, max) = receiver.integer_bounds();
    let shifted = |by: i64| {
        Type::integer_range(
            min.and_then(|min| min.checked_add(by)),
            max.and_then(|max| max.checked_add(by)),
        )
    };
    Some(match (method, given) {
        ("+", [by]) => shifted(by.as_integer()?),
        ("-", [by]) => shifted(by.as_integer()?.checked_neg()?),
        ("%", [by]) => {
            Type::integer_range(Some(0), Some(by.as_integer().filter(|&by| by > 0)? - 1))
        }
        ("<=>", [other]) if other.class() == receiver.class() => {
            Type::integer_range(Some(-1), Some(1))
        }
        ("abs", []) => Type::integer_range(Some(0), None),
        ("clamp", [low, high]) if low.as_integer()? <= high.as_integer()? => {
            Type::integer_range(low.as_integer(), high.as_integer())
        }
        _ => return None,
    })
}

fn float(left: f64, method: &str, given: &[Type]) -> Option<Type> {
    let [other] = given else { return None };
    let right = match *other.data() {
        Data::Float(bits) => f64::from_bits(bits),
        Data::Integer(value) => f64::from(i32::try_from(value).ok()?),
        _ => return None,
    };
    let value = match method {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        _ => return None,
    };
    value.is_finite().then(|| Type::float(value))
}

fn string(text: &str, method: &str, given: &[Type]) -> Option<Type> {
    // Beyond ASCII, case and length depend on the encoding.
    if !text.is_ascii() {
        return None;
    }
    let new = |text: &str| Type::string(text, false);
    let other = || match given {
        [other] if matches!(other.data(), Data::String { .. }) => {
            other.as_name().map(|name| name.as_str())
        }
        _ => None,
    };
    Some(match (method, given.len()) {
        ("upcase", 0) => new(&text.to_ascii_uppercase()),
        ("downcase", 0) => new(&text.to_ascii_lowercase()),
        ("reverse", 0) => new(&text.chars().rev().collect::<String>()),
        ("size" | "length" | "bytesize", 0) => Type::integer(text.len() as i64),
        ("empty?", 0) => Type::bool(text.is_empty()),
        ("to_sym" | "intern", 0) => Type::symbol(Name::new(text)),
        ("+", 1) => new(&format!("{text}{}", other()?)),
        ("start_with?", 1) => Type::bool(text.starts_with(other()?)),
        ("end_with?", 1) => Type::bool(text.ends_with(other()?)),
        ("include?", 1) => Type::bool(text.contains(other()?)),
        _ => return None,
    })
}
