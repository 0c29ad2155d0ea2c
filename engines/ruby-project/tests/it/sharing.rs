//! What calls share, and what they do not.

use std::sync::Barrier;
use std::time::Duration;
use std::{fs, ptr, thread};

use rigor_ruby_analysis::Observer;
use rigor_ruby_project::{ProjectError, Workspaces};

use crate::Folder;

const FILES: [(&str, &str); 3] = [
    ("Gemfile", ""),
    ("a.rb", "module A\n\n  def self.value = gets.to_s\nend\n"),
    ("b.rb", "A.value.upcase\n"),
];
const BREAKING: (&str, &str) = ("a.rb", "module A\n\n  def self.value = gets.to_i\nend\n");

#[test]
fn unsaved_text_reaches_no_other_call_and_evicts_nothing() {
    let (folder, warm) = (Folder::new(&FILES), Workspaces::default());
    let saved = folder.load(&warm);
    let unsaved = warm.load(folder.project(&["b.rb"], Some(BREAKING)).unwrap(), &()).unwrap();
    assert_eq!((saved.findings().len(), unsaved.findings().len()), (0, 1));
    assert!(ptr::eq(saved.analysis(), folder.load(&warm).analysis()));
    assert!(ptr::eq(saved.analysis(), unsaved.as_saved(&()).unwrap().analysis()));
}

/// Holds an analysis up at its first step, until the test lets it go.
struct Gate(Barrier);

impl Observer for Gate {
    fn cancelled(&self) -> bool {
        false
    }

    fn progress(&self, done: usize, _: usize) {
        if done == 1 {
            self.0.wait();
            self.0.wait();
        }
    }
}

struct Withdrawn;

impl Observer for Withdrawn {
    fn cancelled(&self) -> bool {
        true
    }

    fn progress(&self, _: usize, _: usize) {}
}

#[test]
fn a_running_analysis_holds_up_neither_a_reader_nor_a_cancellation() {
    let (folder, warm) = (Folder::new(&FILES), Workspaces::default());
    let (saved, gate) = (folder.load(&warm), Gate(Barrier::new(2)));
    let with = |buffer| folder.project(&["b.rb"], Some(buffer)).unwrap();
    thread::scope(|scope| {
        let slow = scope.spawn(|| warm.load(with(BREAKING), &gate).unwrap().findings().len());
        gate.0.wait();
        let (read, withdrawn) = (folder.load(&warm), warm.load(with(("a.rb", "")), &Withdrawn));
        gate.0.wait();
        assert!(ptr::eq(saved.analysis(), read.analysis()));
        assert!(matches!(withdrawn, Err(ProjectError::Cancelled)));
        assert_eq!(slow.join().unwrap(), 1);
    });
}

#[test]
fn a_cancelled_load_spoils_nothing() {
    let (folder, warm) = (Folder::new(&FILES), Workspaces::default());
    folder.load(&warm);
    folder.write(BREAKING.0, BREAKING.1);
    assert!(warm.load(folder.project(&[], None).unwrap(), &Withdrawn).is_err());
    assert_eq!(folder.load(&warm).findings().len(), 1);
}

#[test]
fn only_the_latest_eight_projects_are_kept() {
    let (folders, warm) = ([(); 9].map(|()| Folder::new(&FILES)), Workspaces::default());
    let first = folders.each_ref().map(|folder| folder.load(&warm));
    assert!(ptr::eq(first[1].analysis(), folders[1].load(&warm).analysis()));
    assert!(!ptr::eq(first[0].analysis(), folders[0].load(&warm).analysis()));
}

#[test]
fn an_edit_inside_an_installed_gem_is_noticed_by_the_next_call() {
    const LIB: &str = "vendor/bundle/ruby/3.3.0/gems/a-1.0/lib";
    let edits: [fn(&Folder); 3] = [
        |folder| folder.write(&format!("{LIB}/a.rb"), BREAKING.1),
        |folder| {
            folder.write("saving", BREAKING.1);
            fs::rename(folder.path("saving"), folder.path(&format!("{LIB}/a.rb"))).unwrap();
        },
        |folder| {
            fs::rename(folder.path("vendor/bundle"), folder.path(".old")).unwrap();
            folder.write(&format!("{LIB}/a.rb"), BREAKING.1);
        },
    ];
    // With many files, the kernel is asked to watch them.
    let cases = [0, 300].into_iter().flat_map(|files| edits.map(|edit| (files, edit)));
    let cases = cases.map(|(files, edit)| {
        let lock = ("Gemfile.lock", "GEM\n  specs:\n    a (1.0)\n");
        let folder = Folder::new(&[lock, FILES[0], (&format!("{LIB}/a.rb"), FILES[1].1), FILES[2]]);
        (0..files).for_each(|number| folder.write(&format!("{LIB}/a/{number}.rb"), ""));
        (folder, edit)
    });
    let cases: Vec<_> = cases.collect();
    // Files that were written a moment ago are read again in any case.
    thread::sleep(Duration::from_millis(2100));
    for (folder, edit) in cases {
        let warm = Workspaces::default();
        (0..3).for_each(|_| assert_eq!(folder.load(&warm).findings().len(), 0));
        edit(&folder);
        assert_eq!(folder.load(&warm).findings().len(), 1);
    }
}
