//! The editor's queries. In each text, `‸` marks the cursor.

mod completion;
mod definition;
mod fixes;
mod hover;
mod outline;
mod signature_help;

use rigor_ruby_analysis::editor::{Document, Position, Range, STACK_BYTES};
use rigor_ruby_analysis::{Analysis, Settings, Source};

const SHOP: &str = "\
module Shop
  TAX = 20
  SECRET = 1
  private_constant :SECRET
  Point = Struct.new(:x, :y)

  class Item
    attr_accessor :name
    def initialize(name)
      @name = name
    end
    def price = 100
    alias cost price
    alias show inspect
    def self.sample = new('pen')
    protected def margin = 1
    private def secret = 2
  end

  class Book < Item
    def pages = 3
  end
end
";

const SIGNATURES: &str = "\
module Native
  LIMIT: Integer
  def self.crc: (String text) -> Integer
              | (Integer seed) -> void
end
";

/// `main.rb` as it was analysed, in a project with the files above.
fn analyse(main: &str) -> Analysis {
    let files = [("main.rb", main), ("shop.rb", SHOP), ("sig/native.rbs", SIGNATURES)];
    let source =
        |(path, text): (&str, &str)| Source { path: path.into(), bytes: text.as_bytes().into() };
    Analysis::new(files.map(source).into(), &Settings::default(), &()).unwrap()
}

/// Asks about `marked`, of which the analysis has seen only `analysed`.
fn ask_after<T>(analysed: &str, marked: &str, query: impl Fn(&Document, Position) -> T) -> T {
    let before = &marked[..marked.find('‸').expect("a cursor")];
    let position = Position {
        line: before.matches('\n').count() as u32 + 1,
        column: before.rsplit('\n').next().unwrap().chars().count() as u32 + 1,
    };
    let analysis = analyse(analysed);
    query(&analysis.file("main.rb").unwrap().document(&marked.replace('‸', "")), position)
}

/// Asks about an analysed text, and checks that a newer text with the same code gives the same.
#[track_caller]
fn ask<T: PartialEq + std::fmt::Debug>(
    marked: &str,
    query: impl Fn(&Document, Position) -> T,
) -> T {
    let text = marked.replace('‸', "");
    let answer = ask_after(&text, marked, &query);
    assert_eq!(ask_after(&text, &format!("{marked}\n\ndef unrelated = 1\n"), &query), answer);
    answer
}

fn offset(text: &str, at: Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(at.line as usize - 1).map(str::len).sum();
    line + text[line..].chars().take(at.column as usize - 1).map(char::len_utf8).sum::<usize>()
}

fn slice<'a>(text: &'a str, range: &Range) -> &'a str {
    &text[offset(text, range.start)..offset(text, range.end)]
}

#[test]
fn no_query_fails_at_any_point_of_typing_a_file() {
    let work = || {
        let (analysis, text) =
            (analyse(SHOP), format!("{SHOP}é = \"😀#{{[1].map {{ it&.abs }}}}\""));
        let mut answers = 0;
        for (end, _) in text.char_indices().step_by(3) {
            let typed = &text[..end];
            let line = typed.matches('\n').count() as u32 + 1;
            let column = typed.rsplit('\n').next().unwrap().chars().count() as u32 + 1;
            let document = analysis.file("main.rb").unwrap().document(typed);
            let cursor = Position { line, column };
            answers += usize::from(document.hover(cursor).is_some())
                + document.definitions(cursor).len()
                + usize::from(document.signature_help(cursor).is_some())
                + document.return_hints(1..=line).len()
                + rigor_ruby_analysis::editor::symbols(typed).len()
                + usize::from(document.completions(cursor).is_some());
        }
        assert!(answers > 500, "{answers}");
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
}
