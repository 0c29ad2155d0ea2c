# frozen_string_literal: true

require "tmpdir"

module RailsTable
  # Loads the installed Rails a part at a time. Each part needs those before it.
  module Parts
    NAMES = %w[activesupport activerecord rails].freeze

    class << self
      def load(name) = send(:"load_#{name}")

      # A new, empty database.
      def connect = ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: ":memory:")

      # Railties add to the base classes as an application boots.
      def boot(eager_load:)
        require "rails/all"
        ENV["DATABASE_URL"] = "sqlite3::memory:"
        Dir.mktmpdir do |root|
          application = RailsTable.const_set(:Empty, Class.new(Rails::Application))
          application.config.root = root
          application.config.eager_load = eager_load
          configure(application.config)
          application.initialize!
        end
      end

      private

      def load_activesupport
        require "logger"
        require "active_support/all"
      end

      def load_activerecord
        require "active_record"
        connect
      end

      def load_rails = boot(eager_load: false)

      def configure(config)
        config.load_defaults Rails.version[/\d+\.\d+/]
        config.logger = Logger.new(nil)
        config.secret_key_base = "reflection"
        config.active_storage.service_configurations = { local: { service: "Disk", root: config.root } }
        config.active_storage.service = :local
      end
    end
  end
end
