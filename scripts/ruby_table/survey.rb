# frozen_string_literal: true

require "etc"
require "tmpdir"
require_relative "policy"

module RubyTable
  # What one interpreter defines at its start, and after each `require`.
  class Survey
    # `facts` is all that a `require` adds, and `loads` names other libraries that come with it.
    Library = Struct.new(:facts, :loads)

    PROBE = File.expand_path("probe.rb", __dir__)
    LAYOUT = <<~RUBY
      gems = Gem::Specification.select { |gem| ARGV.include?(gem.name) && gem.base_dir == Gem.default_dir }
      puts RUBY_VERSION, Gem.default_dir, RbConfig::CONFIG.values_at("rubyarchdir", "rubylibdir")
      puts gems.sort_by(&:name).flat_map(&:full_require_paths)
    RUBY

    attr_reader :release

    def initialize(ruby)
      @ruby = File.expand_path(ruby)
      layout = IO.popen([{}, @ruby, "-e", LAYOUT, *Policy::BUNDLED_GEMS, { unsetenv_others: true }], &:read)
      @release, @gem_home, *@load_path = layout.lines(chomp: true)
    end

    def version = release[/\A\d+\.\d+/]

    def libraries
      @libraries ||= begin
        core, = probe([], "--disable-gems").fetch("start")
        results = probe_all(files.keys.reject { |feature| Policy.stand_in(feature) })
        boot, provided = results.delete("start")
        { "(core)" => Library.new(core, []), "(boot)" => Library.new(boot - core, []) }
          .merge(built_in(provided), unreflected(results), reflected(results))
      end
    end

    private

    # The file of each feature. As in `require`, a Ruby file wins over an extension.
    def files
      @files ||= %w[so rb].product(@load_path).each_with_object({}) do |(extension, folder), found|
        Dir.glob("**/*.#{extension}", base: folder).each do |path|
          file = File.join(folder, path)
          next if folder != @load_path.first && file.start_with?("#{@load_path.first}/")

          found[path.delete_suffix(".#{extension}")] = File.realpath(file)
        end
      end
    end

    # Features such as "thread", which are part of the interpreter and have no file.
    def built_in(provided)
      provided.grep_v(%r{/}).to_h { |file| [File.basename(file, ".*"), Library.new([], [])] }
    end

    def reflected(results)
      features = files.slice(*results.keys).invert
      results.transform_values do |facts, loaded|
        Library.new(facts, loaded.filter_map { |file| features[File.realpath(file)] if File.exist?(file) })
      end
    end

    # A feature that must not or cannot be required alone brings its library and what its text requires.
    def unreflected(results)
      files.except(*results.keys).to_h do |feature, file|
        parents = feature.split("/").then { |parts| (1...parts.size).map { |size| parts.first(size).join("/") } }
        required = file.end_with?(".rb") ? File.binread(file).scan(%r{^\s*require ["']([\w/-]+)["']}).flatten : []
        [feature, Library.new([], [*Policy.stand_in(feature), *parents, *required].uniq & results.keys)]
      end
    end

    def probe_all(features)
      shares = features.sort.group_by.with_index { |_, index| index % Etc.nprocessors }.values
      shares.map { |share| Thread.new { probe(share) } }.map(&:value).reduce(:merge)
    end

    def probe(features, *options)
      Dir.mktmpdir do |folder|
        environment = { "HOME" => folder, "GEM_HOME" => @gem_home, "GEM_PATH" => @gem_home, "LANG" => "C.UTF-8" }
        system(environment, @ruby, *options, PROBE, folder, *features,
               unsetenv_others: true, chdir: folder, in: File::NULL, out: File::NULL, exception: true)
        collect(folder, features)
      end
    end

    def collect(folder, features)
      error = File.join(folder, "error")
      raise File.read(error) if File.exist?(error)

      [%w[start start], *features.each_with_index].filter_map do |feature, name|
        file = File.join(folder, name.to_s)
        [feature, Marshal.load(File.binread(file))] if File.exist?(file) # rubocop:disable Security/MarshalLoad
      end.to_h
    end
  end
end
