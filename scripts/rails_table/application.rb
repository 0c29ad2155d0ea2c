# frozen_string_literal: true

require_relative "parts"
require_relative "policy"

module RailsTable
  # An empty application, booted, with all of Rails loaded.
  class Application
    # The files that booting loads, and the error of each file of Rails that would not load.
    attr_reader :files_at_boot, :failures

    def initialize
      Parts.load("activesupport")
      Parts.boot(eager_load: true)
      @files_at_boot = $LOADED_FEATURES.dup
      @failures = {}
      load_the_rest
      migrate
    end

    # The folder of each of Rails's gems, with its part.
    def folders
      @folders ||= Policy::FEATURES.flat_map do |part, features|
        features.map { |it| [$LOAD_PATH.resolve_feature_path(it).last.delete_suffix("lib/#{it}.rb"), part] }
      end.to_h
    end

    # Whether it is one of the migrations that were run here, which applications copy and own.
    def migration?(name) = migrations.key?(name)

    # The source of a part, without its comments.
    def code(part)
      files = Dir.glob(folders.filter_map { |folder, own| "#{folder}{app,lib}/**/*.rb" if own == part })
      files.flat_map { |file| File.readlines(file, encoding: "UTF-8").grep_v(/\A\s*#/) }.join
    end

    # The classes and modules that are written in the files that would not load, going by their indentation.
    def unloaded_modules
      failures.keys.flat_map do |feature|
        path = []
        File.read($LOAD_PATH.resolve_feature_path(feature).last, encoding: "UTF-8")
            .scan(/^( *)(?:class|module) ([A-Z][\w:]*)/)
            .map { |indent, name| (path = [*path.first(indent.size / 2), name]).join("::") }
      end
    end

    # For classes that applications use through subclasses which Rails makes, such subclasses.
    def heirs
      model = RailsTable.const_set(:Model, Class.new(ActiveRecord::Base) { self.table_name = "models" })
      model.define_attribute_methods
      views = [ActionController::Base, ActionMailer::Base].map { |base| Class.new(base).view_context_class }
      { ActiveRecord::Base => [model], ActiveRecord::Relation => [model.all.class], ActionView::Base => views }
    end

    private

    def load_the_rest
      require "rails/generators"
      require "rails/command"
      skip_tests
      load_autoloads(Object.constants.grep(Regexp.union(Policy::NAMESPACES.values)).map { Object.const_get(_1) })
      features.each { |feature| attempt(feature) }
      load_autoloads(Policy::HANDED_OUT.values.flatten.map { |name| Object.const_get(name) })
    end

    # Requiring the test helpers would run the tests as this process ends.
    def skip_tests
      require "minitest"
      Minitest.define_singleton_method(:autorun) { nil }
    end

    def features
      all = folders.keys.flat_map { |folder| Dir.glob("**/*.rb", base: "#{folder}lib") }
      all.map { |path| path.delete_suffix(".rb") }.grep_v(Policy::NEVER_REQUIRED).sort
    end

    # A file may load only after its parent, which its autoload ensures.
    def load_autoloads(modules)
      modules.each do |mod|
        inner = mod.constants(false).sort.filter_map do |name|
          value = constant(mod, name)
          value if Module === value && value.name == "#{mod.name}::#{name}" # rubocop:disable Style/CaseEquality
        end
        load_autoloads(inner)
      end
    end

    # What fails here fails again, and is reported, when its file is required.
    def constant(mod, name)
      mod.const_get(name, false)
    rescue ScriptError, StandardError
      nil
    end

    def attempt(feature)
      require feature
    rescue ScriptError, StandardError => e
      @failures[feature] = e
    end

    def migrations
      @migrations ||= Dir.glob(folders.keys.map { |folder| "#{folder}db/migrate/*.rb" })
                         .to_h { |file| [File.basename(file, ".rb").sub(/\A\d+_/, "").camelize, file] }
    end

    # Gives Rails's own models, such as ActiveStorage::Blob, their attributes.
    def migrate
      ActiveRecord::Migration.verbose = false
      Parts.connect
      ActiveRecord::Base.connection.create_table(:models)
      migrations.each do |name, file|
        require file
        Object.const_get(name).migrate(:up)
      end
      ActiveRecord::Base.descendants.select(&:table_exists?).each(&:define_attribute_methods)
    end
  end
end
