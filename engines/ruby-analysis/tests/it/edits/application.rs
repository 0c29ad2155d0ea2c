//! A random Rails application with an installed gem, whose files come, go, move and change.

use std::collections::BTreeMap;

use fastrand::Rng;
use rigor_ruby_analysis::{Analysis, Gem, RubyVersion, Settings, Source, read_gems};

/// A kind of file. In its texts, `‹a|b›` is one of the two, and `$word` is one of the [`WORDS`].
struct Form {
    paths: &'static [&'static str],
    /// `$Class` is the class that the path names.
    first_line: &'static str,
    lines: &'static [&'static str],
    last_line: &'static str,
}

const WORDS: &[(&str, &str)] = &[
    ("$Model", "‹Book|Book|Author|Review›"),
    ("$Concern", "‹Ranked|Paged›"),
    ("$column", "‹title|pages|name|author_id›"),
    ("$method", "‹label|score|$column|author|books|shelve›"),
    ("$action", "‹index|show|edit›"),
    ("$variable", "‹@book|@book|@item›"),
    ("$partial", "‹cover|books/cover|shared/note›"),
    ("$record", "‹$Model.new|$Model.find(1)|$Model.first|$variable›"),
    (
        "$value",
        "‹1|\"é\"|nil|‹|$Model::›LIMIT|$record|$record.$method|Shelf.new.‹size|pick($record)››",
    ),
    ("$use", "‹$value|$variable|$record.$method›.‹upcase|abs|$method|$method›"),
    ("$route", "‹books_path|book_path|book_path(1)|authors_url|about_path›"),
];

const MEMBERS: &[&str] = &[
    "def ‹label|score› = $value",
    "def shelve(‹item|item = 1|item, other|item: 1›) = item.‹upcase|abs|$method›",
    "def use(thing) = thing.shelve(‹$value|item: $value›)",
    "def run = ‹$use|$method.upcase|shelve($value)|super›",
    "def keep = $variable = $value",
    "‹include|prepend|extend› ‹$Concern|$Concern|Tagging›",
    "attr_‹reader|accessor› :‹book|label›",
    "private",
    "‹define_method(\"#{NAME}_score\") { 1 }|def method_missing(*) = 1|acts_as_tagged|LIMIT = 1›",
];

const FORMS: &[Form] = &[
    Form {
        paths: &["app/models/book.rb", "app/models/author.rb", "app/models/review.rb"],
        first_line: "class $Class‹ < ActiveRecord::Base| < ActiveRecord::Base| < Book|›",
        lines: &[
            "‹belongs_to :author|has_many :books|has_one :review|has_many :reviews, through: :books›",
            "‹validates :$column, presence: true|before_save :$method|delegate :name, to: :author›",
            "scope :recent, -> { ‹where($column: 1)|order(:$column)› }",
            "‹enum :pages, [:few, :many]|self.table_name = \"authors\"›",
            "def self.search = $Model.‹recent|where($column: 1)|pluck(:$column)›.first.$method",
            "$member",
            "$member",
            "$member",
        ],
        last_line: "end",
    },
    Form {
        paths: &["app/models/concerns/ranked.rb", "app/controllers/concerns/paged.rb"],
        first_line: "module $Class‹|\n  extend ActiveSupport::Concern›",
        lines: &["included { ‹has_many :books|helper_method :label› }", "$member", "$member"],
        last_line: "end",
    },
    Form {
        paths: &["app/controllers/books_controller.rb", "app/controllers/authors_controller.rb"],
        first_line: "class $Class < ‹ActionController::Base|ActionController::Base|BooksController›",
        lines: &[
            "def $action = $variable = $value",
            "def $action = ‹render(:$action)|redirect_to($route)|MailJob.perform_later($value)›",
            "def $action = render(partial: \"$partial\", locals: { ‹book|item›: $value })",
            "‹before_action :keep|helper_method :label|helper $Concern›",
            "$member",
        ],
        last_line: "end",
    },
    Form {
        paths: &[
            "app/views/books/index.html.erb",
            "app/views/books/show.html.erb",
            "app/views/books/_cover.html.erb",
            "app/views/authors/show.html.erb",
            "app/views/authors/_cover.html.erb",
            "app/views/shared/_note.html.erb",
        ],
        first_line: "‹<h1>|<h1>|<h1>|<%# locals: (‹book:, item: 1|›) %>›",
        lines: &[
            "<%= $use %>",
            "<%= ‹book|item|label|$variable›.‹$method|upcase› %>",
            "<%= render ‹\"$partial\"|\"$partial\", ‹book|item›: $value|$record› %>",
            "<%= link_to ‹label|shelve($value)›, $route %>",
            "<% $variable = $value %>",
        ],
        last_line: "</h1>",
    },
    Form {
        paths: &["app/helpers/books_helper.rb", "lib/shelf.rb", "app/jobs/mail_job.rb"],
        first_line: "‹module $Class|class $Class|class $Class < ‹ActiveJob::Base|Catalogue››",
        lines: &[
            "def ‹perform|pick›(item) = item.$method",
            "require \"‹set|json|other›\"",
            "$member",
        ],
        last_line: "end",
    },
    Form {
        paths: &["test/book_test.rb", "test/patches.rb"],
        first_line: "class ‹$Class < ActiveSupport::TestCase|$Class < $Model|$Model›",
        lines: &["def test_it = $use", "$member"],
        last_line: "end",
    },
    Form {
        paths: &["db/schema.rb"],
        first_line: "ActiveRecord::Schema[8.0].define(version: 1) do",
        lines: &[
            "create_table(\"‹books|authors|reviews›\") { |t| t.‹string|integer› \"$column\" }",
        ],
        last_line: "end",
    },
    Form {
        paths: &["config/routes.rb"],
        first_line: "Rails.application.routes.draw do",
        lines: &[
            "resources :‹books|authors›‹|, only: :$action›",
            "get \"about\", to: \"books#$action\"",
        ],
        last_line: "end",
    },
    Form {
        paths: &["config/application.rb", "config/initializers/inflections.rb"],
        first_line: "# Settings",
        lines: &["‹1|ActiveSupport::Inflector.inflections { _1.irregular \"book\", \"reviews\" }›"],
        last_line: "",
    },
];

