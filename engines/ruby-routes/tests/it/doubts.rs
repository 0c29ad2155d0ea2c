//! What cannot be read casts doubt on its own names only.

use crate::{check, drawing, names, read, read_files, rows};

#[test]
fn computed_text_leaves_a_hole() {
    check("Page.all.each { |page| get \"pages/#{page}\" }", "pages_*");
    check("get \"#{prefix}/:id\", to: 'a#b'", "");
    check("scope(path: prefix) { get :a }", "a");
    check("scope(as: prefix) { get :a }", "*a");
    check("resources \"#{kind}_reports\", only: %i[index new]", "*reports new_*report");
    check("namespace(:admin) { resources name, only: :index }", "admin_*");
    check(
        "resources :posts, only: actions, except: %i[new edit show update destroy]",
        "posts? posts?",
    );
}

#[test]
fn what_is_known_of_a_route_is_kept() {
    assert_eq!(
        rows(&read("match \"#{a}/:id\", to: \"b##{c}\", as: :d, via: e; get ':f', g")),
        ["d - - b# id"]
    );
}

#[test]
fn an_unknown_macro_stays_in_its_scope() {
    check("namespace(:admin) { things :a }; get :b", "b *admin*");
    check("resources(:categories, only: []) { likeable }", "*categor*");
    check("resources(:posts, only: [], shallow: true) { likeable }", "*");
    check("namespace(:a) { Gem.routes(self); concerns :lost }", "*a*");
    check("namespace(:a) { builder(self).draw }; namespace(:b) { @router = self }", "*a* *b*");
    check("get :a, constraints: some_rule, to: redirect { b }; puts c", "a");
    assert_eq!(rows(&read("versioned { get 'a/b' }")), ["a_b GET - #b -"]);
}

#[test]
fn gems_doubt_their_own_names() {
    check("use_doorkeeper { skip_controllers :a }; ActiveAdmin.routes(self)", "*oauth_* *admin_*");
    check("mount Blog::Core::Engine, at: '/a'; mount Cable.server => '/b'", "blog_core blog*");
    let settings = "ActiveAdmin.setup { it.default_namespace = :staff; it.namespace(:a) {} }";
    let routes = drawing("ActiveAdmin.routes(self)");
    let files = [("config/routes.rb", &*routes), ("config/initializers/active_admin.rb", settings)];
    assert_eq!(names(&read_files(&files)), "*staff_* *a_*");
}

#[test]
fn a_pattern_matches_what_fits() {
    let doubts = read("get \"a/#{b}c#{d}e\"").routes.doubts;
    let matches =
        ["a_ce", "a_xcxe", "a_e", "a_cex", "xa_ce"].map(|name| doubts[0].names.matches(name));
    assert_eq!(matches, [true, true, false, false, false]);
}

#[test]
fn broken_or_endless_code_doubts_everything() {
    for routes in ["get(", "concern(:a) { concerns :a, :a }; concerns :a", "A = A; get A"] {
        assert!(names(&read(routes)).ends_with('*'), "{routes}");
    }
    check("def grow(a) = grow([a, a]); grow 1", "*");
    check(&format!("a = 'x'; {} get a", "a += a;".repeat(80)), "*");
}
