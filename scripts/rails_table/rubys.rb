# frozen_string_literal: true

module RailsTable
  # What the table of Ruby already says.
  class Rubys
    VERSION = RUBY_VERSION[/\A\d+\.\d+/]

    def initialize(table, loads)
      all = RubyTable::Table::VERSIONS.flat_map { |version| table.facts(version, table.libraries).to_a }
      @modules = all.grep(/\t(?:class|module)\b/).to_set { |fact| fact[/\A[^\t]+/] }
      @arities = table.facts(VERSION, loads).filter_map { |fact| fact.match(/\A(.+\t[#.]\S+) (\d\S*)/)&.captures }.to_h
    end

    def module?(name) = @modules.include?(name)

    # The arity, as the table writes it, of the method that the running Ruby gives the instances of `side`.
    def arity(side, name)
      side.ancestors.lazy.filter_map do |ancestor|
        owner = ancestor.singleton_class? ? "#{ancestor.inspect[/\A#<Class:(.*)>\z/, 1]}\t." : "#{ancestor.name}\t#"
        @arities["#{owner}#{name}"]
      end.first
    end
  end
end
