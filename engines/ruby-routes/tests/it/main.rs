//! Tests of the public interface.

mod doubts;
mod rails;
mod ruby;

use std::thread;

use rigor_ruby_inflector::Inflector;
use rigor_ruby_routes::{File, Inflect, Reading, Route, Target};
use rigor_ruby_syntax::{STACK_BYTES, parse};

struct English(Inflector);

impl Inflect for English {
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

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// Reads files, each given as its path and its text.
fn read_files(files: &[(&str, &str)]) -> Reading {
    on_large_stack(|| {
        let sources: Vec<_> =
            files.iter().map(|(_, text)| parse(text.as_bytes().into(), (4, 0))).collect();
        let inflector =
            English(sources.iter().flat_map(rigor_ruby_inflector::inflections).collect());
        let files = files.iter().zip(&sources).map(|(&(path, _), source)| File { path, source });
        rigor_ruby_routes::read(&files.collect::<Vec<_>>(), &inflector)
    })
}

fn drawing(routes: &str) -> String {
    format!("Rails.application.routes.draw do\n{routes}\nend\n")
}

fn read(routes: &str) -> Reading {
    read_files(&[("config/routes.rb", &drawing(routes))])
}

/// The names of the routes, with `?` after a conditional one, and then the doubts' patterns.
fn names(Reading { routes, .. }: &Reading) -> String {
    let name =
        |route: &Route| Some(route.name.clone()? + if route.is_conditional { "?" } else { "" });
    let doubts = routes.doubts.iter().map(|doubt| doubt.names.to_string());
    routes.routes.iter().filter_map(name).chain(doubts).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(routes: &str, expected: &str) {
    assert_eq!(names(&read(routes)), expected);
}

/// A route's name, verbs, path, target and required parts, with `-` for each that it lacks.
fn row(route: &Route) -> String {
    let text = |text: &Option<String>| text.clone().unwrap_or_default();
    let target = match &route.target {
        Target::Action { controller, action } => format!("{}#{}", text(controller), text(action)),
        Target::Mount(_) | Target::Other => String::new(),
    };
    [text(&route.name), route.verbs.join("|"), text(&route.path), target, route.required.join(",")]
        .map(|column| if column.is_empty() { "-".into() } else { column })
        .join(" ")
}

fn rows(reading: &Reading) -> Vec<String> {
    reading.routes.routes.iter().map(row).collect()
}
