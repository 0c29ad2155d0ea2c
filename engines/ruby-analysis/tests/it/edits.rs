//! An edited analysis equals a fresh one, and costs only what the edit reaches.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use rigor_ruby_analysis::{Analysis, Settings, Source};

const CLASSES: usize = 6;
const METHODS: usize = 4;

/// Each class, by its number.
type Project = BTreeMap<usize, Class>;

struct Class {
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

fn fresh(project: &Project, rng: &mut Rng) -> Analysis {
    let mut sources: Vec<_> =
        project.iter().map(|(number, class)| source(*number, class)).collect();
    rng.shuffle(&mut sources);
    Analysis::new(sources, &Settings::default(), &()).unwrap()
}

fn edit(project: &mut Project, analysis: &Analysis, rng: &mut Rng) -> Analysis {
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

/// Every diagnostic and every line's type.
fn answers(analysis: &Analysis) -> String {
    let of_file = |path| {
        let file = analysis.file(path).unwrap();
        format!("{path}\n{:#?}\n{:?}\n", file.diagnostics(), file.line_types())
    };
    analysis.paths().map(of_file).collect()
}

/// Edits a random project many times, and shows each state to `look`.
fn random_history(seed: u64, mut look: impl FnMut(&Analysis, Analysis)) {
    let mut rng = Rng::with_seed(seed);
    let mut project: Project = (0..CLASSES).map(|number| (number, class(&mut rng))).collect();
    let mut warm = fresh(&project, &mut rng);
    for _ in 0..25 {
        warm = edit(&mut project, &warm, &mut rng);
        look(&warm, fresh(&project, &mut rng));
    }
}

#[test]
fn warm_equals_cold_after_random_edits() {
    let (mut warm_runs, mut cold_runs, mut with_findings) = (0, 0, 0);
    for seed in 0..12 {
        random_history(seed, |warm, cold| {
            let answer = answers(warm);
            assert_eq!(answer, answers(&cold), "seed {seed}");
            with_findings += usize::from(answer.contains("call.undefined-method"));
            warm_runs += warm.bodies_inferred();
            cold_runs += cold.bodies_inferred();
        });
    }
    assert!(with_findings > 50, "only {with_findings} states had a finding to compare");
    assert!(warm_runs * 2 < cold_runs, "{warm_runs} bodies inferred warm, {cold_runs} cold");
}

#[test]
fn thread_count_changes_nothing() {
    const MARK: &str = "answers:";
    if std::env::var_os("PRINT_ANSWERS").is_some() {
        return random_history(99, |warm, _| println!("{MARK}{:?}", answers(warm)));
    }
    let with_threads = |threads: &str| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args(["edits::thread_count_changes_nothing", "--exact", "--nocapture"]);
        let output =
            test.env("PRINT_ANSWERS", "1").env("RAYON_NUM_THREADS", threads).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        text.lines()
            .filter_map(|line| Some(line.split_once(MARK)?.1.to_owned()))
            .collect::<Vec<_>>()
    };
    let alone = with_threads("1");
    assert_eq!(alone.len(), 25);
    assert_eq!(alone, with_threads("7"));
}

fn chain(first: &str) -> Vec<Source> {
    let file =
        |path: &str, text: String| Source { path: path.into(), bytes: text.as_bytes().into() };
    vec![
        file(
            "a.rb",
            format!(
                "module A\n  def self.before = 1\n  def self.value\n    {first}\n  end\n  def self.after = 2\nend\n"
            ),
        ),
        file(
            "b.rb",
            "module B\n  def self.shout = A.value.upcase\n  def self.other = 3\nend\n".into(),
        ),
    ]
}

#[test]
fn an_edit_reaches_only_what_depends_on_it() {
    let cold = Analysis::new(chain("ARGV.join"), &Settings::default(), &()).unwrap();
    let edit = |text| cold.edited(vec![chain(text).swap_remove(0)], &[], &()).unwrap();

    // The method, and the class body and file around it; the last two read no fact that changes.
    let same_type = edit("ARGV.join(\",\")");
    assert_eq!(same_type.bodies_inferred(), 3);
    assert!(same_type.file("b.rb").unwrap().diagnostics().is_empty());

    let other_type = edit("ARGV.size");
    assert_eq!(other_type.bodies_inferred(), 4);
    assert_eq!(
        other_type.file("b.rb").unwrap().diagnostics()[0].message,
        "undefined method `upcase` for Integer"
    );
    assert!(cold.file("b.rb").unwrap().diagnostics().is_empty(), "the earlier analysis stands");
}

#[test]
fn a_new_definition_reaches_only_what_asked_for_it() {
    let cold = Analysis::new(chain("ARGV.join"), &Settings::default(), &()).unwrap();
    let edit = |text| cold.edited(vec![chain(text).swap_remove(0)], &[], &()).unwrap();
    assert_eq!(edit("@seen = true; ARGV.join").bodies_inferred(), 3);

    // Its caller is inferred again, though the method's result is the same.
    let mut hidden = chain("ARGV.join");
    let text = String::from_utf8_lossy(&hidden[0].bytes) + "A.private_class_method :value\n";
    hidden[0].bytes = text.as_bytes().into();
    let hidden = cold.edited(hidden, &[], &()).unwrap();
    assert!(hidden.bodies_inferred() < cold.bodies_inferred() / 2);
    assert_eq!(hidden.file("b.rb").unwrap().diagnostics()[0].method.as_deref(), Some("value"));
}

#[test]
fn a_syntax_error_is_not_blamed_on_other_files() {
    const WHOLE: &str = "module Loud\n  def shout = 1\nend\nclass Base\n  def size = 1\nend\n\
        class Box < Base\n  def first(a, b)\n    \"abc\".size\n  end\n  include Loud\n  LIMIT = 1\n  \
        attr_accessor :label\n  def size(unit) = 2\n  def self.build = new\nend\nclass Lid\nend\n";
    const USER: &str = "box = Box.new\nbox.first(1, 2).abs\nbox.size(:cm)\nbox.label = box.shout\n\
        Box.build\np Box::LIMIT, Lid.new\n1.upcase\n";
    for (right, wrong) in [
        ("", ""),
        ("abc\"", "abc"),
        ("(a, b)", "(a,"),
        ("size\n  end", "size"),
        ("\"abc", "[\"abc"),
    ] {
        let sources = [("box.rb", &*WHOLE.replacen(right, wrong, 1)), ("user.rb", USER)]
            .map(|(path, text)| Source { path: path.into(), bytes: text.as_bytes().into() });
        let analysis = Analysis::new(sources.into(), &Settings::default(), &()).unwrap();
        assert_eq!(analysis.file("box.rb").unwrap().syntax_error().is_some(), right != wrong);
        let found = analysis.file("user.rb").unwrap().diagnostics();
        let messages: Vec<_> = found.iter().map(|it| &it.message).collect();
        assert_eq!(messages, ["undefined method `upcase` for Integer"], "{wrong}");
    }
}
