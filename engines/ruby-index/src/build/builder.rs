//! The hierarchy in the making, as a framework sees it.

use std::sync::Arc;

use rigor_ruby_signatures::{Side, Visibility};
use rigor_ruby_syntax::{Name, name};
use rigor_ruby_types::Type;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use crate::calls::all_calls_named;
use crate::doubt::{Cause, Doubt, Extent};
use crate::file::RubyFile;
use crate::files::Files;
use crate::hierarchy::{
    Callable, Class, Declaration, ExpectedCall, Hierarchy, Landmark, MethodEntry,
};
use crate::ids::{FileId, Owner};
use crate::outline::{
    Arity, Definition, Hook, Macro, MethodSource, NamePattern, Outline, PathStart, TargetId,
    WrittenCall,
};

/// One [`Macro`], and the class that it is called on.
#[derive(Clone, Copy)]
pub struct MacroUse<'a> {
    pub written: &'a Macro,
    /// `None` for a class that we cannot identify, and for one that a gem only patches.
    pub owner: Option<Owner>,
    pub file: FileId,
    /// Its place among the file's macros.
    ordinal: u32,
    /// Its place among all.
    position: usize,
}

impl<'a> MacroUse<'a> {
    pub(super) fn all(hierarchy: &Hierarchy, outlines: &'a [(FileId, Arc<Outline>)]) -> Vec<Self> {
        let mut all = Vec::new();
        for &(file, ref outline) in outlines {
            for (ordinal, (target, written)) in (0..).zip(outline.macros()) {
                let owner = hierarchy.target(file, target);
                let owner = owner.filter(|_| {
                    !hierarchy.is_gem_patch(file, owner) && !hierarchy.is_test_patch(file, owner)
                });
                all.push(Self { written, owner, file, ordinal, position: all.len() });
            }
        }
        all
    }
}

