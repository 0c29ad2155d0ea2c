use std::thread;

use rigor_ruby_syntax::{Interner, Name, name};

#[test]
fn names_compare_by_text() {
    let (last, first) = (Name::new("zebra"), Name::new("aardvark"));
    assert!(first < last);
    assert_eq!(name!("zebra"), last);
    assert_eq!(format!("{last} {first:?}"), r#"zebra "aardvark""#);
}

#[test]
fn ids_are_dense_and_shared_between_threads() {
    let interner = Interner::default();
    let intern_all = || (0..5_000).map(|n| interner.intern(n.to_string())).collect::<Vec<_>>();
    let (theirs, ours) = thread::scope(|scope| {
        let other = scope.spawn(intern_all);
        let ours = intern_all();
        (other.join().unwrap(), ours)
    });
    assert_eq!(theirs, ours);
    assert!(ours.into_iter().eq(0..5_000));
    assert_eq!(interner.get(4_321), "4321");
}
