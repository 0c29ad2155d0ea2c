# frozen_string_literal: true

require "liquid"

# A drop, as an application would write one.
class ShopDrop < Liquid::Drop
  def name = "Corner shop"
end

FileUtils.mkdir_p("partials")
File.write("partials/_card.liquid", "[{{ card.title }}{{ note }}{{ forloop.index }}]")
Liquid::Template.file_system = Liquid::LocalFileSystem.new("partials")
products = [{ "title" => "Tea", "price" => 2.5, "sale" => true }, { "title" => "cake", "price" => 4 },
            { "title" => nil }]
assigns = { "products" => products, "shop" => ShopDrop.new, "words" => "one two <b>three</b>\nfour",
            "lazy" => -> { 1 } }
templates = <<~LIQUID.lines
  {% assign n = 3 | plus: 1.5 | times: 2 | minus: 1 | divided_by: 2 | modulo: 3 | round: 1 | abs %}{{ n | ceil | floor }}
  {% for p in products reversed limit: 2 offset: 1 %}{{ forloop.rindex }}{% cycle 'a', 'b' %}{% else %}-{% endfor %}
  {% for i in (1..5) %}{% if i == 2 %}{% continue %}{% elsif i > 3 and lazy %}{% break %}{% else %}.{% endif %}{% endfor %}
  {% unless words contains 'two' or products == empty %}no{% else %}{{ shop.name }}{{ shop['other'] }}{% endunless %}
  {% case products.size %}{% when 1, 2 %}few{% when 3 %}three{% else %}many{% endcase %}{{ products[0].title }}
  {% capture c %}{{ words | strip_html | truncatewords: 2 | upcase | append: '!' }}{% endcapture %}{{- c | size -}}
  {{ products | map: 'title' | compact | sort_natural | uniq | reverse | join: ', ' | prepend: '>' | escape_once }}
  {{ products | where: 'sale' | concat: products | sort: 'price' | first }}{{ missing | default: 'x', allow_false: true }}
  {{ words | split: ' ' | last | slice: 0, 2 | replace: 'f', 'g' | remove_first: 'o' | url_encode | base64_encode }}
  {{ '2020-01-02' | date: '%b %d' }}{{ words | newline_to_br | truncate: 9 | capitalize }}{{ 5 | at_most: '3' }}
  {% tablerow p in products cols: 2 %}{{ tablerowloop.col }}{% ifchanged %}{{ p.sale }}{% endifchanged %}{% endtablerow %}
  {% include 'card' with products[0], note: 1 %}{% render 'card' for products as card %}{% include 'absent' %}
  {% increment a %}{% decrement a %}{% comment %}x{% endcomment %}{% raw %}{{ x }}{% endraw %}{% # note %}
  {% liquid echo 1 | divided_by: 0 %}{{ true }}{{ nil }}{{ -1.5 }}{{ products.first['title'] }}
LIQUID
templates.product(%i[lax strict]) do |source, error_mode|
  template = Liquid::Template.parse(source, error_mode:, line_numbers: true)
  template.render(assigns.dup)
  template.render(assigns.dup, strict_variables: true, strict_filters: true)
  Liquid::ParseTreeVisitor.for(template.root).visit
end
["{% if %}", "{% nothing %}", "{{ a", "{% for a %}", "{% if a %}", "{{ a | ! }}"].each do |source|
  failing { Liquid::Template.parse(source, error_mode: :strict) }
end
