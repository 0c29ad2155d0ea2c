use rigor_ruby_signatures::{Arity, Builtins, Class, Libraries, RubyVersion, Side, Visibility};

use crate::{every_version, inherited, own, ruby};

#[test]
fn versions_are_read_as_version_managers_write_them() {
    for text in ["3.3", "3.3.6", "ruby-3.3.6", " 3.3.0-preview1\r\n", "3.3-dev"] {
        assert_eq!(text.parse(), Ok(RubyVersion::V3_3), "{text}");
    }
    for text in ["", "3", "3.30", "2.7.8", "jruby-9.4"] {
        let error = text.parse::<RubyVersion>().unwrap_err().to_string();
        assert!(error.ends_with("3.1, 3.2, 3.3, 3.4, 4.0"), "{error}");
    }
    for version in RubyVersion::ALL {
        let (major, minor) = version.numbers();
        assert_eq!(version.to_string(), format!("{major}.{minor}"));
    }
}

#[test]
fn methods_come_and_go_with_the_version() {
    for (path, with, without) in [
        ("File.exists?", "3.1", "3.2"),
        ("Data.define", "3.2", "3.1"),
        ("Set#add", "3.2", "3.1"),
        ("Range#overlap?", "3.3", "3.2"),
        ("Array#fetch_values", "3.4", "3.3"),
        ("Pathname#basename", "4.0", "3.4"),
    ] {
        assert!(own(&ruby(with, &[]), path).is_some(), "{path} in {with}");
        assert!(own(&ruby(without, &[]), path).is_none(), "{path} in {without}");
    }
}

#[test]
fn a_require_brings_its_library_and_those_it_loads() {
    for (feature, path) in [
        ("json", "Hash#to_json"),
        ("time.rb", "Date.parse"),
        ("net/http", "URI.parse"),
        ("net/http", "OpenSSL::SSL::SSLContext#set_params"),
        ("digest", "Digest::SHA256.hexdigest"),
        ("digest/sha2", "Digest::SHA256.hexdigest"),
        ("bigdecimal/util", "String#to_d"),
        ("minitest/autorun", "Minitest::Test#assert_equal"),
        ("minitest/autorun", "Object#describe"),
        ("io/console.so", "IO#winsize"),
        ("tempfile", "Tempfile#write"),
        ("yaml", "Object#to_yaml"),
        ("debug", "Binding#break"),
        ("rake/testtask", "String#ext"),
    ] {
        for version in RubyVersion::ALL.iter().map(RubyVersion::to_string) {
            assert!(inherited(&ruby(&version, &[feature]), path).is_some(), "{path} in {version}");
            assert!(inherited(&ruby(&version, &[]), path).is_none(), "{path} in {version}");
        }
    }
}

#[test]
fn only_features_of_ruby_can_be_required() {
    let mut libraries = Libraries::core();
    for feature in ["rails", "", "(core)", "JSON", "json/"] {
        assert!(!libraries.require(feature), "{feature}");
    }
    assert_eq!(libraries, Libraries::core());
    for feature in ["thread", "English", "bundler/setup", "rubygems/package"] {
        assert!(libraries.require(feature), "{feature}");
    }
}

#[test]
fn methods_have_visibility_and_arity() {
    let ruby = ruby("4.0", &[]);
    let method = |path| own(&ruby, path).unwrap();
    assert_eq!(method("Kernel#puts").visibility(), Visibility::Private);
    assert_eq!(method("Kernel.puts").visibility(), Visibility::Public);
    assert_eq!(method("Kernel#gem").visibility(), Visibility::Private);
    assert!(method("Integer.new").is_undefined());
    assert!(method("Complex#positive?").is_undefined());
    for (path, required, most) in [
        ("String#tr", 2, Some(2)),
        ("Array#push", 0, None),
        ("Array#pack", 1, Some(2)),
        ("Process::Sys.setruid", 0, None),
    ] {
        assert_eq!(method(path).arity(), Arity { required, most }, "{path}");
    }
}

#[test]
fn main_has_methods_of_its_own() {
    let plain = ruby("3.1", &[]);
    for name in ["include", "using", "private", "define_method"] {
        assert_eq!(plain.main_method(name).unwrap().visibility(), Visibility::Private);
    }
    assert!(plain.main_method("task").is_none());
    assert!(ruby("3.1", &["rake"]).main_method("task").is_some());
}

