//! WGSL and SPIR-V: what they compute on real contexts, and what is said when they are wrong.

#[path = "../support/allocations.rs"]
mod allocations;
mod arithmetic;
mod control_flow;
mod diagnostics;
mod gpu;
mod layouts;
mod limits;
mod programs;
mod published;
mod spirv;
mod textures;

use glfit::{Caps, Diagnostic, Diagnostics, Options, Source, Translation};

/// A version with no extensions, at its minimum limits.
fn target(name: &str) -> Caps {
    Caps::named(name.parse().unwrap())
}

fn translate(wgsl: &str, name: &str) -> Result<Translation, Diagnostics> {
    glfit::translate(&[Source::wgsl(wgsl)], &target(name), &Options::default())
}

/// The first error.
#[track_caller]
fn refusal(result: Result<Translation, Diagnostics>) -> Diagnostic {
    result.map(|_| "a translation").unwrap_err().errors().next().unwrap().clone()
}

/// The line that `diagnostic` points at, and the text that it underlines.
#[track_caller]
fn place(diagnostic: &Diagnostic) -> (u32, &str) {
    let at = diagnostic.location.as_ref().unwrap_or_else(|| panic!("no location in {diagnostic}"));
    (at.line, &at.snippet[at.highlight.clone()])
}
