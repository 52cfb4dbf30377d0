//! Makes one stage whole, once all its shaders are read.

use super::*;
use crate::glsl::parse::Linkage;

fn check_recursion(b: &Builder, linkage: &Linkage, report: &mut Report) {
    if !linkage.called_ahead.is_empty()
        && let Err(call) = b.call_order(linkage.called_ahead.iter().copied())
    {
        report.error(DiagnosticKind::Semantic, b[call].span, "this call is recursive, which GLSL forbids");
    }
}

/// The rules on a whole shader that hold before it is linked with any other.
pub fn check_alone(b: &Builder, linkage: &Linkage, report: &mut Report) {
    check_recursion(b, linkage, report);
    let is_rival = |variable: &Variable| match variable.builtin() {
        Some(BuiltinVar::FragColor | BuiltinVar::SecondaryFragColor) => Some(0),
        Some(BuiltinVar::FragData | BuiltinVar::SecondaryFragData) => Some(1),
        None if b.stage == Stage::Fragment && variable.storage.is_output() => Some(2),
        Some(BuiltinVar::ClipVertex) if variable.storage == Storage::Out => Some(3),
        Some(BuiltinVar::ClipDistance | BuiltinVar::CullDistance) if variable.storage == Storage::Out => {
            Some(4)
        }
        _ => None,
    };
    let rivals = b.globals_where(|variable| is_rival(variable).is_some());
    if rivals.iter().any(|id| is_rival(&b[*id]) != is_rival(&b[rivals[0]])) {
        let usage = b.usage();
        let mut written = rivals.into_iter().filter(|id| usage.is_written(*id)).map(|id| &b[id]);
        if let Some(first) = written.next()
            && let Some(other) = written.find(|other| is_rival(other) != is_rival(first))
        {
            let message = format!(
                "a shader can't write both `{}` and `{}`",
                &b.names[first.name], &b.names[other.name]
            );
            report.error(DiagnosticKind::Semantic, other.span, message);
        }
    }
    let is_fetch = |variable: &Variable| {
        matches!(variable.builtin(), Some(BuiltinVar::LastFragDepth | BuiltinVar::LastFragStencil))
    };
    if let (true, Some(fetch)) =
        (b.input_layout.has(Key::EarlyFragmentTests), b.globals_where(is_fetch).first())
    {
        let message =
            format!("`{}` can't be read together with `early_fragment_tests`", &b.names[b[*fetch].name]);
        report.error(DiagnosticKind::Semantic, b[*fetch].span, message);
    }
    if let Some(last) = b.find_builtin(BuiltinVar::LastFragData)
        && !b[last].qualifiers.layout.has(Key::NonCoherent)
        && !b.dialect.has_feature(crate::Feature::FramebufferFetch)
    {
        let message =
            "without `GL_EXT_shader_framebuffer_fetch`, `gl_LastFragData` must be redeclared `noncoherent`";
        report.error(DiagnosticKind::Semantic, b[last].span, message);
    }
    let outputs = b.globals_where(|variable| is_rival(variable) == Some(2));
    if b.dialect.es()
        && outputs.len() > 1
        && !b.dialect.has_feature(crate::Feature::DualSource)
        && let Some(unplaced) = outputs.iter().find(|id| !b[**id].qualifiers.layout.has(Key::Location))
    {
        report.sloppy(
            DiagnosticKind::Semantic,
            b[*unplaced].span,
            "in GLSL ES, each of several outputs needs a `location`",
        );
    }
}

