name: Rigor
description: Find bugs in unannotated Ruby and Rails, and show them as annotations.

inputs:
  paths:
    description: The files and folders to report on, one to a line. By default, the whole project.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  since:
    description: Report only what is new since this commit, which the checkout must have fetched.
    default: ""
  fail-on:
    description: The lowest severity that fails the step, of error, warning and info.
    default: error
  sarif-file:
    description: Also write a SARIF report to this file, which counts from the project's folder.
    default: ""
  command:
    description: How to run a Rigor that is already there, such as `bundle exec rigor`. By default, one is installed.
    default: ""

runs:
  using: composite
  steps:
    - name: Install Rigor
      if: inputs.command == ''
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        FAIL_ON: ${{ inputs.fail-on }}
        PATHS: ${{ inputs.paths }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        SINCE: ${{ inputs.since }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check"
