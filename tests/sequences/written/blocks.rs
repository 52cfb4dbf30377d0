//! Uniform and storage blocks on contexts that lack them, fed and asked about with plain calls.

use super::*;
use crate::loader::hiding;
use std::fmt::Debug;

/// Each context, what is hidden or provided on it, and the target of the blocks that it then lacks.
const CASES: [(&str, &str, u32); 9] = [
    ("gles2.0-bare", "", UNIFORM_BUFFER),
    ("gl2.1-bare", "", UNIFORM_BUFFER),
    ("gl4.5", "uniform-blocks", UNIFORM_BUFFER),
    ("gl3.0-bare", "", SHADER_STORAGE_BUFFER),
    ("gl3.3-bare", "", SHADER_STORAGE_BUFFER),
    ("gles3.0-bare", "", SHADER_STORAGE_BUFFER),
    ("gl4.5", "read-only-storage", SHADER_STORAGE_BUFFER),
    ("gl3.1", "gl3.3", SHADER_STORAGE_BUFFER),
    ("gles3.0-bare", "gl3.3", SHADER_STORAGE_BUFFER),
];

/// Checks that `app` gives in each case what it does natively, with the rungs' target and the context's name.
fn agrees<T: PartialEq + Debug>(targets: &[u32], app: impl Fn(u32, &str) -> T) {
    for (name, change, target) in CASES.into_iter().filter(|case| targets.contains(&case.2)) {
        let settings = match change.parse() {
            Ok(version) => hiding("").with(|it| it.provide = vec![version]),
            Err(_) => hiding(change),
        };
        // A context that is held reports least limits, which the driver's own binding points don't enforce.
        let settings = settings.with(|it| it.context = (name != "gl4.5").then(|| name.parse().unwrap()));
        let [native, wrapped] = Turn::take().both(&settings, || {
            println!("{name} {change}, wrapped: {}", is_wrapped());
            let is_es = is_wrapped() && name.starts_with("gles");
            let context = start(if is_es { Profile::Es } else { Profile::Compatibility }, None, SIDE);
            buffer(ARRAY_BUFFER, &[-1f32, -1.0, 3.0, -1.0, -1.0, 3.0]);
            gl!(glVertexAttribPointer(0, 2, FLOAT, 0, 0, 0usize); glEnableVertexAttribArray(0));
            let result = app(target, name);
            assert_eq!(error(), NO_ERROR);
            glfit::intercept::forget_context(context.raw as _);
            result
        });
        assert_eq!(wrapped, native, "on {name} {change}");
    }
}

const BOTH: &[u32] = &[UNIFORM_BUFFER, SHADER_STORAGE_BUFFER];

/// A program that paints `colour`. `BLOCK` stands for the qualifiers of the target's kind of block.
fn painting(target: u32, blocks: &str, colour: &str) -> u32 {
    let qualifiers =
        if target == UNIFORM_BUFFER { "layout(std140) uniform" } else { "layout(std430) buffer" };
    let fragment =
        format!("{} out vec4 o; void main() {{ o = {colour}; }}", blocks.replace("BLOCK", qualifiers));
    put_in_use(unlinked("430", "layout(location = 0) in vec4 a; void main() { gl_Position = a; }", &fragment))
}

#[track_caller]
fn paints(colour: [u8; 4]) {
    cover();
    expect(colour);
}

fn indexed(name: u32, index: u32) -> i32 {
    let mut value = -1;
    gl!(glGetIntegeri_v(name, index, &mut value));
    value
}

/// The names of a target's binding, start, size, number of binding points and offset alignment.
fn names(target: u32) -> [u32; 5] {
    match target {
        UNIFORM_BUFFER => {
            [0x8A28, 0x8A29, 0x8A2A, MAX_UNIFORM_BUFFER_BINDINGS, UNIFORM_BUFFER_OFFSET_ALIGNMENT]
        }
        _ => [
            0x90D3,
            0x90D4,
            0x90D5,
            MAX_SHADER_STORAGE_BUFFER_BINDINGS,
            SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT,
        ],
    }
}

