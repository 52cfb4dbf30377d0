//! An app's start: the probe, a cold link, and the program cache.

use crate::child;
use crate::corpus::{self, ProgramText};
use crate::measure::{Clock, Goal, Pair, pair, report};
use crate::scene::{Layout, Scene, plain_program};
use anyhow::{Context, Result, ensure};
use glfit::{Batch, Cache, Options, Shim, Source};
use glow::HasContext;
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::ContextAttributesBuilder;
use glutin::prelude::*;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use tempfile::tempdir;

/// Turns off the shader caches of Mesa and of NVIDIA's driver.
pub const NO_DRIVER_CACHE: [(&str, &str); 2] =
    [("MESA_SHADER_CACHE_DISABLE", "true"), ("__GL_SHADER_DISK_CACHE", "0")];

/// How a shim gets its `glow::Context`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Functions {
    Loaded,
    Shared,
}

pub fn probe() -> Result<()> {
    for (functions, measure) in [
        ("loaded", "`Shim::new`, with the probe, loading all of glow"),
        ("shared", "`Shim::sharing`, with the probe, given the app's glow"),
    ] {
        let rounds: Vec<Pair> =
            (0..21).map(|_| child::numbers(child::command("probe").arg(functions))).collect();
        report(measure, "creating the context", &rounds, Goal::AtMost(0.02));
    }
    Ok(())
}

/// glfit's own headless contexts come probed, which would leave `Shim::new` warm.
fn plain_context() -> Result<(Display, PossiblyCurrentContext)> {
    let device = Device::query_devices()?.next().context("EGL lists no device")?;
    let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
    // SAFETY: there is no native display, window or context to share.
    unsafe {
        let display = Display::with_device(&device, None)?;
        let config = display.find_configs(template)?.next().context("EGL has no configuration")?;
        let context = display.create_context(&config, &ContextAttributesBuilder::new().build(None))?;
        Ok((display, context.make_current_surfaceless()?))
    }
}

pub fn time_probe(functions: Functions) -> Result<Pair> {
    let (mut opened, mut shim) = (None, None);
    let theirs = Clock::Process.time(|| opened = Some(plain_context()));
    let (display, _context) = opened.expect("the closure has run")?;
    let loader = |name: &CStr| display.get_proc_address(name);
    // SAFETY: the context is current, and this is its loader.
    let ours = unsafe {
        let apps = matches!(functions, Functions::Shared)
            .then(|| glow::Context::from_loader_function_cstr(loader).into());
        Clock::Process
            .time(|| shim = Some(apps.map_or_else(|| Shim::new(loader), |gl| Shim::sharing(gl, loader))))
    };
    shim.transpose()?;
    Ok([ours, theirs])
}

fn texts(program: &ProgramText) -> [&str; 2] {
    program.each_ref().map(String::as_str)
}

pub fn cold() -> Result<()> {
    print!("{}", child::output(child::command("link").envs(NO_DRIVER_CACHE))?);
    Ok(())
}

pub fn cold_here() -> Result<()> {
    let (scene, programs) = (Scene::open(&[])?, corpus::programs()?);
    // SAFETY: the context is current.
    let delete = |program| unsafe { scene.gl().delete_program(program) };
    let round = |round: usize| {
        let times = programs.iter().enumerate().map(|(position, program)| {
            let ours = || Clock::Process.time(|| delete(scene.program(texts(program)).unwrap().raw()));
            pair(round + position, ours, || {
                Clock::Process.time(|| delete(plain_program(scene.gl(), texts(program))))
            })
        });
        times.fold([0.0; 2], |sum, times| [sum[0] + times[0], sum[1] + times[1]])
    };
    let rounds: Vec<Pair> = (0..6).map(round).skip(1).collect();
    let measure = format!("Cold link of {} programs through the shim", programs.len());
    report(&measure, "the driver alone, its cache off", &rounds, Goal::AtMost(1.05));
    Ok(())
}

pub fn start() -> Result<()> {
    let run = |cache: Option<&Path>, drivers: &Path| -> Pair {
        let folders = ["MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"].map(|name| (name, drivers));
        child::numbers(child::command("start").args(cache).envs(folders).env_remove(NO_DRIVER_CACHE[0].0))
    };
    let (cache, drivers) = (tempdir()?, tempdir()?);
    let first = run(Some(cache.path()), drivers.path());
    let emptied = run(Some(cache.path()), tempdir()?.path());
    let [linked, drawn] = [0, 1];
    let (mut against_cold, mut against_warm, mut cold) = (Vec::new(), Vec::new(), [0.0; 2]);
    for _ in 0..3 {
        let plain = tempdir()?;
        cold = run(None, plain.path());
        let cached = run(Some(cache.path()), drivers.path());
        against_cold.push([cached[drawn], cold[drawn]]);
        against_warm.push([cached[drawn], run(None, plain.path())[drawn]]);
    }
    let measure = format!("{} programs from the cache, to first draw", corpus::PROGRAMS);
    let against = "no glfit, the driver's cache empty";
    report(&measure, against, &against_cold, Goal::Faster(5.0));
    report("… against a second start", "no glfit, the driver's cache full", &against_warm, Goal::None);
    // A start with no machine code in the driver's cache is slow, so these are measured once.
    for (measure, ours, until) in [
        ("… with the driver's cache emptied", emptied, drawn),
        ("… the same, only until linked", emptied, linked),
        ("… the start that fills the cache", first, drawn),
    ] {
        report(measure, against, &[[ours[until], cold[until]]], Goal::None);
    }
    Ok(())
}

/// The time until all programs are linked, and until each has drawn. Without a cache there is no glfit.
pub fn time_start(cache: Option<PathBuf>) -> Result<Pair> {
    let (scene, texts_of_all, mut programs) = (Scene::open(&[])?, corpus::programs()?, Vec::new());
    let (gl, cache) = (scene.gl(), cache.map(Cache::new));
    scene.triangles(1, Layout::Apart);
    let linking = scene.time(Clock::Wall, || {
        let Some(cache) = &cache else {
            return programs.extend(texts_of_all.iter().map(|program| plain_program(gl, texts(program))));
        };
        let mut batch = Batch::default().cache(cache);
        for [vertex, fragment] in texts_of_all {
            batch.push([Source::vertex(vertex), Source::fragment(fragment)], Options::default());
        }
        let linked = batch.start(&scene.shim).finish(&scene.shim);
        programs.extend(linked.into_iter().map(|program| program.unwrap().raw()));
    });
    // SAFETY: the context is current, and the array has three vertices.
    let draw = |program: &glow::Program| unsafe {
        gl.use_program(Some(*program));
        gl.draw_arrays(glow::TRIANGLES, 0, 3);
    };
    let drawing = scene.time(Clock::Wall, || programs.iter().for_each(draw));
    ensure!(
        cache.is_none_or(|cache| cache.counts().compiled == 0),
        "the driver gave no binary, or refused one"
    );
    Ok([linking, linking + drawing])
}
