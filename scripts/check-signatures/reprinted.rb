# frozen_string_literal: true

# Compares the method types that our RBS reader printed, on standard input, with what the rbs gem
# reads from the same files, which are all those under the folder in the first argument.

require "rbs"

# @rbs (Array[untyped]) -> Array[RBS::MethodType]
def method_types(members)
  members.flat_map do |member|
    next member.overloads.map(&:method_type) if member.respond_to?(:overloads)

    member.respond_to?(:members) ? method_types(member.members) : []
  end
end

# Both sides are read from text with no type variable in scope. We keep no name for a keyword's value.
# @rbs (String) -> RBS::MethodType
def read(text)
  method_type = RBS::Parser.parse_method_type(text.sub(/\A(%a(\{.*?\}|\(.*?\)) )+/, ""), require_eof: true)
  function = method_type.type
  return method_type unless function.respond_to?(:required_keywords)

  [function.required_keywords, function.optional_keywords].select(&:any?).each { _1.transform_values!(&:type) }
  method_type
end

rows = $stdin.each_line(chomp: true).grep(/\A(file|overload)\t/).map { |line| line.split("\t", 2) }
printed = rows.slice_before { |kind, _| kind == "file" }.to_h do |(_, path), *overloads|
  [path, overloads.map(&:last)]
end

paths = Dir.glob("#{ARGV.fetch(0)}/**/*.rbs").select { |path| File.file?(path) }
faults = paths.flat_map do |path|
  ours = printed[path] or next "#{path}: not read"
  theirs = method_types(RBS::Parser.parse_signature(File.read(path)).last)
  next "#{path}: #{ours.size} method types instead of #{theirs.size}" if ours.size != theirs.size

  ours.zip(theirs).reject { |text, type| read(text) == read(type.to_s) }.map { |text, _| "#{path}: misread as #{text}" }
end

abort faults.join("\n") if faults.any?
puts "Read #{paths.size} files; the rbs gem agrees on all #{printed.values.sum(&:size)} method types."
