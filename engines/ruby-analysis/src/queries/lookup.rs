//! Finding what a written name or a position stands for.

use rigor_ruby_index::spelling::suggestion;
use rigor_ruby_index::{BodyRef, Constant, FileId, Lookup, Owner};
use rigor_ruby_signatures::Side;
use rigor_ruby_syntax::{Expr, ExprId, Name, Position, Span, Variable, name};
use rigor_ruby_types::Bound;

use super::entity::{Entity, EntityKind};
use super::error::NameError;
use super::navigator::Navigator;
use super::place::{Range, Spot, range};
use super::resolve::{Meaning, Reached};
use super::syntax::{SubjectKind, is_word, local_of, stem, subject_at, word_of};

const FORMS: &str = "Write Class, Class#method, Class.method or FILE:LINE:COL.";

const POINTING: &str =
    "Point at a class, a constant, a method or a variable. Lines and columns count from 1.";
/// How many names a hint offers.
const MAX_OFFERS: usize = 5;

impl Navigator<'_> {
    /// What `Class`, `Class::CONSTANT`, `Class#method` or `Class.method` names. A method that only
    /// one class has may go without it.
    pub fn find(&self, written: &str) -> Result<Entity, NameError> {
        let written = written.trim();
        let is_constant = |text: &str| text.starts_with(char::is_uppercase);
        let (class, side, method) = match (written.split_once('#'), written.split_once('.')) {
            (Some((class, method)), _) => (class, Side::Instance, method),
            (None, Some((class, method))) => (class, Side::Singleton, method),
            (None, None) => match written.rsplit_once("::").unwrap_or(("", written)) {
                (_, last) if is_constant(last) => return self.find_constant(written),
                (class, method) => (class, Side::Singleton, method),
            },
        };
        let is_path = |text: &str| text.bytes().all(|byte| is_word(byte) || byte == b':');
        if method.is_empty() || !is_path(class) {
            return Err(not_found(format!("`{written}` is not a name"), []));
        }
        let name = Name::new(method);
        if class.is_empty() {
            return self.sole_method(name, || format!("`{name}` names no one method"));
        }
        match self.find_constant(class)?.kind {
            EntityKind::Constant(Constant::Module(class)) => {
                self.find_method(Owner { class, side }, name)
            }
            _ => Err(not_found(format!("`{class}` is not a class or a module"), [])),
        }
    }

    /// What the name at a position of a file stands for, and where that name is.
    pub fn find_at(&self, path: &str, position: Position) -> Result<(Entity, Range), NameError> {
        let Position { line, column } = position;
        let nothing = || NameError::NotFound {
            problem: format!("no known name stands at {path}:{line}:{column}"),
            hint: POINTING.to_owned(),
        };
        let id = self.model.files.find(path).ok_or_else(nothing)?;
        let file = self.model.files.get(id);
        let offset = file.syntax.text.offset(position).ok_or_else(nothing)?;
        let Some(subject) = subject_at(&file.syntax, offset) else {
            let declared = self.signatures().listing().declared_at(file, offset);
            let (item, span) = declared.ok_or_else(nothing)?;
            return Ok((self.find(&item)?, range(&file.syntax.text, span)));
        };
        let (at, body) = (self.model.files.body_ref(id, subject.body), &file.syntax[subject.body]);
        let local = |local: rigor_ruby_syntax::LocalId| Entity {
            name: body.locals[local.index()].name,
            kind: EntityKind::Local(at, local),
        };
        let entity = match subject.kind {
            SubjectKind::Param(it) => local(it),
            SubjectKind::Expr(expr) => match local_of(&body[expr]) {
                Some(it) => local(it),
                None => self.entity_of(at, expr, subject.span)?.ok_or_else(nothing)?,
            },
        };
        let spot = Spot::new(file, subject.span).narrowed(stem(entity.name));
        Ok((entity, range(spot.text, spot.span)))
    }

    fn entity_of(
        &self,
        at: BodyRef,
        expr: ExprId,
        span: Span,
    ) -> Result<Option<Entity>, NameError> {
        let (code, body) = (self.code(at), self.model.files.body(at));
        let called = |name, reached: Reached| {
            let own = reached.owners.iter().find(|&&it| self.index.defines(it, name));
            match own.or(reached.owners.first()) {
                Some(&owner) => Ok(Entity::method(owner, name)),
                None => self.sole_method(name, || format!("the receiver of `{name}` is not known")),
            }
        };
        let constant = |name, lookup| match lookup {
            Lookup::Found(constant) => Some(Entity { name, kind: EntityKind::Constant(constant) }),
            Lookup::Unknown | Lookup::Missing => None,
        };
        Ok(match body[expr] {
            Expr::Constant { name, .. } => constant(name, self.constant_at(at, body, expr)),
            Expr::Variable(Variable::Instance(name)) => self
                .index
                .this(at)
                .map(|it| Entity { name, kind: EntityKind::InstanceVariable(it) }),
            Expr::Def { name, .. } => self.defined_at(at.file, span, name),
            Expr::Call(call) => Some(called(call.name, self.reached_by(&code, expr, call.name))?),
            Expr::Super { .. } => {
                let name = self.index.context(at).method;
                name.map(|it| called(it, self.reached_by(&code, expr, it))).transpose()?
            }
            ref other => {
                let Some(word) = word_of(other).filter(|it| !it.is_empty() && !it.contains(' '))
                else {
                    return Ok(None);
                };
                let name = Name::new(word);
                if word.trim_start_matches(':').starts_with(char::is_uppercase) {
                    let lookup = self.constant_by_path(word, |it| self.index.constant_in(at, it));
                    return Ok(constant(Entity::module(name).name, lookup));
                }
                match self.meaning(&code, expr, name) {
                    Meaning::Called(it) | Meaning::Mentioned(it) => Some(called(name, it)?),
                    _ => [name, Name::new(&format!("{name}="))]
                        .into_iter()
                        .find_map(|name| self.defined_at(at.file, span, name)),
                }
            }
        })
    }

    /// The method of this name whose definition spells it at `span`.
    fn defined_at(&self, file: FileId, span: Span, name: Name) -> Option<Entity> {
        let outline = [(file, &*self.model.files.get(file).outline)];
        let mut written = self.written_in(outline, |it| it.method() == Some(name), |_| true);
        if self.index.generators_of(name).any(|it| it.1 == file) {
            written = self.written_methods(name, |_| true);
        }
        let here =
            written.iter().find(|it| it.file == file && self.spot_of(it, name).span == span)?;
        Some(Entity::method(here.owner?, name))
    }

    fn find_constant(&self, path: &str) -> Result<Entity, NameError> {
        let name = Entity::module(Name::new(path)).name;
        let lookup = self.constant_by_path(path, |it| self.index.constant_of(name!("Object"), it));
        if let Lookup::Found(constant) = lookup {
            return Ok(Entity { name, kind: EntityKind::Constant(constant) });
        }
        let classes = self.index.sorted_classes().into_iter().filter(|&it| self.index.is_own(it));
        let ending = format!("::{}", path.trim_start_matches("::"));
        let mut offers: Vec<_> =
            classes.clone().filter(|it| it.as_str().ends_with(&ending)).map(Name::as_str).collect();
        if offers.is_empty() {
            offers.extend(suggestion(path, classes.map(Name::as_str)));
        }
        Err(not_found(
            format!("there is no class or constant `{path}`"),
            offers.into_iter().map(str::to_owned),
        ))
    }

    fn find_method(&self, owner: Owner, name: Name) -> Result<Entity, NameError> {
        let on =
            |owner: Owner| self.reached_on(owner.ty(Bound::Exact), name).owners.first().copied();
        // What a module gives to its hosts goes by the module's name.
        let given = self.index.definers(name).iter().copied().find(|it| {
            let rest = it.class.as_str().strip_prefix(owner.class.as_str()).unwrap_or_default();
            rest.starts_with("::<") && it.side == owner.side
                || rest == "::ClassMethods" && owner.side == Side::Singleton
        });
        let initializer = (name == name!("new") && !self.index.defines(owner, name))
            .then(|| self.find_method(Owner::instance(owner.class), name!("initialize")).ok())
            .flatten();
        if let Some(found) = initializer.or(on(owner).or(given).map(|it| Entity::method(it, name)))
        {
            return Ok(found);
        }
        let sides = [Owner::instance(owner.class), Owner::singleton(owner.class)];
        let other_side = sides.into_iter().find(|&it| on(it).is_some()).map(|it| it.label(name));
        let nearest = || {
            let meant = suggestion(name.as_str(), self.index.method_names(owner, true))?;
            Some(owner.label(Name::new(meant)))
        };
        let problem = format!("there is no method `{}`", owner.label(name));
        Err(not_found(problem, other_side.or_else(nearest)))
    }

    /// The method of this name, if the project's are all of one family.
    fn sole_method(&self, name: Name, problem: impl Fn() -> String) -> Result<Entity, NameError> {
        let mut definers = self.index.definers(name).to_vec();
        definers.sort_unstable();
        let top_level = definers.iter().find(|it| it.class == name!("Object"));
        let is_sole = |&&first: &&Owner| {
            let family = self.family(first, name);
            definers.iter().all(|it| family.contains(it))
        };
        let eldest = definers.iter().min_by_key(|&&it| self.index.chain(it).len());
        match top_level.or(eldest.filter(is_sole)) {
            Some(&owner) => Ok(Entity::method(owner, name)),
            None => {
                let named = definers.iter().filter(|it| !it.is_anonymous());
                Err(not_found(problem(), named.map(|&it| Entity::method(it, name).to_string())))
            }
        }
    }
}

fn not_found(problem: String, offers: impl IntoIterator<Item = String>) -> NameError {
    let offers: Vec<_> = offers.into_iter().take(MAX_OFFERS).map(|it| format!("`{it}`")).collect();
    let hint = match offers.is_empty() {
        true => FORMS.to_owned(),
        false => format!("Did you mean {}?", offers.join(" or ")),
    };
    NameError::NotFound { problem, hint }
}
