# frozen_string_literal: true

# Our signatures as plain data, which the newest Ruby reads once and hands to the older ones.
#
# A type is an array: [:any], [:bot], [:self], [:instance], [:var, name], [:literal, value],
# [:union, types], [:tuple, types], [:class, name, types] or [:interface, method_names].
module Model
  Library = Struct.new(:signatures, :constants)

  Signature = Struct.new(:owner, :singleton, :name, :class_params, :overloads, :mutates) do
    # @rbs () -> String
    def label = "#{owner}#{singleton ? "." : "#"}#{name}"
  end

  Overload = Struct.new(:text, :params, :block, :returns, :implicit_nil)

  Block = Struct.new(:params, :returns, :required, :rebinds_self)

  Params = Struct.new(:required, :optional, :rest, :trailing, :keywords, :required_keywords, :rest_keywords) do
    # @rbs () -> Integer
    def least = required.size + trailing.size

    # The types of that many positional arguments, or nil when the count does not fit.
    # @rbs (Integer) -> Array[untyped]?
    def positional(count)
      extra = count - least
      return if extra.negative? || (extra > optional.size && !rest)

      required + Array.new(extra) { |index| optional[index] || rest } + trailing
    end

    # @rbs () -> bool
    def keywords? = keywords.any? || !rest_keywords.nil?

    # Each argument with its type, or nil when their number or their keywords do not fit.
    # @rbs (Array[untyped], Hash[Symbol, untyped]) -> Array[[untyped, untyped]]?
    def pair(arguments, options)
      return pair(arguments + [options], {}) if options.any? && !keywords?
      return if (required_keywords - options.keys).any?

      named = options.map { |key, value| [keywords[key] || rest_keywords, value] }
      positional(arguments.size)&.zip(arguments)&.concat(named) if named.all?(&:first)
    end
  end
end
