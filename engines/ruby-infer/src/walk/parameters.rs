//! What a method's parameters hold, going by all its callers.

use rigor_ruby_index::{BodyRef, Interface};
use rigor_ruby_syntax::{Expr, LocalId, Name, Param, ParamKind, Variable, name};
use rigor_ruby_types::{Bound, Type};

use super::given::{Arguments, BoundArguments};
use super::state::Inference;
use crate::keys::{ArgumentPlace, Key};
use crate::raised::Raised;

impl Inference<'_> {
    pub(super) fn bind_parameters(&mut self, arguments: Option<&[Option<Type>]>) {
        for (position, param) in self.body.params.list.iter().enumerate() {
            let ty = match (arguments.map(|arguments| arguments[position]), param.default) {
                (Some(Some(given)), _) => given,
                (Some(None), Some(default)) => self.keep(default),
                (Some(None), None) => unknown_argument(param.kind),
                (None, default) => {
                    let observed = match param.kind {
                        _ if let Some(declared) = self.declared_parameter(position) => declared,
                        ParamKind::Rest | ParamKind::KeywordRest => self.forwarded(position, param),
                        ParamKind::Block => unknown_argument(param.kind),
                        _ if self.template.is_some() => self
                            .template_local(self.body.locals[param.local.index()].name)
                            .unwrap_or(Type::DYNAMIC),
                        _ => self.passed_by_callers(position, param),
                    };
                    let default =
                        default.map_or(Type::BOT, |default| self.maybe(|this| this.keep(default)));
                    let ty = observed.join(default.widen().excuse_nil());
                    // A parameter that we only ever see nil is there for other callers.
                    if ty.without_nil() == Type::UNSEEN { Type::DYNAMIC } else { ty }
                }
            };
            self.params.push(ty);
            self.env.set_local(param.local, ty.or_dynamic());
            if let Some(parts) = param.destructure {
                self.assign(parts, ty);
            }
        }
    }

    fn passed_by_callers(&mut self, position: usize, param: &Param) -> Type {
        // Ruby itself calls these, with whatever it has.
        let is_operator = |name: Name| {
            !name.as_str().starts_with(char::is_alphabetic)
                && name != name!("[]")
                && name != name!("[]=")
        };
        let Some(method) = self.method().filter(|&it| !is_operator(it)) else {
            return Type::DYNAMIC;
        };
        let passed = self.read(Key::Param(self.at, position as u16));
        if passed.is_dynamic() {
            return passed;
        }
        let mut before = self.body.params.list[..position].iter();
        let place = match param.kind {
            ParamKind::RequiredKeyword | ParamKind::OptionalKeyword => {
                Some(ArgumentPlace::Keyword(self.body.locals[param.local.index()].name))
            }
            ParamKind::Required if before.any(|it| it.kind != ParamKind::Required) => None,
            _ => u8::try_from(position).ok().map(ArgumentPlace::Position),
        };
        let others = place.map_or(Type::DYNAMIC, |place| self.passed_by_name(method, place));
        passed.join(if others.is_dynamic() { Type::DYNAMIC } else { others }).join(Type::UNSEEN)
    }

    /// A `*rest` or `**rest` that is only handed on has the form that all its callers give it.
    fn forwarded(&mut self, position: usize, param: &Param) -> Type {
        let unknown = unknown_argument(param.kind);
        let Some(method) = self.method().filter(|_| self.is_only_spread(param.local)) else {
            return unknown;
        };
        let passed = self.read(Key::Param(self.at, position as u16));
        let Some(form) = passed.common_form() else { return unknown };
        let is_called_blindly =
            self.passed_by_name(method, ArgumentPlace::Position(0)) != Type::BOT;
        if is_called_blindly { unknown } else { form.map_parts(|part| part.join(Type::UNSEEN)) }
    }

    fn is_only_spread(&self, local: LocalId) -> bool {
        let is_it = |id| self.body[id] == Expr::Variable(Variable::Local(local));
        let spreads = self.body.exprs().map(|(_, expr)| match expr {
            Expr::Splat(list) => usize::from(is_it(*list)),
            Expr::Hash { entries, .. } => {
                entries.iter().filter(|it| it.key.is_none() && is_it(it.value)).count()
            }
            _ => 0,
        });
        let reads = self.body.locals[local.index()].reads as usize;
        reads > 0 && spreads.sum::<usize>() == reads
    }

    /// What calls on unknown receivers pass in one place to any method of this name.
    pub(super) fn passed_by_name(&mut self, method: Name, place: ArgumentPlace) -> Type {
        let mut passed = Type::BOT;
        for by_tests in [false, true].into_iter().take(1 + usize::from(self.is_test)) {
            for place in [place, ArgumentPlace::Any] {
                passed = passed.join(self.read(Key::Passed { method, place, by_tests }));
            }
        }
        passed
    }

    /// Any method of this name may get these arguments.
    pub(super) fn note_unknown_call(&mut self, method: Name, arguments: &Arguments) {
        if self.depth > 0 || arguments.is_empty() || !self.index.project_defines(method) {
            return;
        }
        let by_tests = self.is_test;
        let mut pass =
            |place, ty: Type| self.write(Key::Passed { method, place, by_tests }, as_passed(ty));
        if arguments.splat || arguments.keywords.as_ref().is_some_and(|it| it.open) {
            return pass(ArgumentPlace::Any, Type::DYNAMIC);
        }
        (0..=u8::MAX)
            .zip(arguments.types())
            .for_each(|(at, ty)| pass(ArgumentPlace::Position(at), ty));
        let keywords = arguments.keywords.iter().flat_map(|it| &it.entries);
        keywords.for_each(|&(name, ty)| pass(ArgumentPlace::Keyword(name), ty));
    }

    /// Tells a method what one of its callers passes.
    pub(super) fn note_call(
        &mut self,
        callee: BodyRef,
        interface: &Interface,
        bound: &BoundArguments,
    ) {
        // What is passed in order to see it fail says nothing about the method.
        let is_trusted = self.env.live && self.expected.without(Raised::NOT_FOUND) == Raised::NONE;
        for (position, (given, param)) in (0..).zip(bound.iter().zip(&interface.params)) {
            let passed = match (given, param.0) {
                (Some(given), _) if is_trusted => as_passed(*given),
                (Some(_), _) | (None, ParamKind::Rest | ParamKind::KeywordRest) => Type::DYNAMIC,
                // The default is all that this caller passes.
                (None, ParamKind::Optional | ParamKind::OptionalKeyword) => Type::UNSEEN,
                (None, _) => continue,
            };
            self.write(Key::Param(callee, position), passed);
        }
    }
}

pub(super) fn as_passed(given: Type) -> Type {
    given.absolute().widen().excuse_nil().with_frozen(false)
}

/// What a parameter holds when we know nothing of the call.
pub(super) fn unknown_argument(kind: ParamKind) -> Type {
    match kind {
        ParamKind::Rest => Type::array(Type::DYNAMIC),
        ParamKind::KeywordRest => Type::hash(Type::DYNAMIC, Type::DYNAMIC),
        ParamKind::Block => Type::instance(name!("Proc"), Bound::Exact).join(Type::EXCUSED_NIL),
        _ => Type::DYNAMIC,
    }
}
