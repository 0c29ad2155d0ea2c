# frozen_string_literal: true

require "prism"

# Finds a word in the working folder's code, and tells from prism's tree what each hit is. It knows
# nothing of Rigor. A place is `PATH:LINE:COLUMN`.
class TextSearch
  FILES = "{**/*.{rb,rake,ru,erb,jbuilder,builder,rbs},config/*.yml}"
  KINDS = {
    /LocalVariable|ParameterNode/ => "variable", /InstanceVariable|ClassVariable/ => "variable",
    /RegularExpression/ => "text"
  }.freeze

  def initialize
    @texts = Dir[FILES].grep_v(%r{\A(vendor|node_modules|tmp)/}).to_h do |path|
      [path, File.read(path, encoding: "UTF-8").scrub]
    end
    @trees = {}
  end

  # Where the name of each `def` is.
  def definitions
    @texts.keys.grep(/\.rb\z/).flat_map do |path|
      nodes(tree(path)).grep(Prism::DefNode).map do |node|
        "#{path}:#{node.name_loc.start_line}:#{node.name_loc.start_character_column + 1}"
      end
    end
  end

  # Each place that has the method's name, with "code" if that may be a call or a symbol.
  def hits(name)
    word = name.delete_suffix("=")
    pattern = /(?<!\w)#{Regexp.escape(word)}#{'(?![\w?]|![^=])' if word.match?(/\w\z/)}/
    @texts.select { |_, text| text.include?(word) }.flat_map do |path, text|
      text.enum_for(:scan, pattern).map { Regexp.last_match.pre_match }.map do |before|
        place = "#{path}:#{before.count("\n") + 1}:#{before.size - (before.rindex("\n") || -1)}"
        [place, kind(path, before.bytesize, name)]
      end
    end
  end

  def line(place)
    path, number = place.split(":")
    @texts.fetch(path, "").lines[number.to_i - 1].to_s.strip[0, 150]
  end

  private

  def kind(path, offset, name)
    return "text" unless path.match?(/\.(rb|rake|ru|erb|jbuilder|builder)\z/)

    around = nodes(tree(path)) { |node| node.location.start_offset <= offset && offset < node.location.end_offset }
    *, parent, node = nil, nil, *around
    return "key" if parent.is_a?(Prism::AssocNode) && parent.key == node && !parent.value.is_a?(Prism::ImplicitNode)
    return "another definition" if node.is_a?(Prism::DefNode) && node.name_loc.start_offset == offset
    return "code" if node.respond_to?(:message_loc) && node.message_loc&.start_offset == offset

    literal_kind(node, around, name) || KINDS.find { |form, _| form.match?(node.class.name) }&.last || "text"
  end

  def literal_kind(node, around, name)
    return unless node.is_a?(Prism::SymbolNode) || node.is_a?(Prism::StringNode)
    return "text" unless node.unescaped.delete_suffix("=") == name.delete_suffix("=")

    call = around[-3]
    call.is_a?(Prism::CallNode) && %i[[] []= fetch dig key? has_key? delete].include?(call.name) ? "key" : "code"
  end

  # A node and all below it, parents first. A heredoc lies outside its parents, so all are walked.
  def nodes(node, found = [], &wanted)
    found << node if !wanted || wanted.call(node)
    node.compact_child_nodes.each { |child| nodes(child, found, &wanted) }
    found
  end

  # In a template, all that is not Ruby is blanked, so that offsets hold.
  def tree(path)
    @trees[path] ||= begin
      text = @texts.fetch(path)
      markup = /(?:\A|-?%>).*?(?:<%(?![#%])[=-]*|\z)/m
      text = text.gsub(markup) { |part| part.b.gsub(/[^\n]/n, " ").sub(/ (?= *\z)/, "\n") } if path.end_with?(".erb")
      Prism.parse(text).value
    end
  end
end
