#!/usr/bin/env ruby
# frozen_string_literal: true

# Misspells method calls in copies of real code, and measures the share that Rigor reports.
# Usage: ruby plant-typos.rb [--seed N] [--missed] [--minimum PERCENT] [--within FOLDERS] RIGOR NAME=FOLDER...

require "fileutils"
require "json"
require "optparse"
require "prism"
require "tmpdir"

MINIMUM_TYPOS = 800
# More typos in one copy would hide each other, since a misspelt call has no type.
CALLS_PER_TYPO = 25
SPELLING_RULE = "call.likely-typo"
LETTERS = ("a".."z").to_a.freeze

SLIPS = {
  added: ->(name, at, letter) { name[...at] + letter + name[at..] },
  dropped: ->(name, at, _) { name[...at] + name[(at + 1)..] },
  swapped: ->(name, at, _) { name[...at] + name[at, 2].reverse + name[(at + 2)..].to_s },
  replaced: ->(name, at, letter) { name[...at] + letter + name[(at + 1)..] }
}.freeze

Call = Struct.new(:path, :line, :offset, :name)
Typo = Struct.new(:call, :kind, :spelling, :rule)

# The calls by name in a file, but not operators or names of under three characters.
def calls_in(folder, path)
  pending = [Prism.parse_file(File.join(folder, path)).value]
  calls = []
  while (node = pending.pop)
    pending.concat(node.compact_child_nodes)
    next unless node.is_a?(Prism::CallNode) && (name = node.message&.[](/\A[a-z_]\w{2,}/))

    calls << Call.new(path, node.message_loc.start_line, node.message_loc.start_offset, name)
  end
  calls
end

def keyword?(word) = Prism.lex(word).value.dig(0, 0).type.start_with?("KEYWORD")

# Nil if no slip of this kind gives another method name.
def misspell(call, kind, random)
  places = (0...call.name.size).select { LETTERS.include?(call.name[_1]) }.shuffle(random:)
  spellings = places.map { SLIPS.fetch(kind).call(call.name, _1, LETTERS.sample(random:)) }
  spelling = spellings.find { _1 != call.name && _1.match?(/\A[a-z_]/) && !keyword?(_1) }
  Typo.new(call, kind, spelling) if spelling
end

# Drops the typos of a file that they would leave with a syntax error.
def plant(typos, copy)
  typos.group_by { _1.call.path }.flat_map do |path, in_file|
    source = File.binread(File.join(copy, path))
    in_file.sort_by { -_1.call.offset }.each { source[_1.call.offset, _1.call.name.size] = _1.spelling }
    next [] unless Prism.parse_success?(source.force_encoding("UTF-8"))

    File.binwrite(File.join(copy, path), source)
    in_file
  end
end

# A typo is found if a diagnostic on its line names it.
def record_rules(typos, rigor, copy)
  json = IO.popen([rigor, "check", "--format", "json"], chdir: copy, &:read)
  by_line = JSON.parse(json).fetch("diagnostics") { abort json }.group_by { _1.values_at("path", "line") }
  typos.each do |typo|
    on_line = by_line.fetch([typo.call.path, typo.call.line], [])
    typo.rule = on_line.find { _1["message"].match?(/\b#{typo.spelling}\b/) }&.fetch("rule")
  end
end

def measure(rigor, folder, within, random)
  patterns = within ? within.map { "#{_1}/**/*.rb" } : "**/*.rb"
  calls = Dir.glob(patterns, base: folder).sort.flat_map { calls_in(folder, _1) }
  abort "#{folder} has too few calls to measure." if calls.size < CALLS_PER_TYPO
  typos = []
  until typos.size >= MINIMUM_TYPOS
    chosen = calls.sample(calls.size / CALLS_PER_TYPO, random:).uniq { [_1.path, _1.line] }
    drawn = chosen.zip(SLIPS.keys.cycle).filter_map { |call, kind| misspell(call, kind, random) }
    Dir.mktmpdir do |copy|
      FileUtils.cp_r("#{folder}/.", copy)
      typos.concat(record_rules(plant(drawn, copy), rigor, copy))
    end
  end
  typos
end

def recall(typos) = typos.count(&:rule).fdiv(typos.size)

def print_row(label, typos)
  by_inference = typos.count { _1.rule && _1.rule != SPELLING_RULE }.fdiv(typos.size)
  puts format("%<label>-18s %<size>5d typos %<all>6.1f%% found %<by_inference>6.1f%% without #{SPELLING_RULE}",
              label:, size: typos.size, all: 100 * recall(typos), by_inference: 100 * by_inference)
end

options = { seed: 1, minimum: 50 }
OptionParser.new do |parser|
  parser.on("--seed N", Integer, "Picks the calls and their typos")
  parser.on("--missed", "Lists the typos that were not found")
  parser.on("--minimum PERCENT", Integer, "Fails if a smaller share is found")
  parser.on("--within FOLDERS", Array, "Plants typos only in these folders of each project")
end.parse!(into: options)
rigor = File.realpath(ARGV.shift)

too_low = ARGV.to_h { _1.split("=", 2) }.select do |name, folder|
  typos = measure(rigor, folder, options[:within], Random.new(options[:seed]))
  print_row(name, typos)
  typos.group_by(&:kind).sort.each { |kind, of_kind| print_row("  #{kind}", of_kind) }
  if options[:missed]
    typos.reject(&:rule).each { puts "  missed #{_1.call.path}:#{_1.call.line}: #{_1.spelling} for #{_1.call.name}" }
  end
  100 * recall(typos) < options[:minimum]
end
$stdout.flush
abort "Under #{options[:minimum]}% of the typos were found in #{too_low.keys.join(", ")}." if too_low.any?
