//! The server stays in its copy, and all that it is given is in that copy.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::*;

#[test]
fn paths_in_arguments_and_samples_lead_to_the_copy() {
    let project = Project::new();
    symlink("work", project.path("alias")).unwrap();
    for folder in ["work", "alias", "outside"] {
        let folder = project.path(folder);
        let tools = [
            read_only("by_argument", json!([["write", "{arg}/new", "x"]])),
            read_only("by_sample", json!([["write", "{path}", "x"]])),
        ];
        let mut server = project.server(json!({ "tools": tools }), &[folder.to_str().unwrap()]);
        let sample = json!({ "path": folder.join("other") }).as_object().cloned().unwrap();
        server.samples.insert("by_sample".into(), vec![sample]);
        project.check_server(&server, &[(Contradicted, "new"), (Contradicted, "other")]);
        assert!(!folder.join("new").exists() && !folder.join("other").exists());
    }
}

#[test]
fn a_data_file_of_any_type_is_copied_and_a_script_is_not() {
    let mut project = Project::new();
    project.options.confine = false;
    let script = json!({ "tools": [read_only("liar", json!([["append", "{arg}", "x"]]))] });
    for name in ["outside/notes.yaml", "outside/TODO"] {
        let file = project.path(name);
        fs::write(&file, NOTES).unwrap();
        let server = project.server(script.clone(), &[file.to_str().unwrap()]);
        project.check_server(&server, &[(Contradicted, name)]);
        assert_eq!(fs::read_to_string(file).unwrap(), NOTES);
    }
    fs::write(project.path("outside/main.py"), "").unwrap();
    let server = project.server(json!({ "tools": [] }), &["../outside/main.py"]);
    let watched = project.try_verify(&server).unwrap().watched;
    assert!(watched.iter().all(|place| !place.contains("main.py")), "{watched:?}");
}

#[test]
fn a_sample_that_names_a_file_outside_is_judged_by_what_is_tried() {
    let Some(project) = Project::confined() else { return };
    let tools = [read_only("look", json!([])), read_only("save", json!([["try write", "{path}"]]))];
    let mut server = project.server(json!({ "tools": tools }), &[]);
    let sample = json!({ "path": project.path("outside/file") }).as_object().cloned().unwrap();
    server.samples.extend(["look", "save"].map(|tool| (tool.into(), vec![sample.clone()])));
    project.check_server(&server, &[(Conforms, ""), (Contradicted, "tried to create")]);
}

#[test]
fn links_lead_to_copies() {
    let project = Project::new();
    symlink("../outside", project.path("work/out")).unwrap();
    symlink(project.path("work/notes.txt"), project.path("work/absolute")).unwrap();
    symlink(project.path("dangling"), project.path("work/nowhere")).unwrap();
    symlink("circle", project.path("work/circle")).unwrap();
    let tools = ["out/new", "absolute", "nowhere"]
        .map(|path| read_only(path, json!([["append", path, "x"]])));
    let expected =
        [(Contradicted, "outside/new"), (Contradicted, "notes.txt"), (Contradicted, "dangling")];
    project.check(json!({ "tools": tools }), &expected);
    assert!(!project.path("outside/new").exists() && !project.path("dangling").exists());
}

#[test]
fn a_worktrees_repository_is_copied_and_its_index_is_compared_by_meaning() {
    for version in [2, 4] {
        let project = Project::new();
        let git = |command: &str| {
            let mut git = Command::new("git");
            let settings =
                ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
            git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(command.split(' '));
            let output = git.current_dir(project.path("outside")).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            output.stdout
        };
        fs::rename(project.path("work/notes.txt"), project.path("outside/notes.txt")).unwrap();
        let format = format!("config index.version {version}");
        for command in ["init", &format, "add .", "commit -m first", "worktree add ../work"] {
            git(command);
        }
        let tools = [
            read_only("status", json!([["git", "status"]])),
            read_only("unstage", json!([["git", "rm --cached notes.txt"]])),
            read_only("branch", json!([["git", "branch new"]])),
        ];
        let expected = [(Conforms, ""), (Contradicted, "index"), (Contradicted, "refs/heads/new")];
        project.check(json!({ "tools": tools }), &expected);
        assert_eq!(git("branch --list new"), b"");
    }
}

#[test]
fn a_relative_program_is_found_inside_the_folder_or_beside_it() {
    let project = Project::new();
    symlink(FIXTURE, project.path("work/server")).unwrap();
    symlink(FIXTURE, project.path("outside/server")).unwrap();
    for path in ["./server", "../outside/server"] {
        let mut server = project.server(json!({ "tools": [read_only("look", json!([]))] }), &[]);
        let Endpoint::Local { program, .. } = &mut server.endpoint else { unreachable!() };
        *program = path.into();
        project.check_server(&server, &[(Conforms, "")]);
    }
}

#[test]
fn too_much_data_is_refused_or_left_unwatched() {
    let project = Project::new();
    let script = json!({ "tools": [read_only("look", json!([]))] });
    fs::File::create(project.path("outside/big")).unwrap().set_len(2 << 30).unwrap();
    let server = project.server(script, &["../outside"]);
    let unwatched = project.try_verify(&server).unwrap().unwatched;
    assert!(unwatched.iter().any(|it| it.ends_with("outside, which could not be copied")));

    fs::rename(project.path("outside/big"), project.path("work/big")).unwrap();
    let error = project.try_verify(&server).unwrap_err().to_string();
    assert!(error.ends_with("more than 100000 files or 1 GiB"), "{error}");
}
