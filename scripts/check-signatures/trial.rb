# frozen_string_literal: true

# The source of one call's parts. `result` is what its block returns, and nil for a call with no block.
Call = Struct.new(:receiver, :arguments, :options, :result) do
  # @rbs (**untyped) -> Call
  def with(**changes) = dup.tap { |copy| changes.each { |part, value| copy[part] = value } }

  # @rbs () -> String
  def to_s
    list = arguments + options.map { |key, value| "#{key}: #{value}" }
    "#{receiver} with (#{list.join(", ")})#{" { #{result} }" if result}"
  end
end

# Makes one call, and judges what happened by the first overload that fits it.
class Trial
  MOST_YIELDS = 12

  # The overload that fits, once the call has returned.
  attr_reader :overload
  # Each kind of fault, with its detail.
  attr_reader :faults

  # @rbs (Model::Signature, Call, Hash[Symbol, untyped]) -> void
  def initialize(signature, call, variables)
    @signature = signature
    @call = call
    @variables = variables
    @yields = []
    @faults = {}
  end

  # Whether the call returned.
  # @rbs () -> bool
  def run
    @receiver = Samples.make(@call.receiver)
    arguments = @call.arguments.map { |source| Samples.make(source) }
    options = @call.options.transform_values { |source| Samples.make(source) }
    fitting = candidates(arguments, options)
    before = state
    value = catch(self) { invoke(arguments, options) { return false } }
    @changed = state != before
    judge(fitting, value)
    true
  end

  # Whether the call changed its receiver, or was refused for trying to.
  # @rbs () -> bool
  def changed? = @changed

  private

  # An overload without a block also takes a call with one, since Ruby ignores the block.
  # @rbs (Array[untyped], Hash[Symbol, untyped]) -> Array[[Model::Overload, Types]]
  def candidates(arguments, options)
    with_block, without = @signature.overloads.partition(&:block)
    overloads = @call.result ? with_block + without : @signature.overloads.reject { _1.block&.required }
    overloads.filter_map do |overload|
      types = Types.new(@receiver, @variables)
      [overload, types] if overload.params.pair(arguments, options)&.all? { |type, value| types.accept?(type, value) }
    end
  end

  # @rbs (Array[untyped], Hash[Symbol, untyped]) { () -> bot } -> untyped
  def invoke(arguments, options)
    name = @signature.name == :initialize ? :new : @signature.name
    value = @receiver.__send__(name, *arguments, **options, &(block if @call.result))
    # An enumerator looks at its arguments only when it runs.
    value.first(1) if value.is_a?(Enumerator) && !value.equal?(@receiver)
    value
  rescue StandardError, ScriptError, SystemExit, SystemStackError, NoMemoryError => e
    @changed = e.is_a?(FrozenError)
    yield
  end

  # @rbs () -> Proc
  def block
    trial = self
    yields = @yields
    result = @result = Samples.make(@call.result)
    proc do |*values|
      yields << [values, !trial.equal?(self)]
      throw trial, trial if yields.size > MOST_YIELDS
      result
    end
  end

  # What inference believes about a value until a method marked `mutates` is called on it.
  # @rbs () -> untyped
  def state
    case @receiver
    when String then [@receiver.b, @receiver.encoding]
    when Hash then [@receiver.to_a, @receiver.default, @receiver.default_proc, @receiver.compare_by_identity?]
    when Array, Set, Struct then @receiver.to_a.dup
    end
  end

  # @rbs (Array[[Model::Overload, Types]], untyped) -> void
  def judge(fitting, value)
    @overload, @types = fitting.find do |overload, types|
      !(overload.block && @call.result) || types.accept?(overload.block.returns, @result)
    end
    return @faults["no overload accepts a call that works"] = "" unless @overload

    @faults["lacks %a{mutates}"] = "" if @changed && !@signature.mutates
    judge_result(value) unless equal?(value) || @signature.name == :initialize
    @yields.each { |values, rebound| judge_yield(values, rebound) }
  end

  # @rbs (untyped) -> void
  def judge_result(value)
    return if (@overload.implicit_nil && nil.equal?(value)) || @types.hold?(@overload.returns, value)

    @faults["#{@overload.text} has the wrong result"] = " gave #{value.inspect[0, 60]}"
  end

  # @rbs (Array[untyped], bool) -> void
  def judge_yield(values, rebound)
    declared = @overload.block or return @faults["#{@overload.text} lacks a block"] = ""
    @faults["#{@overload.text} lacks [self: ...]"] = "" if rebound && !declared.rebinds_self
    pairs = declared.params.pair(spread(values, declared.params), {})
    return if pairs&.all? { |type, value| @types.hold?(type, value) }

    @faults["#{@overload.text} has the wrong block parameters"] = " yielded #{values.inspect[0, 60]}"
  end

  # A block spreads one array over several parameters, and several values stand for one tuple.
  # @rbs (Array[untyped], Model::Params) -> Array[untyped]
  def spread(values, params)
    return values if params.rest || values.size == params.least
    return [values.size > 1 ? values : nil] if params.least == 1

    values.first.is_a?(Array) ? values.first : values
  end
end
