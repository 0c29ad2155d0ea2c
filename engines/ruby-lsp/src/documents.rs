//! What the client has open.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rigor_ruby_project::{is_ruby, is_view, real};

use crate::text::Text;
use crate::uri::Uri;

/// All that the analysis needs to know of the editor. It is cheap to clone.
#[derive(Clone, Default)]
pub(crate) struct Open {
    pub(crate) folders: Vec<Folder>,
    pub(crate) documents: BTreeMap<Uri, Arc<Document>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Folder {
    uri: Uri,
    /// As the client spells it.
    pub(crate) path: PathBuf,
    pub(crate) real: PathBuf,
}

/// One version of a Ruby or RBS document, or of a template.
#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) uri: Uri,
    /// With its links resolved. It is made up for a document that is no file.
    pub(crate) path: PathBuf,
    pub(crate) version: i32,
    pub(crate) text: Text,
}

impl Open {
    /// The URI of a file, spelled as the client spells the folder that it is in.
    pub(crate) fn uri_of(&self, path: &Path) -> Uri {
        let below = |folder: &Folder| Some(folder.uri.join(path.strip_prefix(&folder.real).ok()?));
        self.folders.iter().find_map(below).unwrap_or_else(|| Uri::of(path))
    }

    pub(crate) fn document_at(&self, path: &Path) -> Option<&Arc<Document>> {
        let path = real(path);
        self.documents.values().find(|document| document.path == path)
    }
}

impl Folder {
    pub(crate) fn at(uri: &Uri) -> Option<Self> {
        uri.path().map(|path| Self { uri: uri.clone(), real: real(&path), path })
    }
}

impl Document {
    /// `None` for a document in another language.
    pub(crate) fn new(uri: Uri, language: &str, version: i32, text: Text) -> Option<Self> {
        let extension = uri.as_str().rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_rbs = extension == "rbs";
        // Emacs has `enh-ruby` and `ruby-ts`. Vim's `eruby` is a template.
        let is_said_to_be_ruby = language.split(['-', '.']).any(|word| word == "ruby");
        if !is_rbs
            && extension != "rb"
            && !is_said_to_be_ruby
            && !uri.path().is_some_and(|it| is_ruby(&it))
        {
            return None;
        }
        let path = uri.path().map_or_else(
            || {
                let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(&uri);
                format!("/unsaved-{name:x}.{}", if is_rbs { "rbs" } else { "rb" }).into()
            },
            |path| real(&path),
        );
        Some(Self { uri, path, version, text })
    }

    #[cfg(test)]
    pub(crate) fn untitled(text: &str) -> Self {
        let uri = crate::protocol::parse(&"untitled:a".into()).unwrap();
        Self::new(uri, "ruby", 1, Text::new(text.into(), <_>::default())).unwrap()
    }

    pub(crate) fn is_rbs(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "rbs")
    }

    pub(crate) fn is_template(&self) -> bool {
        is_view(&self.path)
    }

    /// Whether it is a file in `folder`, by the client's name for it or by its real one.
    pub(crate) fn is_in(&self, folder: &Path) -> bool {
        self.uri
            .path()
            .is_some_and(|path| path.starts_with(folder) || self.path.starts_with(folder))
    }
}
