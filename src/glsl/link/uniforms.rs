//! Uniforms and buffers that several stages declare: they must agree, and then are made identical.

use super::*;
use rustc_hash::FxHashMap;

/// The higher of two precisions, where `None` is the highest.
fn higher(a: Option<Precision>, b: Option<Precision>) -> Option<Precision> {
    Some(a?.max(b?))
}

/// A block must have one packing in all stages, which can't be seen once they are settled.
fn compare_packing(program: &Program, report: &mut Report) {
    let mut known = FxHashMap::default();
    for shader in &program.shaders {
        for variable in shader.globals.iter().map(|id| &shader[*id]) {
            let Some(packing) = variable.qualifiers.layout.choice(KeyKind::Packing) else { continue };
            let name = link_name(variable, &program.types);
            let (first, stage) = *known.entry((name, variable.storage)).or_insert((packing, shader.stage));
            if first != packing && ![first, packing].contains(&Key::Std430) {
                let message =
                    format!("`{}` is `{}` in the {stage} shader", &program.names[name], first.text());
                report.sloppy(DiagnosticKind::Link, variable.span, message);
            }
        }
    }
}

/// Makes `shared` and `packed` blocks `std140`, which is one valid choice for them, unless the driver is
/// to choose. It can't for a block whose offsets the author or a polyfill relies on.
pub fn settle_packing(program: &mut Program, options: &Options, report: &mut Report) {
    compare_packing(program, report);
    let types = &program.types;
    let is_placed = |member: &Member| {
        [Key::Offset, Key::Align].iter().any(|key| member.qualifiers.layout.has(*key))
            || types.holds(member.ty, &|ty| ty.scalar() == Some(Scalar::F16))
    };
    for shader in &mut program.shaders {
        for id in shader.globals_where(|it| {
            it.qualifiers.layout.has(Key::Shared) || it.qualifiers.layout.has(Key::Packed)
        }) {
            if !options.driver_packing || types.members(types.base(shader[id].ty)).iter().any(is_placed) {
                let is_tight = options.tight_storage && shader[id].storage == Storage::Buffer;
                shader[id].qualifiers.layout.set(if is_tight { Key::Std430 } else { Key::Std140 }, 0);
            }
        }
    }
}

pub fn link(program: &mut Program, report: &mut Report) {
    let mut known: FxHashMap<(Name, Storage, bool), Vec<Global>> = FxHashMap::default();
    let mut pairs = Pairs::default();
    for shader in 0..program.shaders.len() {
        let is_shared =
            |v: &Variable| matches!(v.storage, Storage::Uniform | Storage::Buffer) && v.builtin().is_none();
        for id in program.shaders[shader].globals_where(is_shared) {
            let later = Global { shader, id };
            let variable = &program[later];
            let key = (
                link_name(variable, &program.types),
                variable.storage,
                program.types.block(variable.ty).is_some(),
            );
            let declarations = known.entry(key).or_default();
            for earlier in declarations.iter() {
                merge(program, *earlier, later, &mut pairs, report);
            }
            declarations.push(later);
        }
    }
}

fn merge(program: &mut Program, earlier: Global, later: Global, pairs: &mut Pairs, report: &mut Report) {
    match_sizes(program, earlier, later);
    let is_same = same_type(program[earlier].ty, program[later].ty, &program.types, pairs);
    let structs = std::mem::take(&mut pairs.new);
    if !is_same {
        return type_mismatch(program, earlier, later, report);
    }
    let (span, stage) = (program[later].span, program.shaders[earlier.shader].stage);
    let name = link_name(&program[later], &program.types);
    let differs = |program: &Program, what: &str| {
        format!("`{}` has another {what} in the {stage} shader", &program.names[name])
    };

    let (a, b) = (program[earlier].qualifiers.clone(), program[later].qualifiers.clone());
    let mut precisions_differ = a.precision != b.precision;
    let mut layouts_differ =
        a.layout.iter().any(|own| b.layout.iter().any(|other| own.0.excludes(other.0) && own != other));
    for (first, second) in structs {
        for position in 0..program.types[first].members.len() {
            let [a, b] = [first, second].map(|id| program.types[id].members[position].qualifiers.clone());
            precisions_differ |= a.precision != b.precision;
            layouts_differ |= a.layout != b.layout;
            for id in [first, second] {
                program.types[id].members[position].qualifiers.precision = higher(a.precision, b.precision);
            }
        }
    }
    if layouts_differ {
        error(report, span, differs(program, "layout"));
    }
    if precisions_differ && program.types.block(program[later].ty).is_none() {
        report.sloppy(
            DiagnosticKind::Link,
            span,
            differs(program, "precision") + "; the higher one is taken",
        );
    }
    if (program[earlier].origin == Origin::AnonymousBlock)
        != (program[later].origin == Origin::AnonymousBlock)
    {
        error(report, span, differs(program, "kind of instance name"));
    }

    let values = [earlier, later]
        .map(|global| program[global].init.and_then(|init| program.builder(global.shader).fold(init)));
    if matches!(&values, [Some(a), Some(b)] if **a != **b) {
        error(report, span, differs(program, "initialiser"));
    }
    let value = values.into_iter().flatten().next();
    for global in [earlier, later] {
        let qualifiers = &mut program[global].qualifiers;
        qualifiers.precision = higher(a.precision, b.precision);
        qualifiers.layout.overlay(&a.layout);
        qualifiers.layout.overlay(&b.layout);
        if let (None, Some(value)) = (program[global].init, &value) {
            let ty = program[global].ty;
            program[global].init = Some(program.builder(global.shader).constant(ty, value));
        }
    }
}
