//! Declares as arrays of words the blocks whose layout GLSL can't state.
//!
//! Each access becomes loads or stores of single words at the author's offsets. A part of a word is stored
//! by two atomic operations, since another invocation may own the rest.

use super::Placement;
use super::place::{Place, word_type};
use crate::Options;
use crate::glsl::*;
use crate::vulkan::{bits, unsupported};
use rustc_hash::FxHashMap;

/// The most scalars that are read or written at once, each by code of its own.
const MOST_SCALARS: u64 = 4096;

/// A use of a block.
struct Access {
    /// From the variable outwards, as far as that names one place.
    path: Vec<ExprId>,
    /// The expression that has it, or a swizzle of it, as an operand.
    user: Option<ExprId>,
    is_written: bool,
}

/// A block as words.
struct Words {
    variable: VarId,
    scalar: Scalar,
    /// Which of an array of blocks. It may be copied.
    element: Option<ExprId>,
}

pub fn run(b: &mut Builder, blocks: &FxHashMap<VarId, &Placement>, options: &Options) -> Result<(), Problem> {
    if blocks.is_empty() {
        return Ok(());
    }
    let parents = b.parents();
    let roots = b.find(|e| matches!(e.kind, ExprKind::Variable(id) if blocks.contains_key(&id)));
    let accesses = Vec::from_iter(roots.into_iter().map(|root| Access::of(b, root, &parents)));
    let mut declared = FxHashMap::default();
    for variable in b.globals.clone() {
        let Some(placement) = blocks.get(&variable) else { continue };
        declared.insert(variable, (b.types.base(b[variable].ty), declare(b, variable, placement)));
    }
    for access in accesses {
        let variable = b.root(access.path[0]).expect("a path starts at its variable");
        let (ty, scalar) = declared[&variable];
        let words = Words { variable, scalar, element: None };
        words.rewrite(b, &access, Place::whole(ty, blocks[&variable]), options)?;
    }
    Ok(())
}

/// Changes the variable's type, and returns that of a word. `std140` packs only words in fours.
fn declare(b: &mut Builder, variable: VarId, placement: &Placement) -> Scalar {
    let Variable { ty, storage, span, .. } = b[variable];
    let block = b.types.block(ty).expect("only a block has a layout");
    let scalar = word_type(Type::Struct(block), b.types);
    let (rules, array) = if storage == Storage::Uniform {
        let count = placement.size(Type::Struct(block), b.types).div_ceil(16).max(1);
        (Key::Std140, b.types.array(Type::vector(scalar, 4), count as u32))
    } else {
        (Key::Std430, b.types.array(Type::vector(scalar, 1), None))
    };
    let member = Member { name: b.names.fresh("words"), ty: array, qualifiers: Qualifiers::default(), span };
    let words = b.types.add_struct(Struct {
        name: b.types[block].name,
        kind: StructKind::Block,
        members: vec![member],
        span,
    });
    b[variable].ty = b.types.with_base(ty, Type::Struct(words));
    b[variable].qualifiers.layout.set(rules, 0);
    b[variable].qualifiers.flags -= Flags::WRITEONLY;
    scalar
}

impl Access {
    fn of(b: &Builder, root: ExprId, parents: &[Option<ExprId>]) -> Self {
        let outer = |id: &ExprId| parents[id.index()].filter(|parent| b.path(*parent).nth(1) == Some(*id));
        let mut path = Vec::from_iter(std::iter::successors(Some(root), outer));
        let (top, user) = (path[path.len() - 1], parents[path[path.len() - 1].index()]);
        let is_wide =
            |id: &ExprId| matches!(b[*id].kind, ExprKind::Swizzle(_, it) if it.components().len() > 1);
        path.truncate(path.iter().position(is_wide).unwrap_or(path.len()));
        Self {
            path,
            user,
            is_written: user.is_some_and(|user| b.written_operands(b[user].kind).contains(&top)),
        }
    }
}

