//! What each of prism's nodes becomes. No arm is a wildcard, so a new kind of node is an error.

use ruby_prism::{ConstantPathNode, Node};

use super::assign::{Assignable, Element};
use super::call::Closure;
use super::literal::{integer, text};
use super::params::it_key;
use super::scope::Access::{Read, Write};
use super::{Lowering, span_of};
use crate::node::Typed as N;
use crate::{AssignOp, Expr, Jump, OpaqueClass, Pattern, Span, TextKind, name};

const AND: Option<AssignOp> = Some(AssignOp::And);
const OR: Option<AssignOp> = Some(AssignOp::Or);

// Prism's assignments share the names of their accessors but no trait. These macros read from
// any of them the operator, or the place and where it is written.

macro_rules! operator {
    ($this:ident, $n:ident) => {
        Some(AssignOp::Call(
            $this.name($n.binary_operator()),
            span_of($n.binary_operator_loc()).into(),
        ))
    };
}

macro_rules! local {
    ($n:ident) => {
        (Assignable::Local($n.name(), $n.depth()), span_of($n.name_loc()))
    };
}

macro_rules! named {
    ($place:ident, $n:ident) => {
        (Assignable::$place($n.name()), span_of($n.name_loc()))
    };
}

macro_rules! attribute {
    ($n:ident, $span:ident) => {{
        let name_span = $n.message_loc().map_or($span, span_of);
        let (reader, safe) = ($n.read_name().as_slice(), $n.is_safe_navigation());
        let place = Assignable::Attribute { receiver: $n.receiver(), reader, name_span, safe };
        (place, Span { end: name_span.end, ..$span })
    }};
}

macro_rules! element {
    ($n:ident, $span:ident) => {{
        let element = Element {
            receiver: $n.receiver().into(),
            opening: span_of($n.opening_loc()),
            arguments: $n.arguments(),
            block: $n.block(),
        };
        (Assignable::Element(element), Span { end: span_of($n.closing_loc()).end, ..$span })
    }};
}

macro_rules! closure {
    ($n:ident, lambda: $lambda:literal) => {
        Closure {
            locals: $n.locals(),
            opening: $n.opening_loc(),
            params: $n.parameters(),
            body: $n.body(),
            lambda: $lambda,
        }
    };
}

fn path<'pr>(node: &ConstantPathNode<'pr>) -> (Assignable<'pr>, Span) {
    (Assignable::Path { parent: node.parent(), name: node.name() }, span_of(node.location()))
}

