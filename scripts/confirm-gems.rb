#!/usr/bin/env ruby
# frozen_string_literal: true

# Loads gems beside Rails, each in a process of its own, and fails if the table of gems lacks a
# constant or a method that one of them defines.
#
# Usage: confirm-gems.rb SOURCES GEM...
# SOURCES is a folder that `debian-gems` has filled. Needs a Ruby that has Rails.

require "active_support/all"
require "active_record"
require "action_controller"
require "action_view"
require "rails"

# The lists of gems.txt and supplement.txt.
class GemTable
  def initialize(folder)
    @gems = Hash.new { |gems, name| gems[name] = Hash.new { |lists, list| lists[list] = [] } }
    %w[gems.txt supplement.txt].each { |file| read(File.read(File.join(folder, file), encoding: "UTF-8")) }
  end

  # Whether one of the gem's lists whose titles match has the name, or a pattern that fits it.
  def lists?(gem, titles, name)
    listed = @gems[gem].select { |title, _| title.match?(titles) }.values.flatten
    globs = listed.grep(/%/).map { |pattern| pattern.gsub("?", "[?]").tr("%", "*") }
    listed.include?(name.to_s) || globs.any? { |glob| File.fnmatch?(glob, name.to_s) }
  end

  private

  def read(text)
    text.gsub(/^#.*\n/, "").gsub("\n ", " ").scan(/^\[(\S+)\]\n((?:[^\[\n].*\n)*)/) do |gem, section|
      section.each_line.map(&:split).each { |title, *names| @gems[gem][title].concat(names) }
    end
  end
end

# What loading one gem defines.
class Trial
  def initialize(sources, gem, table)
    @sources = File.expand_path(sources)
    @gem = gem
    @table = table
  end

  # Prints what the table lacks, and returns whether it has everything.
  def run
    others = modules.select { |mod| ask(mod, :name) }
    load_gem
    checks = constants + own_methods + others.flat_map { |mod| patches(mod) }
    lacking = checks.uniq.reject { |titles, name| @table.lists?(@gem, /\A(#{titles})\z/, name) }.map(&:last).uniq
    verdict = lacking.empty? ? "all in the table" : "of which the table lacks #{lacking.join(" ")}"
    puts "#{@gem}: #{checks.map(&:last).uniq.size} names, #{verdict}"
    checks.any? && lacking.empty?
  end

  private

  def load_gem
    releases = Dir["#{@sources}/*/"].filter_map { |gem| Dir["#{gem}*/lib"].min }
    own, others = releases.partition { |lib| own?([lib]) }
    $LOAD_PATH.unshift(*own).push(*others)
    features = [@gem, @gem.tr("-", "/"), @gem.tr("-", "_")]
    require(features.find { |feature| File.exist?("#{own.first}/#{feature}.rb") } || @gem)
  end

  def modules = ObjectSpace.each_object(Module).to_a

  def own?(location) = Array(location).first.to_s.start_with?("#{@sources}/#{@gem}/")

  def constants
    Object.constants.select { |name| own?(Object.const_source_location(name)) }.map { |name| ["constants", name] }
  end

  def own_methods
    modules.flat_map { |mod| defined_by_gem(mod) }.map { |name| ["methods|patches.*", name] }
  end

  # A patch must be listed under a namespace that the class has an ancestor in.
  def patches(mod)
    ancestors = mod.ancestors + mod.singleton_class.ancestors
    names = ancestors.flat_map { |ancestor| defined_by_gem(ancestor) }
    return [] if names.empty?

    roots = ancestors.filter_map { |ancestor| ask(ancestor, :name)&.[](/\w+/) }.uniq
    names.map { |name| ["patches:(#{roots.join("|")})", name] }
  end

  def defined_by_gem(mod)
    @defined ||= {}.compare_by_identity
    @defined[mod] ||= begin
      names = %i[instance_methods private_instance_methods].flat_map { |list| ask(mod, list, false) }
      names.select { |name| own?(ask(mod, :instance_method, name).source_location) }
    end
  end

  # A class may override reflection, as one made by `DelegateClass` does.
  def ask(mod, question, *args) = Module.instance_method(question).bind_call(mod, *args)
end

sources, *gems = ARGV
abort "usage: #{$PROGRAM_NAME} SOURCES GEM..." if gems.empty?

# Naming them runs the hooks through which gems patch them.
[ActiveRecord::Base, ActiveRecord::Relation, ActionController::Base, ActionView::Base].each(&:name)
table = GemTable.new(File.expand_path("../engines/ruby-gems/data", __dir__))
results = gems.map { |gem| Process.wait2(fork { exit Trial.new(sources, gem, table).run }).last }
exit results.all?(&:success?)
