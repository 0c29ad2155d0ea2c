use std::collections::BTreeSet;

use rigor_ruby_signatures::rbs::Overload;
use rigor_ruby_signatures::{
    Arity, Builtins, Class, Libraries, RailsPart, RailsVersion, RubyVersion, Side,
};

use crate::{ancestors, inherited};

fn part(part: RailsPart, version: Option<RailsVersion>) -> Builtins {
    let mut libraries = Libraries::core();
    libraries.add_rails(part, version);
    Builtins::new(RubyVersion::V3_3, libraries)
}

fn rails(version: Option<RailsVersion>) -> Builtins {
    part(RailsPart::Application, version)
}

/// Each version, and their union.
fn every_rails() -> impl Iterator<Item = (Option<RailsVersion>, Builtins)> {
    RailsVersion::ALL.iter().copied().map(Some).chain([None]).map(|it| (it, rails(it)))
}

/// The versions in which something is true, separated by spaces.
fn versions_where(holds: impl Fn(&Builtins) -> bool) -> String {
    let versions = RailsVersion::ALL.iter().filter(|&&version| holds(&rails(Some(version))));
    versions.map(RailsVersion::to_string).collect::<Vec<_>>().join(" ")
}

fn has_constant(rails: &Builtins, path: &str) -> bool {
    let (owner, name) = path.rsplit_once("::").unwrap_or(("Object", path));
    rails.class(owner).is_some_and(|owner| rails.constant(owner, name).is_some())
}

#[test]
fn an_unlisted_version_counts_as_the_nearest() {
    for (numbers, nearest) in [((5, 2), "6.1"), ((7, 1), "7.1"), ((7, 3), "7.2"), ((9, 0), "8.1")] {
        assert_eq!(RailsVersion::nearest(numbers).to_string(), nearest);
    }
    for version in RailsVersion::ALL {
        let (major, minor) = version.numbers();
        assert_eq!(version.to_string(), format!("{major}.{minor}"));
    }
}

#[test]
fn methods_come_and_go_with_the_version() {
    for (path, versions) in [
        ("ActionController::Parameters#expect", "8.0 8.1"),
        ("ActionController::Base.rate_limit", "7.2 8.0 8.1"),
        ("ActiveRecord::Base.normalizes", "7.1 7.2 8.0 8.1"),
        ("ActiveRecord::Relation#sole", "7.0 7.1 7.2 8.0 8.1"),
        ("ActiveModel::Errors#keys", "6.1"),
        ("Rails::Application#secrets", "6.1 7.0 7.1"),
        ("Time#to_fs", "7.0 7.1 7.2 8.0 8.1"),
    ] {
        assert_eq!(versions_where(|rails| inherited(rails, path).is_some()), versions, "{path}");
        assert!(inherited(&rails(None), path).is_some(), "{path} in the union");
    }
}

#[test]
fn constants_come_and_go_with_the_version() {
    for (path, versions) in [
        ("ActiveJob::Continuable", "8.1"),
        ("ActiveRecord::Encryption", "7.0 7.1 7.2 8.0 8.1"),
        ("ActiveRecord::Migration::Compatibility::V7_2", "7.2 8.0 8.1"),
        ("ActiveSupport::PerThreadRegistry", "6.1 7.0"),
    ] {
        assert_eq!(versions_where(|rails| has_constant(rails, path)), versions, "{path}");
    }
}

#[test]
fn to_s_takes_a_format_until_7_1() {
    for path in ["Time#to_s", "Date#to_s", "ActiveSupport::TimeWithZone#to_s", "Range#to_s"] {
        let takes_one = |rails: &Builtins| inherited(rails, path).unwrap().arity().most != Some(0);
        assert_eq!(versions_where(takes_one), "6.1 7.0", "{path}");
        let widest = inherited(&rails(None), path).unwrap().arity();
        assert!(matches!(widest, Arity { required: 0, most: None | Some(1..) }), "{path}");
    }
}

