//! Random blocks, whose reflection must say what the driver says.

use crate::*;
use glfit::context::{ContextRequest, Headless};
use glfit::reflection::BlockKind;
use glow::HasContext;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
enum Shape {
    Basic(&'static str),
    Array(Box<Shape>, u32),
    Struct(Vec<Shape>),
}

fn shapes() -> impl Strategy<Value = Shape> {
    const BASIC: &[&str] = &[
        "float", "bool", "uint", "vec2", "ivec3", "vec3", "vec4", "double", "dvec2", "dvec3", "mat2", "mat3",
        "mat4", "mat2x3", "mat3x2", "mat4x2", "mat2x4", "dmat2", "dmat3x2", "dmat2x3",
    ];
    prop::sample::select(BASIC).prop_map(Shape::Basic).prop_recursive(3, 10, 3, |inner| {
        prop_oneof![
            (inner.clone(), 1..4_u32).prop_map(|(element, length)| Shape::Array(Box::new(element), length)),
            prop::collection::vec(inner, 1..4).prop_map(Shape::Struct),
        ]
    })
}

/// The declaration of `name`, with the structs that it needs added to `structs`.
fn declare(shape: &Shape, name: &str, structs: &mut Vec<String>) -> String {
    match shape {
        Shape::Basic(ty) => format!("{ty} {name};"),
        Shape::Array(element, length) => declare(element, &format!("{name}[{length}]"), structs),
        Shape::Struct(members) => {
            let members: String = members
                .iter()
                .enumerate()
                .map(|(at, member)| declare(member, &format!("m{at}"), structs))
                .collect();
            structs.push(format!("struct S{} {{ {members} }};\n", structs.len()));
            format!("S{} {name};", structs.len() - 1)
        }
    }
}

#[test]
fn offsets_and_strides_are_the_drivers() {
    let context = Headless::open(&ContextRequest::named("gl4.5").unwrap()).unwrap();
    let orders =
        prop::sample::select(&["", "layout(row_major) ", "layout(column_major) ", "layout(align = 64) "][..]);
    let members = prop::collection::vec((orders.clone(), shapes(), any::<bool>()), 1..6);
    let kinds = prop::sample::select(
        &["layout(std140) uniform", "layout(std140) buffer", "layout(std430) buffer"][..],
    );
    let mut runner = TestRunner::new(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(140),
        failure_persistence: None,
        ..Config::default()
    });
    let outcome = runner.run(&(kinds, orders, members), |(kind, order, members)| {
        let (mut structs, mut body) = (Vec::new(), String::new());
        for (at, (order, shape, is_placed)) in members.iter().enumerate() {
            let offset = if *is_placed && at == 0 { "layout(offset = 96) " } else { "" };
            body += &format!("{offset}{order}{}\n", declare(shape, &format!("m{at}"), &mut structs));
        }
        let text = format!("#version 450\n{}{order}{kind} B {{\n{body}float last; }} b;\nvoid main() {{ gl_Position = vec4(b.last); }}", structs.concat());
        let mut translation = translate(&[Source::vertex(&*text)], "gl4.5");
        let block = translation.reflection.blocks.remove(0);
        let interface = if block.kind == BlockKind::Uniform { glow::UNIFORM } else { glow::BUFFER_VARIABLE };
        // The driver gets the source itself, so that it is an independent judge. But to place a member
        // with `align`, Mesa sizes a struct before it by the block's matrix order rather than the
        // member's own, and lets the two overlap. The translation states the order on members alone.
        let trips_mesa = order.contains("row_major") && body.contains("align");
        let text = if trips_mesa { translation.shaders.remove(0).text } else { text };
        let program = link_directly(context.gl(), &[(glow::VERTEX_SHADER, &text)]);
        let mut compared = 0;
        for member in &block.members {
            let Some(said) = properties(&context, program, interface, &member.name) else { continue };
            let ours = [member.offset, member.array_stride, member.matrix_stride, member.row_major.into()];
            prop_assert_eq!(ours.map(|value| value as i32), said, "{} in\n{}", member.name, text);
            compared += 1;
        }
        // GL lists only the first element of a storage buffer's outermost arrays.
        prop_assert!(compared > members.len() && (interface != glow::UNIFORM || compared == block.members.len()));
        // SAFETY: the context is current.
        unsafe { context.gl().delete_program(program) };
        Ok(())
    });
    outcome.unwrap();
}

