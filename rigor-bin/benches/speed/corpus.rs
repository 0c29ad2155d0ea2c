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

/// What a check reads besides `.rb` files.
const OTHER_ENDINGS: [&str; 8] =
    [".erb", ".haml", ".slim", ".jbuilder", ".rake", ".gemspec", "Gemfile", LOCK_FILE];

pub(crate) struct Corpus {
    folder: TempDir,
    pub(crate) files: Vec<File>,
    pub(crate) views: Vec<File>,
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
    /// The line and the column of its name.
    pub(crate) name: (usize, usize),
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
    AddClass,
}

impl Edit {
    pub(crate) const IN_BODY: [Self; 3] =
        [Self::AddStatement, Self::ChangeResult, Self::SetVariable];
}

/// The baseline: reads and parses each file on one thread.
pub(crate) fn parse_all(folder: &Path) {
    for path in files_ending(folder, &[".rb"]) {
        std::hint::black_box(ruby_prism::parse(&fs::read(path).unwrap()).node());
    }
}

impl Corpus {
    pub(crate) fn copy_of(original: &Path) -> Self {
        let read = |path: PathBuf| File {
            text: String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned(),
            path: path.strip_prefix(original).unwrap().to_owned(),
        };
        let files: Vec<_> = files_ending(original, &[".rb"]).into_iter().map(read).collect();
        let mut methods = Vec::new();
        for (position, File { text, .. }) in files.iter().enumerate() {
            let mut finder = MethodFinder { text, found: Vec::new() };
            finder.visit(&ruby_prism::parse(text.as_bytes()).node());
            methods.extend(finder.found.into_iter().map(|method| (position, method)));
        }
        let others = files_ending(original, &OTHER_ENDINGS).into_iter().map(read);
        let (views, others): (Vec<_>, Vec<_>) =
            others.partition(|it| it.is_in("app/views") && it.path.extension().unwrap() == "erb");
        let corpus = Self { folder: project(), files, views, methods };
        for file in corpus.files.iter().chain(&corpus.views).chain(&others) {
            corpus.write(file, &file.text);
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
        self.edit_in("", edits, random)
    }

    /// The same for a file below a folder of this name.
    pub(crate) fn edit_in(
        &self,
        folder: &str,
        edits: &[Edit],
        random: &mut Rng,
    ) -> (&File, String) {
        let mut methods = std::iter::repeat_with(|| self.method(random));
        let (file, method) = methods.find(|(file, _)| file.is_in(folder)).unwrap();
        let number = random.u32(..);
        let (offset, code) = match random.choice(edits).unwrap() {
            Edit::AddStatement => (method.first, format!("warn \"step {number}\"\n")),
            Edit::ChangeResult => (method.end, format!(":result_{number}\n")),
            Edit::SetVariable => (method.first, format!("@seen_{number} = true\n")),
            Edit::AddMethod => (method.end + "end".len(), format!("\ndef added_{number}; 1; end")),
            Edit::AddClass => {
                let end = file.text.find("\n__END__").unwrap_or(file.text.len());
                (end, format!("\n{}", new_class(number)))
            }
        };
        let (before, after) = file.text.split_at(offset);
        (file, [before, &code, after].concat())
    }

    /// A view, and its text with one more tag.
    pub(crate) fn edit_view(&self, random: &mut Rng) -> (&File, String) {
        let view = random.choice(&self.views).unwrap();
        (view, format!("{}<%= \"step {}\".upcase %>\n", view.text, random.u32(..)))
    }

    /// A file that is not yet written, beside one that is.
    pub(crate) fn new_file(&self, random: &mut Rng) -> File {
        let ((neighbour, _), number) = (self.method(random), random.u32(..));
        let path = neighbour.path.with_file_name(format!("added{number}.rb"));
        File { path, text: new_class(number) }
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

impl File {
    fn is_in(&self, folder: &str) -> bool {
        self.path.ancestors().any(|it| it.ends_with(folder))
    }
}

fn new_class(number: u32) -> String {
    format!(
        "class Added{number}\n  def initialize(name) = @name = name\n  def to_s = @name.to_s\nend\n"
    )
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
            let position =
                |at: usize| (self.text[..at].matches('\n').count() + 1, lead(at).len() + 1);
            let ((line, column), name) =
                (position(first), position(node.name_loc().start() as usize));
            self.found.push(Method { line, column, name, first, end });
        }
    }
}

pub(crate) fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    save(&folder.path().join(".rigor.yml"), "");
    folder
}

pub(crate) fn save(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn files_ending(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    let files = entries.into_iter().flat_map(|entry| match entry.file_type().unwrap().is_dir() {
        true => files_ending(&entry.path(), endings),
        false => vec![entry.path()],
    });
    files.filter(|path| endings.iter().any(|it| path.to_string_lossy().ends_with(it))).collect()
}
