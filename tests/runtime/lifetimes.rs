//! What is left when programs, targets, shims and contexts go.

use crate::leaks::assert_no_leak;
use crate::refusals::{FETCH, TWO_SOURCES, blend, triangle};
use crate::rig::{COVER, Rig};
use glfit::{Batch, BlendFactors, DrawError, Options, Shim, Source, ViewAttachment, translate};
use glow::*;

#[test]
fn ten_thousand_programs_and_targets_leave_nothing() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let (shim, options) = (&rig.shim, Options::default());
    let sources = [Source::vertex(COVER), Source::fragment(FETCH)];
    let translation = translate(&sources, shim.caps(), &options).unwrap();
    let attachments = [ViewAttachment::new(COLOR_ATTACHMENT0, rig.array_texture(RGBA8, 2))];
    assert_no_leak(rig.gl(), 10_000, || {
        shim.delete_program(shim.link(translation.clone(), &sources, &options).unwrap());
        shim.delete_multiview_target(shim.multiview_target(2, &attachments).unwrap());
    });
}

#[test]
fn shims_and_failures_leave_nothing() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let sources = [Source::vertex(COVER), Source::fragment(FETCH)];
    let mut refused = translate(&sources, rig.shim.caps(), &Options::default()).unwrap();
    refused.shaders[1].text += "!";
    let (program, unfit) =
        (rig.program(COVER, FETCH), ViewAttachment::new(DEPTH_ATTACHMENT, rig.array_texture(RGBA8, 2)));
    assert_no_leak(rig.gl(), 30, || {
        let shim = unsafe { Shim::with_caps(rig.loader(), rig.shim.caps().clone()) };
        shim.delete_program(shim.program(&sources).unwrap());
        shim.link(refused.clone(), &sources, &Options::default()).unwrap_err();
        shim.multiview_target(2, &[unfit]).unwrap_err();
        unsafe { shim.draw(&program, &triangle().instances(0..16)) }.unwrap();
        shim.destroy();
    });
}

#[test]
fn a_lost_context_gives_errors_and_a_new_shim_works() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    let sources = [Source::vertex(COVER), Source::fragment(TWO_SOURCES)];
    let plain =
        rig.program(COVER, "#version 300 es\nout lowp vec4 colour; void main() { colour = vec4(1); }");
    let (fetching, layers) = (rig.program(COVER, FETCH), rig.array_texture(RGBA8, 2));
    let others = [(); 3].map(|()| unsafe { Shim::with_caps(rig.loader(), rig.shim.caps().clone()) });
    let mut batch = Batch::default().threads(0);
    batch.push(sources.clone(), Options::default());
    let mut loading = batch.start(&others[2]);
    loading.poll(&others[2], || false);
    assert_eq!(rig.shim.check_context(), Ok(()));
    let shim = rig.lose_context();

    // Each shim must find out for itself.
    let is_named = |errors: &glfit::Diagnostics| errors.to_string().contains("context is lost");
    assert!(is_named(&others[0].program(&sources).unwrap_err()));
    let target = others[1].multiview_target(2, &[ViewAttachment::new(COLOR_ATTACHMENT0, layers)]);
    assert_eq!(target.unwrap_err(), DrawError::ContextLost);
    assert!(loading.poll(&others[2], || true).is_done());
    assert!(is_named(loading.finish(&others[2])[0].as_ref().unwrap_err()));
    #[cfg(feature = "cache")]
    {
        let folder = tempfile::tempdir().unwrap();
        let cache = glfit::Cache::new(folder.path());
        assert!(is_named(&cache.program(&others[0], &sources, &Options::default()).unwrap_err()));
    }
    shim.blend_func(BlendFactors::new(ONE, SRC1_COLOR)).unwrap();
    _ = unsafe { shim.draw(&fetching, &triangle()) };
    assert_eq!(shim.check_context(), Err(DrawError::ContextLost));
    for program in [plain, fetching] {
        assert_eq!(unsafe { shim.draw(&program, &triangle()) }, Err(DrawError::ContextLost));
        shim.delete_program(program);
    }
    shim.destroy();

    let rig = Rig::with_target("gles3.0-bare", 0);
    rig.cover(&blend(&rig, ONE), 1).unwrap();
    rig.assert_all([64, 0, 128, 128]);
}
