//! Computes `float16_t` as `float`, on targets that lack it.
//!
//! Intermediate results keep the extra precision; a conversion still rounds, where the target has
//! the integers for that. A block that holds halves keeps its layout by becoming an array of words,
//! and half a word is stored by two atomic operations, since another invocation may own the rest.

use super::buffer_places::{Place, accesses, decode, is_decodable, length, locate};
use crate::Feature;
use crate::glsl::*;
use crate::lower::rewrite::retype::{first_use, fold_constants, retype};
use crate::lower::{Lowered, Lowering};

const ROUTINES: &str = include_str!("../../../shaders/halves.glsl");

fn is_half(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::F16)
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let Some(span) = (!cx.caps.has(Feature::Float16)).then(|| first_use(b, is_half)).flatten() else {
        return Ok(());
    };
    cx.choose(Feature::Float16, span)?;
    fold_constants(b, |_, ty| is_half(ty));
    // Before the loads are made, which convert only what is a half already.
    let conversions = b.find(|e| {
        let is_wider =
            |id: &ExprId| b[*id].ty.scalar().is_some_and(|s| s != Scalar::F16 && s != Scalar::Bool);
        is_half(e.ty) && matches!(e.kind, ExprKind::Construct(args) if b[args].iter().any(is_wider))
    });
    let is_block = |v: &Variable| {
        matches!(v.storage, Storage::Uniform | Storage::Buffer) && b.types.block(v.ty).is_some()
    };
    for id in b.globals_where(|variable| is_block(variable) && b.types.holds(variable.ty, &is_half)) {
        declare_as_words(b, cx, id)?;
    }
    retype(b, |_, ty| if is_half(ty) { ty.with_scalar(Scalar::F32) } else { ty });
    for id in b.all_expressions() {
        match &mut b[id].kind {
            ExprKind::Builtin(builtin @ Builtin::PackFloat2x16, _) => *builtin = Builtin::PackHalf2x16,
            ExprKind::Builtin(builtin @ Builtin::UnpackFloat2x16, _) => *builtin = Builtin::UnpackHalf2x16,
            _ => {}
        }
    }
    for id in conversions.into_iter().filter(|_| cx.caps.has(Feature::Integers)) {
        b.rewrite(id, |b, value| {
            let ty = b[value].ty.keyword();
            let is_matrix = b[value].ty.is_matrix();
            let parts = b.part_count(b[value].ty).to_string();
            let defines = [("T", &*ty), ("PARTS", &*parts), ("IS_MATRIX", if is_matrix { "1" } else { "0" })];
            cx.call_routine(b, ROUTINES, "glfit_round_to_half", &defines, &[value])
        });
    }
    Ok(())
}

fn declare_as_words(b: &mut Builder, cx: &mut Lowering, variable: VarId) -> Lowered {
    let Variable { ty, storage, span, .. } = b[variable];
    let block = b.types.block(ty).expect("it is a block");
    if !is_decodable(b, ty) || b.types.as_array(ty).is_some_and(|array| array.element.is_array()) {
        return Err(cx.missing(Feature::Float16, span));
    }
    let mut declaration = b.types[block].clone();
    let members = BlockLayout::of(block, &b[variable].qualifiers.layout, b.types)?;
    // Only `std430` packs single words.
    let is_dense = b[variable].qualifiers.layout.has(Key::Std430);
    let (word, count) =
        if is_dense { (Type::UINT, None) } else { (Type::vector(Scalar::U32, 4), Some(members.size / 16)) };
    let array = b.types.array(word, count.filter(|_| storage == Storage::Uniform));
    let flags =
        declaration.members.iter().fold(Flags::MEMORY, |flags, member| flags & member.qualifiers.flags);
    let qualifiers = Qualifiers { flags: flags - Flags::WRITEONLY, ..Qualifiers::default() };
    let name =
        cx.shared_name_for(b.names, &format!("words of {}", &b.names[declaration.name]), "glfit_words");
    declaration.members = vec![Member { name, ty: array, qualifiers, span }];
    let mut replacement = b[variable].clone();
    let words = Type::Struct(b.types.add_struct(declaration));
    replacement.ty = b.types.with_base(ty, words);
    replacement.qualifiers.flags -= Flags::WRITEONLY;
    let words = Words { variable: b.add_global(replacement), is_dense };

    let (found, mut targets) = (accesses(b, cx, variable)?, rustc_hash::FxHashMap::default());
    let parents = b.parents();
    for id in b.all_expressions() {
        for written in b.written_operands(b[id].kind).into_iter().filter(|it| b.root(*it) == Some(variable)) {
            if !matches!(b[id].kind, ExprKind::Assign(..))
                || matches!(b[written].kind, ExprKind::Swizzle(_, s) if s.components().len() > 1)
            {
                return Err(cx.unsupported(
                    b[id].span,
                    "this way of writing to a buffer that holds halves; assign with `=`",
                ));
            }
            targets.insert(written, id);
        }
    }
    for access in found {
        let mut steps = Vec::new();
        let place = locate(b, variable, &members, access, &mut steps)?;
        let (id, value) = match targets.get(&access) {
            Some(&assignment) => (assignment, words.assign(b, place, assignment, &mut steps)),
            None if b.types.contents(place.ty).unsized_array => {
                let parent = parents[access.index()].filter(|id| matches!(b[*id].kind, ExprKind::Length(_)));
                (parent.ok_or_else(|| cx.missing(Feature::Float16, b.span))?, words.length(b, place))
            }
            None => (access, words.load(b, place)),
        };
        let new = b.after(steps, value);
        b.replace(id, new);
    }
    b.retain_globals(|id, _| id != variable);
    Ok(())
}

