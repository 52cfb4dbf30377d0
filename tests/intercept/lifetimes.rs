//! What is left when programs and framebuffers go.

use crate::leaks::assert_no_leak;
use crate::rig::*;
use crate::{draws, multiview};
use glow::HasContext;

#[test]
fn programs_leave_nothing() {
    let rig = Rig::new("gles3.0-bare", "");
    // The log itself would grow.
    log::set_max_level(log::LevelFilter::Off);
    let (fragments, mut round) = ([fragment("", "vec4(1)"), draws::FETCH.into()], 0);
    assert_no_leak(rig.headless.gl(), 400, || unsafe {
        round += 1;
        let program = rig.program(COVER, &fragments[round % 2]);
        // This draws nothing, so the driver needn't generate code.
        rig.draw_arrays(glow::TRIANGLES, 0, 0);
        // It is in use, and goes with the next.
        rig.delete_program(program);
    });
}

#[test]
fn ten_thousand_framebuffers_with_views_leave_nothing() {
    let rig = Rig::new("gles3.0-bare", "");
    rig.program(multiview::STEREO[0], multiview::STEREO[1]);
    assert_no_leak(rig.headless.gl(), 10_000, || unsafe {
        let (framebuffer, texture) = (rig.create_framebuffer().unwrap(), multiview::layers(&rig));
        rig.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        multiview::attach(&rig, 0, texture, 0, 2);
        rig.draw_arrays(glow::TRIANGLES, 0, 0);
        rig.delete_framebuffer(framebuffer);
        rig.delete_texture(texture);
    });
}
