//! Workarounds and small floats on the command line.

use crate::Folder;

const SHADER: &str = "precision mediump float; uniform float x;
void main() { gl_FragColor = vec4(x > 0.0 && x < 1.0); }";

#[test]
fn workarounds_are_forced_by_name() {
    let folder = Folder::with(&[("a.frag", &format!("#version 100\n{SHADER}"))]);
    let run = |options| folder.run(&format!("translate a.frag --target gl3.3 {options}"));
    assert!(!run("--workaround atan2,short-circuit").success().contains("&&"));
    assert!(run("--workaround short-circuit=off").success().contains("&&"));
    run("--workaround short").fails(2, "short-circuit");
    run("--workaround atan2=maybe").fails(2, "on or off");
    assert!(run("--small-floats half").success().contains("glfit_half"));
    run("--small-floats tiny").fails(2, "half");
}

#[test]
fn the_probe_lists_them() {
    let folder = Folder::with(&[]);
    assert!(folder.run("probe --target gl3.3 --all").success().contains("texel-fetch-offset"));
    assert!(!folder.run("probe --target gl3.3").success().contains("workaround"));
}
