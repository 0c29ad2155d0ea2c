# frozen_string_literal: true

# Runs real libraries under this Ruby and compares the classes of their expressions with Rigor's types.
# Usage: ruby main.rb [--verbose] RIGOR LIBRARY_FOLDER...

require "fileutils"
require "json"
require "rbconfig"
require "tmpdir"
require_relative "comparison"

BUNDLED_GEMS = %w[base64 bigdecimal csv logger matrix ostruct racc rdoc rexml].freeze

# The standard library and the other folders as one project. Returns the way from a loaded path to its copy.
def copy_project(folders, project)
  copies = folders.to_h { [_1, File.join(File.basename(File.dirname(_1)), "lib")] }
  copies.each do |folder, copy|
    Dir.glob("**/*.rb", base: folder) do |file|
      FileUtils.mkdir_p(File.dirname(target = File.join(project, copy, file)))
      FileUtils.cp(File.join(folder, file), target)
    end
  end
  FileUtils.touch(File.join(project, "Gemfile"))
  lambda do |path|
    folder, copy = copies.find { |candidate, _| path.start_with?("#{candidate}/") }
    copy + path.delete_prefix(folder) if folder
  end
end

def record(load_path, scratch)
  output = File.join(scratch, "observations")
  system({ "HOME" => scratch, "TMPDIR" => scratch }, RbConfig.ruby, "--disable-gems", "-W0", "-Eutf-8",
         *load_path.map { "-I#{_1}" }, File.join(__dir__, "record.rb"), output, chdir: scratch, exception: true)
  Marshal.load(File.binread(output)) # rubocop:disable Security/MarshalLoad
end

def list_expressions(rigor, project, paths)
  json = IO.popen([rigor, "coverage", "--expressions", "--format", "json", *paths], chdir: project, &:read)
  JSON.parse(json).fetch("expressions") { abort json }
end

def describe(pair, project)
  path, line, first, last, type = pair.listed.values_at("path", "line", "start_byte", "end_byte", "type")
  code = File.binread(File.join(project, path), last - first, first).force_encoding("UTF-8").lines.first.chomp
  "#{path}:#{line}: `#{code[0, 70]}` is #{type[0, 90]}#{" (from callers)" if pair.listed["from_callers"]}, " \
    "but was #{pair.strays.first(4).join(", ")}"
end

# Each is a mistake that inference could make. The comparison must fail on every one.
FAULTS = {
  "forgetting nil" => ->(classes) { classes - ["NilClass"] },
  "taking a Symbol for a String" => ->(classes) { classes.map { _1 == "Symbol" ? "String" : _1 } },
  "taking a class for its instance" => ->(classes) { classes.map { _1[/\((.*)\)/, 1] || _1 } },
  "calling live code unreachable" => ->(classes) { classes == ["Hash"] ? [] : classes },
  "knowing no types" => ->(_) {}
}.freeze

def missed_faults(observed, listing)
  ran = listing.select { _1["classes"] && observed.key?(_1.values_at("path", "start_byte", "end_byte", "node")) }
  FAULTS.select do |_, fault|
    Precision::Comparison.new(observed, ran.map { _1.merge("classes" => fault.call(_1["classes"])) }).passes?
  end.keys
end

verbose = ARGV.delete("--verbose")
rigor, *libraries = ARGV.map { File.realpath(_1) }
gem_paths = BUNDLED_GEMS.flat_map { Gem::Specification.find_by_name(_1).full_require_paths }.map { File.realpath(_1) }
load_path = libraries + gem_paths

Dir.mktmpdir do |scratch|
  project = File.join(scratch, "project")
  copy_of = copy_project([File.realpath(RbConfig::CONFIG["rubylibdir"]), *load_path.grep(%r{/lib\z})], project)
  observed = record(load_path, scratch).to_h { |(path, *place), seen| [[copy_of.call(path), *place], seen] }
  observed.select! { |(path), _| path }
  listing = list_expressions(rigor, project, observed.keys.map(&:first).uniq)

  comparison = Precision::Comparison.new(observed, listing)
  puts(comparison.disagreements.map { describe(_1, project) }) if verbose || !comparison.passes?
  puts comparison.summary
  $stdout.flush
  abort "Too few precise types were compared, or too few of them agree." unless comparison.passes?
  missed = missed_faults(observed, listing)
  abort "The comparison passes in spite of #{missed.join(" and ")}." unless missed.empty?
  puts "Each of #{FAULTS.size} planted faults fails the comparison."
end
