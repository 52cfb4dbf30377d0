//! The program cache: what a hit restores, and what makes a miss.

use crate::batch::{assert_shades, shade, shades};
use crate::refusals::FETCH;
use crate::rig::{COVER, Rig};
use crate::spy::{self, Call};
use glfit::caps::Workaround;
use glfit::{Cache, CacheCounts, Included, Options, Program, Shim, Source};
use glow::HasContext;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::tempdir;

pub const LOADED: CacheCounts = CacheCounts { loaded: 1, compiled: 0, missed: 0 };
const COMPILED: CacheCounts = CacheCounts { loaded: 0, compiled: 1, missed: 0 };
pub const MISSED: CacheCounts = CacheCounts { loaded: 0, compiled: 0, missed: 1 };

pub fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Links as a newly started app would.
fn start(folder: &Path, shim: &Shim, sources: &[Source], options: &Options) -> (Program, CacheCounts) {
    let cache = Cache::new(folder);
    (cache.program(shim, sources, options).unwrap_or_else(|errors| panic!("{errors}")), cache.counts())
}

/// Links one program as a newly started app would, and checks its picture.
pub fn start_and_draw(rig: &Rig, shim: &Shim, folder: &Path) -> CacheCounts {
    let (program, counts) = start(folder, shim, &shade(77), &Options::default());
    rig.shim.clear(glow::COLOR_BUFFER_BIT);
    rig.cover(&program, 1).unwrap();
    rig.assert_all([77, 0, 0, 255]);
    counts
}

#[test]
fn a_hit_compiles_nothing() {
    for context in ["gl4.5", "gl3.3", "gles3.0-bare"] {
        let (rig, folder) = (Rig::with_target(context, 0), tempdir().unwrap());
        let (shim, folder) = (spy::shim(&rig), folder.path().join("not yet/there"));
        assert_eq!(start_and_draw(&rig, &shim, &folder), MISSED);
        assert!(spy::take_calls().contains(&Call::Compile));
        assert_eq!(start_and_draw(&rig, &shim, &folder), LOADED);
        assert_eq!(spy::take_calls(), [Call::AskLinkStatus]);
    }
}

#[test]
fn opengl_es_2_has_binaries_by_its_extension() {
    let (rig, folder) = (Rig::open("gles2.0"), tempdir().unwrap());
    let sources =
        [Source::vertex("void main() { gl_Position = vec4(0); }"), Source::fragment("void main() {}")];
    for expected in [MISSED, LOADED] {
        assert_eq!(start(folder.path(), &rig.shim, &sources, &Options::default()).1, expected);
        rig.assert_no_error("linking");
    }
}

#[test]
fn a_hit_restores_all_that_linking_set() {
    let vertex = "#version 420
        in vec4 moved; out float captured;
        void main() {
            captured = moved.x;
            gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
        }";
    let fragment = "#version 420
        #extension GL_EXT_shader_framebuffer_fetch : require
        layout(binding = 3) uniform sampler2D picture;
        layout(binding = 2, std140) uniform Block { float blue; };
        uniform float red = 0.4, far = uintBitsToFloat(0x7f800000u), none = 0;
        inout vec4 colour;
        void main() {
            colour += vec4(red, far > 1e38 ? 0.2 : 0, 0, 0);
            if (none > 0) colour = texture(picture, vec2(blue));
        }";
    let sources = [Source::vertex(vertex), Source::fragment(fragment)];
    let options = Options::default().with(|it| {
        it.attribute_locations = [("moved".into(), 5)].into();
        it.feedback_varyings = vec!["captured".into()];
    });
    for context in ["gles3.0-bare", "gl4.5"] {
        let (rig, folder) = (Rig::with_target(context, 0), tempdir().unwrap());
        let (gl, fresh) = (rig.gl(), rig.shim.program_with(&sources, &options).unwrap());
        unsafe { gl.bind_buffer_base(glow::UNIFORM_BUFFER, 2, gl.create_buffer().ok()) };
        unsafe { gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, &[0; 16], glow::STATIC_DRAW) };
        for expected in [MISSED, LOADED] {
            let (program, counts) = start(folder.path(), &rig.shim, &sources, &options);
            assert_eq!((counts, program.translation()), (expected, fresh.translation()));
            rig.shim.clear(glow::COLOR_BUFFER_BIT);
            rig.cover(&program, 1).unwrap();
            rig.cover(&program, 1).unwrap();
            rig.assert_all([204, 102, 0, 0]);
            assert_eq!(rig.shim.attribute_location(&program, "moved"), Some(5));
            let (raw, mut unit) = (program.raw(), [0]);
            unsafe {
                gl.get_uniform_i32(raw, &rig.shim.uniform_location(&program, "picture").unwrap(), &mut unit);
                let binding = gl.get_active_uniform_block_parameter_i32(raw, 0, glow::UNIFORM_BLOCK_BINDING);
                let captured = gl.get_program_parameter_i32(raw, glow::TRANSFORM_FEEDBACK_VARYINGS);
                assert_eq!((unit, binding, captured), ([3], 2, 1));
                // The app's own values are no part of the entry.
                gl.uniform_1_f32(rig.shim.uniform_location(&program, "red").as_ref(), 0.0);
            }
        }
    }
}

