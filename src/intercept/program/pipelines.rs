//! Program pipelines, where the driver has none or can't run their compute shader.
//!
//! Without pipelines, each separable stage is a program that only holds its uniforms. A draw links the pipeline's two
//! stages as one program, gives that their uniforms, and has it in use for as long as the draw takes.

use super::{in_use, lifetime, link};
use crate::intercept::context::pipelines::{Pair, Pipeline};
use crate::intercept::context::records::Linked;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::options::Pairing;
use crate::runtime::Pending;
use crate::runtime::gl::restore::Restore;
use crate::runtime::program::mirror::Mirror;
use crate::translate::{Inputs, with_stack};
use crate::{Options, Program, Stage, translate};
use std::sync::Arc;

/// Runs `work` on the record of the pipeline `name`, which then exists. Where glfit gives out the names, any other is an
/// error.
pub fn with_pipeline<R>(
    cx: &Context,
    name: u32,
    work: impl FnOnce(&mut Pipeline) -> R,
) -> Result<R, Invalid> {
    let all = &mut cx.pipelines.borrow_mut().all;
    if !cx.advertised.is_es_31 {
        all.entry(name).or_insert_with(|| Pipeline::new(&cx.group.programs));
    }
    let pipeline = all.get_mut(&name).ok_or(Invalid::Operation)?;
    pipeline.exists = true;
    Ok(work(pipeline))
}

/// The stages of `program`, unless it isn't linked.
pub fn stages_of(cx: &Context, program: u32) -> Result<Vec<Stage>, Invalid> {
    if raw::glIsProgram(program) == 0 {
        return Err(if raw::glIsShader(program) != 0 { Invalid::Operation } else { Invalid::Value });
    } else if raw::program_parameter(in_use::for_driver(cx, program), glow::LINK_STATUS) == 0 {
        return Err(Invalid::Operation);
    }
    Ok(in_use::linked(cx, program).program(cx).stages.clone())
}

pub fn is_separable(cx: &Context, program: u32) -> bool {
    cx.group.programs.records().programs.get(&program).is_some_and(|it| it.bindings.is_separable)
}

/// The compute shader of one of the driver's pipelines, if the driver can't run that.
pub fn kernel_in(cx: &Context, pipeline: u32) -> Option<u32> {
    cx.pipelines.borrow().all.get(&pipeline).map(|it| it.compute.get()).filter(|program| *program != 0)
}

/// The bound pipeline, if glfit keeps it and no program is in use.
fn in_effect<R>(cx: &Context, read: impl FnOnce(&Pipeline) -> R) -> Option<R> {
    let bound = cx.pipelines.borrow().bound;
    let applies = bound != 0 && in_use::in_use(cx).programs[0].0.name == 0;
    cx.pipelines.borrow().all.get(&bound).filter(|_| applies).map(read)
}

/// The program that `glUniform*` sets, if that is the active one of such a pipeline.
pub fn active_program(cx: &Context) -> Option<u32> {
    in_effect(cx, |pipeline| pipeline.active.get()).filter(|program| *program != 0)
}

/// Puts `program` in use until the result is dropped, whatever transform feedback is doing.
pub fn use_briefly(cx: &Context, program: u32) -> impl Sized {
    use glow::HasContext;
    let (gl, apps) = (cx.shim.gl(), in_use::in_use(cx).programs[0].0.name);
    // The app may have deleted its program, which must outlast this.
    let kept = (apps != 0).then(|| Pipeline::new(&cx.group.programs)).inspect(|it| it.active.set(apps));
    let captures = cx.store().has_begun_feedback.get()
        && crate::runtime::state::is_feedback_running(cx.driver(), &crate::runtime::Queried);
    // SAFETY: the context is current, and OpenGL ES 3.0 has the calls.
    unsafe {
        captures.then(|| gl.pause_transform_feedback());
        in_use::use_program(cx, program, raw::glUseProgram);
        Restore(move || {
            let _kept = &kept;
            in_use::use_program(cx, apps, raw::glUseProgram);
            captures.then(|| gl.resume_transform_feedback());
        })
    }
}

/// What a draw or a dispatch needs of a pipeline.
#[derive(Clone, Copy)]
pub enum Work {
    Draw,
    Dispatch,
}

/// Puts the program in use that does `work` for a pipeline that glfit keeps, if one is in effect, until the result is
/// dropped. The error says why the pipeline can't do it.
pub fn enter(cx: &Context, work: Work) -> Result<Option<impl Sized>, String> {
    let Some(stages @ [vertex, fragment, compute]) = in_effect(cx, names_in) else { return Ok(None) };
    check(cx, stages)?;
    match work {
        Work::Dispatch if compute == 0 => Err("the program pipeline has no compute shader".into()),
        Work::Dispatch => Ok(Some(use_briefly(cx, compute))),
        Work::Draw if vertex == 0 => Ok(None),
        Work::Draw if vertex == fragment => Ok(Some(use_briefly(cx, vertex))),
        Work::Draw => with_pair(cx, [vertex, fragment], |paired, mirrors, originals| {
            let in_use = use_briefly(cx, paired.raw().0.get());
            for (mirror, original) in mirrors.iter_mut().zip(originals) {
                // SAFETY: the copy is in use.
                unsafe { mirror.copy(cx.driver(), original, paired) };
            }
            Some(in_use)
        }),
    }
}

