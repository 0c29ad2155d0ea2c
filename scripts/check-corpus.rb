#!/usr/bin/env ruby
# frozen_string_literal: true

# Checks each folder as a project, compares the errors with a list of real bugs, and counts the warnings.
# Usage: ruby check-corpus.rb [--sample N] [--exact [--having NEEDS]] RIGOR ERROR_LIST FOLDER...

require "json"
require "optparse"
require "yaml"

LINES_PER_WARNING = 1000
SAMPLE_SEED = 1
# Rigor skips these, since they are ERB.
GENERATOR_TEMPLATE = %r{(\A|/)generators/(.+/)?templates/}
CHECKED = ["**/*.{rb,rake}", "app/views/**/*.{erb,builder}"].freeze

Project = Struct.new(:name, :lines, :errors, :warnings)

# Nil for a folder with no Ruby in it.
def check(rigor, folder)
  files = Dir.glob(CHECKED, base: folder).grep_v(GENERATOR_TEMPLATE)
  return if files.empty?

  name = File.basename(folder)
  json = IO.popen([rigor, "check", "--format", "json"], chdir: folder, &:read)
  report = JSON.parse(json)
  abort "#{name} was not checked in full: #{json[0, 500]}" if report.fetch("files_checked", 0) < files.size

  found = report.fetch("diagnostics").map { _1.merge("file" => "#{name}/#{_1["path"]}") }.group_by { _1["severity"] }
  lines = files.sum { File.binread(File.join(folder, _1)).count("\n") }
  Project.new(name, lines, found.fetch("error", []), found.fetch("warning", []))
end

# It has no line number, so that it outlasts a patch release.
def identity(error) = [error["file"], error["rule"], error["message"].gsub(/\.rb:\d+/, ".rb")]

def describe(diagnostic) = "#{diagnostic.values_at("file", "line", "rule").join(":")}: #{diagnostic["message"]}"

# The errors that are not listed, or that occur more often than listed.
def unlisted(errors, listed)
  allowed = listed.to_h { [identity(_1), _1.fetch("count", 1)] }
  errors.group_by { identity(_1) }.reject { |key, same| same.size <= allowed.fetch(key, 0) }.values.flatten
end

def print_row(project)
  puts format("%<name>-20s %<lines>7d lines %<errors>3d errors %<warnings>4d warnings %<rate>5.2f per 1,000 lines",
              name: project.name, lines: project.lines, errors: project.errors.size,
              warnings: project.warnings.size, rate: 1000.0 * project.warnings.size / project.lines)
end

options = { sample: 0, having: [] }
OptionParser.new do |parser|
  parser.on("--sample N", Integer, "Prints this many of the warnings")
  parser.on("--exact", "Also fails if a listed error is not reported")
  parser.on("--having NEEDS", Array, "Expects the listed errors whose `needs` are among these")
end.parse!(into: options)
rigor, list, *folders = ARGV
listed = YAML.safe_load_file(list)
listed.each { abort "#{list} gives no reason for #{identity(_1).join(": ")}" unless _1["reason"] }

projects = folders.sort.filter_map { check(rigor, _1) }
all = Project.new("all #{projects.size} projects", projects.sum(&:lines),
                  projects.flat_map(&:errors), projects.flat_map(&:warnings))
[*projects, all].each { print_row(_1) }
all.warnings.map { _1["rule"] }.tally.sort.each { |rule, count| puts "#{count.to_s.rjust(5)} #{rule}" }
all.warnings.sample(options[:sample], random: Random.new(SAMPLE_SEED)).each { puts "sample: #{describe(_1)}" }

reported = all.errors.map { identity(_1) }.tally
expected = listed.select { (_1.fetch("needs", []) - options[:having]).empty? }
gone = expected.select { reported.fetch(identity(_1), 0) < _1.fetch("count", 1) }
               .map { "listed but not reported: #{identity(_1).join(": ")}" }

problems = unlisted(all.errors, listed).map { "not in #{list}: #{describe(_1)}" }
options[:exact] ? problems.concat(gone) : gone.each { puts "note: #{_1}" }
problems << "more than one warning per #{LINES_PER_WARNING} lines" if all.warnings.size * LINES_PER_WARNING > all.lines
$stdout.flush
abort problems.join("\n") if problems.any?
