//! Matches each stage's inputs with the outputs before them.
//!
//! Afterwards both ends of a varying have one name and the same qualifiers, and no location, so
//! that they match under the rules of every version. Inputs that nothing reads are gone, and
//! outputs that nothing reads or captures are ordinary globals.

use super::*;
use rustc_hash::FxHashMap;

/// The qualifiers that the reading stage decides.
const SAMPLING: Flags = Flags::INTERPOLATION.union(Flags::CENTROID).union(Flags::SAMPLE);

fn varyings(program: &Program, shader: usize, storage: Storage) -> Vec<Global> {
    let ids = program.shaders[shader]
        .globals_where(|variable| variable.storage == storage && variable.builtin().is_none());
    ids.into_iter().map(|id| Global { shader, id }).collect()
}

/// Whether a varying shares its location with others, which only locations can express.
fn is_packed(variable: &Variable, types: &Types) -> bool {
    let members = types.members(types.base(variable.ty));
    variable.qualifiers.layout.has(Key::Component)
        || members.iter().any(|member| member.qualifiers.layout.has(Key::Component))
}

/// Whether each input with a location is just what one output is, so that the packing needn't be kept.
fn are_packed_alike(program: &Program, outputs: &[Global], inputs: &[Global]) -> bool {
    let is_other_end = |output: Global, input: Global| {
        place(&program[output]) == place(&program[input])
            && vertex_type(program, output) == vertex_type(program, input)
    };
    outputs.iter().chain(inputs).all(|it| program.types.block(program[*it].ty).is_none())
        && (inputs.iter().filter(|it| place(&program[**it]).is_some()))
            .all(|input| outputs.iter().any(|output| is_other_end(*output, *input)))
}

/// A varying's location and first component, and whether it belongs to a patch.
fn place(variable: &Variable) -> Option<(u32, u32, bool)> {
    let Qualifiers { layout, flags, .. } = &variable.qualifiers;
    Some((layout.get(Key::Location)?, layout.get(Key::Component).unwrap_or(0), flags.contains(Flags::PATCH)))
}

pub fn link(program: &mut Program, consumer: usize, options: &Options, report: &mut Report) {
    let producer = consumer - 1;
    let (outputs, inputs) =
        (varyings(program, producer, Storage::Out), varyings(program, consumer, Storage::In));
    let has_packed = outputs.iter().chain(&inputs).any(|global| is_packed(&program[*global], &program.types));
    if has_packed && !are_packed_alike(program, &outputs, &inputs) {
        return;
    }
    // A block stands at its first member's location. The others follow from matching the members.
    for &global in outputs.iter().chain(&inputs) {
        let Some(block) = program.types.block(program[global].ty) else { continue };
        let locations: Vec<_> = program.types[block]
            .members
            .iter_mut()
            .map(|member| member.qualifiers.layout.take(Key::Location))
            .collect();
        locations[0].inspect(|first| program[global].qualifiers.layout.set(Key::Location, *first));
    }
    let by_name: FxHashMap<_, _> =
        outputs.iter().map(|output| (link_name(&program[*output], &program.types), *output)).collect();
    let mut by_place = FxHashMap::default();
    for output in &outputs {
        if place(&program[*output]).is_some_and(|place| by_place.insert(place, *output).is_some()) {
            error(report, program[*output].span, "another output has this location");
        }
    }
    let is_named = program.shaders[consumer].named_variables();
    let mut is_read = vec![false; program.shaders[producer].variable_ids().len()];
    // Until GLSL 1.30, what is read must be written.
    let writer = &program.shaders[producer];
    let written = (!writer.dialect.at_least(130, 100)).then(|| writer.usage());
    let mut pairs = Vec::new();
    for &input in &inputs {
        let (name, own_place) = (link_name(&program[input], &program.types), place(&program[input]));
        let named =
            by_name.get(&name).filter(|output| own_place.is_none() || place(&program[**output]).is_none());
        match own_place.and_then(|place| by_place.get(&place)).or(named) {
            Some(&output) => pairs.push((output, input)),
            None if is_named[input.id.index()] => {
                let message = format!(
                    "the {} shader has no output for `{}`",
                    program.shaders[producer].stage, &program.names[name]
                );
                error(report, program[input].span, message);
            }
            None => {}
        }
    }
    for (output, input) in pairs {
        if check(program, output, input, report) && is_named[input.id.index()] {
            is_read[output.id.index()] = true;
            if written.as_ref().is_some_and(|usage| !usage.is_written(output.id)) {
                let message = format!("`{}` is read but never written", &program.names[program[input].name]);
                report.sloppy(DiagnosticKind::Link, program[input].span, message);
            }
            join(program, output, input);
        }
    }
    let reader = &mut program.shaders[consumer];
    reader.retain_globals(|id, variable| {
        variable.storage != Storage::In || is_named.get(id.index()) == Some(&true)
    });

    let is_last = program.shaders[consumer].stage == Stage::Fragment;
    for output in outputs {
        program[output].qualifiers.layout.retain(|key| !matches!(key, Key::Location | Key::Component));
        let variable = &program[output];
        let name = &program.names[link_name(variable, &program.types)];
        let is_named = |captured: &String| captured.split(['.', '[']).next() == Some(name);
        let members = program.types.members(program.types.base(variable.ty));
        let is_captured = (is_last && options.feedback_varyings.iter().any(is_named))
            || (is_last
                && variable.origin == Origin::AnonymousBlock
                && !options.feedback_varyings.is_empty())
            || members
                .iter()
                .map(|member| &member.qualifiers)
                .chain([&variable.qualifiers])
                .any(|q| q.layout.has(Key::XfbOffset));
        // The invocations of a tessellation control shader read each other's outputs.
        if !is_read[output.id.index()]
            && !is_captured
            && program.shaders[producer].stage != Stage::TessControl
        {
            program.builder(producer).make_private(output.id);
        }
    }
}

