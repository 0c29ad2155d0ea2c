# frozen_string_literal: true

require "erb"
require "rdoc/rdoc"

["-", "<>", "%>", nil].each do |trim_mode|
  template = "% n = 1\n<%# note %>\n<% items.each do |item| %>\n<%= ERB::Util.h(item) %> <%% x\n<% end %>\n"
  ERB.new(template, trim_mode:).result_with_hash(items: ["<a>", 2])
end
ERB.new("<%= 1 %>").def_class.new.result
ERB::Util.url_encode("a b/é")

markup = <<~RDOC
  = Title

  Some *bold*, _slanted_ and +fixed+ text -- with "quotes", (c) and {a link}[https://example.com].

  * one
  * two
    1. nested
    2. <tt>code</tt>

  [label] a description
  term:: another

    def verbatim = 1

  ---
  >>>
    quoted
RDOC
markdown = "# Title\n\nSome **bold**, `code`, [a link](https://example.com).\n\n- one\n- two\n\n> quote\n\n    code\n"
[RDoc::Markup.parse(markup), RDoc::Markdown.parse(markdown), RDoc::RD.parse("= Title\n\n((*text*))\n\n* item\n"),
 RDoc::TomDoc.parse("Public: Adds.\n\na - A number.\n\nReturns the sum.")].each do |document|
  [RDoc::Markup::ToHtml.new(RDoc::Options.new), RDoc::Markup::ToRdoc.new, RDoc::Markup::ToMarkdown.new,
   RDoc::Markup::ToAnsi.new, RDoc::Markup::ToBs.new, RDoc::Markup::ToTableOfContents.new].each { document.accept(_1) }
end

FileUtils.mkdir_p("documented")
File.write("documented/guide.rdoc", markup)
File.write("documented/shop.rb", <<~RUBY)
  require "set"
  # Sells things. See Shop::Till#ring.
  module Shop
    # The most.
    LIMIT = 10
    # Counts money.
    class Till < Object
      include Comparable
      extend Enumerable
      # The sum so far.
      attr_accessor :total
      # call-seq:
      #   Till.open(name) -> till
      def self.open(name, *rest, key: 1) = new
      # Adds a +price+.
      def ring(price = 0)
        yield price if price > LIMIT
      end
      alias add ring
      private
      def hidden; end # :nodoc:
    end
  end
RUBY
%w[darkfish ri].each { RDoc::RDoc.new.document(["--quiet", "--format", _1, "--output", "doc-#{_1}", "documented"]) }
