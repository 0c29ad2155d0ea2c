# frozen_string_literal: true

require_relative "../ruby_table/snapshot"
require_relative "hosts"
require_relative "policy"
require_relative "rubys"

module RailsTable
  # The part of Rails that brings a fact. One about another gem holds whatever the version of Rails.
  Origin = Struct.new(:part, :other_gem)

  # What Rails has defined in this process, as facts of the form "Owner\tline of the table".
  class Snapshot < RubyTable::Snapshot
    # Its `const_missing` answers only the deprecated constants, which are listed.
    DEPRECATED = "deprecation/constant_accessor.rb"

    def initialize(private_constants, application, rubys)
      super(private_constants)
      @application = application
      @rubys = rubys
      @origins = {}
    end

    # The Origin of each fact. Subclasses and hosts come last, since making them may change other classes.
    def facts
      heirs = @application.heirs
      rubys, others = modules.partition { |mod| @rubys.module?(name_of(mod)) }
      own = others.select { |mod| namespace(name_of(mod)) }.sort_by { |mod| name_of(mod) }
      @described = closure(own)
      @parts = @described.to_h { |mod| [name_of(mod), part_of_module(mod)] }
      rubys.each { |mod| describe_extensions(mod) }
      @described.each { |mod| describe_class(mod) }
      @application.unloaded_modules.each { |name| describe_unloaded(name) }
      own.each { |mod| mod.is_a?(Class) ? describe_heirs(mod, heirs.fetch(mod, [])) : describe_hosts(mod) }
      @origins
    end

    private

    def namespace(name) = Policy::NAMESPACES.find { |_, pattern| pattern.match?(name) }&.first
    def opaque?(_mod) = false
    def name_of(mod) = (super unless CLASS.bind_call(mod) <= ActiveSupport::Deprecation::DeprecatedConstantProxy)
    def latest(*parts) = parts.compact.max_by { |part| Parts::NAMES.index(part) } || Parts::NAMES.first
    def part_of(name) = @parts[name.sub(/::<\w+>\z/, "")]

    def part_of_file(location)
      file = location&.first.to_s
      @application.folders.find { |folder, _| file.start_with?(folder) }&.last
    end

    # A fact needs the part of its owner, of the module that it names, and of the file that made it.
    def add(owner, line, source = nil)
      # The heading of a nested class stands for its constant.
      return if owner != "Object" && line.start_with?("const") && line.end_with?(" = #{owner}::#{line.split[1]}")

      named = line[/\A(?:class|include|prepend|extend|const \S+ [=:]) (\S+)/, 1]
      other_gem = Policy::OTHER_GEMS.match?(owner) || !(namespace(owner) || @rubys.module?(owner))
      @origins["#{owner}\t#{line}"] = Origin.new(latest(part_of(owner), named && part_of(named), source), other_gem)
    end

    # With the ancestors that other gems make.
    def closure(roots)
      all = roots.flat_map { |mod| named_ancestors(mod) }.uniq.reject { |mod| @rubys.module?(name_of(mod)) }
      all.size > roots.size ? closure(all) : all
    end

    # A class needs the parts of its superclasses.
    def part_of_module(mod) = latest(*[mod, *mod.ancestors.grep(Class)].map { |it| namespace(name_of(it)) })

    def describe_class(mod)
      owner = name_of(mod)
      if owner == Policy::ZONED_TIME
        describe_zoned_time(mod)
      else
        add(owner, heading(mod))
        describe_side(owner, mod, "#")
        describe_side(owner, mod.singleton_class, ".")
      end
      describe_constants(owner, mod)
      Policy::INCOMPLETE.each { |part, pattern| add(owner, "incomplete #{part}") if pattern.match?(owner) }
      # Each application has its own columns.
      add(owner, "incomplete instance") if mod < ActiveRecord::Base && !mod.abstract_class?
    end

    def describe_method(owner, mod, name, line)
      location = own_method(mod, name).source_location
      add(owner, line, part_of_file(location))
      explained = name == :const_missing ? location&.first&.end_with?(DEPRECATED) : Policy::EXPLAINED.include?(owner)
      describe_hook(owner, name, line[0]) unless explained
    end

    def describe_constants(owner, mod)
      super
      return unless mod.class_variable_defined?(:@@_deprecated_constants)

      mod.class_variable_get(:@@_deprecated_constants).each_key { |name| add(owner, "const #{name}") }
    end

    # It needs a gem that is not at hand, so it is only a constant.
    def describe_unloaded(name)
      owner, _, own = name.rpartition("::")
      add(owner, "const #{own}") if namespace(owner) && described?(owner) && !described?(name)
    end

    def described?(name) = @parts.key?(name)
    def reference(sign, mod) = described?(name_of(mod)) || @rubys.module?(name_of(mod)) ? super : ""

    # What Rails adds to one of Ruby's classes counts as the class's own, wherever it is.
    def describe_extensions(mod)
      { "#" => mod, "." => mod.singleton_class }.each do |sigil, side|
        each_method(sources_of(side), sigil) do |method, line|
          part = part_of_file(method.source_location)
          rubys = @rubys.arity(side, method.name)
          is_new = rubys ? part && takes_more?(method.name, line.split[1], rubys) : part || aliased_by_rails?(method)
          add(name_of(mod), line, part) if is_new
        end
      end
      sources_of(mod).each { |source| constants_of(source).each { |name| describe_added_constant(mod, source, name) } }
    end

    def sources_of(side) = own_ancestors(side).select { |it| it.equal?(side) || !@rubys.module?(name_of(it)) }

    # An alias has the location of its original, which may be Ruby's.
    def aliased_by_rails?(method)
      @aliases ||= @application.code("activesupport").scan(/\balias(?:_method)? :?(\w+[?!=]?)/).flatten.to_set
      method.original_name != method.name && @aliases.include?(method.name.to_s)
    end

    # A method that Rails replaces keeps Ruby's entry, unless it takes more. With no limit, it only forwards.
    def takes_more?(name, own, rubys)
      most, limit = [own, rubys].map { |arity| arity[/\d+\z/]&.to_i }
      most && (limit ? most > limit : most.positive? && Policy::TAKE_MORE.include?(name))
    end

    def describe_added_constant(mod, source, name)
      path = source.equal?(Object) ? name.to_s : "#{name_of(source)}::#{name}"
      part = namespace(path) || part_of_file(source.const_source_location(name, false))
      return if !part || @rubys.module?(path) || @application.migration?(path)

      add(name_of(mod), "const #{name}#{describe_value(value_of(source, name))}", part)
    end

    # Yields each method of these modules, with its line of the table.
    def each_method(sources, sigil)
      sources.product(VISIBILITIES.to_a) do |source, (list, visibility)|
        source.__send__(list, false).grep_v(/\s/).each do |name|
          yield own_method(source, name), "#{sigil}#{name} #{arity(source, name)}#{visibility}"
        end
      end
    end

    # Where Rigor sees a Time, Rails may hand over one of these, so Time gets its methods.
    def describe_zoned_time(mod)
      add(name_of(mod), "class Time")
      known = all_methods(Time) + [:method_missing]
      each_method(own_ancestors(mod), "#") { |method, line| add("Time", line) unless known.include?(method.name) }
      add(name_of(mod), "#initialize #{arity(mod, :initialize)} private")
    end

    # A method that only subclasses have counts as the class's own.
    def describe_heirs(mod, heirs)
      [*heirs, RubyTable::Hooks.heir(mod)].compact.each { |heir| describe_heir(mod, heir) }
    end

    def describe_hosts(mod)
      Hosts.of(mod).each do |kind, host, blank|
        owner = "#{name_of(mod)}::<#{kind}>"
        gained = facts_of_host(owner, host).except(*facts_of_host(owner, blank).keys)
        plain = mod.ancestors.map { |ancestor| name_of(ancestor) }
        mixin = kind == "Included" ? /\t(?:include|prepend) (\S+)/ : /\textend (\S+)/
        next if gained.keys.all? { |fact| plain.include?(fact[mixin, 1] || "") }

        add(owner, "module")
        @origins.merge!(gained)
      end
    end

    def facts_of_host(owner, host)
      all = @origins
      @origins = {}
      describe_side(owner, host, "#")
      describe_side(owner, host.singleton_class, ".")
      @origins
    ensure
      @origins = all
    end
  end
end
