//! Several contexts, share groups, threads, and names that are used again.

use crate::kept;
use crate::rig::*;
use glow::HasContext;

/// An OpenGL ES 3 context on the rig's display, made as an app makes one: unknown to glfit.
#[derive(Clone, Copy)]
struct Egl {
    display: usize,
    context: usize,
    make_current: unsafe extern "system" fn(usize, usize, usize, usize) -> u32,
}

impl Egl {
    fn current(rig: &Rig) -> Self {
        unsafe {
            Self {
                display: call!(rig, eglGetCurrentDisplay() -> usize),
                context: call!(rig, eglGetCurrentContext() -> usize),
                make_current: std::mem::transmute::<
                    *const std::ffi::c_void,
                    unsafe extern "system" fn(_, _, _, _) -> _,
                >(rig.address(c"eglMakeCurrent")),
            }
        }
    }

    /// Makes another context, and makes it current.
    fn another(self, rig: &Rig, shares: Option<Self>) -> Self {
        let (share, attributes) = (shares.map_or(0, |it| it.context), [0x3098, 3, 0x3038]);
        let context = unsafe {
            call!(rig, eglCreateContext(self.display => usize, 0 => usize, share => usize, &attributes => &[i32; 3]) -> usize)
        };
        let other = Self { context, ..self };
        other.enter();
        rig.prepare();
        other
    }

    fn enter(self) {
        assert_eq!(unsafe { (self.make_current)(self.display, 0, 0, self.context) }, 1);
    }

    fn leave(self) {
        Self { context: 0, ..self }.enter();
    }

    fn destroy(self, rig: &Rig) {
        self.leave();
        unsafe { call!(rig, eglDestroyContext(self.display => usize, self.context => usize) -> u32) };
    }
}

fn plain_red(rig: &Rig) -> glow::Program {
    rig.program(COVER, &fragment("uniform float green;", "vec4(1, green, 0, 1)"))
}

#[test]
fn a_share_group_shares_programs_and_no_state() {
    let rig = Rig::new("gles3.0-bare", "");
    let first = Egl::current(&rig);
    let program = rig.program(DRAW_ID[0], DRAW_ID[1]);
    unsafe {
        rig.blend_func(glow::ONE, glow::SRC1_COLOR);
        let second = first.another(&rig, Some(first));
        assert_eq!(rig.get_parameter_i32(glow::BLEND_DST_RGB), 0);
        rig.use_program(Some(program));
        assert_eq!(rig.cover_twice(), GREEN);
        second.destroy(&rig);
        first.enter();
        assert_eq!(rig.get_parameter_i32(glow::BLEND_DST_RGB) as u32, glow::SRC1_COLOR);
    }
    assert_eq!(rig.cover(), [0, 0, 0, 255]);
}

#[test]
fn a_dispatch_is_refused_if_another_context_has_deleted_its_image() {
    let rig = Rig::new("gles3.1", "compute images");
    let first = Egl::current(&rig);
    unsafe {
        let texture = rig.create_texture().unwrap();
        rig.bind_texture(glow::TEXTURE_2D, Some(texture));
        rig.tex_storage_2d(glow::TEXTURE_2D, 1, glow::RGBA8, 1, 1);
        rig.bind_image_texture(0, Some(texture), 0, false, 0, glow::WRITE_ONLY, glow::RGBA8);
        let source = "#version 310 es
            layout(local_size_x = 1) in; layout(rgba8, binding = 0) writeonly uniform highp image2D image;
            void main() { imageStore(image, ivec2(0), vec4(1)); }";
        let program = rig.create_program().unwrap();
        rig.attach_shader(program, rig.shader(glow::COMPUTE_SHADER, source));
        rig.link_and_use(program);
        rig.dispatch_compute(1, 1, 1);
        rig.expect_error(glow::NO_ERROR);
        let second = first.another(&rig, Some(first));
        rig.delete_texture(texture);
        second.destroy(&rig);
        first.enter();
        rig.dispatch_compute(1, 1, 1);
    }
    rig.expect_error(glow::INVALID_OPERATION);
    assert!(rig.log().contains("another context has deleted"), "{}", rig.log());
}

#[test]
fn indices_that_another_context_writes_are_read_again() {
    let rig = Rig::new("gles3.0-bare", "");
    let (first, buffer) = (Egl::current(&rig), kept::strip(&rig));
    assert_eq!([kept::green_after_strip(&rig), kept::green_after_strip(&rig)], [51; 2]);
    let second = first.another(&rig, Some(first));
    kept::capture_into(&rig, buffer);
    unsafe { rig.finish() };
    second.destroy(&rig);
    first.enter();
    assert_eq!(kept::green_after_strip(&rig), 0);
}

#[test]
fn unshared_contexts_have_their_own_programs_under_one_name() {
    let rig = Rig::new("gles3.0", "");
    let first = Egl::current(&rig);
    let program = rig.program(DRAW_ID[0], DRAW_ID[1]);
    let second = first.another(&rig, None);
    assert_eq!(plain_red(&rig), program);
    for _ in 0..2 {
        second.enter();
        assert_eq!(rig.cover_twice(), RED);
        first.enter();
        assert_eq!(rig.cover_twice(), GREEN);
    }
    second.destroy(&rig);
}

