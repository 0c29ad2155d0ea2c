//! Each relative link leads to a file, and each anchor to a heading.

use std::path::{Path, PathBuf};

use super::page::{Page, REPOSITORY, pages_under};

#[test]
fn links_lead_somewhere() {
    let top = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(PathBuf::from);
    let below = ["docs", "examples", "skills", ".ci"].into_iter().flat_map(pages_under);
    let mut broken = Vec::new();
    for page in top.into_iter().chain(below) {
        let links = Page::read(&page).links.into_iter();
        let lost = links.filter(|link| !link.contains("://") && !leads_somewhere(&page, link));
        broken.extend(lost.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
}

#[test]
fn a_missing_file_or_heading_is_found() {
    let leads = |link| leads_somewhere(Path::new("docs/README.md"), link);
    assert!(leads("../README.md#licence") && leads("#for-contributors") && leads("../examples"));
    assert!(!leads("../README.md#license") && !leads("#licence") && !leads("examples"));
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    Path::new(REPOSITORY).join(&target).exists()
        && (anchor.is_empty() || Page::read(target).headings.iter().any(|it| slug(it) == anchor))
}

/// The anchor that GitHub gives a heading.
fn slug(heading: &str) -> String {
    let kept = heading.chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
