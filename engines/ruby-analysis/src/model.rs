//! All that the engine knows of a project, for rules and queries to read.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rigor_ruby_frameworks::{DIALECT, Frameworks, Rails};
use rigor_ruby_index::{
    BodyRef, Dependencies, FileId, Files, Hierarchy, Index, RubyFile, Settings, Source, Usage,
    World,
};
use rigor_ruby_infer::{
    Cancelled, Context, EditScope, Facts, History, Observer, Problem, Reach, Solution,
};
use rigor_ruby_syntax::{Body, Name};
use rigor_ruby_types::Type;
use rustc_hash::FxHashMap;

pub(crate) struct Model {
    pub(crate) settings: Settings,
    pub(crate) files: Files,
    pub(crate) frameworks: Arc<Frameworks>,
    pub(crate) index: Arc<Index>,
    pub(crate) solution: Solution,
    /// The words of the code under test, and those of the tests.
    pub(crate) usage: Usage,
    pub(crate) test_usage: Usage,
    missing_methods: OnceLock<FxHashMap<Name, Vec<Type>>>,
}

impl Model {
    pub(crate) fn new(
        sources: Vec<Source>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let (mut files, mut usage) =
            (Files::new(settings.installed.clone()), <[Usage; 2]>::default());
        for file in read(sources, settings, observer)? {
            usage[usize::from(settings.is_test(&file.path))].add(&file.vocabulary);
            files.write(file);
        }
        Self::solved(files, usage, settings, None, observer)
    }

    pub(crate) fn edited(
        &self,
        written: Vec<Source>,
        removed: &[String],
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let (mut files, mut usage) =
            (self.files.clone(), [self.usage.clone(), self.test_usage.clone()]);
        let mut touched = files.remove(removed);
        touched
            .extend(read(written, &self.settings, observer)?.into_iter().map(|it| files.write(it)));
        let mut scope = EditScope::default();
        for &id in &touched {
            let (old, new) = (self.files.own(id), files.own(id));
            let part = |file: &RubyFile| usize::from(self.settings.is_test(&file.path));
            old.inspect(|old| usage[part(old)].remove(&old.vocabulary));
            new.inspect(|new| usage[part(new)].add(&new.vocabulary));
            scope.add(&self.index, id, old, new);
        }
        Self::solved(files, usage, &self.settings, Some((self, scope, &touched)), observer)
    }

    fn solved(
        files: Files,
        [usage, test_usage]: [Usage; 2],
        settings: &Settings,
        earlier: Option<(&Self, EditScope, &[FileId])>,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let (frameworks, index) = tracing::info_span!("index").in_scope(|| {
            let kept =
                earlier.as_ref().and_then(|(Self { frameworks, index, .. }, scope, edited)| {
                    let index = match scope.reach {
                        Reach::Nothing => index.clone(),
                        Reach::Variables => Arc::new(index.with_variables_of(&files)),
                        Reach::Definitions => Arc::new(index.with_methods_of(&files, edited)?),
                        Reach::Hierarchy | Reach::World => return None,
                    };
                    Some((frameworks.clone(), index))
                });
            kept.unwrap_or_else(|| {
                index(&files, settings, earlier.as_ref().map(|it| &*it.0.index.world))
            })
        });
        let _span = tracing::info_span!("infer").entered();
        let history = if settings.is_single_use { History::Dropped } else { History::Kept };
        let earlier =
            earlier.filter(|it| history == History::Kept && it.0.frameworks.act_like(&frameworks));
        let earlier =
            earlier.and_then(|(Self { solution, index: old, .. }, scope, _)| match scope.reach {
                Reach::Nothing => Some((solution, scope)),
                _ => Some((solution, solution.scope_with(scope, &files, old, &index)?)),
            });
        let earlier = earlier.as_ref().map(|(solution, scope)| (*solution, scope));
        Ok(Self {
            settings: settings.clone(),
            solution: Solution::new(
                &index,
                &files,
                frameworks.call_hooks(),
                earlier,
                history,
                observer,
            )?,
            files,
            frameworks,
            index,
            usage,
            test_usage,
            missing_methods: OnceLock::new(),
        })
    }

    /// For inferring a body once more, to look at its types. Use it [`on_workers`].
    pub(crate) fn context(&self) -> Context<'_> {
        Context::new(&self.index, &self.files, self.frameworks.call_hooks(), self.facts())
    }

    pub(crate) fn facts(&self) -> &Facts {
        self.solution.facts()
    }

    /// The bodies that pass `test` in the files that are `wanted`, in order. It uses every core.
    pub(crate) fn bodies_where(
        &self,
        wanted: impl Fn(&RubyFile) -> bool + Sync,
        test: impl Fn(BodyRef, &Body) -> bool + Sync,
    ) -> Vec<(BodyRef, &Body)> {
        let files = self.files.ids().par_iter().filter(|&&id| wanted(self.files.get(id)));
        files
            .flat_map_iter(|&id| self.files.bodies(id).filter(|&(at, body)| test(at, body)))
            .collect()
    }

    /// For each call of this name that finds no method on a known receiver, what was searched.
    pub(crate) fn receivers_lacking(&self, name: Name) -> &[Type] {
        let all = self.missing_methods.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            let files = self.files.ids().iter().filter(|&&file| !self.index.is_test(file));
            for finding in files.flat_map(|&file| self.solution.findings_in(file)) {
                if let Problem::MissingMethod(call) = &finding.problem
                    && !call.receiver.is_dynamic()
                {
                    all.entry(call.name).or_default().push(call.searched);
                }
            }
            all
        });
        all.get(&name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn rails(&self) -> Option<Rails> {
        self.frameworks.project.rails
    }
}

/// Parses the sources, and sorts them by path. Of two with one path, the last counts.
fn read(
    mut sources: Vec<Source>,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Vec<RubyFile>, Cancelled> {
    let _span = tracing::info_span!("read", files = sources.len()).entered();
    sources.reverse();
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    sources.dedup_by(|a, b| a.path == b.path);
    let read = |source| match observer.cancelled() {
        true => Err(Cancelled),
        false => Ok(RubyFile::read(source, settings.target_ruby, DIALECT)),
    };
    sources.into_par_iter().with_max_len(1).map(read).collect()
}

fn index(
    files: &Files,
    settings: &Settings,
    earlier: Option<&World>,
) -> (Arc<Frameworks>, Arc<Index>) {
    let mut dependencies = Dependencies::of(files, settings);
    let frameworks = Frameworks::detect(&mut dependencies);
    let world = Arc::new(World::new(dependencies, earlier));
    let hierarchy = Hierarchy::new(files, &world, &|builder| frameworks.expand(builder));
    (Arc::new(frameworks), Arc::new(Index::new(hierarchy, files)))
}
