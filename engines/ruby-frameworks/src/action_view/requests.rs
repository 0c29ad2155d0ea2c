//! Reading the arguments of `render` and its kin.

use rigor_ruby_infer::Message;
use rigor_ruby_syntax::{ExprId, Name};
use rigor_ruby_types::Type;

use super::jbuilder;
use crate::active_record::records;

/// One template that a call asks for.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// What names it: a text, a record or a collection.
    pub(super) at: ExprId,
    pub(super) is_partial: bool,
    /// A hash, unless the call passes none.
    pub(super) locals: Option<Type>,
    /// What the local that is named after the partial gets.
    pub(super) object: Option<Type>,
    pub(super) is_collection: bool,
    pub(super) alias: Option<Name>,
}

pub(super) fn is_rendering(name: &str) -> bool {
    matches!(name, "render" | "render_to_string" | "partial!")
}

/// `in_controller` says whether the call's receiver is a controller.
pub(super) fn requests(message: &Message<'_>, in_controller: bool) -> Vec<Request> {
    let value = |key| message.option(key).map(|it| message.type_of(it));
    let is_jbuilder = message.receiver.class() == Some(jbuilder::json());
    let is_render = is_rendering(message.name.as_str());
    let has_hidden_options = message.options().iter().any(|it| it.key.is_none());
    let plain = |at, is_partial| Request {
        at,
        is_partial,
        locals: if has_hidden_options { Some(Type::DYNAMIC) } else { value("locals") },
        object: None,
        is_collection: false,
        alias: value("as").and_then(Type::as_name),
    };
    // Jbuilder takes a collection or a record in the place of the name.
    let given = message
        .positionals()
        .last()
        .filter(|_| is_jbuilder && !is_render)
        .map(|&it| message.type_of(it));
    let with_objects = |request: Request| {
        let collection = value("collection").or(given.filter(|it| element(*it) != Type::DYNAMIC));
        Request {
            object: collection.map(element).or(value("object")).or(given),
            is_collection: collection.is_some() || given.is_some(),
            ..request
        }
    };
    let first = message.positionals().first().copied().filter(|_| is_render);
    let mut requests = Vec::from_iter(match (first, message.option("partial")) {
        (Some(at), _) if in_controller => Some(plain(
            at,
            message
                .type_of(at)
                .known()
                .widen()
                .members()
                .all(|it| it != Type::STRING && it != Type::SYMBOL),
        )),
        (Some(at), _) => {
            let locals = message.written.get(1).map(|&it| message.type_of(it));
            let request = Request { locals, alias: None, ..plain(at, true) };
            Some(if is_jbuilder {
                with_objects(Request { alias: plain(at, true).alias, ..request })
            } else {
                request
            })
        }
        (None, Some(at)) if is_jbuilder => Some(with_objects(Request {
            locals: value("locals").or(message.keywords),
            ..plain(at, true)
        })),
        (None, Some(at)) => Some(with_objects(plain(at, true))),
        (None, None) => ["template", "action"]
            .iter()
            .find_map(|key| message.option(key))
            .map(|at| plain(at, false)),
    });
    // In a view, a layout is a partial that yields.
    requests.extend(
        message
            .option("layout")
            .filter(|_| !in_controller && first.is_none() && is_render)
            .map(|at| with_objects(plain(at, true))),
    );
    requests
}

/// What a collection holds.
pub(super) fn element(collection: Type) -> Type {
    collection.without_nil().or_dynamic().map(|member| match member.class().map(Name::as_str) {
        Some("Array" | "Set") => member.argument(0).or_dynamic(),
        _ if member == Type::UNSEEN => member,
        _ => records(member).unwrap_or(Type::DYNAMIC),
    })
}
