//! The program cache behind the wrapped loader, whose settings are the whole process's.

use crate::cache::files;
use crate::cache_folder::{again, assert_passes, given_folder};
use crate::rig::{COVER, Rig};
use crate::spy::{self, Call};
use glfit::intercept::{Settings, configure, wrap};
use glow::*;

/// The driver takes the first as written, and the second only translated.
const FRAGMENTS: [&str; 2] = [
    "#version 300 es\nout lowp vec4 colour; void main() { colour = vec4(0.4, 0, 0, 1); }",
    "#version 330\nuniform float red = 0.4; out vec4 colour; void main() { colour = vec4(red, 0, 0, 1); }",
];

#[test]
fn the_wrapped_loader_loads_what_it_has_linked() {
    let Some(folder) = given_folder() else {
        return assert_passes(again(tempfile::tempdir().unwrap().path()));
    };
    configure(Settings::default().with(|it| it.cache = Some(folder.clone())));
    let rig = Rig::with_target("gles3.0", 0);
    let gl = unsafe { Context::from_loader_function_cstr(wrap(spy::loader(&rig))) };
    let vertex = COVER.replace("void main() {", "in vec4 moved; void main() {");
    let vertex = vertex.replace("0, 1);", "0, 1) + 0.001 * moved;");
    for fragment in FRAGMENTS {
        for (location, links) in [(2, true), (2, false), (3, true), (2, false)] {
            unsafe {
                let program = gl.create_program().unwrap();
                for (stage, text) in [(VERTEX_SHADER, &*vertex), (FRAGMENT_SHADER, fragment)] {
                    let shader = gl.create_shader(stage).unwrap();
                    gl.shader_source(shader, text);
                    gl.compile_shader(shader);
                    gl.attach_shader(program, shader);
                }
                gl.bind_attrib_location(program, location, "moved");
                gl.link_program(program);
                assert_eq!(spy::take_calls().contains(&Call::Link), links);
                assert_eq!(gl.get_attrib_location(program, "moved"), Some(location));
                gl.use_program(Some(program));
                gl.clear(COLOR_BUFFER_BIT);
                gl.draw_arrays(TRIANGLES, 0, 3);
            }
            rig.assert_all([102, 0, 0, 255]);
        }
    }
    assert_eq!(files(&folder).len(), 4);
}
