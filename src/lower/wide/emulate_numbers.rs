//! Computes doubles and 64-bit integers as pairs of words, with IEEE 754's results.
//!
//! A number becomes a `uvec2`, a vector an array of those, and a matrix an array of its columns, so indexing needs no
//! change. Once the [operations are expanded](super::expand_operations), each that is left is a routine in
//! `shaders/wide`. An addition or a product of doubles takes a few hundred instructions. The arrays are values, and
//! are nested, so the passes for those come later.

use super::{Lacking, expand_operations, feature_of, split_values, words_of};
use crate::Feature;
use crate::glsl::*;
use crate::lower::buffers::block_words::declare_as_words;
use crate::lower::buffers::buffer_places::{from_pair, to_pair};
use crate::lower::rewrite::retype::{first_use, fold_constants, operands_of, retype, share_all};
use crate::lower::{Lowered, Lowering};
use rustc_hash::FxHashMap;

const ROUTINES: &str = concat!(
    include_str!("../../../shaders/wide/integers.glsl"),
    include_str!("../../../shaders/wide/doubles.glsl")
);

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let lacking = Lacking::of(cx.caps);
    let Some(span) = first_use(b, |ty| lacking.is(ty)) else { return Ok(()) };
    for feature in [Feature::Doubles, Feature::Int64] {
        first_use(b, |ty| lacking.is(ty) && feature_of(ty) == feature)
            .map(|it| cx.choose(feature, it))
            .transpose()?;
    }
    fold_constants(b, |b, ty| lacking.is_in(ty, b.types));
    for id in b.globals_where(|it| b.types.block(it.ty).is_some() && lacking.is_in(it.ty, b.types)) {
        declare_as_words(b, cx, id)?;
    }
    drop_precise(b, lacking);
    expand_operations::run(b, cx, lacking)?;
    for id in b.variable_ids() {
        if let Some(values) = b[id].value.clone().filter(|_| lacking.is_in(b[id].ty, b.types)) {
            b[id].value = Some(split_values(lacking, b[id].ty, b.types, &values).into());
        }
    }
    let (old, expressions) = (retype(b, |b, ty| stand_in(b, ty, lacking)), b.all_expressions());
    let first = b.function_ids().len();
    b.span = span;
    import_all(b, cx.caps, ROUTINES);
    let routines =
        Routines(b.function_ids().skip(first).map(|id| (b.names[b[id].name].to_owned(), id)).collect());
    for id in expressions {
        let (ty, operands) = (old.of(b, id), operands_of(b, id));
        let types = Vec::from_iter(operands.iter().map(|operand| old.of(b, *operand)));
        if types.iter().chain([&ty]).any(|ty| lacking.is(*ty)) {
            b.span = b[id].span;
            if let Some(new) = routines.operation(b, id, &operands, &types, ty) {
                // The other kind of 64-bit number may be the target's own.
                let new =
                    ty.scalar().filter(|_| b[new].ty != b[id].ty).map_or(new, |it| from_pair(b, new, it));
                b.replace(id, new);
            }
        }
    }
    let reached = b.call_order(b.function_ids().take(first).filter(|id| b[*id].body.is_some()));
    b.keep_functions(first, &reached.expect("routines don't recurse"));
    Ok(())
}

/// No compiler can rearrange the routines' results, so `precise` asks nothing more of them. It also covers the arithmetic
/// on floats that leads to a variable (GLSL 4.60, section 4.9), so it stays if the result of any may be converted.
fn drop_precise(b: &mut Builder, lacking: Lacking) {
    let is_given = |root: VarId| matches!(b[root].storage, Storage::In | Storage::Uniform | Storage::Buffer);
    let is_computed = |id: &ExprId| {
        b[*id].ty.scalar() == Some(Scalar::F32) && !b[*id].constant && !b.root(*id).is_some_and(is_given)
    };
    let converts = |e: &Expr| {
        lacking.is(e.ty) && matches!(e.kind, ExprKind::Construct(args) if b[args].iter().any(is_computed))
    };
    if b.find(converts).is_empty() {
        for id in b.variable_ids() {
            if lacking.is(b.types.base(b[id].ty)) {
                b[id].qualifiers.flags -= Flags::PRECISE;
            }
        }
    }
}

fn stand_in(b: &mut Builder, ty: Type, lacking: Lacking) -> Type {
    let Some(shape) = ty.value().filter(|_| lacking.is(ty)) else { return ty };
    let lengths = [shape.rows, shape.columns].into_iter().filter(|length| *length > 1);
    lengths.fold(Type::UVEC2, |element, length| b.types.array(element, u32::from(length)))
}

/// The functions of `shaders/wide`, by name.
struct Routines(FxHashMap<String, FunctionId>);

fn suffix(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F64 => "double",
        Scalar::I64 => "int64",
        _ => "uint64",
    }
}