const GEM: &str = "module Tagging\n  def label = \"tag\"\n  def run = score\nend\n\
    class Catalogue\n  def size = 1\n  def pick(item) = item\nend\n";

pub(super) struct Application {
    files: BTreeMap<&'static str, File>,
    pub(super) settings: Settings,
}

struct File {
    first_line: String,
    lines: Vec<String>,
    last_line: &'static str,
}

impl Application {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let gem = Gem {
            name: "tagging".into(),
            load_paths: vec!["/gems/tagging/lib".into()],
            files: vec![Source {
                path: "/gems/tagging/lib/tagging.rb".into(),
                bytes: GEM.as_bytes().into(),
            }],
            ..Gem::default()
        };
        let gems = ["rails", "tagging", "kaminari", "unheard_of"];
        let settings = Settings {
            gems: gems[..rng.usize(2..=gems.len())].iter().map(|&it| it.into()).collect(),
            gem_versions: [("rails".into(), (8, 0))].into(),
            installed: read_gems(vec![gem], RubyVersion::default()),
            packaged: true,
            test_paths: vec!["test".into()],
            ..Settings::default()
        };
        let paths = FORMS.iter().flat_map(|form| form.paths.iter().map(move |&path| (form, path)));
        let files = paths.map(|(form, path)| (path, File::new(form, path, rng))).collect();
        Self { files, settings }
    }

    pub(super) fn sources(&self) -> Vec<Source> {
        self.files.keys().map(|path| self.source(path)).collect()
    }

    /// Makes one random edit, to itself and to its analysis.
    pub(super) fn edit(&mut self, analysis: &Analysis, rng: &mut Rng) -> Analysis {
        let paths = FORMS.iter().flat_map(|form| form.paths.iter().map(move |&path| (form, path)));
        let (form, mut path) = rng.choice(paths.collect::<Vec<_>>()).unwrap();
        let mut removed = Vec::new();
        match self.files.remove(path) {
            None => _ = self.files.insert(path, File::new(form, path, rng)),
            Some(mut file) => {
                match rng.usize(..12) {
                    0 => return analysis.edited(Vec::new(), &[path.into()], &()).unwrap(),
                    1 => {
                        removed.push(path.to_owned());
                        path = rng.choice(form.paths).unwrap();
                    }
                    // Another superclass, or another name for the class.
                    2 => file.first_line = first_line(form, path, rng),
                    3 => file.first_line = first_line(form, rng.choice(form.paths).unwrap(), rng),
                    4..=6 if !file.lines.is_empty() => {
                        file.lines.remove(rng.usize(..file.lines.len()));
                    }
                    _ => file.lines.insert(rng.usize(..=file.lines.len()), line(form, rng)),
                }
                self.files.insert(path, file);
            }
        }
        analysis.edited(vec![self.source(path)], &removed, &()).unwrap()
    }

    fn source(&self, path: &str) -> Source {
        let File { first_line, lines, last_line } = &self.files[path];
        let text = format!("{first_line}\n  {}\n{last_line}\n", lines.join("\n  "));
        Source { path: path.into(), bytes: text.into_bytes().into() }
    }
}

impl File {
    fn new(form: &Form, path: &str, rng: &mut Rng) -> Self {
        Self {
            first_line: first_line(form, path, rng),
            lines: (0..rng.usize(1..6)).map(|_| line(form, rng)).collect(),
            last_line: form.last_line,
        }
    }
}

fn first_line(form: &Form, path: &str, rng: &mut Rng) -> String {
    let stem = path.rsplit('/').next().unwrap().trim_end_matches(".rb");
    let words = stem.split('_').filter(|word| !word.is_empty());
    let class: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    expand(&form.first_line.replace("$Class", &class), rng)
}

fn line(form: &Form, rng: &mut Rng) -> String {
    match *rng.choice(form.lines).unwrap() {
        "$member" => expand(rng.choice(MEMBERS).unwrap(), rng),
        line => expand(line, rng),
    }
}

/// Makes the choices in a text, innermost first.
fn expand(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    while let Some((word, meaning)) = WORDS.iter().find(|(word, _)| text.contains(word)) {
        text = text.replace(word, meaning);
    }
    while let Some((before, rest)) = text.rsplit_once('‹') {
        let (choices, after) = rest.split_once('›').unwrap();
        let choice = rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap();
        text = [before, choice, after].concat();
    }
    text
}
