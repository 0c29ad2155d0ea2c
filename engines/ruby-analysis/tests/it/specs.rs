//! Runs the Markdown files in `tests/specs`.

use std::path::Path;
use std::{env, fs};

use rigor_ruby_analysis::{Analysis, Diagnostic, FileView, Rule, Source};

use crate::markdown::{self, Case, File, Mark};

#[test]
fn every_case_holds() {
    let wanted = env::var("SPEC").unwrap_or_default();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/specs");
    let mut names: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".md") && name != "README.md" && name.contains(&wanted))
        .collect();
    names.sort();
    assert!(!names.is_empty(), "no spec has `{wanted}` in its name");
    let failures: Vec<_> = names
        .iter()
        .flat_map(|name| failures(name, &fs::read_to_string(folder.join(name)).unwrap()))
        .collect();
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn each_kind_of_mistake_is_listed_with_its_place() {
    let spec = r#"# Wrong
```ruby
1 #=> 2
2 #! dump.type
dump_type(3) #! dump.type "4"
```
# Right
```ruby
dump_type(3) #! dump.type "3" #=> 3
```
"#;
    let found = failures("a.md", spec);
    let expected = [
        "a.md:3: Wrong: expected the type 2, found 1",
        "a.md:4: Wrong: expected dump.type",
        "a.md:5: Wrong: expected dump.type \"4\"",
        "a.md:5: Wrong: unexpected dump.type",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn a_spec_that_would_test_nothing_fails() {
    for (spec, failure) in [
        ("# Only prose\n", "a.md:1: the file has no case"),
        ("# A\n```rbuy\n1\n```\n", "a.md:2: `rbuy` is not a kind of block"),
        ("# A\n```ruby\n1\n", "a.md:2: the block is never closed"),
        ("# A\n```settings\ngem: rack\n```\n", "a.md:3: `gem: rack` is not a setting"),
        ("# A\n```ruby\n1 #! a b\n```\n", "a.md:3: `#! a b` is not a mark"),
    ] {
        assert_eq!(failures("a.md", spec), [failure]);
    }
}

fn failures(name: &str, spec: &str) -> Vec<String> {
    match markdown::cases(spec) {
        Ok(cases) => cases.iter().flat_map(|case| run(name, case)).collect(),
        Err((line, reason)) => vec![format!("{name}:{line}: {reason}")],
    }
}

fn run(name: &str, case: &Case) -> Vec<String> {
    let source =
        |file: &File| Source { path: file.path.clone(), bytes: file.text.as_bytes().into() };
    let analysis = Analysis::new(case.files.iter().map(source).collect(), &case.settings, &());
    let analysis = analysis.unwrap();
    let mut failures = Vec::new();
    for file in &case.files {
        for (line, mistake) in mistakes(file, analysis.file(&file.path)) {
            failures.push(format!("{name}:{}: {}: {mistake}", file.fence + line, case.heading));
        }
    }
    failures
}

/// Where the marks and the analysis disagree, by the line in the file.
fn mistakes(file: &File, view: Option<FileView<'_>>) -> Vec<(u32, String)> {
    let mut unclaimed = view.map(FileView::diagnostics).unwrap_or_default();
    let types = view.map(FileView::line_types).unwrap_or_default();
    let mut mistakes = Vec::new();
    for (line, mark) in &file.marks {
        match mark {
            Mark::Type(expected) => {
                let found = types.iter().find(|(at, _)| at == line).map_or("none", |(_, ty)| ty);
                if found != expected {
                    mistakes.push((*line, format!("expected the type {expected}, found {found}")));
                }
            }
            Mark::Diagnostic { rule, text } => {
                let claimed = unclaimed.iter().position(|found| {
                    found.line == *line && rule_of(found) == rule && wording(found).contains(text)
                });
                match claimed {
                    Some(position) => _ = unclaimed.remove(position),
                    None => mistakes.push((*line, format!("expected {rule} \"{text}\""))),
                }
            }
        }
    }
    for found in unclaimed {
        mistakes.push((found.line, format!("unexpected {}: {}", rule_of(&found), wording(&found))));
    }
    mistakes.sort();
    mistakes
}

fn rule_of(diagnostic: &Diagnostic) -> &'static str {
    diagnostic.rule.map_or("syntax", Rule::id)
}

fn wording(diagnostic: &Diagnostic) -> String {
    match &diagnostic.suggestion {
        Some(suggestion) => format!("{} [{suggestion}]", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}
