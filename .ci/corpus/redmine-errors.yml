# Exactly the errors that `rigor check` reports on Redmine in .ci/checks/rails, in the form of errors.yml.
# The reasons are model-labelled. `needs` lists what must be at hand to find the error: `gems`, `schema`.

- file: redmine/lib/redmine/scm/adapters/abstract_adapter.rb
  rule: def.method-visibility-mismatch
  message: "private method `Redmine::Scm::Adapters::AbstractAdapter.strip_credential` is called from outside"
  reason: "The instance method calls `self.class.strip_credential`, which `private_class_method` has hidden."
