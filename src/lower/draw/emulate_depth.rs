//! Has the fragment shader work out the depth: to keep the precision of WebGPU's on targets without clip control, and to
//! clamp it on those that can only clip.
//!
//! Without clip control the rasteriser gets `2z - w`, which rounds a depth to steps of about 2⁻²⁵, where reversed depth in a float
//! buffer has far finer ones. So z and w also travel as a varying, and the fragment shader divides them. The
//! program itself does that only if it reads `position.z`. Writing the result costs the early depth test, so it is
//! left to a variant, for the draws to a float buffer.
//!
//! For depth clamping the rasteriser gets a z of 0, which the near and far planes never cut (OpenGL 3.3, section 2.22).

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Conventions, DepthRate, Helper};
use crate::{Feature, Polyfill, Rung, Stage};

const ROUTINE: &str = include_str!("../../../shaders/depth.glsl");
/// The varyings that every target with this rung has room for.
const SURE_VARYINGS: usize = 15;

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if let Some(rate) = cx.options.variant.supplied.clamps_depth {
        return clamp(program, cx, rate);
    }
    let rung = Rung::Polyfill(Polyfill::ShaderDepth);
    if cx.plan.conventions != Conventions::WebGpu || cx.caps.rung(Feature::ClipControl) != Some(rung) {
        return Ok(());
    }
    let Some(last) = cx.stages.iter().position(|stage| cx.feeds_rasteriser(*stage)) else { return Ok(()) };
    let (vertex, fragment) = (&program.shaders[last], program.shaders.get(last + 1));
    if vertex.find_builtin(BuiltinVar::Position).is_none() {
        return Ok(());
    }
    let decides_depth = |it: &Shader| {
        it.find_builtin(BuiltinVar::FragDepth).is_some() || it.input_layout.has(Key::EarlyFragmentTests)
    };
    let can_write = !fragment.is_some_and(decides_depth) && !cx.options.separable;
    if can_write {
        cx.plan.fallbacks.push(Polyfill::ShaderDepth);
        cx.plan.has_variants = true;
    }
    let rate = cx.options.variant.writes_depth.filter(|_| can_write);
    let has_room = |it: &Shader| {
        it.globals_where(|v| v.storage == Storage::In && v.builtin().is_none()).len() < SURE_VARYINGS
    };
    if rate.is_none() && !fragment.is_some_and(|it| reads_depth(it) && has_room(it)) {
        return Ok(());
    }
    cx.plan.rungs.insert(Feature::ClipControl, rung);

    let (depth, mut stores) = pass_depth(program, cx, last, rate);
    let b = &mut program.builder(last + 1);
    let operands = [b.var(depth), b.float(0.0), b.float(1.0)];
    let clamped = b.builtin(Builtin::Clamp, &operands);
    stores.push(Stmt::Expr(b.store(depth, clamped)));
    if rate.is_some() {
        let (output, depth) = (b.builtin_variable("gl_FragDepth", cx.caps), b.var(depth));
        stores.push(Stmt::Expr(b.store(output, depth)));
    }
    b.prepend_to_main(stores);
    Ok(())
}

fn clamp(program: &mut Program, cx: &mut Lowering, rate: DepthRate) -> Lowered {
    let last = cx.stages.iter().position(|stage| cx.feeds_rasteriser(*stage));
    let has_fixed_fragments =
        !cx.stages.contains(&Stage::Fragment) && cx.plan.rung(Feature::FixedFunction).is_some();
    let Some(last) = last.filter(|_| !has_fixed_fragments && !cx.options.separable) else {
        return Err(cx.unsupported(
            Span::NONE,
            "depth clamping, unless one program has both a vertex and a fragment shader",
        ));
    };
    let Some(position) = program.shaders[last].find_builtin(BuiltinVar::Position) else { return Ok(()) };
    let (depth, mut stores) = pass_depth(program, cx, last, Some(rate));
    let b = &mut program.builder(last);
    let (z, zero) = (b.part_of(position, 2), b.float(0.0));
    let flatten = b.assign(z, zero);
    b.before_output(|_| vec![Stmt::Expr(flatten)]);

    let b = &mut program.builder(last + 1);
    let (output, own) = (b.builtin_variable("gl_FragDepth", cx.caps), b.var(depth));
    stores.push(Stmt::Expr(b.store(output, own)));
    b.prepend_to_main(stores);
    let written = b.var(output);
    let clamped = cx.call_routine(b, ROUTINE, "glfit_clamp_depth", &[], &[written]);
    let store = b.store(output, clamped);
    b.append_to_main(vec![Stmt::Expr(store)]);
    Ok(())
}

