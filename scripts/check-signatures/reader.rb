# frozen_string_literal: true

require "rbs"
require_relative "model"

# Reads our signature files, and no others, into the model.
class Reader
  # Unless `complete`, the files may name classes that they do not declare.
  # @rbs (String, ?complete: bool) -> void
  def initialize(folder, complete: true)
    @complete = complete
    loader = RBS::EnvironmentLoader.new(core_root: nil)
    Dir.glob("#{folder}/**/*.rbs").each { |path| loader.add(path: Pathname(path)) }
    @env = RBS::Environment.from_loader(loader).resolve_type_names
  end

  # @rbs () -> Array[Model::Signature]
  def signatures
    @env.class_decls.flat_map do |name, entry|
      members = entry.decls.flat_map { |declaration| declaration.decl.members }
      defined = members.grep(RBS::AST::Members::MethodDefinition).flat_map do |member|
        definitions(plain(name), entry.type_params.map(&:name), member)
      end
      defined + members.grep(RBS::AST::Members::Alias).map { |member| aliased(defined, member) }
    end
  end

  # @rbs () -> Hash[String, untyped]
  def constants = @env.constant_decls.to_h { |name, entry| [plain(name), type(entry.decl.type)] }

  private

  # @rbs (RBS::TypeName) -> String
  def plain(name) = name.to_s.delete_prefix("::")

  # @rbs (String, Array[Symbol], untyped) -> Array[Model::Signature]
  def definitions(owner, class_params, member)
    overloads = member.overloads.map { |it| overload(it.method_type, annotated?(it, "implicitly-returns-nil")) }
    [(false if member.instance?), (true if member.singleton?)].compact.map do |singleton|
      Model::Signature.new(owner, singleton, member.name, class_params, overloads, annotated?(member, "mutates"))
    end
  end

  # @rbs (Array[Model::Signature], untyped) -> Model::Signature
  def aliased(defined, member)
    original = defined.find { |it| it.name == member.old_name && it.singleton == member.singleton? }
    raise "#{member.location}: no signature for #{member.old_name}" unless original

    original.dup.tap { |copy| copy.name = member.new_name }
  end

  # @rbs (untyped, String) -> bool
  def annotated?(node, text) = node.annotations.any? { |annotation| annotation.string == text }

  # @rbs (RBS::MethodType, bool) -> Model::Overload
  def overload(method_type, implicit_nil)
    function = method_type.type
    block = method_type.block&.then do |it|
      Model::Block.new(params(it.type), type(it.type.return_type), it.required, !it.self_type.nil?)
    end
    Model::Overload.new(method_type.location.source, params(function), block, type(function.return_type), implicit_nil)
  end

  # @rbs (RBS::Types::Function) -> Model::Params
  def params(function)
    of = ->(param) { param && type(param.type) }
    Model::Params.new(
      function.required_positionals.map(&of), function.optional_positionals.map(&of),
      of[function.rest_positionals], function.trailing_positionals.map(&of),
      function.required_keywords.merge(function.optional_keywords).transform_values(&of),
      function.required_keywords.keys, of[function.rest_keywords]
    )
  end

  # @rbs (untyped) -> untyped
  def type(node)
    case node
    when RBS::Types::Variable then [:var, node.name]
    when RBS::Types::Literal then [:literal, node.literal]
    when RBS::Types::Optional then [:union, [type(node.type), [:literal, nil]]]
    when RBS::Types::Union then [:union, types(node.types)]
    when RBS::Types::Tuple then [:tuple, types(node.types)]
    when RBS::Types::Bases::Base then base_type(node)
    else named_type(node)
    end
  end

  # @rbs (Array[untyped]) -> Array[untyped]
  def types(nodes) = nodes.map { |node| type(node) }

  # @rbs (untyped) -> untyped
  def base_type(node)
    case node.to_s
    when "untyped", "top" then [:any]
    when "nil" then [:literal, nil]
    when "bool" then [:union, [[:literal, true], [:literal, false]]]
    when "bot", "self", "instance" then [node.to_s.to_sym]
    else raise "#{node.location}: built-in signatures do not use `#{node}`"
    end
  end

  # @rbs (untyped) -> untyped
  def named_type(node)
    entry = @env.class_decls[node.name] || @env.interface_decls[node.name] || @env.type_alias_decls[node.name]
    raise "#{node.location}: #{node.name} is not declared" if !entry && (@complete || !node.name.class?)
    return [:class, plain(node.name), types(node.args)] if node.name.class?
    return [:interface, entry.decl.members.map(&:name)] if node.name.interface?

    type(entry.decl.type.sub(RBS::Substitution.build(entry.decl.type_params.map(&:name), node.args)))
  end
end
