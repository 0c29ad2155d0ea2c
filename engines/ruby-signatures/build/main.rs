//! Joins the reflected table with our signatures, and writes both as static data.

mod emit;
mod error;
mod join;
#[path = "../src/layout.rs"]
mod layout;
mod rails;
mod signatures;
mod sources;
mod table;
mod types;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use error::Result;
use layout::mask;
use signatures::Signatures;
use table::Table;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=table");
    println!("cargo::rerun-if-changed=rbs");
    println!("cargo::rerun-if-changed=rbs-rails");

    let (mut table, mut signatures) = (Table::default(), Signatures::default());
    let mut problems = Vec::new();
    for (tables, folder, versions) in [
        (&["table/core.txt", "table/libraries.txt"][..], "rbs", mask::RUBY),
        (&["table/rails.txt"], "rbs-rails", mask::RAILS),
    ] {
        for path in tables {
            table.read(&fs::read_to_string(path)?)?;
        }
        let methods = signatures.collect(parse_folder(Path::new(folder))?, &table, &mut problems);
        join::attach(&methods, &signatures, versions, &mut table, &mut problems);
    }
    rails::settle(&mut table);

    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for (name, bytes) in emit::files(&table, &signatures) {
        fs::write(folder.join(name), bytes)?;
    }
    // A unit test fails on these, so that a slip in one signature does not stop the build.
    Ok(fs::write(folder.join("problems"), problems.join("\n"))?)
}

fn parse_folder(folder: &Path) -> Result<Vec<rigor_rbs::File>> {
    let parse = |path: PathBuf| {
        let file = rigor_rbs::parse_file(&fs::read_to_string(&path)?);
        Ok(file.map_err(|error| format!("{}: {error}", path.display()))?)
    };
    rbs_files(folder)?.into_iter().map(parse).collect()
}

fn rbs_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(rbs_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rbs") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
