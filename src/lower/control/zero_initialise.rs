//! Starts locals, `out` parameters, globals and outputs at zero.
//!
//! GLSL leaves them undefined, and drivers differ. A driver drops the zeros that are overwritten,
//! so this costs nothing in a shader that doesn't need it.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

/// A value of more scalars than this is cleared part by part, and an array by a loop.
const MOST_LITERALS: u64 = 32;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if !cx.options.zero_initialise {
        return Ok(());
    }
    let has_array_values = cx.caps.has(Feature::ArrayValues);
    b.edit_blocks(|b, block| {
        if !block.iter().any(|statement| matches!(statement, Stmt::Declare(_, None))) {
            return;
        }
        for statement in std::mem::take(block) {
            match statement {
                // The stage is refused once this pass is over.
                _ if b.check_growth().is_err() => block.push(statement),
                Stmt::Declare(id, None) if is_one_value(b, b[id].ty, has_array_values) => {
                    b.span = b[id].span;
                    block.push(Stmt::Declare(id, Some(b.zero(b[id].ty))));
                }
                Stmt::Declare(id, None) => {
                    block.push(statement);
                    clear_variable(b, id, has_array_values, block);
                }
                _ => block.push(statement),
            }
        }
    });
    for function in b.function_ids() {
        let Some(mut body) = b[function].body.take() else { continue };
        let variables = match Some(function) == b.main {
            true => unset_globals(b, &body),
            false => b[function]
                .parameters
                .iter()
                .copied()
                .filter(|id| b[*id].storage == Storage::Parameter(Direction::Out))
                .collect(),
        };
        let mut zeros = Block::new();
        variables.into_iter().for_each(|id| clear_variable(b, id, has_array_values, &mut zeros));
        body.splice(0..0, zeros);
        b[function].body = Some(body);
    }
    Ok(())
}

/// The globals that need zeros. `body` is that of `main`, and has been taken out of the stage.
fn unset_globals(b: &Builder, body: &Block) -> Vec<VarId> {
    use BuiltinVar::*;
    let mut unset = b.globals_where(|variable| match (variable.storage, variable.builtin()) {
        (Storage::Private, _) => variable.init.is_none(),
        // A control shader's outputs are shared by its invocations.
        (Storage::Out, _) if b.stage == Stage::TessControl => false,
        (Storage::Out, Some(builtin)) => {
            matches!(builtin, FragColor | FragData) || (builtin.is_per_vertex() && builtin != PointSize)
        }
        (storage, _) => storage == Storage::Out,
    });
    if unset.is_empty() {
        return unset;
    }
    // One that `main` assigns whole before anything can have read it needs none.
    let start = body.iter().map_while(|statement| match *statement {
        Stmt::Declare(_, value) => Some((None, value)),
        Stmt::Expr(id) => Some(match b[id].kind {
            ExprKind::Assign(None, target, value) if matches!(b[target].kind, ExprKind::Variable(_)) => {
                (b.root(target), Some(value))
            }
            _ => (None, Some(id)),
        }),
        _ => None,
    });
    let mut assigned = vec![false; b.variable_ids().len()];
    start.clone().filter_map(|(target, _)| target).for_each(|target| assigned[target.index()] = true);
    // Most are named nowhere else, which takes no walk to tell.
    let mentions = b.mentions();
    if unset.iter().any(|id| assigned[id.index()] && mentions[id.index()] > 1) {
        let mut is_named = b.named_variables();
        assigned.fill(false);
        for (target, value) in start {
            for id in value.into_iter().flat_map(|value| b.subtree(value)) {
                if let ExprKind::Variable(variable) = b[id].kind {
                    is_named[variable.index()] = true;
                }
            }
            target.inspect(|target| assigned[target.index()] |= !is_named[target.index()]);
        }
    }
    unset.retain(|id| !assigned[id.index()]);
    unset
}

fn is_one_value(b: &Builder, ty: Type, has_array_values: bool) -> bool {
    let contents = b.types.contents(ty);
    b.types.block(ty).is_none()
        && contents.components <= MOST_LITERALS
        && (!contents.array || has_array_values)
}

fn clear_variable(b: &mut Builder, id: VarId, has_array_values: bool, block: &mut Block) {
    b.span = b[id].span;
    if b.check_growth().is_err() {
        return;
    }
    let place = b.var(id);
    // A driver's own arrays may be longer than the tree knows, and colour outputs take only constant indices.
    if b[id].ty.is_array()
        && (b[id].builtin().is_some() || (b[id].storage == Storage::Out && b.stage == Stage::Fragment))
    {
        return clear_parts(b, place, has_array_values, block);
    }
    clear(b, place, has_array_values, block);
}

fn clear_parts(b: &mut Builder, place: ExprId, has_array_values: bool, block: &mut Block) {
    for position in 0..b.part_count(b[place].ty) {
        let whole = b.copy(place);
        let part = b.part(whole, position);
        clear(b, part, has_array_values, block);
    }
}

fn clear(b: &mut Builder, place: ExprId, has_array_values: bool, block: &mut Block) {
    let ty = b[place].ty;
    if is_one_value(b, ty, has_array_values) {
        let zero = b.zero(ty);
        block.push(Stmt::Expr(b.assign(place, zero)));
    } else if ty.is_array() && b.types.block(ty).is_none() {
        block.push(b.count_to(b.part_count(ty), |b, counter| {
            let (index, mut body) = (b.var(counter), Block::new());
            let element = b.index(place, index);
            clear(b, element, has_array_values, &mut body);
            body
        }));
    } else {
        clear_parts(b, place, has_array_values, block);
    }
}
