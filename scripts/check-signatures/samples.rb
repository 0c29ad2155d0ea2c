# frozen_string_literal: true

# The values that calls are made with, as Ruby source, so that each call gets fresh ones.
#
# They are also given to methods that write files. So no string or array may lead out of the scratch folder
# (none is empty, absolute or holds `..`), and no integer may name a descriptor above 2.
module Samples
  LIBRARIES = %w[
    base64 benchmark bigdecimal bigdecimal/util cgi csv date digest erb etc fileutils ipaddr json logger monitor
    net/http open3 openssl pathname rbconfig securerandom set shellwords singleton socket stringio strscan tempfile
    time timeout tmpdir uri yaml zlib
  ].freeze

  # One of each kind. Every one of these is tried in every position.
  KINDS = [
    "1", '+"a"', ":a", "nil", "true", "false", "0", "-1", "1.5", "Rational(3, 2)", "Complex(1, 0)", "/a/", "(0..1)",
    "[1, 2]", '[+"a"]', "{ a: 1 }", "{}", "Set[1]", "Object.new", "Class.new", "Module.new", "proc { 1 }",
    "Time.at(1)", "Date.new(2020)", 'Pathname("a")', "Encoding::UTF_8", 'StringIO.new(+"a")', 'File.open("a", "r+")',
    "duck(to_int: 1)", 'duck(to_str: +"a")', "duck(to_ary: [1])", "duck(to_hash: { a: 1 })", 'duck(to_path: "a")',
    "duck(to_f: 1.5)", "duck(to_i: 1)", "duck(to_r: 1r)", "duck(to_sym: :a)", "duck(to_a: [1])", "duck(call: 1)",
    "duck(coerce: [1, 1])", 'duck(to_io: File.open("a"))', "duck(begin: 0, end: 1, exclude_end?: false)",
    "Each.new([1])", "(0..1).step(1)"
  ].freeze

  # Names that mean something to some method. Each is tried wherever a parameter refuses it.
  NAMES = [
    ":size", ":ascii", ":up", ":second", ":SET", ":NOFILE", ":r", ":UTF_8", '+"size"', '+"ascii"', '+"second"',
    '+"d"', '+"1"', '+"r"', '+"UTF-8"', 'Pathname("d")', 'Dir.new("d")', 'URI("http://example.com/a")'
  ].freeze

  # More such values, which are tried only in the search for a call that works.
  WORDS = [
    "2", "(1.0..2.0)", "[:a]", "[[1, 2]]", ":+", ":nfc", ":A", ":@a", ":@@a", ":normal", ":deprecated", ":count",
    ":float_second", ":millisecond", ":line", '+"e"', '+"l"', '+"new"', '+"ab"', '+"C*"', '+"UTF-16LE"',
    '+"+01:00"', '+"%Y"', '+"2020"', '+"2020-01-02T03:04:05Z"', '+"Thu, 02 Jan 2020 03:04:05 GMT"', '+"a=1"',
    '+"d/a"', '+"http://example.com/a"', "Marshal.dump(1)", '{ "a" => "b" }', "Integer", "Comparable", "1.method(:+)",
    "Kernel.instance_method(:itself)", "Thread.new {}.join", "Mutex.new.lock", "binding", "Random.new(1)",
    'File.stat("a")', 'RuntimeError.new("a")', "[File.open('a')]", "{ Object => :never }",
    '+"SHA256"', '+"YQ=="', '+"10.0.0.1"', 'BigDecimal("2")', 'Zlib.deflate("a")', 'Zlib.gzip("a")'
  ].freeze

  # Keywords that Ruby's methods often take, in case a signature lists only some of its own.
  KEYWORDS = %i[chomp encoding exception flags freeze in mode offset random timeout].freeze

  # What blocks return.
  RESULTS = ["1", '+"a"', "nil", "[:a, 1.5]"].freeze

  SHAPED = "Class.new { class_variable_set(:@@a, 1); const_set(:A, 1); def a = 1; def self.a = 1 }"
  MATCHED = 'StringScanner.new(+"aa 1").tap { _1.scan(/(?<a>a)/) }'

  # By the module that has the signature. The first is typical, and any after the second are edge cases.
  RECEIVERS = {
    "Addrinfo" => ['Addrinfo.tcp("127.0.0.1", 80)', 'Addrinfo.unix("a")'],
    "Array" => ["[1, 2, 2]", '[+"b", +"a"]', "[]", "[[1, 2], [3, 4]]", "[nil, 1.5]"],
    "BasicObject" => ["Object.new"],
    "BigDecimal" => ['BigDecimal("1.5")', 'BigDecimal("-2")', 'BigDecimal("0")'],
    "Binding" => ["proc { |a| binding }.call(1)"],
    "Class" => [SHAPED, "Object.new.singleton_class"],
    "Comparable" => ["1", '+"a"', "1.5", "Time.at(1)"],
    "Complex" => ["Complex(1, 0)", "Complex(1.5, 2)"],
    "Data" => ["Data.define(:a).new(1)"],
    "Date" => ["Date.new(2020, 1, 2)", "DateTime.new(2020, 1, 2, 3)"],
    "DateTime" => ["DateTime.new(2020, 1, 2, 3)"],
    "Digest::Base" => ["Digest::MD5.new"],
    "Digest::Instance" => ["Digest::MD5.new"],
    "Dir" => ['Dir.new("d")'],
    "Encoding" => ["Encoding::UTF_8"],
    "Encoding::Converter" => ['Encoding::Converter.new("UTF-8", "UTF-16LE")'],
    "Encoding::InvalidByteSequenceError" => ['("\xFF".encode("UTF-16LE") rescue $!)'],
    "Encoding::UndefinedConversionError" => ['("\u00E9".encode("US-ASCII") rescue $!)'],
    "Enumerable" => ["Each.new([1, 2])", "{ a: 1, b: 2 }", "Each.new([])", "[1, 2]", "(1..2)", "Set[1]", "[1].lazy"],
    "Enumerator" => ["[1, 2].each", '"ab".each_char', "[1].lazy", "1.step(2)"],
    "Enumerator::ArithmeticSequence" => ["1.step(3, 2)", "1.0.step(2.0, 0.5)"],
    "Enumerator::Chain" => ["[1].chain([2])"],
    "Enumerator::Generator" => ["Enumerator::Generator.new { _1 << 1 }"],
    "Enumerator::Lazy" => ["[1, 2].lazy"],
    "Enumerator::Product" => ["Enumerator.product([1], [2])"],
    "Enumerator::Yielder" => ["Enumerator::Yielder.new { 1 }"],
    "ENVClass" => ["ENV"],
    "ERB" => ['ERB.new("a<%= 1 %>")'],
    "Etc::Passwd" => ["Etc.getpwuid"],
    "Exception" => ['(raise "a" rescue $!)', "Exception.new"],
    "FalseClass" => ["false"],
    "Fiber" => ["Fiber.new { Fiber.yield }.tap(&:resume)"],
    "File" => ['File.open("a", "r+")'],
    "File::Stat" => ['File.stat("a")'],
    "Float" => ["1.5", "-2.0", "0.0", "Float::INFINITY", "Float::NAN"],
    "FrozenError" => ["([].freeze.clear rescue $!)"],
    "Hash" => ["{ a: 1, b: 2 }", '{ "a" => nil, 1 => [1] }', "{}"],
    "Integer" => ["2", "-3", "0", "2**64"],
    "IO" => ['File.open("a", "r+")', 'File.open("a", "r+").tap(&:read)'],
    "IPAddr" => ['IPAddr.new("10.0.0.0/30")', 'IPAddr.new("::1")'],
    "Kernel" => ["#{SHAPED}.new.tap { _1.instance_variable_set(:@a, 1) }"],
    "KeyError" => ["({}.fetch(1) rescue $!)"],
    "Logger" => ["Logger.new(StringIO.new)", "Logger.new(nil)"],
    "MatchData" => ['/(?<a>a)(?<b>x)?/.match("ab")'],
    "Monitor" => ["Monitor.new"],
    "MonitorMixin" => ["Object.new.extend(MonitorMixin)"],
    "Method" => ["1.method(:+)", "#{SHAPED}.method(:a)"],
    "Module" => [SHAPED, "Module.new"],
    "NameError" => ["(Object.const_get(:Absent) rescue $!)"],
    "Net::HTTPHeader" => ['Net::HTTP::Get.new("/", "a" => "b", "Content-Type" => "a/b", "Content-Length" => "1")'],
    "Net::HTTPResponse" => ['Net::HTTPOK.new("1.1", "200", "OK").tap { _1.instance_variable_set(:@read, true) }'],
    "NilClass" => ["nil"],
    "NoMatchingPatternKeyError" => ["NoMatchingPatternKeyError.new(key: 1, matchee: {})"],
    "NoMethodError" => ["(1.absent rescue $!)"],
    "Numeric" => ["2", "1.5", "Rational(3, 2)", "Complex(1, 2)", "Amount.new"],
    "OpenSSL::Cipher" => ['OpenSSL::Cipher.new("aes-128-cbc").encrypt.tap(&:random_key).tap(&:random_iv)'],
    "OpenSSL::Digest" => ['OpenSSL::Digest.new("SHA256")'],
    "OpenSSL::HMAC" => ['OpenSSL::HMAC.new("a", "SHA256")'],
    "Pathname" => ['Pathname("a")', 'Pathname("d")', 'Pathname("e")', 'Pathname("l")', 'Pathname("new")'],
    "Proc" => ["proc { |a| a }", "->(a) { a }"],
    "Process::Status" => ["(@status ||= Process.wait2(fork { exit! }).last)"],
    "Process::Tms" => ["Process.times"],
    "Random::Base" => ["Random.new(1)"],
    "Random::Formatter" => ["SecureRandom", "Random.new(1)"],
    "Range" => ["(1..3)", '("a".."c")', "(1...1)", "(1.0..2.0)"],
    "Rational" => ["Rational(3, 2)", "Rational(-2)", "Rational(0)"],
    "Refinement" => ["Module.new { refine(Class.new) {} }.refinements.first"],
    "Regexp" => ["/(?<a>a)/", "/x/"],
    "Set" => ["Set[1, 2]", 'Set["a"]', "Set[]", "Set[Set[1]]"],
    "SignalException" => ["Interrupt.new"],
    "String" => ['+"ab a"', '+" A1\u00E9\u0301aa\n"', '+""', '"a".dump', '+"a\xFF"'],
    "StringIO" => ['StringIO.new(+"ab\nc")', "StringIO.new"],
    "StringScanner" => [MATCHED, 'StringScanner.new(+"1")', 'StringScanner.new(+"")'],
    "Struct" => ["Struct.new(:a, :b).new(1, 2)"],
    "Symbol" => [":ab"],
    "SystemCallError" => ["Errno::ENOENT.new"],
    "Tempfile" => ["Tempfile.new"],
    "Thread" => ["sleeper", "sleeper.tap { _1[:a] = _1.name = 'a' }", "Thread.new { 1 }.join"],
    "Thread::Backtrace::Location" => ["caller_locations(0).first"],
    "Thread::Mutex" => ["Mutex.new", "Mutex.new.lock"],
    "Thread::Queue" => ["Queue.new([1])"],
    "Thread::SizedQueue" => ["SizedQueue.new(2) << 1"],
    "Time" => ["Time.at(1.5)", "Time.utc(2020)"],
    "TracePoint" => ["TracePoint.new(:class) {}"],
    "TrueClass" => ["true"],
    "UnboundMethod" => ["Integer.instance_method(:+)"],
    "UncaughtThrowError" => ["(throw :a rescue $!)"],
    "URI::Generic" => ['URI("http://u:p@example.com/a?b#c")', 'URI("a")'],
    "URI::HTTP" => ['URI("http://example.com/a")'],
    "Digest::Class." => ["Digest::MD5"],
    "URI::Generic." => ["URI::Generic", "URI::HTTP"]
  }.freeze

  # These are written in C for one class each, and crash on an instance of any other.
  JSON_WRITERS = {
    "Array" => "[1]", "FalseClass" => "false", "Float" => "1.5", "Hash" => "{ a: 1 }", "Integer" => "1",
    "NilClass" => "nil", "Object" => "Object.new", "String" => '+"a"', "TrueClass" => "true"
  }.to_h { |name, source| ["JSON::Ext::Generator::GeneratorMethods::#{name}", [source]] }.freeze

  # A collection that has nothing but what Enumerable gives it.
  class Each
    include Enumerable

    # @rbs (Array[untyped]) -> void
    def initialize(items) = (@items = items)

    # @rbs (*untyped) { (untyped) -> untyped } -> self
    def each(*, &) = tap { @items.each(&) }
  end

  # A number that has little but what Numeric gives it.
  class Amount < Numeric
    # @rbs () -> Float
    def to_f = 1.5

    # @rbs () -> Rational
    def to_r = to_f.to_r

    # @rbs (untyped) -> Integer?
    def <=>(other) = to_f <=> other
  end

  @makers = {}
  @ducks = {}

  class << self
    # @rbs () -> Array[String]
    def values = KINDS + NAMES + WORDS

    # What takes anything cannot be too narrow, so there a few kinds are enough to test the result.
    # @rbs () -> Array[String]
    def for_untyped = KINDS.first(10)

    # @rbs () -> Hash[String, Array[String]]
    def receivers = RECEIVERS.merge(JSON_WRITERS)

    # @rbs (String) -> untyped
    def make(source)
      @makers[source] ||= instance_eval("-> { #{source} }", __FILE__, __LINE__) # -> { [1, 2] }
      @makers[source].call
    end

    private

    # A sleeping thread, which takes the place of the last one.
    # @rbs () -> Thread
    def sleeper
      @sleeper&.kill
      @sleeper = Thread.new { sleep }
      Thread.pass until @sleeper.stop?
      @sleeper
    end

    # An object that has just these methods, with these answers.
    # @rbs (**untyped) -> untyped
    def duck(**answers)
      type = @ducks[answers.keys] ||= Class.new do
        define_method(:initialize) { |given| @answers = given }
        answers.each_key { |name| define_method(name) { |*| @answers[name] } }
      end
      type.new(answers)
    end
  end
end
