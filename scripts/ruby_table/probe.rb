# frozen_string_literal: true

# Runs in the Ruby under study: `probe.rb FOLDER FEATURE...`. It saves a snapshot of its own start
# as FOLDER/start, and what each feature adds to that as FOLDER/INDEX, from a child process each.

require_relative "snapshot"

module RubyTable
  # Requires features in child processes that have no terminal, and no input or output.
  class Probe
    SECONDS_PER_FEATURE = 60

    def initialize(folder)
      @folder = folder
      @private_constants = Snapshot.watch_private_constants
      @facts = Snapshot.new(@private_constants).facts
      @files = $LOADED_FEATURES.dup
      save("start", @facts, @files)
    end

    def run(features)
      features.each_with_index do |feature, index|
        child = Process.detach(fork { observe(feature, index) })
        next if child.join(SECONDS_PER_FEATURE)

        Process.kill(:KILL, child.pid)
        abort "Requiring #{feature} did not finish. Give it a stand-in in policy.rb."
      end
    end

    private

    # Leaves by `exit!`, so that no `at_exit` hook of a test framework runs.
    def observe(feature, index)
      Process.setsid
      GC.disable
      ARGV.clear
      $stderr.reopen(File::NULL, "w")
      require feature
      Policy::ON_DEMAND.fetch(feature, []).each { |other| require other }
      report(feature, index)
    ensure
      exit!
    end

    def report(feature, index)
      save(index, Snapshot.new(@private_constants).facts - @facts, $LOADED_FEATURES - @files)
    rescue StandardError => e
      File.write(File.join(@folder, "error"), "#{feature}: #{e.full_message}")
    end

    def save(name, facts, files)
      File.binwrite(File.join(@folder, name.to_s), Marshal.dump([facts, files]))
    end
  end
end

$VERBOSE = nil
RubyTable::Probe.new(ARGV.first).run(ARGV.drop(1))