impl Lowering<'_> {
    /// Lowers the children of a node, and returns the expression that holds them.
    pub(super) fn dispatch(&mut self, node: &Node<'_>, span: Span) -> Expr {
        match N::of(node) {
            N::NilNode(_) => Expr::Nil,
            N::TrueNode(_) => Expr::Bool(true),
            N::FalseNode(_) => Expr::Bool(false),
            N::SelfNode(_) => Expr::SelfRef,
            N::IntegerNode(n) => Expr::Integer(integer(&n.value())),
            N::FloatNode(n) => Expr::Float(n.value()),
            N::RationalNode(_) => Expr::Opaque(OpaqueClass::Rational),
            N::ImaginaryNode(_) => Expr::Opaque(OpaqueClass::Complex),
            N::SourceFileNode(_) => Expr::Opaque(OpaqueClass::String),
            N::SourceEncodingNode(_) => Expr::Opaque(OpaqueClass::Encoding),
            N::SourceLineNode(_) => Expr::Integer(Some(self.line_number(span.start).into())),
            N::StringNode(n) => Expr::String(text(n.unescaped())),
            N::SymbolNode(n) => Expr::Symbol(self.name_of(n.unescaped())),
            N::RegularExpressionNode(n) => Expr::Regexp(text(n.unescaped())),
            N::XStringNode(n) => self.command(n.unescaped(), span_of(n.content_loc())),
            N::InterpolatedStringNode(n) => self.interpolated(TextKind::String, &n.parts()),
            N::InterpolatedSymbolNode(n) => self.interpolated(TextKind::Symbol, &n.parts()),
            N::InterpolatedXStringNode(n) => self.interpolated(TextKind::Command, &n.parts()),
            N::InterpolatedRegularExpressionNode(n) => {
                self.interpolated(TextKind::Regexp, &n.parts())
            }
            N::EmbeddedStatementsNode(n) => self.sequence(n.statements()),
            N::EmbeddedVariableNode(n) => self.sequence_of(&n.variable()),
            N::ArrayNode(n) => Expr::Array(self.list(&n.elements())),
            N::HashNode(n) => self.hash(&n.elements(), true),
            // Outside of a call, as in `[a: 1]`, keywords are an ordinary hash.
            N::KeywordHashNode(n) => self.hash(&n.elements(), true),
            N::RangeNode(n) => Expr::Range {
                start: self.optional(n.left()),
                end: self.optional(n.right()),
                exclusive: n.is_exclude_end(),
            },

            N::LocalVariableReadNode(n) => {
                self.place(Assignable::Local(n.name(), n.depth()), Read, span)
            }
            N::LocalVariableTargetNode(n) => {
                self.place(Assignable::Local(n.name(), n.depth()), Write, span)
            }
            N::LocalVariableWriteNode(n) => self.assign(local!(n), None, &n.value()),
            N::LocalVariableAndWriteNode(n) => self.assign(local!(n), AND, &n.value()),
            N::LocalVariableOrWriteNode(n) => self.assign(local!(n), OR, &n.value()),
            N::LocalVariableOperatorWriteNode(n) => {
                self.assign(local!(n), operator!(self, n), &n.value())
            }

            N::InstanceVariableReadNode(n) => {
                self.place(Assignable::Instance(n.name()), Read, span)
            }
            N::InstanceVariableTargetNode(n) => {
                self.place(Assignable::Instance(n.name()), Write, span)
            }
            N::InstanceVariableWriteNode(n) => self.assign(named!(Instance, n), None, &n.value()),
            N::InstanceVariableAndWriteNode(n) => self.assign(named!(Instance, n), AND, &n.value()),
            N::InstanceVariableOrWriteNode(n) => self.assign(named!(Instance, n), OR, &n.value()),
            N::InstanceVariableOperatorWriteNode(n) => {
                self.assign(named!(Instance, n), operator!(self, n), &n.value())
            }

            N::ClassVariableReadNode(n) => self.place(Assignable::Class(n.name()), Read, span),
            N::ClassVariableTargetNode(n) => self.place(Assignable::Class(n.name()), Write, span),
            N::ClassVariableWriteNode(n) => self.assign(named!(Class, n), None, &n.value()),
            N::ClassVariableAndWriteNode(n) => self.assign(named!(Class, n), AND, &n.value()),
            N::ClassVariableOrWriteNode(n) => self.assign(named!(Class, n), OR, &n.value()),
            N::ClassVariableOperatorWriteNode(n) => {
                self.assign(named!(Class, n), operator!(self, n), &n.value())
            }

            N::GlobalVariableReadNode(n) => self.place(Assignable::Global(n.name()), Read, span),
            N::GlobalVariableTargetNode(n) => self.place(Assignable::Global(n.name()), Write, span),
            N::GlobalVariableWriteNode(n) => self
                .template_output(&n)
                .unwrap_or_else(|| self.assign(named!(Global, n), None, &n.value())),
            N::GlobalVariableAndWriteNode(n) => self.assign(named!(Global, n), AND, &n.value()),
            N::GlobalVariableOrWriteNode(n) => self.assign(named!(Global, n), OR, &n.value()),
            N::GlobalVariableOperatorWriteNode(n) => {
                self.assign(named!(Global, n), operator!(self, n), &n.value())
            }

            N::ConstantReadNode(n) => self.place(Assignable::Constant(n.name()), Read, span),
            N::ConstantTargetNode(n) => self.place(Assignable::Constant(n.name()), Write, span),
            N::ConstantWriteNode(n) => self.assign(named!(Constant, n), None, &n.value()),
            N::ConstantAndWriteNode(n) => self.assign(named!(Constant, n), AND, &n.value()),
            N::ConstantOrWriteNode(n) => self.assign(named!(Constant, n), OR, &n.value()),
            N::ConstantOperatorWriteNode(n) => {
                self.assign(named!(Constant, n), operator!(self, n), &n.value())
            }

            N::ConstantPathWriteNode(n) => self.assign(path(&n.target()), None, &n.value()),
            N::ConstantPathAndWriteNode(n) => self.assign(path(&n.target()), AND, &n.value()),
            N::ConstantPathOrWriteNode(n) => self.assign(path(&n.target()), OR, &n.value()),
            N::ConstantPathOperatorWriteNode(n) => {
                self.assign(path(&n.target()), operator!(self, n), &n.value())
            }
            N::CallAndWriteNode(n) => self.assign(attribute!(n, span), AND, &n.value()),
            N::CallOrWriteNode(n) => self.assign(attribute!(n, span), OR, &n.value()),
            N::CallOperatorWriteNode(n) => {
                self.assign(attribute!(n, span), operator!(self, n), &n.value())
            }
            N::IndexAndWriteNode(n) => self.assign(element!(n, span), AND, &n.value()),
            N::IndexOrWriteNode(n) => self.assign(element!(n, span), OR, &n.value()),
            N::IndexOperatorWriteNode(n) => {
                self.assign(element!(n, span), operator!(self, n), &n.value())
            }
            N::ConstantPathNode(n) => self.place(path(&n).0, Read, span),
            N::ConstantPathTargetNode(n) => {
                self.place(Assignable::Path { parent: n.parent(), name: n.name() }, Write, span)
            }
            N::CallTargetNode(n) => {
                let writer = n.name().as_slice();
                let place = Assignable::Attribute {
                    receiver: Some(n.receiver()),
                    reader: writer.strip_suffix(b"=").unwrap_or(writer),
                    name_span: span_of(n.message_loc()),
                    safe: n.is_safe_navigation(),
                };
                self.place(place, Write, span)
            }
            N::IndexTargetNode(n) => self.place(element!(n, span).0, Write, span),
            N::MultiTargetNode(n) => self.destructure(&n.lefts(), n.rest(), &n.rights()),
            N::MultiWriteNode(n) => {
                let last = n.rights().last().or(n.rest()).or(n.lefts().last());
                let end = n.rparen_loc().or(last.map(|last| last.location()));
                let targets = Span { end: end.map_or(span.start, |at| span_of(at).end), ..span };
                let target = self
                    .add(targets, None, |this| this.destructure(&n.lefts(), n.rest(), &n.rights()));
                Expr::Assign { target, value: self.expr(&n.value()) }
            }
            // Reached only inside a parameter `(a, b)`.
            N::RequiredParameterNode(n) => self.place(Assignable::Local(n.name(), 0), Write, span),
            N::ItLocalVariableReadNode(_) => self.local(it_key(), 0, Read),
            N::NumberedReferenceReadNode(n) => Expr::MatchGroup(n.number()),
            N::BackReferenceReadNode(_) => Expr::MatchGroup(0),
            N::ShareableConstantNode(n) => self.dispatch(&n.write(), span),
            N::ImplicitNode(n) => self.dispatch(&n.value(), span),

            N::CallNode(n) => self.call(&n, span),
            N::SuperNode(n) => self.super_call(&n),
            N::ForwardingSuperNode(n) => {
                self.arena.scopes.bare_supers += 1;
                Expr::Super {
                    args: None,
                    block: n.block().map(|block| self.expr(&block.as_node())),
                }
            }
            N::YieldNode(n) => Expr::Yield(self.arguments(n.arguments()).0),
            N::SplatNode(n) => Expr::Splat(self.operand(n.expression(), name!("*"), span)),
            N::ForwardingArgumentsNode(_) => Expr::Splat(self.forwarded(name!("*"), span)),
            N::BlockArgumentNode(n) => {
                Expr::BlockPass(self.operand(n.expression(), name!("&"), span))
            }
            N::BlockNode(n) => self.closure(closure!(n, lambda: false), span),
            N::LambdaNode(n) => self.closure(closure!(n, lambda: true), span),
            N::MatchWriteNode(n) => Expr::NamedCaptures {
                call: self.expr(&n.call().as_node()),
                targets: self.list(&n.targets()),
            },

            N::StatementsNode(n) => self.sequence(Some(n)),
            N::ParenthesesNode(n) => match n.body() {
                Some(body) if body.as_statements_node().is_none() => self.sequence_of(&body),
                body => self.sequence(body.and_then(|body| body.as_statements_node())),
            },
            N::PreExecutionNode(n) => self.sequence(n.statements()),
            N::PostExecutionNode(n) => self.at_exit(&n, span),
            N::AndNode(n) => Expr::And(self.expr(&n.left()), self.expr(&n.right())),
            N::OrNode(n) => Expr::Or(self.expr(&n.left()), self.expr(&n.right())),
            N::IfNode(n) => self.if_branches(&n),
            N::UnlessNode(n) => self.unless_branches(&n),
            N::CaseNode(n) => self.case(&n),
            N::WhileNode(n) => {
                self.repeat(&n.predicate(), n.statements(), span, false, n.is_begin_modifier())
            }
            N::UntilNode(n) => {
                self.repeat(&n.predicate(), n.statements(), span, true, n.is_begin_modifier())
            }
            N::ForNode(n) => self.for_loop(&n, span),
            N::BeginNode(n) => self.begin(&n, span),
            N::RescueModifierNode(n) => self.rescue_modifier(&n),
            N::ReturnNode(n) => self.jump(Jump::Return, n.arguments()),
            N::BreakNode(n) => self.jump(Jump::Break, n.arguments()),
            N::NextNode(n) => self.jump(Jump::Next, n.arguments()),
            N::RedoNode(_) => self.jump(Jump::Redo, None),
            N::RetryNode(_) => self.jump(Jump::Retry, None),
            N::DefinedNode(n) => Expr::Defined(self.expr(&n.value())),
            N::FlipFlopNode(n) => {
                let ends = [self.optional(n.left()), self.optional(n.right())];
                Expr::HiddenCondition(self.list_of(ends.into_iter().flatten()))
            }
            N::MatchLastLineNode(n) => {
                self.match_last_line(span, |_| Expr::Regexp(text(n.unescaped())))
            }
            N::InterpolatedMatchLastLineNode(n) => {
                self.match_last_line(span, |this| this.interpolated(TextKind::Regexp, &n.parts()))
            }

            N::CaseMatchNode(n) => self.case_match(&n),
            N::MatchRequiredNode(n) => self.match_one(&n.value(), &n.pattern(), Expr::Nil, None),
            N::MatchPredicateNode(n) => {
                self.match_one(&n.value(), &n.pattern(), Expr::Bool(true), Some(Expr::Bool(false)))
            }
            N::ArrayPatternNode(n) => self.array_pattern(&n).into(),
            N::FindPatternNode(n) => self.find_pattern(&n).into(),
            N::HashPatternNode(n) => self.hash_pattern(&n).into(),
            N::AlternationPatternNode(n) => {
                Pattern::Either(self.pattern(&n.left()), self.pattern(&n.right())).into()
            }
            N::CapturePatternNode(n) => {
                let pattern = self.pattern(&n.value());
                Pattern::Capture { pattern, target: self.pattern(&n.target().as_node()) }.into()
            }
            N::PinnedVariableNode(n) => self.sequence_of(&n.variable()),
            N::PinnedExpressionNode(n) => self.sequence_of(&n.expression()),

            N::DefNode(n) => self.def(&n),
            N::ClassNode(n) => Expr::Class {
                path: self.expr(&n.constant_path()),
                superclass: self.optional(n.superclass()),
                body: self.class_body(&n.locals(), n.body(), span),
            },
            N::ModuleNode(n) => Expr::Module {
                path: self.expr(&n.constant_path()),
                body: self.class_body(&n.locals(), n.body(), span),
            },
            N::SingletonClassNode(n) => Expr::SingletonClass {
                target: self.expr(&n.expression()),
                body: self.class_body(&n.locals(), n.body(), span),
            },
            N::AliasMethodNode(n) => {
                Expr::Alias { new: self.expr(&n.new_name()), old: self.expr(&n.old_name()) }
            }
            N::AliasGlobalVariableNode(n) => {
                Expr::Alias { new: self.expr(&n.new_name()), old: self.expr(&n.old_name()) }
            }
            N::UndefNode(n) => Expr::Undef(self.list(&n.names())),

            N::ErrorRecoveryNode(_) => Expr::Missing,
            // Their parents take these apart, so only a syntax error can leave one here.
            N::ProgramNode(_)
            | N::ArgumentsNode(_)
            | N::AssocNode(_)
            | N::AssocSplatNode(_)
            | N::ElseNode(_)
            | N::WhenNode(_)
            | N::InNode(_)
            | N::RescueNode(_)
            | N::EnsureNode(_)
            | N::ImplicitRestNode(_)
            | N::ParametersNode(_)
            | N::BlockParametersNode(_)
            | N::NumberedParametersNode(_)
            | N::ItParametersNode(_)
            | N::BlockLocalVariableNode(_)
            | N::OptionalParameterNode(_)
            | N::RestParameterNode(_)
            | N::RequiredKeywordParameterNode(_)
            | N::OptionalKeywordParameterNode(_)
            | N::KeywordRestParameterNode(_)
            | N::NoKeywordsParameterNode(_)
            | N::BlockParameterNode(_)
            | N::NoBlockParameterNode(_)
            | N::ForwardingParameterNode(_) => Expr::Missing,
        }
    }
}
