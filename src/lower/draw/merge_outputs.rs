//! Ends the fragment shader with what desktop OpenGL does to its colours and the driver doesn't: an advanced blend equation, a
//! logical operation, the conversion to sRGB that the app has switched on or off,
//! or what the app's format does and the driver's stand-in doesn't.
//!
//! Each output becomes a global, and a new output gets the merged value. It is `inout` if that needs the destination, which
//! the fetch polyfills then supply.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{ADVANCED_EQUATIONS, Blend, Helper, Merge, Step};
use crate::{Feature, Stage};

const ROUTINES: &str = include_str!("../../../shaders/merge.glsl");
const ADVANCED: &str = include_str!("../../../shaders/advanced_blend.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    note_blend_support(b, cx)?;
    let Some(merge) = cx.options.variant.supplied.merge.filter(|_| b.stage == Stage::Fragment) else {
        return Ok(());
    };
    let is_colour = |it: &Variable| {
        it.storage.is_output() && it.builtin().is_none() && !it.qualifiers.layout.has(Key::Index)
    };
    let outputs = b.globals_where(is_colour);
    if merge == Merge::Count {
        count(b, &outputs);
        return Ok(());
    }
    let (mut loads, mut stores) = (Block::new(), Block::new());
    for own in outputs {
        b.span = b[own].span;
        let (element, first) =
            (b.types.base(b[own].ty), b[own].qualifiers.layout.get(Key::Location).unwrap_or(0));
        let whole = Type::vector(element.scalar().expect("a colour is a scalar or a vector"), 4);
        let was_fetched = b[own].storage == Storage::InOut;
        let fetches = was_fetched || !matches!(merge, Merge::Convert { blended: None, .. });
        let (ty, storage) =
            (b.types.with_base(b[own].ty, whole), if fetches { Storage::InOut } else { Storage::Out });
        let output = Variable { ty, storage, ..b[own].clone() };
        let output = b.add_global(output);
        b[output].qualifiers.precision = None;
        b.make_private(own);
        b[own].name = b.names.fresh("glfit_source");
        for position in 0..b.part_count_or_one(own) {
            if was_fetched {
                let (target, value) =
                    (b.element_or_whole(own, position), b.element_or_whole(output, position));
                let value = b.convert(value, element);
                loads.push(Stmt::Expr(b.assign(target, value)));
            }
            let (source, destination) =
                (b.element_or_whole(own, position), b.element_or_whole(output, position));
            let source = b.padded_colour(source);
            let value = merged(b, cx, merge, first + position, [source, destination]);
            let target = b.element_or_whole(output, position);
            stores.push(Stmt::Expr(b.assign(target, value)));
        }
    }
    b.prepend_to_main(loads);
    b.append_to_main(stores);
    Ok(())
}

/// Moves the `blend_support` qualifiers to the plan, if the target lacks them.
fn note_blend_support(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_support = |key: &Key| (Key::BlendMultiply..=Key::BlendAll).contains(key);
    let keys = Vec::from_iter(b.output_layout.iter().map(|it| it.0).filter(is_support));
    if keys.is_empty() || cx.caps.has(Feature::AdvancedBlending) {
        return Ok(());
    }
    cx.choose(Feature::AdvancedBlending, b.layout_span)?;
    cx.plan.has_variants = true;
    cx.plan.blend_equations = match keys.contains(&Key::BlendAll) {
        true => ADVANCED_EQUATIONS.into(),
        false => {
            keys.iter().map(|key| ADVANCED_EQUATIONS[*key as usize - Key::BlendMultiply as usize]).collect()
        }
    };
    b.output_layout.retain(|key| !is_support(&key));
    Ok(())
}

/// What `draw_buffer` is to be given.
fn merged(
    b: &mut Builder,
    cx: &mut Lowering,
    merge: Merge,
    draw_buffer: u32,
    [source, destination]: [ExprId; 2],
) -> ExprId {
    let has = |mask: u8| draw_buffer < 8 && mask >> draw_buffer & 1 != 0;
    let integers = |b: &mut Builder, scalar, values: &[u32]| {
        let values = Vec::from_iter(values.iter().map(|it| b.number((*it).into(), scalar)));
        b.construct(Type::vector(scalar, values.len() as u8), &values)
    };
    match merge {
        Merge::LogicOp(op, bits) => {
            let Some(bits) = bits.get(draw_buffer as usize).filter(|bits| **bits != [0; 4]) else {
                return source;
            };
            let most = bits.map(|bits| ((1u64 << bits) - 1) as u32);
            let operands = [source, destination, integers(b, Scalar::U32, &most), b.int(op)];
            cx.call_routine(b, ROUTINES, "glfit_logic_op", &[], &operands)
        }
        Merge::Advanced(equation) if draw_buffer == 0 && b[source].ty == Type::VEC4 => {
            let defines = [("EQUATION", &*equation.to_string())];
            cx.call_routine(b, ADVANCED, "glfit_advanced_blend", &defines, &[source, destination])
        }
        Merge::Convert { opaque, .. } if has(opaque) => {
            let colour = b.swizzle(source, "xyz");
            b.padded_colour(colour)
        }
        Merge::Convert { conversions, blended, .. }
            if b[source].ty == Type::VEC4 && has(conversions.all()) =>
        {
            let [to_buffer, from_buffer] = match () {
                _ if has(conversions.encoded) => [Some("glfit_encode_srgb"), Some("glfit_decode_srgb")],
                _ if has(conversions.raw) => [Some("glfit_decode_srgb"), Some("glfit_encode_srgb")],
                _ => [Some("glfit_clamp_colour"), None],
            };
            let convert = |b: &mut Builder, cx: &mut Lowering, routine: Option<&str>, colour| {
                routine.map_or(colour, |routine| cx.call_routine(b, ROUTINES, routine, &[], &[colour]))
            };
            let mut colour = source;
            if let Some((_, how)) = blended.filter(|(mask, _)| has(*mask)) {
                cx.plan.add_step(Step::SuppliedState);
                let [rgb, alpha] = how.map(|Blend { source, destination, equation }| {
                    integers(b, Scalar::I32, &[source, destination, equation])
                });
                let constant = cx.helper(b, Helper::BlendConstant, "glfit_blend_constant", Type::VEC4);
                let destination = convert(b, cx, from_buffer, destination);
                let operands = [rgb, alpha, source, destination, b.var(constant)];
                colour = cx.call_routine(b, ROUTINES, "glfit_blend", &[], &operands);
            }
            convert(b, cx, to_buffer, colour)
        }
        _ => source,
    }
}

fn count(b: &mut Builder, outputs: &[VarId]) {
    let seconds = b.globals_where(|it| it.qualifiers.layout.has(Key::Index));
    outputs.iter().chain(&seconds).for_each(|id| b.make_private(*id));
    let output = b.new_global("glfit_count", Type::VEC4, Storage::Out);
    b[output].qualifiers.layout.set(Key::Location, 0);
    let step = b.constant(Type::VEC4, &[Value::Float(1.0 / 1023.0); 4]);
    let store = b.store(output, step);
    b.append_to_main(vec![Stmt::Expr(store)]);
}
