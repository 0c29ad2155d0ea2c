//! Under `--since` and `--changes`, the uses that an edit has left behind.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, column};

/// Nothing is known of `house_tools` unless it is installed.
const LOCK: &str = "GEM\n  specs:\n    activerecord (7.2.2)\n    house_tools (1.0.0)\n";
const INSTALLED: &str = ".gems/gems/house_tools-1.0.0/lib/house_tools.rb";
const GEM: &str = "module HouseTools\n  module Model; end\nend\n";

const SCHEMA: &str = r#"ActiveRecord::Schema[7.2].define do
  create_table("orders") { |t| t.integer "net_cents" }
end
"#;
const ORDER: &str = "class Order < ActiveRecord::Base
  include HouseTools::Model
  VAT = 20
  scope :awaiting_shipment, -> { all }
  def gross_total = 1
end
";
const USES: &str =
    "Order.new.gross_total\nOrder.awaiting_shipment\nOrder.new.net_cents\nOrder::VAT\n";

fn shop(more: &[(&str, &str)]) -> Sandbox {
    let files = [
        ("Gemfile", ""),
        ("Gemfile.lock", LOCK),
        ("db/schema.rb", SCHEMA),
        ("app/models/order.rb", ORDER),
        ("lib/uses.rb", USES),
    ];
    Sandbox::committed(&[&files[..], more].concat())
}

#[test]
fn what_was_removed_and_is_still_used_is_an_error_with_gems_or_without() {
    for gems in [&[(INSTALLED, GEM)][..], &[]] {
        let sandbox = shop(gems);
        for (path, name, new_name, line) in [
            ("app/models/order.rb", "gross_total", "amount_due", 1),
            ("app/models/order.rb", "awaiting_shipment", "waiting", 2),
            ("db/schema.rb", "net_cents", "price", 3),
            ("app/models/order.rb", "VAT", "TAX", 4),
        ] {
            let saved = sandbox.read(path);
            sandbox.write(path, saved.replace(name, new_name));
            let found = &sandbox.json("check --since HEAD")["diagnostics"];
            assert_eq!(column(found, "line"), [line], "{name} with {gems:?}");
            assert_eq!(column(found, "severity"), ["error"], "{name} with {gems:?}");
            assert_has(&found[0]["message"], name);
            sandbox.write(path, saved);
        }
    }
}

#[test]
fn only_history_can_tell_what_an_unread_gem_might_have_supplied() {
    let sandbox = shop(&[]);
    sandbox.write("app/models/order.rb", ORDER.replace("gross_total", "amount_due"));
    assert_eq!(sandbox.json("check")["error_count"], 0);
    assert_eq!(
        sandbox.each("check --since HEAD", "message"),
        ["`Order#gross_total` was removed, but is still called here"]
    );
}

#[test]
fn a_rename_that_takes_its_uses_along_or_a_move_to_a_parent_leaves_nothing_behind() {
    let sandbox = shop(&[]);
    sandbox.write("app/models/order.rb", ORDER.replace("gross_total", "amount_due"));
    sandbox.write("lib/uses.rb", USES.replace("gross_total", "amount_due"));
    assert_eq!(sandbox.json("check --since HEAD")["diagnostics"], json!([]));

    sandbox.write("lib/uses.rb", USES);
    sandbox.write("app/models/order.rb", ORDER.replace("def gross_total = 1", "include Priced"));
    sandbox.write("app/models/priced.rb", "module Priced\n  def gross_total = 1\nend\n");
    assert_eq!(sandbox.json("check --since HEAD")["diagnostics"], json!([]));
}

#[test]
fn a_renamed_macro_does_not_hide_what_else_was_left_behind() {
    let order = "class Order
  def self.flags(*names) = names.each { |name| define_method(name) { true } }
  flags :gift
  def gross_total = 1
end
";
    let sandbox =
        Sandbox::committed(&[("order.rb", order), ("uses.rb", "Order.new.gross_total\n")]);
    sandbox.write("order.rb", order.replace("self.flags", "self.marks").replace("gross", "net"));
    assert_eq!(
        sandbox.each("check --since HEAD uses.rb", "message"),
        ["`Order#gross_total` was removed, but is still called here"]
    );
}

#[test]
fn a_use_on_an_unknown_receiver_is_a_warning() {
    let sandbox = shop(&[("lib/uses.rb", "def due(order) = order.gross_total\n")]);
    sandbox.write("app/models/order.rb", ORDER.replace("gross_total", "amount_due"));
    assert_eq!(sandbox.each("check --since HEAD", "rule"), ["call.unknown-method"]);
}

#[test]
fn unsaved_text_has_the_saved_file_for_its_history() {
    let sandbox = shop(&[("buffer", &ORDER.replace("gross_total", "amount_due"))]);
    let command = "check --changes --tmp-file buffer --instead-of app/models/order.rb";
    assert_eq!(sandbox.each(command, "rule"), ["call.undefined-method"]);
}
