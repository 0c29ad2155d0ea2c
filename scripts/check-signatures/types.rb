# frozen_string_literal: true

# Decides whether live values have the model's types, within one call.
class Types
  NAMED = Hash.new do |modules, name|
    modules[name] =
      case name
      when "ENVClass" then ENV.singleton_class
      when "ARGFClass" then ARGF.class
      when "Random::Base" then Random.superclass
      else Object.const_get(name) if Object.const_defined?(name)
      end
  end

  # The narrowest type that inference would give a value.
  # @rbs (untyped) -> untyped
  def self.of(value)
    case value
    when Array then [:class, "Array", [union(value)]]
    when Module then [:class, "Module", []]
    else [:class, value.class.ancestors.find(&:name).name, []]
    end
  end

  # @rbs (Array[untyped]) -> untyped
  def self.union(values) = [:union, values.map { |value| of(value) }.uniq]

  # What a collection holds, for each of its class's type parameters.
  # @rbs (untyped, Integer) -> Array[Array[untyped]]
  def self.contents(value, count)
    case value
    when Hash then count == 2 ? [value.keys, value.values] : [value.to_a]
    when Range then [[value.begin, value.end].compact]
    when Enumerable then [value.first(4)]
    else []
    end
  rescue StandardError
    [] # An enumerator can fail part of the way.
  end

  # @rbs (untyped, Hash[Symbol, untyped]) -> void
  def initialize(receiver, variables)
    @receiver = receiver
    @variables = variables
  end

  # Whether a parameter takes the value. Its type variables grow to hold what they are given.
  # @rbs (untyped, untyped) -> bool
  def accept?(type, value)
    match?(type, value, :accept?) do |name|
      @variables = @variables.merge(name => [:union, [@variables[name], Types.of(value)].compact])
    end
  end

  # Whether a result has the type.
  # @rbs (untyped, untyped) -> bool
  def hold?(type, value)
    match?(type, value, :hold_element?) { |name| hold?(@variables[name] || [:bot], value) }
  end

  private

  # Inference never reports a nil that is read out of a collection, so signatures do not state it.
  # @rbs (untyped, untyped) -> bool
  def hold_element?(type, value) = nil.equal?(value) || hold?(type, value)

  # @rbs (untyped, untyped, Symbol) { (Symbol) -> untyped } -> bool
  def match?(type, value, inner, &)
    kind, detail, arguments = type
    case kind
    when :any then true
    when :bot then false
    when :var then yield detail
    when :literal then detail.eql?(value)
    when :self then value.is_a?(@receiver.class)
    when :instance then value.is_a?(@receiver)
    when :union then detail.any? { |member| match?(member, value, inner, &) }
    when :interface then interface?(detail, value, inner)
    when :tuple then tuple?(detail, value, inner)
    when :class then NAMED[detail] && value.is_a?(NAMED[detail]) && elements?(arguments, value, inner)
    end
  end

  # @rbs (Array[untyped], untyped, Symbol) -> bool
  def tuple?(types, value, inner)
    value.is_a?(Array) && value.size == types.size && types.zip(value).all? { |type, item| send(inner, type, item) }
  end

  # What an implicit conversion gives is not looked at, so any variable that it would bind is unknown.
  # @rbs (Array[Symbol], untyped, Symbol) -> bool
  def interface?(names, value, inner)
    return false unless names.all? { |name| value.respond_to?(name) }

    @variables = Hash.new([:any]).merge(@variables) if inner == :accept? && names.intersect?(%i[to_ary to_hash])
    true
  end

  # @rbs (Array[untyped], untyped, Symbol) -> bool
  def elements?(types, value, inner)
    return true if types.all?([:any])

    Types.contents(value, types.size).zip(types).all? { |items, type| items.all? { send(inner, type, _1) } }
  end
end