pub fn finish_stage(b: &mut Builder, linkage: &Linkage, report: &mut Report) {
    let errors = report.errors();
    check_alone(b, linkage, report);
    check_layout(b, report);
    let Some(main) = b.main.filter(|main| b[*main].body.is_some()) else {
        return error(report, b.shader.span, format!("the {} shader has no `main`", b.stage));
    };
    if report.errors() > errors {
        return;
    }
    linkage.settle_sizes(b);
    if !linkage.subroutines.types.is_empty() {
        subroutines::link(b, linkage, report);
        check_recursion(b, linkage, report);
        if report.errors() > errors {
            return;
        }
    }
    give_strides(b, &linkage.feedback_strides);
    move_initialisers(b);
    let mut reached = b.call_order([main]).unwrap_or_default();
    // Drivers ask for a definition only of what is still called once the constants are folded.
    if reached.iter().any(|function| b[*function].body.is_none()) {
        drop_dead_branches(b);
        reached = b.call_order([main]).unwrap_or_default();
    }
    for function in reached.iter().filter(|function| b[**function].body.is_none()) {
        error(
            report,
            b[*function].span,
            format!("`{}` is called but never defined", &b.names[b[*function].name]),
        );
    }
    b.keep_functions(0, &reached);
}

/// Moves each stride that was declared for a whole feedback buffer to the outputs that are captured there.
fn give_strides(b: &mut Builder, strides: &[(u32, u32)]) {
    for id in b.globals_where(|it| it.storage == Storage::Out && !strides.is_empty()) {
        let members = b.types.members(b.types.base(b[id].ty)).iter().map(|it| &it.qualifiers);
        let is_captured = members.chain([&b[id].qualifiers]).any(|it| it.layout.has(Key::XfbOffset));
        let layout = &mut b[id].qualifiers.layout;
        let buffer = layout.get(Key::XfbBuffer).unwrap_or(0);
        if let Some((_, stride)) = strides.iter().find(|it| is_captured && it.0 == buffer) {
            layout.set(Key::XfbStride, *stride);
        }
    }
}

/// Reports a stage that lacks a layout qualifier without which it can't run.
pub fn check_layout(shader: &Shader, report: &mut Report) {
    let (input, output) = (&shader.input_layout, &shader.output_layout);
    let has_primitive = |layout: &Layout| layout.choice(KeyKind::Primitive).is_some();
    let missing = match shader.stage {
        Stage::Geometry if !has_primitive(input) => "an input primitive, such as `layout(triangles) in;`",
        Stage::Geometry if !has_primitive(output) => {
            "an output primitive, such as `layout(triangle_strip) out;`"
        }
        Stage::Geometry if !output.has(Key::MaxVertices) => "`layout(max_vertices = N) out;`",
        Stage::TessControl if !output.has(Key::Vertices) => "`layout(vertices = N) out;`",
        Stage::TessEvaluation if !has_primitive(input) => "a primitive, such as `layout(triangles) in;`",
        Stage::Compute if input.is_empty() => "a work-group size, such as `layout(local_size_x = 64) in;`",
        _ => return,
    };
    error(report, shader.span, format!("the {} shader needs {missing}", shader.stage));
}

/// Moves the global initialisers that aren't constant to the start of `main`, which is when they run.
fn move_initialisers(b: &mut Builder) {
    let mut statements = Block::new();
    for id in b.globals.clone() {
        if let Some(init) = b[id].init.filter(|init| !b[*init].constant) {
            (b[id].init, b[id].read_only) = (None, false);
            b.span = b[id].span;
            statements.push(Stmt::Expr(b.store(id, init)));
        }
    }
    b.prepend_to_main(statements);
}

fn drop_dead_branches(b: &mut Builder) {
    b.edit_blocks(|b, block| {
        for statement in block {
            if let Stmt::If(branches, otherwise) = statement {
                let value = |condition: ExprId| b.fold(condition).map(|value| value[0].as_bool());
                branches.retain(|branch| value(branch.0) != Some(false));
                if let Some(taken) = branches.iter().position(|branch| value(branch.0) == Some(true)) {
                    *otherwise = branches.drain(taken..).next().expect("it was just found").1;
                }
                if branches.is_empty() {
                    *statement = Stmt::Block(std::mem::take(otherwise));
                }
            }
        }
    });
}
