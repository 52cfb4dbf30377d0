//! Turns the second source into a global, and ends the shader with its part of blending.
//!
//! That part depends on the factors, so only a variant has it: the arithmetic of section 17.3.6 of the
//! OpenGL 4.6 specification for those very factors. The program itself puts out its first source.

use super::emulate_fetch::{first_destination, first_output};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, ShaderBlend, Share};
use crate::{DiagnosticKind, Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Fragment || !cx.plan.polyfills(Feature::DualSource) {
        return Ok(());
    }
    let seconds = b.globals_where(|variable| variable.qualifiers.layout.has(Key::Index));
    let is_beyond = |id: &&VarId| {
        let layout = &b[**id].qualifiers.layout;
        layout.get(Key::Location) != Some(0) || layout.has(Key::Component) || b.part_count_or_one(**id) > 1
    };
    if let Some(beyond) = seconds.iter().find(is_beyond) {
        let message = "a second source must be the whole of location 0: GL_MAX_DUAL_SOURCE_DRAW_BUFFERS is 1";
        return Err(Problem::error(DiagnosticKind::Limit, b[*beyond].span, message));
    }
    let second = seconds.first().copied();
    if let Some(second) = second {
        b.span = b[second].span;
        b.make_private(second);
        // Integer targets aren't blended.
        if b.types.base(b[second].ty).scalar() != Some(Scalar::F32) {
            return Ok(());
        }
    }

    let output = first_output(b, cx)?;
    let source = b.element_or_whole(output, 0);
    // GL leaves a second source that the shader lacks undefined.
    let second = second.map(|id| b.element_or_whole(id, 0));
    let second = second.unwrap_or_else(|| b.zero(Type::VEC4));
    let second = b.padded_colour(second);
    let mut statements = Block::new();
    let colour = match cx.options.variant.blend {
        Some(blend) => blended(b, cx, blend, [source, second], &mut statements),
        // No draw takes the second source here. But the app sets its uniforms in this program, so those that
        // only the second source reads must stay active.
        None => by_pass(b, cx, source, second),
    };
    let target = b.element_or_whole(output, 0);
    statements.push(Stmt::Expr(b.assign(target, colour)));
    b.append_to_main(statements);
    Ok(())
}

fn by_pass(b: &mut Builder, cx: &mut Lowering, first: ExprId, second: ExprId) -> ExprId {
    let flag = cx.helper(b, Helper::SecondPass, "glfit_second_pass", Type::FLOAT);
    let (flag, half) = (b.var(flag), b.float(0.5));
    let is_second = b.binary(flag, BinaryOp::Greater, half);
    if !cx.caps.glsl().at_least(130, 300) {
        return b.select(is_second, second, first);
    }
    // A driver links this sooner than a branch, which it must first flatten.
    let is_second = b.construct(Type::VEC4.with_scalar(Scalar::Bool), &[is_second]);
    b.builtin(Builtin::Mix, &[first, second, is_second])
}

/// What the shader puts out, after `statements` have run.
fn blended(
    b: &mut Builder,
    cx: &mut Lowering,
    blend: ShaderBlend,
    [source, second]: [ExprId; 2],
    statements: &mut Block,
) -> ExprId {
    let mut keep = |b: &mut Builder, name, mut value| {
        if let Some(least) = blend.range.least() {
            let operands = [value, b.float(least), b.float(1.0)];
            value = b.builtin(Builtin::Clamp, &operands);
        }
        let variable = b.new_global(name, Type::VEC4, Storage::Private);
        statements.push(Stmt::Expr(b.store(variable, value)));
        variable
    };
    let destination = cx.route.filter(|_| blend.reads_destination()).map(|route| {
        let value = first_destination(b, cx, route);
        keep(b, "glfit_blend_destination", value)
    });
    let operands = Operands {
        source: keep(b, "glfit_blend_source", source),
        second: keep(b, "glfit_blend_second", second),
        destination,
    };
    let first = operands.pass(b, cx, blend.first);
    let Some(second) = blend.second else { return first };
    let second = operands.pass(b, cx, second);
    by_pass(b, cx, first, second)
}