impl Routines {
    /// A call of the routine `stem` for `scalar`, or else of the one for `uint64`.
    fn call(&self, b: &mut Builder, stem: &str, scalar: Scalar, operands: &[ExprId]) -> ExprId {
        let function =
            [suffix(scalar), "uint64"].iter().find_map(|it| self.0.get(&format!("glfit_{stem}_{it}")));
        b.call(*function.unwrap_or_else(|| panic!("no routine is `{stem}` of {scalar:?}")), operands)
    }

    /// What stands for `id`, whose operands and result had these types, unless it works on arrays as it is. A 64-bit result
    /// is given as a pair.
    fn operation(
        &self,
        b: &mut Builder,
        id: ExprId,
        operands: &[ExprId],
        types: &[Type],
        ty: Type,
    ) -> Option<ExprId> {
        use Builtin::*;
        let scalar = types.first().unwrap_or(&ty).scalar()?;
        let first = |b: &mut Builder| match b[operands[0]].ty.scalar().map(Scalar::bits) {
            Some(64) => to_pair(b, operands[0]),
            _ => operands[0],
        };
        Some(match b[id].kind {
            ExprKind::Literal(value) => b.constant(Type::UVEC2, &words_of(value)),
            ExprKind::Swizzle(base, picked) => b.part(base, picked.components()[0].into()),
            ExprKind::Unary(UnaryOp::Negate, _) => self.call(b, "negate", scalar, operands),
            ExprKind::Binary(op, left, right) => return self.binary(b, left, op, right, scalar),
            ExprKind::Construct(_) if ty.is_scalar() => {
                let value = first(b);
                self.convert(b, value, scalar, ty.scalar()?)
            }
            ExprKind::Builtin(PackInt2x32 | UnpackInt2x32, _) => {
                b.cast(operands[0], if ty.is_scalar() { Scalar::U32 } else { Scalar::I32 })
            }
            ExprKind::Builtin(PackDouble2x32 | UnpackDouble2x32 | PackUint2x32 | UnpackUint2x32, _) => {
                operands[0]
            }
            ExprKind::Builtin(
                DoubleBitsToInt64 | DoubleBitsToUint64 | Int64BitsToDouble | Uint64BitsToDouble,
                _,
            ) => first(b),
            ExprKind::Builtin(RoundEven, _) => self.call(b, "round", scalar, operands),
            ExprKind::Builtin(builtin, _) => self.call(b, builtin.name(), scalar, operands),
            _ => return None,
        })
    }

    fn binary(
        &self,
        b: &mut Builder,
        left: ExprId,
        op: BinaryOp,
        right: ExprId,
        scalar: Scalar,
    ) -> Option<ExprId> {
        use BinaryOp::*;
        let stem = match op {
            Add => "add",
            Subtract => "subtract",
            Multiply => "multiply",
            Divide => "divide",
            Remainder => "remainder",
            ShiftLeft => "shift_left",
            ShiftRight => "shift_right",
            Less | Greater => "less",
            LessEqual | GreaterEqual => "at_most",
            Equal | NotEqual if scalar == Scalar::F64 => "equal",
            _ => return None,
        };
        let (mut operands, mut steps) = (vec![left, right], Vec::new());
        if op.is_shift() {
            operands[1] = b.cast(right, Scalar::I32);
        } else if matches!(op, Greater | GreaterEqual) {
            operands = share_all(b, &operands, &mut steps);
            operands.reverse();
        }
        let call = self.call(b, stem, scalar, &operands);
        Some(if op == NotEqual { b.unary(UnaryOp::Not, call) } else { b.after(steps, call) })
    }

    /// `value`, which stands for a `from`, as what stands for a `to`.
    fn convert(&self, b: &mut Builder, value: ExprId, from: Scalar, to: Scalar) -> ExprId {
        use Scalar::*;
        let through = |b: &mut Builder, between| {
            let value = self.convert(b, value, from, between);
            self.convert(b, value, between, to)
        };
        let routine = |b: &mut Builder, name: String| b.call(self.0[&name], &[value]);
        match (from, to) {
            _ if from.bits() < 64 && to.bits() < 64 => b.cast(value, to),
            (F64, F64) | (I64 | U64, I64 | U64) => value,
            (_, Bool) => {
                let magnitude = if from == F64 { self.call(b, "abs", F64, &[value]) } else { value };
                let zero = b.zero(Type::UVEC2);
                b.binary(magnitude, BinaryOp::NotEqual, zero)
            }
            (F16, _) | (_, F16) => through(b, F32),
            (I8 | I16, _) => through(b, I32),
            (Bool | U8 | U16, _) => through(b, U32),
            (F32, I64 | U64) => through(b, F64),
            (F32 | I32 | U32, _) => {
                self.call(b, &format!("{}_to", Type::vector(from, 1).keyword()), to, &[value])
            }
            (_, F32) => routine(b, format!("glfit_{}_to_float", suffix(from))),
            (_, F64) | (F64, I64 | U64) => self.call(b, &format!("{}_to", suffix(from)), to, &[value]),
            (F64, _) => through(b, U64),
            _ => {
                let low = b.part(value, 0);
                b.cast(low, to)
            }
        }
    }
}
