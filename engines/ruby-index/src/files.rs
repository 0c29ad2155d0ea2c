//! The files of a project and of its gems, by ids that survive an edit.

use std::sync::Arc;

use rigor_ruby_syntax::{Body, BodyId};
use rustc_hash::FxHashSet;

use crate::file::RubyFile;
use crate::gems::{GemFile, InstalledGems};
use crate::ids::{BodyRef, FileId};

/// Clones share the files themselves.
#[derive(Clone)]
pub struct Files {
    gems: InstalledGems,
    /// By [`FileId`]. An id whose file is gone is not used again.
    own: Vec<Option<Arc<RubyFile>>>,
    /// The project's files by path. All that depends on an order follows this one.
    order: Vec<FileId>,
}

impl Files {
    /// A project that has no file yet.
    pub fn new(gems: InstalledGems) -> Self {
        Self { own: vec![None; 1 + gems.files().len()], order: Vec::new(), gems }
    }

    /// Adds the file, or puts it in the place of the one that has its path.
    pub fn write(&mut self, mut file: RubyFile) -> FileId {
        let id = match self.search(&file.path) {
            Ok(position) => {
                file.renumber_after(self.get(self.order[position]));
                self.order[position]
            }
            Err(position) => {
                self.order.insert(position, FileId(self.own.len() as u32));
                self.own.push(None);
                self.order[position]
            }
        };
        self.own[id.index()] = Some(Arc::new(file));
        id
    }

    /// Takes out the files at these paths, and says which those were.
    pub fn remove(&mut self, paths: &[String]) -> Vec<FileId> {
        let gone: FxHashSet<_> = paths.iter().filter_map(|path| self.find(path)).collect();
        gone.iter().for_each(|id| self.own[id.index()] = None);
        self.order.extract_if(.., |id| gone.contains(id)).collect()
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        Some(self.order[self.search(path).ok()?])
    }

    fn search(&self, path: &str) -> Result<usize, usize> {
        self.order.binary_search_by(|&id| self.get(id).path.as_str().cmp(path))
    }

    /// One of the project's files, or a gem's, which is then parsed.
    #[inline]
    pub fn get(&self, id: FileId) -> &RubyFile {
        self.own(id).unwrap_or_else(|| self.gems.files()[id.index() - 1].whole())
    }

    /// `None` unless it is one of the project's files.
    #[inline]
    pub fn own(&self, id: FileId) -> Option<&RubyFile> {
        self.own.get(id.index())?.as_deref()
    }

    /// The project's files, by path.
    pub fn ids(&self) -> &[FileId] {
        &self.order
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (FileId, &RubyFile)> + Clone {
        self.order.iter().map(|&id| (id, self.get(id)))
    }

    pub(crate) fn of_gems(&self) -> impl Iterator<Item = (FileId, &GemFile)> + Clone {
        (1..).map(FileId).zip(self.gems.files())
    }

    /// How many rows a table needs that is indexed by [`FileId`].
    pub fn table_length(&self) -> usize {
        self.own.len()
    }

    #[inline]
    pub fn body(&self, at: BodyRef) -> &Body {
        let file = self.get(at.file);
        &file.syntax[file.position(at.number)]
    }

    pub fn body_ref(&self, file: FileId, position: BodyId) -> BodyRef {
        BodyRef { file, number: self.get(file).numbering.number(position) }
    }

    /// The bodies of a file, in the order written.
    pub fn bodies(&self, file: FileId) -> impl Iterator<Item = (BodyRef, &Body)> + Clone {
        let RubyFile { numbering, syntax, .. } = self.get(file);
        numbering.numbers().iter().map(move |&number| BodyRef { file, number }).zip(&syntax.bodies)
    }
}
