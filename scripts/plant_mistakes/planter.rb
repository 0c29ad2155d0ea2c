# frozen_string_literal: true

require "prism"
require "set"

module PlantMistakes
  # `range` of the file's bytes becomes `text`. A diagnostic must mention `name`, on `line` if given.
  Plant = Struct.new(:path, :range, :text, :name, :line)

  # Each of KINDS is a method that gives at most one plant for each file.
  class Planter
    KINDS = %w[invented misplaced stale arity constant view route partial query callback].freeze
    QUERIES = %i[where find_by find_by! order pluck includes preload joins update_all update_columns].freeze
    CALLBACK = /\A((before|after|around)_(action|save|create|update|destroy|validation|commit)(_commit)?|validate)\z/
    ROUTE = /\A\w+_(path|url)\z/

    def initialize(sources, random)
      @views, @code = sources.partition(&:view?)
      @random = random
      @defined = @code.flat_map(&:definitions).map(&:name).tally
      @called = sources.flat_map(&:calls).to_set(&:name)
      @words = @defined.keys.flat_map { _1.to_s.scan(/[a-z]{4,}/) }.uniq
    end

    def invented = one_in_each(@code) { plain_calls(_1.inside_methods) }
    def view = one_in_each(@views) { plain_calls(_1.nodes) }

    # A real method of a class with no subclass, called in another file. Only types tell.
    def misplaced
      parents = @code.flat_map(&:classes).filter_map { _1.superclass&.slice&.split("::")&.last }.to_set
      leaves = @code.select { |source| source.classes.one? && !parents.include?(source.classes[0].name.to_s) }
      names = sole_definitions(leaves)
      foreign = ->(source) { names.reject { |path, _| path == source.path }.sample(random: @random).last.name.to_s }
      names.size < 2 ? [] : one_in_each(@code, foreign) { plain_calls(_1.inside_methods) }
    end

    # A method is renamed, and its callers are not.
    def stale = sole_definitions.map { |path, node| Plant.new(path, span(node.name_loc), new_name, node.name.to_s) }

    # A method gains a parameter, and its callers pass nothing for it.
    def arity
      sole_definitions.filter_map do |path, node|
        last = node.parameters&.requireds&.last
        next if node.parameters && node.parameters.compact_child_nodes != node.parameters.requireds
        next if !last && node.lparen_loc

        offset = (last&.location || node.name_loc).end_offset
        Plant.new(path, offset...offset, last ? ", #{new_name}" : "(#{new_name})", node.name.to_s)
      end
    end

    def constant
      one_in_each(@code, proc { new_name.split("_").map(&:capitalize).join }) do |source|
        source.inside_methods.grep(Prism::ConstantReadNode).map(&:location)
      end
    end

    def route
      one_in_each(@code + @views, proc { "#{new_name}_path" }) do |source|
        source.calls.select { !_1.receiver && _1.name.match?(ROUTE) && !@defined[_1.name] }.map(&:message_loc)
      end
    end

    def partial
      one_in_each(@views) do |source|
        source.arguments { _1.name == :render }.filter_map do |first, *|
          first = pairs(first).find { _1.key.slice == "partial:" }&.value if first in Prism::KeywordHashNode
          first.content_loc if first in Prism::StringNode
        end
      end
    end

    def query
      one_in_each(@code) do |source|
        source.arguments { QUERIES.include?(_1.name) }.filter_map do |first, *|
          first = pairs(first).first&.key if first in Prism::KeywordHashNode
          first.value_loc if first in Prism::SymbolNode
        end
      end
    end

    def callback
      one_in_each(@code) do |source|
        source.arguments { !_1.receiver && _1.name.match?(CALLBACK) }.flatten.grep(Prism::SymbolNode).map(&:value_loc)
      end
    end

    private

    def span(location) = location.start_offset...location.end_offset
    def pairs(keywords) = keywords.elements.grep(Prism::AssocNode)

    # Three of the project's own words, so that the name is plausible and near no real one.
    def new_name = @words.sample(3, random: @random).join("_")

    # Where the nodes name a method that is neither an operator, a writer nor a route helper.
    def plain_calls(nodes)
      calls = nodes.grep(Prism::CallNode).select { _1.message_loc && _1.name.match?(/\A[a-z][a-z_]{2,}[?!]?\z/) }
      calls.reject { _1.name.match?(ROUTE) }.map(&:message_loc)
    end

    # Puts a new name at one of the locations that the block gives for each source.
    def one_in_each(sources, naming = proc { new_name })
      sources.filter_map do |source|
        location = yield(source).sample(random: @random) or next
        name = naming.call(source)
        Plant.new(source.path, span(location), name, name, location.start_line)
      end
    end

    # For each source, its path and one method that is called and that nothing else defines.
    def sole_definitions(sources = @code)
      sources.filter_map do |source|
        sole = source.definitions.select do |node|
          @defined[node.name] == 1 && @called.include?(node.name) && node.name.match?(/\A[a-z]+_\w+[?!]?\z/)
        end
        [source.path, sole.sample(random: @random)] if sole.any?
      end
    end
  end
end
