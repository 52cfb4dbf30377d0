//! Carries out one test on a context that is as new.
//!
//! A [`Runner`] exists only while its context is current on its thread, which every `unsafe` block in
//! these modules relies on. It deletes nothing, since the context soon goes.

mod attributes;
mod buffers;
mod checks;
mod door;
mod draw;
mod fixed_function;
mod framebuffer;
#[cfg_attr(not(webgl), path = "native.rs")]
#[cfg_attr(webgl, path = "webgl.rs")]
mod platform;
mod program;
mod readback;
mod requirements;
mod sampling;
mod state;
mod texels;
mod texture_storage;
mod textures;
mod tidy;
mod uniforms;

pub use tidy::Left;

use super::format::command::{Check, Command};
use super::format::{self, Script};
use super::protocol::{self, Comparison, Job, Outcome, Setup, Stop};
use super::read_text;
use crate::caps::{Function, Hidden};
use crate::context::Headless;
use crate::{Caps, DrawError, Feature, Polyfill};
use door::Door;
use glow::HasContext;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The result of a command.
type Done<T = ()> = Result<T, Stop>;

fn fail<T>(message: impl Into<String>) -> Done<T> {
    Err(Stop::Fail(message.into()))
}

struct Runner<'a> {
    context: &'a Headless,
    door: &'a Rc<dyn Door>,
    /// Whether the door is the wrapped loader, which tells an app neither its rungs nor why it refuses a draw.
    is_wrapped: bool,
    gl: &'a glow::Context,
    caps: &'a Caps,
    job: &'a Job,
    script: &'a Script,
    /// Told of each translation.
    translated: &'a dyn Fn(protocol::Program),
    /// The line of the command in hand.
    line: u32,
    programs: program::Programs,
    uniforms: uniforms::Uniforms,
    buffers: buffers::Buffers,
    textures: textures::Textures,
    framebuffers: framebuffer::Framebuffers,
    attributes: attributes::Attributes,
    draws: draw::Draws,
    legacy: fixed_function::FixedFunction,
    /// What the last `tolerance` said.
    tolerance: Option<[f32; 4]>,
    comparisons: Vec<Comparison>,
    /// The picture of the last of them.
    compared: Option<image::RgbaImage>,
    polyfills: BTreeSet<Polyfill>,
}

/// Runs the test of `job` on `context`, which must be current and as new, as far as `caps` allows.
pub fn run(
    context: &Rc<Headless>,
    caps: Caps,
    setup: &Setup,
    job: &Job,
    translated: &dyn Fn(protocol::Program),
) -> (Outcome, Left) {
    let stopped = |stop| (Outcome { stop: Some(stop), ..Outcome::default() }, Left::Used);
    let text = match read_text(&job.path) {
        Ok(text) => text,
        Err(error) => return stopped(Stop::Fail(error.to_string())),
    };
    let at_line = |line: u32, message: &str| {
        let quoted = format::lines(&text).nth(line as usize - 1).unwrap_or_default().trim();
        format!(
            "{}:{line}: {message}\n    {}",
            job.path.display(),
            String::from_iter(quoted.chars().take(200))
        )
    };
    let mut script = match Script::parse(&text) {
        Ok(script) => script,
        Err(error) => return stopped(Stop::Fail(at_line(error.line, &error.message))),
    };
    job.trial.iter().for_each(|trial| trial.apply(&mut script, &caps));
    script.requirements.without.extend(job.checks_kernels.then(|| Feature::Compute.name().into()));
    let hidden: Result<Vec<Hidden>, _> =
        script.requirements.without.iter().map(|name| name.parse()).collect();
    let (caps, hidden) = match hidden.and_then(|hidden| Ok((caps.without(&hidden)?, hidden))) {
        Ok(both) => both,
        Err(error) => return stopped(Stop::Fail(format!("{}: WITHOUT: {error}", job.path.display()))),
    };

    let door = match open_door(context, &caps, setup, &hidden, script.requirements.translated) {
        Ok(door) => door,
        Err(stop) => return stopped(stop),
    };
    let mut runner = Runner {
        context,
        door: &door,
        is_wrapped: setup.wrapped,
        gl: door.gl(),
        caps: &caps,
        job,
        script: &script,
        translated,
        line: 0,
        programs: Default::default(),
        uniforms: Default::default(),
        buffers: Default::default(),
        textures: Default::default(),
        framebuffers: Default::default(),
        attributes: Default::default(),
        draws: Default::default(),
        legacy: Default::default(),
        tolerance: None,
        comparisons: Vec::new(),
        compared: None,
        polyfills: BTreeSet::new(),
    };
    let stop = runner.run().err().map(|stop| match stop {
        Stop::Fail(message) if runner.line > 0 => Stop::Fail(at_line(runner.line, &message)),
        stop => stop,
    });
    let has_drawn = stop.is_none() || runner.line > 0;
    let picture = job
        .trial
        .as_ref()
        .filter(|_| has_drawn)
        .and_then(|_| runner.compared.take().or_else(|| runner.picture().ok()));
    // A context that the wrapped loader has met keeps that test's settings.
    let left =
        if stop.is_none() && job.trial.is_none() && !setup.wrapped { runner.tidy() } else { Left::Used };
    let Runner { comparisons, polyfills, .. } = runner;
    (Outcome { stop, comparisons, polyfills, picture: picture.as_ref().map(super::picture::encode) }, left)
}

