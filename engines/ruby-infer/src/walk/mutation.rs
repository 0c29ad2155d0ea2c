//! Values that change.
//!
//! A literal's value and a container's contents are known only until the object may have been
//! changed: by a method called on it, or by code that it was handed to.

use rigor_ruby_index::{Constant, Lookup};
use rigor_ruby_syntax::{Body, Expr, ExprId, Name, Variable};
use rigor_ruby_types::{Data, Type};
use smallvec::{SmallVec, smallvec};

use super::given::Arguments;
use super::state::Inference;
use crate::change::Change;
use crate::keys::{Key, Slot};

impl Change {
    /// What one of the methods that change a string or container does to it.
    pub(super) fn by_method(name: Name, arguments: &Arguments) -> Self {
        let store = |key: Type, value: Type| Self::Store {
            key: key.absolute(),
            value: value.absolute().loosen(),
        };
        let values = || Type::union(arguments.types());
        let given: SmallVec<[Type; 4]> = arguments.types().collect();
        match (name.as_str(), &*given) {
            _ if arguments.splat => Self::Anything,
            ("<<" | "push" | "append" | "unshift" | "prepend" | "insert" | "add" | "add?", _) => {
                store(Type::BOT, values())
            }
            ("[]=" | "store", &[key, value]) if !key.members().any(may_be_range) => {
                store(key, value)
            }
            // On an array, the elements of the value may be spliced in.
            ("[]=", &[key, value]) => store(key, value.join(value.map(spliced))),
            ("concat", _) => store(Type::BOT, values().splatted()),
            (name, _) if keeps_contents(name) => store(Type::BOT, Type::BOT),
            _ => Self::Anything,
        }
    }
}

fn may_be_range(key: Type) -> bool {
    key.is_unknown() || key.class().is_some_and(|class| class.as_str() == "Range")
}

fn spliced(value: Type) -> Type {
    if value.class().is_some_and(|class| class.as_str() == "Array") {
        value.argument(0)
    } else {
        Type::BOT
    }
}

fn keeps_contents(method: &str) -> bool {
    method.starts_with("delete")
        || matches!(
            method,
            "pop"
                | "shift"
                | "clear"
                | "slice!"
                | "sort!"
                | "sort_by!"
                | "reverse!"
                | "rotate!"
                | "shuffle!"
                | "uniq!"
                | "compact!"
                | "reject!"
                | "select!"
                | "filter!"
                | "keep_if"
                | "subtract"
                | "rehash"
        )
}

impl Inference<'_> {
    /// The value of `id`, of type `ty`, goes to code that we do not follow.
    pub(super) fn escape(&mut self, id: ExprId, ty: Type) {
        if may_be_changed(ty) {
            self.change(id, Change::Anything);
        }
    }

    pub(super) fn escape_parts(&mut self, id: ExprId) {
        self.change(id, Change::Parts);
    }

    /// Applies a change to whichever variables may hold the value of `id`.
    pub(super) fn change(&mut self, id: ExprId, change: Change) {
        let body = self.body;
        match &body[id] {
            Expr::Variable(Variable::Local(local)) => {
                let before = self.env.local(*local);
                let after = change.apply(before);
                if after != before {
                    self.set_local(*local, after);
                }
                if after != before || before.is_dynamic() {
                    self.touched.push(*local);
                }
            }
            Expr::Variable(_) | Expr::Constant { .. }
                if matches!(change, Change::Parts | Change::Anything)
                    && !may_be_changed(self.type_of(id)) => {}
            Expr::Variable(Variable::Instance(name)) => {
                self.change_refinement(*name, change);
                let Some(owner) = self.variables_owner() else { return };
                for &writer in &self.index.variable(owner, *name).writers {
                    self.write(Key::Changes(Slot::Instance(writer, *name)), change.encode());
                }
            }
            Expr::Variable(Variable::Class(name) | Variable::Global(name)) => {
                self.change_refinement(*name, change);
                self.write(Key::Changes(Slot::Shared(*name)), change.encode());
            }
            Expr::Constant { scope, name } => {
                if let (Lookup::Found(Constant::Value { owner, .. }), _) =
                    self.look_up(*scope, *name)
                {
                    self.write(
                        Key::Changes(Slot::Constant { owner, name: *name }),
                        change.encode(),
                    );
                }
            }
            Expr::Assign { target, .. } | Expr::OpAssign { target, .. } => {
                self.change(*target, change)
            }
            Expr::Call(call) => {
                let change = if self.identities.contains(&id) { change } else { Change::Parts };
                call.receiver.into_iter().for_each(|receiver| self.change(receiver, change));
            }
            _ => sources(body, id).into_iter().for_each(|source| self.change(source, change)),
        }
    }

    /// The value of `id` is returned. Nobody changes an object through the result of changing it.
    pub(super) fn escape_by_return(&mut self, id: ExprId) {
        match self.body[id] {
            Expr::Call(_) if self.identities.contains(&id) => {}
            Expr::Call(_) | Expr::Variable(_) | Expr::Constant { .. } | Expr::OpAssign { .. } => {
                self.escape(id, self.type_of(id))
            }
            _ => {
                sources(self.body, id).into_iter().for_each(|source| self.escape_by_return(source))
            }
        }
    }

    fn change_refinement(&mut self, variable: Name, change: Change) {
        if let Some(ty) = self.env.refinement(variable) {
            self.env.refine(variable, change.apply(ty));
        }
    }

    /// `hash[key] = value` on a local with a known shape, which then has that key too.
    pub(super) fn extend_shape(&mut self, receiver: ExprId, key: Type, value: Type) -> bool {
        let Expr::Variable(Variable::Local(local)) = self.body[receiver] else { return false };
        let Data::Shape { entries, frozen: false } = self.env.local(local).data() else {
            return false;
        };
        let pairs: Vec<_> = entries.iter().copied().chain([(key, value.loosen())]).collect();
        self.set_local(local, Type::shape(&pairs));
        self.touched.push(local);
        true
    }

    /// The object gets methods of its own, so its class no longer says what it answers.
    pub(super) fn customize(&mut self, id: ExprId) {
        let ty = self.peek(id);
        self.customize_evaluated(id, ty);
    }

    pub(super) fn customize_evaluated(&mut self, id: ExprId, ty: Type) {
        if matches!(self.body[id], Expr::Variable(_))
            && !matches!(ty.data(), Data::Singleton { .. })
        {
            self.assign(id, ty.loosen().join(Type::DYNAMIC));
            self.record(id, ty);
        }
    }

    /// The type of a value that is kept in a second place.
    pub(super) fn as_kept(&self, id: ExprId, ty: Type) -> Type {
        if !ty.is_perishable() || self.is_fresh(id) {
            return ty;
        }
        // A string that is shared is seldom changed, and nothing but folding depends on its text.
        ty.map(|member| match (member.data(), &self.body[id]) {
            (Data::String { .. } | Data::NonEmptyString, _) => member,
            (_, Expr::Call(call))
                if !self.identities.contains(&id) && !reads_element(call.name.as_str()) =>
            {
                member.loosen_parts()
            }
            _ => member.loosen(),
        })
    }

    /// Whether no variable can hold the value of `id`, or any part of it.
    pub(super) fn is_fresh(&self, id: ExprId) -> bool {
        let body = self.body;
        match &body[id] {
            Expr::Variable(_)
            | Expr::Constant { .. }
            | Expr::Assign { .. }
            | Expr::OpAssign { .. }
            | Expr::SelfRef => false,
            Expr::Call(call) => {
                let may_share = |&part: &ExprId| {
                    holds_containers(
                        self.type_of(part),
                        self.identities.contains(&id) || call.receiver != Some(part),
                    ) && !self.is_fresh(part)
                };
                !call.receiver.iter().chain(&body[call.args]).any(may_share)
            }
            _ => sources(body, id).into_iter().all(|source| self.is_fresh(source)),
        }
    }
}

