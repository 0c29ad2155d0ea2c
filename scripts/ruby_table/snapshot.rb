# frozen_string_literal: true

require_relative "hooks"
require_relative "policy"

module RubyTable
  # All that this process defines, as facts of the form "Owner\tline of the table".
  # It may require no library, since that would show up in the facts.
  class Snapshot
    MAIN = TOPLEVEL_BINDING.receiver
    NAME = Module.instance_method(:name)
    CLASS = Kernel.instance_method(:class)
    SINGLETON_METHODS = Kernel.instance_method(:singleton_methods)
    VISIBILITIES = {
      public_instance_methods: "", protected_instance_methods: " protected", private_instance_methods: " private"
    }.freeze

    # From here on, gathers by module the names that `Module#constants` leaves out.
    def self.watch_private_constants
      names = {}.compare_by_identity
      original = Module.instance_method(:private_constant)
      Module.define_method(:private_constant) do |*constants|
        (names[self] ||= []).concat(constants.map(&:to_sym))
        original.bind_call(self, *constants)
      end
      names
    end

    def initialize(private_constants)
      @private_constants = private_constants
      @names = {}.compare_by_identity
      @facts = []
    end

    def facts
      load_autoloads
      modules.grep(Class).each { |mod| Hooks.heir(mod) } # An `inherited` hook may load more.
      pending = modules.reject { |mod| inside_opaque?(mod) } << ENV.singleton_class
      seen = {}.compare_by_identity
      while (mod = pending.pop)
        next if seen.key?(mod)

        seen[mod] = true
        describe(mod)
        pending.concat([mod, *describe_hooks(mod)].flat_map { |described| named_ancestors(described) })
      end
      own_ancestors(MAIN.singleton_class).each { |ancestor| describe_methods("(main)", ancestor, "#") }
      @facts.uniq
    end

    private

    def modules
      ObjectSpace.each_object(Module).select { |mod| NAME.bind_call(mod) && name_of(mod) }
    end

    def name_of(mod)
      @names.fetch(mod) do
        name = mod.equal?(ENV.singleton_class) ? "ENVClass" : NAME.bind_call(mod)
        @names[mod] = (name if name&.match?(/\A(?!RubyTable|RailsTable)[A-Z][\w:.]*\z/))
      end
    end

    def named_ancestors(mod) = (mod.ancestors + mod.singleton_class.ancestors).select { |ancestor| name_of(ancestor) }
    def opaque?(mod) = Policy::OPAQUE.match?(name_of(mod))
    def inside_opaque?(mod) = opaque?(mod) && name_of(mod)[Policy::OPAQUE] != name_of(mod)
    def add(owner, line) = @facts << "#{owner}\t#{line}"

    def load_autoloads
      loop do
        loaded = $LOADED_FEATURES.size
        modules.reject { |mod| opaque?(mod) }.each do |mod|
          mod.constants(false).each { |name| value_of(mod, name) if mod.autoload?(name, false) }
        end
        break if $LOADED_FEATURES.size == loaded
      end
    end

    def value_of(mod, name)
      mod.const_get(name, false)
    rescue ScriptError, StandardError
      nil
    end

    def describe(mod)
      owner = name_of(mod)
      add(owner, heading(mod))
      if opaque?(mod) && !inside_opaque?(mod)
        Policy::INCOMPLETE.each_key { |part| add(owner, "incomplete #{part}") }
      else
        describe_side(owner, mod, "#")
        describe_side(owner, mod.singleton_class, ".")
        describe_constants(owner, mod)
        describe_gaps(owner)
      end
    end

    # Gives the classes on which the hooks ran.
    def describe_hooks(mod)
      return Hooks.hosts(mod).map { |kind, host| host.tap { describe_host(mod, kind, host) } } unless mod.is_a?(Class)

      [Hooks.heir(mod)].compact.each { |heir| describe_heir(mod, heir) }
    end

    # The module and its ancestors would be there with no hook, so they are left out.
    def describe_host(mod, kind, host)
      owner = "#{name_of(mod)}::<#{kind}>"
      before = @facts.size
      describe_side(owner, host, "#", except: kind == "Included" ? mod.ancestors : [])
      describe_side(owner, host.singleton_class, ".", except: kind == "Extended" ? mod.ancestors : [])
      add(owner, "module") if @facts.size > before
    end

    # A method that only subclasses have counts as the class's own.
    def describe_heir(mod, heir)
      { "#" => [mod, heir], "." => [mod.singleton_class, heir.singleton_class] }.each do |sigil, (base, side)|
        known = all_methods(base)
        own_ancestors(side).each { |ancestor| describe_methods(name_of(mod), ancestor, sigil, except: known) }
      end
    end

    def heading(mod)
      return "module" unless mod.is_a?(Class)

      parent = named_superclass(mod)
      parent ? "class #{name_of(parent)}" : "class"
    end

    def named_superclass(mod)
      parent = mod.superclass
      parent = parent.superclass while parent && !name_of(parent.singleton_class? ? attached(parent) : parent)
      parent
    end

    def attached(singleton)
      return singleton.attached_object if singleton.respond_to?(:attached_object)

      @attached ||= ObjectSpace.each_object(Class).reject(&:singleton_class?).to_h { |mod| [mod.singleton_class, mod] }
      @attached[singleton]
    end

    # The ancestors that come before the nearest superclass with a name.
    def own_ancestors(mod)
      parent = named_superclass(mod) if mod.is_a?(Class)
      mod.ancestors[0, mod.ancestors.size - (parent ? parent.ancestors.size : 0)]
    end

    # What an ancestor with no name defines counts as the owner's own.
    def describe_side(owner, mod, sigil, except: [])
      ancestors = own_ancestors(mod) - except
      mixins, nameless = ancestors.partition { |ancestor| !ancestor.equal?(mod) && name_of(ancestor) }
      nameless.each { |ancestor| describe_methods(owner, ancestor, sigil) }
      undefined(mod).each { |name| add(owner, "#{sigil}#{name} undefined") }
      mixins.reverse.each_with_index do |mixin, rank|
        kind = ancestors.index(mixin) < ancestors.index(mod) ? "prepend" : "include"
        add(owner, "#{sigil == "." ? "extend" : kind} #{name_of(mixin)} #{rank}")
      end
    end

    def undefined(mod)
      return mod.undefined_instance_methods if Module.method_defined?(:undefined_instance_methods)
      return [] unless mod.is_a?(Class) && mod.superclass

      inherited = [mod.superclass, *(mod.included_modules - mod.superclass.included_modules)]
      inherited.flat_map { |ancestor| all_methods(ancestor) } - all_methods(mod)
    end

    def all_methods(mod) = mod.instance_methods + mod.private_instance_methods

    def describe_methods(owner, mod, sigil, except: [])
      VISIBILITIES.each do |list, visibility|
        (mod.__send__(list, false) - except).grep_v(/\s/).each do |name|
          next if name == :method_missing && mod.equal?(Exception) # Only a copy of BasicObject's.

          describe_method(owner, mod, name, "#{sigil}#{name} #{arity(mod, name)}#{visibility}")
        end
      end
    end

    def describe_method(owner, _mod, name, line)
      add(owner, line)
      describe_hook(owner, name, line[0])
    end

    def describe_hook(owner, name, sigil)
      if name == :method_missing && owner != "BasicObject"
        add(owner, "incomplete #{sigil == "#" ? "instance" : "singleton"}")
      elsif name == :const_missing && sigil == "."
        add(owner, "incomplete constants")
      end
    end

    def arity(mod, name)
      # A method that this platform lacks is listed but not defined, and its arity reads as zero.
      return "0.." unless mod.method_defined?(name) || mod.private_method_defined?(name)

      kinds = own_method(mod, name).parameters.map(&:first)
      required = kinds.count(:req)
      return "#{required}.." if kinds.include?(:rest)

      most = required + kinds.count(:opt) + (kinds.intersect?(%i[key keyreq keyrest]) ? 1 : 0)
      most == required ? required.to_s : "#{required}..#{most}"
    end

    # Looks past the methods of prepended modules.
    def own_method(mod, name)
      first = method = mod.instance_method(name)
      method = method.super_method while method && !method.owner.equal?(mod)
      method || first
    end

    def describe_constants(owner, mod)
      constants_of(mod).each do |name|
        add(owner, "const #{name}#{describe_value(value_of(mod, name))}") unless name == :RubyTable
      end
    end

    def constants_of(mod) = mod.constants(false) | @private_constants.fetch(mod, [])

    # A flag or nil may differ by platform, and an object with methods of its own is more than its class.
    def describe_value(value)
      case value
      when nil, true, false then ""
      when ENV then " : ENVClass"
      when Module then reference("=", value)
      else SINGLETON_METHODS.bind_call(value).empty? ? reference(":", CLASS.bind_call(value)) : ""
      end
    end

    def reference(sign, mod)
      name_of(mod) && !inside_opaque?(mod) ? " #{sign} #{name_of(mod)}" : ""
    end

    def describe_gaps(owner)
      Policy::INCOMPLETE.each { |part, pattern| add(owner, "incomplete #{part}") if pattern.match?(owner) }
      add(owner, "overrides per-instance") if Policy::OVERRIDES_PER_INSTANCE.include?(owner)
      Policy::EXTENDS_INSTANCES[owner]&.each { |other| add(other, "incomplete instance") }
    end
  end
end
