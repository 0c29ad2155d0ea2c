# frozen_string_literal: true

module RubyTable
  # Runs the hooks of a module or class on fresh classes, so that a snapshot can see what they do.
  module Hooks
    # For each kind of hook, the ways to mix a module in, each with the methods that Ruby then calls.
    MIXINS = {
      "Included" => { include: %i[append_features included], prepend: %i[prepend_features prepended] },
      "Extended" => { extend: %i[extend_object extended] }
    }.freeze

    class << self
      # Pairs of a kind of hook and a class that has mixed the module in.
      def hosts(mod)
        MIXINS.flat_map do |kind, ways|
          ways.filter_map { |way, hooks| host(mod, way)&.then { |host| [kind, host] } if any?(mod, hooks) }
        end
      end

      # A subclass, if the class does something to its subclasses.
      def heir(mod)
        Class.new(mod) if any?(mod, %i[inherited])
      rescue StandardError
        nil
      end

      # Whether the module has one of these hooks.
      def any?(mod, hooks)
        side = mod.singleton_class
        defined = hooks.select { |hook| side.method_defined?(hook) || side.private_method_defined?(hook) }
        defined.any? { |hook| ![Module, Class].include?(side.instance_method(hook).owner) }
      end

      # Nil if the hook fails, since it wants more of its host than a fresh class has.
      def host(mod, way, base = Object)
        Class.new(base).__send__(way, mod)
      rescue StandardError
        nil
      end
    end
  end
end