const RED_BYTES: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN_BYTES: [f32; 4] = [0.0, 1.0, 0.0, 1.0];

#[test]
fn each_kind_of_write_shows_at_the_next_draw() {
    agrees(BOTH, |target, context| {
        painting(target, "BLOCK Tint { vec4 tint; };", "tint");
        let (vertices, own) = (integers(ARRAY_BUFFER_BINDING), buffer(target, &RED_BYTES));
        gl!(glBindBufferBase(target, 0, own));
        (0..2).for_each(|_| paints(RED));
        gl!(glBufferSubData(target, 0usize, 16usize, &GREEN_BYTES));
        paints(GREEN);
        gl!(glBufferData(target, 32usize, &[RED_BYTES; 2], DYNAMIC_DRAW));
        paints(RED);
        let mapping = gl!(glMapBufferRange(target, 0usize, 16usize, MAP_WRITE_BIT) -> *mut [f32; 4]);
        unsafe { mapping.write(GREEN_BYTES) };
        gl!(glUnmapBuffer(target));
        paints(GREEN);
        assert_eq!(integers(ARRAY_BUFFER_BINDING), vertices);
        gl!(glBindBuffer(ARRAY_BUFFER, own); glBufferSubData(ARRAY_BUFFER, 0usize, 16usize, &RED_BYTES));
        paints(RED);

        // A later buffer with the same name is another.
        gl!(glDeleteBuffers(1, &own));
        assert_eq!([integers(names(target)[0])[0], indexed(names(target)[0], 0)], [0; 2]);
        let own = buffer(target, &GREEN_BYTES);
        gl!(glBindBufferBase(target, 0, own));
        paints(GREEN);
        if context.starts_with("gles2") {
            return;
        }
        buffer(ARRAY_BUFFER, &RED_BYTES);
        gl!(glCopyBufferSubData(ARRAY_BUFFER, target, 0usize, 0usize, 16usize));
        paints(RED);
    });
}

#[test]
fn what_the_gpu_writes_shows_too() {
    agrees(&[SHADER_STORAGE_BUFFER], |target, _| {
        let capture = unlinked(
            "330",
            "out uvec4 word; void main() { word = uvec4(0xFF00FF00u); gl_Position = vec4(0); }",
            PAINT_GREEN,
        );
        gl!(glTransformFeedbackVaryings(capture, 1, &c"word".as_ptr(), INTERLEAVED_ATTRIBS));
        let program = painting(target, "BLOCK Tint { uint tint; };", "unpackUnorm4x8(tint)");
        let own = buffer(target, &[RED; 4]);
        gl!(glBindBufferBase(target, 0, own));
        paints(RED);
        put_in_use(capture);
        gl! {
            glBindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, own);
            glBeginTransformFeedback(POINTS);
            glDrawArrays(POINTS, 0, 1);
            glEndTransformFeedback();
            glBindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, 0);
            glUseProgram(program);
        }
        paints(GREEN);
        gl!(glBindBuffer(PIXEL_PACK_BUFFER, own));
        cover();
        clear(RED_BYTES);
        gl!(glReadPixels(0, 0, 1, 1, RGBA, UNSIGNED_BYTE, 0usize); glBindBuffer(PIXEL_PACK_BUFFER, 0));
        clear([0.0; 4]);
        paints(RED);
    });
}

