# frozen_string_literal: true

require "csv"
require "json"
require "ostruct"
require "pp" # rubocop:disable Lint/RedundantRequireStatement
require "rexml/document"
require "time"
require "yaml"

Point = Struct.new(:x, :y)
Size = Data.define(:width, :height)
plain = { "name" => "Zoë", "tags" => %w[a b], "count" => 3, "ratio" => 0.5, "none" => nil, "on" => true,
          "text" => "one\ntwo\n", "nested" => [{ "deep" => [1, [2, {}]] }], "number" => "12" }
rich = [plain, plain, :symbol, 1..3, /a+/i, Point.new(1, nil), Size.new(2, 3), Time.utc(2020, 1, 2),
        Date.new(2020, 1, 2),
        Rational(1, 3), Complex(1, 2), Set[1], OpenStruct.new(a: 1), ArgumentError.new("bad"), String, # rubocop:disable Style/OpenStructUse
        Object.new, Float::INFINITY, "\xFF".b]

YAML.unsafe_load(YAML.dump(rich))
YAML.safe_load(YAML.safe_dump(plain), symbolize_names: true, freeze: true)
YAML.load_stream("--- 0x1f\n--- 1_000\n--- 1:30\n--- .nan\n--- ~\n--- !!str 1\n--- [yes, Off, 1e3]\n")
YAML.safe_load("base: &base {a: 1}\nmore:\n  <<: *base\n  b: 2\n", aliases: true)
YAML.parse("a: [1, 2]").each(&:scalar?)
YAML.parse_stream("a: b").to_yaml
YAML.to_json(plain)
failing { YAML.safe_load("a: [") }
failing { YAML.safe_load("--- !ruby/object:Object {}") }

JSON.parse(JSON.pretty_generate(plain), symbolize_names: true)
JSON.parse(JSON.dump(plain), object_class: Hash)
JSON.dump(plain, StringIO.new)
JSON[JSON[plain]]
JSON::Coder.new { |object, _| object.inspect }.dump([Object.new])
failing { JSON.parse("{") }

[20, 79].each { PP.pp(rich, +"", _1) }
PP.singleline_pp(rich, +"")
[[].tap { _1 << _1 }, "ab".match(/(?<first>a)b/), File.stat("."), { a: 1, "b c": 2 }].each(&:pretty_inspect)

text = CSV.generate(headers: %w[id name born], write_headers: true) do |csv|
  csv << [1, "Smith, \"J\"", "2001-02-03"] << { "id" => 2.5, "name" => nil } << ["", "a\nb", :c]
end
table = CSV.parse(text, headers: true, converters: :all, header_converters: :symbol)
table.each { [_1[:id], _1.to_h, _1.fields(0, :name), _1.inspect, _1.fetch(:born, nil), _1.to_csv] }
table[:extra] = [1, 2]
table << [9, "x"]
[table.by_col[0], table.values_at(0, 1), table.delete(:born), table.to_csv, table.inspect, table.dig(0, :id)]
  .each(&:inspect)
CSV.parse("# note\r\n a ;b\r\n\r\nc;\"d\"e\r\n", col_sep: ";", skip_lines: /\A#/, skip_blanks: true, strip: true,
                                                 liberal_parsing: true)
CSV.open("table.csv", "w", force_quotes: true) { _1 << "a,b".parse_csv }
CSV.foreach("table.csv", &:to_csv)
failing { CSV.parse("a,\"b") }

document = REXML::Document.new(<<~XML)
  <?xml version="1.0" encoding="UTF-8"?>
  <!DOCTYPE shop [<!ENTITY owner "Ann"><!ELEMENT shop ANY><!ATTLIST item kind CDATA "plain">]>
  <shop xmlns:p="urn:price"><!-- stock --><?sort by="id"?>
    <item id="1" p:cost="2.5">Tea &amp; &owner;</item>
    <item id="2"><![CDATA[<Cake>]]><note lang="en">fresh</note></item>
  </shop>
XML
["//item[@id='1']", "/shop/item[last()]/note/text()", "count(//item) + 1", "//*[contains(name(), 'ot')]/..",
 "//item[@id > 1 or position() = 1]/@id", "//note/ancestor::*", "//item/following-sibling::item | //comment()",
 "concat(substring('abc', 2), normalize-space(' a '))", "sum(//@id) div 2"].each { REXML::XPath.match(document, _1) }
document.root.add_element(+"item", "id" => "3").add_text("Jam")
document.root.elements.each("item") { [_1.text, _1.attributes["id"], _1.next_element, _1.namespaces] }
document.root.deep_clone.delete_element("item")
[-1, 2].each { document.write(+"", _1) }
failing { REXML::Document.new("<a><b></a>") }