#[cfg_attr(not(all(feature = "intercept", not(webgl))), expect(unused_variables))]
fn open_door(
    context: &Rc<Headless>,
    caps: &Caps,
    setup: &Setup,
    hidden: &[Hidden],
    translate_all: bool,
) -> Done<Rc<dyn Door>> {
    match setup.wrapped {
        false => Ok(Rc::new(platform::shim(context, caps.clone())?)),
        #[cfg(all(feature = "intercept", not(webgl)))]
        true => Ok(Rc::new(door::app::App::new(context.clone(), setup, hidden, translate_all)?)),
        #[cfg(not(all(feature = "intercept", not(webgl))))]
        true => fail("the wrapped loader needs a native context, and the cargo feature `intercept`"),
    }
}

impl Runner<'_> {
    fn run(&mut self) -> Done {
        self.check_features()?;
        self.unclamp_colours();
        self.job.checks_kernels.then(|| self.door.check_kernels());
        self.open_window()?;
        self.check_limits()?;
        self.load_sources()?;
        let steps = &self.script.steps;
        for (index, step) in steps.iter().enumerate() {
            if !matches!(step.command, Command::Set(_)) {
                self.line = 0;
                let until_relinked = steps[index..].iter().map(|step| &step.command);
                self.link(until_relinked.take_while(|command| !matches!(command, Command::Set(_))))?;
            }
            self.line = step.line;
            self.execute(&step.command)?;
            self.polyfills.extend(self.door.polyfills_used().into_iter().flatten());
            self.check_error()?;
        }
        self.line = 0;
        self.link(std::iter::empty())?;
        // A draw that nothing reads back may still crash or hang, and that belongs to this test.
        // SAFETY: the context is current.
        unsafe { self.gl.finish() };
        match self.draws.must_refuse {
            Some(_) => fail("no draw follows `verify next draw refused`"),
            None => Ok(()),
        }
    }

    fn execute(&mut self, command: &Command) -> Done {
        match command {
            Command::Set(setting) => self.programs.set(setting),
            Command::State(state) => self.set_state(state)?,
            Command::Legacy(legacy) => self.set_legacy(legacy)?,
            Command::Uniform { ty, name, values } => self.set_uniform(*ty, name, values)?,
            Command::Subroutine { stage, uniform, function } => {
                self.program()?.set_subroutine(*stage, uniform, function)?
            }
            Command::BlockIndex(index) => self.uniforms.block_index = *index,
            Command::Immediate { offset, values } => self.write_immediates(*offset, values)?,
            Command::Buffer(kind, binding, command) => self.buffer_command(*kind, *binding, command)?,
            Command::Texture(command) => self.texture_command(command)?,
            Command::Framebuffer(command) => self.framebuffer_command(command)?,
            Command::Draw(draw) => self.draw(draw)?,
            Command::Check(Check::Tolerance(tolerance)) => self.tolerance = Some(*tolerance),
            Command::Check(Check::Probe { region, channels, expected }) => {
                self.probe(*region, *channels, expected)?
            }
            Command::Check(Check::Image { path, tolerance, edges }) => {
                self.compare(path, *tolerance, *edges)?
            }
            Command::Check(Check::Rung(feature, expected)) => self.verify_rung(*feature, expected)?,
            Command::Check(Check::DrawTook(feature, expected)) => self.verify_draw(*feature, *expected)?,
            Command::Check(Check::UniformType(name, ty)) => self.verify_uniform_type(name, *ty)?,
            Command::Check(Check::UniformParameter(name, parameter, value)) => {
                self.verify_uniform(name, *parameter, *value)?
            }
            Command::Check(Check::Links) => drop(self.program()?),
            Command::Check(Check::RefusedDraw(text)) => self.draws.must_refuse = Some(text.clone()),
            Command::Check(Check::Refused { kind, text }) => self.verify_refused(*kind, text.as_deref())?,
        }
        Ok(())
    }

    /// A path that the test gives, which starts from the test's folder.
    fn resolve(&self, path: &str) -> PathBuf {
        self.job.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// GL's next error, if it has one.
    fn error(&self) -> Option<u32> {
        // SAFETY: the context is current.
        Some(unsafe { self.gl.get_error() }).filter(|error| *error != glow::NO_ERROR)
    }

    fn check_error(&self) -> Done {
        self.error().map_or(Ok(()), |error| Err(gl_error(error)))
    }

    /// Skips the test unless the driver has `feature`.
    fn need(&self, feature: Feature) -> Done {
        if self.caps.has(feature) { Ok(()) } else { Err(DrawError::MissingFeature(feature).into()) }
    }

    /// The same, unless it is a resource that a polyfill of compute shaders brings with it.
    fn need_for_kernels(&self, feature: Feature) -> Done {
        let is_brought =
            matches!(feature, Feature::StorageBuffers | Feature::AtomicCounters | Feature::Images);
        if is_brought && self.caps.allows(Polyfill::CpuKernel) { Ok(()) } else { self.need(feature) }
    }

    /// Whether the context is at least that of these GLSL versions, or has one of `extensions`.
    fn has(&self, desktop: u16, es: u16, extensions: &[&str]) -> bool {
        self.caps.glsl().at_least(desktop, es)
            || extensions.iter().any(|name| self.caps.extension_names().contains(*name))
    }

    /// Skips the test, for lack of `what`.
    fn lacks<T>(&self, what: impl std::fmt::Display) -> Done<T> {
        Err(Stop::Skip(format!("this {} context lacks {what}", self.caps.version())))
    }

    /// `function` in this context's spelling. Without it the test is skipped, for lack of `feature`.
    ///
    /// # Safety
    ///
    /// `F` must be a pointer to a function of its signature.
    unsafe fn optional<F: Copy>(&self, function: Function, feature: Feature) -> Done<F> {
        let name = self.caps.entry_point(function).ok_or(DrawError::MissingFeature(feature))?;
        // SAFETY: the caller's promise, and the context has the function.
        Ok(unsafe { self.function(&name.to_string_lossy()) })
    }
}

