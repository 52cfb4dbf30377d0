//! Reads and writes long arrays at variable indices through a loop, for GLSL ES 1.00.
//!
//! A loop's counter may index anything. [`branch_on_indices`](super::branch_on_indices) would write
//! a branch for each element, which takes a driver many seconds to compile. So does passing the
//! array to a function, so it becomes a global, which without recursion is the same thing.

use crate::Feature;
use crate::glsl::*;
use crate::lower::analysis::counted_loops::Counted;
use crate::lower::rewrite::retype::parameter;
use crate::lower::{Lowered, Lowering};
use rustc_hash::FxHashMap;

/// Up to this length, branches run faster than the loop and compile quickly enough.
const LONGEST_BRANCHED: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Access {
    Read,
    Write,
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::GeneralIndexing) {
        return Ok(());
    }
    let indices = b.find(|e| long_array(b, e).is_some());
    if indices.is_empty() {
        return Ok(());
    }
    let (parents, counters, mut searches) = (b.parents(), Counted::all(b), FxHashMap::default());
    for id in indices {
        let Some((array, index)) = long_array(b, &b[id]) else { continue };
        if matches!(b[index].kind, ExprKind::Variable(variable) if counters.contains_key(&variable)) {
            continue;
        }
        let outwards = |part: &ExprId| parents[part.index()].filter(|p| b.path(*p).nth(1) == Some(*part));
        let whole = std::iter::successors(Some(id), outwards).last().unwrap_or(id);
        let writer =
            parents[whole.index()].filter(|parent| b.written_operands(b[*parent].kind).contains(&whole));
        let (place, access, value) = match writer.map(|writer| (writer, b[writer].kind)) {
            None => (id, Access::Read, None),
            Some((writer, ExprKind::Assign(None, target, value))) if target == id => {
                (writer, Access::Write, Some(value))
            }
            Some(_) => continue,
        };
        b.span = b[id].span;
        cx.choose(Feature::GeneralIndexing, b.span)?;
        let search = *searches.entry((array, access)).or_insert_with(|| search(b, array, access));
        let operands: Vec<_> = [index].into_iter().chain(value).collect();
        let call = b.call(search, &operands);
        b.replace(place, call);
    }
    b.edit_blocks(|b, block| {
        for statement in std::mem::take(block) {
            match statement {
                Stmt::Declare(id, init) if b[id].storage == Storage::Private => {
                    block.extend(init.map(|init| Stmt::Expr(b.store(id, init))));
                }
                _ => block.push(statement),
            }
        }
    });
    Ok(())
}

/// The array and the index, if `e` is an element of a long array of the stage's own at a variable index.
fn long_array(b: &Builder, e: &Expr) -> Option<(VarId, ExprId)> {
    let ExprKind::Index(base, index) = e.kind else { return None };
    let ExprKind::Variable(array) = b[base].kind else { return None };
    let is_searchable = matches!(b[array].storage, Storage::Local | Storage::Private)
        && b.part_count(b[array].ty) > LONGEST_BRANCHED
        && b[index].ty == Type::INT
        && b.as_integer(index).is_none()
        && !b.types.contents(e.ty).array;
    is_searchable.then_some((array, index))
}

/// `T read(int index)` or `T write(int index, T value)`. An index outside the array stands for the nearest end.
fn search(b: &mut Builder, array: VarId, access: Access) -> FunctionId {
    if b[array].storage == Storage::Local {
        (b[array].storage, b[array].read_only) = (Storage::Private, false);
        b.globals.push(array);
    }
    let (length, element) = (b.part_count(b[array].ty), b.types.base(b[array].ty));
    let mut parameters = vec![parameter(b, "glfit_index", Type::INT, Direction::In)];
    let (index, mut body) = (parameters[0], Block::new());
    let value = if access == Access::Write {
        parameters.push(parameter(b, "glfit_value", element, Direction::In));
        parameters[1]
    } else {
        let value = b.new_local("glfit_value", element);
        body.push(Stmt::Declare(value, None));
        value
    };
    for (op, end) in [(BinaryOp::Less, 0), (BinaryOp::Greater, length - 1)] {
        let (wanted, bound, end) = (b.var(index), b.int(end), b.int(end));
        let (is_outside, clamp) = (b.binary(wanted, op, bound), b.store(index, end));
        body.push(Stmt::If(vec![(is_outside, vec![Stmt::Expr(clamp)])], Block::new()));
    }
    body.push(b.count_to(length, |b, counter| {
        let (wanted, reached, whole, at, value) =
            (b.var(index), b.var(counter), b.var(array), b.var(counter), b.var(value));
        let (is_found, place) = (b.binary(wanted, BinaryOp::Equal, reached), b.index(whole, at));
        let copy = if access == Access::Write { b.assign(place, value) } else { b.assign(value, place) };
        vec![Stmt::If(vec![(is_found, vec![Stmt::Expr(copy)])], Block::new())]
    }));
    body.push(Stmt::Return(Some(b.var(value))));
    b.new_function("glfit_search", parameters, element, body)
}
