# frozen_string_literal: true

require "tmpdir"
require_relative "snapshot"

module RailsTable
  # What each part of the installed Rails adds to the one before it. Making one loads Rails.
  class Survey
    # The lines of each part, by its name in the table.
    attr_reader :parts

    # `libraries` is the table of the standard library.
    def initialize(libraries)
      features = loaded_by_rails(File.read(libraries, encoding: "UTF-8").scan(/^library (\S+)/).flatten)
      features.each { |feature| require feature }
      snapshot = Snapshot.new
      earlier = []
      loads = features.grep(%r{\A(?:[^/]+|bigdecimal/util)\z})
      @parts = Policy::CLASSES.to_h do |part, classes|
        send(:"load_#{part}")
        facts = snapshot.facts(classes) - earlier
        lines = loads.map { |feature| "\tloads #{feature}" } + facts
        earlier += facts
        loads = ["gem:#{part}"]
        ["gem:#{part}", lines]
      end
    end

    def release = Rails.version

    private

    # The standard libraries among `features` that Rails requires, found in a child process.
    def loaded_by_rails(features)
      IO.popen("-") do |child|
        next child.readlines(chomp: true) if child

        Policy::CLASSES.each_key { |part| send(:"load_#{part}") }
        loaded = $LOADED_FEATURES.map { |file| file.sub(/\.\w+\z/, "") }
        puts(features.select { |feature| $LOAD_PATH.any? { |folder| loaded.include?("#{folder}/#{feature}") } })
        $stdout.flush
        exit!
      end
    end

    def load_activesupport
      require "logger"
      require "active_support/all"
    end

    def load_activerecord
      require "active_record"
      ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: ":memory:")
    end

    # Railties add to the base classes as an application boots.
    def load_rails
      require "rails/all"
      ENV["DATABASE_URL"] = "sqlite3::memory:"
      Dir.mktmpdir do |root|
        application = RailsTable.const_set(:Application, Class.new(Rails::Application))
        application.config.root = root
        configure(application.config)
        application.initialize!
      end
    end

    def configure(config)
      config.load_defaults Rails.version[/\d+\.\d+/]
      config.eager_load = false
      config.logger = Logger.new(nil)
      config.secret_key_base = "reflection"
      config.active_storage.service_configurations = {}
    end
  end
end
