//! Tests of the public interface.

use std::{env, fs};

use rigor_ruby_inflector::{Inflector, inflections};

fn inflector_of(source: &str) -> Inflector {
    let file = rigor_ruby_syntax::parse(source.as_bytes().into(), (4, 0));
    assert_eq!(*file.errors, []);
    inflections(&file).into_iter().collect()
}

fn declaring(calls: &str) -> Inflector {
    inflector_of(&format!("ActiveSupport::Inflector.inflections(:en) do |inflect|\n{calls}\nend"))
}

/// Each of the pairs, written `one:many`, leads both ways.
#[track_caller]
fn check(inflector: &Inflector, pairs: &str) {
    for (one, many) in pairs.split_whitespace().map(|pair| pair.split_once(':').unwrap()) {
        assert_eq!(inflector.pluralize(one), many);
        assert_eq!(inflector.singularize(many), one);
    }
}

#[test]
fn the_default_rules() {
    check(
        &Inflector::default(),
        ": user:users category:categories day:days status:statuses box:boxes ox:oxen half:halves \
         Person:People sales_person:sales_people medium:media news:news fish:fish \
         gold_fish:gold_fishes café:cafés",
    );
}

#[test]
fn later_rules_win() {
    let inflector = declaring(
        r#"inflect.irregular "cow", "kine"
           inflect.irregular "fish", "fishies"
           inflect.uncountable %w[staff], "Moose"
           inflect.plural(/^(cact)us$/i, '\1i')
           inflect.singular(/^(cact)i\Z/i, '\1us')
           inflect.plural "quota", "quotas"
           inflect.singular "quotas", "quota""#,
    );
    check(&inflector, "Cow:Kine fish:fishies staff:staff moose:moose Cactus:Cacti quota:quotas");
    assert!(inflector.is_exact());
    assert_eq!(declaring("inflect.clear :plurals").pluralize("user"), "user");
}

#[test]
fn cases_follow_the_acronyms() {
    let inflector = declaring("%w[API SQLite].each { |word| inflect.acronym word }");
    for (snake, camel) in [("api/sqlite_key", "API::SQLiteKey"), ("rapid_s3_api", "RapidS3API")] {
        assert_eq!(inflector.camelize(snake), camel);
        assert_eq!(inflector.underscore(camel), snake);
    }
    assert_eq!(Inflector::default().underscore("HTMLPage::Über"), "html_page/über");
}

#[test]
fn only_english_counts() {
    let inflector = inflector_of(
        "ActiveSupport::Inflector.inflections(:es) { it.irregular 'el', 'los' }
         ActiveSupport::Inflector.inflections.uncountable 'staff'",
    );
    check(&inflector, "el:els staff:staff");
}

#[test]
fn a_rule_that_cannot_be_read_is_admitted() {
    for call in ["inflect.acronym WORD", "inflect.plural(/a(?!b)/, 'c')", "inflect.plurals.pop"] {
        assert!(!declaring(call).is_exact(), "{call}");
    }
}

#[test]
#[ignore = "needs the answers of real Active Support, which .ci/checks/rails-readers gives it"]
fn agrees_with_active_support() {
    let folder = env::var("RIGOR_RAILS_ANSWERS").unwrap();
    let read = |name: &str| fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let own = inflector_of(&read("inflections.rb"));
    for (inflector, answers) in [(Inflector::default(), "words.tsv"), (own, "own-words.tsv")] {
        let answers = read(answers);
        assert!(answers.lines().count() > 1000);
        for line in answers.lines() {
            let word = line.split('\t').next().unwrap();
            let forms = [
                Inflector::pluralize,
                Inflector::singularize,
                Inflector::camelize,
                Inflector::underscore,
            ];
            let forms = forms.map(|form| form(&inflector, word)).join("\t");
            assert_eq!(format!("{word}\t{forms}"), line);
        }
    }
}
