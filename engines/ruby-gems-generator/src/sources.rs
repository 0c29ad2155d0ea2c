//! Finding and reading the files of gems.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rigor_ruby_syntax::{SourceFile, parse};
use walkdir::WalkDir;

use crate::survey::{Names, Survey, Surveys};
use crate::{Error, extension, gemspec, ruby};

/// The folders that have code which is not on the load path.
const OTHER_FOLDERS: [&str; 3] = ["app", "config/initializers", "ext"];

/// Surveys each `folder/GEM`.
pub(crate) fn survey_all(folder: &Path) -> Result<Surveys, Error> {
    let surveys = folders_in(folder)?.into_par_iter().map(|gem| {
        let mut survey = Survey::default();
        for release in folders_in(&gem)? {
            read_release(&release, &mut survey)?;
        }
        Ok((gem.file_name().unwrap_or_default().to_string_lossy().into_owned(), survey))
    });
    let mut surveys = surveys.collect::<Result<Surveys, Error>>()?;
    // To list a gem whose code is missing would be to say that it defines nothing.
    surveys.retain(|_, it| !it.features.is_empty() || !it.dependencies.is_empty());
    if surveys.is_empty() { Err(Error::NoGems(folder.to_owned())) } else { Ok(surveys) }
}

fn read_release(release: &Path, survey: &mut Survey) -> Result<(), Error> {
    let mut load_path = Names::from(["lib".to_owned()]);
    for path in entries(release)?.iter().filter(|it| extension_of(it) == "gemspec") {
        let gemspec = read_ruby(path)?;
        survey.dependencies.extend(gemspec::dependencies(&gemspec));
        load_path.extend(gemspec::require_paths(&gemspec));
    }

    let (mut files, mut extensions) = (Vec::new(), Vec::new());
    for folder in load_path.iter().map(String::as_str).chain(OTHER_FOLDERS) {
        let root = release.join(folder);
        for path in files_under(&root)? {
            let relative = path.strip_prefix(&root).unwrap_or(&path);
            let kind = extension_of(&path);
            if load_path.contains(folder) && matches!(kind, "rb" | "so") {
                survey.features.insert(feature(relative));
            }
            match kind {
                // The Ruby beside an extension builds it, and is never loaded.
                "rb" | "rake" if folder != "ext" => {
                    let is_helper = folder == "app" && relative.starts_with("helpers");
                    files.push(ruby::File { source: read_ruby(&path)?, is_helper });
                }
                "c" | "cc" | "cpp" | "h" | "rs" => {
                    extensions.push(String::from_utf8_lossy(&read(&path)?).into_owned());
                }
                "so" => extension::survey_compiled(&read(&path)?, survey),
                _ => {}
            }
        }
    }
    ruby::survey(&files, survey);
    extension::survey(&extensions, survey);
    Ok(())
}

fn feature(relative: &Path) -> String {
    let bare = relative.with_extension("");
    bare.iter().map(|it| it.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The files below `root`, but for a generator's templates, which are not the gem's own code.
fn files_under(root: &Path) -> Result<Vec<PathBuf>, Error> {
    if !root.is_dir() {
        return Ok(Vec::new());
    }
    let is_template = |path: &Path| {
        let mut folders = path.strip_prefix(root).unwrap_or(path).iter();
        folders.any(|it| it == "generators" || it == "install")
            && folders.any(|it| it == "templates")
    };
    let walk = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| !is_template(it.path()));
    let mut paths = walk.map(|it| Ok(it?.into_path())).collect::<Result<Vec<_>, Error>>()?;
    // A link to Ruby code that leads nowhere stays, so that reading it fails.
    paths.retain(|it| it.is_file() || extension_of(it) == "rb" && !it.is_dir());
    Ok(paths)
}

fn folders_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_hidden =
        |it: &Path| it.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.'));
    Ok(entries(folder)?.into_iter().filter(|it| it.is_dir() && !is_hidden(it)).collect())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    paths.map_err(Error::at(folder))
}

fn extension_of(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(Error::at(path))
}

fn read_ruby(path: &Path) -> Result<SourceFile, Error> {
    Ok(parse(read(path)?.into(), (3, 4)))
}
