//! Random kernels give the same words natively and on every rung that takes them.
//!
//! `GLFIT_SEEDS=FIRST..END` tries others than the usual few.

use crate::device::{Device, difference, rung};
use crate::generator::{Reach, job};
use glfit::Polyfill;
use glfit::kernel::RunOptions;

/// Each rung, with a context and what to hide from it so that no faster rung is taken.
const RUNGS: &[(Polyfill, &str, &[&str])] = &[
    (Polyfill::GatherKernel, "gles3.0-bare", &[]),
    (Polyfill::ScatterKernel, "gles3.0-bare", &["gather-kernel"]),
    (Polyfill::BlendedAtomics, "gl3.3-bare", &[]),
    (Polyfill::CpuKernel, "gles3.0-bare", &["gather-kernel", "scatter-kernel"]),
];

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("GLFIT_SEEDS") else { return 0..40 };
    let (first, end) = range.split_once("..").expect("`GLFIT_SEEDS` is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

fn reach(seed: u64) -> Reach {
    Reach::ALL[seed as usize % Reach::ALL.len()]
}

#[test]
fn every_rung_gives_the_native_words() {
    let native = Device::native();
    let mut rungs =
        Vec::from_iter(RUNGS.iter().map(|(rung, name, hidden)| (*rung, Device::open(name, hidden), 0)));
    let mut failures = Vec::new();
    for seed in seeds() {
        let job = job(seed, reach(seed));
        let expected = native.run(&job);
        for (wanted, device, taken) in &mut rungs {
            let program = device.link(&job);
            if rung(&program) == Some(*wanted) {
                let words = device.dispatch(&program, &job).unwrap();
                *taken += u32::from(device.shim.polyfills_used().contains(*wanted));
                if let Some(difference) = difference(&words, &expected) {
                    eprintln!("seed {seed}:\n{}", job.source);
                    failures.push(format!("seed {seed}, {wanted:?}: {difference}"));
                }
            }
            device.shim.delete_program(program);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    for (rung, _, taken) in rungs {
        println!("{rung:?} took {taken} kernels");
        assert!(taken > 0, "{rung:?} took no kernel");
    }
}

#[test]
fn the_checker_finds_nothing_in_them() {
    let device = Device::cpu();
    device.shim.set_kernel_options(RunOptions { check: true, ..RunOptions::default() });
    for seed in seeds() {
        let job = job(seed, reach(seed));
        device.run(&job);
        assert_eq!(device.shim.take_findings(), [], "seed {seed}:\n{}", job.source);
    }
}
