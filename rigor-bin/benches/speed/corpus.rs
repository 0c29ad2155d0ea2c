//! A scratch copy of the Ruby to measure on, and the edits that are made to it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use regex_lite::{Captures, Regex};
use ruby_prism::{DefNode, Visit};
use tempfile::TempDir;

/// Copies that reopen one of Ruby's own classes still reopen the same one.
const CORE: &str = "Array BasicObject Binding Class Comparable Complex Data Dir Encoding Enumerable \
    Enumerator Exception FalseClass File Float Hash IO Integer Kernel Marshal Math Method Module \
    NilClass Numeric Object ObjectSpace Proc Process Queue Random Range Rational Regexp Set Signal \
    String Struct Symbol Thread Time TrueClass ArgumentError LoadError RuntimeError StandardError";

const LOCK_FILE: &str = "Gemfile.lock";

pub(crate) struct Corpus {
    folder: TempDir,
    pub(crate) files: Vec<File>,
    /// Each method that takes several lines, with the position of its file.
    methods: Vec<(usize, Method)>,
}

pub(crate) struct File {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

pub(crate) struct Method {
    /// Of its first statement.
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// The offsets of its first statement, and of its `end`.
    first: usize,
    end: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    AddStatement,
    ChangeResult,
    SetVariable,
    AddMethod,
}

impl Edit {
    pub(crate) const IN_BODY: [Self; 3] =
        [Self::AddStatement, Self::ChangeResult, Self::SetVariable];
}

/// The baseline: reads and parses each file on one thread.
pub(crate) fn parse_all(folder: &Path) {
    for path in ruby_files(folder) {
        std::hint::black_box(ruby_prism::parse(&fs::read(path).unwrap()).node());
    }
}

impl Corpus {
    pub(crate) fn copy_of(original: &Path) -> Self {
        let read = |path: PathBuf| File {
            text: String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned(),
            path: path.strip_prefix(original).unwrap().to_owned(),
        };
        let files: Vec<_> = ruby_files(original).into_iter().map(read).collect();
        let mut methods = Vec::new();
        for (position, File { text, .. }) in files.iter().enumerate() {
            let mut finder = MethodFinder { text, found: Vec::new() };
            finder.visit(&ruby_prism::parse(text.as_bytes()).node());
            methods.extend(finder.found.into_iter().map(|method| (position, method)));
        }
        let corpus = Self { folder: project(), files, methods };
        corpus.files.iter().for_each(|file| corpus.write(file, &file.text));
        if let Ok(lock) = fs::read_to_string(original.join(LOCK_FILE)) {
            save(&corpus.root().join(LOCK_FILE), &lock);
        }
        // Files this fresh would be read again on each call, as those of a real project are not.
        std::thread::sleep(std::time::Duration::from_secs(2));
        corpus
    }

    pub(crate) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn has_gems(&self) -> bool {
        self.root().join(LOCK_FILE).exists()
    }

    pub(crate) fn lines(&self) -> usize {
        self.files.iter().map(|file| file.text.lines().count()).sum()
    }

    pub(crate) fn write(&self, file: &File, text: &str) {
        save(&self.root().join(&file.path), text);
    }

    pub(crate) fn method(&self, random: &mut Rng) -> (&File, &Method) {
        let (file, method) = random.choice(&self.methods).unwrap();
        (&self.files[*file], method)
    }

    /// A file, and its text after one of `edits` to a method. Each edit brings a new name.
    pub(crate) fn edit(&self, edits: &[Edit], random: &mut Rng) -> (&File, String) {
        let ((file, method), number) = (self.method(random), random.u32(..));
        let (offset, code) = match random.choice(edits).unwrap() {
            Edit::AddStatement => (method.first, format!("warn \"step {number}\"\n")),
            Edit::ChangeResult => (method.end, format!(":result_{number}\n")),
            Edit::SetVariable => (method.first, format!("@seen_{number} = true\n")),
            Edit::AddMethod => (method.end + "end".len(), format!("\ndef added_{number}; 1; end")),
        };
        let (before, after) = file.text.split_at(offset);
        (file, [before, &code, after].concat())
    }

    /// A project of so many copies, each with its own names for classes and modules.
    pub(crate) fn renamed(&self, copies: usize) -> TempDir {
        let header = Regex::new(r"(?m)^\s*(?:class|module) +([A-Z][\w:]*)").unwrap();
        let headers = self.files.iter().flat_map(|file| header.captures_iter(&file.text));
        let mut declared: HashSet<_> =
            headers.flat_map(|it| it.get(1).unwrap().as_str().split("::")).collect();
        CORE.split(' ').for_each(|name| _ = declared.remove(name));

        let (folder, constant) = (project(), Regex::new(r"[%\\]?\b[A-Z]\w+").unwrap());
        for file in &self.files {
            let mark = |it: &Captures| {
                format!("{}{}", &it[0], if declared.contains(&it[0]) { "\0" } else { "" })
            };
            let marked = constant.replace_all(&file.text, mark);
            for copy in (0..copies).map(|number| format!("Copy{number}")) {
                save(
                    &folder.path().join(&copy).join("lib").join(&file.path),
                    &marked.replace('\0', &copy),
                );
            }
        }
        folder
    }
}

struct MethodFinder<'a> {
    text: &'a str,
    found: Vec<Method>,
}

impl<'pr> Visit<'pr> for MethodFinder<'_> {
    fn visit_def_node(&mut self, node: &DefNode<'pr>) {
        let (Some(body), Some(end)) = (node.body(), node.end_keyword_loc()) else { return };
        let (first, end) = (body.location().start() as usize, end.start() as usize);
        let lead = |offset: usize| self.text[..offset].rsplit('\n').next().unwrap_or_default();
        let starts_line = |offset| lead(offset).trim().is_empty();
        let ends_line = self.text[end..].starts_with("end\n");
        if body.as_statements_node().is_some()
            && starts_line(first)
            && starts_line(end)
            && ends_line
        {
            let line = self.text[..first].matches('\n').count() + 1;
            self.found.push(Method { line, column: lead(first).len() + 1, first, end });
        }
    }
}

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    save(&folder.path().join(".rigor.yml"), "");
    folder
}

fn save(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn ruby_files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    let files = entries.into_iter().flat_map(|entry| match entry.file_type().unwrap().is_dir() {
        true => ruby_files(&entry.path()),
        false => vec![entry.path()],
    });
    files.filter(|path| path.extension().is_some_and(|it| it == "rb")).collect()
}
