# frozen_string_literal: true

# The public methods of Ruby's core. List them before any library is loaded.
module CoreMethods
  # The interpreter's internals, what is experimental, and what RubyGems and this check bring.
  LEFT_OUT = /\A(RubyVM|Ruby::|Ractor|IO::Buffer|UnicodeNormalize|CoreMethods|Gem|Bundler|RbConfig|Monitor|
                DidYouMean|ErrorHighlight|SyntaxSuggest|Etc)/x

  # Each module's singleton methods and instance methods, by its name.
  # @rbs () -> Hash[String, Array[Array[Symbol]]]
  def self.list
    modules = ObjectSpace.each_object(Module).select { |it| it.name&.match?(/\A[A-Z]\w*(::[A-Z]\w*)*\z/) }
    named = modules.to_h { |it| [it.name, it] }.merge("ENVClass" => ENV.singleton_class)
    named.reject { |name, _| LEFT_OUT.match?(name) }.transform_values do |it|
      [it.singleton_class, it].map { |holder| holder.public_instance_methods(false).select { built_in?(holder, _1) } }
    end
  end

  # @rbs (Module, Symbol) -> bool
  def self.built_in?(holder, name)
    file, = holder.instance_method(name).source_location
    file.nil? || file.start_with?("<internal:")
  end
end
