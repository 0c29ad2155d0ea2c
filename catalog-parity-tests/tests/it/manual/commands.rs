//! Each `$` line of a page's `console` blocks prints what follows it there.
//!
//! A page is one shell session, in a folder with a copy of `examples` and the files that the page
//! shows. In what a command prints, `…` stands for any text, and on a line alone for any lines.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use regex_lite::Regex;

use super::page::{Page, REPOSITORY, pages_under};

const PROGRAMS: [(&str, &str); 2] = [
    ("rigor", env!("CARGO_BIN_EXE_rigor-under-test")),
    ("todo", env!("CARGO_BIN_EXE_todo-under-test")),
];

const FIRST_COMMAND: &str = "cargo run --release -- check examples/shop";

macro_rules! pages {
    ($($(#[$attribute:meta])* $name:ident: $path:literal,)*) => {
        const TESTED: &[&str] = &[$($path),*];
        $(
            #[test]
            $(#[$attribute])*
            fn $name() {
                assert_page_is_true($path);
            }
        )*
    };
}

pages! {
    readme: "README.md",
    first_page_for_agents: "docs/agents/README.md",
    first_page_for_ruby: "docs/ruby/README.md",
    first_page_for_the_framework: "docs/framework/README.md",
    #[cfg(target_os = "linux")]
    first_page_for_servers: "docs/servers/README.md",
    adding_a_verb: "docs/framework/adding-a-verb.md",
    catalog: "docs/framework/catalog.md",
    checking_ruby: "docs/ruby/checking-ruby.md",
    coordination: "docs/agents/coordination.md",
    generating_signatures: "docs/ruby/generating-signatures.md",
    inspecting: "docs/ruby/inspecting.md",
    safety: "docs/framework/safety.md",
}

/// No command hides from these tests in a block of another kind.
#[test]
fn the_first_pages_have_only_commands_that_are_run() {
    let first_pages = pages_under("docs").into_iter().filter(|it| it.ends_with("README.md"));
    for path in first_pages.chain(["README.md".into()]) {
        let (page, shown) = (Page::read(&path), path.display());
        for block in &page.blocks {
            match block.language.as_str() {
                "console" => assert!(
                    TESTED.iter().any(|it| path == Path::new(it)),
                    "add {shown} to `pages!`"
                ),
                "sh" => block.text.lines().for_each(assert_is_known_build),
                "diff" | "rust" => {}
                other => panic!("no test runs the `{other}` block of {shown}"),
            }
        }
    }
}

/// Whole builds are too slow to run here, so `scripts/check-readme` runs them before a release.
fn assert_is_known_build(line: &str) {
    let command = line.split('#').next().unwrap().trim_end();
    if let Some(package) = command.strip_prefix("cargo install --locked --path ") {
        let main = Path::new(REPOSITORY).join(package).join("src/main.rs");
        assert!(main.exists(), "`{line}` names no program");
    } else {
        let is_known = command == "cargo test --workspace" || command == FIRST_COMMAND;
        assert!(is_known, "no test runs `{line}`: put it in a `console` block");
    }
}

#[test]
fn the_readmes_first_command_reports_five_bugs() {
    let readme = Page::read("README.md");
    let first = readme.code_in("sh").flat_map(str::lines).next().unwrap();
    let command = first.replace("cargo run --release --", "rigor");
    let step = Step { command: &command, shown: "…\nChecked 6 files: 5 errors.\n…\n".into() };
    assert_session(&readme, &[step]);
}

#[test]
fn only_an_ellipsis_stands_for_other_text() {
    let fits = |shown: &str| Step { command: "", shown: shown.into() }.prints("a.\nb c\n");
    assert!(fits("a.\nb c\n") && fits("…\nb …\n…\n") && fits("…c\n"));
    assert!(!fits("a.\n") && !fits("..\nb c\n") && !fits("…\nc\n") && !fits(""));
}

struct Step<'a> {
    command: &'a str,
    shown: String,
}

impl Step<'_> {
    fn prints(&self, output: &str) -> bool {
        let line_pattern = |line| match line {
            "…" => "(.*\n)?".to_owned(),
            _ => regex_lite::escape(line).replace('…', ".*") + "\n",
        };
        let pattern: String = self.shown.lines().map(line_pattern).collect();
        Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(output)
    }
}

fn assert_page_is_true(path: &str) {
    let page = Page::read(path);
    let mut steps: Vec<Step<'_>> = Vec::new();
    for line in page.code_in("console").flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => steps.push(Step { command, shown: String::new() }),
            None => steps.last_mut().expect("a command comes first").shown += &format!("{line}\n"),
        }
    }
    assert!(!steps.is_empty(), "{path} has no commands");
    assert_session(&page, &steps);
}

fn assert_session(page: &Page, steps: &[Step<'_>]) {
    let home = tempfile::tempdir().unwrap();
    let mut shell = shell_for(page, home.path());
    // A NUL ends each command's output, and another its status.
    let script = steps.iter().map(|it| format!("{}\nprintf '\\000%s\\000' $?\n", it.command));
    let output = shell.arg("-c").arg(format!("exec 2>&1\n{}", String::from_iter(script))).output();
    let output = String::from_utf8(output.unwrap().stdout).unwrap();
    let mut parts = output.split('\0');
    for step in steps {
        let Step { command, shown } = step;
        let (printed, status) = (parts.next().unwrap(), parts.next().unwrap_or("none"));
        // Status 1 is a finding. A failure passes only if the page shows its error.
        let is_status_right = matches!(status, "0" | "1") || shown.contains("error: ");
        assert!(
            step.prints(printed) && is_status_right,
            "`{command}` exits with {status}, and prints\n{printed}\nbut the page shows\n{shown}"
        );
    }
}

/// A shell that has our programs, and nothing of this user's but the `PATH`.
fn shell_for(page: &Page, home: &Path) -> Command {
    let (programs, folder) = (home.join("bin"), home.join("rigor"));
    fs::create_dir(&programs).unwrap();
    for (name, program) in PROGRAMS {
        symlink(program, programs.join(name)).unwrap();
    }
    fs::write(home.join(".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n").unwrap();

    fs::create_dir(&folder).unwrap();
    let examples = Path::new(REPOSITORY).join("examples");
    assert!(Command::new("cp").arg("-R").args([&examples, &folder]).status().unwrap().success());
    for block in &page.blocks {
        if let Some(path) = block.file.as_ref().map(|it| folder.join(it)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &block.text).unwrap();
        }
    }

    let mut shell = Command::new("sh");
    shell
        .current_dir(folder)
        .env_clear()
        .env("HOME", home)
        .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
        .env("RIGOR_CREDENTIALS", home.join("credentials"));
    shell
}
