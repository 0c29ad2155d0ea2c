#!/usr/bin/env ruby
# frozen_string_literal: true

# Boots examples/library under the installed Rails, and prints `path:line Error` for each planted bug.
# It fails if a bug does not raise its error, or if the rest of the application does not work.

ENV.update("RAILS_ENV" => "test", "DATABASE_URL" => "sqlite3::memory:")
require_relative "../examples/library/config/application"

Rails.application.configure do
  config.logger = Logger.new(nil)
  config.cache_store = :null_store
  config.action_controller.allow_forgery_protection = false
  config.action_dispatch.show_exceptions = Rails.version < "7.1" ? false : :none
  config.action_mailer.delivery_method = :test
  config.active_job.queue_adapter = :inline
  # Rails would write a secret of its own into the application's folder.
  config.secret_key_base = "example"
  secrets.secret_key_base = "example" if Rails.version < "7.1"
end
Rails.application.initialize!
ActiveRecord::Migration.suppress_messages { load Rails.root.join("db/schema.rb") }

def expect(expected, actual)
  abort "#{caller(1, 1).first}: expected #{expected.inspect}, got #{actual.inspect}" unless expected == actual
end

# A bad argument list is raised from the method's definition, so there the caller is to blame.
def place_of(error)
  root = "#{Rails.root}/"
  places = error.backtrace.filter_map { _1.delete_prefix(root)[/\A.+?:\d+/] if _1.start_with?(root) }
  return place_of_symbol(error.name) if places.empty?

  places.uniq.fetch(error.is_a?(ArgumentError) ? 1 : 0)
end

# Rails calls a callback by itself, so the line that names it is to blame.
def place_of_symbol(name)
  Dir.glob("app/**/*.rb", base: Rails.root).filter_map do |path|
    index = Rails.root.join(path).readlines.index { _1.match?(/ :#{name}\b/) }
    "#{path}:#{index + 1}" if index
  end.fetch(0)
end

# An error in a template reaches the caller inside another.
def unwrapped
  yield
rescue ActionView::Template::Error => e
  raise e.cause
end

def bug(kind, &)
  unwrapped(&)
  abort "#{caller(1, 1).first}: raised no #{kind}"
rescue kind => e
  puts "#{place_of(e)} #{e.class}"
end

desk = ActionDispatch::Integration::Session.new(Rails.application)
member = Member.create!(name: "Ada Lovelace", email: "ada@library.example", card_number: "17")
book = Book.create!(title: "Flatland Revisited", author: "A. Square")

expect "flatland-revisited", book.to_param
expect 404, desk.post("/loans", params: { card: "99", book: book.to_param })
expect 201, desk.post("/loans", params: { card: "17", book: book.to_param })
expect true, book.reload.lent?
expect [book], member.books.to_a

loan = Loan.last
loan.renew(1)
desk.get("/loans")
expect ["Flatland Revisited, due in 28 days"], desk.response.parsed_body
desk.get("/loans/borrower", params: { card: "17" })
expect({ "name" => "Ada" }, desk.response.parsed_body)

desk.get("/books")
expect true, desk.response.body.include?('<a href="/books/flatland-revisited">')

loan.update!(due_on: 1.year.ago)
expect true, loan.overdue?
OverdueJob.perform_later("remind")
expect [member.email], ActionMailer::Base.deliveries.flat_map(&:to)

bug(NoMethodError) { book.borrower_email }
bug(NoMethodError) { loan.fines_start_on }
bug(NameError) { book.slug_outdated? }
bug(NoMethodError) { desk.get("/loans/borrower", params: { card: "99" }) }
bug(ArgumentError) { desk.post("/loans/#{loan.id}/renew") }
bug(ArgumentError) { desk.post("/loans/#{loan.id}/remind") }
bug(ArgumentError) { OverdueJob.perform_later("report") }
bug(NoMethodError) { OverdueJob.perform_later("write_off") }
bug(NoMethodError) { desk.get("/books/#{book.to_param}") }
bug(NameError) { desk.delete("/books/#{book.to_param}") }
bug(ActiveRecord::StatementInvalid) { Member.with_card("17") }
bug(NoMethodError) { Member.create!(name: "Al", email: "al@library.example", card_number: "18").destroy }

loan.close
expect true, book.reload.on_shelf?
