//! Runs a compute shader as a vertex or a fragment shader, where that is proved to give the same result.
//!
//! A dispatch promises no order between invocations that meet at no barrier. So each may read memory as it was before
//! the dispatch, see only its own stores, and have those applied afterwards. [`survey`] lists the accesses to memory,
//! [`follow`] finds their addresses and how often they happen, and [`targets`] chooses how the stores get there. Each
//! target has a variant of the program, in which [`memory`] and [`images`] rewrite the accesses and [`invoke`] writes `main`.

mod follow;
mod images;
mod integers;
mod invoke;
mod log;
mod memory;
mod survey;
mod targets;

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Bound, KernelImage, KernelPasses, Pass, Way};
use crate::{Feature, Polyfill, Rung};
use survey::{Access, Kind};

/// What keeps a shader from a rung, and where that shows.
type Hindrance = (Span, String);

/// What is known of a shader that nothing keeps from the GPU outright.
pub struct Analysis {
    size: [u32; 3],
    accesses: Vec<Access>,
    images: Vec<VarId>,
    uniforms: Vec<(VarId, u8)>,
    rounds: Bound,
    has_loops: bool,
    ways: Vec<Way>,
}

fn analyse(b: &mut Builder, cx: &Lowering) -> Result<Analysis, Hindrance> {
    let reached = b.call_order(b.main).expect("linking refuses recursion");
    b.keep_functions(0, &reached);
    let size =
        [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| b.input_layout.get(key).unwrap_or(1));
    let (mut accesses, mut has_loops) = (survey::accesses(b, cx)?, false);
    let follow::Findings { uniforms, rounds } = follow::run(b, size, &mut accesses)?;
    b.bodies().for_each(|body| for_each_statement(body, &mut |it| has_loops |= matches!(it, Stmt::Loop(_))));
    let mut images = b.globals_where(|it| matches!(it.ty, Type::Image(_)));
    images.retain(|id| accesses.iter().any(|it| it.variable == *id));
    Ok(Analysis { size, accesses, images, uniforms, rounds, has_loops, ways: Vec::new() })
}

/// Takes the fastest rung that is right for the shader into the plan, with what stands in the way of each one above it.
pub fn choose_rung(b: &mut Builder, cx: &mut Lowering) -> Option<Analysis> {
    use Polyfill::*;
    let ladder = [GatherKernel, ScatterKernel, BlendedAtomics];
    let ladder = Vec::from_iter(ladder.into_iter().filter(|it| cx.caps.allows(*it)));
    cx.plan.rungs.insert(Feature::Compute, Rung::Polyfill(CpuKernel));
    let analysis = (!ladder.is_empty()).then(|| analyse(b, cx))?;
    // What keeps a shader from every rung is said once.
    let mut analysis = analysis.map_err(|(span, cause)| cx.obstacles.push((ladder[0], span, cause))).ok()?;
    let mut last = None;
    for &rung in &ladder {
        match targets::way(b, cx, &analysis, rung, ladder.contains(&GatherKernel)) {
            Ok(way) => {
                // A dispatch may turn out to give two invocations one record.
                let slower = ladder.iter().filter(|it| **it >= ScatterKernel.max(rung));
                let logged =
                    slower.into_iter().find_map(|it| targets::way(b, cx, &analysis, *it, false).ok());
                let logged = logged.filter(|it| it.targets != way.targets);
                analysis.ways = [way].into_iter().chain(logged).collect();
                break;
            }
            Err(hindrance) if last.as_ref() == Some(&hindrance) => {}
            Err(hindrance) => {
                cx.obstacles.push((rung, hindrance.0, hindrance.1.clone()));
                last = Some(hindrance);
            }
        }
    }
    let rung = analysis.ways.first()?.rung;
    cx.plan.rungs.insert(Feature::Compute, Rung::Polyfill(rung));
    cx.plan
        .fallbacks
        .extend(analysis.ways.iter().map(|it| it.rung).filter(|it| *it != rung).chain([CpuKernel]));
    let name = |id: VarId| b.names[b[id].name].to_owned();
    let image = |&id: &VarId| {
        let has = |kind| analysis.accesses.iter().any(|it| (it.variable, it.kind) == (id, kind));
        KernelImage {
            name: name(id),
            is_loaded: has(Kind::Load),
            is_measured: has(Kind::Load) || has(Kind::Size),
        }
    };
    cx.plan.has_variants = true;
    cx.plan.kernel = Some(Box::new(KernelPasses {
        uniforms: analysis.uniforms.iter().map(|(id, component)| (name(*id), *component)).collect(),
        images: analysis.images.iter().map(image).collect(),
        rounds: analysis.rounds.clone(),
        ways: analysis.ways.clone(),
    }));
    Some(analysis)
}

