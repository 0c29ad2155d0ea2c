# frozen_string_literal: true

# What the running Ruby says about its methods, without calling them.
class Reflection
  # @rbs (Array[Model::Signature]) -> void
  def initialize(signatures)
    @signed = signatures.to_set { |signature| [holder(signature), signature.name] }
  end

  # @rbs (Model::Signature) -> UnboundMethod?
  def method_of(signature)
    # Unlike `method_defined?`, this also finds what only other platforms implement.
    holder(signature)&.instance_method(signature.name)
  rescue NameError
    nil
  end

  # The real arguments that no overload takes. A method written in C often does not state them.
  # @rbs (Model::Signature) -> Array[String]
  def arity_faults(signature)
    return [] unless implemented?(signature)

    kinds = method_of(signature).parameters.group_by(&:first).transform_values { |list| list.map(&:last) }
    kinds.default = []
    return [] if kinds.key?(:rest)

    all = signature.overloads.map(&:params)
    counts = (kinds[:req].size..(kinds[:req].size + kinds[:opt].size)).reject { |n| all.any? { _1.positional(n) } }
    keys = (kinds[:key] + kinds[:keyreq]).reject { |key| all.any? { _1.keywords[key] || _1.rest_keywords } }
    counts.map { "no overload takes #{_1} arguments" } + keys.map { "no overload takes #{_1}:" }
  end

  # The samples on which this signature is the nearest one for its name.
  # @rbs (Model::Signature) -> Array[String]
  def receivers(signature)
    samples(signature).select do |source|
      receiver = Samples.make(source)
      next true if signature.singleton || signature.name == :initialize

      own = receiver.is_a?(Module) || ENV.equal?(receiver) ? receiver.singleton_class : receiver.class
      # There is none for a stand-in, such as Rails's time with a zone.
      [holder(signature), nil].include?(own.ancestors.find { @signed.include?([_1, signature.name]) })
    rescue StandardError
      false
    end
  end

  # Those of these modules' own public methods that have no signature.
  # @rbs (Hash[String, Array[Array[Symbol]]]) -> Array[String]
  def unsigned(methods)
    methods.flat_map do |name, (singleton, instance)|
      owner = Types::NAMED[name]
      singleton.reject { @signed.include?([owner.singleton_class, _1]) }.map { "#{name}.#{_1}" } +
        instance.reject { @signed.include?([owner, _1]) }.map { "#{name}##{_1}" }
    end
  end

  private

  # @rbs (Model::Signature) -> bool
  def implemented?(signature)
    holder(signature).then { _1.method_defined?(signature.name) || _1.private_method_defined?(signature.name) }
  end

  # @rbs (Model::Signature) -> Module?
  def holder(signature)
    owner = Types::NAMED[signature.owner]
    signature.singleton ? owner&.singleton_class : owner
  end

  # @rbs (Model::Signature) -> Array[String]
  def samples(signature)
    owner = signature.owner
    return Samples.receivers.fetch("#{owner}.", [owner]) if signature.singleton || signature.name == :initialize

    Samples.receivers.fetch(owner) do
      [Types::NAMED[owner].is_a?(Class) ? "#{owner}.new" : "Class.new { include #{owner} }.new"]
    end
  end
end
