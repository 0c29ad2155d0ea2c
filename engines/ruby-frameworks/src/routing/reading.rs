//! Finding the files that have routes, and reading them.

use rigor_ruby_index::{Builder, FileId};
use rigor_ruby_inflector::Inflector;
use rigor_ruby_routes::{File, Inflect, Reading, draws_routes, is_routes_file};
use rigor_ruby_syntax::name;

struct Inflections<'a>(&'a Inflector);

/// The routes, and the files into which their places are indices. With no routes there are no files.
pub(super) fn read(builder: &mut Builder<'_>, inflector: &Inflector) -> (Reading, Vec<FileId>) {
    let (files, mut ids) = (builder.files(), Vec::new());
    let callers = builder.files_calling(name!("routes"));
    for (id, file) in files.iter() {
        let has_routes = is_routes_file(&file.path)
            || callers.iter().any(|it| it.0 == id) && draws_routes(&file.syntax);
        ids.extend((has_routes && !builder.hierarchy().is_test(id)).then_some(id));
    }
    if ids.is_empty() {
        return (Reading::default(), ids);
    }
    let settings = ["config/application.rb", "config/initializers/active_admin.rb"];
    for id in settings.iter().filter_map(|it| files.find(it)) {
        ids.extend((!ids.contains(&id)).then_some(id));
    }
    let read = |ids: &[FileId]| {
        let sources = ids
            .iter()
            .map(|&id| files.get(id))
            .map(|it| File { path: &it.path, source: &it.syntax });
        rigor_ruby_routes::read(&sources.collect::<Vec<_>>(), &Inflections(inflector))
    };
    let mut reading = read(&ids);
    let wanted: Vec<_> = reading
        .wanted_constants
        .iter()
        .map(|it| format!("/{}.rb", inflector.underscore(it.trim_start_matches("::"))))
        .collect();
    let defining = files
        .iter()
        .filter(|(id, file)| wanted.iter().any(|it| file.path.ends_with(it)) && !ids.contains(id));
    let defining: Vec<_> = defining.map(|(id, _)| id).collect();
    if !defining.is_empty() {
        ids.extend(defining);
        reading = read(&ids);
    }
    ids.iter().for_each(|&id| builder.watch(files.get(id)));
    (reading, ids)
}

impl Inflect for Inflections<'_> {
    fn pluralize(&self, word: &str) -> String {
        self.0.pluralize(word)
    }

    fn singularize(&self, word: &str) -> String {
        self.0.singularize(word)
    }

    fn underscore(&self, constant: &str) -> String {
        self.0.underscore(constant)
    }
}
