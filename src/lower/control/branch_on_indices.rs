//! Replaces a variable index that the target forbids by a choice among constant ones.
//!
//! That is any on an array of samplers or blocks before GLSL 4.00 and ES 3.20, any on colour
//! outputs in GLSL ES, and in ES 1.00 nearly any that isn't made of loop counters. An index into
//! resources that may differ between invocations is forbidden everywhere (GLSL 4.60, section 4.1.7.1).
//!
//! `a[i]` becomes `(t = i, t < 1 ? a[0] : a[1])`, halving the range at each step, which also
//! keeps the index within bounds. Where the element can't be the result of `?:`, because it is
//! opaque or is written to, the call or assignment around it is repeated instead.

use crate::caps::Api;
use crate::glsl::*;
use crate::lower::analysis::counted_loops::Counted;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};
use rustc_hash::FxHashMap;

/// The expressions that a branch takes beside its copy.
const BRANCH_NODES: usize = 6;

struct Brancher<'c> {
    caps: &'c crate::Caps,
    counters: FxHashMap<VarId, Counted>,
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_variable = |e: &Expr| matches!(e.kind, ExprKind::Index(_, index) if b.as_integer(index).is_none());
    let indices = b.find(is_variable);
    let has_counters = !indices.is_empty() && !cx.caps.has(Feature::GeneralIndexing);
    let brancher = Brancher {
        caps: cx.caps,
        counters: if has_counters { Counted::all(b) } else { FxHashMap::default() },
    };
    let forbidden: Vec<_> =
        indices.into_iter().filter_map(|id| Some((id, brancher.obstacle(b, id)?))).collect();
    if forbidden.is_empty() {
        return Ok(());
    }
    let (parents, mut is_repeated) = (b.parents(), vec![false; b.size()]);
    for (id, feature) in forbidden {
        if !cx.caps.has(feature) {
            cx.choose(feature, b[id].span)?;
        }
        is_repeated[repeated_around(b, id, &parents).index()] = true;
    }
    for id in b.all_expressions().into_iter().filter(|id| is_repeated[id.index()]) {
        let (old, mut steps) = (b.detach(id), Vec::new());
        evaluate_operands(b, old, &mut steps);
        if brancher.branches(b, old).saturating_mul(b.subtree(old).len() + BRANCH_NODES) > limits::EXPRESSIONS
        {
            let what = "the number of expressions that this index needs";
            return Err(Problem::limit(b[id].span, what, limits::EXPRESSIONS));
        }
        let choice = brancher.expand(b, old);
        let new = b.after(steps, choice);
        b.replace(id, new);
        b.check_growth()?;
    }
    b.propagate_types();
    Ok(())
}

fn is_access(kind: ExprKind) -> bool {
    matches!(kind, ExprKind::Index(..) | ExprKind::Member(..) | ExprKind::Swizzle(..))
}

/// Whether an expression of this type can only be used where it is.
fn is_immovable(b: &Builder, ty: Type) -> bool {
    let contents = b.types.contents(ty);
    contents.opaque || contents.array || b.types.block(ty).is_some()
}

/// The smallest expression around the index `id` that can be the result of `?:`
fn repeated_around(b: &Builder, mut id: ExprId, parents: &[Option<ExprId>]) -> ExprId {
    while let Some(parent) = parents[id.index()] {
        let is_base = is_access(b[parent].kind) && b.path(parent).nth(1) == Some(id);
        let needs_place = b.written_operands(b[parent].kind).contains(&id) || is_interpolant(b, parent, id);
        let is_argument =
            matches!(b[parent].kind, ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Length(_));
        if !is_base {
            return if needs_place || (is_argument && is_immovable(b, b[id].ty)) { parent } else { id };
        }
        id = parent;
    }
    id
}

fn is_interpolant(b: &Builder, call: ExprId, operand: ExprId) -> bool {
    use Builtin::*;
    matches!(b[call].kind, ExprKind::Builtin(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, args) if b[args][0] == operand)
}

/// The access paths in `id`: itself, or its operands.
fn paths(b: &Builder, id: ExprId) -> Vec<ExprId> {
    let mut found = Vec::new();
    if is_access(b[id].kind) {
        found.push(id)
    } else {
        b.for_each_operand(b[id].kind, |operand| found.push(operand))
    }
    found
}

/// Evaluates ahead, once and in order, all that the copies of `id` would have in common.
pub fn evaluate_operands(b: &mut Builder, id: ExprId, steps: &mut Vec<ExprId>) {
    let written = b.written_operands(b[id].kind);
    for operand in paths(b, id) {
        if operand == id
            || written.contains(&operand)
            || is_immovable(b, b[operand].ty)
            || is_interpolant(b, id, operand)
        {
            if b.root(operand).is_some() || !b.types.contents(b[operand].ty).array || operand == id {
                b.pin(operand, steps);
            }
        } else if !b[operand].constant {
            b.rewrite(operand, |b, old| b.share(old, steps));
        }
    }
}

