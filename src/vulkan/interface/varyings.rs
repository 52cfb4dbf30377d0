//! Gives both ends of each varying one declaration, so that GLSL's linker can match them by name.
//!
//! An input with the type and the place of an output just takes its name. Otherwise the reading stage
//! declares the outputs as they were written, and fills its own input from them, scalar by scalar.

use super::{Cell, cells, declared};
use crate::DiagnosticKind;
use crate::glsl::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The qualifiers that the reading stage decides.
const SAMPLING: Flags = Flags::INTERPOLATION.union(Flags::CENTROID).union(Flags::SAMPLE);

/// A location and a component, and whether they are a patch's.
type Spot = (u32, u32, bool);

fn spot(cell: &Cell) -> Spot {
    (cell.location, cell.component, cell.flags.contains(Flags::PATCH))
}

struct Output {
    variable: Variable,
    /// Its type for one vertex.
    ty: Type,
    cells: Vec<Cell>,
    /// The input that has its declaration.
    input: Option<VarId>,
}

/// Matches the inputs of the stage at `consumer` with the outputs of the one before.
pub fn match_ends(program: &mut Program, consumer: usize) -> Result<(), Problem> {
    let b = &mut program.builder(consumer - 1);
    let (writer, mut outputs, mut spots) = (b.stage, Vec::new(), FxHashMap::default());
    for id in declared(b, Storage::Out) {
        let cells = cells(b, id);
        spots.extend(cells.iter().enumerate().map(|(at, cell)| (spot(cell), (outputs.len(), at))));
        forget_places(b, id);
        outputs.push(Output {
            variable: b[id].clone(),
            ty: b[id].vertex_type(writer, b.types),
            cells,
            input: None,
        });
    }

    let b = &mut program.builder(consumer);
    let (is_read, mut loads) = (b.named_variables(), Block::new());
    b.retain_globals(|id, it| it.storage != Storage::In || it.builtin().is_some() || is_read[id.index()]);
    let interpolated = interpolated_again(b);
    for id in declared(b, Storage::In) {
        b.span = b[id].span;
        let (own, mut sources) = (cells(b, id), Vec::new());
        for cell in &own {
            let fault = match spots
                .get(&spot(cell))
                .map(|&(output, at)| (output, at, outputs[output].cells[at].scalar))
            {
                Some((output, at, scalar)) if scalar == cell.scalar => {
                    sources.push((output, at));
                    continue;
                }
                Some((.., scalar)) => {
                    let [read, written] = [cell.scalar, scalar].map(|it| Type::vector(it, 1).keyword());
                    format!("is of `{read}`, but the {writer} stage writes `{written}`")
                }
                None if cell.component > 0 => {
                    format!("has a component {}, which the {writer} stage doesn't write", cell.component)
                }
                None => format!("isn't an output of the {writer} stage"),
            };
            let message = format!("the {} input at location {} {fault}", b.stage, cell.location);
            return Err(Problem::error(DiagnosticKind::Link, b.span, message));
        }
        forget_places(b, id);
        let first = sources[0].0;
        let is_whole = sources.iter().copied().eq((0..outputs[first].cells.len()).map(|at| (first, at)));
        if is_whole
            && outputs[first].input.is_none()
            && adopt(b, id, &outputs[first], interpolated.contains(&id))
        {
            outputs[first].input = Some(id);
            continue;
        }
        let vertices = b[id].is_per_vertex(b.stage).then(|| b.part_count(b[id].ty));
        b.make_private(id);
        let mut copy = |b: &mut Builder, vertex: Option<VarId>| {
            let copy_cell = |(cell, &(output, at)): (&Cell, &(usize, usize))| {
                let input = mirror(b, &mut outputs[output], at, vertices, cell.flags);
                let (target, value) =
                    (cell.of(b, id, vertex), outputs[output].cells[at].of(b, input, vertex));
                Stmt::Expr(b.assign(target, value))
            };
            Block::from_iter(own.iter().zip(&sources).map(copy_cell))
        };
        match vertices {
            Some(count) => loads.push(b.count_to(count, |b, vertex| copy(b, Some(vertex)))),
            None => loads.extend(copy(b, None)),
        }
    }
    b.prepend_to_main(loads);
    Ok(())
}

