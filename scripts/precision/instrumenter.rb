# frozen_string_literal: true

require "prism"

module Precision
  # Rewrites Ruby so that each expression hands its value to a recorder. Every line keeps its number.
  class Instrumenter
    # Literals and definitions are left out: their classes take no inference.
    RECORDED = /\A(call|super|forwarding_super|yield|self|and|or|if|unless|case|case_match|begin|rescue_modifier
                 |constant_path|\w+_read|(?!multi|match)\w+_write)_node\z/x
    JUMPS = %i[return_node break_node next_node redo_node retry_node match_required_node].freeze

    # The block is given each node, and returns the number to record it under.
    def initialize(source, &number)
      @source = source
      @number = number
      @insertions = []
    end

    def result
      visit(Prism.parse(@source).value)
      bytes = @source.b
      done = 0
      pieces = @insertions.each_with_index.sort_by { |(offset, _), order| [offset, order] }.map do |(offset, text), _|
        bytes.byteslice(done...offset).concat(text).tap { done = offset }
      end
      pieces.push(bytes.byteslice(done..)).join.force_encoding(@source.encoding)
    end

    private

    def visit(node, bare: false)
      wrap = !bare && recorded?(node)
      @insertions << [node.location.start_offset, "$precision.note(#{@number.call(node)},("] if wrap
      opaque = opaque_children(node)
      fixed = fixed_children(node)
      node.compact_child_nodes.each do |child|
        visit(child, bare: fixed.include?(child)) unless opaque.include?(child)
      end
      @insertions << [node.location.end_offset, "))"] if wrap
    end

    def recorded?(node)
      RECORDED.match?(node.type) && !void?(node) && !(node.is_a?(Prism::BeginNode) && node.begin_keyword_loc.nil?)
    end

    # Children that are not evaluated as they are written.
    def opaque_children(node)
      case node
      when Prism::DefinedNode, Prism::ImplicitNode, Prism::EmbeddedVariableNode, Prism::AliasGlobalVariableNode
        node.compact_child_nodes
      when Prism::InNode, Prism::MatchPredicateNode, Prism::MatchRequiredNode then [node.pattern]
      when Prism::ClassNode, Prism::ModuleNode then [node.constant_path]
      when Prism::DefNode then [node.receiver]
      else node.respond_to?(:target) ? [node.target] : []
      end
    end

    # Children that would mean something else inside a call, though their own children would not.
    def fixed_children(node)
      case node
      when Prism::IfNode then [node.subsequent]
      when Prism::MatchWriteNode then [node.call]
      when Prism::StatementsNode then @body_first.equal?(node) ? node.body : []
      when Prism::WhileNode, Prism::UntilNode
        @body_first = node.statements if node.begin_modifier?
        []
      else node.respond_to?(:receiver) ? [node.receiver].grep(Prism::SelfNode) : []
      end
    end

    # Ruby refuses an argument that can never have a value.
    def void?(node)
      case node
      when nil then false
      when Prism::StatementsNode then node.body.any? { void?(_1) }
      when Prism::ParenthesesNode then void?(node.body)
      when Prism::BeginNode, Prism::ElseNode, Prism::WhenNode, Prism::InNode then void?(node.statements)
      when Prism::IfNode then void?(node.statements) && void?(node.subsequent)
      when Prism::UnlessNode then void?(node.statements) && void?(node.else_clause)
      when Prism::CaseNode, Prism::CaseMatchNode then node.conditions.all? { void?(_1) }
      when Prism::AndNode, Prism::OrNode then void?(node.left)
      else JUMPS.include?(node.type)
      end
    end
  end
end