impl Brancher<'_> {
    /// The feature that the expression `id` needs, if it is an index that the target forbids.
    fn obstacle(&self, b: &Builder, id: ExprId) -> Option<Feature> {
        let ExprKind::Index(base, index) = b[id].kind else { return None };
        if b.as_integer(index).is_some() || b.part_count(b[base].ty) == 0 {
            return None;
        }
        let (es, storage) = (self.caps.glsl().es, b.root(base).map(|root| b[root].storage));
        let (element, is_array) = (b.types.base(b[base].ty), b[base].ty.is_array());
        let is_block =
            b.types.block(element).is_some() && matches!(storage, Some(Storage::Uniform | Storage::Buffer));
        let is_colour = is_array && b.stage == Stage::Fragment && storage.is_some_and(Storage::is_output);
        // In a browser, a member or an element of a uniform doesn't count as one.
        let is_uniform = storage == Some(Storage::Uniform)
            && (self.caps.version().api != Api::WebGl || matches!(b[base].kind, ExprKind::Variable(_)));
        if is_block || b.types.contents(element).opaque {
            let is_never_allowed = b.has_non_uniform_indices
                || es && (storage == Some(Storage::Buffer) || matches!(element, Type::Image(_)));
            (is_never_allowed || !self.caps.has(Feature::DynamicResourceIndexing))
                .then_some(Feature::DynamicResourceIndexing)
        } else if is_colour && es {
            Some(Feature::GeneralIndexing)
        } else if self.caps.has(Feature::GeneralIndexing) || b.stage == Stage::Vertex && is_uniform {
            None
        } else {
            let is_fixed = |node: ExprId| match b[node].kind {
                ExprKind::Variable(variable) => {
                    b[variable].storage == Storage::Const || self.counters.contains_key(&variable)
                }
                ExprKind::Builtin(builtin, _) => builtin.folds(),
                ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::Binary(BinaryOp::Comma, ..) => false,
                _ => true,
            };
            (!b.subtree(index).into_iter().all(is_fixed)).then_some(Feature::GeneralIndexing)
        }
    }

    /// The position among the paths of `id`, and along that path, of the first forbidden index.
    fn next_index(&self, b: &Builder, id: ExprId) -> Option<(usize, usize)> {
        let along = |path: ExprId| b.path(path).position(|node| self.obstacle(b, node).is_some());
        paths(b, id).into_iter().enumerate().find_map(|(position, path)| Some((position, along(path)?)))
    }

    /// The number of copies of `id` that [`expand`](Self::expand) makes.
    fn branches(&self, b: &Builder, id: ExprId) -> usize {
        let forbidden = paths(b, id)
            .into_iter()
            .flat_map(|path| b.path(path))
            .filter(|node| self.obstacle(b, *node).is_some());
        let arrays = forbidden.filter_map(|node| b.path(node).nth(1));
        arrays.map(|array| b.part_count(b[array].ty) as usize).fold(1, usize::saturating_mul)
    }

    /// `id`, with a branch for every value of every forbidden index in its paths.
    fn expand(&self, b: &mut Builder, id: ExprId) -> ExprId {
        match self.next_index(b, id) {
            Some(place) => {
                let (base, _) = index_at(b, id, place);
                self.halve(b, id, place, 0, b.part_count(b[base].ty))
            }
            None if b[id].ty == Type::Void => {
                let anything = b.boolean(true);
                b.after([id], anything)
            }
            None => id,
        }
    }

    fn halve(&self, b: &mut Builder, id: ExprId, place: (usize, usize), start: u32, end: u32) -> ExprId {
        if end - start == 1 {
            let copy = b.copy(id);
            let (_, index) = index_at(b, copy, place);
            b.rewrite(index, |b, _| b.int(start));
            return self.expand(b, copy);
        }
        let (middle, (_, index)) = (start.midpoint(end), index_at(b, id, place));
        let (index, bound) =
            (b.copy(index), b.number(middle.into(), b[index].ty.scalar().expect("an index is an integer")));
        let is_low = b.binary(index, BinaryOp::Less, bound);
        let (low, high) = (self.halve(b, id, place, start, middle), self.halve(b, id, place, middle, end));
        b.select(is_low, low, high)
    }
}

/// The base and the index of the expression that [`Brancher::next_index`] found.
fn index_at(b: &Builder, id: ExprId, (path, along): (usize, usize)) -> (ExprId, ExprId) {
    match b.path(paths(b, id)[path]).nth(along).map(|node| b[node].kind) {
        Some(ExprKind::Index(base, index)) => (base, index),
        _ => unreachable!("a copy has the shape of its original"),
    }
}
