# frozen_string_literal: true

# Checks the built-in signatures against running Rubies.

require "open3"
require "optparse"
require_relative "allowances"
require_relative "reader"

# @rbs (String, String, String, bool) -> Hash[Symbol, untyped]
def report_of(ruby, library, pattern, rails)
  gems = Dir.glob("#{File.dirname(ruby, 2)}/lib/ruby/gems/*").first unless rails
  output, status = Open3.capture2({ "GEM_PATH" => gems }, ruby, "-Eutf-8", "#{__dir__}/worker.rb", pattern,
                                  *("--rails" if rails), stdin_data: library, binmode: true)
  abort "The check failed to run on #{ruby}." unless status.success?
  Marshal.load(output) # rubocop:disable Security/MarshalLoad
end

# Reports the faulty calls that no allowance excuses, and adds the allowances it used to `used`.
# @rbs (String, Array[Hash[Symbol, untyped]], Hash[Regexp, Regexp], Set[Regexp], Integer) -> Array[String]
def call_faults(label, outcomes, allowances, used, shown)
  merged = {}.merge(*outcomes.map { _1[:faults] }) { |_, earlier, later| earlier | later }
  merged.filter_map do |kind, calls|
    calls = calls.reject { |call| Allowances.find(allowances, label, call)&.tap { used << _1 } }
    ["#{label}: #{kind}", *calls.first(shown)].join("\n    ") if calls.any?
  end
end

options = { only: "", call: [], reflect: [], rails: false }
OptionParser.new do |parser|
  parser.banner = "Usage: main.rb [options] FOLDER"
  parser.on("--call RUBIES", Array, "Call the methods on these interpreters")
  parser.on("--reflect RUBIES", Array, "Only ask these what exists, and with which arity")
  parser.on("--only PATTERN", "Call only methods that match, such as ^Array#")
  parser.on("--rails", "The signatures are for Rails, which the interpreters have in their default gem folders")
  parser.on("--verbose", "Show every faulty call, and the overloads that never ran")
end.parse!(into: options)

rails = options[:rails]
allowances = rails ? Allowances::RAILS : Allowances::ALL
reader = Reader.new(ARGV.fetch(0), complete: !rails)
library = Model::Library.new(reader.signatures, reader.constants)
jobs = options[:call].product([options[:only]]) + options[:reflect].product(["(?!)"])
threads = jobs.map { |ruby, pattern| Thread.new { report_of(ruby, Marshal.dump(library), pattern, rails) } }
reports = threads.map(&:value)

labels = library.signatures.map(&:label)
faults = reports.flat_map { _1[:faults] }.uniq.sort
faults += labels.tally.filter_map { |label, count| "#{label}: is signed #{count} times" if count > 1 }
absent = labels + library.constants.keys - reports.flat_map { _1[:present] }
absent -= Allowances.of_other_rails(absent) if rails
faults += absent.map { "#{_1}: exists in no Ruby" }

used = Set.new
idle = library.signatures.flat_map do |signature|
  outcomes = reports.filter_map { _1[:outcomes][signature.label] }
  faults += call_faults(signature.label, outcomes, allowances, used, options[:verbose] ? 1000 : 3)
  if signature.mutates && outcomes.any? && outcomes.none? { _1[:changed] }
    faults << "#{signature.label}: has %a{mutates}, but changed nothing"
  end
  (signature.overloads.map(&:text) - outcomes.flat_map { _1[:overloads_run] }).map { "#{signature.label}: #{_1}" }
end
faults += (allowances.keys - used.to_a).map { "#{_1.inspect}: excuses nothing" } if options[:only].empty?

puts(idle.map { "never ran #{_1}" }) if options[:verbose]
total = library.signatures.sum { _1.overloads.size }
calls = reports.sum { |report| report[:outcomes].values.sum { _1[:calls] } }
puts faults, "Ran #{total - idle.size} of the #{total} overloads of #{labels.size} methods, in #{calls} calls."
abort "#{faults.size} faults." if faults.any?
