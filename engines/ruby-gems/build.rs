//! Compresses each gem's section of `gems.txt`, and writes the files that `src/packed.rs` includes.

#[path = "src/fingerprint.rs"]
mod fingerprint;

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use fingerprint::fingerprint;
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data/gems.txt");

    let text = fs::read_to_string("data/gems.txt")?;
    let (mut rows, mut names) = (String::new(), String::new());
    let (mut sections, mut fingerprints) = (Vec::new(), Vec::new());
    for record in text.split("\n[").skip(1) {
        let (name, section) = record.split_once(']').ok_or("a heading of gems.txt has no `]`")?;
        let words: BTreeSet<_> = section.split_ascii_whitespace().map(fingerprint).collect();
        let deflated = compress_to_vec(section.as_bytes(), CompressionLevel::DefaultLevel as u8);
        writeln!(
            rows,
            "Row {{ name: {:?}, section: {:?}, fingerprints: {:?} }},",
            names.len()..names.len() + name.len(),
            sections.len()..sections.len() + deflated.len(),
            fingerprints.len()..fingerprints.len() + words.len(),
        )?;
        names.push_str(name);
        sections.extend(deflated);
        fingerprints.extend(words);
    }

    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    fs::write(folder.join("rows.rs"), format!("[\n{rows}]\n"))?;
    fs::write(folder.join("names"), names)?;
    fs::write(folder.join("sections"), sections)?;
    Ok(fs::write(folder.join("fingerprints"), fingerprints.as_flattened())?)
}