#[test]
fn each_part_adds_to_the_one_before() {
    let parts = [RailsPart::ActiveSupport, RailsPart::ActiveRecord, RailsPart::Application];
    let paths = ["String#squish", "ActiveRecord::Base#save!", "ActionController::Base#render"];
    for (loaded, own) in parts.into_iter().enumerate() {
        let rails = part(own, Some(RailsVersion::V8_0));
        assert_eq!(
            paths.map(|path| inherited(&rails, path).is_some()),
            [0, 1, 2].map(|it| it <= loaded)
        );
        assert!(inherited(&rails, "SecureRandom.hex").is_some());
    }
    assert!(inherited(&Builtins::new(RubyVersion::V3_3, Libraries::all()), paths[0]).is_none());
}

#[test]
fn a_booted_application_has_what_railties_and_hooks_add() {
    for (version, rails) in every_rails() {
        for path in [
            "ActiveRecord::Base.has_one_attached",
            "ActiveRecord::Base.has_rich_text",
            "ActiveRecord::Base#to_global_id",
            "ActiveRecord::Base#id_was",
            "ActiveRecord::Relation#find_each",
            "ActiveRecord::Migration#reversible",
            "ActionController::Base.helpers_path",
            "ActionController::Base#url_for",
            "ActionController::Base#cookies",
            "ActionController::Base#notice",
            "ActionMailer::Base.smtp_settings",
            "ActionMailbox::Base#bounce_with",
            "ActionView::Base#rich_text_area_tag",
            "ActionView::Base#link_to",
            "ActiveJob::Base.perform_later",
            "ActionCable::Channel::Base#stream_from",
            "ActiveStorage::Blob#byte_size",
            "ActiveSupport::CurrentAttributes.attribute",
            "ActiveSupport::TestCase.fixtures",
            "ActiveSupport::TestCase#assert_equal",
            "ActionDispatch::IntegrationTest#follow_redirect!",
            "ActionDispatch::Request#user_agent",
        ] {
            assert!(inherited(&rails, path).is_some(), "{path} in {version:?}");
        }
    }
}

#[test]
fn the_methods_of_gems_that_rails_hands_out_are_known_by_name() {
    for (version, rails) in every_rails() {
        for name in [
            "html_part",
            "available_locales",
            "period_for_utc",
            "locate_signed",
            "parse_nested_query",
        ] {
            assert!(rails.defines_method_named(name), "{name} in {version:?}");
        }
        assert!(!rails.defines_method_named("find_by_titel"));
    }
}

#[test]
fn every_class_has_its_ancestors_in_every_version() {
    for (version, rails) in every_rails() {
        for class in rails.classes() {
            for ancestor in ancestors(&rails, class) {
                assert_eq!(
                    rails.class(ancestor.name()),
                    Some(ancestor),
                    "{class:?} in {version:?}"
                );
            }
        }
        for name in ["ActiveRecord::Base", "ActionController::Base", "ActiveJob::Base", "String"] {
            let is_open = |class: Class| rails.is_incomplete(class, Side::Instance);
            let open: Vec<_> =
                ancestors(&rails, rails.class(name).unwrap()).filter(|&it| is_open(it)).collect();
            assert_eq!(open, [], "{name} in {version:?}");
        }
    }
}

/// Whether an overload takes that many arguments, where keywords count as one, as in the table.
fn takes(overload: &Overload, count: usize) -> bool {
    overload.function.params.as_ref().is_none_or(|params| {
        let least = params.required.len() + params.trailing.len();
        let has_keywords = !params.keywords.is_empty() || params.rest_keywords.is_some();
        let most = least + params.optional.len() + usize::from(has_keywords);
        least <= count && (count <= most || params.rest.is_some())
    })
}

/// Only one version is installed where the signatures are called, so this covers the others.
#[test]
fn a_signature_takes_what_its_method_takes_in_every_version() {
    let mut refused = BTreeSet::new();
    for &version in RailsVersion::ALL {
        let rails = rails(Some(version));
        for class in rails.classes() {
            let methods = [Side::Instance, Side::Singleton].map(|side| rails.methods(class, side));
            for method in methods.into_iter().flatten().filter(|it| it.is_of_framework()) {
                // A method that forwards its arguments states no limits.
                let Arity { required, most: Some(most) } = method.arity() else { continue };
                let overloads = method.overloads();
                let is_taken = |count: u8| overloads.iter().any(|it| takes(it, count.into()));
                if !overloads.is_empty() && !(required..=most).all(is_taken) {
                    refused.insert(format!("{} {} in {version}", class.name(), method.name()));
                }
            }
        }
    }
    assert_eq!(refused, BTreeSet::new());
}
