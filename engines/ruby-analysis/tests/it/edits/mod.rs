//! An edited analysis equals a fresh one, and costs only what the edit reaches.

mod application;
mod classes;

use std::collections::BTreeSet;
use std::ops::Range;
use std::process::Command;
use std::sync::Arc;

use application::Application;
use fastrand::Rng;
use rigor_ruby_analysis::{Analysis, Settings, Source};

/// Every diagnostic and every line's type.
fn answers(analysis: &Analysis) -> String {
    let of_file = |path| {
        let file = analysis.file(path).unwrap();
        format!("{path}: {:?}\n{path}: {:?}\n", file.line_types(), file.diagnostics())
    };
    analysis.paths().map(of_file).collect()
}

/// Edits random classes many times, and shows each state to `look`, warm and cold.
fn random_history(seed: u64, mut look: impl FnMut(&Analysis, Analysis)) {
    let mut rng = Rng::with_seed(seed);
    let mut project = classes::project(&mut rng);
    let mut warm = classes::fresh(&project, &mut rng);
    for _ in 0..25 {
        warm = classes::edit(&mut project, &warm, &mut rng);
        look(&warm, classes::fresh(&project, &mut rng));
    }
}

/// `SEEDS=1000` makes a longer search.
fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_same_answers(warm: &Analysis, cold: &Analysis, seed: u64) -> String {
    let (answer, expected) = (answers(warm), answers(cold));
    if let Some((warm, right)) = answer.lines().zip(expected.lines()).find(|it| it.0 != it.1) {
        let show = |(path, bytes): (_, &Arc<[u8]>)| {
            format!("# {path}\n{}", String::from_utf8_lossy(bytes))
        };
        let project: String = cold.sources().map(show).collect();
        panic!("{project}\nseed {seed}\nwarm: {warm}\ncold: {right}");
    }
    assert_eq!(answer, expected, "seed {seed}");
    answer
}

#[test]
fn warm_equals_cold_after_random_edits() {
    let (mut warm_runs, mut cold_runs, mut with_findings) = (0, 0, 0);
    for seed in seeds(12) {
        random_history(seed, |warm, cold| {
            let answer = assert_same_answers(warm, &cold, seed);
            with_findings += usize::from(answer.contains("call.undefined-method"));
            warm_runs += warm.bodies_inferred();
            cold_runs += cold.bodies_inferred();
        });
    }
    assert!(with_findings > 50, "only {with_findings} states had a finding to compare");
    assert!(warm_runs * 2 < cold_runs, "{warm_runs} bodies inferred warm, {cold_runs} cold");
}

#[test]
fn warm_equals_cold_after_random_edits_of_a_rails_application() {
    let (mut warm_runs, mut cold_runs, mut rules) = (0, 0, BTreeSet::new());
    for seed in seeds(4) {
        let mut rng = Rng::with_seed(seed);
        let mut application = Application::new(&mut rng);
        let fresh = |it: &Application| Analysis::new(it.sources(), &it.settings, &()).unwrap();
        let mut warm = fresh(&application);
        for _ in 0..10 {
            // A cold start with Rails takes long, and what an edit leaves stale mostly stays so.
            for _ in 0..3 {
                warm = application.edit(&warm, &mut rng);
            }
            let cold = fresh(&application);
            assert_same_answers(&warm, &cold, seed);
            let found = cold.paths().flat_map(|path| cold.file(path).unwrap().diagnostics());
            rules.extend(found.map(|it| it.rule.expect("the generated Ruby parses").id()));
            warm_runs += warm.bodies_inferred();
            cold_runs += cold.bodies_inferred();
        }
    }
    assert!(rules.len() >= 8, "only {rules:?} had findings to compare");
    assert!(warm_runs * 2 < cold_runs, "{warm_runs} bodies inferred warm, {cold_runs} cold");
}

#[test]
fn a_single_use_equals_an_analysis_that_is_kept() {
    for seed in seeds(3) {
        let application = Application::new(&mut Rng::with_seed(seed));
        let [once, kept] = [true, false].map(|is_single_use| {
            let settings = Settings { is_single_use, ..application.settings.clone() };
            Analysis::new(application.sources(), &settings, &()).unwrap()
        });
        assert_same_answers(&once, &kept, seed);
        assert_eq!(once.bodies_inferred(), kept.bodies_inferred());
    }
}

#[test]
fn a_new_subclass_reaches_the_calls_that_its_mixins_answer() {
    let source =
        |path: &str, text: &str| Source { path: path.into(), bytes: text.as_bytes().into() };
    let base = source(
        "cart.rb",
        "module Taxed\n  def tax = 1\nend\nclass Cart\n  def total = tax.upcase\nend\nclass Box < Cart\nend\n",
    );
    let heir = source("gift.rb", "class Gift < Cart\n  include Taxed\nend\n");
    let fresh = |sources| Analysis::new(sources, &Settings::default(), &()).unwrap();
    let (before, after) = (fresh(vec![base.clone()]), fresh(vec![base, heir.clone()]));
    assert_ne!(
        before.file("cart.rb").unwrap().diagnostics(),
        after.file("cart.rb").unwrap().diagnostics()
    );
    assert_same_answers(&before.edited(vec![heir], &[], &()).unwrap(), &after, 0);
    assert_same_answers(&after.edited(Vec::new(), &["gift.rb".into()], &()).unwrap(), &before, 0);
}

