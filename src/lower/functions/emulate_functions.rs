//! Supplies the built-in functions of numbers that the target lacks, or that its driver gets wrong.
//!
//! A call becomes one of the routine of the same name in `shaders/functions/`, so its arguments are
//! still evaluated once and in order. Most routines take one component, and a vector gets a function
//! that calls the built-in for each. Whatever those call is supplied in its turn. A call that is a
//! constant expression is folded instead, since it may stand where only those can.

use crate::Feature;
use crate::caps::Workaround;
use crate::glsl::Builtin::*;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Components,
    Wholes,
}

#[derive(Clone, Copy)]
struct Routines {
    text: &'static str,
    takes: Takes,
}

macro_rules! routines {
    ($name:literal, $takes:ident) => {
        Routines { text: include_str!(concat!("../../../shaders/functions/", $name)), takes: Takes::$takes }
    };
}

/// The file that has `builtin`.
fn routines(builtin: Builtin) -> Option<Routines> {
    Some(match builtin {
        Trunc | Round | RoundEven | Modf | IsNan | IsInf | Fma => routines!("common.glsl", Components),
        Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => routines!("hyperbolic.glsl", Components),
        Mix | Abs | Sign | Min | Max | Clamp | Min3 | Max3 | Mid3 => routines!("choice.glsl", Components),
        DFdxCoarse | DFdyCoarse | FwidthCoarse => routines!("derivatives.glsl", Components),
        Frexp | Ldexp => routines!("exponent.glsl", Components),
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => {
            routines!("bit_casts.glsl", Components)
        }
        BitfieldExtract | BitfieldInsert | BitfieldReverse | BitCount | FindLsb | FindMsb | UaddCarry
        | UsubBorrow | UmulExtended | ImulExtended => routines!("integer.glsl", Components),
        PackUnorm2x16 | PackSnorm2x16 | PackUnorm4x8 | PackSnorm4x8 | PackHalf2x16 | UnpackUnorm2x16
        | UnpackSnorm2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 | UnpackHalf2x16 => {
            routines!("packing.glsl", Wholes)
        }
        OuterProduct | Transpose => routines!("matrix.glsl", Wholes),
        Determinant | Inverse => routines!("inverse.glsl", Wholes),
        _ => return None,
    })
}

/// The workaround that replaces `builtin` with these parameters, and the file that it takes it from.
fn workaround(builtin: Builtin, parameters: &[Type]) -> Option<(Workaround, Routines)> {
    let own = routines!("workarounds.glsl", Components);
    match (builtin, parameters.first()?.scalar()?, parameters.len()) {
        (UmulExtended | ImulExtended, ..) => Some((Workaround::ExtendedMultiply, routines(builtin)?)),
        (IsNan, Scalar::F32, _) => Some((Workaround::IsNan, routines(builtin)?)),
        (Abs, Scalar::I32, _) => Some((Workaround::IntegerAbs, own)),
        (Atan, Scalar::F32, 2) => Some((Workaround::Atan2, own)),
        _ => None,
    }
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    // Most calls are of the functions that every version has for floats.
    let has_common = cx.caps.has(Feature::CommonFunctions);
    let is_candidate = |builtin, ty: Type| match builtin {
        Abs | Sign | Min | Max | Clamp if ty.scalar() == Some(Scalar::F32) => false,
        Mix if ty.scalar() == Some(Scalar::F32) => !has_common,
        _ => builtin == Atan || routines(builtin).is_some(),
    };
    let mut calls =
        b.find(|e| matches!(e.kind, ExprKind::Builtin(builtin, _) if is_candidate(builtin, e.ty)));
    let mut spread = FxHashMap::default();
    calls.reverse();
    while let Some(id) = calls.pop() {
        let Expr { kind: ExprKind::Builtin(builtin, args), ty, .. } = b[id] else { continue };
        let (operands, known) = (SmallVec::<[ExprId; 4]>::from_slice(&b[args]), b.function_ids().len());
        let parameters = b.types_of(&operands);
        let Some(routines) = replacement(b, cx, id, builtin, &parameters) else { continue };
        b.span = b[id].span;
        let new = if let Some(folded) = b.folded(id) {
            folded
        } else if routines.takes == Takes::Components && !parameters[0].is_scalar() {
            let function = spread
                .entry((builtin, parameters))
                .or_insert_with_key(|(_, parameters)| for_each_component(b, builtin, parameters, ty));
            b.call(*function, &operands)
        } else {
            call(b, cx, routines, builtin, &operands, ty)
        };
        b.replace(id, new);
        for body in b.function_ids().skip(known).filter_map(|function| b[function].body.as_ref()) {
            calls.extend(b.expressions_in(body));
        }
    }
    Ok(())
}

