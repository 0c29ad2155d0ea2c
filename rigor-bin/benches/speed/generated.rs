//! Projects of any size, made of what the rules must weigh against the whole project.

use tempfile::TempDir;

use crate::corpus::{project, save};

/// The text of a class, given a word that no other class has.
type Class = fn(&str) -> String;

pub(crate) const KINDS: [(&str, Class); 2] =
    [("undefined names", undefined_names), ("computed method names", computed_names)];

pub(crate) fn project_of(class: Class, count: usize) -> TempDir {
    let folder = project();
    for number in 0..count {
        save(&folder.path().join(format!("lib/class_{number}.rb")), &class(&format!("n{number}")));
    }
    folder
}

fn undefined_names(word: &str) -> String {
    format!(
        "class C{word}
  def initialize = @held_{word} = 1
  def on_unknown_{word}(other) = other.fetch_{word}_rows
  def on_self_{word} = count_{word}_rows
  def on_string_{word} = \"text\".split_{word}_rows
end
"
    )
}

fn computed_names(word: &str) -> String {
    format!(
        "class C{word}
  KEYS.each {{ |key| define_method(\"{word}_#{{key}}\") {{ key }} }}
  def self.field_{word}(name) = define_method(\"#{{name}}_{word}\") {{ name }}
  field_{word} :size_of_{word}
  def run_{word}(other) = [{word}_first, other.{word}_second, other.missing_{word}_rows]
end
"
    )
}