/// Every class and every written method is in place. What a framework adds goes through this.
pub struct Builder<'a> {
    hierarchy: &'a mut Hierarchy,
    files: &'a Files,
    macros: &'a [MacroUse<'a>],
    understood: Vec<bool>,
    /// The classes whose mixins' hooks have yet to run; `None` for all.
    unhooked: Option<Vec<Name>>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        hierarchy: &'a mut Hierarchy,
        files: &'a Files,
        macros: &'a [MacroUse<'a>],
    ) -> Self {
        Self { hierarchy, files, macros, understood: vec![false; macros.len()], unhooked: None }
    }

    /// Follows the calls in class bodies that no framework has understood.
    pub(super) fn finish(mut self) {
        self.run_hooks();
        for &used in self.macros {
            if used.written.is_in_class_body && !self.is_understood(&used) {
                used.owner
                    .inspect(|&owner| self.hierarchy.follow_macro(used.file, owner, used.written));
            }
        }
    }

    pub fn files(&self) -> &'a Files {
        self.files
    }

    pub fn macros(&self) -> &'a [MacroUse<'a>] {
        self.macros
    }

    /// For questions about classes, ancestors and the methods so far. The first runs the hooks of
    /// all mixins.
    pub fn hierarchy(&mut self) -> &Hierarchy {
        self.run_hooks();
        self.hierarchy
    }

    fn run_hooks(&mut self) {
        let due = self.unhooked.replace(Vec::new());
        if due.as_ref().is_none_or(|due| !due.is_empty()) {
            self.hierarchy.apply_hooks(&due.unwrap_or_else(|| self.hierarchy.sorted_classes()));
            self.hierarchy.drop_caches();
        }
    }

    /// The project's calls of a method, each with its file. An edit of one builds the hierarchy again.
    pub fn calls_of(&mut self, name: Name) -> Vec<(FileId, WrittenCall)> {
        self.hierarchy.watched_calls.insert(name);
        all_calls_named(self.files, &FxHashSet::from_iter([name]))
    }

    /// The files that call a method. Any edit of one builds the hierarchy again.
    pub fn files_calling(&mut self, name: Name) -> Vec<(FileId, &'a RubyFile)> {
        self.hierarchy.watched_calls.insert(name);
        let files: Vec<_> =
            self.files.iter().filter(|(_, file)| file.vocabulary.uses(name)).collect();
        files.iter().for_each(|(_, file)| self.watch(file));
        files
    }

    /// Any edit of the file builds the hierarchy again.
    pub fn watch(&mut self, file: &RubyFile) {
        self.hierarchy.watched_files.insert(Name::new(&file.path));
    }

    /// The class that a constant in a macro's arguments names.
    pub fn class_named(&mut self, used: &MacroUse<'_>, path: Name) -> Option<Name> {
        let (start, path) = match path.as_str().strip_prefix("::") {
            Some(path) => (PathStart::Within(TargetId::OBJECT), path),
            None => (PathStart::Lexical(used.written.nesting), path.as_str()),
        };
        let segments: Vec<_> = path.split("::").map(Name::new).collect();
        self.hierarchy().module_at(used.file, start, &segments)
    }

    /// The macro makes no method but those that are defined through this.
    pub fn understand(&mut self, used: &MacroUse<'_>) {
        self.understood[used.position] = true;
    }

    /// Some library offers a method of this name, to classes that we need not know.
    pub fn provide(&mut self, name: Name) {
        self.hierarchy.unplaced.by_gems.insert(name);
    }

    pub fn is_understood(&self, used: &MacroUse<'_>) -> bool {
        self.understood[used.position] || used.written.within == Some(name!("lambda"))
    }

    /// Adds what a macro does to its class's instances, or to the class itself.
    pub fn define(&mut self, used: &MacroUse<'_>, side: Side, mut definition: Definition) {
        let owner = used
            .owner
            .map(|it| if side == Side::Instance { it } else { Owner::singleton(it.class) });
        if let (Some(owner), Definition::Method { name, tentative, .. }) = (owner, &mut definition)
        {
            *tentative = used.written.tentative || self.is_inherited(owner, *name);
            self.credit(used, owner, *name);
        }
        match (owner, &definition) {
            // A method hands the macro a name that one of its callers has written somewhere.
            (Some(owner), Definition::OpenMethods(names))
                if names.is_vague() && !used.written.is_in_class_body =>
            {
                let doubt = Doubt {
                    cause: Cause::Macro(used.written.call.name),
                    file: Some(used.file),
                    extent: Extent::Mentioned,
                };
                let callers = used.written.method.and_then(|it| self.classes_calling(it));
                for class in callers.unwrap_or_else(|| vec![owner.class]) {
                    self.hierarchy.add_doubt(Owner { class, ..owner }, doubt.clone());
                }
            }
            (Some(_), _) => self.hierarchy.add_definition(used.file, owner, &definition),
            (None, _) => {}
        }
        if definition.method().is_some() && (owner.is_none() || used.written.in_unknown_block) {
            self.hierarchy.add_written(used.file, None, &definition);
        }
    }

    /// The classes whose bodies call a method. `None` if there are none, or other code calls it too.
    fn classes_calling(&mut self, method: Name) -> Option<Vec<Name>> {
        let uses = self
            .macros
            .iter()
            .filter(|it| it.written.call.name == method && it.written.is_in_class_body);
        let classes: Vec<_> = uses.map(|it| Some(it.owner?.class)).collect::<Option<_>>()?;
        // Each other method of that name may be a wrapper, which calls it once.
        let wrappers = self.hierarchy.definers(method).len().saturating_sub(1);
        (!classes.is_empty() && classes.len() + wrappers >= self.calls_of(method).len())
            .then_some(classes)
    }

    /// Notes that it is this macro that makes the method, for an editor to go to.
    pub fn credit(&mut self, used: &MacroUse<'_>, owner: Owner, name: Name) {
        self.hierarchy.generated.push((owner, name, used.file, used.ordinal));
    }

    /// Adds a public method that no line of the project makes, such as a column's.
    pub fn generate(&mut self, owner: Owner, name: Name, arity: Arity, returns: Type) {
        let entry = MethodEntry {
            callables: smallvec![Callable::Generated { arity, returns }],
            visibility: Visibility::Public,
            tentative: self.is_inherited(owner, name) || owner.is_hosts(),
        };
        self.hierarchy.add_method(owner, name, entry);
    }

    /// Adds a method to any owner, and credits the macro with it.
    pub fn define_in(
        &mut self,
        used: &MacroUse<'_>,
        owner: Owner,
        name: Name,
        source: MethodSource,
    ) {
        let method =
            Definition::Method { name, source, visibility: Visibility::Public, tentative: false };
        self.credit(used, owner, name);
        self.hierarchy.add_definition(used.file, Some(owner), &method);
    }

    /// Whether the owner itself is sure to have the method.
    pub fn surely_defines(&self, owner: Owner, name: Name) -> bool {
        self.hierarchy.entry(owner, name).is_some_and(|entry| !entry.tentative)
    }

    /// Frameworks put what they generate in a module, so a mixin's method may well come first.
    fn is_inherited(&mut self, owner: Owner, name: Name) -> bool {
        let hierarchy = self.hierarchy();
        hierarchy.project_defines(name)
            && hierarchy.chain(owner).iter().any(|&it| it != owner && hierarchy.defines(it, name))
    }

    /// The owner may have any method whose name has this form, for the `reason` given.
    pub fn open(
        &mut self,
        owner: Owner,
        names: &NamePattern,
        reason: &'static str,
        at: Option<(FileId, u32)>,
    ) {
        let cause = Cause::Stated { reason, offset: at.map_or(0, |it| it.1) };
        self.hierarchy.open(owner, names, cause, at.map(|it| it.0));
    }

    /// The owner acts as if it had a `method_missing`, for the `reason` given.
    pub fn answer_anything(&mut self, owner: Owner, reason: &'static str) {
        self.hierarchy.answer_anything(owner, Cause::Stated { reason, offset: 0 }, None);
    }

    /// Because of a macro, the owner may have any method that a library or a module defines.
    pub fn doubt_by_library(&mut self, used: &MacroUse<'_>, owner: Owner) {
        let cause = Cause::Macro(used.written.call.name);
        self.hierarchy
            .add_doubt(owner, Doubt { cause, file: Some(used.file), extent: Extent::OfModules });
    }

    /// Makes up a class or, with no superclass, a module. Its name should end in `>`.
    pub fn add_class(&mut self, name: Name, superclass: Option<Name>) {
        self.hierarchy.ensure(name, superclass.is_none());
        let class = self.hierarchy.class_mut(name);
        (class.superclass, class.outside_tests) = (superclass, true);
    }

    /// Makes up a module that only tests have, so that it changes no verdict on other code.
    pub fn add_test_module(&mut self, name: Name) {
        self.hierarchy.ensure(name, true);
        self.hierarchy.class_mut(name).in_tests = true;
    }

    pub fn include(&mut self, host: Owner, module: Name) {
        self.hierarchy.members_mut(host).includes.push(Owner::instance(module));
        self.unhooked.iter_mut().for_each(|classes| classes.push(host.class));
    }

    /// The module may or may not be among the ancestors that list it.
    pub fn make_optional(&mut self, module: Name) {
        self.hierarchy.members_mut(Owner::instance(module)).optional = true;
    }

    /// The framework hands the instance variables of a `lender` to the instances of a made-up class.
    pub fn lend_variables(&mut self, lender: Name, borrower: Name) {
        self.hierarchy.members_mut(Owner::instance(borrower)).lenders.push(Owner::instance(lender));
    }

    /// A template runs on an instance of this class.
    pub fn set_view(&mut self, template: FileId, class: Name) {
        if let Some(placed) = &mut self.hierarchy.files[template.index()]
            && self.files.get(template).syntax.is_template
        {
            placed.targets[TargetId::VIEW.0 as usize] = Some(Owner::instance(class));
        }
    }

    /// Records something for the hooks that inference calls.
    pub fn tag(&mut self, scope: Name, name: Name, value: Type) {
        self.hierarchy.tags.insert((scope, name), value);
    }

    pub fn expect(&mut self, call: ExpectedCall) {
        self.hierarchy.expected_calls.push(call);
    }

    /// Notes a line for those who look for a method's definitions and uses.
    pub fn mark(&mut self, landmark: Landmark) {
        self.hierarchy.landmarks.push(landmark);
    }

    /// The modules that extend `module`, in no order.
    pub fn extenders(&self, module: Name) -> Vec<Name> {
        let extends = |class: &Class| class.singleton.includes.contains(&Owner::instance(module));
        self.hierarchy.classes.iter().filter(|it| extends(it.1)).map(|it| *it.0).collect()
    }

    /// Whoever includes `module` extends its inner module `name`, if it has one.
    pub fn extend_hosts(&mut self, module: Name, name: Name) {
        let hosts = self.hierarchy.hosts(Owner::instance(module), Hook::Included);
        if let Some(&Declaration::Module(inner)) =
            self.hierarchy.classes[&module].constants.get(&name)
        {
            let includes = &mut self.hierarchy.members_mut(Owner::singleton(hosts)).includes;
            includes.insert(0, Owner::instance(inner));
        }
        self.unhooked = None;
    }
}
