//! What is known of a gem by its name alone.

use rigor_ruby_index::Reading;
use rigor_ruby_signatures::{Libraries, RailsPart};

/// What to take from an installed gem, whose major and minor `version` may be known.
pub fn reading_of(gem: &str, version: Option<(u32, u32)>) -> Reading {
    match RailsPart::of(gem) {
        Some(_) if version.is_none_or(|it| RailsPart::VERSIONS.contains(&it)) => Reading::Nothing,
        Some(_) => Reading::Names,
        None if is_standard(gem) => Reading::Nothing,
        None => Reading::Source,
    }
}

fn is_standard(gem: &str) -> bool {
    let mut libraries = Libraries::core();
    libraries.require(gem) || libraries.require(&gem.replace('-', "/"))
}

/// Whether the gem gives Rails's classes and Ruby's own no methods beyond those that are built in.
pub(crate) fn leaves_models_alone(gem: &str) -> bool {
    RailsPart::of(gem).is_some() || BYSTANDERS.contains(&gem) || is_standard(gem)
}

/// What Rails depends on, what a new application has, the usual gems for tests, and what those
/// depend on in turn.
#[rustfmt::skip]
const BYSTANDERS: &[&str] = &[
    "action_text-trix", "addressable", "ast", "bcrypt", "bcrypt_pbkdf", "bindex", "bootsnap",
    "brakeman", "builder", "bundler", "bundler-audit", "capybara", "concurrent-ruby",
    "connection_pool", "crass", "cssbundling-rails", "debug", "diff-lcs", "dotenv", "ed25519",
    "erubi", "et-orbi", "factory_bot", "factory_bot_rails", "faker", "ffi", "fugit", "globalid",
    "i18n", "image_processing", "importmap-rails", "irb", "jbuilder", "jsbundling-rails", "kamal",
    "language_server-protocol", "lint_roller", "listen", "loofah", "mail", "marcel",
    "method_source", "mini_magick", "mini_mime", "mini_portile2", "minitest", "msgpack", "mysql2",
    "net-imap", "net-pop", "net-protocol", "net-scp", "net-sftp", "net-smtp", "net-ssh", "nio4r",
    "nokogiri", "parallel", "parser", "pg", "propshaft", "public_suffix", "puma", "raabro", "racc",
    "rack", "rack-session", "rack-test", "rackup", "rails-dom-testing", "rails-html-sanitizer",
    "rainbow", "rake", "rb-fsevent", "rb-inotify", "rdoc", "redis", "redis-client", "regexp_parser",
    "reline", "rexml", "rspec", "rspec-core", "rspec-expectations", "rspec-mocks", "rspec-rails",
    "rspec-support", "rubocop", "rubocop-ast", "rubocop-performance", "rubocop-rails",
    "rubocop-rails-omakase", "ruby-progressbar", "ruby-vips", "rubyzip", "selenium-webdriver",
    "solid_cable", "solid_cache", "solid_queue", "sprockets", "sprockets-rails", "sqlite3",
    "sshkit", "stimulus-rails", "tailwindcss-rails", "tailwindcss-ruby", "thor", "thruster",
    "trilogy", "turbo-rails", "tzinfo", "tzinfo-data", "unicode-display_width", "unicode-emoji",
    "useragent", "web-console", "webrick", "websocket", "websocket-driver", "websocket-extensions",
    "xpath", "zeitwerk",
];
