# frozen_string_literal: true

# Usage: words.rb FOLDER
# Writes to FOLDER what Active Support makes of each word in its own source and in Action Pack's,
# first with the default rules and then with those of inflections.rb.

require "active_support"
require "active_support/inflector"
require "fileutils"

folder = ARGV.fetch(0)
rules = File.join(__dir__, "inflections.rb")
sources = %w[activesupport actionpack].flat_map { |gem| Dir["#{Gem::Specification.find_by_name(gem).gem_dir}/**/*.rb"] }
words = [rules, *sources].flat_map { |path| File.read(path).scan(%r{[A-Za-z](?:[\w/-]|::)*}) }.uniq
# The stems of the rules are among the words, so these endings reach every rule.
stems = File.read(sources.grep(%r{active_support/inflections.rb\z}).first).scan(/[a-z]+/).uniq
endings = %w[s es a i o um us is ix ex ices f fe ves y ies en ice ouse sis ses]
words |= stems.product(endings).map(&:join).flat_map { |word| [word, word.upcase, "my_#{word}"] }

write = lambda do |name|
  rows = words.map { |word| [word, word.pluralize, word.singularize, word.camelize, word.underscore].join("\t") }
  File.write(File.join(folder, name), rows.join("\n"))
end
write.call("words.tsv")
load rules
write.call("own-words.tsv")
FileUtils.cp(rules, folder)