/// The colours that are blended.
struct Operands {
    source: VarId,
    second: VarId,
    destination: Option<VarId>,
}

impl Operands {
    fn pass(&self, b: &mut Builder, cx: &mut Lowering, [rgb, alpha]: [Share; 2]) -> ExprId {
        let colour = self.share(b, cx, rgb);
        if rgb == alpha {
            return colour;
        }
        let alpha = self.share(b, cx, alpha);
        let parts = [b.swizzle(colour, "xyz"), b.swizzle(alpha, "w")];
        b.construct(Type::VEC4, &parts)
    }

    fn share(&self, b: &mut Builder, cx: &mut Lowering, share: Share) -> ExprId {
        match share {
            Share::Term(factor) => self.term(b, cx, self.source, factor),
            Share::Factor(factor) => self.factor(b, cx, factor),
            Share::Whole(blend) => {
                let source = self.term(b, cx, self.source, blend.source);
                let destination = self.term(b, cx, self.destination(), blend.destination);
                match blend.equation {
                    glow::FUNC_SUBTRACT => b.binary(source, BinaryOp::Subtract, destination),
                    glow::FUNC_REVERSE_SUBTRACT => b.binary(destination, BinaryOp::Subtract, source),
                    _ => b.binary(source, BinaryOp::Add, destination),
                }
            }
        }
    }

    fn destination(&self) -> VarId {
        self.destination.expect("only a whole blend reads the destination")
    }

    fn term(&self, b: &mut Builder, cx: &mut Lowering, colour: VarId, factor: u32) -> ExprId {
        match factor {
            // A product would turn an infinity that is not wanted into a NaN.
            glow::ZERO => b.zero(Type::VEC4),
            glow::ONE => b.var(colour),
            _ => {
                let (colour, factor) = (b.var(colour), self.factor(b, cx, factor));
                b.binary(colour, BinaryOp::Multiply, factor)
            }
        }
    }

    /// A row of table 17.2.
    fn factor(&self, b: &mut Builder, cx: &mut Lowering, factor: u32) -> ExprId {
        use glow::*;
        let mut constant = || cx.helper(b, Helper::BlendConstant, "glfit_blend_constant", Type::VEC4);
        let (colour, components) = match factor {
            SRC_COLOR | ONE_MINUS_SRC_COLOR => (self.source, "xyzw"),
            SRC_ALPHA | ONE_MINUS_SRC_ALPHA => (self.source, "wwww"),
            SRC1_COLOR | ONE_MINUS_SRC1_COLOR => (self.second, "xyzw"),
            SRC1_ALPHA | ONE_MINUS_SRC1_ALPHA => (self.second, "wwww"),
            DST_COLOR | ONE_MINUS_DST_COLOR => (self.destination(), "xyzw"),
            DST_ALPHA | ONE_MINUS_DST_ALPHA => (self.destination(), "wwww"),
            CONSTANT_COLOR | ONE_MINUS_CONSTANT_COLOR => (constant(), "xyzw"),
            CONSTANT_ALPHA | ONE_MINUS_CONSTANT_ALPHA => (constant(), "wwww"),
            SRC_ALPHA_SATURATE => {
                let operands = [SRC_ALPHA, ONE_MINUS_DST_ALPHA].map(|it| self.factor(b, cx, it));
                return b.builtin(Builtin::Min, &operands);
            }
            _ => return b.constant(Type::VEC4, &[Value::Float(f64::from(factor == ONE)); 4]),
        };
        let colour = b.var(colour);
        let value = b.swizzle(colour, components);
        let direct = [
            SRC_COLOR,
            SRC_ALPHA,
            SRC1_COLOR,
            SRC1_ALPHA,
            DST_COLOR,
            DST_ALPHA,
            CONSTANT_COLOR,
            CONSTANT_ALPHA,
        ];
        if direct.contains(&factor) {
            return value;
        }
        let one = b.float(1.0);
        b.binary(one, BinaryOp::Subtract, value)
    }
}
