//! Translation, against glslang, SPIRV-Cross and naga.

use crate::child::{self, Side};
use crate::corpus::{self, Shader};
use crate::measure::{Clock, Goal, Pair, pair, quantile, report};
use crate::peer::{Modernised, plain_naga, spirv_cross};
use anyhow::{Result, ensure};
use glfit::{Caps, Options, Source, Stage, entry_points, translate};
use std::path::Path;

const PEER: &str = "glslang + SPIRV-Cross";

pub fn target(name: &str) -> Caps {
    Caps::named(name.parse().expect("it is a target's name"))
}

/// The times of every input in each round. Each side goes through all the inputs in turn, as an app would.
pub fn sweep<T, A, B>(
    rounds: usize,
    inputs: &[T],
    ours: impl Fn(&T) -> A,
    theirs: impl Fn(&T) -> B,
) -> Vec<[Vec<f64>; 2]> {
    let round = |_| {
        let ours = inputs.iter().map(|input| Clock::Process.time(|| ours(input))).collect();
        [ours, inputs.iter().map(|input| Clock::Process.time(|| theirs(input))).collect()]
    };
    (0..rounds).map(round).collect()
}

pub fn quantiles(rounds: &[[Vec<f64>; 2]], fraction: f64) -> Vec<Pair> {
    rounds
        .iter()
        .map(|round| round.each_ref().map(|times| quantile(times.iter().copied(), fraction)))
        .collect()
}

fn totals(rounds: &[[Vec<f64>; 2]]) -> Vec<Pair> {
    rounds.iter().map(|round| round.each_ref().map(|times| times.iter().sum())).collect()
}

/// The shaders that the peer can take. glfit must take them all.
fn common_shaders(caps: &Caps) -> Result<Vec<(Modernised, Shader)>> {
    let mut shaders: Vec<_> =
        corpus::glsl()?.into_iter().map(|shader| (Modernised::new(&shader), shader)).collect();
    for (_, shader) in &shaders {
        translate(&[shader.source()], caps, &Options::default())?;
    }
    shaders.retain(|(modernised, _)| modernised.translate(caps));
    ensure!(!shaders.is_empty(), "{PEER} takes no shader");
    Ok(shaders)
}

pub fn glsl() -> Result<()> {
    for name in ["gl3.3", "gles3.0"] {
        let (caps, options) = (target(name), Options::default());
        let shaders = common_shaders(&caps)?;
        let ours = |(_, shader): &(_, Shader)| translate(&[shader.source()], &caps, &options);
        let rounds = sweep(9, &shaders, ours, |(modernised, _)| modernised.translate(&caps));
        for (which, fraction) in [("median", 0.5), ("95th percentile", 0.95)] {
            let measure = format!("GLSL to `{name}`, warm, {which} of {} shaders", shaders.len());
            report(&measure, PEER, &quantiles(&rounds, fraction), Goal::Faster(10.0));
        }
    }
    Ok(())
}

pub fn first() -> Result<()> {
    let shaders = common_shaders(&target("gl3.3"))?;
    let round = |(round, (_, shader)): (usize, &(_, Shader))| {
        let time = |side| child::numbers::<1>(child::command("first").arg(side).arg(&shader.path))[0];
        pair(round, || time("ours"), || time("theirs"))
    };
    let rounds: Vec<_> = shaders.iter().step_by(11).enumerate().map(round).collect();
    report("The first shader in a new process", PEER, &rounds, Goal::Faster(50.0));
    Ok(())
}

pub fn time_first(side: Side, path: &Path) -> Result<f64> {
    let (shader, caps) = (Shader::read(path)?, target("gl3.3"));
    Ok(match side {
        Side::Ours => {
            Clock::Process.time(|| translate(&[shader.source()], &caps, &Options::default()).unwrap())
        }
        Side::Theirs => {
            let modernised = Modernised::new(&shader);
            Clock::Process.time(|| assert!(modernised.translate(&caps)))
        }
    })
}

pub fn wgsl() -> Result<()> {
    let caps = target("gles3.0");
    let mut modules = Vec::new();
    for path in corpus::paths("real-wgsl/*.wgsl")? {
        let text = std::fs::read_to_string(&path)?;
        let all = entry_points(&Source::wgsl(&*text))?;
        let first_of = |stage| all.iter().find(|entry| entry.0 == stage).cloned();
        let entry_points = [Stage::Vertex, Stage::Fragment].into_iter().filter_map(first_of).collect();
        let options = Options::default().with(|it| it.entry_points = entry_points);
        if plain_naga(&text, &options.entry_points).is_some() {
            translate(&[Source::wgsl(&*text).named(path.to_string_lossy())], &caps, &options)?;
            modules.push((text, options));
        }
    }
    let ours = |(text, options): &(String, Options)| translate(&[Source::wgsl(&**text)], &caps, options);
    let rounds = sweep(41, &modules, ours, |(text, options)| plain_naga(text, &options.entry_points));
    let measure = format!("WGSL to `gles3.0`, all of {} modules", modules.len());
    report(&measure, "plain naga", &totals(&rounds), Goal::AtMost(1.3));
    Ok(())
}

pub fn spirv() -> Result<()> {
    let compile = |shader: &Shader| Modernised::new(shader).compile();
    let compiled: Vec<_> = corpus::glsl()?.iter().filter_map(compile).collect();
    for name in ["gl3.3", "gles3.0"] {
        let (caps, options) = (target(name), Options::default());
        let ours = |words: &&Vec<u32>| {
            translate(&[Source::spirv(bytemuck::cast_slice::<_, u8>(words))], &caps, &options)
        };
        let modules: Vec<_> = compiled.iter().filter(|words| spirv_cross(words, &caps)).collect();
        ensure!(!modules.is_empty(), "SPIRV-Cross takes no module");
        modules.iter().try_for_each(|words| ours(words).map(drop))?;
        let rounds = sweep(9, &modules, ours, |words| spirv_cross(words, &caps));
        for (which, figures) in [("median", quantiles(&rounds, 0.5)), ("all", totals(&rounds))] {
            let measure = format!("SPIR-V to `{name}`, {which} of {} modules", modules.len());
            report(&measure, "SPIRV-Cross", &figures, Goal::Faster(3.0));
        }
    }
    Ok(())
}
