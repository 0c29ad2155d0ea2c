# frozen_string_literal: true

require_relative "../rails_table/parts"
require_relative "samples"

RailsTable::Parts::NAMES.each { |part| RailsTable::Parts.load(part) }

# Its column is named after the commonest sample, so that queries work.
class Post < ActiveRecord::Base
  belongs_to :parent, class_name: "Post", optional: true
  has_many :replies, class_name: "Post", foreign_key: :parent_id
end

# What Samples gains for the signatures of Rails.
module RailsSamples
  # Rails takes these where Ruby would not, and some change the class of the result.
  ARGUMENTS = [
    "1.day", "1.5.hours", "Time.current", "Date.new(2020)", "{ a: 1 }", "{ days: 1 }", "{ hour: 1 }", "[1, 2]",
    "[{ a: 1 }]", "(0..1)", "/a/", ":monday", ":lower", ":itself", ":parent", '+"UTC"', '+"2020-01-02"', "posts"
  ].freeze

  REQUEST = 'ActionDispatch::TestRequest.create("QUERY_STRING" => "a=1")'
  CONTROLLER = "ActionController::Base.new.tap { _1.set_request!(#{REQUEST}) }".freeze

  RECEIVERS = {
    "ActionController::Metal" => [CONTROLLER, "#{CONTROLLER}.tap { _1.set_response!(ActionDispatch::Response.new) }"],
    "ActionController::Parameters" => ["ActionController::Parameters.new(a: 1)"],
    "ActionController::StrongParameters" => [CONTROLLER],
    "ActionDispatch::Request" => [REQUEST],
    "ActiveModel::Errors" => ["posts.new.errors.tap { _1.add(:a) }", "posts.new.errors"],
    "ActiveRecord::Associations::CollectionProxy" => ["posts.first.replies"],
    "ActiveRecord::Base" => ["posts.first", "posts.new"],
    "ActiveRecord::Base." => ["posts.klass", "ActiveRecord::Base"],
    "ActiveRecord::QueryMethods::WhereChain" => ["posts.where"],
    "ActiveRecord::Relation" => ["posts", "posts.first.replies", "posts.group(:a)", "posts.load"],
    "ActiveSupport::Duration" => ["2.days", "1.5.hours", "1.month"],
    "ActiveSupport::TimeZone" => ["Time.zone"],
    "Enumerable" => ["Each.new([1, 2])", "Set[1]", "{ a: 1 }", "[{ a: 1 }]", "Each.new([])", "(1..2)"],
    "Object" => ["Object.new", "1", "[]", '+"a"'],
    "String" => ['+"ab a"', '+"2020-01-02 03:04"', '+""', '"<a>".html_safe'],
    "Time" => ["Time.utc(2020)", "Time.zone.local(2020)"]
  }.freeze

  def values = super | ARGUMENTS
  def for_untyped = super | ARGUMENTS
  def receivers = super.merge(RECEIVERS)

  private

  # A post and its reply, whatever earlier calls did to them.
  # @rbs () -> untyped
  def posts
    create_table unless @connected == Process.pid
    Post.connection.raw_connection.execute_batch("DELETE FROM posts; INSERT INTO posts VALUES (1, 1, NULL), (2, 1, 1)")
    Post.all
  end

  # A database in memory does not outlast a fork.
  # @rbs () -> void
  def create_table
    RailsTable::Parts.connect
    Post.connection.execute("CREATE TABLE posts (id INTEGER PRIMARY KEY, a INTEGER, parent_id INTEGER)")
    @connected = Process.pid
  end
end

Samples.singleton_class.prepend(RailsSamples)
