# frozen_string_literal: true

module RailsTable
  # The facts of all the releases that have been added. A fact holds if it does in any of them.
  class Table
    def initialize(file)
      @file = file
      header, *lines = File.exist?(file) ? File.readlines(file, chomp: true, encoding: "UTF-8") : ["rails"]
      @releases = header.split.drop(1)
      @parts = lines.reject(&:empty?).slice_before(/\Alibrary /).to_h do |heading, *rest|
        [heading.split.last, parse(rest)]
      end
    end

    # What is loaded along with Rails depends on the other gems at hand, so that is not compared.
    def missing(survey)
      survey.parts.values.flatten.grep_v(/\A\tloads /) - @parts.values.flatten
    end

    def add(survey)
      @releases = (@releases | [survey.release]).sort
      @parts.merge!(survey.parts) { |_, old, new| old | new }
      File.write("#{@file}.new", "rails #{@releases.join(" ")}\n#{@parts.map { |part| render(*part) }.join}")
      File.rename("#{@file}.new", @file)
    end

    private

    def parse(lines)
      owner = ""
      lines.filter_map do |line|
        next "#{owner}\t#{line.strip}" unless line.start_with?("in ")

        owner = line.split.last
        nil
      end
    end

    def render(name, facts)
      owners = facts.sort.map { |fact| fact.split("\t") }.group_by(&:first)
      lines = owners.flat_map do |owner, own|
        owner.empty? ? own.map(&:last) : ["in #{owner}", *own.map { |_, line| "\t#{line}" }]
      end
      "\nlibrary #{name}\n#{lines.join("\n")}\n"
    end
  end
end
