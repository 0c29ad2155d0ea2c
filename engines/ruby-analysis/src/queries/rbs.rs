//! What the project's `.rbs` files declare, and where.

use rigor_ruby_index::{Owner, RubyFile};
use rigor_ruby_signatures::rbs::{
    self, AttributeKind, Declaration, DeclarationKind, Member, MemberKind, MethodKind,
};
use rigor_ruby_syntax::{Name, Span};
use rustc_hash::FxHashMap;

use super::place::Spot;
use super::syntax::stem;
use crate::model::Model;

/// Something that a signature may declare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RbsItem {
    /// A method or an instance variable.
    Member(Owner, Name),
    /// A class, a module or another constant, by its full name.
    Constant(Name),
    /// The old name in an `alias`.
    Aliased(Owner, Name),
}

pub(crate) struct Declared<'a> {
    pub(crate) file: &'a RubyFile,
    pub(crate) span: Span,
    /// Empty for all but a `def`.
    pub(crate) overloads: &'a [rbs::Overload],
}

#[derive(Default)]
pub(crate) struct Listing<'a>(FxHashMap<RbsItem, Vec<Declared<'a>>>);

impl<'a> Listing<'a> {
    pub(crate) fn of(model: &'a Model) -> Self {
        let mut listing = Self::default();
        for (_, file) in model.files.iter() {
            for declaration in &file.signatures.rbs.declarations {
                listing.declare(file, declaration, None);
            }
        }
        listing
    }

    pub(crate) fn get(&self, item: RbsItem) -> &[Declared<'a>] {
        self.0.get(&item).map_or(&[], Vec::as_slice)
    }

    /// The full name of the class or method whose own name stands at an offset, and where.
    pub(crate) fn declared_at(&self, file: &RubyFile, offset: u32) -> Option<(String, Span)> {
        let named = self.0.iter().flat_map(|(item, all)| all.iter().map(move |it| (item, it)));
        let here = named.filter(|(_, it)| it.file.path == file.path && it.span.contains(offset));
        let spelt = here.filter_map(|(&item, declared)| {
            let (label, word) = match item {
                RbsItem::Member(owner, name) => (owner.label(name), stem(name)),
                RbsItem::Constant(path) => (path.to_string(), path.as_str().rsplit("::").next()?),
                RbsItem::Aliased(..) => return None,
            };
            let span = Spot::new(file, declared.span).narrowed_to_first(word).span;
            (span.start..=span.end).contains(&offset).then_some((label, span))
        });
        spelt.min()
    }

    /// The classes and modules whose declarations stand around a place, innermost first.
    pub(crate) fn scopes_at(&self, file: &RubyFile, offset: u32) -> Vec<Name> {
        let is_around = |it: &&Declared<'_>| it.file.path == file.path && it.span.contains(offset);
        let around = self.0.iter().filter_map(|(item, declared)| match *item {
            RbsItem::Constant(name) => Some((declared.iter().find(is_around)?.span.start, name)),
            _ => None,
        });
        let mut around: Vec<_> = around.collect();
        around.sort_unstable();
        around.into_iter().rev().map(|(_, name)| name).collect()
    }

    fn declare(&mut self, file: &'a RubyFile, declaration: &'a Declaration, outer: Option<Name>) {
        let (written, members) = match &declaration.kind {
            DeclarationKind::Class { name, members, .. }
            | DeclarationKind::Module { name, members, .. } => (name, &members[..]),
            DeclarationKind::ClassAlias { name, .. } | DeclarationKind::Constant { name, .. } => {
                (name, &[][..])
            }
            _ => return,
        };
        let full = match (written.strip_prefix("::"), outer) {
            (None, Some(outer)) => Name::new(&format!("{outer}::{written}")),
            (rooted, _) => Name::new(rooted.unwrap_or(written)),
        };
        self.add(RbsItem::Constant(full), file, &declaration.span, &[]);
        members.iter().for_each(|member| self.add_member(file, member, full));
    }

    fn add_member(&mut self, file: &'a RubyFile, member: &'a Member, class: Name) {
        let owner =
            |singleton| if singleton { Owner::singleton(class) } else { Owner::instance(class) };
        let mut add = |singleton: bool, name: &str, overloads| {
            let item = RbsItem::Member(owner(singleton), Name::new(name));
            self.add(item, file, &member.span, overloads);
        };
        match &member.kind {
            MemberKind::Method(method) => {
                if method.kind != MethodKind::Singleton {
                    add(false, &method.name, &method.overloads);
                }
                if method.kind != MethodKind::Instance {
                    add(true, &method.name, &method.overloads);
                }
            }
            MemberKind::Attribute(attribute) => {
                if attribute.kind != AttributeKind::Writer {
                    add(attribute.singleton, &attribute.name, &[]);
                }
                if attribute.kind != AttributeKind::Reader {
                    add(attribute.singleton, &format!("{}=", attribute.name), &[]);
                }
            }
            MemberKind::Alias { new_name, old_name, singleton } => {
                add(*singleton, new_name, &[]);
                let old = RbsItem::Aliased(owner(*singleton), Name::new(old_name));
                self.add(old, file, &member.span, &[]);
            }
            MemberKind::Variable { name, singleton, .. } => add(*singleton, name, &[]),
            MemberKind::Declaration(inner) => self.declare(file, inner, Some(class)),
            MemberKind::Mixin { .. } | MemberKind::Visibility(_) => {}
        }
    }

    fn add(
        &mut self,
        item: RbsItem,
        file: &'a RubyFile,
        span: &rbs::Span,
        overloads: &'a [rbs::Overload],
    ) {
        let span = Span { start: span.start as u32, end: span.end as u32 };
        self.0.entry(item).or_default().push(Declared { file, span, overloads });
    }
}
