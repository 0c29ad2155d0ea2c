//! A call parses to the same value as its command line, or is refused by name.

use std::sync::LazyLock;

use rigor_core::App;
use serde_json::{Value, json};

static APP: LazyLock<App> = LazyLock::new(App::new::<crate::grammar::Cli>);

#[track_caller]
fn same(arguments: Value, line: &str) -> String {
    let verb = line.split(' ').next().unwrap();
    crate::same(&APP, &format!("t_{verb}"), arguments, &format!("t {line}"))
}

#[track_caller]
fn refused(verb: &str, arguments: Value, message: &str) {
    crate::refused(&APP, &format!("t_{verb}"), arguments, message);
}

#[test]
fn flags() {
    same(json!({}), "flags");
    same(json!({"all": true, "quiet": true}), "flags --all-of-them -q");
    same(json!({"all": false, "cache": true, "verbose": 0}), "flags");
    same(json!({"verbose": 3}), "flags -vvv");
    assert!(same(json!({"cache": false}), "flags --no-cache").contains("cache: false"));
    assert!(same(json!({"strict": false}), "flags --strict false").contains("Some(false)"));
    same(json!({"kind": "a", "version": "1"}), "flags --type a --version 1");
    refused("flags", json!({"verbose": 256}), "`verbose`");
}

#[test]
fn optional_values() {
    assert!(same(json!({"depth": true}), "flags --depth").contains("Some(None)"));
    same(json!({"depth": 2}), "flags --depth 2");
    same(json!({"depth": false}), "flags");
    same(json!({"mode": "fast"}), "flags --mode");
    same(json!({"mode": "very-slow"}), "flags --mode=very-slow");
    refused("flags", json!({"depth": 300}), "maximum of 255");
}

#[test]
fn typed_values() {
    same(
        json!({"port": 1023, "offset": -4, "ratio": -0.5}),
        "values --port 1023 --offset -4 --ratio=-0.5",
    );
    same(json!({"size": "4k", "mark": "é", "jobs": 2}), "values --size 4k --mark é --jobs 2");
    same(json!({"offset": i64::MIN}), "values --offset -9223372036854775808");
    refused("values", json!({"port": 1024}), "`port`: 1024 is greater than the maximum of 1023");
    refused("values", json!({"port": 1.5}), "`port`");
    refused("values", json!({"jobs": 0}), "`jobs`");
    refused("values", json!({"offset": 1e30}), "`offset`");
    refused("values", json!({"size": "4"}), "`size`: write a size like 4k");
    refused("values", json!({"mode": "fsat"}), "the nearest is \"fast\"");
}

#[test]
fn awkward_text_stays_a_value() {
    for text in ["--yes", "--", "-rf", "--help", "", "=", "a,b", "a\nb", "a b", "null", "\0", "é"]
    {
        let shown = format!("{text:?}");
        let call = |tool, arguments| APP.call(tool, arguments).unwrap().structured.unwrap();
        let echoes = |tool, arguments, expected: String| {
            let echoed = call(tool, arguments);
            assert!(echoed.as_str().unwrap().contains(&expected), "{echoed} lacks {expected}");
        };
        echoes("t_values", json!({"name": text}), format!("name: Some({shown})"));
        echoes("t_lists", json!({"tag": ["x", text]}), format!("tag: [\"x\", {shown}]"));
        echoes("t_places", json!({"zone": text}), format!("zone: {shown}"));
        echoes("t_exec", json!({"words": [text, text]}), format!("words: [{shown}, {shown}]"));
    }
}

#[test]
fn lists() {
    same(json!({"tag": ["a", "b"], "only": ["c", "d"]}), "lists --tag a --tag b --only c,d");
    same(json!({"once": [1, 2]}), "lists --once=1,2");
    same(json!({"point": [1, -2, 3, 4]}), "lists --point 1 -2 --point 3 4");
    same(json!({"name": ["a", "b"], "file": "f"}), "lists f --name a b");
    same(json!({"with": [], "file": "f"}), "lists f --with");
    same(
        json!({"pass": ["-a", "--tag"], "tag": ["t"], "file": "f"}),
        "lists f --tag t --pass -a --tag",
    );
    same(json!({"run": ["rm", "-rf"], "file": "f"}), "lists --run rm -rf ; f");
    same(json!({"set": [["a", "1"], ["b", "2"]]}), "lists --set a 1 --set b 2");
}

#[test]
fn what_the_grammar_cannot_carry_is_refused_by_name() {
    refused("lists", json!({"only": ["a,b"]}), "`only` has an item that holds the separator");
    refused("lists", json!({"name": ["prod", "--yes"]}), "`name` cannot hold \"--yes\"");
    refused("lists", json!({"point": [1, 2, 3]}), "`point` takes its items in sets of 2");
    refused("lists", json!({"run": ["a", ";", "--tag"]}), "`run` cannot hold ;");
    refused("lists", json!({"set": [["a"]]}), "`set`");
    refused("copy", json!({"sources": ["a"], "target": "-b"}), "`target`");
    refused("exec", json!({"program": "--depth"}), "`program`");
    refused("wrap", json!({"word": "--loud"}), "`word`");
    refused("wrap", json!({"word": "--help"}), "`word`");
    refused("wrap", json!({"word": "--"}), "`word`");
}

