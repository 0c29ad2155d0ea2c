use crate::sandbox::Sandbox;

#[test]
fn the_verb_and_the_flag_agree() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(sandbox.run("version").stdout, sandbox.run("--version").stdout);
    assert_eq!(sandbox.json("version")["version"], env!("CARGO_PKG_VERSION"));
}
