//! The data files keep to their format, and say what is known of some gems.

use rigor_ruby_gems::{ListedGem, MACROS};

const SUPPLEMENT: &str = include_str!("../data/supplement.txt");

fn gem(name: &str) -> ListedGem {
    ListedGem::named(name).unwrap_or_else(|| panic!("{name} is not in the table"))
}

fn headings(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'))
}

#[test]
fn every_gem_can_be_found() {
    let names: Vec<_> = headings(include_str!("../data/gems.txt")).collect();
    assert!(names.len() >= 1_000);
    for name in names {
        assert_eq!(gem(name).name(), name);
    }
    assert!(ListedGem::named("no-such-gem").is_none());
}

#[test]
fn a_word_leads_to_just_the_gems_that_list_it() {
    let records = include_str!("../data/gems.txt").split("\n[").skip(1);
    let gems: Vec<_> = records.filter_map(|record| record.split_once(']')).collect();
    let last_word = gems.last().unwrap().1.split_whitespace().last().unwrap();
    for word in ["call", "paginate", "pagina", "io_like?", "no_gem_has_this", last_word] {
        let having = gems.iter().filter(|it| it.1.split_whitespace().any(|own| own == word));
        let expected: Vec<_> = having.map(|it| it.0).collect();
        assert_eq!(ListedGem::names_having(word).collect::<Vec<_>>(), expected, "{word}");
    }
}

/// A section for any other gem would pass it off as known in full.
#[test]
fn the_files_that_we_write_are_sorted_and_add_to_generated_gems() {
    let generated: Vec<_> = headings(include_str!("../data/gems.txt")).collect();
    for text in [SUPPLEMENT, MACROS] {
        assert!(headings(text).is_sorted_by(|a, b| a < b));
        let strangers: Vec<_> = headings(text).filter(|it| !generated.contains(it)).collect();
        assert_eq!(strangers, [""; 0]);
    }
}

#[test]
fn the_supplement_has_only_known_lists() {
    let lines = SUPPLEMENT.lines().filter(|line| line.starts_with(char::is_alphabetic));
    for title in lines.filter_map(|line| line.split(' ').next()) {
        let is_known =
            matches!(title, "constants" | "dependencies" | "methods" | "open_modules" | "traits");
        assert!(is_known || title.starts_with("patches:"), "{title} is not the title of a list");
    }
}

#[test]
fn a_require_leads_to_its_gem() {
    let provider = |feature| ListedGem::providing(feature).map(ListedGem::name);
    assert_eq!(provider("zip"), Some("rubyzip"));
    assert_eq!(provider("sidekiq/testing.rb"), Some("sidekiq"));
    assert_eq!(provider("rack/attack/throttle"), Some("rack-attack"));
    assert_eq!(provider("rack/no_such_middleware"), None);
    assert_eq!(provider("active_support/core_ext/no_such_file"), None);
}

#[test]
fn patches_are_told_from_a_gems_own_methods() {
    let patches = |name, patch| gem(name).patches_by_namespace().any(|it| it == patch);
    assert!(patches("turbo-rails", ("ActiveRecord", "broadcasts_to")));
    assert!(patches("turbo-rails", ("ActionView", "turbo_frame_tag")));
    assert!(patches("colorize", ("String", "light_red")));
    assert!(gem("faraday").methods().any(|it| it == "post"));
    assert!(gem("faraday").patches().all(|it| it != "post"));
}

#[test]
fn gems_have_their_constants_dependencies_and_traits() {
    assert!(gem("net-ssh").constants().any(|it| it == "Net::SSH"));
    assert!(gem("devise").dependencies().any(|it| it == "warden"));
    assert!(gem("hashie").answers_anything() && !gem("bcrypt").answers_anything());
    assert!(gem("pundit").extends_rails() && !gem("rainbow").extends_rails());
}