#[test]
fn a_hit_still_captures_positions_for_batches() {
    let (rig, folder) = (Rig::with_target("gles3.0-bare", 0), tempdir().unwrap());
    let sources =
        [Source::vertex(COVER), Source::fragment(crate::refusals::FETCH.replace("0.2", "1.0 / 255.0"))];
    for expected in [MISSED, LOADED] {
        let (program, counts) = start(folder.path(), &rig.shim, &sources, &Options::default());
        rig.shim.clear(glow::COLOR_BUFFER_BIT);
        rig.cover(&program, 20).unwrap();
        rig.assert_all([20; 4]);
        assert_eq!(
            (counts, rig.shim.polyfills_used().contains(glfit::Polyfill::DisjointBatches)),
            (expected, true)
        );
    }
}

#[test]
fn a_separable_program_stays_so() {
    let (rig, folder) = (Rig::open("gl4.5"), tempdir().unwrap());
    let options = Options::default().with(|it| it.separable = true);
    for expected in [MISSED, LOADED] {
        let (program, counts) = start(folder.path(), &rig.shim, &[Source::vertex(COVER)], &options);
        let is_separable =
            unsafe { rig.gl().get_program_parameter_i32(program.raw(), glow::PROGRAM_SEPARABLE) };
        assert_eq!((counts, is_separable), (expected, 1));
    }
}

#[test]
fn another_driver_build_misses() {
    let (rig, folder) = (Rig::with_target("gl4.5", 0), tempdir().unwrap());
    let shim = spy::shim(&rig);
    start_and_draw(&rig, &shim, folder.path());
    spy::with(|spy| spy.version = Some(c"4.5 (Core Profile) Mesa 99.0.1"));
    assert_eq!(start_and_draw(&rig, &shim, folder.path()), MISSED);
    assert_eq!(start_and_draw(&rig, &shim, folder.path()), LOADED);
}

#[test]
fn other_polyfills_miss() {
    let folder = tempdir().unwrap();
    for context in ["gl4.5", "gl4.5 framebuffer-fetch", "gl3.3-bare"] {
        let rig = Rig::with_target(context, 0);
        let sources = [Source::vertex(COVER), Source::fragment(FETCH)];
        let (program, counts) = start(folder.path(), &rig.shim, &sources, &Options::default());
        assert_eq!(counts, MISSED, "{context}");
        rig.cover(&program, 2).unwrap();
        rig.assert_all([102; 4]);
    }
}

#[test]
fn other_sources_options_and_includes_miss() {
    let (rig, folder) = (Rig::with_target("gl3.3", 0), tempdir().unwrap());
    let check = |(blue, define, included): (u8, u8, u8), expected| {
        let resolver = move |path: &str, _: &str| {
            let text =
                if path == "outer" { "#include \"inner\"".into() } else { format!("int g = {included};") };
            Ok(Included { name: path.into(), text })
        };
        let options = Options::default().with(|it| {
            it.defines = vec![("R".into(), define.to_string())];
            it.includes = Some(Arc::new(resolver));
        });
        let main = format!("void main() {{ gl_FragColor = vec4(R, g, {blue}, 255) / 255.0; }}");
        let sources = [Source::vertex(COVER), Source::fragment(format!("#include \"outer\"\n{main}"))];
        let (program, counts) = start(folder.path(), &rig.shim, &sources, &options);
        assert_eq!(counts, expected);
        rig.cover(&program, 1).unwrap();
        rig.assert_all([define, included, blue, 255]);
    };
    for inputs in [(0, 0, 0), (50, 0, 0), (50, 60, 0), (50, 60, 70)] {
        check(inputs, MISSED);
        check(inputs, LOADED);
    }
}

