# frozen_string_literal: true

module RubyTable
  # What reflection cannot find out, or must not try.
  module Policy
    # Named here so that gems installed beside them stay out of the table.
    BUNDLED_GEMS = %w[
      abbrev base64 benchmark bigdecimal csv debug drb fiddle getoptlong irb logger matrix minitest mutex_m
      net-ftp net-imap net-pop net-smtp nkf observer ostruct power_assert prime pstore racc rake rbs rdoc
      readline reline repl_type_completor resolv-replace rexml rinda rss syslog test-unit typeprof
    ].freeze

    # Large tools, which projects run in versions of their own, and the VM, which depends on the build.
    # The table has only that they exist and what they add to other classes.
    OPAQUE = /\A(?:Bundler|DEBUGGER__|Gem|IRB|Net::IMAP|PowerAssert|Prism|RBS|RDoc|RSS|Racc|Reline|
                   ReplTypeCompletor|RubyVM|SyntaxSuggest|Test|TypeProf)(?=::|\z)/x

    # Features that are read but never required, each with the harmless one that stands for it.
    # Among them are all that start a debugger, open a socket, take the terminal or read a Gemfile.
    STAND_INS = {
      %r{\Adebug(?:/|\z)} => "debug/prelude",
      %r{\A(?:enc/|rubygems[/_])} => "rubygems",
      %r{\Abundler/} => "bundler",
      %r{\Airb/} => "irb",
      %r{\Anet/imap/} => "net/imap",
      %r{\Apower_assert/} => "power_assert",
      %r{\Aprism/} => "prism",
      %r{\Aracc/} => "racc/parser",
      %r{\Arbs[/_]} => "rbs",
      %r{\Ardoc[/_]} => "rdoc",
      %r{\Areline/} => "reline",
      %r{\Arepl_type_completor/} => "repl_type_completor",
      %r{\Arss/} => "rss",
      %r{\Asyntax_suggest/} => "syntax_suggest/api",
      %r{\Atest/unit/} => "test/unit",
      %r{\Atypeprof/} => "typeprof"
    }.freeze

    # Features that another one requires on first use, from `const_missing` or a method.
    ON_DEMAND = {
      "digest" => %w[digest/md5 digest/rmd160 digest/sha1 digest/sha2],
      "minitest/autorun" => %w[minitest/spec]
    }.freeze

    # Classes that answer more on other platforms, per instance, or after a later definition.
    INCOMPLETE = {
      "instance" => /\A(?:CGI|Etc::(?:Group|Passwd)|Socket::(?:AncillaryData|Ifaddr|Option))\z/,
      "singleton" => /\A(?:CGI|Fiddle|OpenSSL|Readline|Socket::(?:AncillaryData|Option))\z/,
      "constants" => /\A(?:CGI|Errno|Etc|Fcntl|Fiddle(?:::\w+)?|File::Constants|GC|OpenSSL(?:::\w+)*|Process|
                          Readline|Socket(?:::Constants)?|Syslog(?:::\w+)?|Zlib)\z/x
    }.freeze

    # Modules with which a library extends single objects, and the classes of those objects.
    EXTENDS_INSTANCES = { "OpenURI::Meta" => %w[StringIO Tempfile] }.freeze

    # Classes whose instances define methods over those that they inherit, as a field named `method` does.
    OVERRIDES_PER_INSTANCE = %w[OpenStruct].freeze

    def self.stand_in(feature)
      other = STAND_INS.find { |pattern, _| pattern.match?(feature) }&.last
      other unless other == feature
    end
  end
end
