# frozen_string_literal: true

require "set"
require_relative "format"

module RubyTable
  # The facts of all versions, each under the library that first brings it.
  class Table
    VERSIONS = %w[3.1 3.2 3.3 3.4 4.0].freeze
    ALWAYS = %w[(core) (boot)].freeze
    FILES = %w[core.txt libraries.txt].freeze
    FORMAT = Format.new(VERSIONS)

    attr_reader :releases

    def self.from_surveys(surveys)
      new(surveys.map(&:release)).tap { |table| surveys.each { |survey| table.add(survey) } }
    end

    def self.read(folder)
      header, *lines = FILES.flat_map { |file| File.readlines(File.join(folder, file), chomp: true, encoding: "UTF-8") }
      new(header.split.drop(1)).tap { |table| table.parse(lines) }
    end

    def initialize(releases)
      @releases = releases
      @sections = Hash.new { |sections, name| sections[name] = Section.new([], {}, {}) }
    end

    # Smaller libraries come first, and a library leaves out what those that it loads already say.
    def add(survey)
      version = survey.version
      reflected, others = survey.libraries.partition { |_, library| library.facts.any? }
      reflected.sort_by! { |name, library| [library.facts.size, name.size, name] }
      (reflected + others.sort_by(&:first)).each do |name, library|
        loads = library.loads.select { |other| @sections[other].versions.include?(version) }
        add_library(version, name, library.facts, loads)
      end
    end

    def parse(lines) = FORMAT.parse(lines, @sections)

    def write(folder)
      always, required = @sections.keys.sort.partition { |name| ALWAYS.include?(name) }
      texts = [["ruby #{releases.join(" ")}\n", *always.reverse.map { |name| render(name) }].join("\n"),
               required.map { |name| render(name) }.join("\n")]
      FILES.zip(texts) { |file, text| Format.write(File.join(folder, file), text) }
    end

    def libraries = @sections.keys

    # What holds once these libraries are required.
    def facts(version, names) = facts_of(version, closure(version, ALWAYS + names))

    # The facts that requiring `name` does not bring, other than constants that may differ by platform.
    def missing(version, name, facts)
      return ["#{name}: not in the table"] unless @sections[name].versions.include?(version)

      known = facts_of(version, closure(version, [name]))
      absent = facts.reject { |fact| known.include?(fact) }
      known.merge(facts_of(version, ALWAYS)) if absent.any?
      absent.reject { |fact| known.include?(fact.sub(/\tconst .*/, "\tincomplete constants")) }
            .map { |fact| "#{name}: #{fact}" }
    end

    private

    def add_library(version, name, facts, loads)
      section = @sections[name]
      section.versions << version
      indirect = closure(version, loads.flat_map { |other| direct_loads(version, other) })
      known = facts_of(version, closure(version, loads))
      (loads.uniq - indirect).each { |other| (section.loads[other] ||= []) << version }
      facts.each { |fact| (section.facts[fact] ||= []) << version unless known.include?(fact) }
    end

    def direct_loads(version, name)
      @sections[name].loads.filter_map { |other, versions| other if versions.include?(version) }
    end

    def closure(version, names)
      found = Set.new
      pending = names.dup
      while (name = pending.pop)
        pending.concat(direct_loads(version, name)) if found.add?(name)
      end
      found.to_a
    end

    def facts_of(version, names)
      names.each_with_object(Set.new) do |name, found|
        @sections[name].facts.each { |fact, versions| found << fact if versions.include?(version) }
      end
    end

    def render(name) = FORMAT.render(name, @sections[name])
  end
end
