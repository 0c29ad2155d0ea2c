# frozen_string_literal: true

# Checks the signatures on standard input against the Ruby that runs this file, and prints a report.
# Both are marshalled. It calls the methods whose labels match its argument, and reflects on all.
# After --rails, the signatures are those of the installed Rails, which need not cover the core.

require_relative "core_methods"
rails = ARGV.delete("--rails")
CORE_METHODS = rails ? {} : CoreMethods.list

require_relative "samples"
Samples::LIBRARIES.each { |library| require library }
require_relative "rails_samples" if rails
%w[model types sandbox reflection probe].each { |file| require_relative file }

# Runs the block in a child of ours, in a scratch folder, so that what it changes ends with it.
# @rbs [T] () { (Sandbox) -> T } -> T
def isolated
  Dir.mktmpdir("rigor-signatures") do |root|
    reader, writer = IO.pipe(binmode: true)
    child = fork { report_to(writer) { yield Sandbox.new(root) } }
    writer.close
    answer = reader.read
    Process.wait(child)
    abort "Ruby crashed:\n#{File.read("#{root}/stream").scrub[/^.*\[BUG\](.*\n){1,12}/]}" if answer.empty?
    FileUtils.chmod_R("u+rwx", root, force: true)
    Marshal.load(answer).tap { |result| abort result if result.is_a?(String) } # rubocop:disable Security/MarshalLoad
  end
end

# @rbs (IO) { () -> untyped } -> bot
def report_to(writer)
  writer.write(Marshal.dump(yield))
rescue Exception => e # rubocop:disable Lint/RescueException
  writer.write(Marshal.dump(e.full_message(highlight: false)))
ensure
  exit!
end

# @rbs (Array[Model::Signature], Reflection, Integer) -> Hash[String, Probe::Outcome]
def probe(signatures, reflection, processes)
  # A setter on a class changes the whole process, so it gets one to itself.
  groups = signatures.group_by { |it| it.singleton && it.name.end_with?("=") ? it.label : it.owner }
  waiting = Queue.new(groups.values.sort_by { -_1.size }).close
  lanes = Array.new(processes) do
    Thread.new { Enumerator.produce { waiting.pop || raise(StopIteration) }.flat_map { probe_group(_1, reflection) } }
  end
  lanes.flat_map(&:value).to_h
end

# @rbs (Array[Model::Signature], Reflection) -> Array[[String, Probe::Outcome]]
def probe_group(signatures, reflection)
  isolated do |sandbox|
    signatures.map { |it| [it.label, Probe.new(it, reflection.receivers(it), sandbox).run] }
  end
end

library = Marshal.load($stdin.binmode) # rubocop:disable Security/MarshalLoad
reflection = Reflection.new(library.signatures)
present = library.signatures.select { |signature| reflection.method_of(signature) }
constants = library.constants.select { |name, _| Object.const_defined?(name) }

faults = present.flat_map { |it| reflection.arity_faults(it).map { |fault| "#{it.label}: #{fault}" } }
faults += reflection.unsigned(CORE_METHODS).map { |label| "#{label}: has no signature" }
faults += constants.filter_map do |name, type|
  "#{name}: has the wrong type" unless Types.new(nil, {}).hold?(type, Object.const_get(name))
end
callable = present.select { |it| Sandbox.allows?(it) && it.label.match?(ARGV.fetch(0)) }
# Rails is checked on one Ruby, which has the cores to itself.
outcomes = probe(callable, reflection, rails ? Etc.nprocessors : 1).transform_values(&:to_h)
$stdout.binmode.write(Marshal.dump({ present: present.map(&:label) + constants.keys, faults:, outcomes: }))
