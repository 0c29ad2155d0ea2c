# frozen_string_literal: true

require "rubygems"
require "stringio"

# Runs code that must fail, so that error paths are recorded too.
def failing(error = StandardError)
  yield
rescue error => e
  e.message
else
  raise "expected #{error}"
end
