# frozen_string_literal: true

require_relative "../ruby_table/hooks"

module RailsTable
  # Mixes a module of Rails into fresh classes.
  module Hosts
    # A hook may call macros that only these give its host.
    BASES = %w[
      Object ActionController::Metal ActionController::API ActionController::Base ActiveSupport::TestCase
      ActiveRecord::Base ActiveJob::Base ActionMailer::Base ActionCable::Connection::Base Rails::Generators::Base
    ].freeze

    class << self
      # For each kind of hook: a class that has mixed the module in, and one like it that has not.
      def of(mod)
        { "Included" => :include, "Extended" => :extend }.filter_map do |kind, way|
          next unless RubyTable::Hooks.any?(mod, RubyTable::Hooks::MIXINS.fetch(kind).fetch(way))

          [kind, *on_fitting_base(mod, way) || on_plain_class(mod, way)]
        end
      end

      private

      def on_fitting_base(mod, way)
        bases = BASES.map { |name| Object.const_get(name) }.reject { |base| base <= mod }
        bases.lazy.map { |base| [RubyTable::Hooks.host(mod, way, base), Class.new(base)] }.find(&:first)
      end

      # A module that fits only the class for which it was written gives what it gave before it failed.
      def on_plain_class(mod, way)
        host = Class.new
        host.__send__(way, mod)
      rescue StandardError
        [host, Class.new]
      end
    end
  end
end