#[test]
fn the_order_of_a_hosts_mixins_reaches_the_calls_in_each() {
    let source =
        |path: &str, text: &str| Source { path: path.into(), bytes: text.as_bytes().into() };
    let module = source("m.rb", "module Listed\n  def to_a = 1\n  def head = to_a.first\nend\n");
    let host = |[first, second]: [&str; 2]| {
        source(
            "a.rb",
            &format!("class Cart\n  include {first}\n  include {second}\nend\nCart.new.head\n"),
        )
    };
    let fresh =
        |host| Analysis::new(vec![module.clone(), host], &Settings::default(), &()).unwrap();
    let (before, swapped) = (fresh(host(["Enumerable", "Listed"])), host(["Listed", "Enumerable"]));
    let after = before.edited(vec![swapped.clone()], &[], &()).unwrap();
    assert_same_answers(&after, &fresh(swapped), 0);
    assert_eq!([before, after].map(|it| it.file("m.rb").unwrap().diagnostics().len()), [1, 0]);
}

#[test]
fn an_edit_reaches_what_only_a_framework_ties_to_it() {
    const FILES: [(&str, &str); 6] = [
        ("config/application.rb", "require \"rails\"\nmodule Paged\n  LIMIT = 1\nend\n"),
        ("config/routes.rb", "Rails.application.routes.draw { resources :books }\n"),
        ("lib/more_routes.rb", "Rails.application.routes.tap { resources :authors }\n"),
        (
            "app/controllers/books_controller.rb",
            "class BooksController < ActionController::Base\nend\n",
        ),
        (
            "app/views/books/index.html.erb",
            "<%= render \"cover\", n: LIMIT %>\n<%= authors_path %>\n",
        ),
        ("app/views/books/_cover.html.erb", "<%# Locals: () %>\n"),
    ];
    let settings = Settings::default();
    let fresh = |sources: &[Source]| Analysis::new(sources.into(), &settings, &()).unwrap();
    let sources =
        FILES.map(|(path, text)| Source { path: path.into(), bytes: text.as_bytes().into() });
    let before = fresh(&sources);
    for (file, old, new) in
        [(2, "tap", "draw"), (3, "end", "helper Paged\nend"), (5, "Locals", "locals")]
    {
        let mut sources = sources.clone();
        sources[file].bytes = FILES[file].1.replace(old, new).as_bytes().into();
        let warm = before.edited(vec![sources[file].clone()], &[], &()).unwrap();
        assert_eq!(answers(&warm), answers(&fresh(&sources)), "{new}");
        let of_view = |it: &Analysis| it.file(FILES[4].0).unwrap().diagnostics();
        assert_ne!(of_view(&warm), of_view(&before), "{new}");
    }
}

#[test]
fn a_symbol_passed_as_a_block_counts_as_a_call_that_a_framework_watches() {
    let source =
        |path: &str, text: &str| Source { path: path.into(), bytes: text.as_bytes().into() };
    let tool = |symbol| source("lib/tool.rb", &format!("def roots(all) = all.map(&:{symbol})\n"));
    let fresh = |tool| {
        let sources = vec![
            source("config/application.rb", "require \"rails\"\n"),
            source("app/views/books/index.html.erb", "<%= render \"books/cover\" %>\n"),
            source("app/views/themes/books/_cover.html.erb", ""),
            tool,
        ];
        Analysis::new(sources, &Settings::default(), &()).unwrap()
    };
    let before = fresh(tool("name"));
    let after = before.edited(vec![tool("view_paths")], &[], &()).unwrap();
    assert_same_answers(&after, &fresh(tool("view_paths")), 0);
    let of_view = |it: Analysis| it.file("app/views/books/index.html.erb").unwrap().diagnostics();
    assert_eq!([before, after].map(|it| of_view(it).len()), [1, 0]);
}

#[test]
fn a_new_mixin_reaches_the_subclasses_in_tests() {
    let source =
        |path: &str, text: &str| Source { path: path.into(), bytes: text.as_bytes().into() };
    let cart = |line| {
        source("cart.rb", &format!("module Taxed\n  def tax = 1\nend\nclass Cart\n{line}\nend\n"))
    };
    let test = source("test/cart.rb", "class FakeCart < Cart\nend\nFakeCart.new.tax\n");
    let settings = Settings { test_paths: vec!["test".into()], ..Settings::default() };
    let before = Analysis::new(vec![cart(""), test], &settings, &()).unwrap();
    let after = before.edited(vec![cart("include Taxed")], &[], &()).unwrap();
    assert_eq!(
        [before, after].map(|it| it.file("test/cart.rb").unwrap().diagnostics().len()),
        [1, 0]
    );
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
