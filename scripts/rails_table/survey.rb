# frozen_string_literal: true

require_relative "../ruby_table/table"
require_relative "application"
require_relative "names"
require_relative "snapshot"

module RailsTable
  # What the Rails at hand defines. Making one loads Rails.
  class Survey
    # The standard libraries that Rails requires, and the Origin of each fact.
    attr_reader :loads, :facts

    # `ruby` is the table of what Ruby defines.
    def initialize(ruby)
      $VERBOSE = nil
      private_constants = Snapshot.watch_private_constants
      @application = Application.new
      @loads = loaded_at_boot(ruby.libraries.grep(%r{\A(?:[^/]+|bigdecimal/util)\z})) | Policy::INHERITED
      rubys = Rubys.new(ruby, @loads)
      listed = Snapshot.new(private_constants, @application, rubys).facts
      @facts = listed.merge(Names.new(@application, listed).facts)
    end

    def release = Rails.version
    def failures = @application.failures

    private

    def loaded_at_boot(features)
      loaded = @application.files_at_boot.to_set { |file| file.sub(/\.\w+\z/, "") }
      features.select { |feature| $LOAD_PATH.any? { |folder| loaded.include?("#{folder}/#{feature}") } }
    end
  end
end
