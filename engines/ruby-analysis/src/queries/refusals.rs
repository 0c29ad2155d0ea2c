//! When a rename would change what the code does, and so is refused.

use rigor_ruby_frameworks::{ArgumentRole, Naming, is_taken_by_relations};
use rigor_ruby_index::{BodyRef, Callable, Constant, Lookup, Method, Owner};
use rigor_ruby_syntax::{Body, Call, CallForm, ConstantScope, Expr, Name, ParamKind, name};

use super::definitions::WrittenDefinition;
use super::entity::{Entity, EntityKind};
use super::error::NameError;
use super::navigator::Navigator;
use super::place::{Spot, Use, UseRole};
use super::syntax::{is_word, params, spelling_in, stem};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "BEGIN", "END", "__ENCODING__", "__FILE__", "__LINE__", "__dir__", "__method__", "alias", "and",
    "begin", "break", "case", "class", "def", "defined?", "do", "else", "elsif", "end", "ensure",
    "false", "for", "if", "in", "module", "next", "nil", "not", "or", "redo", "rescue", "retry",
    "return", "self", "super", "then", "true", "undef", "unless", "until", "when", "while", "yield",
];

/// The new name without a sigil or a writer's `=`, if it suits the entity.
pub(super) fn new_word(entity: Entity, new: &str) -> Result<&str, NameError> {
    let is_writer = entity.name.as_str().ends_with('=');
    let (word, signs, hint): (_, &[char], _) = match entity.kind {
        EntityKind::Method(_) if is_writer => {
            (new.strip_suffix('=').unwrap_or(new), &[], "Give a writer's name, such as `total=`.")
        }
        EntityKind::Method(_) => (
            new,
            &['?', '!'],
            "Give only a method's name, such as `total` or `empty?`, and no keyword.",
        ),
        EntityKind::Constant(_) => (new, &[], "Give only a constant's last part, such as `Cart`."),
        EntityKind::InstanceVariable(_) => {
            (new.strip_prefix('@').unwrap_or(new), &[], "Give a variable's name, such as `@total`.")
        }
        EntityKind::Local(..) => {
            (new, &[], "Give a variable's name, such as `total`, and no keyword.")
        }
    };
    let letters = word.strip_suffix(signs).unwrap_or(word);
    let is_valid = letters.chars().all(|it| it.is_alphanumeric() || it == '_')
        && letters.starts_with(|it: char| !it.is_numeric())
        && letters.starts_with(char::is_uppercase)
            == matches!(entity.kind, EntityKind::Constant(_))
        && !KEYWORDS.contains(&word);
    is_valid.then_some(word).ok_or_else(|| NameError::Invalid { name: new.to_owned(), hint })
}

impl<'a> Navigator<'a> {
    /// Fails unless one of a family's methods may go by the `new` name.
    pub(super) fn check_method(
        &self,
        owner: Owner,
        name: Name,
        new: Name,
    ) -> Result<(), NameError> {
        let refuse = |reason: &str| Err(fixed(Entity::method(owner, name), reason));
        let sides = self.sharing_body(owner, name);
        let written = self.written_methods(name, |it| it.is_some_and(|it| sides.contains(&it)));
        if written.is_empty() {
            return refuse("Ruby, a library or a framework defines it");
        }
        for definition in &written {
            let Some(file) = self.model.files.own(definition.file) else {
                return refuse("a gem defines it");
            };
            if !self.only_names(definition, name) {
                let spot = self.spot_of(definition, name);
                return refuse(&format!("its definition at {spot} does more than name it"));
            }
            if let Some(reliance) = self.method_reliance(owner, name, &file.path) {
                return refuse(reliance.reason);
            }
        }
        let is_attribute =
            |it: &Method| matches!(it.callable, Callable::Reader(_) | Callable::Writer(_));
        let is_writer = stem(name) != name.as_str();
        if stem(new).ends_with(['?', '!'])
            && (is_writer || self.own_methods(owner, name).iter().any(is_attribute))
        {
            let hint = "An attribute's name cannot end in `?` or `!`.";
            return Err(NameError::Invalid { name: stem(new).to_owned(), hint });
        }
        let has_new = |&it: &Owner| !self.own_methods(it, new).is_empty();
        if let Some(other) = self.relatives(owner).into_iter().find(has_new) {
            return Err(NameError::Clash(format!("`{}` exists", Entity::method(other, new))));
        }
        if is_taken_by_relations(self.index, owner, new) {
            return Err(NameError::Clash(format!("a relation has a `{new}` of its own")));
        }
        self.check_takeover(new, |at, expr| {
            matches!(expr, Expr::Call(call) if call.name == new && call.receiver.is_none())
                && self.index.this(at).is_some_and(|it| self.index.chain(it).contains(&owner))
        })
    }

    /// Fails if some code already means another thing by `new`, perhaps an unread gem's, and would
    /// get the renamed one.
    fn check_takeover(
        &self,
        new: Name,
        would_get_it: impl Fn(BodyRef, &Expr) -> bool,
    ) -> Result<(), NameError> {
        for (id, file) in self.files_with(stem(new)) {
            for (at, body) in self.model.files.bodies(id) {
                if let Some((expr, _)) = body.exprs().find(|(_, expr)| would_get_it(at, expr)) {
                    let spot = Spot::new(file, body.span(expr));
                    return Err(NameError::Clash(format!("the code at {spot} uses a `{new}`")));
                }
            }
        }
        Ok(())
    }