/// A member's offset, array stride, matrix stride and order, if the driver lists it.
fn properties(context: &Headless, program: glow::Program, interface: u32, name: &str) -> Option<[i32; 4]> {
    type IndexOf = unsafe extern "system" fn(u32, u32, *const std::ffi::c_char) -> u32;
    type Get = unsafe extern "system" fn(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    let name = std::ffi::CString::new(name).unwrap();
    let wanted = [glow::OFFSET, glow::ARRAY_STRIDE, glow::MATRIX_STRIDE, glow::IS_ROW_MAJOR];
    // SAFETY: OpenGL 4.5 has the functions, with these signatures, and the context is current.
    unsafe {
        let index_of: IndexOf = std::mem::transmute(context.proc_address(c"glGetProgramResourceIndex"));
        let index = Some(index_of(program.0.get(), interface, name.as_ptr()))
            .filter(|index| *index != glow::INVALID_INDEX)?;
        // glow's own wrapper asks for no values, and so gets none.
        let get: Get = std::mem::transmute(context.proc_address(c"glGetProgramResourceiv"));
        let mut values = [0; 4];
        get(
            program.0.get(),
            interface,
            index,
            4,
            wanted.as_ptr(),
            4,
            std::ptr::null_mut(),
            values.as_mut_ptr(),
        );
        Some(values)
    }
}

/// The names of the active uniforms when the driver links `texts` as they are.
fn listed(gl: &glow::Context, texts: [&str; 2]) -> (glow::Program, Vec<String>) {
    let program = link_directly(gl, &[(glow::VERTEX_SHADER, texts[0]), (glow::FRAGMENT_SHADER, texts[1])]);
    // SAFETY: the context is current, and the program is linked.
    let names = unsafe {
        (0..gl.get_active_uniforms(program))
            .map(|at| gl.get_active_uniform(program, at).unwrap().name)
            .collect()
    };
    (program, names)
}

#[test]
fn the_names_of_block_members_map_both_ways() {
    let context = Headless::open(&ContextRequest::named("gl4.5").unwrap()).unwrap();
    let blocks = "#version 430
        struct Light { vec4 colour; float fall[2]; };
        layout(std140) uniform W { mat4 view; Light lights[2]; vec4 grid[2][3]; float a__b[2]; } w;
        layout(std140) uniform Many { vec4 v; vec4 nested[2][2]; } many[2];
        layout(std140) uniform Bare { vec4 rows[2][2]; };";
    let sum = "w.view[0] + many[0].v + many[1].v + rows[1][1]";
    let vertex = format!("{blocks} void main() {{ gl_Position = {sum}; }}");
    let fragment = format!("{blocks} out vec4 o; void main() {{ o = {sum}; }}");
    let native = BTreeSet::from_iter(listed(context.gl(), [&vertex, &fragment]).1);
    assert!(native.contains("W.grid[1][0]") && native.contains("W.lights[1].fall[0]"), "{native:?}");
    for name in ["gl3.1", "gl3.3"] {
        let translation = translate(&[Source::vertex(&*vertex), Source::fragment(&*fragment)], name);
        let (_, names) = listed(context.gl(), [0, 1].map(|at| &*translation.shaders[at].text));
        let author_name = translation.reflection.author_names();
        assert_eq!(BTreeSet::from_iter(names.iter().map(|it| author_name(it))), native, "{name}");
        for own in &native {
            let drivers = translation.reflection.driver_name(own);
            assert!(names.iter().any(|it| *it == drivers), "{own} is {drivers} on {name}");
        }
    }
}

#[test]
fn a_shared_block_matches_an_untranslated_one_if_the_driver_packs_it() {
    let context = Headless::open(&ContextRequest::named("gl4.5").unwrap()).unwrap();
    let size = |texts: [&str; 2]| {
        let (gl, (program, _)) = (context.gl(), listed(context.gl(), texts));
        // SAFETY: the context is current, and the program has the block.
        unsafe { gl.get_active_uniform_block_parameter_i32(program, 0, glow::UNIFORM_BLOCK_DATA_SIZE) }
    };
    for layout in ["", "layout(shared)", "layout(packed)"] {
        let vertex = format!(
            "#version 330\n{layout} uniform B {{ float a[8]; }}; void main() {{ gl_Position = vec4(a[7]); }}"
        );
        let texts = [&*vertex, "#version 330\nvoid main() {}"];
        let [fixed, drivers] = [false, true].map(|driver_packing| {
            let options = Options::default().with(|it| it.driver_packing = driver_packing);
            let sources = [Source::vertex(texts[0]), Source::fragment(texts[1])];
            let shaders = glfit::translate(&sources, &target("gl3.3"), &options).unwrap().shaders;
            assert_eq!(shaders[0].text.contains("std140"), !driver_packing);
            size([&shaders[0].text, &shaders[1].text])
        });
        assert_eq!((fixed, drivers), (8 * 16, size(texts)), "{layout}");
    }
}