#[test]
fn a_range_gives_the_start_and_the_length() {
    agrees(BOTH, |target, _| {
        painting(target, "BLOCK Tint { vec4 tint; };", "tint");
        let own = buffer(target, &[[RED_BYTES; 16], [GREEN_BYTES; 16]]);
        for (offset, colour) in [(256usize, GREEN), (0, RED), (256, GREEN)] {
            gl!(glBindBufferRange(target, 0, own, offset, 16usize));
            paints(colour);
        }
        [1, 2].map(|at| indexed(names(target)[at], 0))
    });
    // The last is three rows of a 2D texture, and ends within a texel.
    agrees(&[SHADER_STORAGE_BUFFER], |target, _| {
        let colour = "vec4(all[all.length() - 1] == all.length() - 1 + all[0], all[0] == 64, all.length() % 251 / 255.0, 1)";
        painting(target, "BLOCK All { int all[]; };", colour);
        let own = buffer(target, &Vec::from_iter(0..9001));
        [(0usize, 4usize), (256, 20), (256, 16384), (0, 36004), (256, 35748)].map(|(offset, size)| {
            gl!(glBindBufferRange(target, 0, own, offset, size));
            cover();
            pixels([1, 1])
        })
    });
}

#[test]
fn binding_has_the_drivers_errors_and_state() {
    agrees(BOTH, |target, _| {
        let [binding, start, size, points, alignment] = names(target);
        let (points, alignment) = (integers(points)[0] as u32, integers(alignment)[0] as usize);
        let mut seen = Vec::new();
        gl!(glBufferData(target, 16usize, 0usize, STATIC_DRAW));
        seen.push(error() as i32);
        let own = buffer(target, &[0u8; 1024]);
        let ranges =
            [(points, 0, 16), (1, alignment / 2, 16), (1, 0, 0), (1, usize::MAX, 16usize), (1, 256, 32)];
        for (point, offset, len) in ranges {
            gl!(glBindBuffer(target, 0); glBindBufferRange(target, point, own, offset, len));
            seen.push(error() as i32);
            seen.extend(
                [integers(binding)[0], indexed(binding, 1)].map(|name| i32::from(name == own as i32)),
            );
            seen.extend([indexed(start, 1), indexed(size, 1)]);
        }
        let mut len = 0;
        gl!(glBindBufferBase(target, 1, own); glGetBufferParameteriv(target, BUFFER_SIZE, &mut len));
        seen.extend([len, indexed(start, 1), indexed(size, 1), indexed(binding, points), error() as i32]);
        seen
    });
}

const MEMBERS: &str = "struct Light { vec3 at; float power[2]; };
    BLOCK First { float gloss; layout(row_major) mat3 turn; Light lights[2]; bool on; };
    BLOCK Second { vec4 tint; } second[2];
    uniform vec4 plain[3];";
const USES_ALL: &str = "second[1].tint + second[0].tint.x * plain[2] + gloss * turn[1].xyzz * float(on)
    * vec4(lights[0].at + lights[1].at, lights[0].power[1] + lights[1].power[1])";

/// What `query` writes for a name, given the room and the buffer.
fn name_from(query: impl FnOnce(i32, *mut u8)) -> String {
    let mut name = [0; 64];
    query(64, name.as_mut_ptr());
    string(&name)
}