/// Passes z and w from the stage at `last`, which writes `gl_Position`. Gives the fragment shader's global that takes the
/// place of `gl_FragCoord.z`, and the statements that work it out.
fn pass_depth(
    program: &mut Program,
    cx: &mut Lowering,
    last: usize,
    rate: Option<DepthRate>,
) -> (VarId, Block) {
    let vertex = &program.shaders[last];
    let position = vertex.find_builtin(BuiltinVar::Position).expect("the caller has found it");
    // Two programs that give one position must give one depth.
    let mut flags = vertex[position].qualifiers.flags & Flags::INVARIANT;
    flags.set(Flags::SAMPLE, rate == Some(DepthRate::Sample));
    let (span, name) = (vertex[position].span, program.names.fresh("glfit_clip_depth"));
    let qualifiers = Qualifiers { flags, ..Qualifiers::default() };
    let varying = |storage| Variable {
        qualifiers: qualifiers.clone(),
        ..Variable::new(name, Type::vec(2), storage, span)
    };
    if program.shaders.len() == last + 1 {
        add_fragment_stage(program, cx);
    }

    let b = &mut program.builder(last);
    b.span = span;
    let (output, whole) = (b.add_global(varying(Storage::Out)), b.var(position));
    let mut clip = b.swizzle(whole, "zw");
    if cx.plan.conventions == Conventions::Gl {
        let halves = b.constant(Type::vec(2), &[Value::Float(0.5); 2]);
        let parts = [b.builtin(Builtin::Dot, &[clip, halves]), b.part_of(position, 3)];
        clip = b.construct(Type::vec(2), &parts);
    }
    let store = b.store(output, clip);
    b.before_output(|_| vec![Stmt::Expr(store)]);

    let b = &mut program.builder(last + 1);
    b.span = b.shader.span;
    let (input, depth) =
        (b.add_global(varying(Storage::In)), b.new_global("glfit_depth", Type::FLOAT, Storage::Private));
    if let Some(coord) = b.find_builtin(BuiltinVar::FragCoord) {
        b.redirect(coord, |b, whole| {
            let parts = [b.swizzle(whole, "xy"), b.var(depth), b.part_of(coord, 3)];
            b.construct(Type::VEC4, &parts)
        });
    }
    let offset = cx.helper(b, Helper::PolygonOffset, "glfit_polygon_offset", Type::VEC4);
    let operands = [b.var(input), b.var(offset)];
    let exact = cx.call_routine(b, ROUTINE, "glfit_window_depth", &[], &operands);
    (depth, vec![Stmt::Expr(b.store(depth, exact))])
}

/// A program that only writes depth must give the same depths as the others.
fn add_fragment_stage(program: &mut Program, cx: &mut Lowering) {
    let Shader { dialect, span, .. } = program.shaders[0];
    let mut shader = Shader::new(Stage::Fragment, dialect, span);
    let (name, body) = (program.names.intern("main"), Some(Block::new()));
    let main = Function { name, parameters: Vec::new(), result: Type::Void, precision: None, body, span };
    shader.main = Some(shader.add_function(main));
    program.shaders.push(shader);
    cx.stages.push(Stage::Fragment);
}

/// Whether the shader may read `gl_FragCoord.z`. An entry point copies the whole vector, often into a struct, so
/// the copies are followed through variables and parameters. Any other use of the whole counts.
fn reads_depth(shader: &Shader) -> bool {
    let Some(coord) = shader.find_builtin(BuiltinVar::FragCoord) else { return false };
    // The uses of each variable are a chain, from the last to those before it.
    let (mut parents, mut before) = (vec![None; shader.size()], vec![None; shader.size()]);
    let mut last = vec![None; shader.variable_ids().len()];
    shader.visit_expressions(|id, expression| match expression.kind {
        ExprKind::Variable(variable) => before[id.index()] = last[variable.index()].replace(id),
        kind => shader.for_each_operand(kind, |operand| parents[operand.index()] = Some(id)),
    });
    let uses = |variable: VarId| std::iter::successors(last[variable.index()], |id| before[id.index()]);
    let mut declared = rustc_hash::FxHashMap::default();
    for body in shader.bodies() {
        for_each_statement(body, &mut |statement| {
            if let Stmt::Declare(variable, Some(value)) = *statement
                && matches!(shader[value].ty, Type::VEC4 | Type::Struct(_))
            {
                declared.insert(value, variable);
            }
        });
    }
    // Each is the vector, or a struct that has it as this member.
    let mut copies: Vec<(ExprId, Option<usize>)> = uses(coord).map(|id| (id, None)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some((id, member)) = copies.pop() {
        let position = |args: Args| shader[args].iter().position(|operand| *operand == id);
        let holder = match parents[id.index()].map(|parent| (parent, shader[parent].kind, shader[parent].ty))
        {
            None => declared.get(&id).copied(),
            Some((_, ExprKind::Swizzle(_, swizzle), _)) if !swizzle.components().contains(&2) => continue,
            Some((parent, ExprKind::Member(_, chosen), _)) => {
                copies.extend((member == Some(chosen as usize)).then_some((parent, None)));
                continue;
            }
            Some((parent, ExprKind::Construct(args), Type::Struct(_))) if member.is_none() => {
                copies.push((parent, position(args)));
                continue;
            }
            Some((_, ExprKind::Call(function, args), _)) => {
                position(args).map(|at| shader[function].parameters[at])
            }
            Some((_, ExprKind::Assign(None, target, _), _)) if target == id => continue,
            Some((parent, ExprKind::Assign(None, target, _), _)) if parents[parent.index()].is_none() => {
                shader.root(target).filter(|root| shader[*root].ty == shader[id].ty)
            }
            _ => None,
        };
        // What goes to an output or back to a caller is beyond this search.
        let is_kept = |it: &VarId| {
            matches!(
                shader[*it].storage,
                Storage::Local | Storage::Private | Storage::Parameter(Direction::In)
            )
        };
        let Some(holder) = holder.filter(is_kept) else { return true };
        if seen.insert((holder, member)) {
            copies.extend(uses(holder).map(|id| (id, member)));
        }
    }
    false
}
