//! What the generator makes of small gems.

use std::fs;
use std::path::Path;

use rigor_ruby_gems_generator::{Error, Table, generate};
use tempfile::TempDir;

/// Lays out files, each named `GEM/PATH`, as one release of each gem.
fn sources(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path.replacen('/', "/1.0/", 1));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn table_of(files: &[(&str, &str)]) -> Table {
    generate(sources(files).path()).unwrap()
}

/// The text of one of the table's files, without its heading, and with each list on one line.
fn written(table: &Table, file: &str) -> String {
    let folder = TempDir::new().unwrap();
    table.write(folder.path()).unwrap();
    let text = fs::read_to_string(folder.path().join(file)).unwrap();
    text.split_once('\n').unwrap().1.replace("\n ", " ")
}

/// Checks the whole section of a gem `acme` whose only file is `code`.
#[track_caller]
fn check(code: &str, expected: &[&str]) {
    let text = written(&table_of(&[("acme/lib/acme.rb", code)]), "gems.txt");
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), expected);
}

#[test]
fn lists_each_way_to_define_a_method() {
    check(
        "class Acme
           attr_accessor :a
           alias b a
           send :alias_method, :c, :a
           def self.d; end
           def_delegators :@list, :e
           delegate :f, to: :list, prefix: true
           option :g
           before_save :never_defined
           Pair = Struct.new(:h)
         end",
        &["constants Acme", "methods a a= b c d e f g g= g? h h= list_f"],
    );
}

#[test]
fn follows_computed_names_to_their_literals() {
    check(
        r##"class Acme
              VERBS = %w[GET PUT].freeze
              VERBS.each { |verb| define_method("#{verb.downcase}!") {} }
              def self.colours = %i[red]
              colours.each { |name| class_eval "def on_#{name}(text); end" }
              def self.flag(name) = define_method(:"#{name}_set?") {}
              Acme.flag "quiet"
            end"##,
        &["constants Acme", "methods %_set? colours flag get! on_% on_red put! quiet_set?"],
    );
}

#[test]
fn lists_patches_by_the_namespace_that_they_land_in() {
    check(
        "def anywhere; end
         class String; def shout; end; end
         Integer.class_eval { def self.lucky; end }
         module Acme
           module Model
             def self.included(base) = base.extend(Macros)
             def self.stays_behind; end
             def track = @tracked = true
           end
           module Macros; def tracked; end; end
           module Unused; def unused; end; end
           module Tags; def badge; end; end
           module Checks; def be_tracked; end; end
           ActiveSupport.on_load(:active_record) { include Model }
           ActionController::Base.helper Tags
           ActiveSupport::TestCase.send(:include, Checks)
           RSpec.configure { |config| config.include Checks, type: :model }
         end",
        &[
            "constants Acme",
            "methods included stays_behind unused",
            "patches:ActionView badge",
            "patches:ActiveRecord @tracked track tracked",
            "patches:Integer lucky",
            "patches:Minitest be_tracked",
            "patches:Object anywhere",
            "patches:RSpec be_tracked",
            "patches:String shout",
            "traits extends_rails",
        ],
    );
}

#[test]
fn a_computed_mixin_may_be_any_module_in_its_namespace() {
    check(
        "module Acme
           module Parts; module Lock; def lock; end; end; end
           module Other; def other; end; end
           def self.equip(model, part) = model.include(Parts.const_get(part))
         end",
        &["constants Acme", "methods equip other", "patches:Object lock"],
    );
}

#[test]
fn a_common_form_of_name_is_no_patch() {
    check(
        r##"class Module
              def mount(name)
                define_method("#{name}_path") {}
                define_method("#{name}_uploader") {}
                define_method(name) {}
              end
            end"##,
        &["methods %_path", "patches:Object %_uploader mount"],
    );
}

#[test]
fn only_a_method_missing_that_makes_up_names_answers_anything() {
    let forwards = "def method_missing(name, *) = @target.send(name, *)";
    check(&format!("class Acme; {forwards}; end"), &["constants Acme", "methods method_missing"]);
    check(
        "class Acme; def method_missing(name) = @values[name]; end",
        &["constants Acme", "methods method_missing", "traits answers_anything"],
    );
    check(
        &format!("module Acme; {forwards}; end"),
        &[
            "constants Acme",
            "methods method_missing",
            "open_modules Acme",
            "traits answers_anything",
        ],
    );
}

