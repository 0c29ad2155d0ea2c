//! Random classes of plain Ruby that call each other, and random edits of them.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;
use rigor_ruby_analysis::{Analysis, Settings, Source};

const CLASSES: usize = 6;
const METHODS: usize = 4;

/// Each class, by its number.
pub(super) type Project = BTreeMap<usize, Class>;

pub(super) struct Class {
    /// Lines above the methods.
    macros: Vec<String>,
    /// The statements of each method.
    methods: Vec<Vec<String>>,
}

fn value(rng: &mut Rng, depth: usize) -> String {
    let (class, method) = (rng.usize(..CLASSES), rng.usize(..METHODS));
    match rng.usize(..if depth == 0 { 8 } else { 17 }) {
        0 => "1".into(),
        1 => "\"é\"".into(),
        2 => "nil".into(),
        3 | 4 => "x".into(),
        5 => rng.choice(["@held", "@held", "@other", "@othre", "other", "EXTRA"]).unwrap().into(),
        6 => "[]".into(),
        7 => format!("C{class}::LIMIT"),
        8 | 9 => format!("C{class}.new.m{method}({})", value(rng, depth - 1)),
        10 => format!("m{method}({})", value(rng, depth - 1)),
        11 => {
            format!("({} ? {} : {})", value(rng, 0), value(rng, depth - 1), value(rng, depth - 1))
        }
        12 => format!("[{}].map {{ |item| item.succ }}", value(rng, depth - 1)),
        13 => format!("{}.m{method}(1)", value(rng, depth - 1)),
        _ => format!(
            "{}.{}",
            value(rng, depth - 1),
            rng.choice(["upcase", "abs", "first", "upcaes", "to_s"]).unwrap()
        ),
    }
}

fn statement(rng: &mut Rng) -> String {
    let value = value(rng, 2);
    match rng.usize(..12) {
        0 => format!("@held = {value}"),
        1 => format!("@held << {value}"),
        2 => format!("x = {value}"),
        3 => format!("return {value} if rand > 0.5"),
        4 => format!("# a comment\n\n    {value}"),
        5 => format!("@other = {value}"),
        7 => format!("{value} #: untyped"),
        6 => rng.choice(["super", "yield x", "self.other = x"]).unwrap().into(),
        _ => value,
    }
}

fn class_macro(rng: &mut Rng) -> String {
    let (method, other) = (rng.usize(..METHODS), rng.usize(..METHODS));
    match rng.usize(..14) {
        0 => "attr_reader :other".into(),
        1 => "attr_accessor :other".into(),
        2 => format!("EXTRA = {}", value(rng, 0).replace('x', "1")),
        3 | 4 => format!("alias other m{method}"),
        5 => format!("private :m{method}"),
        6 => format!("alias m{other} m{method}"),
        7 => format!("def other(x = 1) = {}", value(rng, 1)),
        8 => format!("def m{method}(x, y) = y"),
        9 => "def self.new = 1".into(),
        10 => "def upcaes = 1".into(),
        11 => "def method_missing(*) = 1".into(),
        12 => "include Comparable".into(),
        _ => "def rand.upcaes = 1".into(),
    }
}

fn class(rng: &mut Rng) -> Class {
    let methods = (0..METHODS).map(|_| (0..rng.usize(1..3)).map(|_| statement(rng)).collect());
    Class { macros: Vec::new(), methods: methods.collect() }
}

fn source(number: usize, Class { macros, methods }: &Class) -> Source {
    let parent = if number % 3 == 2 { format!(" < C{}", number - 1) } else { String::new() };
    let mut text =
        format!("class C{number}{parent}\n  LIMIT = {number}\n  def initialize = @held = []\n");
    macros.iter().for_each(|line| writeln!(text, "  {line}").unwrap());
    for (position, statements) in methods.iter().enumerate() {
        writeln!(text, "  def m{position}(x)\n    {}\n  end", statements.join("\n    ")).unwrap();
    }
    Source { path: format!("c{number}.rb"), bytes: (text + "end\n").into_bytes().into() }
}

pub(super) fn project(rng: &mut Rng) -> Project {
    (0..CLASSES).map(|number| (number, class(rng))).collect()
}

pub(super) fn fresh(project: &Project, rng: &mut Rng) -> Analysis {
    let mut sources: Vec<_> =
        project.iter().map(|(number, class)| source(*number, class)).collect();
    rng.shuffle(&mut sources);
    Analysis::new(sources, &Settings::default(), &()).unwrap()
}

pub(super) fn edit(project: &mut Project, analysis: &Analysis, rng: &mut Rng) -> Analysis {
    let number = rng.usize(..CLASSES);
    if rng.usize(..20) == 0 && project.remove(&number).is_some() {
        return analysis.edited(Vec::new(), &[format!("c{number}.rb")], &()).unwrap();
    }
    let Class { macros, methods } = project.entry(number).or_insert_with(|| class(rng));
    let method = rng.usize(..methods.len());
    let at = rng.usize(..methods[method].len());
    match rng.usize(..30) {
        20..=22 if !macros.is_empty() => _ = macros.remove(rng.usize(..macros.len())),
        20.. => macros.push(class_macro(rng)),
        0 if methods.len() > 1 => _ = methods.pop(),
        1 => methods.push(vec![statement(rng)]),
        2 => methods[method][at].push_str(" +* "),
        3..=5 if methods[method].len() > 1 => _ = methods[method].remove(at),
        6..=8 => methods[method].insert(at, statement(rng)),
        _ => methods[method][at] = statement(rng),
    }
    analysis.edited(vec![source(number, &project[&number])], &[], &()).unwrap()
}
