//! What the project's `.rbs` files declare, and where.

use rigor_ruby_index::{Owner, RubyFile};
use rigor_ruby_signatures::rbs::{
    self, AttributeKind, Declaration, DeclarationKind, Member, MemberKind, MethodKind,
};
use rigor_ruby_syntax::{Name, Span};
use rustc_hash::FxHashMap;

use crate::model::Model;

/// Something that a signature may declare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RbsItem {
    /// A method or an instance variable.
    Member(Owner, Name),
    /// A class, a module or another constant, by its full name.
    Constant(Name),
}

pub(super) struct Declared<'a> {
    pub(super) file: &'a RubyFile,
    pub(super) span: Span,
    /// Empty for all but a `def`.
    pub(super) overloads: &'a [rbs::Overload],
}

#[derive(Default)]
pub(super) struct Listing<'a>(FxHashMap<RbsItem, Vec<Declared<'a>>>);

impl<'a> Listing<'a> {
    pub(super) fn of(model: &'a Model) -> Self {
        let mut listing = Self::default();
        for (_, file) in model.files.iter() {
            for declaration in &file.signatures.rbs.declarations {
                listing.declare(file, declaration, None);
            }
        }
        listing
    }

    pub(super) fn get(&self, item: RbsItem) -> &[Declared<'a>] {
        self.0.get(&item).map_or(&[], Vec::as_slice)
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
        let mut add = |singleton: bool, name: &str, overloads| {
            let owner = if singleton { Owner::singleton(class) } else { Owner::instance(class) };
            self.add(RbsItem::Member(owner, Name::new(name)), file, &member.span, overloads);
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
            MemberKind::Alias { new_name: name, singleton, .. }
            | MemberKind::Variable { name, singleton, .. } => add(*singleton, name, &[]),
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
