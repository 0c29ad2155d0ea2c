//! The calls that look a translation up.

use rigor_ruby_index::{Inquiry, squash};
use rigor_ruby_infer::{Complaint, Fault, Message, Review};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_syntax::{Expr, ExprId, Name, name};
use rigor_ruby_types::Type;

use super::keys::literal_text;
use super::locale::{is_known, may_have_key, may_have_key_ending_in};
use crate::action_view::{key_of, may_be_folder_of_gem};
use crate::rails::is_of_rails;

/// The first segments of keys that Rails supplies, or gems that are not named after them.
#[rustfmt::skip]
const SHARED_NAMESPACES: &[&str] = &[
    "activemodel", "activerecord", "attributes", "date", "datetime", "errors", "flash", "helpers",
    "i18n", "number", "support", "time", "views",
];

/// With any of these, the key is not sure to be wanted from the default locale.
const EXCUSING_OPTIONS: [&str; 6] =
    ["default", "exception_handler", "locale", "raise", "separator", "throw"];

pub(super) fn is_lookup(name: &str) -> bool {
    matches!(name, "t" | "t!" | "translate" | "translate!")
}

pub(super) fn review(index: &Inquiry<'_>, message: &Message<'_>, review: &mut Review) {
    if is_lookup(message.name.as_str())
        && let &[at] = message.positionals()
        && let Some(key) = literal_text(message.body, at)
        && message.options().iter().all(|it| it.key.and_then(|it| message.symbol(it)).is_some())
        && EXCUSING_OPTIONS.iter().all(|option| message.option(option).is_none())
        && is_known(index)
        // What a generator copies runs in another application.
        && !message.path.contains("/templates/app/")
        && let Some(missing) = missing_key(index, message, key)
        && !asks_first(message)
    {
        let text = format!("the default locale has no translation `{missing}`");
        review.complaints.push((at, Complaint::new(Fault::Translation, text)));
    }
}

/// The whole key, if the locale surely lacks it.
fn missing_key(index: &Inquiry<'_>, message: &Message<'_>, key: &str) -> Option<String> {
    let Expr::Call(call) = message.body[message.expr] else { return None };
    let is_direct = call.receiver.is_some_and(|it| is_i18n(message, it));
    if !is_direct && !is_of_rails(index, message) {
        return None;
    }
    if let Some(relative) = key.strip_prefix('.').filter(|_| !is_direct) {
        return missing_lazy_key(index, message, relative);
    }
    let mut parts = message.option("scope").map_or(Some(Vec::new()), |it| scopes(message, it))?;
    parts.push(key);
    let segments = parts.iter().flat_map(|it| it.split('.')).filter(|it| !it.is_empty());
    let key = segments.collect::<Vec<_>>().join(".");
    (!may_have_key(index, &key) && !may_be_of_library(index, &key)).then_some(key)
}

/// A key that starts with a dot lies below the name of its template, or of the running action.
fn missing_lazy_key(index: &Inquiry<'_>, message: &Message<'_>, relative: &str) -> Option<String> {
    let template = key_of(message.path).filter(|_| !is_in_block_of_render(message));
    let Some(template) = template.filter(|_| message.option("scope").is_none()) else {
        let is_found = may_have_key_ending_in(index, relative.rsplit('.').next()?);
        let may_be_of_gem = key_of(message.path).is_none() && inherits_from_library(index, message);
        return (!is_found && !may_be_of_gem).then(|| format!(".{relative}"));
    };
    let key = format!("{}.{relative}", template.replace("/_", "/").replace('/', "."));
    // Any of the template's folders may be a view path.
    let starts = template.match_indices('/').count().max(1);
    let mut candidates =
        std::iter::successors(Some(&*key), |it| Some(it.split_once('.')?.1)).take(starts);
    (!candidates.any(|it| may_have_key(index, it)) && !may_be_of_library(index, &key))
        .then_some(key)
}

/// A gem's controller may look for such keys under its own name.
fn inherits_from_library(index: &Inquiry<'_>, message: &Message<'_>) -> bool {
    let classes = message.receiver.members().filter_map(Type::class);
    let mut above = classes.flat_map(|class| index.superclasses(class));
    above.any(|class| !index.is_own(class) && index.builtin(class).is_none())
}

fn scopes<'a>(message: &Message<'a>, scope: ExprId) -> Option<Vec<&'a str>> {
    let body = message.body;
    match body[scope] {
        Expr::Array(items) => body[items].iter().map(|&it| literal_text(body, it)).collect(),
        _ => Some(vec![literal_text(body, scope)?]),
    }
}

/// A library keeps its translations under its own name, or that of its module.
fn may_be_of_library(index: &Inquiry<'_>, key: &str) -> bool {
    let (namespace, world) = (key.split('.').next().unwrap_or_default(), index.world);
    let module = Inflector::default().camelize(namespace);
    SHARED_NAMESPACES.contains(&namespace)
        || may_be_folder_of_gem(index, &squash(namespace))
        || world.may_define(Name::new(&module))
        || !world.listed.with_constant(&module).is_empty()
        || !world.unknown_gems.is_empty() && namespace != key && !may_have_key(index, namespace)
}

fn is_i18n(message: &Message<'_>, expr: ExprId) -> bool {
    matches!(message.body[expr], Expr::Constant { name, .. } if name == name!("I18n"))
}

/// Whether the code asks `I18n.exists?`, and so may know that some key is missing.
fn asks_first(message: &Message<'_>) -> bool {
    message.body.exprs().any(|(_, expr)| {
        matches!(expr, Expr::Call(call)
            if call.name == name!("exists?") && call.receiver.is_some_and(|it| is_i18n(message, it)))
    })
}

/// Releases of Rails differ in which template's name counts in such a block.
fn is_in_block_of_render(message: &Message<'_>) -> bool {
    let body = message.body;
    body.exprs().any(|(_, expr)| {
        matches!(expr, Expr::Call(call)
            if call.name == name!("render") && call.block.is_some_and(|it| body.contains(it, message.expr)))
    })
}