/// Makes the program the one that draws the variant's pass.
pub fn make_pass(program: &mut Program, cx: &mut Lowering, analysis: &Analysis) -> Lowered {
    let Pass::Kernel { way, target, order } = cx.options.variant.pass else { return Ok(()) };
    let targets = &analysis.ways[usize::from(way)].targets;
    let (b, target) = (&mut program.builder(0), &targets[usize::from(target)]);
    (b.span, b.input_layout) = (b.shader.span, Layout::default());
    b.stage = invoke::stage_of(target);
    let ids = invoke::Ids::replace_builtins(b, cx, analysis.size);
    let mut memory = memory::Memory::new(b, cx, analysis, targets, target)?;
    let mut images = images::Images::new(b, cx, analysis, target);
    // An access comes after those in its operands.
    for access in &analysis.accesses {
        b.span = b[access.expression].span;
        let new = match access.place {
            Some(_) => memory.rewrite(b, cx, access)?,
            None => images.rewrite(b, cx, access),
        };
        b.replace(access.expression, new);
        b.check_growth()?;
    }
    b.span = b.shader.span;
    let types = &*b.types;
    b.shader.retain_globals(|_, it| {
        !matches!(it.storage, Storage::Buffer | Storage::Shared | Storage::In)
            && !types.holds(it.ty, &|ty| matches!(ty, Type::Image(_) | Type::AtomicCounter))
    });
    add_exits(b, cx);
    let start = [memory.start(b, cx, analysis, &ids), images.start(b)].concat();
    match images.colour() {
        Some(colour) => invoke::as_fragments(program, cx, &ids, start, colour),
        None => {
            let words =
                memory.captured().or(images.captured()).expect("a vertex shader has a log or a record");
            invoke::as_vertices(program, cx, &ids, start, (target, order, words));
        }
    }
    Ok(())
}

/// Gives each loop that has no test at its top a way out there, which is never taken.
///
/// Where a variable is assigned before every exit of a loop, llvmpipe 22 goes on working it out for an invocation that
/// has left, while its neighbours go round. A store that has become such an assignment would change, unlike the author's.
fn add_exits(b: &mut Builder, cx: &mut Lowering) {
    b.edit_blocks(|b, block| {
        for statement in block {
            if let Stmt::Loop(repeat) = statement
                && (repeat.body_first
                    || repeat.condition.is_none_or(|it| b[it].constant || b.has_effects(it)))
            {
                let first = told(b, cx, crate::plan::KernelValue::First);
                let never = with_number(b, first, BinaryOp::Less, 0);
                repeat.body.insert(0, Stmt::If(vec![(never, vec![Stmt::Break])], Block::new()));
            }
        }
    });
}

/// A new function whose body `make` builds from its parameters.
fn function<const N: usize>(
    b: &mut Builder,
    stem: &str,
    parameters: [(&str, Type); N],
    result: Type,
    make: impl FnOnce(&mut Builder, [VarId; N]) -> Block,
) -> FunctionId {
    let parameters = parameters.map(|(name, ty)| {
        let id = b.new_local(&format!("glfit_{name}"), ty);
        b[id].storage = Storage::Parameter(Direction::In);
        id
    });
    let body = make(b, parameters);
    b.new_function(stem, parameters.to_vec(), result, body)
}

/// `left op number`, with the number in the type of `left`'s components.
fn with_number(b: &mut Builder, left: ExprId, op: BinaryOp, number: u32) -> ExprId {
    let right = b.number(number.into(), b[left].ty.scalar().expect("it is a number"));
    b.binary(left, op, right)
}

/// Whether `value` is at least 0 and below `end`.
fn is_below(b: &mut Builder, value: ExprId, end: ExprId) -> ExprId {
    let (value, end) = (b.cast(value, Scalar::U32), b.cast(end, Scalar::U32));
    if b[value].ty.is_scalar() {
        return b.binary(value, BinaryOp::Less, end);
    }
    let each = b.builtin(Builtin::LessThan, &[value, end]);
    b.builtin(Builtin::All, &[each])
}

/// `array[position] = value;`
fn set_element(b: &mut Builder, array: VarId, position: ExprId, value: ExprId) -> Stmt {
    let array = b.var(array);
    let element = b.index(array, position);
    Stmt::Expr(b.assign(element, value))
}

/// The `int` that the runtime sets to `value`.
fn told(b: &mut Builder, cx: &mut Lowering, value: crate::plan::KernelValue) -> ExprId {
    use crate::plan::KernelValue::*;
    let stem = match value {
        First => "glfit_first".into(),
        Groups(axis) => format!("glfit_groups{axis}"),
        Skipped => "glfit_skipped".into(),
        ImageSize(image, axis) => format!("glfit_image{image}_side{axis}"),
        Greatest(component) => format!("glfit_greatest{component}"),
    };
    let helper = cx.helper(b, crate::plan::Helper::Kernel(value), &stem, Type::INT);
    b.var(helper)
}
