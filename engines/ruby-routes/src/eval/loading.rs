//! Routes that come from another file: `draw :admin`, and `instance_eval(File.read(path))`.

use rigor_ruby_syntax::{BodyId, Name};

use crate::definitions::Code;
use crate::pattern::{HOLE, fits};
use crate::reader::Reader;
use crate::value::{Value, join};
use crate::{draws_routes, is_routes_file};

/// What `File`, `Dir` and `Rails.root` say about paths. The project's own folder is unknown text.
pub(super) fn file_method(constant: &str, name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (constant, name, arguments) {
        (_, "root", []) => Value::String(HOLE.into()),
        ("File", "join", parts) => Value::String(join(parts, "/")),
        ("File", "expand_path", [path, ..]) => Value::String(format!("{HOLE}/{}", path.text())),
        ("File" | "IO", "read", [path, ..]) => Value::Contents(path.text()),
        ("Dir", "glob" | "[]", [path, ..]) => {
            Value::Glob(path.text().replace("**/", HOLE).replace('*', HOLE))
        }
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn draw(&mut self, name: &str) {
        let mut files = self.files_like(&format!("routes/{name}.rb"));
        // Rails looks beside the current file first. An application's own `draw` may look anywhere.
        let here = self.files[self.place.file].path;
        let root = here.rfind("config/routes").map_or("", |at| &here[..at]);
        let is_near =
            |file: &usize| fits(&format!("{root}config/routes/{name}.rb"), self.files[*file].path);
        if files.iter().any(is_near) && !self.macros.contains_key(&Name::new("draw")) {
            files.retain(is_near);
        }
        if files.is_empty() {
            self.doubt_scope();
        }
        self.read_files(&files, name.contains(HOLE));
    }

    pub(super) fn evaluate_files(&mut self, path: &str) {
        let mut files = self.files_like(path.rsplit("./").next().unwrap_or(path));
        // One with a block of its own is read anyway.
        files.retain(|&file| !draws_routes(self.files[file].source));
        // Every routes file is given, so a search for one, as for a plugin's, may well find none.
        let is_settled = is_routes_file(path) && self.is_conditional;
        if !path.ends_with(".rb") || (files.is_empty() && !is_settled) {
            return self.doubt_scope();
        }
        self.read_files(&files, self.is_conditional || files.len() > 1);
    }

    /// The other files whose paths end like this.
    fn files_like(&self, ending: &str) -> Vec<usize> {
        let pattern =
            format!("{HOLE}/{}", ending.trim_start_matches(|it| it == '/' || HOLE.contains(it)));
        let is_like = |&file: &usize| fits(&pattern, &format!("/{}", self.files[file].path));
        (0..self.files.len()).filter(|&file| file != self.place.file).filter(is_like).collect()
    }

    fn read_files(&mut self, files: &[usize], is_guess: bool) {
        for &file in files {
            if !self.files[file].source.errors.is_empty() {
                self.doubt_scope();
            }
            let run = |this: &mut Self| this.run(Code { file, body: BodyId(0) });
            if is_guess { self.maybe(run) } else { run(self) }
        }
    }
}
