# frozen_string_literal: true

require "json"

# `rigor mcp` in the working folder, which keeps its analysis from call to call.
class Server
  def initialize(rigor)
    @pipe = IO.popen([rigor, "mcp"], "r+")
    @requests = 0
    client = { name: "measure", version: "1" }
    request("initialize", protocolVersion: "2025-11-25", capabilities: {}, clientInfo: client)
    @pipe.puts JSON.generate(jsonrpc: "2.0", method: "notifications/initialized")
  end

  # A tool's result, or its error's envelope.
  def call(verb, **arguments)
    JSON.parse(request("tools/call", name: "rigor_#{verb}", arguments:).dig("content", 0, "text"))
  end

  private

  def request(method, **params)
    @pipe.puts JSON.generate(jsonrpc: "2.0", id: @requests += 1, method:, params:)
    JSON.parse(@pipe.gets.force_encoding("UTF-8")).fetch("result")
  end
end
