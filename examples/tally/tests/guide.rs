//! `docs/framework/getting-started.md` shows this package's files whole, and its commands print what it says.

use std::fs;

fn guide() -> String {
    fs::read_to_string("../../docs/framework/getting-started.md").unwrap().replace('\r', "")
}

#[test]
fn the_guide_has_each_file() {
    let sources = fs::read_dir("src").unwrap().map(|it| it.unwrap().file_name());
    let sources = sources.map(|name| format!("src/{}", name.display()));
    let others = ["Cargo.toml", "tests/server.rs", "tests/folder/poem.txt"].map(str::to_owned);
    let guide = guide();
    for file in sources.chain(others) {
        let (_, block) = guide.split_once(&format!("`{file}`:\n\n```")).expect(&file);
        let shown = block.split_once('\n').unwrap().1.split("```").next().unwrap();
        assert_eq!(shown, fs::read_to_string(&file).unwrap().replace('\r', ""), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn the_guides_commands_print_what_it_shows() {
    use std::path::Path;

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("guide");
    fs::create_dir_all(&folder).unwrap();
    fs::copy("tests/folder/poem.txt", folder.join("poem.txt")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_tally")).parent().unwrap();

    let guide = guide();
    let blocks = guide.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let (commands, shown): (Vec<_>, Vec<_>) =
        blocks.flat_map(str::lines).partition(|line| line.starts_with("$ "));
    let script: Vec<_> = commands.iter().map(|line| &line[2..]).collect();
    let output = std::process::Command::new("sh")
        .args(["-ec", &script.join("\n")])
        .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success() && !shown.is_empty(), "{output:?}");
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(), shown);
}
