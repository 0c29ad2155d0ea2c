//! Where one locked gem is installed, and which files it has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use rigor_core::Root;

use super::gemfile::gemspecs;
use super::homes::children;
use super::lock::{Locked, Origin};
use super::manifest::{is_of, text};
use crate::files::{Found, Kind, Trail, Walker};

/// How many characters of a revision Bundler puts in the name of a checkout.
const REVISION_CHARACTERS: usize = 12;

/// All that some gem homes hold.
pub(super) struct Stock<'a> {
    bounds: &'a Root,
    /// The first home that has each `name-version` or `name-version-platform`.
    releases: BTreeMap<String, &'a Path>,
    checkouts: Vec<PathBuf>,
}

/// The files of an installed gem.
pub(super) struct Contents {
    pub(super) load_paths: Vec<PathBuf>,
    pub(super) files: Vec<PathBuf>,
    pub(super) is_native: bool,
}

impl<'a> Stock<'a> {
    pub(super) fn of(homes: &'a [PathBuf], bounds: &'a Root, trail: &mut Trail) -> Self {
        let mut stock = Self { bounds, releases: BTreeMap::new(), checkouts: Vec::new() };
        for home in homes {
            for entry in
                ["gems", "specifications"].map(|it| children(&home.join(it), trail)).concat()
            {
                let name = entry.file_name().unwrap_or_default().to_string_lossy();
                stock.releases.entry(name.trim_end_matches(".gemspec").into()).or_insert(home);
            }
            stock.checkouts.extend(children(&home.join("bundler/gems"), trail));
        }
        stock
    }

    /// `folder` is that of the lock file.
    pub(super) fn contents(
        &self,
        gem: &Locked,
        folder: &Path,
        trail: &mut Trail,
    ) -> Option<Contents> {
        match &gem.origin {
            Origin::Registry => self.release(gem),
            Origin::Git { revision } => {
                let ending = format!("-{}", revision.get(..REVISION_CHARACTERS)?);
                let checkout =
                    self.checkouts.iter().find(|it| it.to_string_lossy().ends_with(&ending))?;
                self.source_tree(gem, checkout, &mut Trail::default())
            }
            // Unlike the others, such a gem may be edited.
            Origin::Folder(path) => {
                let contents = self.source_tree(gem, &folder.join(path), trail)?;
                contents.files.iter().for_each(|file| trail.file(file));
                Some(contents)
            }
        }
    }

    /// The locked build, else any other of that version. Bundler installs the one that suits the
    /// machine, which the lock file need not list.
    fn release(&self, gem: &Locked) -> Option<Contents> {
        let plain = format!("{}-{}", gem.name, gem.version.split('-').next()?);
        let builds = self.releases.range(plain.clone()..).take_while(|(release, _)| {
            release.strip_prefix(&plain).is_some_and(|it| it.is_empty() || it.starts_with('-'))
        });
        let locked = self.releases.get_key_value(&format!("{}-{}", gem.name, gem.version));
        locked.into_iter().chain(builds).find_map(|(release, home)| {
            let contents = self.build(release, home)?;
            Some(Contents { is_native: contents.is_native || *release != plain, ..contents })
        })
    }

    fn build(&self, release: &str, home: &Path) -> Option<Contents> {
        let trail = &mut Trail::default();
        let bounds = self.bounds_of(home);
        let spec = home.join(format!("specifications/{release}.gemspec"));
        let spec = text(&spec, &bounds, trail).unwrap_or_default();
        // The first stub is `name version platform paths`, and a second lists the extensions.
        let mut stubs = spec.lines().filter_map(|line| line.strip_prefix("# stub: "));
        let stub: Vec<_> = stubs.next().unwrap_or_default().splitn(4, ' ').collect();
        let (platform, paths) = (stub.get(2).unwrap_or(&"ruby"), stub.get(3).unwrap_or(&"lib"));
        let mut contents =
            tree(&home.join("gems").join(release), paths.split('\0'), &bounds, trail);
        contents.is_native |= *platform != "ruby" || stubs.next().is_some();
        if contents.files.is_empty() {
            self.add_vendored(home, &spec, &mut contents);
        }
        (!contents.files.is_empty()).then_some(contents)
    }

    /// Debian keeps the files of some gems apart from their homes, all in one folder.
    fn add_vendored(&self, home: &Path, spec: &str, contents: &mut Contents) {
        let prefix = home.ancestors().find(|it| it.ends_with("usr"));
        let Some(folder) = prefix.map(|prefix| prefix.join("lib/ruby/vendor_ruby")) else { return };
        let listed = spec
            .split('"')
            .filter_map(|it| it.strip_prefix("lib/"))
            .filter(|it| it.ends_with(".rb"));
        let (files, bounds) = (listed.map(|file| folder.join(file)), self.bounds_of(home));
        contents.files.extend(files.filter(|file| file.is_file() && bounds.contains(file)));
        contents.load_paths.push(folder);
    }

    /// A repository may hold several gems, each in a folder of its own.
    fn source_tree(&self, gem: &Locked, top: &Path, trail: &mut Trail) -> Option<Contents> {
        let mut folders = [top.to_owned()].into_iter().chain(children(top, trail));
        let is_own = |spec: &PathBuf| is_of(spec, &gem.name);
        let folder = folders.find(|folder| gemspecs(folder).iter().any(is_own));
        // A lock file can name any folder. Only the gem's own gemspec shows that it is a gem.
        let bounds = folder.as_ref().map_or_else(|| self.bounds.clone(), |it| self.bounds_of(it));
        let folder = crate::files::real(folder.as_deref().unwrap_or(top));
        let contents = tree(&folder, ["lib"].into_iter(), &bounds, trail);
        (!contents.files.is_empty()).then_some(contents)
    }

    /// Gems are read wherever they are installed. What lies within the bounds came with the
    /// project, and may no more lead out of them than the rest of it.
    fn bounds_of(&self, installed: &Path) -> Root {
        if self.bounds.contains(installed) { self.bounds.clone() } else { Root::default() }
    }
}

fn tree<'p>(
    folder: &Path,
    paths: impl Iterator<Item = &'p str>,
    bounds: &Root,
    trail: &mut Trail,
) -> Contents {
    let load_paths: Vec<_> = paths.map(|path| folder.join(path)).collect();
    // An engine has its models and controllers in `app`.
    let code = [&load_paths[..], &[folder.join("app")]].concat();
    let walker = Walker::new(GlobSet::empty(), false, bounds);
    let ruby = walker.search(&code, Kind::Library, trail);
    let signatures = walker.search(&[folder.join("sig")], Kind::Signature, trail);
    // By RBS's convention, what lies under `_name` is not for a gem's users.
    let is_public = |file: &Found| {
        let folders = file.path.parent().and_then(|it| it.strip_prefix(folder).ok());
        !folders.into_iter().flatten().any(|name| name.as_encoded_bytes().starts_with(b"_"))
    };
    let files = ruby.into_iter().chain(signatures.into_iter().filter(is_public));
    Contents {
        files: files.map(|file| file.path).collect(),
        is_native: folder.join("ext").is_dir(),
        load_paths,
    }
}
