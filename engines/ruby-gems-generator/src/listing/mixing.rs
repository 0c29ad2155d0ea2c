//! What mixing in a module brings.

use std::collections::BTreeSet;

use crate::built_in;
use crate::survey::{
    ConstantKind, Host, Members, Mixin, Names, Reference, Survey, Surveys, is_within,
};

/// The modules that one gem can name: its own, its dependencies', and those of Ruby and Rails.
pub(super) struct Modules<'a> {
    own: &'a Survey,
    visible: Vec<&'a Survey>,
    /// What the gem defines on a class from outside that class's body, by the class's full path.
    evaluated: Vec<(&'a str, &'a Members)>,
}

impl<'a> Modules<'a> {
    pub(super) fn new(gem: &str, surveys: &'a Surveys) -> Self {
        let visible = with_dependencies(gem, surveys).into_iter().map(|it| it.1).collect();
        let mut modules = Self { own: &surveys[gem], visible, evaluated: Vec::new() };
        for (host, members) in &modules.own.members {
            if let Host::Mentioned(reference) = host {
                modules.evaluated.extend(modules.resolve(reference).map(|path| (path, members)));
            }
        }
        modules
    }

    /// The modules that the gem itself opens.
    pub(super) fn own(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        modules_of(self.own)
    }

    /// The full path of a constant, if it is one that the gem can name.
    pub(super) fn resolve(&self, reference: &'a Reference) -> Option<&'a str> {
        let mut paths = reference.0.iter().map(String::as_str);
        paths.find(|it| self.kind(it).is_some() || built_in::is_class(it))
    }

    /// The kind of a constant that the gem or one of its dependencies defines.
    pub(super) fn kind(&self, path: &str) -> Option<ConstantKind> {
        self.visible.iter().filter_map(|it| it.constants.get(path).copied()).max()
    }

    /// The modules that a mixin may be.
    pub(super) fn candidates(&self, mixin: &'a Mixin) -> Vec<&'a str> {
        match mixin {
            Mixin::Named(reference) => match self.resolve(reference) {
                Some(path) if self.kind(path) == Some(ConstantKind::Class) => Vec::new(),
                Some(path) => vec![path],
                // It may be found through an ancestor.
                None => {
                    let ending = format!("::{}", reference.0.last().map_or("", String::as_str));
                    self.own().filter(|it| it.ends_with(&ending)).collect()
                }
            },
            Mixin::Within(reference) => {
                let Some(namespace) = self.resolve(reference) else { return Vec::new() };
                let all = self.visible.iter().flat_map(|it| modules_of(it));
                all.filter(|it| is_within(it, namespace)).collect()
            }
            Mixin::Unknown => Vec::new(),
        }
    }

    /// All that a class gains from these modules, and from those that they mix in.
    pub(super) fn names(&self, modules: impl IntoIterator<Item = &'a str>) -> Names {
        let mut names = Names::new();
        for path in self.closure(modules) {
            names.extend(built_in::module_methods(&path).map(str::to_owned));
            names.extend(
                self.members(&path, &self.visible).flat_map(|it| &it.shared.names).cloned(),
            );
        }
        names
    }

    /// The part of that which the gem itself defines.
    pub(super) fn own_names(&self, modules: impl IntoIterator<Item = &'a str>) -> Names {
        let (closure, own) = (self.closure(modules), [self.own]);
        let members = closure.iter().flat_map(|path| self.members(path, &own));
        members.flat_map(|it| &it.shared.names).cloned().collect()
    }

    /// Whether a class that mixes in the module gains methods that no list can hold.
    pub(super) fn is_open(&self, module: &'a str) -> bool {
        let closure = self.closure([module]);
        let mut members = closure.iter().flat_map(|path| self.members(path, &self.visible));
        members.any(|it| it.shared.is_incomplete || it.shared.names.contains("method_missing"))
    }

    /// These modules, and those that they mix in.
    fn closure(&self, modules: impl IntoIterator<Item = &'a str>) -> Names {
        let mut pending: Vec<_> = modules.into_iter().map(str::to_owned).collect();
        let mut seen = Names::new();
        while let Some(path) = pending.pop() {
            // Every object has `Kernel` already.
            if path == "Kernel" || !seen.insert(path.clone()) {
                continue;
            }
            // A concern extends its host with this module unasked.
            pending
                .extend(Some(format!("{path}::ClassMethods")).filter(|it| self.kind(it).is_some()));
            let mixins = self.members(&path, &self.visible).flat_map(|it| &it.shared.mixins);
            pending.extend(mixins.flat_map(|it| self.candidates(it)).map(str::to_owned));
        }
        seen
    }

    fn members(&self, path: &str, surveys: &[&'a Survey]) -> impl Iterator<Item = &'a Members> {
        let host = Host::Declared(path.to_owned());
        let evaluated = self.evaluated.iter().filter(move |it| it.0 == path).map(|it| it.1);
        surveys.iter().filter_map(move |it| it.members.get(&host)).chain(evaluated)
    }
}

/// The gem and all that it needs, as far as they were surveyed.
pub(super) fn with_dependencies<'a>(gem: &str, surveys: &'a Surveys) -> Vec<(&'a str, &'a Survey)> {
    let (mut seen, mut pending, mut found) = (BTreeSet::new(), vec![gem], Vec::new());
    while let Some(gem) = pending.pop() {
        if let Some((name, survey)) = surveys.get_key_value(gem).filter(|_| seen.insert(gem)) {
            pending.extend(survey.dependencies.iter().map(String::as_str));
            found.push((name.as_str(), survey));
        }
    }
    found
}

fn modules_of(survey: &Survey) -> impl Iterator<Item = &str> {
    let modules = survey.constants.iter().filter(|(_, kind)| **kind == ConstantKind::Module);
    modules.map(|(path, _)| path.as_str())
}