fn forget_places(b: &mut Builder, id: VarId) {
    let forget = |it: &mut Qualifiers| it.layout.retain(|key| !matches!(key, Key::Location | Key::Component));
    forget(&mut b[id].qualifiers);
    if let Some(block) = b.types.block(b[id].ty) {
        b.types[block].members.iter_mut().for_each(|member| forget(&mut member.qualifiers));
    }
}

/// The inputs that a function such as `interpolateAtOffset` is given, for which no copy can stand.
fn interpolated_again(b: &Builder) -> FxHashSet<VarId> {
    use Builtin::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
    let input = |id: ExprId| match b[id].kind {
        ExprKind::Builtin(InterpolateAtCentroid | InterpolateAtOffset | InterpolateAtSample, args) => {
            b.root(b[args][0])
        }
        _ => None,
    };
    let has_structs = declared(b, Storage::In).into_iter().any(|id| b.types.base(b[id].ty).value().is_none());
    if has_structs {
        b.all_expressions().into_iter().filter_map(input).collect()
    } else {
        FxHashSet::default()
    }
}

/// Gives the input `id` the names of `output`, if that makes them the same. Other variables may have the input's plain
/// structs, so those are renamed only where it `must`.
fn adopt(b: &mut Builder, id: VarId, output: &Output, must: bool) -> bool {
    let mut pairs = Vec::new();
    if !is_alike(b.types, b[id].vertex_type(b.stage, b.types), output.ty, &mut pairs)
        || !must && pairs.iter().any(|(own, _)| b.types[*own].kind == StructKind::Plain)
    {
        return false;
    }
    for (own, theirs) in pairs {
        let theirs = b.types[theirs].clone();
        b.types[own].name = theirs.name;
        b.types[own].members.iter_mut().zip(theirs.members).for_each(|(own, theirs)| own.name = theirs.name);
    }
    if b.types.block(output.ty).is_none() {
        b[id].name = output.variable.name;
    }
    true
}

/// Whether two types differ only in the names of the structs that are added to `pairs`.
fn is_alike(types: &Types, own: Type, theirs: Type, pairs: &mut Vec<(StructId, StructId)>) -> bool {
    match (own, theirs) {
        (Type::Array(own), Type::Array(theirs)) => {
            types[own].length == types[theirs].length
                && is_alike(types, types[own].element, types[theirs].element, pairs)
        }
        (Type::Struct(own), Type::Struct(theirs)) => {
            pairs.push((own, theirs));
            let (own, theirs) = (&types[own], &types[theirs]);
            (own.kind, own.members.len()) == (theirs.kind, theirs.members.len())
                && own
                    .members
                    .iter()
                    .zip(&theirs.members)
                    .all(|(own, theirs)| is_alike(types, own.ty, theirs.ty, pairs))
        }
        _ => own == theirs,
    }
}

/// The input that is declared as `output` is. Its cell `at` is sampled as `flags` say.
fn mirror(b: &mut Builder, output: &mut Output, at: usize, vertices: Option<u32>, flags: Flags) -> VarId {
    let input = *output.input.get_or_insert_with(|| {
        let mut ty = output.ty;
        if let Some(block) = b.types.block(ty) {
            let mut block = b.types[block].clone();
            block.members.iter_mut().for_each(|member| member.qualifiers = Qualifiers::default());
            let block = b.types.add_struct(block);
            ty = b.types.with_base(ty, Type::Struct(block));
        }
        let ty = vertices.map_or(ty, |count| b.types.array(ty, count));
        let mut variable = Variable::new(output.variable.name, ty, Storage::In, b.span);
        variable.qualifiers.flags = output.variable.qualifiers.flags & Flags::PATCH;
        b.add_global(variable)
    });
    let own = match b.types.block(output.ty).and(b.types.block(b[input].ty)) {
        Some(block) => {
            let arrays =
                std::iter::successors(b.types.as_array(output.ty), |it| b.types.as_array(it.element)).count();
            &mut b.types[block].members[output.cells[at].path[arrays] as usize].qualifiers.flags
        }
        None => &mut b[input].qualifiers.flags,
    };
    *own = (*own - SAMPLING) | (flags & SAMPLING);
    input
}
