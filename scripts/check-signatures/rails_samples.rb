# frozen_string_literal: true

require_relative "../rails_table/parts"
require_relative "samples"

RailsTable::Parts::NAMES.each { |part| RailsTable::Parts.load(part) }

# Its column is named after the commonest sample, so that queries work.
class Post < ActiveRecord::Base
  belongs_to :parent, class_name: "Post", optional: true
  has_many :replies, class_name: "Post", foreign_key: :parent_id
end

Rails.application.routes.draw { resources :posts }

# It gives the samples their request, their routes and their view.
class PostsController < ActionController::Base
  include Rails.application.routes.url_helpers

  # The default store writes under the folder in which Rails was loaded.
  self.cache_store = :memory_store
end

# What Samples gains for the signatures of Rails.
module RailsSamples
  # Rails takes these where Ruby would not, and some change the class of the result.
  ARGUMENTS = [
    "1.day", "1.5.hours", "Time.current", "Date.new(2020)", "{ a: 1 }", "{ days: 1 }", "{ hour: 1 }", "[1, 2]",
    "[{ a: 1 }]", "(0..1)", "/a/", ":monday", ":lower", ":itself", ":parent", '+"UTC"', '+"2020-01-02"', "posts"
  ].freeze

  # What helpers and queries need, which is tried only in the search for a call that works.
  WORDS = ["posts.first", '+"SELECT * FROM posts"', '+"P1D"', '+"/a.png"', '+"US"', '["a = ?", 1]'].freeze

  ERRORS = "posts.new.errors.tap { _1.add(:a) }"

  RECEIVERS = {
    "AbstractController::Base" => ["controller"],
    "AbstractController::Base." => ["PostsController"],
    "ActionController::Base" => ["controller"],
    "ActionController::ConditionalGet" => ["controller"],
    "ActionController::Cookies" => ["controller"],
    "ActionController::Metal" => ["controller", "PostsController.new"],
    "ActionController::MimeResponds" => ["controller"],
    "ActionController::MimeResponds::Collector" => ["ActionController::MimeResponds::Collector.new([])"],
    "ActionController::Parameters" => ["ActionController::Parameters.new(a: 1)",
                                       "ActionController::Parameters.new(a: { a: 1 }).permit!"],
    "ActionController::RequestForgeryProtection" => ["controller"],
    "ActionController::StrongParameters" => ["controller"],
    "ActionDispatch::Cookies::ChainedCookieJars" => ["request.cookie_jar", "request.cookie_jar.permanent"],
    "ActionDispatch::Cookies::CookieJar" => ["request.cookie_jar"],
    "ActionDispatch::Flash::FlashHash" => ["request.flash.tap { _1[:a] = 1 }"],
    "ActionDispatch::Flash::RequestMethods" => ["request"],
    "ActionDispatch::Http::Headers" => ["request.headers"],
    "ActionDispatch::Http::UploadedFile" => ['ActionDispatch::Http::UploadedFile.new(tempfile: File.open("a"))'],
    "ActionDispatch::Request" => ["request"],
    "ActionDispatch::Request::Session" => ["request.session.tap { _1[:a] = 1 }"],
    "ActionDispatch::Routing::PolymorphicRoutes" => ["controller"],
    "ActionDispatch::Routing::UrlFor" => ["controller"],
    "ActionView::Helpers::FormBuilder" => ["ActionView::Helpers::FormBuilder.new(:post, posts.first, view, {})"],
    "ActionView::Helpers::TagHelper::TagBuilder" => ["view.tag"],
    "ActiveModel::Error" => ["#{ERRORS}.first"],
    "ActiveModel::Errors" => [ERRORS, "posts.new.errors"],
    "ActiveModel::Name" => ["Post.model_name"],
    "ActiveModel::Naming" => ["Post"],
    "ActiveModel::Translation" => ["Post"],
    "ActiveRecord::Associations::CollectionProxy" => ["posts.first.replies"],
    "ActiveRecord::Base" => ["posts.first", "posts.new(a: 2)", "posts.first.tap { _1.update(a: 2) }"],
    "ActiveRecord::Base." => ["posts.klass", "ActiveRecord::Base"],
    "ActiveRecord::Batches::BatchEnumerator" => ["posts.in_batches"],
    "ActiveRecord::ConnectionAdapters::AbstractAdapter" => ["posts.connection"],
    "ActiveRecord::QueryMethods::WhereChain" => ["posts.where"],
    "ActiveRecord::Relation" => ["posts", "posts.first.replies", "posts.group(:a)", "posts.load"],
    "ActiveRecord::Result" => ['posts.connection.select_all("SELECT * FROM posts")'],
    "ActiveStorage::Filename" => ['ActiveStorage::Filename.new("a.png")'],
    "ActiveSupport::Cache::Store" => ["ActiveSupport::Cache::MemoryStore.new"],
    "ActiveSupport::CompareWithRange" => ["(1..2)"],
    "ActiveSupport::CoreExt::ERBUtil" => ["view"],
    "ActiveSupport::Duration" => ["2.days", "1.5.hours", "1.month"],
    "ActiveSupport::EnvironmentInquirer" => ["Rails.env"],
    "ActiveSupport::HashWithIndifferentAccess" => ["{ a: 1 }.with_indifferent_access"],
    "ActiveSupport::MessageEncryptor" => ['ActiveSupport::MessageEncryptor.new("a" * 32)'],
    "ActiveSupport::MessageVerifier" => ['ActiveSupport::MessageVerifier.new("a")'],
    "ActiveSupport::NumericWithFormat" => ["1", "1.5"],
    "ActiveSupport::SafeBuffer" => ['"<a>%s".html_safe', '"a".html_safe.upcase!'],
    "ActiveSupport::TimeZone" => ["Time.zone"],
    "ActiveSupport::ToJsonWithActiveSupportEncoder" => ["{ a: 1 }", "[1]", "Object.new"],
    "Arel::Table" => ["Post.arel_table"],
    "Enumerable" => ["Each.new([1, 2])", "Set[1]", "{ a: 1 }", "[{ a: 1 }]", "Each.new([])", "(1..2)"],
    "Object" => ["Object.new", "1", "[]", '+"a"'],
    "String" => ['+"ab a"', '+"2020-01-02 03:04"', '+""', '"<a>".html_safe'],
    "Time" => ["Time.utc(2020)", "Time.zone.local(2020)"]
  }.freeze

  HELPERS = ActionView::Base.included_modules.filter_map(&:name).grep(/\AActionView::/).to_h { [_1, ["view"]] }.freeze

  def values = super | ARGUMENTS | WORDS
  def for_untyped = super | ARGUMENTS
  def receivers = super.merge(HELPERS, RECEIVERS)

  private

  # @rbs () -> untyped
  def request
    ActionDispatch::TestRequest.create("QUERY_STRING" => "a=1").tap do |request|
      request.path_parameters = { controller: "posts", action: "index" }
      ActionDispatch::Request::Session.create(ActionDispatch::Session::CookieStore.new(nil, key: "a"), request, {})
    end
  end

  # @rbs () -> untyped
  def controller
    PostsController.new.tap do |controller|
      controller.set_request!(request)
      controller.set_response!(ActionDispatch::Response.new)
    end
  end

  # @rbs () -> untyped
  def view = controller.view_context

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
