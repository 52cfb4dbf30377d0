//! The library in a C program that knows nothing of it.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::process::Command;
use tempfile::TempDir;

const WAYS: [&str; 4] = ["LINKED", "PROC_ADDRESS", "DLSYM", "DLSYM_PROC_ADDRESS"];
const GLFIT: &str = "glfit";

/// A folder in which to build and run C programs, and variables for those.
struct Folder(TempDir, &'static [(&'static str, &'static str)]);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), &[])
    }

    /// Builds one of this folder's C files. An `output` that ends in `.so` is a library.
    fn build(&self, output: &str, source: &str, options: &str) {
        let mut cc = Command::new("cc");
        cc.arg(format!("{}/tests/{source}", env!("CARGO_MANIFEST_DIR"))).args(["-fPIC", "-o", output]);
        cc.args(output.ends_with(".so").then_some("-shared")).args(options.split(' ')).arg("-ldl");
        assert!(cc.current_dir(&self.0).status().unwrap().success());
    }

    fn build_app(&self, way: &str) {
        self.build(way, "app.c", &format!("-D{way} -Wl,--as-needed -lEGL -lGLESv2"));
    }

    /// What a command prints on standard output and standard error. [`GLFIT`] stands for the library.
    fn run(&self, command: &[&str], preloads: &[&str], settings: &str) -> [String; 2] {
        let library = std::env::current_exe().unwrap().with_file_name("libglfit_preload.so");
        let paths =
            preloads.iter().map(|&it| if it == GLFIT { library.clone() } else { self.0.path().join(it) });
        let output = Command::new(self.0.path().join(command[0]))
            .args(&command[1..])
            .current_dir(&self.0)
            .env("LD_PRELOAD", std::env::join_paths(paths).unwrap())
            .env("GLFIT_SETTINGS", settings)
            .envs(self.1.iter().copied())
            .output()
            .unwrap();
        assert!(output.status.success(), "{command:?} with {preloads:?}: {output:?}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }
}

/// What `app.c` prints.
fn run(way: &str, minor: &str, settings: &str) -> [String; 2] {
    let folder = Folder::new();
    folder.build_app(way);
    folder.run(&[way, minor], &[GLFIT], settings)
}

const GREEN: &str = "OpenGL ES 3.0, green 255, error 0\n";
const LESSER: &str = r#"{"context": "gles3.0-bare"}"#;

#[test]
fn every_way_to_a_function_leads_through_glfit() {
    for way in WAYS {
        assert_eq!(run(way, "0", LESSER), [GREEN, ""], "{way}");
    }
}

#[test]
fn polyfilled_blocks_are_bound_with_plain_calls() {
    let folder = Folder::new();
    folder.build("blocks", "blocks.c", "-lEGL -lGLESv2");
    let native = folder.run(&["blocks"], &[], "");
    assert_eq!(native, ["red 51, green 102, error 0\n", ""]);
    let settings = r#"{"context": "gles3.0-bare", "without": ["uniform-blocks"]}"#;
    assert_eq!(folder.run(&["blocks"], &[GLFIT], settings), native);
}

#[test]
fn a_compute_shader_runs_where_opengl_es_3_1_is_provided_and_can_be_checked() {
    let folder = Folder::new();
    folder.build("compute", "compute.c", "-lEGL -lGLESv2");
    let run = |command: &[&str], settings| folder.run(command, &[GLFIT], settings);
    assert_eq!(run(&["compute"], LESSER)[0], "no context\n");
    let providing = r#"{"context": "gles3.0-bare", "provide": [{"version": "gles3.1"}]}"#;
    assert_eq!(run(&["compute"], providing), ["OpenGL ES 3.1, sum 100, error 0\n", ""]);

    let checking = r#"{"check_kernels": true}"#;
    let [sum, findings] = run(&["compute"], checking);
    assert!(sum.ends_with("sum 100, error 0\n") && findings.is_empty(), "{sum}{findings}");
    let [_, findings] = run(&["compute", "without its barrier"], checking);
    assert!(findings.contains(":6: ") && findings.contains("`terms`"), "{findings}");
}

#[test]
fn a_patch_is_drawn_where_tessellation_is_provided() {
    let folder = Folder::new();
    folder.build("patches", "patches.c", "-lEGL -lGLESv2");
    let run = |settings: &str| folder.run(&["patches"], &[GLFIT], settings);
    let providing =
        |more| format!(r#"{{"context": "gles3.0-bare", "provide": [{{"version": "gles3.1"}}{more}]}}"#);
    assert_eq!(run(&providing("")), ["no extension\n", ""]);
    let native = folder.run(&["patches"], &[], "");
    assert_eq!(native, ["green 14, error 0\n", ""]);
    assert_eq!(run(&providing(r#", {"extension": "GL_EXT_tessellation_shader"}"#)), native);
    assert_eq!(run(r#"{"without": ["tessellation"]}"#), native);
}

#[test]
fn a_lesser_device_refuses_a_higher_version() {
    assert_eq!(run("DLSYM", "1", LESSER)[0], "no context\n");
}

const PROVIDING: &str = r#"{"provide": [{"version": "gl3.3"}]}"#;
const STOPS_AT_3_1: &[(&str, &str)] = &[("MESA_EXTENSION_OVERRIDE", "-GL_ARB_depth_clamp")];
const STOPS_AT_3_3: &[(&str, &str)] = &[("MESA_EXTENSION_OVERRIDE", "-GL_ARB_sample_shading")];
const CORE: &str = "3.3 (Core Profile)\n";
const REFUSED: &str = "no context, error 0x3009\n";

/// A folder with `desktop.c` built, for a driver that has these variables.
fn desktop_app(variables: &'static [(&str, &str)]) -> Folder {
    let folder = Folder(Folder::new().0, variables);
    folder.build("desktop", "desktop.c", "-lEGL -lGLESv2");
    folder
}

#[test]
fn a_driver_of_opengl_3_1_serves_the_provided_version_and_those_below() {
    let folder = desktop_app(STOPS_AT_3_1);
    for (request, given) in [
        (["33", "core"], CORE),
        (["32", "core"], CORE),
        (["33", "compatibility"], "3.3 (Compatibility Profile)\n"),
        (["10", "compatibility"], "3.3 (Compatibility Profile)\n"),
        (["40", "core"], REFUSED),
        (["27", "core"], REFUSED),
    ] {
        assert_eq!(
            folder.run(&["desktop", request[0], request[1]], &[GLFIT], PROVIDING),
            [given, ""],
            "{request:?}"
        );
    }
}

#[test]
fn a_driver_of_opengl_3_3_serves_4_3_or_is_told_the_option() {
    let folder = desktop_app(STOPS_AT_3_3);
    let run = |version, settings: &str| folder.run(&["desktop", version, "core"], &[GLFIT], settings);
    assert_eq!(run("41", &PROVIDING.replace("gl3.3", "gl4.3")), ["4.3 (Core Profile)\n", ""]);
    assert_eq!(run("44", &PROVIDING.replace("gl3.3", "gl4.3"))[0], REFUSED);
    assert!(run("41", PROVIDING)[1].contains("`glfit run --provide gl4.1` would supply one"));
}

#[test]
fn each_glx_context_keeps_its_own_state() {
    let folder = Folder(Folder::new().0, STOPS_AT_3_1);
    folder.build("glx", "glx.c", "-Wall");
    // The X server isn't to have the library.
    let line = r#"library=$LD_PRELOAD; unset LD_PRELOAD; xvfb-run -a env "LD_PRELOAD=$library" ./glx"#;
    assert_eq!(folder.run(&["/bin/sh", "-c", line], &[GLFIT], PROVIDING), ["1010", ""]);
}

#[test]
fn a_request_for_opengl_es_is_left_alone() {
    let (folder, request) = (desktop_app(STOPS_AT_3_1), ["desktop", "30", "es"]);
    assert_eq!(folder.run(&request, &[GLFIT], PROVIDING), folder.run(&request, &[], ""));
}

#[test]
fn a_failed_request_is_told_the_option_that_would_serve_it() {
    let folder = desktop_app(STOPS_AT_3_1);
    let advice = "glfit: warning: the driver has no OpenGL 3.2 context; `glfit run --provide gl3.3` would supply one\n";
    assert_eq!(folder.run(&["desktop", "32", "core"], &[GLFIT], "{}"), [REFUSED, advice]);
    assert_eq!(folder.run(&["desktop", "45", "core"], &[GLFIT], "{}"), [REFUSED, ""]);
}

#[test]
fn a_driver_that_has_the_version_is_left_alone() {
    let (folder, request) = (desktop_app(&[]), ["desktop", "33", "core"]);
    assert_eq!(folder.run(&request, &[GLFIT], PROVIDING), folder.run(&request, &[], ""));
}

#[test]
fn opengl_es_serves_the_core_profile_and_refuses_fixed_function() {
    let (folder, settings) = (desktop_app(&[]), PROVIDING.replacen('{', r#"{"context": "gles3.0", "#, 1));
    for (request, given) in [
        (["33", "core"], CORE),
        (["31", "core"], CORE),
        (["21", "core"], CORE),
        (["33", "robust"], CORE),
        (["33", "compatibility"], REFUSED),
        (["21", "compatibility"], REFUSED),
    ] {
        assert_eq!(
            folder.run(&["desktop", request[0], request[1]], &[GLFIT], &settings),
            [given, ""],
            "{request:?}"
        );
    }
}

#[test]
fn an_egl_without_desktop_opengl_shows_it() {
    let folder = desktop_app(&[("LD_LIBRARY_PATH", ".")]);
    let system = Command::new("cc").arg("-print-file-name=libEGL.so.1").output().unwrap().stdout;
    // Under another name, the system's EGL is one that the stand-in can depend on.
    let mut copy = std::fs::read(String::from_utf8(system).unwrap().trim()).unwrap();
    let name = copy.windows(12).position(|it| it == b"libEGL.so.1\0").unwrap();
    copy[name..name + 6].copy_from_slice(b"libSYS");
    std::fs::write(folder.0.path().join("libSYS.so.1"), copy).unwrap();
    folder.build(
        "libEGL.so",
        "desktop.c",
        r#"-DES_ONLY_EGL="libSYS.so.1" -Wl,--no-as-needed,-soname,libEGL.so.1 ./libSYS.so.1"#,
    );
    std::fs::rename(folder.0.path().join("libEGL.so"), folder.0.path().join("libEGL.so.1")).unwrap();

    assert_eq!(folder.run(&["desktop", "33", "core"], &[], "")[0], "no API\n");
    assert_eq!(folder.run(&["desktop", "33", "core"], &[GLFIT], PROVIDING), [CORE, ""]);
    assert_eq!(folder.run(&["desktop", "21", "compatibility"], &[GLFIT], PROVIDING), [REFUSED, ""]);
}

#[test]
fn settings_that_make_no_sense_are_named_and_ignored() {
    let [output, errors] = run("LINKED", "1", r#"{"context": "gl9"}"#);
    assert!(output.ends_with("green 255, error 0\n"), "{output}");
    assert!(errors.starts_with("glfit: error: GLFIT_SETTINGS is ignored: `gl9`"), "{errors}");
}

#[test]
fn other_preloads_see_the_apps_own_calls_and_pass_them_on_to_glfit() {
    let folder = Folder::new();
    WAYS.iter().for_each(|way| folder.build_app(way));
    folder.build("second.so", "tracer.c", "-DNEXT -DNAME=\"second\"");
    for kind in ["NEXT", "HANDLE", "PROC_ADDRESS", "HOOK_DLSYM", "OVERLAY"] {
        folder.build("first.so", "tracer.c", &format!("-D{kind} -DNAME=\"first\""));
        let mut orders = vec![&[GLFIT, "first.so"][..], &["first.so", GLFIT]];
        match kind {
            "NEXT" => {
                orders.extend([&[GLFIT, "first.so", "second.so"][..], &["first.so", GLFIT, "second.so"]])
            }
            // Ahead of glfit, it would leave glfit no look-up to see.
            "OVERLAY" => orders.truncate(1),
            _ => {}
        }
        for (order, way) in orders.iter().flat_map(|order| WAYS.map(|way| (order, way))) {
            let others: Vec<&str> = order.iter().copied().filter(|it| *it != GLFIT).collect();
            let [_, native] = folder.run(&[way, "0"], &others, "");
            let [output, counts] = folder.run(&[way, "0"], order, LESSER);
            assert!(way != "LINKED" || kind == "OVERLAY" || native.contains("1 draws, 1 links"), "{native}");
            assert_eq!([&*output, &counts], [GREEN, &native], "{kind}, {way}, {order:?}");
        }
    }
}

#[test]
fn plug_ins_and_an_apps_own_gl_library_find_what_they_found_before() {
    let folder = Folder::new();
    for (output, options) in [
        ("own.so", "-DOWN_GL"),
        ("uses_own.so", "-DUSER ./own.so"),
        ("old_own.so", "-DOWN_GL -Wl,--hash-style=sysv"),
        ("uses_old_own.so", "-DUSER ./old_own.so"),
        ("uses_system.so", "-DUSER -lEGL -lGLESv2"),
        ("helper.so", "-DHELPER"),
        ("uses_helper.so", "-Wl,--no-as-needed ./helper.so -lGLESv2"),
        ("host", "-DHOST"),
        ("own_host", "-DHOST -Wl,--no-as-needed ./uses_own.so ./own.so"),
        ("system_host", "-DHOST -Wl,--no-as-needed ./uses_system.so"),
    ] {
        folder.build(output, "look_up.c", options);
    }
    for (command, part) in [
        (&["own_host"][..], "linked own, asked own, default own, next own, global own"),
        (&["system_host", "./uses_own.so"], "linked system, asked system, default system, next own"),
        (&["host", "./uses_system.so"], "default system, next system, global none"),
        (&["host", "./uses_old_own.so"], "linked own"),
        (&["host", "./uses_own.so", "./uses_system.so"], "linked own"),
        (&["host", "./uses_system.so", "./uses_own.so"], "linked own"),
        (&["host", "./uses_helper.so"], "helper found\nhost none, error"),
        (&["host", "./uses_system.so", "./helper.so"], "helper none"),
    ] {
        let native = folder.run(command, &[], "");
        assert!(native[0].contains(part), "{command:?}: {native:?}");
        assert_eq!(folder.run(command, &[GLFIT], "{}"), native, "{command:?}");
    }
}
