//! A check within the limits that a CI runner may set.

use std::process::Command;

use crate::sandbox::{Sandbox, TYPO};

#[test]
fn many_threads_fit_in_four_gigabytes_of_address_space() {
    let project = Sandbox::new(&[("a.rb", TYPO)]);
    for threads in ["12", "64"] {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 4000000 && exec "$0" check"#, env!("CARGO_BIN_EXE_rigor")]);
        let output =
            shell.env("RAYON_NUM_THREADS", threads).current_dir(project.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains("upcse"), "{output:?}");
    }
}
