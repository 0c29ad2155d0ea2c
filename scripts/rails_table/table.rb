# frozen_string_literal: true

require_relative "../ruby_table/format"
require_relative "parts"

module RailsTable
  # The facts of each minor version. One holds if it does in any release of that version that was added.
  class Table
    VERSIONS = %w[6.1 7.0 7.1 7.2 8.0 8.1].freeze
    FORMAT = RubyTable::Format.new(VERSIONS, implied: [])

    def initialize(file)
      @file = file
      @sections = Parts::NAMES.to_h { |part| ["gem:#{part}", RubyTable::Section.new(VERSIONS, {}, {})] }
      header, *lines = File.exist?(file) ? File.readlines(file, chomp: true, encoding: "UTF-8") : ["rails"]
      @releases = header.split.drop(1)
      FORMAT.parse(lines, @sections)
    end

    # What is loaded along with Rails, and which constants have a value, depends on the other gems at
    # hand, so that is not compared.
    def missing(survey)
      version = version_of(survey)
      facts = survey.facts.keys.grep_v(/\tconst \S+\z/)
      facts.reject { |fact| @sections.each_value.any? { |section| section.facts[fact]&.include?(version) } }
    end

    def add(survey)
      own = [version_of(survey)]
      @releases = (@releases | [survey.release]).sort_by { |release| Gem::Version.new(release) }
      survey.loads.each { |feature| widen(@sections.values.first.loads, feature, own) }
      survey.facts.each do |fact, origin|
        widen(@sections.fetch("gem:#{origin.part}").facts, fact, origin.other_gem ? VERSIONS : own)
      end
      texts = @sections.map { |name, section| FORMAT.render(name, section) }
      RubyTable::Format.write(@file, ["rails #{@releases.join(" ")}\n", *texts].join("\n"))
    end

    private

    def version_of(survey)
      version = survey.release[/\A\d+\.\d+/]
      VERSIONS.include?(version) ? version : abort("Add #{version} to RailsTable::Table::VERSIONS first.")
    end

    def widen(entries, key, versions) = entries[key] = VERSIONS & [*entries[key], *versions]
  end
end
