//! Gives the program cache a fingerprint of glfit's own sources. The version number alone would let a
//! build from a later commit take the translations of an earlier one.
//!
//! It also sets `cfg(webgl)`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

fn hash_folder(folder: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else if path.is_file() {
            fs::read(path)?.hash(hasher);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // Where glow draws through WebGL. Emscripten has a loader, like any other system.
    println!("cargo::rustc-check-cfg=cfg(webgl)");
    let is = |name, value| env::var(name).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_FAMILY", "wasm") && is("CARGO_CFG_TARGET_OS", "unknown") {
        println!("cargo::rustc-cfg=webgl");
    }
    if env::var_os("CARGO_FEATURE_CACHE").is_some() {
        let mut hasher = DefaultHasher::new();
        for folder in ["src", "shaders"] {
            println!("cargo::rerun-if-changed={folder}");
            hash_folder(Path::new(folder), &mut hasher)?;
        }
        println!("cargo::rustc-env=GLFIT_FINGERPRINT={:016x}", hasher.finish());
    }
    Ok(())
}
