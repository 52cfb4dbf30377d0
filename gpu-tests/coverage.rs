//! Checks that this folder has a test for each feature and each polyfill.

use glfit::{Feature, Polyfill};
use std::collections::BTreeSet;

/// The features that no `.shader_test` can show, each with the reason.
const WITHOUT_A_TEST: &[(Feature, &str)] = &[
    (Feature::Barycentrics, "no software driver has it"),
    (Feature::Subgroups, "no software driver has it"),
    (Feature::SparseResidency, "no software driver has it"),
    (Feature::LodClamp, "no software driver has it"),
    (Feature::Int16, "no software driver has it"),
    (Feature::Int8, "no software driver has it"),
    (Feature::ExternalTextures, "its pictures come from EGL"),
    (Feature::VertexArrays, "it changes no pixel"),
    (Feature::DirectStateAccess, "it changes no pixel"),
    (Feature::ProgramBinaries, "it changes no pixel"),
    (Feature::ParallelCompile, "it changes no pixel"),
];

/// The polyfills that need what no software driver has. `tests/runtime` runs them on a mock.
const UNREACHABLE: &[Polyfill] = &[Polyfill::ArmFetch];

/// The words of the tests' lines that start with one of `starts`.
fn words_after(starts: &[&str]) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for path in glob::glob("gpu-tests/**/*.shader_test").unwrap() {
        let text = std::fs::read_to_string(path.unwrap()).unwrap();
        let lines = text.lines().filter(|line| starts.iter().any(|start| line.starts_with(start)));
        words.extend(lines.flat_map(str::split_whitespace).map(String::from));
    }
    words
}

const ASSERTIONS: [&str; 2] = ["verify rung ", "verify last draw "];

#[test]
fn each_feature_has_a_test() {
    let named = words_after(&[&ASSERTIONS[..], &["FEATURE ", "NATIVE "]].concat());
    let is_covered = |feature: &&Feature| {
        named.contains(feature.name()) || WITHOUT_A_TEST.iter().any(|(excused, _)| excused == *feature)
    };
    let missing = Vec::from_iter(Feature::ALL.iter().filter(|it| !is_covered(it)).map(|it| it.name()));
    assert!(missing.is_empty(), "no test has `FEATURE`, `NATIVE` or `verify rung` for {missing:?}");
}

#[test]
fn each_polyfill_is_asserted_by_a_test() {
    let named = words_after(&ASSERTIONS);
    let reachable = Polyfill::ALL.iter().filter(|polyfill| !UNREACHABLE.contains(polyfill));
    let missing = Vec::from_iter(reachable.map(|it| it.name()).filter(|name| !named.contains(*name)));
    assert!(missing.is_empty(), "no test has `verify rung` or `verify last draw` for {missing:?}");
}
