# frozen_string_literal: true

require_relative "parts"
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
        Parts.load(part)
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

        Parts::NAMES.each { |part| Parts.load(part) }
        loaded = $LOADED_FEATURES.map { |file| file.sub(/\.\w+\z/, "") }
        puts(features.select { |feature| $LOAD_PATH.any? { |folder| loaded.include?("#{folder}/#{feature}") } })
        $stdout.flush
        exit!
      end
    end
  end
end
