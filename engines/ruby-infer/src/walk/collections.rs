//! Calls on tuples, shapes and arrays, where we can say more than a signature does.

use rigor_ruby_syntax::name;
use rigor_ruby_types::{Bound, Data, Type};

use super::given::{Arguments, Block};
use super::plan::Plan;
use crate::finding::Objection;

/// `None` if the signature should answer.
pub(super) fn call(
    receiver: Type,
    method: &str,
    given: &[Type],
) -> Option<Result<Type, Objection>> {
    match receiver.data() {
        Data::Shape { entries, .. } => shape(entries, method, given),
        Data::Tuple { items, .. } => {
            tuple(items, method, given).or_else(|| array(receiver, method, given)).map(Ok)
        }
        Data::Instance { class, .. } if *class == name!("Array") => {
            array(receiver, method, given).map(Ok)
        }
        _ => None,
    }
}

/// `Array.new`, `Hash.new` and `Set[]`, where their arguments say what the container holds.
pub(super) fn construct(
    class: Type,
    method: &str,
    arguments: &Arguments,
    plan: &mut Plan,
) -> Option<()> {
    let Data::Singleton { class, bound: Bound::Exact } = *class.data() else { return None };
    let held = |ty: Type| ty.widen().excuse_nil().loosen();
    let set = |element| Type::generic(class, [held(element)], Bound::Exact);
    let is_integer = |ty: &Type| ty.class() == Some(name!("Integer"));
    let made = match (class.as_str(), method, arguments.plain()?, arguments.block) {
        ("Array", "new", [size], Block::Literal(_)) if is_integer(size) => {
            let element = Type::new(Data::Variable(name!("Elem")));
            plan.block.add([Type::INTEGER]);
            plan.add_pending(Type::array(element), element);
            return Some(());
        }
        (_, _, _, block) if block != Block::None => return None,
        ("Array", "new", [], _) => Type::array(Type::BOT),
        ("Array", "new", [size, fill], _) if is_integer(size) && !fill.is_nil() => {
            Type::array(held(*fill))
        }
        ("Hash", "new", [], _) => Type::hash(Type::BOT, Type::BOT),
        ("Hash", "new", [default], _) => Type::hash(Type::BOT, held(*default)),
        ("Set", "new", [], _) => set(Type::BOT),
        ("Set", "new", [items], _) if items.class() == Some(name!("Array")) => {
            set(items.argument(0))
        }
        ("Set", "[]", items, _) => set(Type::union(items.iter().copied())),
        _ => return None,
    };
    plan.keeps_arguments |= class != name!("Set");
    plan.add(made);
    Some(())
}

/// The item at a position, which counts from the end if it is negative.
pub(super) fn item(items: &[Type], position: i64) -> Option<Type> {
    let position = if position < 0 { position.checked_add(items.len() as i64)? } else { position };
    items.get(usize::try_from(position).ok()?).copied()
}

fn tuple(items: &[Type], method: &str, given: &[Type]) -> Option<Type> {
    let read = |position| item(items, position).map_or(Type::EXCUSED_NIL, Type::excuse_nil);
    Some(match (method, given) {
        ("[]" | "at", [position]) => read(position.as_integer()?),
        ("fetch", [position]) => item(items, position.as_integer()?)?.excuse_nil(),
        ("first", []) => read(0),
        ("last", []) => read(-1),
        ("min" | "max" | "sample", []) if !items.is_empty() => {
            Type::union(items.iter().copied()).excuse_nil()
        }
        ("index" | "find_index", [sought])
            if sought.is_literal()
                && items.iter().all(|item| item.is_literal() && item.class() == sought.class()) =>
        {
            let position =
                items.iter().position(|item| item.with_frozen(false) == sought.with_frozen(false));
            position
                .map_or(Type::INTEGER.join(Type::NIL), |position| Type::integer(position as i64))
        }
        ("size" | "length" | "count", []) => Type::integer(items.len() as i64),
        ("empty?", []) => Type::bool(items.is_empty()),
        ("reverse", []) => Type::tuple(items.iter().rev().copied()),
        ("+", [other]) => match other.data() {
            Data::Tuple { items: others, .. } => Type::tuple(items.iter().chain(others).copied()),
            _ => return None,
        },
        _ => return None,
    })
}

fn array(receiver: Type, method: &str, given: &[Type]) -> Option<Type> {
    match (method, given) {
        // Who asks where an element is mostly knows that it is there.
        ("index" | "find_index" | "rindex", [_]) => Some(Type::INTEGER.join(Type::EXCUSED_NIL)),
        ("compact", []) => Some(Type::array(receiver.argument(0).without_nil().widen())),
        ("inject" | "reduce", [start @ .., operator])
            if operator.as_name().is_some_and(|name| matches!(name.as_str(), "+" | "*")) =>
        {
            let total = Type::union(start.iter().copied()).join(receiver.argument(0)).widen();
            let closed = [Type::INTEGER, Type::FLOAT].contains(&total) && start.len() <= 1;
            closed.then(|| if start.is_empty() { total.join(Type::EXCUSED_NIL) } else { total })
        }
        ("flatten", []) => Some(Type::array(leaves(receiver).widen())),
        _ => None,
    }
}

fn leaves(ty: Type) -> Type {
    ty.map(|member| match member.class().map(|class| class.as_str()) {
        Some("Array") => leaves(member.argument(0)),
        Some("String" | "Symbol" | "Integer" | "Float" | "Hash" | "NilClass") => member,
        _ if member.argument(0) != Type::DYNAMIC => Type::DYNAMIC,
        // It may have a `to_ary`.
        _ => member.join(Type::DYNAMIC),
    })
}

fn shape(
    entries: &[(Type, Type)],
    method: &str,
    given: &[Type],
) -> Option<Result<Type, Objection>> {
    // The outer `None` is a key that we do not know, the inner one a key that is absent.
    let value = |key: Type| {
        key.is_literal().then(|| {
            entries
                .iter()
                .find(|entry| entry.0 == key.with_frozen(false))
                .map(|entry| entry.1.excuse_nil())
        })
    };
    Some(Ok(match (method, given) {
        ("[]" | "dig", &[key]) => value(key)?.unwrap_or(Type::EXCUSED_NIL),
        ("dig", [key, rest @ ..]) => return call(value(*key)??, "dig", rest),
        ("fetch", &[key]) => match value(key)? {
            Some(value) => value,
            None => {
                return Some(Err(Objection::AbsentKey {
                    key,
                    known: entries.iter().filter_map(|entry| entry.0.as_name()).collect(),
                }));
            }
        },
        ("fetch", &[key, default]) => value(key)?.unwrap_or(default.excuse_nil()),
        ("key?" | "has_key?" | "include?" | "member?", &[key]) => Type::bool(value(key)?.is_some()),
        ("size" | "length", []) => Type::integer(entries.len() as i64),
        ("empty?", []) => Type::bool(entries.is_empty()),
        ("keys", []) => Type::tuple(entries.iter().map(|entry| entry.0)),
        ("values", []) => Type::tuple(entries.iter().map(|entry| entry.1)),
        ("merge", [other]) => match other.data() {
            Data::Shape { entries: others, .. } => Type::shape(&[entries, others].concat()),
            _ => return None,
        },
        _ => return None,
    }))
}
