# frozen_string_literal: true

module RailsTable
  # Which of Rails is in the table, and what reflection cannot find out.
  module Policy
    # For each part, the classes that applications build on or are handed. Their ancestors come too.
    CLASSES = {
      "activesupport" => %w[
        ActiveSupport::Concern ActiveSupport::Duration ActiveSupport::HashWithIndifferentAccess
        ActiveSupport::Inflector ActiveSupport::SafeBuffer ActiveSupport::StringInquirer
        ActiveSupport::TimeWithZone ActiveSupport::TimeZone
      ],
      "activerecord" => %w[
        ActiveModel::EachValidator ActiveModel::Error ActiveModel::Errors
        ActiveRecord::Associations::CollectionProxy ActiveRecord::Base ActiveRecord::QueryMethods::WhereChain
        ActiveRecord::RecordInvalid ActiveRecord::RecordNotFound ActiveRecord::Relation
      ],
      "rails" => %w[
        ActionController::API ActionController::Base ActionController::Parameters
        ActionDispatch::Flash::FlashHash ActionDispatch::Request ActionDispatch::Response
        ActionMailer::Base ActionMailer::MessageDelivery ActionView::Base ActiveJob::Base Rails
      ]
    }.freeze

    # Concerns that plain classes include. What each does to its host is listed as `Name::<Included>`.
    CONCERNS = %w[ActiveModel::Attributes ActiveModel::Model ActiveModel::Validations].freeze

    # Each of these gives its subclasses more than it has itself.
    BASES = %w[ActionController::API ActionController::Base ActionMailer::Base ActiveRecord::Base].freeze

    # Their `method_missing` answers only names that Rigor works out: columns and `find_by_*`.
    EXPLAINED = %w[ActiveModel::AttributeMethods ActiveRecord::AttributeMethods ActiveRecord::DynamicMatchers].freeze

    # The `method_missing` is in a subclass that each model makes.
    FORWARDING = %w[ActiveRecord::Relation].freeze

    # It answers all that a Time does, `is_a?` included, so it is listed as a subclass.
    ZONED_TIME = "ActiveSupport::TimeWithZone"

    NAMESPACES = /\A(?:AbstractController|Action[A-Z]\w+|Active[A-Z]\w+|Rails)(?:::|\z)/
  end
end