/// A block that is one array of `uint`, or else of `uvec4`.
struct Words {
    variable: VarId,
    is_dense: bool,
}

impl Words {
    fn array(&self, b: &mut Builder, place: Place) -> ExprId {
        let mut block = b.var(self.variable);
        if let Some(element) = place.element {
            let element = b.copy(element);
            block = b.index(block, element);
        }
        b.part(block, 0)
    }

    fn word(&self, b: &mut Builder, place: Place) -> ExprId {
        let (array, position) =
            (self.array(b, place), place.position(b, if self.is_dense { 4 } else { 16 }, None));
        let element = b.index(array, position);
        if self.is_dense {
            return element;
        }
        let component = place.position(b, 4, Some(16));
        b.index(element, component)
    }

    fn length(&self, b: &mut Builder, place: Place) -> ExprId {
        let (array, unit) = (self.array(b, place), b.int(if self.is_dense { 4 } else { 16 }));
        let count = b.add(ExprKind::Length(array), Type::INT);
        let size = b.binary(count, BinaryOp::Multiply, unit);
        length(b, place, size)
    }

    fn load(&self, b: &mut Builder, place: Place) -> ExprId {
        place.load(b, &mut |b, place| decode(b, place, &mut |b, place| self.word(b, place)))
    }

    /// Adds the steps of `assignment`, whose target is `place`, and returns its value.
    fn assign(&self, b: &mut Builder, place: Place, assignment: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let ExprKind::Assign(op, _, mut value) = b[assignment].kind else {
            unreachable!("other writes are refused")
        };
        if let Some(op) = op {
            let before = self.load(b, place);
            value = b.binary(before, op, value);
        }
        // The value stays where it is, since it may read the block too.
        let temporary = b.temporary(place.ty);
        steps.push(b.store(temporary, value));
        let value = b.var(temporary);
        place.store(b, value, &mut |b, place, scalar| {
            let word = self.word(b, place);
            if !is_half(place.ty) {
                let is_float = place.ty == Type::FLOAT;
                let bits = if is_float {
                    b.builtin(Builtin::FloatBitsToUint, &[scalar])
                } else {
                    b.cast(scalar, Scalar::U32)
                };
                return steps.push(b.assign(word, bits));
            }
            let pair = [b.cast(scalar, Scalar::F32), b.float(0.0)];
            let pair = b.construct(Type::vec(2), &pair);
            let [mask, bits] = [b.number(0xffff, Scalar::U32), b.builtin(Builtin::PackHalf2x16, &[pair])]
                .map(|low| {
                    let (half, width) = (place.position(b, 2, Some(4)), b.int(16));
                    let shift = b.binary(half, BinaryOp::Multiply, width);
                    b.binary(low, BinaryOp::ShiftLeft, shift)
                });
            let (again, rest) = (b.copy(word), b.unary(UnaryOp::BitNot, mask));
            steps.extend([
                b.builtin(Builtin::AtomicAnd, &[word, rest]),
                b.builtin(Builtin::AtomicOr, &[again, bits]),
            ]);
        });
        value
    }
}
