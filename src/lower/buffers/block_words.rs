//! Keeps the layout of a block whose members have types that the target lacks, by declaring it as one array of words.
//!
//! Half a word is stored by two atomic operations, since another invocation may own the rest.

use super::buffer_places::{Place, accesses, decode, is_decodable, length, locate};
use crate::glsl::*;
use crate::lower::control::drop_stray_stores;
use crate::lower::rewrite::plain_writes::make_writes_plain;
use crate::lower::rewrite::retype::operands_of;
use crate::lower::{Lowered, Lowering};
use crate::reflection::{BlockKind, WordBlock};
use rustc_hash::FxHashMap;

/// Replaces the uniform or storage block `variable`, and each use of it.
pub fn declare_as_words(b: &mut Builder, cx: &mut Lowering, variable: VarId) -> Lowered {
    let Variable { ty, storage, span, .. } = b[variable];
    let block = b.types.block(ty).expect("it is a block");
    if !is_decodable(b, ty) || b.types.as_array(ty).is_some_and(|array| array.element.is_array()) {
        let what = "a type in this block, which can't be read as words: it has small integers, or is in nested arrays";
        return Err(cx.unsupported(span, what));
    }
    let members = BlockLayout::of(block, &b[variable].qualifiers.layout, b.types)?;
    let words = Words::declare(b, cx, variable, members.size);
    if storage == Storage::Buffer {
        make_writes_plain(b, |b, place| b.root(place) == Some(variable));
        // Only the author's types say where each array ends.
        drop_stray_stores::run(b, cx)?;
    }
    let found = accesses(b, cx, variable)?;
    let (parents, mut writes) = (b.parents(), FxHashMap::default());
    for id in b.all_expressions() {
        writes.extend(b.written_operands(b[id].kind).into_iter().map(|written| (written, id)));
    }
    // A write waits for its operands, which may read the block too.
    let ranks = FxHashMap::from_iter(b.all_expressions().into_iter().zip(0_usize..));
    let mut found = Vec::from_iter(found.into_iter().map(|access| (writes.get(&access).copied(), access)));
    found.sort_by_key(|(write, access)| ranks[&write.unwrap_or(*access)]);
    for (write, access) in found {
        let mut steps = Vec::new();
        let place = locate(b, variable, &members, access, &mut steps)?;
        let (id, value) = match write.map(|id| (id, b[id].kind)) {
            Some((id, ExprKind::Assign(_, _, value))) => (id, words.assign(b, place, value, &mut steps)),
            Some((id, ExprKind::Builtin(builtin, _))) => {
                if place.ty == Type::INT && matches!(builtin, Builtin::AtomicMin | Builtin::AtomicMax) {
                    let what = format!(
                        "`{}` of an `int` in a block that also holds a type which it lacks",
                        builtin.name()
                    );
                    return Err(cx.unsupported(b.span, &what));
                }
                (id, words.atomic(b, place, builtin, id))
            }
            _ if b.types.contents(place.ty).unsized_array => {
                let parent = parents[access.index()].filter(|id| matches!(b[*id].kind, ExprKind::Length(_)));
                let whole = || cx.unsupported(b.span, "a way to use this array as a whole");
                (parent.ok_or_else(whole)?, words.length(b, place))
            }
            _ => (access, words.load(b, place)),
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
    /// Declares what stands for the block `variable`, which has `size` bytes.
    fn declare(b: &mut Builder, cx: &mut Lowering, variable: VarId, size: u32) -> Self {
        let mut replacement = b[variable].clone();
        let mut declaration = b.types[b.types.block(replacement.ty).expect("it is a block")].clone();
        // Only `std430` packs single words, and only a storage block can have it.
        let is_dense = replacement.storage == Storage::Buffer;
        let (array, packing, kind) = match is_dense {
            true => (b.types.array(Type::UINT, None), Key::Std430, BlockKind::Storage),
            false => {
                (b.types.array(Type::vector(Scalar::U32, 4), size / 16), Key::Std140, BlockKind::Uniform)
            }
        };
        replacement.qualifiers.layout.retain(|key| key.kind() != KeyKind::Packing);
        replacement.qualifiers.layout.set(packing, 0);
        replacement.qualifiers.flags -= Flags::WRITEONLY;
        // What any member asks of memory, and what all of them promise.
        let asked = Flags::COHERENT | Flags::VOLATILE;
        let flags = declaration.members.iter().map(|member| member.qualifiers.flags);
        let flags = flags.fold(Flags::MEMORY - asked, |all, own| all & (own | asked) | own & asked);
        let qualifiers = Qualifiers { flags: flags - Flags::WRITEONLY, ..Qualifiers::default() };
        let block = b.names[declaration.name].to_owned();
        let name = cx.shared_name_for(b.names, &format!("words of {block}"), "glfit_words");
        let record = WordBlock { kind, block, member: b.names[name].to_owned() };
        if !cx.reflection.word_blocks.contains(&record) {
            cx.reflection.word_blocks.push(record);
        }
        declaration.members = vec![Member { name, ty: array, qualifiers, span: replacement.span }];
        let words = Type::Struct(b.types.add_struct(declaration));
        replacement.ty = b.types.with_base(replacement.ty, words);
        Self { variable: b.add_global(replacement), is_dense }
    }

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

    /// The `call` of an atomic function, on the word at `place`.
    fn atomic(&self, b: &mut Builder, place: Place, builtin: Builtin, call: ExprId) -> ExprId {
        let mut operands = vec![self.word(b, place)];
        operands.extend(operands_of(b, call).into_iter().skip(1).map(|operand| b.cast(operand, Scalar::U32)));
        let before = b.builtin(builtin, &operands);
        b.convert(before, place.ty)
    }

    /// Adds the steps that store `value` at `place`, and returns what stands for it.
    fn assign(&self, b: &mut Builder, place: Place, value: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        let temporary = b.temporary(place.ty);
        steps.push(b.store(temporary, value));
        let value = b.var(temporary);
        place.store(b, value, &mut |b, place, scalar| {
            let word = self.word(b, place);
            if place.ty.scalar() != Some(Scalar::F16) {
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