#[test]
fn mixins_are_in_lookup_order() {
    let ruby = ruby("4.0", &["pp", "securerandom"]);
    let class = |name| ruby.class(name).unwrap();
    let includes: Vec<_> = ruby.includes(class("Object")).map(Class::name).collect();
    assert_eq!(includes, ["PP::ObjectMixin", "Kernel"]);
    assert!(ruby.prepends(class("KeyError")).eq([class("DidYouMean::Correctable")]));
    assert!(ruby.extends(class("SecureRandom")).eq([class("Random::Formatter")]));
}

#[test]
fn constants_name_a_module_or_hold_a_value() {
    let top = |ruby: &Builtins, name| ruby.constant(ruby.class("Object").unwrap(), name).unwrap();
    let plain = ruby("3.3", &["yaml"]);
    assert_eq!(top(&plain, "Mutex").module().unwrap().name(), "Thread::Mutex");
    assert_eq!(top(&plain, "YAML").module().unwrap().name(), "Psych");
    assert_eq!(top(&plain, "ENV").value_class().unwrap().name(), "ENVClass");
    assert_eq!(top(&plain, "ARGV").value_class().unwrap().name(), "Array");

    let extended = top(&ruby("3.3", &["optparse"]), "ARGV");
    assert_eq!((extended.value_class(), extended.ty()), (None, None));
}

#[test]
fn gaps_in_reflection_are_marked() {
    for ruby in every_version(Libraries::all) {
        let class = |name| ruby.class(name).unwrap();
        for name in ["OpenStruct", "Delegator", "CGI", "Etc::Passwd"] {
            assert!(ruby.is_incomplete(class(name), Side::Instance), "{name}");
        }
        for name in ["Errno", "Process", "File::Constants", "Socket", "Digest", "Gem"] {
            assert!(ruby.has_hidden_constants(class(name)), "{name}");
        }
        for name in ["BasicObject", "Object", "Kernel", "Module", "Class", "String", "Exception"] {
            assert!(!ruby.is_incomplete(class(name), Side::Instance), "{name}");
            assert!(!ruby.is_incomplete(class(name), Side::Singleton), "{name}");
            assert!(!ruby.has_hidden_constants(class(name)), "{name}");
        }
    }
}

#[test]
fn what_a_hook_does_to_its_host_is_listed() {
    for ruby in every_version(Libraries::all) {
        for path in [
            "Singleton::<Included>.instance",
            "Mutex_m::<Included>#synchronize",
            "Mutex_m::<Extended>.synchronize",
            "Minitest::Spec::DSL::<Extended>#expect",
        ] {
            assert_eq!(inherited(&ruby, path).unwrap().visibility(), Visibility::Public, "{path}");
        }
        let new = own(&ruby, "Singleton::<Included>.new").unwrap();
        assert_eq!(new.visibility(), Visibility::Private);
        for name in ["Comparable::<Included>", "MonitorMixin::<Extended>", "Singleton::<Extended>"]
        {
            assert_eq!(ruby.class(name), None);
        }
    }
}

#[test]
fn an_open_struct_overrides_methods_per_instance() {
    for ruby in every_version(Libraries::all) {
        let overrides = |name| ruby.overrides_per_instance(ruby.class(name).unwrap());
        assert!(overrides("OpenStruct") && !overrides("Struct"));
    }
}

#[test]
fn listing_and_searching_agree() {
    for ruby in every_version(Libraries::core).chain(every_version(Libraries::all)) {
        assert!(ruby.method_names().is_sorted_by(|a, b| a < b));
        for class in ruby.classes() {
            assert_eq!(ruby.class(class.name()), Some(class));
            for ancestor in
                ruby.includes(class).chain(ruby.prepends(class)).chain(ruby.extends(class))
            {
                assert_eq!(ruby.class(ancestor.name()), Some(ancestor), "in {class:?}");
            }
            for constant in ruby.constants(class) {
                assert_eq!(ruby.constant(class, constant.name()), Some(constant));
            }
            for side in [Side::Instance, Side::Singleton] {
                for method in ruby.methods(class, side) {
                    assert_eq!(ruby.method(class, side, method.name()), Some(method));
                    assert!(method.is_undefined() || ruby.defines_method_named(method.name()));
                }
            }
        }
    }
    assert!(!ruby("4.0", &[]).defines_method_named("to_json"));
}