#[test]
fn a_damaged_entry_misses_and_is_rebuilt() {
    let (rig, folder) = (Rig::with_target("gl4.5", 0), tempdir().unwrap());
    start(folder.path(), &rig.shim, &shade(1), &Options::default());
    let other = files(folder.path()).remove(0);
    let another_programs = fs::read(&other).unwrap();
    fs::remove_file(other).unwrap();
    start_and_draw(&rig, &rig.shim, folder.path());
    let path = files(folder.path()).remove(0);
    let whole = fs::read(&path).unwrap();
    let flipped = [0, 40, whole.len() / 2, whole.len() - 1].map(|at| {
        let mut bytes = whole.clone();
        bytes[at] ^= 1;
        bytes
    });
    let cut = [0, 3, whole.len() / 2, whole.len() - 1].map(|len| whole[..len].to_vec());
    for damaged in flipped.into_iter().chain(cut).chain([vec![0; whole.len()], another_programs]) {
        fs::write(&path, damaged).unwrap();
        assert_eq!(start_and_draw(&rig, &rig.shim, folder.path()), MISSED);
        assert_eq!(start_and_draw(&rig, &rig.shim, folder.path()), LOADED);
    }
}

#[test]
fn a_binary_that_the_driver_refuses_is_compiled_and_saved_again() {
    let (rig, folder) = (Rig::with_target("gl4.5", 0), tempdir().unwrap());
    let shim = spy::shim(&rig);
    start_and_draw(&rig, &shim, folder.path());
    // A second name for the file, which the new entry's replacing it leaves behind.
    let (path, old) = (files(folder.path()).remove(0), folder.path().join("old"));
    fs::hard_link(path, &old).unwrap();
    spy::with(|spy| spy.refuses_binaries = true);
    assert_eq!(start_and_draw(&rig, &shim, folder.path()), COMPILED);
    fs::write(old, "").unwrap();
    spy::with(|spy| spy.refuses_binaries = false);
    assert_eq!(start_and_draw(&rig, &shim, folder.path()), LOADED);
}

#[test]
fn without_binaries_the_translation_is_kept() {
    let distrusted =
        Options::default().with(|it| it.workarounds = [(Workaround::NoProgramBinaries, true)].into());
    for (context, options) in [("gl3.3-bare", Options::default()), ("gl4.5", distrusted)] {
        let (rig, folder) = (Rig::with_target(context, 0), tempdir().unwrap());
        for expected in [MISSED, COMPILED] {
            let (program, counts) = start(folder.path(), &rig.shim, &shade(9), &options);
            assert_eq!(counts, expected);
            rig.cover(&program, 1).unwrap();
            rig.assert_all([9, 0, 0, 255]);
        }
    }
}

#[test]
fn a_wrong_shader_leaves_no_entry_and_the_apps_error_is_kept() {
    let (rig, folder) = (Rig::open("gl4.5"), tempdir().unwrap());
    let cache = Cache::new(folder.path());
    cache.program(&rig.shim, &[Source::vertex("wrong")], &Options::default()).unwrap_err();
    assert!(files(folder.path()).is_empty());
    for expected in [MISSED, LOADED] {
        unsafe { rig.gl().line_width(-1.0) };
        assert_eq!(start(folder.path(), &rig.shim, &shade(0), &Options::default()).1, expected);
        assert_eq!(unsafe { rig.gl().get_error() }, glow::INVALID_VALUE);
    }
}

#[test]
fn a_batch_shares_its_entries() {
    let (rig, folder) = (Rig::with_target("gl4.5", 0), tempdir().unwrap());
    start(folder.path(), &rig.shim, &shade(10), &Options::default());
    for (loaded, missed) in [(1, 3), (4, 0)] {
        let cache = Cache::new(folder.path());
        assert_shades(&rig, &shades(4).cache(&cache).start(&rig.shim).finish(&rig.shim), 4);
        assert_eq!(cache.counts(), CacheCounts { loaded, compiled: 0, missed });
    }
}