fn gl_error(error: u32) -> Stop {
    const CONTEXT_LOST_WEBGL: u32 = 0x9242;
    Stop::Fail(match error {
        glow::INVALID_ENUM => "the driver reports GL_INVALID_ENUM".into(),
        glow::INVALID_VALUE => "the driver reports GL_INVALID_VALUE".into(),
        glow::INVALID_OPERATION => "the driver reports GL_INVALID_OPERATION".into(),
        glow::INVALID_FRAMEBUFFER_OPERATION => "the driver reports GL_INVALID_FRAMEBUFFER_OPERATION".into(),
        glow::OUT_OF_MEMORY => "the driver reports GL_OUT_OF_MEMORY".into(),
        glow::CONTEXT_LOST | CONTEXT_LOST_WEBGL => DrawError::ContextLost.to_string(),
        _ => format!("the driver reports the error {error:#06x}"),
    })
}

impl From<DrawError> for Stop {
    fn from(error: DrawError) -> Self {
        match error {
            DrawError::MissingFeature(_) | DrawError::Unsupported { .. } => Self::Skip(error.to_string()),
            _ => Self::Fail(error.to_string()),
        }
    }
}

/// glow's error when an object can't be made.
impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self::Fail(message)
    }
}

/// The most that one buffer or texture of a test may hold, in bytes.
const SIZE_LIMIT: u64 = 1 << 28;

fn within_size_limit(bytes: u64) -> Done {
    if bytes <= SIZE_LIMIT {
        Ok(())
    } else {
        fail(format!("that takes more than the limit of {} MiB", SIZE_LIMIT >> 20))
    }
}
