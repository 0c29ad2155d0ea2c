# frozen_string_literal: true

%w[delegate did_you_mean fileutils find forwardable ipaddr logger matrix net/http optparse optparse/time pathname
   securerandom shellwords singleton tempfile time timeout tmpdir tsort uri].each { require _1 }

parser = OptionParser.new("Usage: demo [options]") do |options|
  options.separator "Options:"
  options.on("-v", "--[no-]verbose", "Say more")
  options.on("-n", "--count N", Integer, "How many") { _1 + 1 }
  options.on("-r", "--ratio [R]", Float)
  options.on("--list A,B", Array)
  options.on("--mode=MODE", %i[fast slow])
  options.on("--at TIME", Time)
  options.on_tail("-p PATTERN", Regexp)
end
parser.parse(%w[-vn3 --no-verbose --ratio 0.5 --list a,b --mo=f rest -p /a/i --at 2020-01-02 -- -x], into: {})
parser.order(%w[-r first -v])
parser.help
parser.candidate("--m")
OptionParser.new.getopts(%w[-a --size 3], "ab:", "size:")
[%w[--verbsoe], %w[-n], %w[-n x], %w[--mode=other], %w[--verbose=1]].each { |argv| failing { parser.parse(argv) } }

["https://ann:word@example.com:8443/a/b/../c?x=1#top", "http://[::1]/", "ftp://example.com/file;type=i",
 "mailto:ann@example.com?subject=hi", "ldap://example.com/dc=a?cn?sub?(a=b)", "file:///a/b", "urn:a:b", "../a"]
  .map { URI(_1) }.each { [_1.normalize, _1.to_s, _1.hash, _1.absolute?, _1.hostname, _1.inspect, _1 == _1.dup] }
uri = URI::HTTP.build(host: "example.com", path: "/a/b", query: URI.encode_www_form(a: [1, 2], b: nil, c: "é "))
URI.decode_www_form(uri.query)
["../c", "//example.org", "?q", "/d#e"].each { uri.route_to(uri + _1) }
uri.user = "ann"
uri.port = "81"
URI::RFC2396_PARSER.then { [_1.extract("see http://example.com/a now"), _1.unescape(_1.escape("a b")), _1.parse("a:b")] }
failing { URI("http://a b") }

["2020-01-02 03:04:05 +0900", "Thu, 06 Oct 2011 02:26:12 GMT", "12:30", "Feb 29 2024 1pm EST"].each do |text|
  time = Time.parse(text)
  [Time.iso8601(time.iso8601(3)), Time.httpdate(time.httpdate), Time.rfc2822(time.rfc2822)].each(&:inspect)
end
Time.strptime("2020-045 7", "%Y-%j %H")
failing { Time.iso8601("soon") }

[Logger.new(StringIO.new, level: :info, progname: "demo"), Logger.new("demo.log", 2, 64),
 Logger.new("day.log", "daily"), Logger.new(nil)].each do |logger|
  logger.debug { "detail" }
  [logger.info("text"), logger.warn([1]), logger.error(RuntimeError.new("bad")), logger << "raw"].each(&:inspect)
  logger.with_level(:fatal) { logger.unknown("any") }
  logger.close
end

Dir.mktmpdir do |folder|
  root = Pathname(folder)
  (root / "a/b").mkpath
  (root / "a/b/c.txt").write("text")
  FileUtils.cp_r(root / "a", root / "copy", preserve: true)
  FileUtils.ln_s(root / "a", root / "link")
  FileUtils.install(root / "a/b/c.txt", root / "d.txt", mode: 0o644)
  FileUtils.chmod_R("u+rw,go-w", root / "copy")
  FileUtils.compare_file(root / "d.txt", root / "a/b/c.txt")
  FileUtils.mv(root / "copy", root / "moved")
  root.find do |path|
    [path.relative_path_from(root), path.cleanpath(true), path.sub_ext(".x"), path.ascend.to_a].each(&:inspect)
  end
  FileUtils.rm_rf(root.children)
end
Tempfile.create(%w[a .txt]) { _1.write("text") }
Tempfile.new("b").tap { _1.puts(_1.size) }.close!

%w[192.0.2.0/24 2001:db8::/32 ::ffff:192.0.2.1 10.0.0.1/255.0.0.0].map { IPAddr.new(_1) }.each do |address|
  [address.to_range, address.include?("192.0.2.7"), address.reverse, address.private?, address.succ, address.native,
   address.prefix, address & 255, IPAddr.new_ntoh(address.hton)].each(&:inspect)
end
failing { IPAddr.new("300.0.0.1") }

# Messages are only built and read: nothing is sent.
request = Net::HTTP::Post.new(uri, "Accept" => "text/plain")
request.set_form_data("a" => [1, 2])
request.basic_auth("ann", "word")
request.set_range(0..9)
[request.range, request.content_type, request.type_params, request.each_capitalized.to_a].each(&:inspect)
socket = Net::BufferedIO.new(StringIO.new(+"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n"))
Net::HTTPResponse.read_new(socket).then { |response| response.reading_body(socket, true) { response.body } }

matrix = Matrix[[2, 1, 0], [1, 3, 1], [0, 1, 4]]
[matrix * matrix.inverse, matrix**2, matrix.determinant, matrix.rank, matrix.lup.solve(Vector[1, 2, 3]),
 matrix.eigen.eigenvalues, (matrix + Matrix.build(3) { |row, _| row }).eigen.eigenvectors, matrix.minor(0..1, 0..1),
 matrix.row(0).cross(matrix.column(1)).normalize, matrix.hstack(matrix.adjugate), matrix.symmetric?].each(&:inspect)

graph = { 1 => [2, 3], 2 => [3], 3 => [] }
TSort.tsort(graph.method(:each_key), ->(node, &block) { graph[node].each(&block) })
Shellwords.split(%(a "b c" d\\ e 'f')).shelljoin
[SecureRandom.uuid, SecureRandom.uuid_v7, SecureRandom.alphanumeric(8), SecureRandom.urlsafe_base64].each(&:inspect)
SimpleDelegator.new([1]).then { [_1.first, _1 == [1], _1.respond_to?(:size), _1.dup, _1.methods] }
Class.new { extend Forwardable }.def_delegators(:@items, :size, :first)
Class.new { include Singleton }.instance
Timeout.timeout(60) { DidYouMean::SpellChecker.new(dictionary: %w[first second]).correct("frist") }
%i[nfd nfc nfkc].each { "é한ﬁ".unicode_normalize(_1) }