impl Words {
    fn rewrite(
        mut self,
        b: &mut Builder,
        access: &Access,
        whole: Place,
        options: &Options,
    ) -> Result<(), Problem> {
        let (id, mut steps) = (access.path[access.path.len() - 1], Vec::new());
        b.span = b[id].span;
        b.check_growth()?;
        let place = self.locate(b, &access.path, whole, options, &mut steps)?;
        let user = access.user.map(|user| (user, b[user].kind));
        if let Some((user, ExprKind::Length(_))) = user {
            let length = self.length(b, &place, 0);
            let length = b.after(steps, length);
            b.replace(user, length);
            return Ok(());
        }
        if b.types.contents(place.ty).components > MOST_SCALARS {
            return Err(Problem::limit(
                b.span,
                "the number of scalars in this part of a buffer",
                MOST_SCALARS,
            ));
        }
        let load = |b: &mut Builder| place.load(b, &mut |b, place| self.word(b, place));
        let (target, value) = match user.filter(|_| access.is_written) {
            None => (id, load(b)),
            Some((user, ExprKind::Builtin(atomic, args))) if atomic.has_effects() => {
                (user, self.atomic(b, atomic, args, &place))
            }
            // Whatever changes it works on a copy, which is then stored.
            Some((user, kind)) => {
                let copy = b.temporary(place.ty);
                let is_replaced = matches!(kind, ExprKind::Assign(None, target, _) if target == id);
                if !is_replaced {
                    let before = load(b);
                    steps.push(b.store(copy, before));
                }
                let (stand_in, change) = (b.var(copy), b.detach(user));
                b.replace(id, stand_in);
                let result = if is_replaced || b[change].ty == Type::Void {
                    steps.push(change);
                    b.var(copy)
                } else {
                    b.share(change, &mut steps)
                };
                let value = b.var(copy);
                self.store(b, &place, value, &mut steps);
                (user, result)
            }
        };
        let new = b.after(steps, value);
        b.replace(target, new);
        Ok(())
    }

    /// The place that `path` names, once `steps` have evaluated its indices.
    fn locate<'l>(
        &mut self,
        b: &mut Builder,
        path: &[ExprId],
        mut place: Place<'l>,
        options: &Options,
        steps: &mut Vec<ExprId>,
    ) -> Result<Place<'l>, Problem> {
        for &node in &path[1..] {
            let part = match b[node].kind {
                ExprKind::Index(_, index) if b.types.block(b[node].ty).is_some() => {
                    self.element = Some(b.share(index, steps));
                    continue;
                }
                ExprKind::Index(_, index) => {
                    let last = b.part_count(place.ty).checked_sub(1);
                    match b
                        .as_integer(index)
                        .filter(|at| last.is_some() || *at == 0 || !options.clamp_indices)
                    {
                        Some(position) => place.part(position as u32, b.types),
                        None => {
                            let mut index = b.cast(index, Scalar::I32);
                            // Clamping only the word's index would let an access stray into another member.
                            if options.clamp_indices {
                                let last = match last {
                                    Some(last) => b.int(last),
                                    None => self.length(b, &place, 1),
                                };
                                let zero = b.int(0);
                                index = b.builtin(Builtin::Clamp, &[index, zero, last]);
                            }
                            place.indices.push((b.share(index, steps), place.stride()));
                            place.part(0, b.types)
                        }
                    }
                }
                ExprKind::Member(_, position) => place.part(position, b.types),
                ExprKind::Swizzle(_, picked) => place.part(picked.components()[0].into(), b.types),
                _ => unreachable!("a path has no other steps"),
            };
            place = part.ok_or_else(|| unsupported(b.span, "a part of an empty structure"))?;
        }
        Ok(place)
    }

    fn array(&self, b: &mut Builder) -> ExprId {
        let mut block = b.var(self.variable);
        if let Some(element) = self.element {
            let element = b.copy(element);
            block = b.index(block, element);
        }
        b.part(block, 0)
    }

    fn word(&self, b: &mut Builder, place: &Place) -> ExprId {
        let is_in_fours = b[self.variable].storage == Storage::Uniform;
        let (array, position) = (self.array(b), place.position(b, if is_in_fours { 16 } else { 4 }));
        let element = b.index(array, position);
        if !is_in_fours {
            return element;
        }
        let component = place.within(b, 4, 16);
        match b.as_integer(component) {
            Some(component) => b.part(element, component as u32),
            None => b.index(element, component),
        }
    }

    /// The length of the array of run-time length at `place`, less `fewer`, and at least 0.
    fn length(&self, b: &mut Builder, place: &Place, fewer: u32) -> ExprId {
        let array = self.array(b);
        let mut length = b.add(ExprKind::Length(array), Type::INT);
        for (op, operand) in [
            (BinaryOp::Multiply, 4),
            (BinaryOp::Subtract, place.offset.saturating_add(fewer * place.stride()).min(i32::MAX as u32)),
            (BinaryOp::Divide, place.stride()),
        ] {
            let operand = b.int(operand);
            length = b.binary(length, op, operand);
        }
        let zero = b.int(0);
        b.builtin(Builtin::Max, &[length, zero])
    }

    fn atomic(&self, b: &mut Builder, atomic: Builtin, args: Args, place: &Place) -> ExprId {
        let mut operands = b[args].to_vec();
        operands[0] = self.word(b, place);
        if matches!(atomic, Builtin::AtomicMin | Builtin::AtomicMax) && place.ty.scalar() != Some(self.scalar)
        {
            let extreme = if atomic == Builtin::AtomicMin { Builtin::Min } else { Builtin::Max };
            return signed_atomic(b, extreme, operands[0], operands[1]);
        }
        operands[1..].iter_mut().for_each(|operand| *operand = b.cast(*operand, self.scalar));
        let before = b.builtin(atomic, &operands);
        b.convert(before, place.ty)
    }

    /// Adds the steps that store `value`, which may be copied.
    fn store(&self, b: &mut Builder, place: &Place, value: ExprId, steps: &mut Vec<ExprId>) {
        let Some(scalar) = place.ty.scalar().filter(|_| place.ty.is_scalar()) else {
            for position in 0..b.part_count(place.ty) {
                let Some(inner) = place.part(position, b.types) else { return };
                let whole = b.copy(value);
                let part = b.part(whole, position);
                self.store(b, &inner, part, steps);
            }
            return;
        };
        let words =
            if scalar == self.scalar { [value].into_iter().collect() } else { bits::encode(b, value) };
        for (at, bits) in place.words().zip(words) {
            let word = self.word(b, &at);
            if scalar.bits() >= 32 {
                steps.push(b.assign(word, bits));
                continue;
            }
            let [mask, bits] = [b.number((1 << scalar.bits()) - 1, Scalar::U32), bits].map(|low| {
                let shift = place.shift(b);
                b.binary(low, BinaryOp::ShiftLeft, shift)
            });
            let (again, others) = (b.copy(word), b.unary(UnaryOp::BitNot, mask));
            steps.push(b.builtin(Builtin::AtomicAnd, &[word, others]));
            steps.push(b.builtin(Builtin::AtomicOr, &[again, bits]));
        }
    }
}

