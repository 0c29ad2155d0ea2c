# frozen_string_literal: true

# A rule of each kind, which both Active Support and Rigor are given.
ActiveSupport::Inflector.inflections(:en) do |inflect|
  %w[API HTML HTTP HTTPS IO OAuth SQLite].each { |word| inflect.acronym word }
  inflect.irregular "cow", "kine"
  inflect.irregular "leaf", "leaves"
  inflect.irregular "fish", "fishes"
  inflect.uncountable "staff", %w[data Status]
  inflect.plural(/(criteri)on$/i, '\1a')
  inflect.singular(/(criteri)a\z/, '\1on')
  inflect.plural "quota", "quotas"
  inflect.singular "quotas", "quota"
end
