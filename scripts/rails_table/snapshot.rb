# frozen_string_literal: true

require_relative "../ruby_table/snapshot"
require_relative "policy"

module RailsTable
  # What Rails has defined in this process, as facts of the form "Owner\tline of the table".
  class Snapshot < RubyTable::Snapshot
    # Make it before Rails is loaded: the modules and methods that exist by then are Ruby's.
    def initialize
      super({})
      own = modules.reject { |mod| opaque?(mod) || name_of(mod).start_with?("RailsTable") }
      @rubys = own.flat_map { |mod| [mod, mod.singleton_class] }.to_h { |mod| [mod, all_methods(mod)] }
      @listed = []
    end

    # The facts about Ruby's classes, these classes, and those of earlier calls.
    def facts(names)
      @attached = nil
      @listed |= names.map { |name| Object.const_get(name) }
      hosts = concerns.to_h { |concern| ["#{concern}::<Included>", Class.new.include(concern)] }
      heirs = bases.to_h { |base| [base, Class.new(base)] }
      @described = closure(@listed + hosts.values + heirs.values)
      @facts = []
      @rubys.each_key { |mod| describe_extensions(mod) unless mod.singleton_class? }
      @described.each { |mod| describe_class(mod, heirs[mod]) }
      hosts.each { |name, host| describe_host(name, host) }
      @facts.uniq
    end

    private

    def bases = @listed.select { |mod| Policy::BASES.include?(mod.name) }
    def concerns = defined?(ActiveModel) ? Policy::CONCERNS.map { |name| Object.const_get(name) } : []

    def closure(roots)
      found = []
      while (mod = roots.pop)
        next if found.include?(mod) || @rubys.key?(mod)

        found << mod if name_of(mod)
        roots.concat(relatives(mod))
      end
      found
    end

    def relatives(mod)
      mixins = own_ancestors(mod).flat_map { |own| [own, *namespace(own)] } + own_ancestors(mod.singleton_class)
      (mixins + [*(mod.superclass if mod.is_a?(Class))]).select { |other| name_of(other) }
    end

    def namespace(mod)
      path = name_of(mod)&.rpartition("::")&.first
      [Object.const_get(path)] if Policy::NAMESPACES.match?(path)
    end

    # A new method counts as the class's own, wherever it is. A replaced one keeps Ruby's signature.
    def describe_extensions(mod)
      { "#" => mod, "." => mod.singleton_class }.each do |sigil, side|
        sources = own_ancestors(side).select { |ancestor| ancestor.equal?(side) || !@rubys.key?(ancestor) }
        sources.each { |source| describe_new_methods(name_of(mod), source, sigil, @rubys[side]) }
      end
    end

    def describe_new_methods(owner, mod, sigil, known)
      VISIBILITIES.each do |list, visibility|
        (mod.__send__(list, false) - known).each do |name|
          add(owner, "#{sigil}#{name} #{arity(mod, name)}#{visibility}")
        end
      end
    end

    def describe_class(mod, heir)
      owner = name_of(mod)
      return describe_zoned_time(mod) if owner == Policy::ZONED_TIME

      add(owner, heading(mod))
      [mod, heir].compact.each { |version| describe_sides(owner, version) }
      describe_constants(owner, mod)
      add(owner, "incomplete instance") if Policy::FORWARDING.include?(owner)
      add("Object", "const #{owner} = #{owner}") if Policy::NAMESPACES.match?(owner) && !owner.include?(":")
    end

    def describe_sides(owner, mod)
      describe_side(owner, mod, "#")
      describe_side(owner, mod.singleton_class, ".")
    end

    def describe_host(name, host)
      add(name, "module")
      describe_sides(name, host)
    end

    # Where Rigor sees a Time, Rails may hand over one of these, so Time gets its methods.
    def describe_zoned_time(mod)
      add(name_of(mod), "class Time")
      describe_new_methods("Time", mod, "#", all_methods(Time) + [:method_missing])
      add(name_of(mod), "#initialize #{arity(mod, :initialize)} private")
    end

    # A class that is not listed is a constant of unknown value, so nothing need be autoloaded.
    def describe_constants(owner, mod)
      add(owner, "incomplete constants") unless owner.include?(":")
      mod.constants(false).each do |name|
        path = "#{owner}::#{name}"
        add(owner, @described.any? { |other| name_of(other) == path } ? "const #{name} = #{path}" : "const #{name}")
      end
    end

    def describe_hook(owner, name, sigil)
      super unless Policy::EXPLAINED.include?(owner)
    end

    def undefined(_mod) = []
  end
end