#[test]
fn a_context_inherits_nothing_from_the_one_that_had_its_address() {
    let rig = Rig::new("gles3.0-bare", "");
    let first = Egl::current(&rig);
    // Every context gets one address, whatever the allocator does.
    extern "C" fn same() -> *const std::ffi::c_void {
        std::ptr::dangling()
    }
    let context = "gles3.0-bare".parse().ok();
    glfit::intercept::configure(glfit::intercept::Settings::default().with(|it| {
        it.context = context;
        it.current_context = Some(unsafe { glfit::intercept::CurrentContext::new(same) });
    }));
    for shares in [None, None, Some(first), Some(first)] {
        let other = first.another(&rig, shares);
        unsafe {
            assert_eq!(rig.get_parameter_i32(glow::BLEND_DST_RGB), 0);
            rig.program(COVER, crate::draws::FETCH);
            assert_eq!([rig.cover()[1], rig.cover()[1]], [51, 102]);
            rig.blend_func(glow::ONE, glow::SRC1_COLOR);
        }
        other.destroy(&rig);
    }
}

#[test]
fn a_context_keeps_its_state_on_another_thread() {
    let rig = Rig::new("gles3.0-bare", "");
    let (egl, gl): (_, &glow::Context) = (Egl::current(&rig), &rig);
    rig.program(COVER, DUAL);
    unsafe {
        rig.enable(glow::BLEND);
        rig.blend_func(glow::ONE, glow::SRC1_COLOR);
    }
    rig.cover();
    rig.fill([0.0, 0.8, 1.0, 1.0]);
    egl.leave();
    let work = || unsafe {
        egl.enter();
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
        gl.disable(glow::BLEND);
        egl.leave();
    };
    std::thread::scope(|scope| scope.spawn(work).join().unwrap());
    egl.enter();
    assert_eq!([rig.pixel(1), rig.cover()], [[255, 102, 0, 255], RED]);
}

#[test]
fn a_deleted_program_lasts_while_it_is_in_use() {
    let rig = Rig::new("gles3.0", "");
    let program = rig.program(DRAW_ID[0], DRAW_ID[1]);
    unsafe { rig.delete_program(program) };
    assert_eq!(rig.cover_twice(), GREEN);
    // Linking this one sets a uniform.
    let other = rig.unlinked(
        COVER,
        "#version 330\nuniform float red = 1.0; out vec4 o; void main() { o = vec4(red, 0, 0, 1); }",
    );
    unsafe { rig.link_program(other) };
    rig.fill([0.0; 4]);
    assert_eq!(rig.cover_twice(), GREEN);
    unsafe { rig.use_program(Some(other)) };
    assert_eq!(rig.cover_twice(), RED);
    assert!(unsafe { !rig.is_program(program) });
}

#[test]
fn a_relinked_program_changes_its_plan() {
    let rig = Rig::new("gles3.0", "");
    let red = fragment("uniform float green;", "vec4(1, green, 0, 1)");
    let program = unsafe { rig.create_program().unwrap() };
    for (sources, colour, uniforms) in [(DRAW_ID, GREEN, 0), ([COVER, &red], RED, 1), (DRAW_ID, GREEN, 0)] {
        let shaders =
            [rig.shader(glow::VERTEX_SHADER, sources[0]), rig.shader(glow::FRAGMENT_SHADER, sources[1])];
        unsafe {
            shaders.iter().for_each(|shader| rig.attach_shader(program, *shader));
            rig.link_program(program);
            shaders.iter().for_each(|shader| rig.detach_shader(program, *shader));
            if rig.get_parameter_i32(glow::CURRENT_PROGRAM) == 0 {
                rig.use_program(Some(program));
            }
            assert_eq!((rig.cover_twice(), rig.get_active_uniforms(program)), (colour, uniforms));
        }
    }
}

#[test]
fn a_call_with_no_context_does_nothing() {
    let rig = Rig::new("gles3.0-bare", "");
    Egl::current(&rig).leave();
    unsafe {
        assert!(rig.create_program().is_err());
        rig.draw_arrays_instanced_base_instance(glow::POINTS, 0, 1, 1, 1);
    }
}

#[test]
fn a_thread_with_a_small_stack_can_link_a_deeply_nested_shader() {
    let rig = Rig::new("gles3.0-bare", "");
    let (egl, gl): (_, &glow::Context) = (Egl::current(&rig), &rig);
    let colour = format!("{}vec4(0, 1, 0, 1){}", "(".repeat(60), ")".repeat(60));
    let program = rig.unlinked(COVER, &fragment("", &colour));
    egl.leave();
    let work = || {
        egl.enter();
        unsafe { gl.link_program(program) };
        egl.leave();
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, work).unwrap().join().unwrap()
    });
    egl.enter();
    unsafe { rig.use_program(Some(program)) };
    assert_eq!(rig.cover(), GREEN);
}
