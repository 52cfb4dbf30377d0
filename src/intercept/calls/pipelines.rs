//! The calls on program pipelines. [`pipelines`] draws with those that glfit keeps.

use super::Forward;
use crate::Stage;
use crate::intercept::context::pipelines::Pipeline;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{TextOut, answer, length_of, slice, slice_mut};
use crate::intercept::entry::watch::{ES_31, PROGRAM_IN_USE};
use crate::intercept::program::in_use::for_driver;
use crate::intercept::program::pipelines::{self, is_separable, stages_of, with_pipeline};
use crate::intercept::program::{interface, lifetime};

handlers! {
    (cx, next, forward)

    [glGenProgramPipelines glCreateProgramPipelines] (count, names), true => match cx.advertised.is_es_31 {
        true if count < 0 => cx.raise(Invalid::Value),
        true => slice_mut(names, count).fill_with(|| reserve(cx)),
        false => {
            cx.in_use.has_pipelines.set(true);
            forward()
        }
    };
    [glDeleteProgramPipelines] (count, names), PROGRAM_IN_USE => {
        either(cx, || if count < 0 { Err(Invalid::Value) } else { Ok(()) }, forward);
        slice(names, count).iter().for_each(|name| delete(cx, *name));
        lifetime::finish_deletes(cx)
    };
    [glIsProgramPipeline] (name,), ES_31 => match cx.advertised.is_es_31 {
        true => cx.pipelines.borrow().all.get(&name).is_some_and(|it| it.exists).into(),
        false => forward(),
    };
    [glBindProgramPipeline] (name,), PROGRAM_IN_USE => either(cx, || bind(cx, name), forward);
    [glActiveShaderProgram] (pipeline, program), PROGRAM_IN_USE => {
        either(cx, || activate(cx, pipeline, program), &|| next((pipeline, for_driver(cx, program))));
        lifetime::finish_deletes(cx)
    };
    [glUseProgramStages] (pipeline, stages, program), PROGRAM_IN_USE => {
        let drivers = || use_drivers_stages(cx, pipeline, stages, program, &|stages, program| next((pipeline, stages, program)));
        either(cx, || use_stages(cx, pipeline, stages, program), &drivers);
        lifetime::finish_deletes(cx)
    };
    [glUseShaderProgramEXT glActiveProgramEXT] _, PROGRAM_IN_USE => { forward(); cx.in_use.forget() };

    [glValidateProgramPipeline] (name,), ES_31 => either(cx, || pipelines::validate(cx, name), forward);
    [glGetProgramPipelineiv] (pipeline, name, value), PROGRAM_IN_USE => match cx.advertised.is_es_31 {
        true => answer(value, parameter(cx, pipeline, name).inspect_err(|error| cx.raise(*error)).ok(), || ()),
        false if name == glow::COMPUTE_SHADER => answer(value, pipelines::kernel_in(cx, pipeline).map(|it| it as i32), forward),
        false => forward(),
    };
    [glGetProgramPipelineInfoLog] (name, room, len, text), ES_31 => match cx.advertised.is_es_31 {
        true => TextOut::new(room, len, text).answer(with_pipeline(cx, name, log).ok(), || cx.raise(Invalid::Value)),
        false => forward(),
    };
}

/// Makes a call of glfit's `own` where it keeps the pipelines, and otherwise the driver's.
fn either(cx: &Context, own: impl FnOnce() -> Result<(), Invalid>, forward: Forward) {
    match cx.advertised.is_es_31 {
        true => own().unwrap_or_else(|error| cx.raise(error)),
        false => {
            forward();
            cx.in_use.forget();
        }
    }
}

fn reserve(cx: &Context) -> u32 {
    cx.hold_state();
    let pipelines = &mut *cx.pipelines.borrow_mut();
    pipelines.last_name += 1;
    pipelines.all.insert(pipelines.last_name, Pipeline::new(&cx.group.programs));
    pipelines.last_name
}

fn delete(cx: &Context, name: u32) {
    let pipelines = &mut *cx.pipelines.borrow_mut();
    pipelines.all.remove(&name);
    if pipelines.bound == name {
        pipelines.bound = 0;
    }
}

fn bind(cx: &Context, name: u32) -> Result<(), Invalid> {
    if name != 0 {
        with_pipeline(cx, name, |_| ())?;
    }
    cx.pipelines.borrow_mut().bound = name;
    Ok(())
}

fn activate(cx: &Context, pipeline: u32, program: u32) -> Result<(), Invalid> {
    if program != 0 {
        stages_of(cx, program)?;
    }
    with_pipeline(cx, pipeline, |it| it.active.set(program))
}

/// `glUseProgramStages`, with the errors of OpenGL ES 3.1, section 7.4.
fn use_stages(cx: &Context, pipeline: u32, bits: u32, program: u32) -> Result<(), Invalid> {
    let known = glow::VERTEX_SHADER_BIT
        | glow::FRAGMENT_SHADER_BIT
        | glow::COMPUTE_SHADER_BIT
        | if cx.supplies_geometry() { glow::GEOMETRY_SHADER_BIT } else { 0 };
    if bits != glow::ALL_SHADER_BITS && bits & !known != 0 {
        return Err(Invalid::Value);
    }
    let stages = if program == 0 { Vec::new() } else { stages_of(cx, program)? };
    if program != 0 && !is_separable(cx, program) {
        return Err(Invalid::Operation);
    }
    with_pipeline(cx, pipeline, |it| {
        let places = [
            (glow::VERTEX_SHADER_BIT, Stage::Vertex, &it.vertex),
            (glow::FRAGMENT_SHADER_BIT, Stage::Fragment, &it.fragment),
            (glow::COMPUTE_SHADER_BIT, Stage::Compute, &it.compute),
        ];
        for (_, stage, place) in places.into_iter().filter(|place| bits & place.0 != 0) {
            place.set(if stages.contains(&stage) { program } else { 0 });
        }
    })
}

/// The same, where the driver has pipelines. It would take the holder of a compute shader's uniforms for a vertex shader.
fn use_drivers_stages(cx: &Context, pipeline: u32, bits: u32, program: u32, call: &dyn Fn(u32, u32)) {
    let is_kernel = interface::translated(cx, program).is_some_and(|it| it.plan().held_stage.is_some());
    call(bits, if is_kernel { 0 } else { for_driver(cx, program) });
    if cx.runs_kernels() && bits & glow::COMPUTE_SHADER_BIT != 0 {
        _ = with_pipeline(cx, pipeline, |it| it.compute.set(if is_kernel { program } else { 0 }));
    }
}

fn log(pipeline: &mut Pipeline) -> String {
    pipeline.validation.clone().and_then(Result::err).unwrap_or_default()
}

fn parameter(cx: &Context, pipeline: u32, name: u32) -> Result<i32, Invalid> {
    let value = with_pipeline(cx, pipeline, |it| match name {
        glow::ACTIVE_PROGRAM => Some(it.active.get() as i32),
        glow::VERTEX_SHADER => Some(it.vertex.get() as i32),
        glow::FRAGMENT_SHADER => Some(it.fragment.get() as i32),
        glow::COMPUTE_SHADER => Some(it.compute.get() as i32),
        glow::VALIDATE_STATUS => Some(matches!(it.validation, Some(Ok(()))).into()),
        glow::INFO_LOG_LENGTH => Some(length_of(&log(it))),
        _ => None,
    });
    value?.ok_or(Invalid::Enum)
}
