# frozen_string_literal: true

require_relative "trial"

# Tests one signature. It first searches for calls that work, and then varies each of them in
# every position, which finds the calls that work although no overload accepts them.
class Probe
  Outcome = Struct.new(:faults, :overloads_run, :calls, :changed)

  SEARCH_LIMIT = 120
  MOST_STUCK = 3
  VALUES = Samples.values

  @fitting = {}

  # The samples that a parameter of this type takes.
  # @rbs (untyped) -> Array[String]
  def self.fitting(type)
    @values ||= VALUES.to_h { |source| [source, Samples.make(source)] }
    @fitting[type] ||= VALUES.select { |source| Types.new(nil, {}).accept?(type, @values[source]) }
  end

  # @rbs (Model::Signature, Array[String], Sandbox) -> void
  def initialize(signature, receivers, sandbox)
    @signature = signature
    @receivers = receivers
    @sandbox = sandbox
    @variables = Hash.new { |known, receiver| known[receiver] = class_variables(receiver) }
    @outcome = Outcome.new({}, [], 0, false)
    @tried = {}
    @stuck = 0
  end

  # @rbs () -> Outcome
  def run
    @signature.overloads.each do |overload|
      shapes(overload).each do |types, options, result|
        working = search(overload, types, options, result) or next
        vary(working, overload)
        try_frozen(working) if @signature.mutates
      end
    end
    @outcome
  end

  private

  # @rbs (String) -> Hash[Symbol, untyped]
  def class_variables(source)
    receiver = Samples.make(source)
    names = @signature.class_params - [:Return]
    return {} if names.empty? || receiver.is_a?(Module)

    names.zip(Types.contents(receiver, names.size).map { Types.union(_1) }).to_h.merge(Return: [:any])
  end

  # Each number of arguments that an overload takes, with and without its block.
  # @rbs (Model::Overload) -> Array[[Array[untyped], Hash[Symbol, String], String?]]
  def shapes(overload)
    params = overload.params
    counts = params.least..(params.least + params.optional.size + (params.rest ? 2 : 0))
    options = params.required_keywords.to_h { |key| [key, Probe.fitting(params.keywords[key]).first] }
    results = overload.block&.required ? [] : [nil]
    results << Samples::RESULTS.first if overload.block
    counts.map { |count| params.positional(count) }.product([options], results)
  end

  # A call that works, and if possible one that no earlier overload takes.
  # @rbs (Model::Overload, Array[untyped], Hash[Symbol, String], String?) -> Call?
  def search(overload, types, options, result)
    shadowed = nil
    argument_lists(types).each_with_index do |arguments, index|
      @receivers.product(result && index < 3 ? Samples::RESULTS : [result]) do |receiver, answer|
        call = Call.new(receiver, arguments, options, answer)
        trial = attempt(call) or next
        return call if overload.equal?(trial.overload)

        shadowed ||= call
      end
    end
    shadowed
  end

  # The plainest list, then those that differ from it in one place, then random ones.
  # @rbs (Array[untyped]) -> Array[Array[String]]
  def argument_lists(types)
    choices = types.map { |type| Probe.fitting(type) }
    return [] if choices.any?(&:empty?)

    Enumerator.new do |lists|
      plain = choices.map(&:first)
      lists << plain
      lists << choices.map { |sources| sources.include?("nil") ? "nil" : sources.first }
      choices.each_with_index { |sources, index| sources.each { lists << replaced(plain, index, _1) } }
      random = Random.new(1)
      SEARCH_LIMIT.times { lists << choices.map { _1.sample(random:) } } if choices.size > 1
    end
  end

  # @rbs (Call, Model::Overload) -> void
  def vary(call, overload)
    @receivers.product([nil, *(call.result ? Samples::RESULTS : "1")]) do |receiver, result|
      attempt(call.with(receiver:, result:))
    end
    variants = argument_variants(call, overload.params) + option_variants(call, overload.params)
    (@receivers.first(2) | [call.receiver]).product(variants) { |receiver, it| attempt(it.with(receiver:)) }
  end

  # @rbs (Call, Model::Params) -> Array[Call]
  def argument_variants(call, params)
    given = call.arguments
    # Ruby may stop before it looks at the later items of a rest parameter.
    types = params.positional(given.size).first(params.least + params.optional.size + 1)
    lists = types.each_with_index.flat_map { |type, index| substitutes(type).map { replaced(given, index, _1) } }
    lists += Samples::KINDS.first(5).map { given + [_1] } unless params.rest
    (lists << given[0...-1]).map { call.with(arguments: _1) }
  end

  # @rbs (Call, Model::Params) -> Array[Call]
  def option_variants(call, params)
    changes = params.keywords.flat_map { |key, type| substitutes(type).map { { key => _1 } } }
    changes += Samples::KEYWORDS.map { { _1 => "nil" } } if params.keywords.any? && !params.rest_keywords
    changes << { unheard_of: "1" } unless params.rest
    changes.map { call.with(options: call.options.merge(_1)) }
  end

  # @rbs (untyped) -> Array[String]
  def substitutes(type)
    type == [:any] ? Samples.for_untyped : Samples::KINDS + (Samples::NAMES - Probe.fitting(type))
  end

  # @rbs (Call) -> void
  def try_frozen(call)
    frozen = call.with(receiver: "(#{call.receiver}).freeze")
    trial = Trial.new(@signature, frozen, @variables[call.receiver])
    @outcome.changed ||= !trial.run && trial.changed?
  end

  # @rbs (Array[String], Integer, String) -> Array[String]
  def replaced(list, index, source) = list.dup.tap { _1[index] = source }

  # The trial of a call that works. No call is made twice.
  # @rbs (Call) -> Trial?
  def attempt(call)
    @tried.fetch(call) { @tried[call] = (perform(call) if @stuck < MOST_STUCK) }
  end

  # @rbs (Call) -> Trial?
  def perform(call)
    @outcome.calls += 1
    trial = Trial.new(@signature, call, @variables[call.receiver])
    trial.tap { record(call, trial) } if @sandbox.run(@signature) { trial.run }
  rescue Sandbox::Stuck
    @stuck += 1
    nil
  end

  # @rbs (Call, Trial) -> void
  def record(call, trial)
    trial.faults.each { |kind, detail| (@outcome.faults[kind] ||= []) << "#{call}#{detail}" }
    @outcome.overloads_run |= [trial.overload.text] if trial.overload
    @outcome.changed ||= trial.changed?
  end
end
