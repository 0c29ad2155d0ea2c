//! `super` and `yield`.

use rigor_ruby_index::Owner;
use rigor_ruby_syntax::{ExprId, ExprList, Span, name};
use rigor_ruby_types::Type;

use super::call::Tally;
use super::given::{Arguments, Block};
use super::plan::{CallSite, Plan};
use super::state::Inference;
use crate::finding::Problem;
use crate::keys::Key;
use crate::raised::Raised;

impl Inference<'_> {
    pub(super) fn call_super(
        &mut self,
        id: ExprId,
        args: Option<ExprList>,
        block: Option<ExprId>,
    ) -> Type {
        let is_unused = self.unused == Some(id);
        let written = self.arguments(args.unwrap_or_default(), block);
        let mut arguments = if args.is_some() {
            written
        } else {
            Arguments { block: written.block, ..self.own_arguments() }
        };
        if block.is_none() {
            arguments.block = Block::Value(Type::DYNAMIC);
        }
        let start = self.body.span(id).start;
        let span = Span { start, end: start + "super".len() as u32 };
        let name = self.method().unwrap_or(name!("super"));
        let site = CallSite { is_unused, ..CallSite::implied(id, name, span, None) };
        let mut plan = Plan::default();
        match self.index.this(self.at).zip(self.method()).filter(|_| Owner::of(self.this).is_some())
        {
            Some((owner, name)) => {
                let dispatch = self.index.dispatch_super(owner, name);
                // A subclass may mix a module in above itself only, but a gem may do so anywhere.
                let is_alone = self.index.world.listed.iter().next().is_none()
                    && !self.index.world.has_unknown_code;
                plan.accepted =
                    !is_alone && dispatch.methods.iter().all(|method| method.owner.is_universal());
                if dispatch.is_missing() && self.index.is_own(owner.class) {
                    self.report(Raised::NO_METHOD, span, Type::BOT, || Problem::NoSuperMethod {
                        owner,
                        name,
                    });
                }
                plan.is_sole = dispatch.methods.len() == 1;
                self.send_to(&site, self.this, dispatch, &arguments, &mut plan);
            }
            None => plan.add_unknown(site.name, Type::DYNAMIC),
        }
        let tally = Tally::FOUND;
        self.judge(&site, self.this, &arguments, &tally, &mut plan);
        self.conclude(&site, self.this, &arguments, &mut plan)
    }

    pub(super) fn call_yield(&mut self, args: ExprList) -> Type {
        let arguments = self.arguments(args, None);
        let passed = if arguments.splat {
            Type::DYNAMIC
        } else {
            Type::tuple(arguments.types().map(|ty| ty.widen().excuse_nil().loosen()))
        };
        self.write(Key::Yields(self.at), passed);
        self.escape_arguments(args);
        self.env.forget_refinements();
        Type::YIELDED
    }
}
