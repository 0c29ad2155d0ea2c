# frozen_string_literal: true

require "rubygems/package"

versions = %w[1 1.0.0 1.2.3 2.0.0.rc1 1.10 0.9.a 3.0-beta].map { Gem::Version.new(_1) }
versions.sort.each { [_1.bump, _1.release, _1.prerelease?, _1.approximate_recommendation, _1.hash, _1.inspect] }
["~> 1.2", ">= 1", ["> 1", "< 2", "!= 1.10"], "= 1.0", nil].each do |text|
  requirement = Gem::Requirement.create(text)
  versions.each { requirement.satisfied_by?(_1) }
  dependency = Gem::Dependency.new("demo", requirement)
  [dependency.match?("demo", "1.2.3"), dependency.merge(dependency), dependency.specific?, requirement.exact?,
   requirement == Gem::Requirement.default, dependency.pretty_inspect].each(&:inspect)
end
failing { Gem::Version.new("one") }
failing { Gem::Requirement.new("about 1") }
%w[x86_64-linux-musl arm64-darwin-23 java x64-mingw-ucrt i386-mswin32-80 ruby].each do |name|
  [Gem::Platform.new(name).to_s, Gem::Platform.local =~ name].each(&:inspect)
end

FileUtils.mkdir_p("lib")
File.write("lib/demo.rb", "module Demo; end\n")
specification = Gem::Specification.new("demo", "1.2.3") do |spec|
  spec.summary = "A demonstration"
  spec.description = "It shows how a gem is packed."
  spec.authors = ["The authors"]
  spec.license = "MIT"
  spec.homepage = "https://example.com"
  spec.files = ["lib/demo.rb"]
  spec.metadata = { "source_code_uri" => "https://example.com/source" }
  spec.required_ruby_version = ">= 3.1"
  spec.add_dependency "json", "~> 2.0"
  spec.add_development_dependency "rake", ">= 0"
end
File.write("demo.gemspec", specification.to_ruby)
Gem::Specification.load("demo.gemspec").pretty_inspect
Gem::Specification.from_yaml(specification.to_yaml).full_name
Marshal.load(Marshal.dump(specification))
Gem::DefaultUserInteraction.use_ui(Gem::SilentUI.new) do
  package = Gem::Package.new(Gem::Package.build(specification))
  package.verify
  package.contents
  package.extract_files(File.expand_path("unpacked"))
  failing { Gem::Specification.new.validate }
end
Gem::Specification.find_all_by_name("json").each { [_1.full_require_paths, _1.default_gem?, _1.runtime_dependencies] }
