# An edit can break a file that it does not touch, and so can a deletion. So both hooks always run,
# and take no file names.
- id: rigor
  name: rigor
  description: Fail if the project has an error that its baseline does not hide.
  entry: packaging/pre-commit all
  language: script
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
- id: rigor-changes
  name: rigor (new errors)
  description: Fail if the commit brings a new error, in any file.
  entry: packaging/pre-commit changes
  language: script
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
