//! The C library, as a C programmer uses it: through its header and its pkg-config file.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(format!("{CRATE}/cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(format!("{CRATE}/src/lib.rs"));
    builder.generate().unwrap().write(&mut generated);
    let header = format!("{CRATE}/include/glfit.h");
    if std::env::var_os("GLFIT_BLESS").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert!(fs::read(header).unwrap() == generated, "run `GLFIT_BLESS=1 cargo test -p glfit-c`");
}

/// Builds a C file against an installation that has only `library`, runs it, and gives what it prints.
fn run(source: &str, library: &str) -> String {
    let prefix = tempfile::tempdir().unwrap();
    let (prefix, built) = (prefix.path(), std::env::current_exe().unwrap().with_file_name(library));
    fs::create_dir_all(prefix.join("lib/pkgconfig")).unwrap();
    std::os::unix::fs::symlink(built, prefix.join("lib").join(library)).unwrap();
    std::os::unix::fs::symlink(format!("{CRATE}/include"), prefix.join("include")).unwrap();
    fs::copy(format!("{CRATE}/glfit.pc.in"), prefix.join("lib/pkgconfig/glfit.pc")).unwrap();

    let script = r#"cc -std=c11 -Wall -Wextra -Werror "$0" $(pkg-config --static --cflags --libs glfit) -lEGL && ./a.out"#;
    let output = Command::new("sh")
        .args(["-c", script])
        .arg(Path::new(CRATE).join(source))
        .current_dir(prefix)
        .env("PKG_CONFIG_PATH", "lib/pkgconfig")
        .env("LD_LIBRARY_PATH", "lib")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_example_draws_with_either_library() {
    for library in ["libglfit_c.so", "libglfit_c.a"] {
        let output = run("../examples/c/main.c", library);
        for line in [
            "blending is polyfilled",
            " es\n",
            "dual-source: polyfill two-pass",
            "the pixel is 51 153 102 255",
        ] {
            assert!(output.contains(line), "{library} gives no {line:?} in\n{output}");
        }
    }
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let output = run("tests/errors.c", "libglfit_c.so");
    for cause in [
        "loader is NULL",
        "no `glGetString`",
        "`gles3` is not a context name",
        "`multiview`?",
        "no glfit_stage",
        "sky.vert:2:",
    ] {
        assert!(output.contains(cause), "no {cause:?} in\n{output}");
    }
}

#[test]
fn a_second_link_comes_from_the_cache() {
    let output = run("tests/cache.c", "libglfit_c.so");
    let (first, second) = output.split_once("again\n").unwrap();
    assert_eq!([first, second].map(|it| it.contains("is loaded from the cache")), [false, true], "{output}");
    assert!(second.contains("the pixel is 51 153 102 255"), "{output}");
}