    /// Whether changing the word in a definition changes the method's name and nothing else.
    fn only_names(&self, written: &WrittenDefinition<'a>, name: Name) -> bool {
        let WrittenDefinition { file, origin, owner, .. } = *written;
        spelling_in(origin, &self.model.files.get(file).syntax, name).is_some()
            && match origin.body[origin.expr] {
                Expr::Def { .. } | Expr::Alias { .. } => true,
                Expr::Call(call) => {
                    let targets = || self.forwarded_to(owner?, name);
                    self.naming(call.name, ArgumentRole::First) == Some(Naming::Definition)
                        || targets().is_some_and(|it| !it.is_empty())
                }
                _ => false,
            }
    }

    pub(super) fn check_constant(
        &self,
        entity: Entity,
        constant: Constant,
        new: Name,
    ) -> Result<(), NameError> {
        let spots = self.constant_spots(constant, entity.name);
        if spots.is_empty() || spots.iter().any(|it| self.model.files.find(it.path).is_none()) {
            return Err(fixed(entity, "Ruby or a library defines it"));
        }
        let path = entity.to_string();
        if let Constant::Module(class) = constant {
            if !self.index.is_own(class) {
                return Err(fixed(entity, "Ruby or a library defines it"));
            }
            let prefix = format!("{path}::");
            for (id, file) in self.model.files.iter() {
                for (declared, _) in self.index.declared_in(id) {
                    let is_concerned = declared == class || declared.as_str().starts_with(&prefix);
                    let reliance = is_concerned.then(|| self.class_reliance(declared, &file.path));
                    if let Some(reliance) = reliance.flatten() {
                        return Err(fixed(declared, reliance.reason));
                    }
                }
            }
        }
        let scope = path.rsplit_once("::").map_or(name!("Object"), |(scope, _)| Name::new(scope));
        check_free(new, self.index.constant_of(scope, new))?;
        self.check_takeover(new, |at, expr| {
            *expr == Expr::Constant { scope: ConstantScope::Lexical, name: new }
                && self.index.constant_in(at, entity.name) == Lookup::Found(constant)
        })
    }

    pub(super) fn check_variable(&self, family: &[Owner], new: Name) -> Result<(), NameError> {
        let has_attribute =
            family.iter().any(|&it| !self.index.variable(it, new).writers.is_empty());
        match self.variable_uses(family, new).first() {
            Some(other) => Err(NameError::Clash(format!("`{new}` is used at {}", other.spot))),
            None if has_attribute => Err(NameError::Clash(format!("an attribute sets `{new}`"))),
            None => Ok(()),
        }
    }

    pub(super) fn check_local(
        &self,
        entity: Entity,
        body: &Body,
        new: Name,
    ) -> Result<(), NameError> {
        let is_keyword =
            |kind| matches!(kind, ParamKind::RequiredKeyword | ParamKind::OptionalKeyword);
        let is_it = |local| matches!(entity.kind, EntityKind::Local(_, it) if it == local);
        let text = entity.name.as_str();
        if params(body).any(|it| is_it(it.local) && is_keyword(it.kind)) {
            Err(fixed(entity, "it is a keyword, which its callers write too"))
        } else if !text.bytes().all(is_word)
            || self.definitions(entity).iter().any(|it| !it.spells(text))
        {
            Err(fixed(entity, "Ruby gives it its name"))
        } else if body.exprs().any(|(_, expr)| exposes_locals(expr)) {
            Err(fixed(entity, "`binding` or `eval` may find it by its name"))
        } else if has_identifier(body, new) {
            Err(NameError::Clash(format!("the same code has a `{new}`")))
        } else {
            Ok(())
        }
    }

    /// Fails if a certain use would mean something else under the `new` name.
    pub(super) fn check_use(
        &self,
        entity: Entity,
        used: &Use<'_>,
        new: Name,
    ) -> Result<(), NameError> {
        if used.role == UseRole::Landmark {
            return Err(fixed(entity, &format!("the route at {} leads to it", used.spot)));
        }
        let Some((at, expr)) = used.code.filter(|_| used.role != UseRole::Implied) else {
            return Ok(());
        };
        let body = self.model.files.body(at);
        match body[expr] {
            Expr::Call(call) if call.form == CallForm::Identifier && has_identifier(body, new) => {
                Err(NameError::Clash(format!("the code at {} has a `{new}` of its own", used.spot)))
            }
            Expr::Constant { scope: ConstantScope::Lexical, .. } => {
                check_free(new, self.index.constant_in(at, new))
            }
            Expr::Constant { scope: ConstantScope::Within(scope), .. } => {
                let module = self.constant_at(at, body, scope).module();
                module.map_or(Ok(()), |it| check_free(new, self.index.constant_of(it, new)))
            }
            _ => Ok(()),
        }
    }
}

/// Whether the word by itself already means something in the body.
fn has_identifier(body: &Body, word: Name) -> bool {
    let is_it = |call: &Call| call.form == CallForm::Identifier && call.name == word;
    body.locals.iter().any(|local| local.name == word)
        || body.exprs().any(|(_, expr)| matches!(expr, Expr::Call(call) if is_it(call)))
}

fn exposes_locals(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(call)
        if call.receiver.is_none() && matches!(call.name.as_str(), "binding" | "eval"))
}

pub(super) fn fixed(name: impl ToString, reason: &str) -> NameError {
    NameError::Fixed { name: name.to_string(), reason: reason.to_owned() }
}

fn check_free(name: Name, lookup: Lookup) -> Result<(), NameError> {
    let Lookup::Found(constant) = lookup else { return Ok(()) };
    let other = Entity { name, kind: EntityKind::Constant(constant) };
    Err(NameError::Clash(format!("`{other}` exists")))
}
