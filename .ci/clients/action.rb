# frozen_string_literal: true

# Runs the steps of action.yml as GitHub's runner would, and exits with the first status that is not 0.
# Usage: action.rb ACTION_FOLDER [CONTEXT.KEY=VALUE]...

require "tmpdir"
require "yaml"

folder = ARGV.shift
action = YAML.load_file("#{folder}/action.yml")
context = action.fetch("inputs").to_h { |name, input| ["inputs.#{name}", input.fetch("default")] }
context.merge!(ARGV.to_h { |pair| pair.split("=", 2) })
expand = ->(text) { text.gsub(/\$\{\{ (\S+) \}\}/) { context.fetch(Regexp.last_match(1)) } }

Dir.mktmpdir do |temp|
  added_paths = File.join(temp, "paths")
  File.write(added_paths, "")
  runner = {
    "GITHUB_ACTION_PATH" => folder, "GITHUB_PATH" => added_paths,
    "RUNNER_ARCH" => "X64", "RUNNER_OS" => "Linux", "RUNNER_TEMP" => temp
  }
  action.dig("runs", "steps").each do |step|
    # The only condition in use is that an input is empty.
    next if step["if"] && !context.fetch(step["if"].delete_suffix(" == ''")).empty?

    path = [*File.readlines(added_paths, chomp: true), ENV.fetch("PATH")].join(":")
    env = step.fetch("env").transform_values(&expand).merge(runner, "PATH" => path)
    chdir = expand.call(step.fetch("working-directory", "."))
    system(env, "bash", "-eo", "pipefail", "-c", step.fetch("run"), chdir:) or exit Process.last_status.exitstatus
  end
end
