# frozen_string_literal: true

module RailsTable
  # How Rails is laid out, and what reflection cannot find out or must not try.
  module Policy
    # The main feature of each of Rails's gems, by part.
    FEATURES = {
      "activesupport" => %w[active_support],
      "activerecord" => %w[active_model active_record],
      "rails" => %w[
        action_cable action_mailbox action_mailer action_pack action_text action_view active_job active_storage
        rails/all
      ]
    }.freeze

    NAMESPACES = {
      "activesupport" => /\A(?:ActiveSupport|DateAndTime|Digest::UUID|(?:Enumerable|Module)::\w+)(?:::|\z)/,
      "activerecord" => /\A(?:ActiveModel|ActiveRecord|Arel)(?:::|\z)/,
      "rails" => /\A(?:AbstractController|Action[A-Z]\w+|ActiveJob|ActiveStorage|Mime|Rails)(?:::|\z)/
    }.freeze

    # Other gems make these, inside Rails's namespace.
    OTHER_GEMS = /\ARails::(?:Dom|Html|HTML\d?)(?:::|\z)/

    # Rails hands out the objects of these gems, so the table has the names of their methods.
    HANDED_OUT = {
      "activesupport" => %w[I18n TZInfo],
      "rails" => %w[GlobalID Mail Rack SignedGlobalID]
    }.freeze

    # Standard libraries that hold ancestors of Rails's classes, though booting may not load them.
    INHERITED = %w[drb minitest ripper].freeze

    # Files that run a command or the tests, or that are only text to copy.
    NEVER_REQUIRED = %r{
      /templates/ | /strict_warnings\z |
      \Arails/(?:api/.*|cli|commands|engine/commands|plugin/test|ruby_version_check|tasks)\z
    }x

    # Their `method_missing` answers only names that Rigor works out: attributes, `find_by_*`, a model's
    # class methods, a mailer's actions and sets of fixtures.
    EXPLAINED = %w[
      ActionMailer::Base ActiveModel::AttributeMethods ActiveRecord::AttributeMethods ActiveRecord::DynamicMatchers
      ActiveRecord::Delegation::ClassSpecificRelation ActiveRecord::TestFixtures ActiveSupport::CurrentAttributes
    ].freeze

    # Classes that answer more per instance, per application or per adapter.
    INCOMPLETE = {
      "instance" => /\A(?:
        ActionCable::(?:Channel|Connection)::Base |
        ActionDispatch::Integration::Session |
        ActiveRecord::ConnectionAdapters::(?:AbstractAdapter|Column|Table|TableDefinition) |
        ActiveSupport::(?:Cache::Store|Logger) |
        Rails::(?:Command|Generators)::Base
      )\z/x,
      "singleton" => /\ARails::Generators::Base\z/
    }.freeze

    # Ruby does not report the arity of its own, so Rails's cannot be seen to take more.
    TAKE_MORE = %i[to_s].freeze

    # It answers all that a Time does, `is_a?` included, so it is listed as a subclass.
    ZONED_TIME = "ActiveSupport::TimeWithZone"
  end
end
