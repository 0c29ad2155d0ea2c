//! The routes that are read are those that real Rails draws.

use std::{env, fs};

use rigor_ruby_routes::{Origin, routes_of_gem};

use crate::{names, read, read_files, row, rows};

#[track_caller]
fn assert_same(ours: &[String], theirs: &str) {
    for (ours, theirs) in ours.iter().zip(theirs.lines()) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.len(), theirs.lines().count());
}

/// `.ci/checks/rails-readers` confirms that the table is what Rails makes of the file.
#[test]
fn every_routing_method() {
    let reading = read_files(&[("config/routes.rb", include_str!("../fixtures/routes.rb"))]);
    assert_eq!(reading.routes.doubts, []);
    assert_same(&rows(&reading), include_str!("../fixtures/routes.txt"));
}

#[test]
fn a_route_knows_what_made_it() {
    let reading = read("resources(:a, only: :index) { get :b }");
    let origins: Vec<_> = reading.routes.routes.iter().map(|route| route.origin).collect();
    assert_eq!(origins, [Origin::Written, Origin::Resource]);
}

#[test]
fn devise() {
    let reading = read(
        "namespace :admin do
           devise_for :users, only: :sessions, path_names: { sign_in: 'login' }
           authenticated(:user) { root 'home#show' }
         end",
    );
    assert_eq!(
        rows(&reading),
        [
            "new_admin_user_session GET /admin/users/login(.:format) admin/sessions#new -",
            "admin_user_session POST /admin/users/login(.:format) admin/sessions#create -",
            "destroy_admin_user_session - /admin/users/sign_out(.:format) admin/sessions#destroy -",
            "admin_root GET /admin(.:format) admin/home#show -",
        ]
    );
    let is_doubted = |name| reading.routes.doubts.iter().any(|doubt| doubt.names.matches(name));
    assert!(is_doubted("admin_user_github_omniauth_authorize") && !is_doubted("admin_user_sesion"));
    assert!(reading.routes.helpers.iter().any(|helper| helper.name == "new_password"));
    assert!(!names(&read("devise_for :users, skip: [:unlocks]")).contains("unlock"));
}

#[test]
#[ignore = "needs the answers of real Rails, which .ci/checks/rails-readers gives it"]
fn agrees_with_rails_on_redmine() {
    let folder = env::var("RIGOR_RAILS_ANSWERS").unwrap();
    let read = |name: &str| fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let reading = read_files(&[("config/routes.rb", &read("redmine/config/routes.rb"))]);
    assert_eq!(reading.routes.doubts, []);
    assert_same(&rows(&reading), &read("redmine-routes.txt"));
}

#[test]
#[ignore = "needs the answers of real Rails, which .ci/checks/rails-readers gives it"]
fn agrees_with_rails_on_its_own_routes() {
    let folder = env::var("RIGOR_RAILS_ANSWERS").unwrap();
    let without_target = |row: &str| {
        let mut columns: Vec<_> = row.split(' ').collect();
        columns.remove(3);
        columns.join(" ")
    };
    for gem in ["activestorage", "actionmailbox"] {
        let routes = routes_of_gem(gem).unwrap().routes;
        let ours: Vec<_> = routes.iter().map(|route| without_target(&row(route))).collect();
        let theirs = fs::read_to_string(format!("{folder}/{gem}-routes.txt")).unwrap();
        let named: Vec<_> = theirs.lines().filter(|row| !row.starts_with('-')).collect();
        assert!(!named.is_empty());
        for row in named {
            assert!(ours.contains(&without_target(row)), "{row}");
        }
    }
}
