//! Declares uniforms and varyings as the words of their 64-bit numbers.
//!
//! A vector or a column becomes one vector of `uint`, or two if it has three or four components, and an array of such
//! values becomes one longer array. The words stay in order and without gaps, so they take the same locations as the
//! numbers do, transform feedback writes the same bytes, and one `glUniform*uiv` sets what one `glUniform*dv` would.

use super::{Lacking, split_values};
use crate::Feature;
use crate::glsl::*;
use crate::lower::buffers::buffer_places::{from_pair, to_pair};
use crate::lower::rewrite::plain_writes::{make_writes_plain, pin};
use crate::lower::rewrite::retype::part_of_copy;
use crate::lower::{Lowered, Lowering};
use rustc_hash::{FxHashMap, FxHashSet};

/// Replaces `variables`, which are all uniforms or all varyings, and each use of them.
pub fn declare_as_words(
    b: &mut Builder,
    cx: &mut Lowering,
    variables: &[VarId],
    lacking: Lacking,
) -> Lowered {
    let (mut stored, mut structs) = (FxHashMap::default(), FxHashMap::default());
    for &id in variables {
        let mut variable = b[id].clone();
        b.span = variable.span;
        lacking.choose(cx, variable.ty, b.types, b.span)?;
        let role = if variable.storage == Storage::Uniform { "uniform" } else { "varying" };
        let own = stored_type(b, cx, variable.vertex_type(b.stage, b.types), (lacking, role), &mut structs);
        let vertices = b.types.as_array(variable.ty).filter(|_| variable.is_per_vertex(b.stage));
        let ty = vertices.map_or(own, |array| b.types.array(own, array.length));
        let values = variable.init.and_then(|init| b.fold(init));
        variable.init = values.map(|it| b.constant(ty, &split_values(lacking, variable.ty, b.types, &it)));
        stored.insert(id, b.add_variable(Variable { ty, ..variable }));
    }
    if !stored.is_empty() {
        b.globals.iter_mut().for_each(|id| *id = stored.get(id).copied().unwrap_or(*id));
        Accesses { lacking, stored }.rewrite(b, cx)?;
    }
    Ok(())
}

/// `role` names the new structs, which every stage must call the same.
fn stored_type(
    b: &mut Builder,
    cx: &mut Lowering,
    ty: Type,
    (lacking, role): (Lacking, &str),
    structs: &mut FxHashMap<StructId, Type>,
) -> Type {
    let array = b.types.as_array(ty);
    match (array.map_or(ty, |array| array.element), array) {
        _ if !lacking.is_in(ty, b.types) => ty,
        (Type::Value(value), _) => match (value.as_words(), array.and_then(|array| array.length)) {
            ((part, 1), None) => Type::Value(part),
            ((part, count), length) => {
                b.types.array(Type::Value(part), count.saturating_mul(length.unwrap_or(1)))
            }
        },
        (Type::Struct(id), None) => structs.get(&id).copied().unwrap_or_else(|| {
            let mut own = b.types[id].clone();
            own.members.iter_mut().for_each(|it| it.ty = stored_type(b, cx, it.ty, (lacking, role), structs));
            if own.kind != StructKind::Block {
                let stem = format!("glfit_{role}_{}", b.names[own.name].trim_matches('_'));
                own.name = cx.shared_name_for(b.names, &format!("{role} {}", &b.names[own.name]), &stem);
            }
            *structs.entry(id).or_insert(Type::Struct(b.types.add_struct(own)))
        }),
        (element, _) => {
            let element = stored_type(b, cx, element, (lacking, role), structs);
            b.types.array(element, array.and_then(|array| array.length))
        }
    }
}

/// Where a part of a variable is, among its words.
#[derive(Clone, Copy)]
struct Site {
    /// The author's type.
    ty: Type,
    place: ExprId,
    /// For an element of an array whose values take several vectors each, the index in `place` of its first.
    first: Option<ExprId>,
}

/// `left op number`, as a literal if it can be.
fn with_number(b: &mut Builder, left: ExprId, op: BinaryOp, number: u32) -> ExprId {
    let (left, right) = (b.cast(left, Scalar::I32), b.int(number));
    let result = b.binary(left, op, right);
    b.folded(result).unwrap_or(result)
}

fn sum(b: &mut Builder, left: ExprId, right: ExprId) -> ExprId {
    let result = b.binary(left, BinaryOp::Add, right);
    b.folded(result).unwrap_or(result)
}

impl Site {
    fn element(self, b: &mut Builder, index: ExprId, lacking: Lacking) -> Self {
        let ty = b.types.as_array(self.ty).expect("it is an array").element;
        match ty.value().filter(|_| lacking.is(ty)).map(ValueType::as_words) {
            Some((_, count @ 2..)) => {
                Self { ty, first: Some(with_number(b, index, BinaryOp::Multiply, count)), ..self }
            }
            _ => Self { ty, place: b.index(self.place, index), first: None },
        }
    }

