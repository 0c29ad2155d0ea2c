# frozen_string_literal: true

# Keeps calls harmless: it says which may be made, and gives each the same scratch folder and environment.
class Sandbox
  # Raised in a call that waits or loops for too long, which then proves nothing.
  class Stuck < Exception; end # rubocop:disable Lint/InheritException

  # These reach other processes, the network or the machine, or they end or disturb the check itself.
  NEVER = /\A(
    Kernel[.\#](`|system|spawn|exec|fork|exit!|at_exit|trap|syscall|set_trace_func|trace_var|open|gets|readlines?)
    | IO(\.popen|\#ioctl|\#fcntl) | Dir\.chroot | Signal[.\#]trap | URI::Generic\#find_proxy
    | Process[.\#](?!(argv0|clock_get\w+|e?[gu]id|p?pid|getpgrp|getrlimit|groups|maxgroups|times|last_status)\z).+
    | Open3[.\#].+ | Net::HTTP[.\#].+ | (Addrinfo|\w*Socket)\..+ | Timeout[.\#]timeout | Etc\.get(pw|gr).+
    | Process::(Sys|UID|GID|Status\.).* | Ractor.* | Binding\#irb
    | ObjectSpace[.\#](define_finalizer|_id2ref)
    | Thread\.(exit|stop) | Thread\#(add|set)_trace_func | ThreadGroup\#add | Fiber\.set_scheduler
    | TracePoint(\.trace|\#enable) | GC\.(stress=|config|\w*compact\w*=?) | GC\.verify\w+ | GC::Profiler\.enable
  )\z/x

  # Ruby itself crashes on some of their wrong arguments.
  CRASHING = [
    "Refinement#import_methods", "StringIO#pread",
    *("Numeric#step" if RUBY_VERSION < "4"), *("StringScanner#named_captures" if RUBY_VERSION < "3.3")
  ].freeze

  # Only these can touch files, so only after them is the folder inspected.
  FILE_USERS = /\A(File|Dir|IO|Pathname|Tempfile|Logger|Kernel\W+(test|load))/
  # Many core methods block for good. Those of Rails do not, but may be slow as they load code.
  PATIENCE = defined?(Rails) ? 3 : 0.05

  # @rbs (Model::Signature) -> bool
  def self.allows?(signature) = !NEVER.match?(signature.label) && !CRASHING.include?(signature.label)

  # @rbs (String) -> void
  def initialize(root)
    @root = root
    @folders = 0
    Dir.chdir(root)
    [$stdin, $stdout, $stderr].each { |stream| stream.reopen("stream", "a+") }
    $VERBOSE = false
    Thread.report_on_exception = false
    reset_folder
    watch(Thread.current)
  end

  # @rbs [T] (Model::Signature) { () -> T } -> T
  def run(signature)
    @call = Object.new
    yield
  ensure
    @call = nil
    reset_environment if signature.owner == "ENVClass"
    reset_folder if FILE_USERS.match?(signature.label) && fingerprint != @fingerprint
  end

  private

  # @rbs (Thread) -> void
  def watch(worker)
    Thread.new do
      loop do
        seen = @call
        sleep PATIENCE
        worker.raise(Stuck) if @call && @call == seen
      end
    end
  end

  # @rbs () -> void
  def reset_environment = ENV.replace("HOME" => @folder, "TMPDIR" => @folder, "a" => "b")

  # A file `a`, a link `l` to it, a folder `d` that holds a file, and an empty folder `e`.
  # @rbs () -> void
  def reset_folder
    File.umask(0o022)
    @folder = File.join(@root, (@folders += 1).to_s)
    Dir.mkdir(@folder)
    Dir.chdir(@folder)
    %w[d e].each { |name| Dir.mkdir(name) }
    File.write("a", "12\n3\n")
    File.write("d/a", "[1]")
    File.symlink("a", "l")
    reset_environment
    @fingerprint = fingerprint
  end

  # @rbs () -> Array[untyped]?
  def fingerprint
    entries = %w[a d d/a e l].map { |name| File.lstat(name).then { [_1.ino, _1.mode, _1.size] } }
    [Dir.pwd, File.umask, File.exist?("new"), File.exist?("1"), entries]
  rescue SystemCallError
    nil
  end
end
