# frozen_string_literal: true

# Runs the workload with every library that it loads instrumented, and saves the classes seen.
# Usage: ruby --disable-gems -I LIBRARY... record.rb OUTPUT

require "objspace"
require_relative "instrumenter"

module Precision
  # Collects the classes of the values that each expression takes.
  class Recorder
    NAME = Module.instance_method(:name)
    ANCESTORS = Module.instance_method(:ancestors)

    def initialize
      @places = []
      @classes = []
    end

    def compile(path)
      instrumenter = Instrumenter.new(File.read(path, encoding: "UTF-8")) do |node|
        @places << [path, node.location.start_offset, node.location.end_offset,
                    node.class.name.delete_prefix("Prism::")]
        @classes.push({}.compare_by_identity).size - 1
      end
      RubyVM::InstructionSequence.compile(instrumenter.result, path, File.realpath(path))
    end

    # The internal class is the singleton class if there is one, so `extend` is seen too.
    def note(number, value)
      klass = case value
              when Module then value.singleton_class
              else ObjectSpace.internal_class_of(value)
              end
      @classes[number][klass] = true
      value
    end

    # For each expression that had a value: its place, and the ancestors of each class that it had.
    def observations
      ancestries = Hash.new { |known, klass| known[klass] = ancestry(klass) }.compare_by_identity
      @places.zip(@classes).filter_map do |place, classes|
        [place, classes.keys.map(&ancestries).uniq] unless classes.empty?
      end
    end

    private

    def ancestry(klass)
      ANCESTORS.bind_call(klass).filter_map do |ancestor|
        next NAME.bind_call(ancestor) unless ancestor.singleton_class?

        case ancestor.attached_object
        in Module => owner then NAME.bind_call(owner)&.then { "singleton(#{_1})" }
        else nil
        end
      end
    end
  end
end

# Instrumented code can reach a global from any scope, even from inside a BasicObject.
recorder = $precision = Precision::Recorder.new # rubocop:disable Style/GlobalVars
output = ARGV.shift
RubyVM::InstructionSequence.define_singleton_method(:load_iseq) do |path|
  recorder.compile(path) unless path.start_with?(__dir__)
end
Dir[File.join(__dir__, "workload", "*.rb")].each { require _1 }
File.binwrite(output, Marshal.dump(recorder.observations))
