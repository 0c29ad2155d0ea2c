//! Reads the format that `tests/specs/README.md` describes.

use rigor_ruby_analysis::Settings;

/// A heading, and the project under it.
#[derive(Default)]
pub(crate) struct Case {
    pub(crate) heading: String,
    pub(crate) settings: Settings,
    pub(crate) files: Vec<File>,
}

pub(crate) struct File {
    pub(crate) path: String,
    /// The line of the spec that opens the block.
    pub(crate) fence: u32,
    /// Without its marks.
    pub(crate) text: String,
    /// By their lines in the file.
    pub(crate) marks: Vec<(u32, Mark)>,
}

pub(crate) enum Mark {
    Diagnostic { rule: String, text: String },
    Type(String),
}

/// The line of a spec that cannot be read, and why.
pub(crate) type Malformed = (u32, String);

const DIAGNOSTIC: &str = "#! ";
const TYPE: &str = "#=> ";

pub(crate) fn cases(markdown: &str) -> Result<Vec<Case>, Malformed> {
    let (mut cases, mut case) = (Vec::new(), Case::default());
    let mut lines = (1..).zip(markdown.lines());
    while let Some((number, line)) = lines.next() {
        if let Some(info) = line.strip_prefix("```") {
            let length = lines.clone().position(|(_, line)| line.trim_end() == "```");
            let length = length.ok_or((number, "the block is never closed".to_owned()))?;
            let block: Vec<_> = lines.by_ref().take(length).map(|(_, line)| line).collect();
            lines.next();
            case.add_block(info, number, &block)?;
        } else if line.starts_with('#') {
            let heading = line.trim_start_matches('#').trim().to_owned();
            cases.push(std::mem::replace(&mut case, Case { heading, ..Case::default() }));
        }
    }
    cases.push(case);
    cases.retain(|case| !case.files.is_empty());
    if cases.is_empty() { Err((1, "the file has no case".to_owned())) } else { Ok(cases) }
}

impl Case {
    fn add_block(&mut self, info: &str, fence: u32, lines: &[&str]) -> Result<(), Malformed> {
        let ordinal = match self.files.len() {
            0 => String::new(),
            earlier => (earlier + 1).to_string(),
        };
        let path = match info.split_whitespace().collect::<Vec<_>>()[..] {
            ["ruby"] => format!("main{ordinal}.rb"),
            ["rbs"] => format!("sig/main{ordinal}.rbs"),
            ["ruby" | "rbs" | "erb" | "haml" | "slim" | "sql" | "yaml", path] => path.to_owned(),
            ["settings"] => {
                return (fence + 1..).zip(lines).try_for_each(|(number, line)| {
                    self.set(line).ok_or((number, format!("`{line}` is not a setting")))
                });
            }
            _ => return Err((fence, format!("`{info}` is not a kind of block"))),
        };
        if self.files.iter().any(|file| file.path == path) {
            return Err((fence, format!("the case already has a file {path}")));
        }
        self.files.push(File::read(path, fence, lines)?);
        Ok(())
    }

    fn set(&mut self, line: &str) -> Option<()> {
        let (key, value) = line.split_once(':')?;
        let words = value.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
        let list = words.map(str::to_owned).collect();
        match key {
            "target_ruby" => self.settings.target_ruby = value.parse().ok()?,
            "packaged" => self.settings.packaged = value.trim().parse().ok()?,
            "gemspec" => self.settings.has_gemspec = value.trim().parse().ok()?,
            "rails_version" => {
                let (major, minor) = value.trim().split_once('.')?;
                self.settings
                    .gem_versions
                    .insert("rails".into(), (major.parse().ok()?, minor.parse().ok()?));
            }
            "gems" => self.settings.gems = list,
            "libraries" => self.settings.libraries = list,
            "test_paths" => self.settings.test_paths = list,
            _ => return None,
        }
        Some(())
    }
}

impl File {
    fn read(path: String, fence: u32, lines: &[&str]) -> Result<Self, Malformed> {
        let mut file = Self { path, fence, text: String::new(), marks: Vec::new() };
        for (number, &line) in (1..).zip(lines) {
            let mut code = line;
            while let Some(start) = code.rfind(DIAGNOSTIC).max(code.rfind(TYPE)) {
                let (before, mark) = code.split_at(start);
                let malformed = || (fence + number, format!("`{mark}` is not a mark"));
                file.marks.push((number, Mark::read(mark).ok_or_else(malformed)?));
                code = before.trim_end();
            }
            file.text.extend([code, "\n"]);
        }
        Ok(file)
    }
}

impl Mark {
    fn read(mark: &str) -> Option<Self> {
        if let Some(ty) = mark.strip_prefix(TYPE) {
            return Some(Self::Type(ty.trim().to_owned()));
        }
        let claim = mark.strip_prefix(DIAGNOSTIC)?.trim();
        let (rule, text) = match claim.split_once(' ') {
            Some((rule, quoted)) => (rule, quoted.trim().strip_prefix('"')?.strip_suffix('"')?),
            None => (claim, ""),
        };
        Some(Self::Diagnostic { rule: rule.to_owned(), text: text.to_owned() })
    }
}