#[test]
fn positionals() {
    same(json!({"nick": "n", "zone": "z", "rest": ["a", "b"], "age": -1}), "places -- z -1 n a b");
    same(json!({"zone": "z", "nick": "n"}), "places z 7 n");
    same(json!({"target": "c", "sources": ["a", "b"]}), "copy a b c");
    same(json!({"program": "p", "words": ["-x"], "depth": true}), "exec p --depth -- -x");
    same(json!({"words": ["x"]}), "exec -- x");
    same(json!({"word": "-z"}), "wrap -z");
    refused("places", json!({"zone": "z", "rest": ["a"]}), "`rest` needs `nick`");
    refused("places", json!({}), "`zone` is required");
    refused("copy", json!({"sources": [], "target": "c"}), "`sources`");
}

#[test]
fn conflicts_and_requirements_name_keys() {
    same(json!({"url": "u", "user": "me", "password": "p"}), "rules --from-url u --log-in me -p p");
    same(json!({"file": "f", "fancy": true, "plain": false}), "rules f --fancy");
    refused("rules", json!({}), "needs `url` or `file`");
    refused("rules", json!({"url": "u", "file": "f"}), "`url` cannot be used with `file`");
    refused("rules", json!({"file": "f", "user": "me"}), "needs `password`");
    let both = json!({"file": "f", "user": "me", "password": "p", "anonymous": true});
    refused("rules", both, "`user` cannot be used with `anonymous`");
    refused("rules", json!({"file": "f", "fancy": true, "plain": true}), "`fancy`");
}

#[test]
fn flattened_and_renamed_keys() {
    same(json!({"pageSize": 50, "text": "x", "line": 1}), "flat --page-size 50 --unsaved x 1");
    crate::same(&APP, "tee_flat", json!({"line": 1}), "t flat 1");
    refused("flat", json!({"pageSize": 51, "line": 1}), "maximum of 50");
    refused("flat", json!({"page_size": 1}), "the nearest is `pageSize`");
    refused("flat", json!({"wide": true}), "no key `wide`");
    refused("flat", json!({}), "`line` is required");
    assert!(!APP.run(["t", "flat", "--help"]).stdout.contains("unsaved"));
}

#[test]
fn the_environment_supplies_values_and_errors_do_not_quote_them() {
    assert!(same(json!({"pin": 1}), "secret --pin 1").contains("rigor-core"));
    same(json!({"pin": 1, "token": "mine"}), "secret --pin 1 --token mine");
    let error = APP.call("t_secret", json!({})).unwrap_err();
    assert!(error.message().contains("`pin`"), "{error}");
    assert!(!error.envelope().to_string().contains("rigor-core"));
}

#[test]
fn an_empty_string_is_omitted_unless_it_can_be_meant() {
    let echoed = APP.call("t_values", json!({"name": "", "size": "", "scale": "", "mark": ""}));
    let meant = APP.call("t_values", json!({"name": ""}));
    assert_eq!(echoed.unwrap(), meant.unwrap());
    same(json!({"tag": "", "only": "", "set": ""}), "lists");
    refused("values", json!({"name": "", "size": "4"}), "`size`: write a size like 4k");
}

#[test]
fn near_misses_are_accepted() {
    same(
        json!({"port": "3", "ratio": "1.5", "offset": 2.0}),
        "values --port 3 --ratio 1.5 --offset 2",
    );
    same(json!({"name": null, "path": "", "port": "", "mode": ""}), "values");
    same(json!({"name": 7, "mode": "quick"}), "values -n 7 --mode fast");
    same(json!({"all": "true"}), "flags --all-of-them");
    same(
        json!({"tag": "[\"a\", \"b\"]", "only": "c", "name": []}),
        "lists --tag a --tag b --only c",
    );
    same(json!({"tag": "[a-z]", "set": ["k", "v"]}), "lists --tag [a-z] --set k v");
    refused("values", json!({"name": ["a"]}), "`name`");
    refused("values", json!({"name": {"a": 1}}), "`name`");
}

#[test]
fn booleans_and_floats_are_taken_in_each_place_that_they_fit() {
    let app = rigor_core::App::new::<crate::grammar::Cli>();
    let flags = json!({"depth": "true", "verbose": "true", "all": "True"});
    crate::same(&app, "t_flags", flags, "t flags --depth -v --all-of-them");
    crate::same(&app, "t_flags", json!({"depth": "false", "verbose": "false"}), "t flags");
    crate::same(&app, "t_values", json!({"scale": 0.5}), "t values --scale 0.5");
    refused("values", json!({"name": 1.10}), "`name`");
}

#[test]
fn unknown_keys_name_the_nearest() {
    refused("values", json!({"prot": 1}), "no key `prot`; the nearest is `port`");
    refused("flags", json!({"no_cache": true}), "the nearest is `cache`");
    for key in ["debug", "format", "help", "confirm"] {
        refused("flags", json!({key: true}), &format!("no key `{key}`"));
    }
}
