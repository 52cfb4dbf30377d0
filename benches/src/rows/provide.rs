//! The frames of real programs, with OpenGL 3.3 provided on a lesser device and on the driver's own.

use crate::child;
use crate::measure::{Goal, alternate, report};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts");

pub fn frames() -> Result<()> {
    let [lesser, scenes] =
        ["lesser-mesa", "scenes"].map(|it| Path::new(SCRIPTS).join(it).display().to_string());
    let glfit = child::this_program().with_file_name("glfit").display().to_string();
    let (godot, love) = (format!("{scenes}/godot"), format!("{scenes}/love"));
    let apps = [
        ("Godot 3", &["godot3-runner", "--audio-driver", "Dummy", "--path", &godot][..]),
        ("LÖVE", &["love", &love]),
    ];
    let devices = [
        ("OpenGL 3.1", &[&*lesser, "gl3.1", &glfit, "run", "--provide", "gl3.3", "--"][..], 1.05),
        ("OpenGL ES 3.0", &[&glfit, "run", "--context", "gles3.0", "--provide", "gl3.3", "--"], 1.15),
    ];
    for ((app, words), (device, prefix, goal)) in
        apps.into_iter().flat_map(|app| devices.map(|device| (app, device)))
    {
        // Given `FRAMES`, a scene prints its median frame's seconds.
        let time = |prefix: &[&str]| {
            child::numbers::<1>(
                Command::new("xvfb-run").arg("-a").args(prefix).args(words).env("FRAMES", "200"),
            )[0]
        };
        let rounds = alternate(5, || time(prefix), || time(&[]));
        report(
            &format!("A frame of {app}, with `gl3.3` provided on {device} †"),
            "native",
            &rounds,
            Goal::AtMost(goal),
        );
    }
    Ok(())
}
