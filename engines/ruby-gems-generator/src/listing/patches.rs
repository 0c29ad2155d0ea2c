//! The names that a gem may give to classes that are not its own.

use std::collections::BTreeSet;

use super::ownership::Ownership;
use crate::built_in;
use crate::survey::{
    ConstantKind, Host, Members, Mixin, Names, Reference, Survey, Surveys, is_within,
};

/// What the gem defines on other classes, and all that the modules it mixes into them bring.
pub(super) fn of(gem: &str, surveys: &Surveys, ownership: &Ownership) -> Names {
    let mut search = Search::new(gem, surveys);
    let survey = search.survey;
    for (host, members) in &survey.members {
        let names = members.shared.iter().chain(&members.singleton);
        match declared_path(host, survey) {
            // A newer release of one of Ruby's libraries adds to the classes that Rigor knows.
            Some(path) if built_in::is_class(path) && ownership.is_named_after(gem, path) => {
                let new =
                    names.filter(|it| !it.starts_with('@') && !built_in::has_method(path, it));
                search.names.extend(new.cloned());
                search.mix_in_all(members, |it| !built_in::is_class(it));
            }
            Some(path) if !built_in::is_class(path) && !ownership.is_of_another(gem, path) => {}
            _ => {
                search.names.extend(names.cloned());
                search.mix_in_all(members, |_| true);
                // An unknown module for an unknown class is the user's, in a general library.
                if *host != Host::Unknown && members.mixins.contains(&Mixin::Unknown) {
                    modules_of(survey).for_each(|path| search.mix_in(path));
                }
            }
        }
    }
    search.names
}

/// What a class gains by mixing in one of the gem's modules, which may include those of others.
pub(super) fn of_own_modules(gem: &str, surveys: &Surveys) -> Names {
    let mut search = Search::new(gem, surveys);
    modules_of(search.survey).filter(|it| !built_in::is_class(it)).for_each(|it| search.mix_in(it));
    search.names
}

struct Search<'a> {
    survey: &'a Survey,
    /// The gem and its dependencies, whose modules it may mix in.
    visible: Vec<&'a Survey>,
    mixed_in: BTreeSet<String>,
    names: Names,
}

impl<'a> Search<'a> {
    fn new(gem: &str, surveys: &'a Surveys) -> Self {
        let (survey, visible) = (&surveys[gem], with_dependencies(gem, surveys));
        Self { survey, visible, mixed_in: BTreeSet::new(), names: Names::new() }
    }

    fn mix_in_all(&mut self, members: &'a Members, is_wanted: fn(&str) -> bool) {
        let modules: Vec<_> = members.mixins.iter().flat_map(|it| self.modules(it)).collect();
        modules.into_iter().filter(|it| is_wanted(it)).for_each(|it| self.mix_in(it));
    }

    fn mix_in(&mut self, path: &str) {
        if !self.mixed_in.insert(path.to_owned()) {
            return;
        }
        self.names.extend(built_in::module_methods(path).map(str::to_owned));
        for survey in self.visible.clone() {
            if let Some(members) = survey.members.get(&Host::Declared(path.to_owned())) {
                self.names.extend(members.shared.iter().cloned());
                self.mix_in_all(members, |_| true);
            }
            // A concern extends its host with this module unasked.
            let class_methods = format!("{path}::ClassMethods");
            if survey.constants.contains_key(&class_methods) {
                self.mix_in(&class_methods);
            }
        }
        for (host, members) in &self.survey.members {
            if matches!(host, Host::Mentioned(_)) && declared_path(host, self.survey) == Some(path)
            {
                self.names.extend(members.shared.iter().cloned());
                self.mix_in_all(members, |_| true);
            }
        }
    }

    /// The modules that a mixin may be.
    fn modules(&self, mixin: &'a Mixin) -> Vec<&'a str> {
        let all = || self.visible.iter().flat_map(|it| modules_of(it));
        match mixin {
            Mixin::Named(reference) => match self.resolve(reference) {
                Some(path) => {
                    all().filter(|it| *it == path).take(1).chain(built_in_only(path)).collect()
                }
                // It may be found through an ancestor.
                None => {
                    let ending = format!("::{}", reference.0.last().map_or("", String::as_str));
                    modules_of(self.survey).filter(|it| it.ends_with(&ending)).collect()
                }
            },
            Mixin::Within(reference) => {
                let namespace = self.resolve(reference);
                all().filter(|it| namespace.is_some_and(|outer| is_within(it, outer))).collect()
            }
            Mixin::Unknown => Vec::new(),
        }
    }

    fn resolve(&self, reference: &'a Reference) -> Option<&'a str> {
        let is_declared =
            |path: &str| self.visible.iter().any(|it| it.constants.contains_key(path));
        reference.0.iter().map(String::as_str).find(|it| is_declared(it) || built_in::is_class(it))
    }
}

fn built_in_only(path: &str) -> Option<&str> {
    built_in::is_class(path).then_some(path)
}

/// The full path of a host that the gem opens.
fn declared_path<'a>(host: &'a Host, survey: &Survey) -> Option<&'a str> {
    match host {
        Host::Declared(path) => Some(path),
        Host::Mentioned(it) => {
            it.0.iter().find(|it| survey.constants.contains_key(*it)).map(|it| &**it)
        }
        Host::Framework | Host::Unknown => None,
    }
}

fn modules_of(survey: &Survey) -> impl Iterator<Item = &str> {
    let modules = survey.constants.iter().filter(|(_, kind)| **kind == ConstantKind::Module);
    modules.map(|(path, _)| path.as_str())
}

fn with_dependencies<'a>(gem: &str, surveys: &'a Surveys) -> Vec<&'a Survey> {
    let (mut seen, mut pending, mut found) = (BTreeSet::new(), vec![gem], Vec::new());
    while let Some(gem) = pending.pop() {
        if let Some(survey) = surveys.get(gem).filter(|_| seen.insert(gem)) {
            pending.extend(survey.dependencies.iter().map(String::as_str));
            found.push(survey);
        }
    }
    found
}
