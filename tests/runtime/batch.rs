//! Linking many programs at once.

use crate::rig::{COVER, Rig};
use crate::spy::{self, Call};
use crate::state;
use glfit::{Batch, Diagnostics, Included, Options, Program, Progress, Source};
use glow::HasContext;
use std::sync::{Arc, Barrier, Mutex};

/// A program whose red is `red` 255ths.
pub fn shade(red: usize) -> [Source<'static>; 2] {
    let fragment = format!("void main() {{ gl_FragColor = vec4({red}.0 / 255.0, 0, 0, 1); }}");
    [Source::vertex(COVER), Source::fragment(format!("#version 100\n{fragment}"))]
}

/// The programs whose reds are 0, 10, 20 and so on.
pub fn shades(count: usize) -> Batch {
    let mut batch = Batch::default();
    for position in 0..count {
        assert_eq!(batch.push(shade(10 * position), Options::default()), position);
    }
    batch
}

pub fn assert_shades(rig: &Rig, programs: &[Result<Program, Diagnostics>], count: usize) {
    assert_eq!(programs.len(), count);
    for (position, program) in programs.iter().enumerate() {
        rig.cover(program.as_ref().unwrap(), 1).unwrap();
        rig.assert_all([10 * position as u8, 0, 0, 255]);
    }
}

/// Adds a program whose translation calls `during`.
fn push_calling(batch: &mut Batch, during: impl Fn() + Send + Sync + 'static) {
    let resolver = move |path: &str, _: &str| {
        during();
        Ok(Included { name: path.into(), text: "void main() {}".into() })
    };
    let sources = [Source::vertex(COVER), Source::fragment("#version 300 es\n#include \"main\"")];
    batch.push(sources, Options::default().with(|it| it.includes = Some(Arc::new(resolver))));
}

#[test]
fn results_keep_their_order_and_one_failure_spoils_no_other() {
    for (context, threads) in [("gl4.5", 0), ("gl4.5", 4), ("gles3.0-bare", 2)] {
        let rig = Rig::with_target(context, 0);
        let mut batch = shades(8).threads(threads);
        let wrong = Source::fragment("void main() {\nmissing; }").named("wrong.frag");
        batch.push([Source::vertex(COVER), wrong], Options::default());
        let mut programs = state::assert_kept(&rig, "a batch", || batch.start(&rig.shim).finish(&rig.shim));
        let error = programs.pop().unwrap().unwrap_err().to_string();
        assert!(error.contains("wrong.frag:2"), "{error}");
        assert_shades(&rig, &programs, 8);
    }
}

#[test]
fn an_empty_batch_is_done() {
    let rig = Rig::open("gl3.3");
    let mut loading = Batch::default().start(&rig.shim);
    let progress = loading.poll(&rig.shim, || true);
    assert!(progress.is_done() && progress.fraction() == 1.0);
    assert!(loading.finish(&rig.shim).is_empty());
}

#[test]
fn everything_is_submitted_before_anything_is_asked() {
    for (context, can_ask) in [("gl4.5", true), ("gl3.3-bare", false)] {
        let rig = Rig::with_target(context, 0);
        let shim = spy::shim(&rig);
        let mut loading = shades(3).threads(0).start(&shim);
        // With no time to spare, each poll takes one step.
        for (submitted, finished) in [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (3, 3)] {
            assert_eq!(loading.poll(&shim, || false), Progress { submitted, finished, total: 3 });
        }
        let calls = spy::take_calls();
        assert_eq!(calls[..9], [Call::Compile, Call::Compile, Call::Link].repeat(3));
        assert_eq!(calls.contains(&Call::AskCompletion), can_ask);
        assert_shades(&rig, &loading.finish(&shim), 3);
    }
}

#[test]
fn a_poll_never_waits_for_a_busy_driver() {
    let rig = Rig::with_target("gl4.5", 0);
    let shim = spy::shim(&rig);
    let mut loading = shades(4).threads(0).start(&shim);
    spy::with(|spy| spy.is_busy_with = Some(|_| true));
    assert_eq!(loading.poll(&shim, || true).fraction(), 0.5);
    assert!(!spy::take_calls().contains(&Call::AskLinkStatus));
    // A program and its two shaders take three names, so this is every other program.
    spy::with(|spy| spy.is_busy_with = Some(|program| program % 2 == 1));
    assert_eq!(loading.poll(&shim, || true).finished, 2);
    assert_shades(&rig, &loading.finish(&shim), 4);
}

#[test]
fn translations_run_side_by_side_and_a_poll_never_waits_for_them() {
    let rig = Rig::open("gl3.3");
    let (mut batch, all_three) = (Batch::default().threads(2), Arc::new(Barrier::new(3)));
    for meeting in [all_three.clone(), all_three.clone()] {
        push_calling(&mut batch, move || _ = meeting.wait());
    }
    let mut loading = batch.start(&rig.shim);
    let progress = loading.poll(&rig.shim, || true);
    all_three.wait();
    assert_eq!(progress.submitted, 0);
    assert!(loading.finish(&rig.shim).iter().all(Result::is_ok));
}

#[test]
#[should_panic = "the resolver's own"]
fn a_panic_on_a_thread_reaches_the_caller() {
    let rig = Rig::open("gl3.3");
    let mut batch = shades(2).threads(2);
    push_calling(&mut batch, || panic!("the resolver's own"));
    batch.start(&rig.shim).finish(&rig.shim);
}

#[test]
fn cancelling_leaves_no_object_and_no_thread() {
    let rig = Rig::open("gl3.3");
    let (mut batch, held) = (shades(3).threads(2), Arc::new(Mutex::new(())));
    let by_the_batch = held.clone();
    push_calling(&mut batch, move || drop(by_the_batch.lock()));
    let mut loading = batch.start(&rig.shim);
    while loading.poll(&rig.shim, || false).finished == 0 {
        std::thread::yield_now();
    }
    loading.cancel(&rig.shim);
    assert_eq!(Arc::strong_count(&held), 1);
    for name in (1..20).filter_map(std::num::NonZeroU32::new) {
        let gl = rig.gl();
        assert!(unsafe {
            !gl.is_program(glow::NativeProgram(name)) && !gl.is_shader(glow::NativeShader(name))
        });
    }
    rig.assert_no_error("cancelling");
}
