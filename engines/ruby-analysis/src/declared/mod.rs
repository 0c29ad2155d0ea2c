//! The project's own signatures: its RBS files and inline annotations.
//!
//! Signatures are read against an index of the Ruby alone. What only they declare becomes one more
//! outline, and only then is the index built a second time.

mod annotations;
mod convert;
mod environment;
mod parameters;
mod rbs_file;
mod supplement;

use std::sync::Arc;

use rigor_ruby_signatures::{Side, rbs};
use rigor_ruby_syntax::{Name, Span, SyntaxError, name};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use annotations::read as read_inline;
pub(crate) use rbs_file::read as read_rbs;

use crate::Settings;
use crate::file::RubyFile;
use crate::gems::GemFile;
use crate::index::{BodyRef, Hierarchy, Owner};
use crate::signature::{Bindings, Signature};
use crate::types::Type;
use annotations::Annotation;
use environment::Environment;

/// The signatures that one file holds, as written.
#[derive(Default)]
pub(crate) struct Written {
    pub(crate) rbs: rbs::File,
    annotations: Vec<Annotation>,
    /// Where code ends before a `#:` comment that annotates no definition, in order.
    assertions: Vec<u32>,
    /// Annotations that are broken. Unlike errors in the Ruby, they keep nothing from being checked.
    pub(crate) errors: Vec<SyntaxError>,
}

/// What the signatures say, by owner and name.
#[derive(Default, PartialEq)]
pub(crate) struct Declarations {
    methods: FxHashMap<(Owner, Name), DeclaredMethod>,
    method_names: FxHashSet<Name>,
    /// Each annotated `def`, which keeps its signature under whatever name it is called.
    bodies: FxHashMap<BodyRef, DeclaredMethod>,
    variables: FxHashMap<(Owner, Name), Type>,
    constants: FxHashMap<(Name, Name), Type>,
    type_params: FxHashMap<Name, Vec<Name>>,
    /// The classes that a gem's signatures declare.
    of_gems: FxHashSet<Name>,
    /// For each class, its generic superclass and mixins, with the arguments that it gives them.
    ancestor_args: FxHashMap<Name, Vec<(Name, Vec<Type>)>>,
}

/// The signature of one method.
#[derive(Clone, PartialEq)]
pub(crate) struct DeclaredMethod {
    /// A return type of `untyped` or `void` is `Dynamic`.
    pub(crate) overloads: Vec<Signature>,
    /// The `def` that it annotates, if it is written inline.
    pub(crate) body: Option<BodyRef>,
    /// It ends in `...`, and adds to overloads that the project does not declare.
    pub(crate) partial: bool,
}

/// The hierarchy of all the files, with their signatures.
pub(crate) fn hierarchy(files: &[Arc<RubyFile>], settings: &Settings) -> Hierarchy {
    let mut index = Hierarchy::new(files, None, settings);
    let of_gems = settings.installed.files().iter().filter_map(GemFile::signatures);
    if files.iter().all(|file| file.signatures.is_empty()) && of_gems.clone().next().is_none() {
        return index;
    }
    let environment = Environment::new(&index, files, of_gems);
    let (declared, supplement) =
        (convert::declarations(&environment), supplement::outline(&environment));
    if let Some(supplement) = supplement {
        // A signature for an unknown superclass does not make its code any more read.
        let foreign = index.world.foreign;
        index = Hierarchy::new(files, Some(supplement), settings);
        index.world.foreign |= foreign;
    }
    index.declared = declared;
    index
}

impl Written {
    /// Whether a `#:` comment gives the expression that ends at `end` a type of the author's choice.
    pub(crate) fn is_asserted(&self, end: u32) -> bool {
        self.assertions.binary_search(&end).is_ok()
    }

    /// Where asserted expressions end, counted from the start of `span`.
    pub(crate) fn assertions_in(&self, span: Span) -> impl Iterator<Item = u32> {
        let from = &self.assertions[self.assertions.partition_point(|&end| end < span.start)..];
        from.iter().take_while(move |&&end| end <= span.end).map(move |end| end - span.start)
    }

