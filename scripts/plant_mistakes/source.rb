# frozen_string_literal: true

require "prism"

module PlantMistakes
  # A file of Ruby or ERB, as the list of all its nodes.
  class Source
    ERB_PIECE = /(<%(?![%#])[=-]*)(.*?)(-?%>)|<%#.*?%>|./m

    attr_reader :path, :nodes

    def initialize(path)
      @path = path
      text = File.binread(path)
      text = ruby_of(text) if view?
      @nodes = descendants(Prism.parse(text.force_encoding("UTF-8")).value)
    end

    def view? = path.end_with?(".erb")
    def calls = nodes.grep(Prism::CallNode).select(&:message_loc)
    def classes = nodes.grep(Prism::ClassNode)
    def definitions = nodes.grep(Prism::DefNode)
    def inside_methods = definitions.flat_map { descendants(_1) }

    # The list of arguments of each call that the block wants.
    def arguments(&) = calls.select(&).filter_map { _1.arguments&.arguments }

    private

    def descendants(node) = [node, *node.compact_child_nodes.flat_map { descendants(_1) }]
    def blank(text) = text.gsub(/[^\n]/, " ")

    # The template's Ruby, at the offsets that it has in the template.
    def ruby_of(template)
      template.gsub(ERB_PIECE) do |text|
        opening, code, closing = Regexp.last_match.captures
        next blank(text) if code.nil? || code.match?(/\A\s*#/)

        blank(opening) + code + ";".ljust(closing.size)
      end
    end
  end
end