/// Replaces the `uint` at `word` by the `extreme` of it and the `int` `value`, and gives what was there.
fn signed_atomic(b: &mut Builder, extreme: Builtin, word: ExprId, value: ExprId) -> ExprId {
    // The loop needs a function, which is passed the word's indices.
    let (mut parameters, mut operands) = (Vec::new(), Vec::new());
    let mut pass = |b: &mut Builder, operand: ExprId| {
        let parameter = b.new_local("glfit_p", b[operand].ty);
        b[parameter].storage = Storage::Parameter(Direction::In);
        parameters.push(parameter);
        operands.push(operand);
        b.var(parameter)
    };
    for step in Vec::from_iter(b.path(word)) {
        if let ExprKind::Index(base, index) = b[step].kind
            && !b[index].constant
        {
            b[step].kind = ExprKind::Index(base, pass(b, index));
        }
    }
    let (value, [seen, guess]) =
        (pass(b, value), ["glfit_seen", "glfit_guess"].map(|it| b.new_local(it, Type::UINT)));
    let [previous, expected, old, found, wanted, result] =
        [seen, guess, guess, seen, guess, seen].map(|it| b.var(it));
    let old = b.cast(old, Scalar::I32);
    let new = b.builtin(extreme, &[old, value]);
    let new = b.cast(new, Scalar::U32);
    let swap = b.builtin(Builtin::AtomicCompSwap, &[word, expected, new]);
    let is_done = b.binary(found, BinaryOp::Equal, wanted);
    let body = vec![
        Stmt::Declare(guess, Some(previous)),
        Stmt::Expr(b.store(seen, swap)),
        Stmt::If(vec![(is_done, vec![Stmt::Break])], Block::new()),
    ];
    let body = vec![
        Stmt::Declare(seen, Some(b.zero(Type::UINT))),
        Stmt::Loop(Box::new(Loop { body, ..Loop::default() })),
        Stmt::Return(Some(b.cast(result, Scalar::I32))),
    ];
    let function = b.new_function("glfit_signed_atomic", parameters, Type::INT, body);
    b.call(function, &operands)
}
