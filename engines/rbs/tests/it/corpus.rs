use std::fs;
use std::path::{Path, PathBuf};

use rigor_rbs::{DeclarationKind, MemberKind, Overload, parse_file, parse_method_type};

/// `.ci/checks/rbs-reader` runs this, and gives the printed method types to the `rbs` gem.
#[test]
#[ignore = "needs a folder of RBS files in RIGOR_RBS_CORPUS"]
fn reads_and_reprints_every_file() {
    let folder = std::env::var_os("RIGOR_RBS_CORPUS").expect("RIGOR_RBS_CORPUS names a folder");
    let paths = rbs_files(Path::new(&folder));
    assert!(!paths.is_empty(), "no RBS files in {folder:?}");
    for path in paths {
        let name = path.display();
        let file = parse_file(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{name}, byte {}: {error}", error.offset));
        println!("file\t{name}");
        for overload in file.declarations.iter().flat_map(|it| overloads(&it.kind)) {
            let printed = overload.to_string();
            let reprinted = parse_method_type(&printed).map(|again| again.to_string());
            assert_eq!(reprinted.as_ref(), Ok(&printed), "{name}");
            println!("overload\t{printed}");
        }
    }
}

fn rbs_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        entries.flat_map(|entry| rbs_files(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "rbs") {
        vec![path.to_owned()]
    } else {
        Vec::new()
    }
}

fn overloads(declaration: &DeclarationKind) -> Vec<&Overload> {
    let (DeclarationKind::Class { members, .. }
    | DeclarationKind::Module { members, .. }
    | DeclarationKind::Interface { members, .. }) = declaration
    else {
        return Vec::new();
    };
    (members.iter())
        .flat_map(|member| match &member.kind {
            MemberKind::Method(method) => method.overloads.iter().collect(),
            MemberKind::Declaration(inner) => overloads(&inner.kind),
            _ => Vec::new(),
        })
        .collect()
}
