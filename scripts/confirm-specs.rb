#!/usr/bin/env ruby
# frozen_string_literal: true

# Runs the cases of Markdown specs, to confirm that what they expect of Rigor is true of Ruby.
#
#   ruby scripts/confirm-specs.rb engines/ruby-analysis/tests/specs/*.md
#   ruby scripts/confirm-specs.rb --rails engines/ruby-analysis/tests/specs/rails-*.md
#
# A case with the mark of a rule in ERRORS must raise that rule's error on a line so marked. Any
# other case must run to the end. A case's files are loaded in order, in an empty folder.
#
# These are not run:
# - the files lints*.md and signatures*.md;
# - a case with a block other than `ruby`, such as `settings` or `rbs`;
# - a case with a line of prose that starts with "Not run:" and gives the reason.
#
# With --rails, it runs instead the cases whose `settings` name only parts of Rails as their gems. Each
# gets those parts of the installed Rails and an empty database, and its db/schema.rb is loaded first.

require "etc"
require "fileutils"
require "tmpdir"
require_relative "rails_table/parts"

# What Ruby raises where each rule is right.
ERRORS = {
  "call.argument-type-mismatch" => [TypeError, ArgumentError],
  "call.missing-template" => [StandardError],
  "call.missing-translation" => [StandardError],
  "call.possible-nil-receiver" => [NoMethodError],
  "call.raise-non-exception" => [TypeError],
  "call.self-undefined-method" => [NameError],
  "call.undefined-method" => [NameError],
  "call.unknown-attribute" => [StandardError],
  "call.unresolved-toplevel" => [NameError],
  "call.wrong-arity" => [ArgumentError],
  "call.wrong-keyword" => [ArgumentError],
  "const.undefined" => [NameError],
  "def.method-visibility-mismatch" => [NoMethodError],
  "flow.always-raises" => [StandardError]
}.freeze
# These rules say only that a line probably fails, so their cases may also run to the end.
LIKELY_ERRORS = {
  "call.unknown-method" => [NameError],
  "call.unlikely-arguments" => [ArgumentError],
  "const.unknown" => [NameError]
}.freeze
UNRUN_FILES = /\A(lints|signatures)/
SECONDS_PER_CASE = 10

# A fenced block of a spec. Its path is the name of the file that it stands for.
Block = Struct.new(:language, :path, :text)

# A line of a backtrace. It is read from the text, which is all that some errors of Rails keep.
Frame = Struct.new(:path, :lineno) do
  def self.of(error) = error.backtrace.filter_map { _1.match(/\A(.+?):(\d+)/) }.map { new(_1[1], _1[2].to_i) }
end