#[test]
fn lists_what_is_new_in_a_namespace_of_rubys() {
    check("module Net; class Acme; class Error; end; end; end", &["constants Net::Acme"]);
}

#[test]
fn reads_files_as_they_are_saved() {
    let expected = ["constants Acme", "methods café"];
    check("\u{feff}class Acme\r\n\tdef café; end\r\nend", &expected);
    check("class Acme\n  def café; end\n  def (\n", &expected);
}

#[test]
fn reads_extensions_engines_and_gemspecs_but_not_templates() {
    let table = table_of(&[
        (
            "acme/acme.gemspec",
            "Gem::Specification.new do |s|
               s.add_runtime_dependency(%q<rack>.freeze, ['>= 2'])
               s.add_development_dependency 'rake'
               s.add_dependency 'rake'
             end",
        ),
        ("acme/app/helpers/acme_helper.rb", "module AcmeHelper; def logo; end; end"),
        ("acme/lib/generators/acme/templates/user.rb", "class User; def name; end; end"),
        (
            "acme/ext/acme.c",
            r#"mAcme = rb_define_module("Acme");
               rb_define_method(mAcme,
                                "fast?", fast, 0);
               rb_define_method(rb_cString, "faster", faster, 0);"#,
        ),
    ]);
    assert_eq!(
        written(&table, "gems.txt"),
        "[acme]\nconstants Acme AcmeHelper\ndependencies rack\nmethods fast?\n\
         patches:ActionView logo\npatches:String faster\n"
    );
}

#[test]
fn a_plugin_patches_the_gem_that_it_builds_on() {
    let table = table_of(&[
        ("acme/lib/acme.rb", "module Acme; class Job; end; module Tools; def tool; end; end; end"),
        ("acme/lib/acme/job/base.rb", ""),
        ("acme/lib/acme/job/retry.rb", ""),
        ("acme-cron/x.gemspec", "spec.add_dependency 'acme'"),
        (
            "acme-cron/lib/acme/job/cron.rb",
            "class Acme::Job; def cron; end; end; Array.include Acme::Tools",
        ),
    ]);
    let gems = written(&table, "gems.txt");
    assert!(gems.ends_with("patches:Acme cron\npatches:Array tool\n"), "{gems}");
    assert_eq!(
        written(&table, "features.txt"),
        "acme acme\nacme/job acme\nacme/job/cron acme-cron\n"
    );
}

#[test]
fn a_plugin_adds_to_what_another_gem_mixes_in() {
    let table = table_of(&[
        (
            "acme/lib/acme.rb",
            "module Acme; module Parts; end; end; Array.include Acme::Parts.const_get(part)",
        ),
        ("acme-lock/x.gemspec", "spec.add_dependency 'acme'"),
        ("acme-lock/lib/acme/parts/lock.rb", "module Acme::Parts::Lock; def lock; end; end"),
    ]);
    assert!(written(&table, "gems.txt").ends_with("dependencies acme\npatches:Array lock\n"));
}

#[test]
fn adding_keeps_the_names_of_older_releases() {
    let release = |code| table_of(&[("acme/lib/acme.rb", code)]);
    let mut table = release("class Acme; def old; end; end");
    let newer = release("class Acme; def new; end; end");
    assert_eq!(table.lacks(&newer), ["acme methods new"]);
    table.add(newer);
    assert_eq!(written(&table, "gems.txt"), "[acme]\nconstants Acme\nmethods new old\n");
}

#[test]
fn the_committed_table_is_as_the_generator_writes_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ruby-gems/data");
    let (table, copy) = (Table::read(&folder).unwrap(), TempDir::new().unwrap());
    table.write(copy.path()).unwrap();
    for file in ["gems.txt", "features.txt"] {
        let [committed, rewritten] =
            [&folder, copy.path()].map(|it| fs::read_to_string(it.join(file)).unwrap());
        assert!(committed.lines().eq(rewritten.lines()), "{file} was edited, or is not sorted");
    }
}

#[test]
fn bad_input_is_refused() {
    let folder = sources(&[("acme/README.md", "")]);
    assert!(matches!(generate(folder.path()), Err(Error::NoGems(_))));
    assert!(matches!(generate(&folder.path().join("absent")), Err(Error::Io { .. })));
    fs::write(folder.path().join("gems.txt"), "# Heading.\nmethods of_no_gem\n").unwrap();
    assert!(matches!(Table::read(folder.path()), Err(Error::Malformed { line: 2, .. })));
}
