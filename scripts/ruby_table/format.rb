# frozen_string_literal: true

module RubyTable
  # A library's `versions`, and the versions of each of its `loads` and `facts`.
  Section = Struct.new(:versions, :loads, :facts)

  # The text of a table, which docs/internals/built-in-knowledge.md describes.
  class Format
    LINE_ORDER = %w[class module incomplete overrides prepend include extend const . # name].freeze

    def self.write(path, text)
      File.write("#{path}.new", text)
      File.rename("#{path}.new", path)
    end

    # A library's line leaves out its versions if they are the `implied` ones.
    def initialize(versions, implied: versions)
      @versions = versions
      @implied = implied
    end

    # Fills `sections`, which makes a section when it is first asked for one.
    def parse(lines, sections)
      section = owner = usual = nil
      lines.reject(&:empty?).each do |line|
        text, versions = line.strip.split(" @")
        versions &&= parse_versions(versions)
        case line
        when /\Alibrary / then (section = sections[text.split.last]).versions = versions || @implied
        when /\Aloads / then section.loads[text.split.last] = versions || section.versions
        when /\Ain /
          owner = text.split.last
          usual = versions || section.versions
        else section.facts["#{owner}\t#{text}"] = versions || usual
        end
      end
    end

    def render(name, section)
      lines = ["library #{name}#{render_versions(section.versions, @implied)}"]
      section.loads.sort.each do |other, versions|
        lines << "loads #{other}#{render_versions(versions, section.versions)}"
      end
      section.facts.group_by { |fact, _| fact[/\A[^\t]+/] }.sort.each do |owner, facts|
        usual, = facts.map(&:last).tally.max_by { |versions, count| [count, versions.size, versions] }
        lines.push("in #{owner}#{render_versions(usual, section.versions)}", *render_facts(facts, usual))
      end
      "#{lines.join("\n")}\n"
    end

    private

    def render_facts(facts, usual)
      facts.map { |fact, versions| "#{fact[/\t.*/]}#{render_versions(versions, usual)}" }
           .sort_by { |line| [LINE_ORDER.index { |start| line.start_with?("\t#{start}") }, line] }
    end

    def render_versions(versions, default)
      return "" if versions == default

      runs = versions.chunk_while { |older, newer| @versions.index(older) + 1 == @versions.index(newer) }
      " @#{runs.map { |run| run.minmax.uniq.join("-") }.join(",")}"
    end

    def parse_versions(text)
      text.split(",").flat_map { |run| @versions.select { |version| version.between?(*run.split("-").minmax) } }
    end
  end
end