/// The type that a varying has for one vertex.
fn vertex_type(program: &Program, global: Global) -> Type {
    program[global].vertex_type(program.shaders[global.shader].stage, &program.types)
}

fn check(program: &mut Program, output: Global, input: Global, report: &mut Report) -> bool {
    if [output, input].iter().all(|global| vertex_type(program, *global) == program[*global].ty) {
        match_sizes(program, output, input);
    }
    // Blocks that were matched by location needn't have one name.
    if let (Some(from), Some(to)) =
        (program.types.block(program[output].ty), program.types.block(program[input].ty))
    {
        program.types[to].name = program.types[from].name;
    }
    let (from, to) = (program[output].qualifiers.flags, program[input].qualifiers.flags);
    if !same_type(
        vertex_type(program, output),
        vertex_type(program, input),
        &program.types,
        &mut Pairs {
            ignores_names: program.shaders[input.shader].dialect.at_least(110, 310),
            ..Pairs::default()
        },
    ) || (from ^ to).contains(Flags::PATCH)
    {
        type_mismatch(program, output, input, report);
        return false;
    }
    let dialect = program.shaders[input.shader].dialect;
    let mut must_match = Flags::empty();
    must_match.set(Flags::FLAT | Flags::NOPERSPECTIVE, !dialect.at_least(440, u16::MAX));
    must_match
        .set(Flags::INVARIANT, !dialect.at_least(420, 300) && !program.shaders[output.shader].invariant_all);
    must_match.set(Flags::CENTROID | Flags::SAMPLE, !dialect.at_least(130, 100));
    for keyword in ((from ^ to) & must_match).keywords() {
        let message =
            format!("`{}` is `{keyword}` in only one of the two stages", &program.names[program[input].name]);
        report.sloppy(DiagnosticKind::Link, program[input].span, message);
    }
    true
}

fn join(program: &mut Program, output: Global, input: Global) {
    let share =
        |from: &mut Flags, to: Flags| *from = (*from - SAMPLING) | (to & (SAMPLING | Flags::INVARIANT));
    let flags = program[input].qualifiers.flags;
    share(&mut program[output].qualifiers.flags, flags);
    let invariance = program[output].qualifiers.flags & Flags::INVARIANT;
    program[input].qualifiers.flags |= invariance;
    program[input].qualifiers.layout.retain(|key| !matches!(key, Key::Location | Key::Component));
    if let (Some(from), Some(to)) =
        (program.types.block(program[output].ty), program.types.block(program[input].ty))
    {
        for position in 0..program.types[from].members.len() {
            let flags = program.types[to].members[position].qualifiers.flags;
            share(&mut program.types[from].members[position].qualifiers.flags, flags);
            let invariance = program.types[from].members[position].qualifiers.flags & Flags::INVARIANT;
            program.types[to].members[position].qualifiers.flags |= invariance;
        }
    } else if program[output].name != program[input].name {
        // The output keeps its name where it can, since transform feedback knows it by that.
        let (reader, name) = (&program.shaders[input.shader], program[output].name);
        let is_taken =
            reader.globals.iter().any(|id| reader[*id].global_names(&program.types).any(|own| own == name))
                || program.types.struct_ids().any(|id| program.types[id].name == name);
        let name =
            if is_taken { program.names.fresh(&format!("glfit_{}", &program.names[name])) } else { name };
        program.renamed_outputs.extend(is_taken.then_some((program[output].name, name)));
        (program[output].name, program[input].name) = (name, name);
    }
}