#[test]
fn uniform_blocks_are_found_and_described() {
    agrees(&[UNIFORM_BUFFER], |target, _| {
        let program = painting(target, MEMBERS, USES_ALL);
        let block = |name| gl!(glGetUniformBlockIndex(program, text(name).as_ptr()) -> u32);
        let block_name = |index: u32| {
            name_from(|room, to| gl!(glGetActiveUniformBlockName(program, index, room, 0usize, to)))
        };
        let uniform = |index: u32| {
            let (mut size, mut ty, mut found) = (0, 0, 0);
            let name = name_from(|room, to| {
                gl!(glGetActiveUniform(program, index, room, 0usize, &mut size, &mut ty, to))
            });
            gl!(glGetUniformIndices(program, 1, &text(name.trim_end_matches("[0]")).as_ptr(), &mut found));
            assert_eq!(found, index, "{name}");
            let mut values = Vec::from_iter((UNIFORM_TYPE..=UNIFORM_IS_ROW_MAJOR).map(|parameter| {
                let mut value = -9;
                gl!(glGetActiveUniformsiv(program, 1, &index, parameter, &mut value));
                value
            }));
            let home = u32::try_from(values.remove(3)).ok().map(block_name);
            (location(program, &name) >= 0, name, home, size, ty, values)
        };
        let mut uniforms = Vec::from_iter((0..program_integer(program, ACTIVE_UNIFORMS) as u32).map(uniform));
        uniforms.sort();
        let blocks = ["First", "Second[0]", "Second[1]"].map(|name| {
            let get = |parameter| {
                let mut values = [-1; 16];
                gl!(glGetActiveUniformBlockiv(program, block(name), parameter, &mut values));
                values
            };
            let members =
                get(UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES).into_iter().filter_map(|it| it.try_into().ok());
            let parameters = [0x8A3F, 0x8A40, 0x8A41, 0x8A42, 0x8A44, 0x8A46].map(|it| get(it)[0]);
            (
                block_name(block(name)),
                parameters,
                std::collections::BTreeSet::from_iter(members.map(|it| uniform(it).1)),
            )
        });
        let counts = [ACTIVE_UNIFORM_BLOCKS, ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH, ACTIVE_UNIFORM_MAX_LENGTH];
        let errors = [(3, 0), (0, 1 << 20)].map(|(index, point)| {
            gl!(glUniformBlockBinding(program, index, point));
            error()
        });
        gl!(glGetActiveUniformBlockiv(program, 0, UNIFORM_OFFSET, &mut 0));
        let errors = (errors, error());

        let zeros = buffer(target, &[0u8; 256]);
        gl!(glBindBufferBase(target, 0, zeros); glBindBufferBase(target, 5, buffer(target, &GREEN_BYTES)));
        gl!(glUniformBlockBinding(program, block("Second[1]"), 5));
        paints(GREEN);
        (uniforms, blocks, counts.map(|name| program_integer(program, name)), block("Absent"), errors)
    });
}

#[test]
fn storage_blocks_are_found_and_described() {
    agrees(&[SHADER_STORAGE_BUFFER], |target, _| {
        let program = painting(target, MEMBERS, USES_ALL);
        let index = |list, name| gl!(glGetProgramResourceIndex(program, list, text(name).as_ptr()) -> u32);
        let describe = |list, name, properties: &[u32]| {
            let (index, count, mut len, mut values) =
                (index(list, name), properties.len() as u32, 0, [-9; 12]);
            gl!(glGetProgramResourceiv(
                program,
                list,
                index,
                count,
                properties.as_ptr(),
                12,
                &mut len,
                &mut values
            ));
            (
                name_from(|room, to| gl!(glGetProgramResourceName(program, list, index, room, 0usize, to))),
                len,
                values,
                error(),
            )
        };
        let of_blocks =
            [BUFFER_BINDING, BUFFER_DATA_SIZE, NUM_ACTIVE_VARIABLES, REFERENCED_BY_VERTEX_SHADER, 0x930A];
        let of_members =
            [TYPE, ARRAY_SIZE, OFFSET, ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR, 0x930C, 0x930D];
        let blocks = ["First", "Second[1]"].map(|name| describe(SHADER_STORAGE_BLOCK, name, &of_blocks));
        let members = ["turn", "lights[0].power", "on", "Second.tint"]
            .map(|name| describe(BUFFER_VARIABLE, name, &of_members));
        let counts = [SHADER_STORAGE_BLOCK, BUFFER_VARIABLE].map(|list| {
            let mut count = -1;
            gl!(glGetProgramInterfaceiv(program, list, ACTIVE_RESOURCES, &mut count));
            count
        });

        let zeros = buffer(target, &[0u8; 256]);
        gl!(glBindBufferBase(target, 0, zeros); glBindBufferBase(target, 5, buffer(target, &GREEN_BYTES)));
        gl!(glShaderStorageBlockBinding(program, index(SHADER_STORAGE_BLOCK, "Second[1]"), 5));
        paints(GREEN);
        (blocks, members, counts, index(SHADER_STORAGE_BLOCK, "Absent"))
    });
}
