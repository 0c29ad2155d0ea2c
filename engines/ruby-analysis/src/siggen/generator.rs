//! Which methods of a file get a signature.

use rayon::prelude::*;
use rigor_ruby_index::{Callable, Definition, FileId, Index, Method, MethodSource, Outline, Owner};
use rigor_ruby_infer::Context;
use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Name, name, on_workers};
use rustc_hash::FxHashSet;

use super::declarable::is_declarable;
use super::method_type::Drafter;
use super::observed::Observed;
use super::signatures::{FileSignatures, MethodSignature, ParameterTypes, Standing};
use crate::analysis::Analysis;
use crate::listing::is_named;
use crate::model::Model;

impl Analysis {
    /// The signatures for each of `paths`, in the same order.
    pub fn signatures(&self, paths: &[&str], params: ParameterTypes<'_>) -> Vec<FileSignatures> {
        on_workers(|| {
            let context = self.model.context();
            let observed = match params {
                ParameterTypes::Untyped => None,
                ParameterTypes::Observed(is_observed) => {
                    Some(Observed::gather(&self.model, &context, is_observed))
                }
            };
            let generator = Generator { model: &self.model, context: &context, observed };
            let of_path = |path| self.model.files.find(path).map(|id| generator.file(id));
            paths.par_iter().map(|&path| of_path(path).unwrap_or_default()).collect()
        })
    }

    /// The paths of the `.rbs` files.
    pub fn signature_files(&self) -> impl Iterator<Item = &str> {
        self.paths().filter(|path| path.ends_with(".rbs"))
    }
}

struct Generator<'a> {
    model: &'a Model,
    context: &'a Context<'a>,
    observed: Option<Observed>,
}

impl Generator<'_> {
    fn file(&self, file: FileId) -> FileSignatures {
        let (index, outline) = (&self.model.index, &self.model.files.get(file).outline);
        let classes =
            index.declared_in(file).map(|(class, _)| class).filter(|&it| is_declarable(it));

        let module_functions = private_module_functions(index, file, outline);
        let mut seen = FxHashSet::default();
        let methods = outline
            .definitions
            .iter()
            .filter_map(|(target, definition)| {
                defined_method(index, index.target(file, *target)?, definition)
            })
            .filter(|&method| seen.insert(method))
            .filter_map(|(owner, name)| {
                let mut method = self.method(owner, name)?;
                method.private |= module_functions.contains(&(owner, name));
                Some(method)
            });
        FileSignatures {
            classes: classes.map(|class| class.to_string()).collect(),
            methods: methods.collect(),
        }
    }

    /// `None` for a method that is undefined again, or whose class has no name.
    fn method(&self, definer: Owner, name: Name) -> Option<MethodSignature> {
        let index = &self.model.index;
        let dispatch = index.dispatch(definer, true, name);
        let mut own = dispatch.methods.iter().filter(|method| {
            // An alias of an inherited method keeps the owner of its original.
            method.owner == definer || method.name != name
        });
        let method = own.clone().next_back()?;
        let mut owner = Owner { class: declaring_class(index, definer.class)?, ..definer };
        let mut name = name;
        if let Callable::Record(_) = method.callable {
            // RBS gives `Struct` and `Data` a `new` of their own, which never reaches `initialize`.
            (owner, name) = (Owner::singleton(owner.class), name!("new"));
        }
        let is_ruby_s = |method: &Method| matches!(method.callable, Callable::Builtin(it) if it.is_core() && method.name == name);
        let mut signature = MethodSignature {
            class: owner.class.to_string(),
            name: name.to_string(),
            singleton: owner.side == Side::Singleton,
            private: method.visibility == Visibility::Private && name != name!("initialize"),
            standing: Standing::New,
            overloads: Vec::new(),
            mentions: Vec::new(),
        };
        let drafted = if !is_declarable(owner.class) {
            Err("RBS cannot name its class")
        } else if own.any(is_ruby_s) {
            Err("it replaces one of Ruby's own methods, which RBS declares already")
        } else {
            Drafter::new(self.model, self.context, self.observed.as_ref(), owner, name).draft(
                definer,
                method,
                &mut signature,
            )
        };
        if let Err(reason) = drafted {
            signature.standing = Standing::Skipped(reason);
        }
        Some(signature)
    }
}

/// The method that a definition makes, unless it is one that every `Struct` and `Data` has.
fn defined_method(index: &Index, owner: Owner, definition: &Definition) -> Option<(Owner, Name)> {
    let is_record =
        || index.superclass(owner.class).is_some_and(|it| matches!(it.as_str(), "Struct" | "Data"));
    let owner = if owner == Owner::main() { Owner::instance(name!("Object")) } else { owner };
    match *definition {
        Definition::Method {
            source: MethodSource::Constructor | MethodSource::Undefined, ..
        } => None,
        Definition::Method { source: MethodSource::Opaque, .. }
            if owner.side == Side::Singleton && is_record() =>
        {
            None
        }
        Definition::Method { name, .. } | Definition::Alias { new: name, .. } => {
            Some((owner, name))
        }
        Definition::ModuleFunction(name) => Some((Owner::singleton(owner.class), name)),
        _ => None,
    }
}

/// The methods that `module_function` leaves private, which the index is lenient about.
fn private_module_functions(
    index: &Index,
    file: FileId,
    outline: &Outline,
) -> FxHashSet<(Owner, Name)> {
    let mut methods = FxHashSet::default();
    for (target, definition) in &outline.definitions {
        match (index.target(file, *target), definition) {
            (Some(owner), &Definition::ModuleFunction(name)) => methods.insert((owner, name)),
            (Some(owner), &Definition::Visibility(name, Visibility::Public)) => {
                methods.remove(&(owner, name))
            }
            _ => continue,
        };
    }
    methods
}

/// The class itself or, for the nameless one in `class A < Struct.new(:b)`, its heir.
fn declaring_class(index: &Index, class: Name) -> Option<Name> {
    let heirs = index.heirs(Owner::instance(class)).iter().map(|heir| heir.class);
    let children = heirs.filter(|&heir| index.superclass(heir) == Some(class));
    [class].into_iter().chain(children).find(|&class| is_named(class))
}
