//! Threads, surfaces, and the memory that polyfills take.

use super::*;
use crate::egl::Surface;
use crate::loader::hiding;
use Profile::*;

/// The process's resident memory, in MiB.
fn memory() -> i64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<i64>().unwrap() / 1024
}

#[test]
fn threads_draw_with_one_program_and_their_own_state() {
    both(Core, hiding("dual-source"), |root| {
        let program = covering("330", TWO_SOURCES);
        gl!(glFinish());
        std::thread::scope(|scope| {
            let ways =
                [(SRC1_COLOR, BLENDED), (ONE_MINUS_SRC1_COLOR, [204, 153, 102, 51]), (SRC1_ALPHA, [204; 4])];
            for (factor, colour) in ways {
                scope.spawn(move || {
                    let _context = start(Core, Some(root), SIDE);
                    gl!(glUseProgram(program); glEnable(BLEND); glBlendFunc(factor, SRC1_COLOR));
                    for _ in 0..1000 {
                        cover();
                        expect(colour);
                    }
                });
            }
        });
    });
}

#[test]
fn fetch_follows_a_context_to_a_surface_of_another_format_and_size() {
    both(Es, hiding(NO_FETCH), |context| {
        covering("300 es", ADD_BLUE);
        gl!(glBindFramebuffer(FRAMEBUFFER, 0));
        let (coarse, fine) = (Surface::new(5, 0, [4, 4]), Surface::new(8, 8, [SIDE, SIDE]));
        for _ in 0..2 {
            context.enter(Some(&coarse));
            clear([1.0, 0.0, 0.0, 0.0]);
            cover();
            expect([255, 0, 49, 255]);
            context.enter(Some(&fine));
            gl!(glViewport(0, 0, SIDE, SIDE));
            clear([0.02, 0.0, 0.2, 0.4]);
            cover();
            expect_row(&[[5, 0, 102, 102]; SIDE as usize]);
        }
    });
}

#[test]
fn a_destroyed_context_leaves_no_copies_in_its_share_group() {
    both(Core, hiding(ONLY_COPIES), |root| {
        let program = covering("330", ADD_BLUE);
        let visit = |_| {
            let context = start(Core, Some(root), 1024);
            gl!(glUseProgram(program));
            cover();
            expect([0, 0, 51, 0]);
            let mut target = 0u32;
            gl! {
                glGetFramebufferAttachmentParameteriv(FRAMEBUFFER, COLOR_ATTACHMENT0, FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &mut target);
                glDeleteTextures(1, &target);
            }
            let raw = context.raw;
            drop(context);
            glfit::intercept::forget_context(raw as _);
        };
        (0..6).for_each(visit);
        let before = memory();
        (0..24).for_each(visit);
        // Each copy is 4 MiB.
        assert!(memory() - before < 48, "{} MiB more", memory() - before);
    });
}

#[test]
fn a_copy_is_no_larger_than_its_target_whatever_the_viewport() {
    both(Es, hiding(NO_FETCH), |_| {
        covering("300 es", ADD_BLUE);
        cover();
        expect([0, 0, 51, 0]);
        let before = memory();
        gl!(glViewport(0, 0, 8192, 8192));
        cover();
        expect([0, 0, 51, 0]);
        assert!(memory() - before < 64, "{} MiB more", memory() - before);
    });
}
