//! Imports point one way.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::path::Path;

/// The library's modules. Each may use only those before it.
const LAYERS: &[&str] = &[
    "enum_set",
    "caps",
    "source",
    "diagnostic",
    "reflection",
    "plan",
    "options",
    "glsl",
    "lower",
    "vulkan",
    "spirv",
    "wgsl",
    "compute",
    "translate",
    "runtime",
    "cache",
    "batch",
    "context",
    "intercept",
    "suite",
];

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The first name of each path in the `a::b` or `{a::{b}, c}` that `text` starts with.
fn first_names(text: &str) -> Vec<&str> {
    let name = |at: usize| text[at..].trim_start().split(|it| !is_in_name(it)).next().unwrap();
    let (mut names, mut depth) = (vec![name(0)], 0);
    for (at, character) in text.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (depth, character) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(at + 1)),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// A file without its comments and its unit tests.
fn code(path: &Path) -> String {
    let text = read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn no_module_uses_one_above_it() {
    let layer = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let root = code(Path::new("src/lib.rs"));
    let exports = root.split("\npub use ").skip(1).filter_map(|rest| rest.split_once("::"));
    let homes = BTreeMap::from_iter(
        exports.flat_map(|(module, names)| first_names(names).into_iter().map(move |name| (name, module))),
    );
    assert_eq!(homes["Shim"], "runtime");

    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new("src").into_iter().map(Result::unwrap) {
        let path = entry.path();
        let module = path.iter().nth(1).map_or("lib", |part| part.to_str().unwrap().trim_end_matches(".rs"));
        if path.extension().is_none_or(|it| it != "rs") || ["lib", "main", "cli"].contains(&module) {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("`{module}` needs a place in LAYERS"));
        for name in code(path).split("crate::").skip(1).flat_map(first_names) {
            if layer(homes.get(name).unwrap_or(&name)).is_none_or(|used| used > own) {
                faults.push(format!("{} uses crate::{name}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The parts of the largest folders. Each may use only those before it.
const PARTS: &[(&str, &[&str])] = &[
    ("runtime", &["error", "gl", "store", "driver", "state", "program", "draw", "polyfill", "shim"]),
    ("intercept", &["entry", "settings", "context", "program", "calls", "provide", "loader"]),
    (
        "lower",
        &[
            "context",
            "rewrite",
            "analysis",
            "finish",
            "interface",
            "control",
            "types",
            "buffers",
            "wide",
            "functions",
            "textures",
            "rasteriser",
            "draw",
            "stages",
            "snapshots",
        ],
    ),
];

#[test]
fn no_part_of_a_folder_uses_one_above_it() {
    let mut faults = Vec::new();
    for (folder, parts) in PARTS {
        let root = Path::new("src").join(folder);
        let exports = code(&root.join("mod.rs"));
        let exports =
            exports.split(" use ").skip(1).filter_map(|rest| rest.split_once(';')?.0.split_once("::"));
        let homes = Vec::from_iter(exports.filter(|it| parts.contains(&it.0)));
        let rank = |name: &str| {
            let home =
                homes.iter().find(|(_, rest)| rest.split(|it| !is_in_name(it)).any(|word| word == name));
            parts
                .iter()
                .position(|part| *part == name)
                .or_else(|| parts.iter().position(|part| *part == home.map_or("", |it| it.0)))
        };
        for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
            let path = entry.path();
            let part =
                path.iter().nth(2).map_or("mod", |part| part.to_str().unwrap().trim_end_matches(".rs"));
            if path.extension().is_none_or(|it| it != "rs") || part == "mod" {
                continue;
            }
            let own = rank(part).unwrap_or_else(|| panic!("`{folder}/{part}` needs a place in PARTS"));
            let depth = entry.depth() - usize::from(path.ends_with("mod.rs"));
            let text =
                code(path).replace(&format!(" {}", "super::".repeat(depth)), &format!(" crate::{folder}::"));
            for name in text.split(&format!("crate::{folder}::")).skip(1).flat_map(first_names) {
                if rank(name).is_some_and(|used| used > own) {
                    faults.push(format!("{} uses {folder}::{name}", path.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
