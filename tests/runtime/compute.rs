//! What the shim has for compute shaders, on each rung. `gpu-tests/compute` has the rest.

use crate::rig::{COVER, Rig};
use glfit::kernel::{FindingKind, RunOptions};
use glfit::reflection::BlockKind;
use glfit::{Cache, DiagnosticKind, Draw, DrawError, Options, Program, Source, Stage};
use glow::HasContext;
use std::time::Duration;

const CONTEXTS: [&str; 4] = ["gl4.5", "gl4.5 compute", "gl3.3-bare", "gles3.0-bare"];

fn source(declarations: &str, body: &str) -> Source<'static> {
    let text = format!(
        "#version 430\nlayout(std430, binding = 0) buffer A {{ uint a[]; }};\n{declarations}\nvoid main() {{ {body} }}"
    );
    Source::glsl(Stage::Compute, text).named("kernel.comp")
}

const ONE: &str = "layout(local_size_x = 1) in;";

impl Rig {
    fn kernel(&self, declarations: &str, body: &str) -> Program {
        self.shim
            .program(&[source(declarations, body)])
            .unwrap_or_else(|errors| panic!("{}: {errors}", self.name))
    }

    /// A buffer at storage binding 0, which is left on `GL_ARRAY_BUFFER`.
    fn storage(&self, words: &[u32]) -> glow::Buffer {
        unsafe {
            let buffer = self.gl().create_buffer().unwrap();
            self.gl().bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            self.gl().buffer_data_u8_slice(
                glow::ARRAY_BUFFER,
                bytemuck::cast_slice(words),
                glow::DYNAMIC_DRAW,
            );
            self.shim.bind_block_buffer(BlockKind::Storage, 0, Some(buffer)).unwrap();
            buffer
        }
    }

    fn words<const N: usize>(&self) -> [u32; N] {
        self.shim.memory_barrier(glow::ALL_BARRIER_BITS);
        unsafe {
            let words = self
                .gl()
                .map_buffer_range(glow::ARRAY_BUFFER, 0, 4 * N as i32, glow::MAP_READ_BIT)
                .cast::<[u32; N]>()
                .read();
            self.gl().unmap_buffer(glow::ARRAY_BUFFER);
            words
        }
    }
}

#[test]
fn an_indirect_dispatch_takes_the_numbers_that_the_last_one_wrote() {
    for rig in CONTEXTS.into_iter().map(Rig::open) {
        let kernel = rig.kernel(ONE, "a[1] = 3u; atomicAdd(a[0], 1u);");
        rig.shim
            .bind_indirect_buffer(glow::DISPATCH_INDIRECT_BUFFER, Some(rig.storage(&[0, 1, 2, 1])))
            .unwrap();
        for sum in [2, 8] {
            unsafe { rig.shim.dispatch_indirect(&kernel, 4) }.unwrap();
            assert_eq!(rig.words(), [sum], "{}", rig.name);
        }
    }
}

#[test]
fn a_draw_reads_what_a_dispatch_made_of_the_bytes_that_were_given() {
    for rig in CONTEXTS.into_iter().map(|name| Rig::with_target(name, 0)) {
        let kernel = rig.kernel(ONE, "a[0] += 100u;");
        let fragment = "#version 430\nlayout(std430, binding = 0) readonly buffer A { uint a[]; }; out vec4 c; void main() { c = vec4(a[0]) / 255.0; }";
        let paint = rig.program(COVER, fragment);
        for given in [1_u32, 2] {
            rig.shim.set_block_data(BlockKind::Storage, 0, &given.to_ne_bytes()).unwrap();
            for expected in [given, given + 100, given + 200] {
                let mut pixel = [0; 4];
                rig.cover(&paint, 1).unwrap();
                unsafe {
                    rig.gl().read_pixels(
                        0,
                        0,
                        1,
                        1,
                        glow::RGBA,
                        glow::UNSIGNED_BYTE,
                        glow::PixelPackData::Slice(Some(&mut pixel)),
                    );
                    rig.shim.dispatch(&kernel, [1; 3]).unwrap();
                }
                rig.shim.memory_barrier(glow::ALL_BARRIER_BITS);
                assert_eq!(u32::from(pixel[0]), expected, "{}", rig.name);
            }
        }
    }
}

#[test]
fn a_store_that_takes_no_data_from_the_app_is_written_too() {
    let rig = Rig::open("gl4.5 compute");
    unsafe {
        rig.storage(&[]);
        rig.gl().buffer_storage(glow::ARRAY_BUFFER, 8, Some(&[0; 8]), glow::MAP_READ_BIT);
        rig.shim.dispatch(&rig.kernel(ONE, "a[1] = 7u;"), [1; 3]).unwrap();
    }
    assert_eq!(rig.words(), [0, 7]);
}

