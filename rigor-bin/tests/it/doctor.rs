//! `doctor`, and the config that `init` writes for each kind of project.

use serde_json::Value;

use crate::sandbox::{CLEAN, Sandbox, assert_has, column};

const LOCK: &str =
    "GEM\n  specs:\n    money (1.2.0)\n    rails (7.2.2)\n\nRUBY VERSION\n   ruby 3.3.1p55\n";
const SCHEMA: &str = "ActiveRecord::Schema[7.2].define { create_table(\"users\") }\n";

fn application() -> Sandbox {
    Sandbox::new(&[
        ("Gemfile.lock", LOCK),
        ("config/application.rb", CLEAN),
        ("app/models/user.rb", "class User < ActiveRecord::Base; end\n"),
    ])
}

fn check(sandbox: &Sandbox, topic: &str) -> Value {
    let checks = sandbox.json("doctor")["checks"].take();
    checks.as_array().unwrap().iter().find(|it| it["topic"] == topic).unwrap().clone()
}

#[test]
fn doctor_says_what_is_missing_until_it_is_there() {
    let sandbox = application();
    assert_has(&check(&sandbox, "rails")["found"], "Rails 7.2.2");
    assert_eq!(check(&sandbox, "ruby")["found"], "3.3, from Gemfile.lock");
    for (topic, advice, file, text) in [
        ("gems", "first: money", ".gems/gems/money-1.2.0/lib/money.rb", CLEAN),
        ("schema", "db:schema:dump", "db/schema.rb", SCHEMA),
    ] {
        assert_has(&check(&sandbox, topic)["advice"], advice);
        sandbox.write(file, text);
    }
    assert_eq!(column(&sandbox.json("doctor")["checks"], "ok"), [true; 6]);
    assert_eq!(sandbox.run("doctor").exit, 0);
}

#[test]
fn doctor_names_the_models_without_a_table_but_not_those_of_migrations() {
    let sandbox = application();
    sandbox.write("db/schema.rb", SCHEMA);
    sandbox.write("app/models/post.rb", "class Post < ActiveRecord::Base; end\n");
    sandbox.write("db/migrate/1_old.rb", "class Old < ActiveRecord::Base; end\n");
    let schema = check(&sandbox, "schema");
    assert_eq!(schema["found"], "read; 2 models, 1 without a table");
    assert_has(&schema["advice"], "of Post are");
}

#[test]
fn the_schema_counts_even_if_it_is_ignored_or_outside_the_paths() {
    let sandbox = application();
    sandbox.write("db/schema.rb", SCHEMA);
    sandbox.write(".gitignore", "db/schema.rb\n");
    sandbox.write(".rigor.yml", "paths: [app]\n");
    sandbox.write("app/a.rb", "User.new.id.upcase\n");
    assert_eq!(sandbox.each("check", "path"), ["app/a.rb"]);
}

#[test]
fn init_suits_the_project() {
    let gem = Sandbox::new(&[("a.gemspec", ""), ("lib/a.rb", CLEAN), ("test/a.rb", CLEAN)]);
    for (sandbox, lines) in [
        (application(), &["\npaths: [app, config]\n", "\n# target_ruby"][..]),
        (gem, &["\npaths: [lib, test]\n", "\n# target_ruby"]),
        (Sandbox::new(&[("a.rb", CLEAN)]), &["\n# paths", "\n# baseline"]),
    ] {
        sandbox.json("init --yes");
        lines.iter().for_each(|line| assert_has(&sandbox.read(".rigor.yml").into(), line));
        assert_has(&check(&sandbox, "config")["found"], ".rigor.yml");
    }
}

#[test]
fn doctor_ranks_the_doubts_by_the_calls_that_they_hide_outside_tests() {
    let sandbox = Sandbox::new(&[
        ("Gemfile", "gem \"house_tools\"\n"),
        ("lib/cart.rb", "class Cart\n  has_flag :gift\nend\nCart.new.gift?\n"),
        ("lib/ghost.rb", "class Ghost\n  def method_missing(*) = 1\nend\nGhost.new.a.b.c\n"),
        ("test/cart_test.rb", &"Cart.new.gift?\n".repeat(9)),
    ]);
    let spots = &sandbox.json("doctor")["blind_spots"];
    assert_eq!(column(spots, "place")[..2], ["lib/ghost.rb:2", "lib/cart.rb:2"]);
    assert_eq!(spots[0]["calls"], 3);
    assert_has(&spots[0]["reason"], "Ghost has `method_missing`");
    assert_has(&spots[1]["advice"], "under `macros`");
    assert_has(&sandbox.run("doctor").stdout.into(), "which was not read (lib/cart.rb:2)");
}

#[test]
fn a_macro_is_one_reason_for_both_sides_of_its_class() {
    let cart = "class Cart\n  has_flag :gift\nend\nCart.new.gift?\nCart.gifts\n";
    let sandbox = Sandbox::new(&[("Gemfile", "gem \"house_tools\"\n"), ("lib/cart.rb", cart)]);
    let spots = &sandbox.json("doctor")["blind_spots"];
    assert_eq!(column(spots, "place"), ["lib/cart.rb:2"]);
}

#[test]
fn a_class_that_delegates_is_not_said_to_be_unread() {
    let till = "class Till
  def self.drawer = Marshal.load(ARGV[0])
  class << self
    delegate :total, to: :drawer
  end
end
Till.total.round
";
    let lock = "GEM\n  specs:\n    activesupport (7.2.2)\n";
    let sandbox = Sandbox::new(&[("Gemfile", ""), ("Gemfile.lock", lock), ("lib/till.rb", till)]);
    let report = sandbox.run("doctor").stdout;
    assert!(
        report.contains("gives is not known") && !report.contains("`Till` was not read"),
        "{report}"
    );
}

#[test]
fn none_of_rubys_own_methods_is_blamed_for_what_it_is_given() {
    let sandbox = Sandbox::new(&[("a.rb", "def price(key) = { key => key }[key].round.abs\n")]);
    assert_eq!(sandbox.json("doctor")["blind_spots"], serde_json::json!([]));
}
