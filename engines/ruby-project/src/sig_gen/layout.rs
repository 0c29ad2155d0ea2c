//! Which file each new signature goes into, and which classes must be declared for it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rigor_rbs::Overload;
use rigor_ruby_analysis::{Analysis, MethodSignature};

use super::signature_file::{MethodKey, SignatureFile};
use super::{Classification, Edit};

pub(super) struct Layout<'a> {
    analysis: &'a Analysis,
    files: BTreeMap<PathBuf, SignatureFile>,
    /// Every method that some file declares.
    methods: HashMap<MethodKey, Vec<Overload>>,
    /// Every class that some file declares.
    declared: HashSet<String>,
    /// For each of those in the project's own folder, the first file that does.
    homes: HashMap<String, PathBuf>,
    /// For each file, the classes that it is to declare or add to, in order.
    additions: BTreeMap<PathBuf, Vec<Addition>>,
    /// Where in `additions` each class of each file is.
    positions: HashMap<(PathBuf, String), usize>,
}

struct Addition {
    class: String,
    lines: Vec<String>,
    mentions: Vec<String>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        analysis: &'a Analysis,
        folder: &Path,
        mut files: BTreeMap<PathBuf, SignatureFile>,
    ) -> Self {
        let (mut methods, mut declared, mut homes) =
            (HashMap::new(), HashSet::new(), HashMap::new());
        for (path, file) in &mut files {
            methods.extend(file.methods.drain());
            declared.extend(file.classes().cloned());
            for class in file.classes().filter(|it| path.starts_with(folder) && file.opens(it)) {
                homes.entry(class.clone()).or_insert_with(|| path.clone());
            }
        }
        let (additions, positions) = Default::default();
        Self { analysis, files, methods, declared, homes, additions, positions }
    }

    /// The overloads that an RBS file has for the method. An alias has none.
    pub(super) fn declared(&self, method: &MethodSignature) -> Option<&[Overload]> {
        let key = (method.class.clone(), method.singleton, method.name.clone());
        self.methods.get(&key).map(Vec::as_slice)
    }

    /// Declares the class in `target`, unless some other file does.
    pub(super) fn offer_class(&mut self, class: &str, target: &Path) {
        if !self.declared.contains(class) {
            self.addition(class, target);
        }
    }

    pub(super) fn add_method(&mut self, method: &MethodSignature, target: &Path) -> Classification {
        let home =
            self.homes.get(&method.class).filter(|_| !self.files[target].opens(&method.class));
        let path = home.map_or(target, PathBuf::as_path).to_owned();
        let file = &self.files[&path];
        let needs_public = !method.private && !method.singleton && file.ends_private(&method.class);
        let classification =
            if file.bytes.is_some() { Classification::NewMethod } else { Classification::NewFile };
        let addition = self.addition(&method.class, &path);
        addition.lines.push(format!(
            "{}{}",
            if needs_public { "public " } else { "" },
            line(method)
        ));
        addition.mentions.extend(method.mentions.iter().cloned());
        classification
    }

    pub(super) fn edits(mut self) -> Vec<Edit> {
        let additions = std::mem::take(&mut self.additions);
        // A class is introduced where it has methods. Failing that, by the first file to open it.
        let mut introducers: HashMap<&str, &Path> = HashMap::new();
        for with_methods in [true, false] {
            for (path, additions) in &additions {
                for addition in additions.iter().filter(|it| it.lines.is_empty() != with_methods) {
                    if !self.declared.contains(&addition.class) {
                        introducers.entry(&addition.class).or_insert(path);
                    }
                }
            }
        }
        self.declared.extend(introducers.keys().map(|&class| class.to_owned()));

        let mut edits = Vec::new();
        for (path, additions) in &additions {
            let (mut insertions, mut declarations, mut needed) =
                (Vec::new(), Vec::new(), Vec::new());
            for Addition { class, lines, mentions } in additions {
                let introduces = introducers.get(class.as_str()) == Some(&path.as_path());
                if self.files[path].opens(class) {
                    insertions.push((class.as_str(), lines.as_slice()));
                } else {
                    declarations.extend(self.declaration(class, lines, introduces, &mut needed));
                }
                needed.extend(mentions.iter().cloned());
            }
            while let Some(class) = needed.pop() {
                if self.declared.insert(class.clone()) {
                    declarations.extend(self.declaration(&class, &[], true, &mut needed));
                }
            }
            if !insertions.is_empty() || !declarations.is_empty() {
                let file = &self.files[path];
                let after = file.with(&insertions, &declarations);
                edits.push(Edit { path: path.clone(), before: file.bytes.clone(), after });
            }
        }
        edits
    }

    fn addition(&mut self, class: &str, path: &Path) -> &mut Addition {
        let additions = self.additions.entry(path.to_owned()).or_default();
        let position =
            self.positions.entry((path.to_owned(), class.to_owned())).or_insert_with(|| {
                let (lines, mentions) = Default::default();
                additions.push(Addition { class: class.to_owned(), lines, mentions });
                additions.len() - 1
            });
        &mut additions[*position]
    }

    /// `None` if it would say nothing new. Only the declaration that `introduces` a class gives
    /// its ancestors, so no two can disagree. The classes that it names are added to `needed`.
    fn declaration(
        &self,
        class: &str,
        lines: &[String],
        introduces: bool,
        needed: &mut Vec<String>,
    ) -> Option<String> {
        let header = self.analysis.class_header(class);
        if lines.is_empty() && (header.is_core || !introduces) {
            return None;
        }
        needed.extend(class.rsplit_once("::").map(|(namespace, _)| namespace.to_owned()));
        let mut text = header.opening;
        let mut paragraphs = vec![lines];
        if introduces {
            text.extend(header.superclass.map(|superclass| format!(" < {superclass}")));
            paragraphs.insert(0, &header.mixins);
            needed.extend(header.mentions);
        }
        let indented = |lines: &[String]| lines.iter().flat_map(|it| ["  ", it, "\n"]).collect();
        let body: Vec<String> =
            paragraphs.into_iter().filter(|lines| !lines.is_empty()).map(indented).collect();
        Some(format!("{text}\n{}end\n", body.join("\n")))
    }
}

/// The method as a member of an RBS declaration.
pub(super) fn line(method: &MethodSignature) -> String {
    let visibility = if method.private { "private " } else { "" };
    let receiver = if method.singleton { "self." } else { "" };
    let quote = if is_bare(&method.name) { "" } else { "`" };
    let overloads: Vec<_> = method.overloads.iter().map(ToString::to_string).collect();
    format!("{visibility}def {receiver}{quote}{}{quote}: {}", method.name, overloads.join(" | "))
}

fn is_bare(name: &str) -> bool {
    const OPERATORS: &str =
        "[] []= <=> === == =~ != !~ +@ -@ ** << >> <= >= + - * / % & | ^ < > ! ~ `";
    let word = name.strip_suffix(['?', '!', '=']).unwrap_or(name);
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        || OPERATORS.split(' ').any(|operator| operator == name)
}
