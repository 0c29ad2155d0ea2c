//! Why the type of an expression is unknown.

use rigor_ruby_index::{BodyRef, Callable, Lookup, Owner};
use rigor_ruby_infer::CallTarget;
use rigor_ruby_syntax::{Body, ConstantScope, Expr, ExprId, LocalId, Name, Variable};

use crate::model::Model;

/// How many assignments, calls and returns a value is followed back through.
const MAX_STEPS: usize = 24;

/// Where a value of unknown type has come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Provenance {
    /// A constant that was not read, by the start of its path.
    Constant(Name),
    /// A call that this class may answer in a way that we cannot read.
    Doubt(Owner, Name),
    /// The result of a method, or what it yields.
    Method(Owner, Name),
    Parameter(Name),
    /// An instance variable, a class variable or a global.
    Variable(Name),
    /// The `self` of a block, or of a method of an object that we cannot identify.
    SelfObject,
    /// A framework's object that takes any name for a setting.
    Settings,
    Other,
}

impl Model {
    /// Follows an expression of unknown type back to the first thing that is unknown.
    pub(crate) fn provenance(&self, mut at: BodyRef, mut id: ExprId) -> Provenance {
        let mut source = Provenance::Other;
        for _ in 0..MAX_STEPS {
            let (found, further) = self.step_back(at, id);
            source = if found == Provenance::Other { source } else { found };
            let Some(earlier) = further else { break };
            (at, id) = earlier;
        }
        source
    }

    fn step_back(&self, at: BodyRef, id: ExprId) -> (Provenance, Option<(BodyRef, ExprId)>) {
        let body = self.files.body(at);
        let within = |earlier: Option<ExprId>| (Provenance::Other, earlier.map(|it| (at, it)));
        match body[id] {
            Expr::Call(call) if self.frameworks.gives_settings(call.name) => {
                (Provenance::Settings, None)
            }
            Expr::Call(call) => {
                let mut edges = self.solution.calls_in(at).iter().filter(|edge| edge.expr == id);
                let is_vague =
                    |target| matches!(target, CallTarget::Unknown | CallTarget::Doubted(_));
                match edges
                    .clone()
                    .find(|it| is_vague(it.target()))
                    .or(edges.next())
                    .map(|it| (it.target(), it.name))
                {
                    Some((CallTarget::Doubted(owner) | CallTarget::Missing(owner), name)) => {
                        (Provenance::Doubt(owner, name), None)
                    }
                    // What one of Ruby's own methods gives follows from its receiver.
                    Some((CallTarget::Method(owner), _)) if self.is_core(owner) => {
                        within(call.receiver)
                    }
                    Some((CallTarget::Method(owner), name)) => {
                        let result =
                            self.own_body(owner, name).map(|it| (it, self.files.body(it).root));
                        (Provenance::Method(owner, name), result)
                    }
                    _ if call.receiver.is_none() => (Provenance::SelfObject, None),
                    // A delegator is known, and what it hands the call to is not.
                    _ => (self.delegator_at(at, id), call.receiver.map(|it| (at, it))),
                }
            }
            Expr::Constant { scope: ConstantScope::Within(scope), .. } => within(Some(scope)),
            Expr::Constant { name, .. } => match self.index.constant_in(at, name) {
                Lookup::Found(found) if Lookup::Found(found).module().is_none() => {
                    (Provenance::Variable(name), self.assignment_in_file(at, id))
                }
                Lookup::Found(_) => within(None),
                _ => (Provenance::Constant(name), None),
            },
            Expr::Variable(Variable::Local(local))
                if body.params.list.iter().any(|it| it.local == local) =>
            {
                (Provenance::Parameter(body.locals[local.index()].name), None)
            }
            Expr::Variable(Variable::Local(local)) => within(binding_of(body, local)),
            Expr::Variable(
                Variable::Instance(name) | Variable::Class(name) | Variable::Global(name),
            ) => (Provenance::Variable(name), self.assignment_in_file(at, id)),
            Expr::SelfRef => (Provenance::SelfObject, None),
            Expr::Sequence(list) => within(body[list].last().copied()),
            Expr::Assign { value, .. }
            | Expr::OpAssign { value, .. }
            | Expr::And(_, value)
            | Expr::Or(value, _) => within(Some(value)),
            Expr::If { then, otherwise, .. } => within(then.or(otherwise)),
            Expr::Begin(ref begin) => within(Some(begin.body)),
            _ => within(None),
        }
    }

    fn delegator_at(&self, at: BodyRef, id: ExprId) -> Provenance {
        let edges = self.solution.calls_in(at).iter().filter(|edge| edge.expr == id);
        let mut methods = edges.filter_map(|edge| match edge.target() {
            CallTarget::Method(owner) if !self.is_core(owner) => {
                Some(Provenance::Method(owner, edge.name))
            }
            _ => None,
        });
        methods.next().unwrap_or(Provenance::Other)
    }

    fn is_core(&self, owner: Owner) -> bool {
        self.index.builtin(owner.class).is_some_and(|class| class.is_core())
    }

    fn own_body(&self, owner: Owner, name: Name) -> Option<BodyRef> {
        match self.index.dispatch(owner, true, name).methods.first()?.callable {
            Callable::Body(body) if !self.index.is_gem(body.file) => Some(body),
            _ => None,
        }
    }

    /// The first value that the file gives to the variable or constant that `read` reads.
    fn assignment_in_file(&self, at: BodyRef, read: ExprId) -> Option<(BodyRef, ExprId)> {
        let wanted = &self.files.body(at)[read];
        self.files.bodies(at.file).find_map(|(at, body)| Some((at, assigned_value(body, wanted)?)))
    }
}

fn assigned_value(body: &Body, wanted: &Expr) -> Option<ExprId> {
    body.exprs().find_map(|(_, expr)| match *expr {
        Expr::Assign { target, value } | Expr::OpAssign { target, value, .. }
            if body[value] != Expr::Nil =>
        {
            let is_part = matches!(body[target], Expr::Destructure { .. })
                && body.children(target).any(|it| body[it] == *wanted);
            (is_part || body[target] == *wanted).then_some(value)
        }
        _ => None,
    })
}

/// The call whose block has the local as a parameter, or else the first value that it is given.
fn binding_of(body: &Body, local: LocalId) -> Option<ExprId> {
    let read = Expr::Variable(Variable::Local(local));
    let yielder = body.exprs().find_map(|(id, expr)| match expr {
        Expr::Call(call) => match &body[call.block?] {
            Expr::Block { params, .. } => {
                params.list.iter().any(|it| it.local == local).then_some(id)
            }
            _ => None,
        },
        Expr::Begin(begin) => {
            let rescue =
                begin.rescues.iter().find(|it| it.target.is_some_and(|it| body[it] == read))?;
            body[rescue.classes].first().copied()
        }
        _ => None,
    });
    yielder.or_else(|| assigned_value(body, &read))
}
