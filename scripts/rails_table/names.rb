# frozen_string_literal: true

require_relative "snapshot"

module RailsTable
  # The names of methods that no listed class has: those of single objects, of classes that Rails
  # makes as it runs, of its settings, and of the gems whose objects it hands out.
  class Names
    DEFINITION = /^\s*def (?:\w+\.)?([a-z_]\w*[?!=]?)(?![\w#.])/
    SETTING = /\b(?:config\.\w+|action_\w+|active_\w+)\.([a-z_]\w*)/

    def initialize(application, listed)
      @application = application
      @listed = listed.group_by { |_, origin| origin.part }
                      .transform_values { |facts| facts.filter_map { |fact, _| fact[/\t[#.](\S+) \d/, 1] } }
    end

    # The Origin of each fact.
    def facts
      known = []
      Parts::NAMES.each_with_object({}) do |part, facts|
        known |= @listed.fetch(part)
        { false => in_source(part), true => handed_out(part) }.each do |other_gem, names|
          (names - known).each { |name| facts["(names)\tname #{name}"] = Origin.new(part, other_gem) }
        end
      end
    end

    private

    def in_source(part)
      code = @application.code(part)
      code.scan(DEFINITION).flatten + code.scan(SETTING).flat_map { |(name)| [name, "#{name}="] }
    end

    def handed_out(part)
      roots = Policy::HANDED_OUT.fetch(part, [])
      modules = ObjectSpace.each_object(Module).select { roots.include?(Snapshot::NAME.bind_call(_1).to_s[/\A\w+/]) }
      sides = modules + modules.map(&:singleton_class)
      names = sides.flat_map { |side| side.instance_methods(false) + side.private_instance_methods(false) }
      names.map(&:to_s).grep_v(/\s/)
    end
  end
end
