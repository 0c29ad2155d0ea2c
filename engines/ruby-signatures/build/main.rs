//! Joins the reflected table with our signatures, and writes both as static data.

mod emit;
mod join;
#[path = "../src/layout.rs"]
mod layout;
mod signatures;
mod table;
mod types;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use signatures::Signatures;
use table::Table;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=table");
    println!("cargo::rerun-if-changed=rbs");
    println!("cargo::rerun-if-changed=rbs-rails");

    let mut table = Table::parse(&[
        fs::read_to_string("table/core.txt")?,
        fs::read_to_string("table/libraries.txt")?,
        fs::read_to_string("table/rails.txt")?,
    ])?;
    let mut files = Vec::new();
    for path in [rbs_files(Path::new("rbs"))?, rbs_files(Path::new("rbs-rails"))?].concat() {
        let file = rigor_rbs::parse_file(&fs::read_to_string(&path)?);
        files.push(file.map_err(|error| format!("{}: {error}", path.display()))?);
    }
    let mut problems = Vec::new();
    let signatures = Signatures::collect(files, &table, &mut problems);
    join::attach(&signatures, &mut table, &mut problems);

    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    for (name, bytes) in emit::files(&table, &signatures) {
        fs::write(folder.join(name), bytes)?;
    }
    // A unit test fails on these, so that a slip in one signature does not stop the build.
    Ok(fs::write(folder.join("problems"), problems.join("\n"))?)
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
