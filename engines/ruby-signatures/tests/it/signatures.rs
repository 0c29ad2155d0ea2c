use rigor_ruby_signatures::rbs::{Type, parse_type};
use rigor_ruby_signatures::{Libraries, Side, global, interface, type_alias};

use crate::{every_version, inherited, own, ruby};

#[test]
fn an_alias_shares_its_signature() {
    let ruby = ruby("4.0", &[]);
    let [push, append, size] =
        ["Array#push", "Array#append", "Array#size"].map(|path| own(&ruby, path).unwrap());
    assert!(!push.overloads().is_empty());
    assert_eq!(push.overloads(), append.overloads());
    assert!(push.mutates() && append.mutates() && !size.mutates());
}

#[test]
fn a_module_function_serves_both_sides() {
    let ruby = ruby("4.0", &[]);
    for path in ["Math.sqrt", "Math#sqrt"] {
        let returns = &own(&ruby, path).unwrap().overloads()[0].function.returns;
        assert_eq!(*returns, parse_type("Float").unwrap(), "{path}");
    }
}

#[test]
fn a_signature_is_found_whichever_class_owns_the_method() {
    for ruby in every_version(Libraries::all) {
        for path in [
            "Array#freeze",
            "Hash#freeze",
            "File.open",
            "Random#rand",
            "Integer#zero?",
            "Range#to_set",
            "ENVClass#fetch",
        ] {
            assert!(!inherited(&ruby, path).unwrap().overloads().is_empty(), "{path}");
        }
    }
}

#[test]
fn generic_classes_pass_arguments_to_their_ancestors() {
    let ruby = ruby("4.0", &[]);
    let [hash, enumerable] = ["Hash", "Enumerable"].map(|name| ruby.class(name).unwrap());
    let variables = hash.type_params().iter().map(|param| Type::Variable(param.name.clone()));
    assert_eq!(hash.ancestor_args(enumerable).unwrap(), [Type::Tuple(variables.collect())]);
    assert_eq!(enumerable.ancestor_args(hash), None);
}

#[test]
fn aliases_interfaces_globals_and_constants_have_types() {
    assert_eq!(*type_alias("int").unwrap().1, parse_type("Integer | _ToInt").unwrap());
    assert!(type_alias("FileUtils::paths").is_some() && type_alias("paths").is_none());
    assert_eq!(interface("_ToStr").unwrap(), ["to_str"]);
    assert!(global("$0").is_some() && global("$nothing").is_none());

    let ruby = ruby("4.0", &[]);
    let epsilon = ruby.constant(ruby.class("Float").unwrap(), "EPSILON").unwrap();
    assert_eq!(*epsilon.ty().unwrap(), parse_type("Float").unwrap());
}

#[test]
fn every_returned_class_is_fully_qualified() {
    let versions: Vec<_> = every_version(Libraries::all).collect();
    for ruby in &versions {
        let methods = ruby.classes().flat_map(|class| {
            ruby.methods(class, Side::Instance).chain(ruby.methods(class, Side::Singleton))
        });
        for overload in methods.flat_map(|method| method.overloads()) {
            if let Type::Class(named) = &overload.function.returns {
                assert!(versions.iter().any(|ruby| ruby.class(&named.name).is_some()), "{named:?}");
            }
        }
    }
}
