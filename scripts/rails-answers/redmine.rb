# frozen_string_literal: true

# Usage, in Redmine's folder: redmine.rb FOLDER
# Boots Redmine. Writes to FOLDER its routes, and whether Rails can compile each of its templates,
# both as it is and with its last tag removed.

require "logger"
require "./config/environment"
require_relative "route_table"

def compiles?(source, path)
  handler = ActionView::Template.handler_for_extension(File.extname(path).delete("."))
  template = ActionView::Template.new(source, path, handler, locals: [], format: :html)
  RubyVM::InstructionSequence.compile("def template\n#{handler.call(template, source)}\nend")
  true
rescue SyntaxError
  false
end

folder = ARGV.fetch(0)
File.write(File.join(folder, "redmine-routes.txt"), RouteTable.lines(Rails.application.routes).join("\n"))

verdicts = Dir[File.expand_path("app/views/**/*.{erb,builder,ruby}")].flat_map do |path|
  source = File.read(path)
  damaged = path.sub(/\.\w+\z/, '.damaged\0')
  File.write(damaged, source.sub(/(.*)<%.*?%>/m, '\1'))
  [path, damaged].map { |file| "#{compiles?(File.read(file), file)} #{file}" }
end
File.write(File.join(folder, "templates.txt"), verdicts.join("\n"))