    /// A part of an array or a struct, with a copy of the path.
    fn part(self, b: &mut Builder, position: u32, lacking: Lacking) -> Self {
        let place = b.copy(self.place);
        match b.types.members(self.ty).get(position as usize) {
            Some(member) => Self { ty: member.ty, place: b.part(place, position), first: None },
            None => {
                let index = b.int(position);
                Self { place, ..self }.element(b, index, lacking)
            }
        }
    }

    /// The vector at `position` among those of a value.
    fn vector(self, b: &mut Builder, position: ExprId) -> ExprId {
        let place = b.copy(self.place);
        if !b[place].ty.is_array() {
            return place;
        }
        let first = self.first.map(|first| b.copy(first));
        let index = first.map_or(position, |first| sum(b, first, position));
        b.index(place, index)
    }

    /// The words of the component at `position`, which may be copied: as a swizzle if they are in one known vector.
    fn pair(self, b: &mut Builder, position: ExprId) -> Result<ExprId, [ExprId; 2]> {
        let width = u32::from(self.ty.value().expect("it is a value").as_words().0.rows);
        if let Some(word) = b.as_integer(position).map(|it| 2 * it as u32).filter(|it| it % width + 1 < width)
        {
            let (which, first) = (b.int(word / width), (word % width) as u8);
            let vector = self.vector(b, which);
            return Ok(if width == 2 { vector } else { b.pick(vector, Swizzle::new(&[first, first + 1])) });
        }
        Err([0, 1].map(|half| {
            let [which, within] = [BinaryOp::Divide, BinaryOp::Remainder].map(|op| {
                let position = b.copy(position);
                let word = with_number(b, position, BinaryOp::Multiply, 2);
                let word = with_number(b, word, BinaryOp::Add, half);
                with_number(b, word, op, width)
            });
            let vector = self.vector(b, which);
            b.index(vector, within)
        }))
    }

    fn load(self, b: &mut Builder, lacking: Lacking) -> Result<ExprId, Problem> {
        b.check_growth()?;
        match self.ty.value() {
            _ if !lacking.is_in(self.ty, b.types) => Ok(self.place),
            Some(shape) => Ok(self.load_value(b, shape)),
            None => {
                let parts = (0..b.part_count(self.ty)).map(|at| self.part(b, at, lacking).load(b, lacking));
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                Ok(b.construct(self.ty, &parts))
            }
        }
    }

    fn load_value(self, b: &mut Builder, shape: ValueType) -> ExprId {
        let (ValueType { scalar, columns, rows }, mut steps) = (shape, Vec::new());
        let zero = self.zero_from_last_vector(b, shape.as_words().1, &mut steps);
        let parts = Vec::from_iter((0..columns).map(|column| {
            let components = Vec::from_iter((0..rows).map(|row| {
                let position = b.int(column * rows + row);
                let pair = self.pair(b, position).unwrap_or_else(|words| b.construct(Type::UVEC2, &words));
                let zero = zero.map(|zero| b.copy(zero));
                let pair = zero.map_or(pair, |zero| b.binary(pair, BinaryOp::BitOr, zero));
                from_pair(b, pair, scalar)
            }));
            if rows == 1 { components[0] } else { b.construct(Type::vector(scalar, rows), &components) }
        }));
        let value = if columns == 1 { parts[0] } else { b.construct(self.ty, &parts) };
        b.after(steps, value)
    }

    /// A driver drops the end of a uniform's array if the shader's result doesn't depend on it, and `glGetUniform*` would
    /// then give only part of a value. So each component of a uniform of `count` vectors takes in this zero: the second
    /// bit of a square.
    fn zero_from_last_vector(self, b: &mut Builder, count: u32, steps: &mut Vec<ExprId>) -> Option<ExprId> {
        b.root(self.place).filter(|root| count > 1 && b[*root].storage == Storage::Uniform)?;
        let (last, two) = (b.int(count - 1), b.number(2, Scalar::U32));
        let vector = self.vector(b, last);
        let word = b.part(vector, 0);
        let again = b.copy(word);
        let square = b.binary(word, BinaryOp::Multiply, again);
        let zero = b.binary(square, BinaryOp::BitAnd, two);
        Some(b.share(zero, steps))
    }

    /// Adds the `steps` that store `value`. In a vector or a matrix, it starts at the component `start`. Both may be copied.
    fn store(self, b: &mut Builder, start: ExprId, value: ExprId, lacking: Lacking, steps: &mut Vec<ExprId>) {
        let ty = b[value].ty;
        if !lacking.is_in(ty, b.types) {
            steps.push(b.assign(self.place, value));
        } else if ty.is_scalar() {
            let words = to_pair(b, value);
            match self.pair(b, start) {
                Ok(pair) => steps.push(b.assign(pair, words)),
                Err(places) => {
                    for (place, half) in places.into_iter().zip(0..) {
                        let word = part_of_copy(b, words, half as u32);
                        steps.push(b.assign(place, word));
                    }
                }
            }
        } else if b.check_growth().is_ok() {
            for position in 0..b.part_count(ty) {
                let (part, start) = (part_of_copy(b, value, position), b.copy(start));
                let (site, size) = match ty.value() {
                    Some(_) => (self, b.types.contents(b[part].ty).components as u32),
                    None => (self.part(b, position, lacking), 0),
                };
                let start = with_number(b, start, BinaryOp::Add, position * size);
                site.store(b, start, part, lacking, steps);
            }
        }
    }
}