#[test]
fn a_kernel_that_never_ends_is_stopped_and_leaves_its_buffer_alone() {
    let rig = Rig::open("gles3.0-bare");
    let kernel = rig.kernel(ONE, "a[1] = 1u; while (a[0] == 0u) {}");
    rig.storage(&[0, 0]);
    rig.shim
        .set_kernel_options(RunOptions { time_limit: Duration::from_millis(50), ..RunOptions::default() });
    let error = unsafe { rig.shim.dispatch(&kernel, [1; 3]) }.unwrap_err();
    assert!(matches!(&error, DrawError::Kernel(cause) if cause.starts_with("kernel.comp:4")), "{error}");
    assert_eq!(rig.words(), [0, 0]);
}

#[test]
fn the_checker_keeps_each_finding_once() {
    let rig = Rig::open("gl4.5 compute");
    let kernel = rig.kernel(ONE, "a[0] = gl_WorkGroupID.x;");
    rig.storage(&[0]);
    rig.shim.set_kernel_options(RunOptions { check: true, ..RunOptions::default() });
    (0..2).for_each(|_| unsafe { rig.shim.dispatch(&kernel, [2, 1, 1]) }.unwrap());
    assert_eq!(
        Vec::from_iter(rig.shim.take_findings().iter().map(|it| (it.kind, it.line.line))),
        [(FindingKind::Race, 4)]
    );
    assert!(rig.shim.take_findings().is_empty());
}

#[test]
fn what_no_driver_would_take_is_refused() {
    let rig = Rig::with_target("gles3.0-bare", 0);
    for declarations in [
        "layout(local_size_x = 64, local_size_y = 64) in; shared uint s[1];",
        "layout(local_size_x = 1) in; shared uint s[20000];",
    ] {
        let errors = rig.shim.program(&[source(declarations, "a[0] = s[0];")]).unwrap_err();
        assert_eq!(errors.errors().next().unwrap().kind, DiagnosticKind::Limit, "{errors}");
    }
    let kernel = rig.kernel(ONE, "a[0] = 1u;");
    unsafe {
        assert!(matches!(rig.shim.dispatch(&kernel, [65536, 1, 1]), Err(DrawError::Invalid(_))));
        assert!(matches!(rig.shim.dispatch_indirect(&kernel, 0), Err(DrawError::Invalid(_))));
        assert!(matches!(
            rig.shim.draw(&kernel, &Draw::arrays(glow::POINTS, 0..1)),
            Err(DrawError::Invalid(_))
        ));
    }
}

#[test]
fn a_kernel_comes_back_from_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    for hits in [0, 1] {
        let (rig, cache) = (Rig::open("gles3.0-bare"), Cache::new(folder.path()));
        let sources = [source("layout(local_size_x = 1) in; uniform uint step = 5u;", "a[0] += step;")];
        let kernel = cache.program(&rig.shim, &sources, &Options::default()).unwrap();
        rig.storage(&[1]);
        unsafe { rig.shim.dispatch(&kernel, [1; 3]) }.unwrap();
        assert_eq!((rig.words(), 1 - cache.counts().missed), ([6], hits));
    }
}

#[test]
fn conditional_rendering_discards_a_dispatch() {
    for rig in ["gl4.5", "gl4.5 compute", "gl3.3-bare"].into_iter().map(|name| Rig::with_target(name, 0)) {
        let mut sums = Vec::new();
        let (gl, kernel) = (rig.gl(), rig.kernel(ONE, "a[0] += 1u;"));
        let white = "#version 330\nout vec4 c; void main() { c = vec4(1); }";
        let cover = rig.shim.program(&[Source::vertex(COVER), Source::fragment(white)]).unwrap();
        rig.storage(&[0]);
        for vertices in [0, 3, 0] {
            unsafe {
                let query = gl.create_query().unwrap();
                gl.begin_query(glow::SAMPLES_PASSED, query);
                rig.shim.draw(&cover, &Draw::arrays(glow::TRIANGLES, 0..vertices)).unwrap();
                gl.end_query(glow::SAMPLES_PASSED);
                let begin: extern "system" fn(u32, u32) =
                    std::mem::transmute(rig.loader()(c"glBeginConditionalRender"));
                let end: extern "system" fn() = std::mem::transmute(rig.loader()(c"glEndConditionalRender"));
                begin(query.0.get(), glow::QUERY_WAIT);
                gl.enable(glow::RASTERIZER_DISCARD);
                rig.shim.dispatch(&kernel, [1; 3]).unwrap();
                assert!(gl.is_enabled(glow::RASTERIZER_DISCARD));
                gl.disable(glow::RASTERIZER_DISCARD);
                end();
            }
            sums.extend(rig.words::<1>());
        }
        assert_eq!(sums, [0, 1, 1], "{}", rig.name);
    }
}