fn names_in(pipeline: &Pipeline) -> [u32; 3] {
    [&pipeline.vertex, &pipeline.fragment, &pipeline.compute].map(|place| place.get())
}

/// The rules of OpenGL ES 3.1, section 11.1.3.11, but for the one on the stages' interface.
fn check(cx: &Context, names @ [vertex, fragment, _]: [u32; 3]) -> Result<(), String> {
    let is_whole = |name: u32| {
        let stages = [Stage::Vertex, Stage::Fragment, Stage::Compute].into_iter().zip(names);
        name == 0
            || stages
                .into_iter()
                .all(|(stage, own)| in_use::linked(cx, name).program(cx).has_stage(stage) == (own == name))
    };
    Err(match () {
        _ if names == [0; 3] => "the program pipeline is empty",
        _ if (vertex == 0) != (fragment == 0) => {
            "the program pipeline has only one of a vertex and a fragment shader"
        }
        _ if !names.into_iter().all(is_whole) => {
            "the program pipeline has only some of the stages of a program"
        }
        _ => return Ok(()),
    }
    .into())
}

/// `glValidateProgramPipeline`.
pub fn validate(cx: &Context, name: u32) -> Result<(), Invalid> {
    let names @ [vertex, fragment, _] = with_pipeline(cx, name, |it| names_in(it))?;
    let pair = || if vertex == fragment { Ok(()) } else { with_pair(cx, [vertex, fragment], |_, _, _| ()) };
    let outcome = check(cx, names).and_then(|()| pair());
    with_pipeline(cx, name, |it| it.validation = Some(outcome))
}

/// Runs `work` with the program that has the stages of these two, which is linked if need be.
fn with_pair<R>(
    cx: &Context,
    names: [u32; 2],
    work: impl FnOnce(&Program, &mut [Mirror; 2], [&Program; 2]) -> R,
) -> Result<R, String> {
    let stages = names.map(|name| in_use::linked(cx, name));
    let (key, originals) =
        (stages.each_ref().map(|it| Arc::as_ptr(it).addr()), stages.each_ref().map(|it| it.program(cx)));
    let known = cx.pipelines.borrow_mut().pairs.remove(&key);
    // The app may have taken the name of glfit's program.
    let is_whole = |it: &Pair| {
        it.linked.iter().all(|it| cx.store().group.is_own(cx.store().id, it.0.program(cx).raw().into()))
    };
    let mut pair = known.filter(is_whole).unwrap_or_else(|| {
        sweep(cx);
        Pair { stages: stages.each_ref().map(Arc::downgrade), linked: link_pair(cx, originals) }
    });
    let outcome = match &mut pair.linked {
        Ok((paired, mirrors)) => Ok(work(paired.program(cx), mirrors, originals)),
        Err(log) => Err(log.clone()),
    };
    cx.pipelines.borrow_mut().pairs.insert(key, pair);
    outcome
}

fn link_pair(
    cx: &Context,
    originals @ [vertex, fragment]: [&Program; 2],
) -> Result<(Arc<Linked>, [Mirror; 2]), String> {
    let inputs = originals.map(|it| it.translation().inputs.as_deref());
    let [Some(first), Some(second)] = inputs else {
        return Err("glfit can't read one of the pipeline's shaders".into());
    };
    let (sources, author_name) =
        ([&first.sources[..], &second.sources].concat(), vertex.reflection().author_names());
    let options = Options {
        separable: false,
        pairing: Pairing::Paired,
        attribute_locations: vertex
            .attributes
            .iter()
            .map(|(name, location)| (author_name(name), *location))
            .collect(),
        output_locations: second.options.output_locations.clone(),
        ..first.options.clone()
    };
    let program = with_stack(|| translate(&sources, cx.caps(), &options)).and_then(|mut translation| {
        translation.inputs.get_or_insert_with(|| Inputs::new(&sources, &options, Vec::new()).into());
        Pending::start(cx.driver(), translation, &options, |_| {})?.finish(cx.driver(), &sources)
    });
    let program = program.map_err(|errors| {
        format!("the program pipeline's stages can't be linked:\n{}", super::shader::info_log(&errors.0))
    })?;
    let mirror = |(original, prefix): (&Program, &str)| {
        let author_name = original.reflection().author_names();
        Mirror::new(cx.driver(), original, &program, |name| {
            program.reflection().driver_name(&[prefix, &author_name(name)].concat()).into_owned()
        })
    };
    let mirrors = [(vertex, ""), (fragment, Pairing::FRAGMENT_PREFIX)].map(mirror);
    cx.driver().keep(program.raw());
    let name = lifetime::forget(cx, program.raw().0.get());
    link::record_outcome(cx, name, Ok(Linked::translated(program)));
    Ok((in_use::linked(cx, name), mirrors))
}

/// Deletes the pairs of programs that have gone or been linked again, each time that their number has doubled.
fn sweep(cx: &Context) {
    let mut pipelines = cx.pipelines.borrow_mut();
    if pipelines.pairs.len() <= 2 * pipelines.swept_at {
        return;
    }
    let gone = Vec::from_iter(
        pipelines.pairs.extract_if(|_, pair| pair.stages.iter().any(|it| it.strong_count() == 0)),
    );
    pipelines.swept_at = pipelines.pairs.len();
    drop(pipelines);
    for (paired, _) in gone.into_iter().filter_map(|(_, pair)| pair.linked.ok()) {
        cx.driver().delete(paired.program(cx).raw());
        lifetime::forget(cx, paired.name);
    }
}