struct Accesses {
    lacking: Lacking,
    /// Each of the author's variables, with the one that stands for it.
    stored: FxHashMap<VarId, VarId>,
}

impl Accesses {
    fn is_access(&self, b: &Builder, id: ExprId) -> bool {
        b.root(id).is_some_and(|root| self.stored.contains_key(&root))
    }

    fn has_numbers(&self, b: &Builder, place: ExprId) -> bool {
        self.is_access(b, place) && self.lacking.is_in(b[place].ty, b.types)
    }

    /// Whether `id` is an array or a struct that has changed.
    fn is_container(&self, b: &Builder, id: ExprId) -> bool {
        b[id].ty.value().is_none() && self.lacking.is_in(b[id].ty, b.types)
    }

    fn rewrite(&self, b: &mut Builder, cx: &Lowering) -> Lowered {
        make_writes_plain(b, |b, place| self.has_numbers(b, place));
        let (parents, expressions) = (b.parents(), b.all_expressions());
        let target_of = |id: ExprId| match b[id].kind {
            ExprKind::Assign(None, target, _) => Some(target).filter(|it| self.has_numbers(b, *it)),
            _ => None,
        };
        let in_targets = expressions.iter().filter_map(|id| target_of(*id)).flat_map(|target| b.path(target));
        let in_targets = FxHashSet::from_iter(in_targets);
        // A load is of a whole vector or matrix.
        let is_load = |id: ExprId| {
            let goes_on = parents[id.index()].is_some_and(|parent| b.path(parent).nth(1) == Some(id));
            self.is_access(b, id)
                && !in_targets.contains(&id)
                && b.path(id).nth(1).is_none_or(|base| self.is_container(b, base))
                && !(goes_on && self.is_container(b, id))
        };
        let found = expressions.into_iter().filter(|id| is_load(*id) || target_of(*id).is_some());
        for id in Vec::from_iter(found) {
            let is_measured = parents[id.index()].is_some_and(|it| matches!(b[it].kind, ExprKind::Length(_)));
            let mut steps = Vec::new();
            let result = match b[id].kind {
                ExprKind::Assign(_, target, value) => {
                    pin(b, target, &mut steps);
                    let (value, (site, start)) = (b.share(value, &mut steps), self.site(b, target));
                    let own = b.copy(value);
                    site.store(b, start, own, self.lacking, &mut steps);
                    value
                }
                _ if is_measured || !self.has_numbers(b, id) => self.site(b, id).0.place,
                _ if b.types.contents(b[id].ty).opaque => {
                    let has_doubles = Lacking { integers: false, ..self.lacking }.is_in(b[id].ty, b.types);
                    let problem =
                        cx.missing(if has_doubles { Feature::Doubles } else { Feature::Int64 }, b[id].span);
                    return Err(problem.note(
                        "its polyfill can't pass on a struct that also has a sampler; pass its members",
                    ));
                }
                _ => {
                    pin(b, id, &mut steps);
                    self.site(b, id).0.load(b, self.lacking)?
                }
            };
            b.span = b[id].span;
            let new = b.after(steps, result);
            b.replace(id, new);
            b.check_growth()?;
        }
        Ok(())
    }

    /// The site of `place`, or of the vector or matrix that it is in, with the number there of its first component.
    fn site(&self, b: &mut Builder, place: ExprId) -> (Site, ExprId) {
        b.span = b[place].span;
        let root = b.root(place).expect("it is an access");
        let (mut site, mut start) =
            (Site { ty: b[root].ty, place: b.var(self.stored[&root]), first: None }, b.int(0));
        for (depth, node) in Vec::from_iter(b.path(place)).into_iter().rev().enumerate().skip(1) {
            let ty = b[node].ty;
            let index = match b[node].kind {
                ExprKind::Member(_, position) => {
                    site = Site { ty, place: b.part(site.place, position), first: None };
                    continue;
                }
                ExprKind::Swizzle(_, picked) => b.int(picked.components()[0]),
                ExprKind::Index(_, index) => index,
                _ => unreachable!("a path has only those steps"),
            };
            if depth == 1 && b[root].is_per_vertex(b.stage) {
                site = Site { ty, place: b.index(site.place, index), first: None };
            } else if site.ty.is_array() {
                site = site.element(b, index, self.lacking);
            } else {
                let further =
                    with_number(b, index, BinaryOp::Multiply, b.types.contents(ty).components as u32);
                start = sum(b, start, further);
            }
        }
        (site, start)
    }
}
