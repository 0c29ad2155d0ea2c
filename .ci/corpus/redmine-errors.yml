# Exactly the errors that `rigor check` reports on Redmine in .ci/checks/rails, in the form of errors.yml.
# The reasons are model-labelled. `needs` lists what must be at hand to find the error: `gems`, `schema`.

- file: redmine/app/views/queries/index.html.erb
  rule: call.argument-type-mismatch
  message: "`link_to_if_authorized` fails for these arguments, at app/helpers/application_helper.rb:47: `String#[]` expects Integer, but is given Symbol"
  reason: "The view passes a path where the helper reads `options[:controller]`."

- file: redmine/db/migrate/20150208105930_replace_move_issues_permission.rb
  rule: const.undefined
  message: "uninitialized constant `IrreversibleMigration`"
  reason: "It is ActiveRecord::IrreversibleMigration, which a migration does not have in scope."

- file: redmine/lib/redmine/scm/adapters/abstract_adapter.rb
  rule: def.method-visibility-mismatch
  message: "private method `Redmine::Scm::Adapters::AbstractAdapter.strip_credential` is called from outside"
  reason: "The instance method calls `self.class.strip_credential`, which `private_class_method` has hidden."

- file: redmine/lib/redmine/wiki_formatting/textile/redcloth3.rb
  rule: call.self-undefined-method
  message: "undefined local variable or method `helpvar` for RedCloth3"
  reason: "The parameter is `name`."