    pub(crate) fn declares_same_as(&self, other: &Self) -> bool {
        self.rbs == other.rbs && self.annotations == other.annotations
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rbs.declarations.is_empty() && self.annotations.is_empty()
    }
}

impl Declarations {
    /// The signature that this very owner declares.
    pub(crate) fn method(&self, owner: Owner, name: Name) -> Option<&DeclaredMethod> {
        self.methods.get(&(outside_main(owner), name))
    }

    /// Such signatures give types, but are not the project's to keep, and so refuse no call.
    pub(crate) fn is_of_gem(&self, class: Name) -> bool {
        self.of_gems.contains(&class)
    }

    /// Whether any owner declares a method of this name.
    pub(crate) fn has_method_named(&self, name: Name) -> bool {
        self.method_names.contains(&name)
    }

    /// The signature that stands on the `def` itself.
    pub(crate) fn annotation(&self, body: BodyRef) -> Option<&DeclaredMethod> {
        self.bodies.get(&body)
    }

    /// The signature of the method that has this body.
    pub(crate) fn of_body(&self, index: &Hierarchy, body: BodyRef) -> Option<&DeclaredMethod> {
        let name = index.context(body).method.filter(|&name| self.has_method_named(name))?;
        self.annotation(body).or_else(|| {
            let declared = self.method(index.this(body)?, name)?;
            (declared.body.is_none() && !declared.partial).then_some(declared)
        })
    }

    /// An instance variable of an object that has `owner`'s methods.
    pub(crate) fn variable(&self, index: &Hierarchy, owner: Owner, name: Name) -> Option<Type> {
        if self.variables.is_empty() {
            return None;
        }
        index.chain(owner).iter().find_map(|&link| {
            let declared = *self.variables.get(&(link, name))?;
            Some(self.bindings(owner.ty(crate::types::Bound::Below), link).apply(declared))
        })
    }

    pub(crate) fn constant(&self, owner: Name, name: Name) -> Option<Type> {
        self.constants.get(&(owner, name)).copied()
    }

    /// What a receiver says of the variables in a signature that `owner` declares.
    pub(crate) fn bindings(&self, receiver: Type, owner: Owner) -> Bindings {
        let class = receiver.class().filter(|_| owner.side == Side::Instance);
        let args = class.and_then(|class| {
            let own = (0..self.params_of(class).len()).map(|at| receiver.argument(at)).collect();
            self.args_for(owner.class, class, own, &mut Vec::new())
        });
        self.bind(receiver, owner.class, &args.unwrap_or_default())
    }

    /// The arguments that `ancestor` gets when `class` has `args`.
    fn args_for(
        &self,
        ancestor: Name,
        class: Name,
        args: Vec<Type>,
        seen: &mut Vec<Name>,
    ) -> Option<Vec<Type>> {
        if class == ancestor {
            return Some(args);
        }
        if seen.contains(&class) {
            return None;
        }
        seen.push(class);
        let bindings = self.bind(Type::DYNAMIC, class, &args);
        self.ancestor_args.get(&class)?.iter().find_map(|(parent, given)| {
            let given = given.iter().map(|&arg| bindings.apply(arg)).collect();
            self.args_for(ancestor, *parent, given, seen)
        })
    }

    fn bind(&self, receiver: Type, class: Name, args: &[Type]) -> Bindings {
        let mut bindings = Bindings::of_receiver(receiver, None, None);
        for (position, &param) in self.params_of(class).iter().enumerate() {
            bindings.bind(param, args.get(position).map_or(Type::DYNAMIC, |arg| arg.or_dynamic()));
        }
        bindings
    }

    pub(crate) fn params_of(&self, class: Name) -> &[Name] {
        self.type_params.get(&class).map_or(&[], Vec::as_slice)
    }
}

impl DeclaredMethod {
    /// What any of its overloads may return.
    pub(crate) fn returns(&self) -> Type {
        Type::union(self.overloads.iter().map(|overload| overload.returns))
    }
}

/// A top-level method runs on `main`, but belongs to `Object`.
fn outside_main(owner: Owner) -> Owner {
    if owner == Owner::main() { Owner::instance(name!("Object")) } else { owner }
}
