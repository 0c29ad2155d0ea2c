//! The Ruby around the routing methods, and routes in other files.

use rigor_ruby_routes::{RouteSet, Target, is_routes_file};

use crate::{check, drawing, names, read, read_files, rows};

#[test]
fn an_undecided_condition_has_both_branches() {
    check("if a? then get :b else get :b; get :c end; get :b; get :b", "b? b? c? b");
    check("case ENV['A'] when 'b' then get :b else get :c end; a? && get(:d)", "b? c? d?");
    check("%i[a b c].each { |it| next if it == :a; next if x?; get it }; get :d", "b? c? d");
    check("name = :a; name = :b if c?; get \"x_#{name}\"", "x_*");
}

#[test]
fn values_are_followed() {
    check("LIST = %w[a b].freeze; (LIST - ['a']).map(&:to_sym).each { get _1 }", "b");
    check("{ a: 'x', b: 'y' }.each { |name, path| get path, as: name }", "a b");
    check("list = [:a]; list << :b; for it in list do send(:get, it) end", "a b");
    check("options = { as: :a }; options[:as] = :b; get 'c', **options", "b");
    check("LIST = []; LIST << :a; LIST.each { get \"b_#{it}\" }", "b_*");
    check("api = -> { get :a }; namespace(:b, &api); namespace(:c) { api.call }", "b_a c_a");
}

#[test]
fn a_files_own_macros_are_read() {
    let macros = "module Admin::Macros
        def self.extended(router) = router.get(:hook)
        def listing(name, sortable: false)
          resources name, only: :index do
            yield if block_given?
            patch :move, on: :member if sortable
          end
        end
      end";
    let routes =
        drawing("extend Admin::Macros; listing(:posts) { get :a }; listing :tags, sortable: true");
    let reading = read_files(&[("config/routes.rb", &routes), ("lib/macros.rb", macros)]);
    assert_eq!(names(&reading), "hook post_a posts move_tag tags");

    let alone = read_files(&[("config/routes.rb", &routes)]);
    assert_eq!(Vec::from_iter(alone.wanted_constants), ["Admin::Macros"]);
}

#[test]
fn other_files_are_drawn() {
    let check = |routes, expected| {
        let reading = read_files(&[
            ("config/routes.rb", &drawing(routes)),
            ("config/routes/a.rb", "get :a"),
            ("blog/config/routes/a.rb", "get :other"),
            ("plugins/b/config/routes.rb", "get :b"),
        ]);
        assert_eq!(names(&reading), expected);
    };
    check("namespace(:x) { draw :a }", "x_a");
    check("namespace(:x) { draw :lost }", "*x*");
    check("Dir.glob(folders) { instance_eval File.read(File.join(it, 'config/routes.rb')) }", "b?");
    check("instance_eval File.read(somewhere)", "*");
    assert!(is_routes_file("blog/config/routes/a/b.rb") && !is_routes_file("myconfig/routes.rb"));
}

#[test]
fn each_drawing_has_its_set_and_turn() {
    let engine = "module Blog
        class Engine < Rails::Engine
          engine_name 'journal'
          initializer('a') { |app| app.routes.prepend { get :first } }
        end
        Engine.routes.draw { get :own }
      end";
    let routes = drawing("mount Blog::Engine => '/blog'");
    let reading = read_files(&[("config/routes.rb", &routes), ("lib/blog.rb", engine)]);
    assert_eq!(names(&reading), "first journal own");
    let [first, mount, own] = &reading.routes.routes[..] else { panic!() };
    assert_eq!(
        (&first.set, &own.set),
        (&RouteSet::Application, &RouteSet::Engine("Blog::Engine".into()))
    );
    assert_eq!(mount.target, Target::Mount("Blog::Engine".into()));
}

#[test]
fn settings_count() {
    let application = ("config/application.rb", "config.api_only = true");
    let routes = drawing("default_url_options locale: :en; scope(':locale') { resources :posts }");
    let reading = read_files(&[("config/routes.rb", &routes), application]);
    assert_eq!(names(&reading), "posts post");
    assert_eq!(rows(&reading)[2], "post GET /:locale/posts/:id(.:format) posts#show id");
}

#[test]
fn custom_urls() {
    let routes = read("direct(:home) { url }; resolve('Basket', Cart) { [:basket] }").routes;
    assert_eq!(routes.helpers[0].name, "home");
    assert_eq!(routes.doubts, []);
}

#[test]
fn positions_are_kept_apart() {
    let (plain, moved) = (read("get :a\nb"), read("\r\n\t# é\r\nget :a\r\nb"));
    assert_eq!(plain.routes, moved.routes);
    let text = drawing("get :a\nb");
    let written = [plain.places.routes[0].span, plain.places.doubts[0].span];
    assert_eq!(written.map(|span| &text[span.start as usize..span.end as usize]), ["get", "b"]);
}
