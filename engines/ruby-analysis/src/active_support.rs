//! What gems commonly add to Ruby's own classes.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Whether ActiveSupport adds a method of this name to one of Ruby's core classes.
pub fn is_active_support_method(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| ACTIVE_SUPPORT.split_ascii_whitespace().collect());
    NAMES.contains(name)
}

/// Whether some widely used gem gives every object, or one of the core classes, such a method.
pub(crate) fn is_common_patch(name: &str) -> bool {
    is_active_support_method(name)
        || ["must_", "wont_", "should", "to_", "as_", "pretty_"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
        || matches!(
            name,
            "stub"
                | "stubs"
                | "unstub"
                | "expects"
                | "any_instance"
                | "ai"
                | "ap"
                | "pry"
                | "sig"
                | "byebug"
        )
}

/// Whether ActiveSupport replaces a core method of this name by one that takes more.
pub(crate) fn is_redefined_by_active_support(name: &str) -> bool {
    matches!(
        name,
        "to_s"
            | "to_time"
            | "to_json"
            | "sum"
            | "at"
            | "<=>"
            | "==="
            | "include?"
            | "cover?"
            | "eql?"
    )
}

const ACTIVE_SUPPORT: &str = "
    blank? present? presence presence_in in? try try! duplicable? deep_dup acts_like? with_options with
    to_param to_query as_json to_xml to_fs to_formatted_s instance_values instance_variable_names
    html_safe html_safe? squish squish! remove remove! truncate truncate_words truncate_bytes at from to
    first last exclude? starts_with? ends_with? indent indent! strip_heredoc inquiry mb_chars is_utf8?
    pluralize singularize camelize camelcase underscore dasherize titleize titlecase humanize tableize
    classify demodulize deconstantize constantize safe_constantize foreign_key parameterize upcase_first
    downcase_first to_time to_date to_datetime in_time_zone ordinal ordinalize multiple_of?
    second third fourth fifth forty_two second_to_last third_to_last including excluding without
    in_groups in_groups_of split extract! extract_options! extractable_options? to_sentence wrap
    index_by index_with many? pluck pick sole minimum maximum in_order_of compact_blank compact_blank!
    stringify_keys stringify_keys! symbolize_keys symbolize_keys! to_options to_options! assert_valid_keys
    deep_stringify_keys deep_stringify_keys! deep_symbolize_keys deep_symbolize_keys! deep_transform_keys
    deep_transform_keys! deep_transform_values deep_transform_values! deep_merge deep_merge! reverse_merge
    reverse_merge! reverse_update with_defaults with_defaults! except! slice! with_indifferent_access
    from_xml overlaps? seconds minute minutes hour hours day days week weeks fortnight fortnights month
    months year years in_milliseconds byte bytes kilobyte kilobytes megabyte megabytes gigabyte gigabytes
    terabyte terabytes petabyte petabytes exabyte exabytes zone zone= use_zone find_zone current ago since
    in advance change yesterday tomorrow today? past? future? before? after? on_weekend? on_weekday?
    midnight midday noon beginning_of_day end_of_day beginning_of_hour end_of_hour beginning_of_minute
    end_of_minute beginning_of_week end_of_week beginning_of_month end_of_month beginning_of_quarter
    end_of_quarter beginning_of_year end_of_year at_beginning_of_day at_end_of_day at_beginning_of_week
    at_beginning_of_month at_end_of_month at_beginning_of_year all_day all_week all_month all_quarter
    all_year days_ago days_since weeks_ago weeks_since months_ago months_since years_ago years_since
    next_week prev_week last_week next_day prev_day next_month prev_month last_month next_year prev_year
    last_year next_occurring prev_occurring seconds_since_midnight formatted_offset days_in_month rfc3339
    delegate delegate_missing_to class_attribute cattr_reader cattr_writer cattr_accessor mattr_reader
    mattr_writer mattr_accessor thread_mattr_accessor thread_cattr_accessor attr_internal alias_attribute
    concern concerning module_parent module_parents module_parent_name anonymous? descendants deprecate
    redefine_method silence_redefinition_of_method remove_possible_method silence_warnings suppress
    require_dependency atomic_write
";