/// Where to take the call `id` from, unless it stays as it is.
fn replacement(
    b: &Builder,
    cx: &mut Lowering,
    id: ExprId,
    builtin: Builtin,
    parameters: &[Type],
) -> Option<Routines> {
    // Floats of other widths come with all their functions.
    if matches!(parameters.first()?.scalar()?, Scalar::F16 | Scalar::F64) {
        return None;
    }
    let feature = builtin.exact(parameters, b.types).next()?.overload.gate.feature;
    match feature.filter(|feature| !cx.caps.has(*feature)) {
        Some(feature) => routines(builtin).filter(|_| cx.choose(feature, b[id].span).is_ok()),
        None => {
            let (workaround, routines) = workaround(builtin, parameters)?;
            cx.works_around(workaround).then_some(routines)
        }
    }
}

fn call(
    b: &mut Builder,
    cx: &mut Lowering,
    routines: Routines,
    builtin: Builtin,
    operands: &[ExprId],
    result: Type,
) -> ExprId {
    let first = b[operands[0]].ty;
    let mut defines = vec![("T", first.keyword())];
    if let Some(shape) = result.value().filter(|_| result.is_matrix()) {
        defines.extend([
            ("LAST", b[operands[operands.len() - 1]].ty.keyword()),
            ("RESULT", result.keyword()),
            ("COLUMNS", shape.columns.to_string()),
            ("ROWS", shape.rows.to_string()),
            ("PARAMETERS", operands.len().to_string()),
        ]);
    }
    let flags = [("BOOLEAN", first == Type::BOOL), ("BIT_CASTS", cx.caps.has(Feature::BitCasts))];
    let flags = flags.into_iter().filter(|flag| flag.1).map(|flag| (flag.0, "1"));
    let defines: Vec<_> = defines.iter().map(|(name, value)| (*name, value.as_str())).chain(flags).collect();
    cx.call_routine(b, routines.text, &format!("glfit_{}", builtin.name()), &defines, operands)
}

/// A function that calls `builtin` for each component of its vectors. Scalars go to every call.
fn for_each_component(b: &mut Builder, builtin: Builtin, types: &[Type], result: Type) -> FunctionId {
    let declare = |(position, ty): (usize, &Type)| {
        let direction =
            if builtin.written(types[0]).any(|at| at == position) { Direction::Out } else { Direction::In };
        let parameter = b.new_local("glfit_p", *ty);
        b[parameter].storage = Storage::Parameter(direction);
        parameter
    };
    let parameters: Vec<VarId> = types.iter().enumerate().map(declare).collect();
    let calls: Vec<ExprId> = (0..b.part_count(types[0]))
        .map(|component| {
            let operand = |parameter: &VarId| match b[*parameter].ty.is_scalar() {
                true => b.var(*parameter),
                false => b.part_of(*parameter, component),
            };
            let operands: Vec<ExprId> = parameters.iter().map(operand).collect();
            b.builtin(builtin, &operands)
        })
        .collect();
    let body = match result {
        Type::Void => calls.into_iter().map(Stmt::Expr).collect(),
        _ => vec![Stmt::Return(Some(b.construct(result, &calls)))],
    };
    b.new_function(&format!("glfit_{}_{}", builtin.name(), types[0].keyword()), parameters, result, body)
}
