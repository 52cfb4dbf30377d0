//! Tessellation shaders and what comes with them, on drivers that lack the stages.

mod differential;
mod draws;
mod objects;
mod scene;

use crate::rig::{Rig, call};
use glfit::intercept::Settings;
use glow::*;

/// A way to reach the stages, or their polyfill.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Context {
    Native,
    /// OpenGL 4.5 without these.
    Hidden(&'static str),
    /// OpenGL 3.3 with the extension, on this version.
    Provided(&'static str),
    /// OpenGL ES 3.1 with the extensions.
    Es,
}

const POLYFILLED: [Context; 7] = [
    Context::Provided("gl3.3"),
    Context::Provided("gles3.0"),
    Context::Hidden("tessellation"),
    Context::Es,
    Context::Provided("gl3.1"),
    Context::Hidden("tessellation geometry"),
    // Only a program with no control shader is polyfilled here.
    Context::Provided("gles3.2"),
];

impl Context {
    fn open(self) -> Rig {
        let providing = |name, list: [&str; 2]| {
            Rig::with(
                name,
                Settings::default().with(|it| {
                    it.provide.extend(list.map(|item| item.parse::<glfit::intercept::Provided>().unwrap()))
                }),
            )
        };
        match self {
            Self::Native => Rig::new("gl4.5", ""),
            Self::Hidden(features) => Rig::new("gl4.5", features),
            Self::Provided(name) => providing(name, ["gl3.3", "ARB_tessellation_shader"]),
            Self::Es => providing("gles3.1", ["EXT_tessellation_shader", "EXT_tessellation_point_size"]),
        }
    }

    /// A program of a shader for each stage that draws, of which an empty one is left out. It is yet to be linked.
    fn unlinked(self, rig: &Rig, bodies: [&str; 5]) -> Program {
        let types =
            [VERTEX_SHADER, TESS_CONTROL_SHADER, TESS_EVALUATION_SHADER, GEOMETRY_SHADER, FRAGMENT_SHADER];
        let head = match self {
            Self::Es => {
                "#version 310 es\n#extension GL_EXT_tessellation_shader : require\n\
                #extension GL_EXT_geometry_shader : require\nprecision highp float; precision highp int;"
            }
            _ => "#version 330\n#extension GL_ARB_tessellation_shader : require",
        };
        unsafe {
            let program = rig.create_program().unwrap();
            for (ty, body) in types.into_iter().zip(bodies).filter(|(_, body)| !body.is_empty()) {
                let shader = rig.shader(ty, &format!("{head}\n{body}"));
                assert!(rig.get_shader_compile_status(shader), "{body}\n{}", rig.get_shader_info_log(shader));
                rig.attach_shader(program, shader);
                rig.delete_shader(shader);
            }
            program
        }
    }

    fn patch_parameter(self, rig: &Rig, name: u32, value: i32) {
        match self {
            Self::Es => unsafe { call!(rig, glPatchParameteriEXT(name => u32, value => i32)) },
            _ => unsafe { rig.patch_parameter_i32(name, value) },
        }
    }
}

fn default_levels(rig: &Rig, name: u32, levels: &[f32]) {
    unsafe { call!(rig, glPatchParameterfv(name => u32, levels.as_ptr() => *const f32)) }
}
