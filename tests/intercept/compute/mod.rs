//! Compute shaders and the rest of OpenGL ES 3.1, on drivers that lack them. Each test holds on the driver's own too.

mod dispatches;
mod interfaces;
mod pipelines;
mod state;

use crate::rig::{Rig, call};
use glfit::intercept::Settings;
use glow::HasContext;

/// Set in a process whose driver has no more than OpenGL ES 3.0.
const IS_LESSER: &str = "GLFIT_TEST_IS_LESSER";

/// OpenGL ES 3.1, provided on 3.0.
fn provided() -> Rig {
    let rig =
        Rig::with("gles3.0", Settings::default().with(|it| it.provide = vec!["gles3.1".parse().unwrap()]));
    assert_eq!((rig.version().major, rig.version().minor), (3, 1));
    rig
}

/// Runs `test` on the driver's own OpenGL ES 3.1, on that without compute shaders, and where it is provided.
fn on_each(test: impl Fn(&Rig)) {
    let hidden = ["", "compute", "compute storage-buffers images atomic-counters draw-indirect"];
    let own = hidden.into_iter().filter(|_| std::env::var_os(IS_LESSER).is_none());
    for rig in own.map(|without| Rig::new("gles3.1", without)).chain(std::iter::once_with(provided)) {
        println!("on the next context");
        test(&rig);
        rig.expect_error(glow::NO_ERROR);
    }
}

#[test]
fn they_all_hold_where_the_driver_itself_has_only_3_0() {
    if std::env::var_os(IS_LESSER).is_none() {
        let mut command = std::process::Command::new("scripts/lesser-mesa");
        command.arg("gl3.3").arg(std::env::current_exe().unwrap()).arg("compute::").env(IS_LESSER, "1");
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    } else {
        assert!(unsafe { provided().headless.gl().get_parameter_string(glow::VERSION) }.contains("ES 3.0"));
    }
}

impl Rig {
    /// `glCreateShaderProgramv`, for a shader with this body.
    fn separable(&self, ty: u32, body: &str) -> glow::Program {
        let text = std::ffi::CString::new(source(body)).unwrap();
        unsafe {
            let name = call!(self, glCreateShaderProgramv(ty => u32, 1 => i32, &text.as_ptr() => &*const std::ffi::c_char) -> u32);
            let program = glow::NativeProgram(name.try_into().unwrap());
            assert!(self.get_program_link_status(program), "{}", self.get_program_info_log(program));
            program
        }
    }

    /// Links a compute shader with this body, and puts it in use.
    fn kernel(&self, body: &str) -> glow::Program {
        unsafe {
            let (program, shader) =
                (self.create_program().unwrap(), self.shader(glow::COMPUTE_SHADER, &source(body)));
            assert!(self.get_shader_compile_status(shader), "{}", self.get_shader_info_log(shader));
            self.attach_shader(program, shader);
            self.delete_shader(shader);
            self.link_and_use(program)
        }
    }

    /// A storage buffer of these words, bound at `point`.
    fn storage(&self, point: u32, words: &[u32]) -> glow::Buffer {
        let buffer = self.buffer(glow::SHADER_STORAGE_BUFFER, words);
        unsafe { self.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, point, Some(buffer)) };
        buffer
    }

    fn run(&self, groups: u32) {
        unsafe {
            self.dispatch_compute(groups, 1, 1);
            self.memory_barrier(glow::ALL_BARRIER_BITS);
        }
    }

    /// The words of the buffer on `target`.
    fn words(&self, target: u32) -> Vec<u32> {
        unsafe {
            let len = self.get_buffer_parameter_i32(target, glow::BUFFER_SIZE);
            let mapping = self.map_buffer_range(target, 0, len, glow::MAP_READ_BIT);
            let words = std::slice::from_raw_parts(mapping.cast(), len as usize / 4).to_vec();
            self.unmap_buffer(target);
            words
        }
    }
}

fn source(body: &str) -> String {
    format!("#version 310 es\nprecision highp float;\n{body}")
}
