use std::fs;

use crate::{EXCLUSIVE, board, claim, holders, refusal, report};

#[test]
fn a_damaged_or_newer_store_is_refused_and_left_alone() {
    let (board, folder) = board();
    claim(&board, "a", &["src/"]);
    let file = folder.path().join(".rigor/coordination.db");
    let sound = fs::read(&file).unwrap();
    let patched = |offset: usize, bytes: &[u8]| {
        [&sound[..offset], bytes, &sound[offset + bytes.len()..]].concat()
    };
    // SQLite's header has the user's version at 60, and the application's id at 68.
    for (bytes, code) in [
        (patched(60, &[0, 0, 0, 4]), "store_newer"),
        (patched(68, b"else"), "store_damaged"),
        (patched(4096, &vec![0xff; sound.len() - 4096]), "store_damaged"),
        (sound[..5000].to_vec(), "store_damaged"),
        (b"not a database".to_vec(), "store_damaged"),
        (b"x".to_vec(), "store_damaged"),
    ] {
        fs::write(&file, &bytes).unwrap();
        assert_eq!(refusal(board.status(&[], None)), code);
        assert_eq!(refusal(board.register("b", &[], EXCLUSIVE)), code);
        assert!(fs::read(&file).unwrap() == bytes);
    }
    fs::write(&file, &sound).unwrap();
    assert_eq!(holders(&board, "src/a.rb"), ["a"]);
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let (board, folder) = board();
    let file = folder.path().join(".rigor/coordination.db");
    fs::create_dir(file.parent().unwrap()).unwrap();
    rusqlite::Connection::open(&file)
        .unwrap()
        .execute_batch(include_str!("version_1.sql"))
        .unwrap();
    let (written, before) = (fs::read(&file).unwrap(), board.status(&[], None).unwrap());
    let work = board.work("b").unwrap().unwrap();
    assert_eq!(work.tasks[0].handoff_id.as_deref(), Some("handoff-1"));
    assert_eq!(board.inbox("c").unwrap().notices[0].handoff_id.as_deref(), Some("handoff-2"));
    assert!(fs::read(&file).unwrap() == written, "reading has changed the store");
    assert_eq!(before.agents[0].task_scope, ["src/**", "doc/é.md"]);
    assert_eq!(before.agents[0].quality_trend, [90.0]);

    claim(&board, "z", &[]);
    board.deregister("z").unwrap();
    assert_eq!(format!("{:?}", board.status(&[], None).unwrap()), format!("{before:?}"));
    let registered = board.register("b", &[], EXCLUSIVE).unwrap();
    assert_eq!(registered.task_scope, ["src/a.rb"]);
    assert_eq!(format!("{:?}", registered.earlier_work.unwrap()), format!("{work:?}"));
    assert_eq!(board.work("a").unwrap().unwrap().summaries[0].summary, "works");
    assert_eq!(board.handoff("handoff-1").unwrap().status.name(), "accepted");
    assert_eq!(report(&board, "a", 90.0, &[]).unwrap().number, 2);
    assert_eq!(board.accept("handoff-2", "c").unwrap().handoff.context.unwrap(), "why");
}
