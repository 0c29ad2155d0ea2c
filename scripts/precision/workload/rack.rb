# frozen_string_literal: true

require "logger"
require "rack"

Rack::Utils.then do |utils|
  utils.build_nested_query(utils.parse_nested_query("a[b][]=1&a[b][]=2&c[][d]=3&c[][e]=4&f&g=%C3%A9"))
  utils.build_query(utils.parse_query("a=1&a=2&b"))
  utils.best_q_match("text/*;q=0.5,application/json", %w[text/html application/json])
  utils.select_best_encoding(%w[gzip identity], [["*", 0.5], ["gzip", 1.0]])
  ["bytes=0-4", "bytes=-3,5-", "bytes=9-1", nil].each { utils.get_byte_ranges(_1, 20) }
  [utils.escape_html("<a>"), utils.status_code(:not_found), utils.clean_path_info("/a/../b/./c"),
   utils.secure_compare("a", "a"), utils.rfc2109(Time.now)].each(&:inspect)
  failing { utils.parse_nested_query("a=1&a[b]=2") }
end

FileUtils.mkdir_p("public")
File.write("public/page.txt", "Some text to serve.")
readers = %i[params cookies url host port ip ssl? xhr? media_type content_charset accept_encoding accept_language
             fullpath form_data? referer user_agent authority forwarded_for content_length]
endpoint = lambda do |env|
  request = Rack::Request.new(env)
  response = Rack::Response.new([], 200, "Content-Type" => "text/plain")
  readers.each { response.write(request.public_send(_1).inspect) }
  request.session["visits"] = request.session.fetch("visits", 0) + 1
  response.set_cookie("a", value: "1", path: "/", expires: Time.now, httponly: true, same_site: :lax)
  response.delete_cookie("b")
  response.redirect("/elsewhere") if request.delete?
  response.finish
end
app = Rack::Builder.app do
  use Rack::CommonLogger, Logger.new(StringIO.new)
  [Rack::ShowExceptions, Rack::ShowStatus, Rack::Runtime, Rack::MethodOverride, Rack::Head, Rack::ContentLength,
   Rack::Deflater, Rack::ConditionalGet, Rack::ETag, Rack::TempfileReaper, Rack::ContentType].each { use _1 }
  use Rack::Static, urls: ["/page.txt"], root: "public", header_rules: [[:all, { "Cache-Control" => "public" }]]
  use Rack::Session::Pool
  map("/files") { run Rack::Directory.new("public") }
  map("/broken") { run ->(_) { raise "broken" } }
  map("/private") { run Rack::Auth::Basic.new(endpoint) { |user, _| user == "ann" } }
  map("/") { run Rack::Lint.new(endpoint) }
end
client = Rack::MockRequest.new(app)
headers = { "HTTP_COOKIE" => "a=1; b=2", "HTTP_ACCEPT_ENCODING" => "gzip;q=0.8", "HTTP_ACCEPT" => "text/html",
            "HTTP_X_FORWARDED_FOR" => "192.0.2.1, 10.0.0.1", "HTTP_RANGE" => "bytes=0-3", "HTTP_IF_NONE_MATCH" => "x",
            "HTTP_AUTHORIZATION" => "Basic #{["ann:word"].pack("m0")}" }
%w[/ /?a[]=1 https://example.com:8443/x /page.txt /files/ /files/absent /broken /private].each do |url|
  [client.get(url), client.get(url, headers.dup), client.head(url), client.options(url)].each do |response|
    [response.ok?, response.body, response.cookies, response.content_type, response.location, response["ETag"]].inspect
  end
end
client.post("/", params: { "_method" => "delete", "a" => { "b" => "1" } })
client.post("/", params: { "file" => Rack::Multipart::UploadedFile.new("public/page.txt"), "name" => "a" })
