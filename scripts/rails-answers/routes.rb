# frozen_string_literal: true

# Usage: routes.rb FILE
# Prints the routes that Rails draws from FILE in an empty application.

require "logger"
require "rails"
require "action_controller/railtie"
require "active_storage"
require_relative "route_table"

Class.new(Rails::Application)
load ARGV.fetch(0)
puts RouteTable.lines(Rails.application.routes)