/// What is unknown in this round may turn out to be a container in the next. And a type may say
/// nothing of its contents just because this very change was noted in the round before.
fn may_be_changed(ty: Type) -> bool {
    ty.contains(Type::DYNAMIC) || ty.is_mutable()
}

/// The expressions whose value a branching expression may pass on as its own.
pub(crate) fn sources(body: &Body, id: ExprId) -> SmallVec<[ExprId; 4]> {
    match &body[id] {
        Expr::Sequence(list) => {
            body[*list].last().map_or_else(SmallVec::new, |&last| smallvec![last])
        }
        Expr::And(left, right) | Expr::Or(left, right) => smallvec![*left, *right],
        Expr::If { then, otherwise, .. } => then.iter().chain(otherwise).copied().collect(),
        Expr::Case { clauses, otherwise, .. } => {
            clauses.iter().map(|clause| clause.body).chain(*otherwise).collect()
        }
        Expr::Match { clauses, otherwise, .. } => {
            clauses.iter().map(|clause| clause.body).chain(*otherwise).collect()
        }
        Expr::Begin(begin) => begin
            .rescues
            .iter()
            .map(|rescue| rescue.body)
            .chain([begin.otherwise.unwrap_or(begin.body)])
            .collect(),
        _ => SmallVec::new(),
    }
}

/// Whether a container that may still change is among the parts of `ty` or, with `itself`, is `ty`.
fn holds_containers(ty: Type, itself: bool) -> bool {
    let is_container = |ty: Type| {
        ty.members().any(|member| {
            member.is_perishable() && member.class().is_some_and(|class| class.as_str() != "String")
        })
    };
    if itself {
        is_container(ty)
    } else {
        ty.members()
            .any(|member| is_container(member.argument(0)) || is_container(member.argument(1)))
    }
}

/// Whether a method of this name may return one of the objects that it was given or that its receiver holds.
fn reads_element(method: &str) -> bool {
    !matches!(
        method,
        "map"
            | "collect"
            | "flat_map"
            | "filter_map"
            | "select"
            | "filter"
            | "reject"
            | "sort"
            | "sort_by"
            | "uniq"
            | "compact"
            | "reverse"
            | "keys"
            | "values"
            | "dup"
            | "clone"
            | "merge"
            | "+"
            | "-"
            | "|"
            | "&"
            | "zip"
            | "take"
            | "drop"
            | "flatten"
            | "group_by"
            | "partition"
            | "transform_values"
            | "transform_keys"
    )
}