# One heading of a spec, with the blocks and prose under it.
class SpecCase
  def self.read(spec)
    cases = []
    block = nil
    File.foreach(spec, encoding: "UTF-8").with_index(1) do |line, number|
      if line.start_with?("```")
        block = block ? nil : cases.last.open_block(*line.delete_prefix("```").split)
      elsif block
        block.text << line
      elsif line.start_with?("#")
        cases << new("#{spec}:#{number}: #{line.sub(/\A#+/, "").strip}")
      elsif line.start_with?("Not run:")
        cases.last.excuse
      end
    end
    cases.reject(&:empty?)
  end

  attr_reader :title

  def initialize(title)
    @title = title
    @blocks = []
    @excused = false
  end

  def open_block(language = nil, path = nil)
    path ||= empty? ? "main.rb" : "main#{@blocks.size + 1}.rb"
    @blocks.push(Block.new(language, path, +"")).last
  end

  def excuse = @excused = true
  def empty? = @blocks.empty?
  def runnable? = !@excused && @blocks.all? { |block| block.language == "ruby" }

  # Runs the case in this process and says how Ruby disagrees with it, if it does.
  def disagreement(folder)
    write_files(folder)
    Dir.chdir(folder) { load_files }
    "ran to the end" if expected_errors(ERRORS).any?
  rescue StandardError, ScriptError, SystemExit => e
    "raised #{e.class} at #{e.backtrace.first}: #{e.message}" unless expected?(e)
  end

  private

  def load_files = @blocks.each { |block| load "./#{block.path}" }

  def write_files(folder)
    @blocks.each do |block|
      path = File.join(folder, block.path)
      FileUtils.mkdir_p(File.dirname(path))
      File.write(path, block.text)
    end
  end

  # Each marked line, as its path, its number, the errors that would confirm it and whether it blames a callee.
  def expected_errors(by_rule)
    @blocks.flat_map do |block|
      block.text.each_line.with_index(1).filter_map do |line, number|
        errors = line.scan(/ #! (\S+)/).flatten.flat_map { |rule| by_rule.fetch(rule, []) }
        [block.path, number, errors, line.include?("fails for these arguments")] if errors.any?
      end
    end
  end

  # A bad argument list or a missing block is raised from within the method, so there the caller's line counts too.
  def expected?(error)
    frames = Frame.of(error).select { |frame| @blocks.any? { |block| in_file?(frame, block.path) } }.uniq
    innermost = frames.first(error.is_a?(ArgumentError) || error.is_a?(LocalJumpError) ? 2 : 1)
    expected_errors(ERRORS.merge(LIKELY_ERRORS)).any? do |path, number, errors, in_callee|
      errors.any? { |kind| error.is_a?(kind) } &&
        (in_callee ? frames : innermost).any? { |frame| in_file?(frame, path) && frame.lineno == number }
    end
  end

  def in_file?(frame, path) = frame.path.end_with?("/#{path}")
end

# A case that needs a part of Rails.
class RailsCase < SpecCase
  PARTS = RailsTable::Parts::NAMES
  SCHEMA = "db/schema.rb"
  STRUCTURE = "db/structure.sql"
  LANGUAGES = %w[ruby settings erb sql yaml].freeze

  # Loads what all the cases of a part share, so that their processes start with it.
  def self.prepare(part)
    RailsTable::Parts.load(part)
    Time.zone_default = ActiveSupport::TimeZone["UTC"]
    case part
    when "activerecord"
      # A schema may name a later release than the installed one, as in `ActiveRecord::Schema[7.1]`.
      ActiveRecord::Schema.define_singleton_method(:[]) { |_| self }
    when "rails"
      ActiveJob::Base.queue_adapter = :inline
      ActionMailer::Base.delivery_method = :test
      ActionController::Base.allow_forgery_protection = false
    end
  end

  # The largest part that it names.
  def part = (PARTS & gems).last

  def runnable?
    !@excused && gems.any? && (gems - PARTS).empty? && (@blocks.map(&:language) - LANGUAGES).empty?
  end

  private

  def gems
    settings = @blocks.select { |block| block.language == "settings" }.map(&:text).join
    settings[/^gems:(.*)/, 1].to_s.split(",").map(&:strip)
  end

  def load_files
    RailsTable::Parts.connect unless part == "activesupport"
    paths = @blocks.select { |block| block.language == "ruby" }.map(&:path).grep(/\.rb\z/)
    ActiveRecord::Base.connection.raw_connection.execute_batch(File.read(STRUCTURE)) if File.exist?(STRUCTURE)
    serve_folder if part == "rails"
    ((paths & [SCHEMA]) | paths).each { |path| load "./#{path}" }
  end

  # Rails was booted elsewhere, and has to be told of the case's templates and translations.
  def serve_folder
    [ActionController::Base, ActionMailer::Base].each { |base| base.prepend_view_path("app/views") }
    I18n.backend.load_translations(*Dir["config/locales/*.yml"]) if Dir.exist?("config/locales")
  end

  # Rails raises far from the line that names a symbol, so there the error has to name it too.
  def expected?(error)
    return expected?(error.cause) if error.class.name == "ActionView::Template::Error" # rubocop:disable Style/ClassEqualityComparison

    names = @blocks.flat_map { |block| block.text.scan(/ #! \S+ "`?([^"`]+)`?"/) }.flatten
    super || names.any? { |name| error.message.lines.first.include?(name) }
  end
end

# Cases patch core classes and define constants, so each gets a process of its own.
def disagreement_in_child(spec_case)
  Dir.mktmpdir do |scratch|
    verdict = File.join(scratch, "verdict")
    child = fork do
      [$stdout, $stderr].each { |stream| stream.reopen(File::NULL, "w") }
      File.write(verdict, spec_case.disagreement(File.join(scratch, "project")))
      exit!
    end
    waiter = Process.detach(child)
    Process.kill(:KILL, child) unless waiter.join(SECONDS_PER_CASE)
    File.exist?(verdict) ? File.read(verdict) : "crashed, or ran for over #{SECONDS_PER_CASE} seconds"
  end
end

def disagreements(cases)
  queue = Queue.new(cases).close
  workers = Array.new(Etc.nprocessors) do
    Thread.new do
      found = []
      while (spec_case = queue.pop)
        problem = disagreement_in_child(spec_case)
        found << "#{spec_case.title}: #{problem}" unless problem.empty?
      end
      found
    end
  end
  workers.flat_map(&:value).sort
end

# Rails cannot be unloaded, so the cases that need least of it go first.
def rails_disagreements(cases)
  RailsCase::PARTS.flat_map do |part|
    RailsCase.prepare(part)
    disagreements(cases.select { |spec_case| spec_case.part == part })
  end.sort
end

rails = ARGV.delete("--rails")
specs = ARGV.reject { |spec| File.basename(spec) == "README.md" || File.basename(spec).match?(UNRUN_FILES) }
runnable, unrun = specs.flat_map { |spec| (rails ? RailsCase : SpecCase).read(spec) }.partition(&:runnable?)
abort "No case to run. Usage: confirm-specs.rb [--rails] SPEC.md..." if runnable.empty?

problems = rails ? rails_disagreements(runnable) : disagreements(runnable)
judge = rails ? "Rails #{Rails.version}" : "Ruby #{RUBY_VERSION}"
puts problems, "#{judge} agrees with #{runnable.size - problems.size} of #{runnable.size} cases " \
               "(#{unrun.size} more not run)."
exit problems.empty?
