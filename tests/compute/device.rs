//! Runs a kernel on buffers of words.

use glfit::context::{ContextRequest, Headless};
use glfit::reflection::BlockKind;
use glfit::{DrawError, Feature, Polyfill, Program, Rung, Shim, Source, Stage};
use glow::HasContext;

/// What is hidden so that the processor runs every kernel.
const FOR_THE_CPU: &[&str] = &["compute", "gather-kernel", "scatter-kernel", "blended-atomics"];

pub struct Device {
    pub shim: Shim,
    context: Headless,
}

/// A dispatch.
#[derive(Clone, Default)]
pub struct Job {
    /// WGSL if it has `@compute`, and otherwise GLSL. Without a `#version`, that is 4.50.
    pub source: String,
    pub groups: [u32; 3],
    /// The storage buffers, from binding point 0.
    pub storage: Vec<Vec<u32>>,
    /// The uniform buffers, likewise.
    pub uniform: Vec<Vec<u32>>,
}

impl Job {
    pub fn new(source: impl Into<String>, groups: u32, storage: impl IntoIterator<Item = Vec<u32>>) -> Self {
        Self {
            source: source.into(),
            groups: [groups, 1, 1],
            storage: Vec::from_iter(storage),
            uniform: Vec::new(),
        }
    }

    pub fn source(&self) -> Source<'_> {
        match &self.source {
            text if text.contains("@compute") => Source::wgsl(text),
            text if text.starts_with("#version") => Source::glsl(Stage::Compute, text),
            text => Source::glsl(Stage::Compute, format!("#version 450\n#line 1\n{text}")),
        }
        .named("kernel")
    }
}

pub fn random_words(seed: u64, count: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| random.u32(..)).collect()
}

impl Device {
    /// Opens the context `name`, less the features and rungs that are `hidden`.
    pub fn open(name: &str, hidden: &[&str]) -> Self {
        let hidden = hidden.iter().map(|it| it.parse().unwrap()).collect();
        let request = ContextRequest::new(Some(name.parse().unwrap()), hidden);
        let context = Headless::open(&request).unwrap_or_else(|error| panic!("{error}"));
        // SAFETY: the context is current, and this is its loader. `enter` makes it so again before each use.
        let shim = unsafe { Shim::with_caps(|name| context.proc_address(name), context.caps().clone()) };
        Self { shim, context }
    }

    pub fn native() -> Self {
        Self::open("gl4.5", &[])
    }

    /// The same context, with the CPU rung alone.
    pub fn cpu() -> Self {
        Self::open("gl4.5", FOR_THE_CPU)
    }

    /// Makes the context current.
    pub fn enter(&self) -> &glow::Context {
        self.context.make_current().unwrap();
        self.context.gl()
    }

    pub fn link(&self, job: &Job) -> Program {
        self.enter();
        self.shim.program(&[job.source()]).unwrap_or_else(|error| panic!("{error}\n{}", job.source))
    }

    /// The storage buffers after `job`.
    pub fn run(&self, job: &Job) -> Vec<Vec<u32>> {
        let program = self.link(job);
        let buffers = self.dispatch(&program, job).unwrap_or_else(|error| panic!("{error}\n{}", job.source));
        self.shim.delete_program(program);
        buffers
    }

    pub fn dispatch(&self, program: &Program, job: &Job) -> Result<Vec<Vec<u32>>, DrawError> {
        let gl = self.enter();
        let kinds = [(BlockKind::Storage, &job.storage), (BlockKind::Uniform, &job.uniform)];
        let blocks = kinds
            .into_iter()
            .flat_map(|(kind, all)| (0..).zip(all).map(move |(at, words)| (kind, at, words)));
        let buffers = Vec::from_iter(blocks.map(|(kind, binding, words)| {
            let buffer = self.buffer(words);
            self.shim.bind_block_buffer(kind, binding, Some(buffer)).unwrap();
            (kind, binding, buffer)
        }));
        // SAFETY: the tests' kernels stay within their buffers wherever the driver runs them.
        let outcome = unsafe { self.shim.dispatch(program, job.groups) };
        self.shim.memory_barrier(glow::ALL_BARRIER_BITS);
        let results =
            buffers.iter().zip(&job.storage).map(|(it, words)| self.read(it.2, words.len())).collect();
        for (kind, binding, buffer) in buffers {
            self.shim.bind_block_buffer(kind, binding, None).unwrap();
            // SAFETY: the context is current.
            unsafe { gl.delete_buffer(buffer) };
        }
        // SAFETY: as above.
        assert_eq!(unsafe { gl.get_error() }, glow::NO_ERROR);
        outcome.map(|()| results)
    }

    pub fn buffer(&self, words: &[u32]) -> glow::Buffer {
        let gl = self.enter();
        // SAFETY: the context is current.
        unsafe {
            let buffer = gl.create_buffer().unwrap();
            gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(glow::COPY_WRITE_BUFFER, bytemuck::cast_slice(words), glow::DYNAMIC_COPY);
            buffer
        }
    }

    pub fn read(&self, buffer: glow::Buffer, words: usize) -> Vec<u32> {
        let gl = self.enter();
        // SAFETY: the context is current, and the buffer has so many words, which are copied before it is unmapped.
        unsafe {
            gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer));
            let start = gl.map_buffer_range(glow::COPY_READ_BUFFER, 0, 4 * words as i32, glow::MAP_READ_BIT);
            let words = std::slice::from_raw_parts(start, 4 * words)
                .as_chunks()
                .0
                .iter()
                .map(|it| u32::from_ne_bytes(*it))
                .collect();
            gl.unmap_buffer(glow::COPY_READ_BUFFER);
            words
        }
    }
}

/// The polyfill that runs `program`, unless the driver does.
pub fn rung(program: &Program) -> Option<Polyfill> {
    match program.plan().rungs.get(&Feature::Compute) {
        Some(Rung::Polyfill(polyfill)) => Some(*polyfill),
        _ => None,
    }
}

/// The buffer and the word at which two results first differ, with both values.
pub fn difference(ours: &[Vec<u32>], theirs: &[Vec<u32>]) -> Option<String> {
    ours.iter().zip(theirs).enumerate().find_map(|(buffer, (ours, theirs))| {
        let at = ours.iter().zip(theirs).position(|(a, b)| a != b)?;
        Some(format!("word {at} of buffer {buffer} is {:#x}, and not {:#x}", ours[at], theirs[at]))
    })
}

/// Runs `job` on the CPU rung and natively, and returns what both give.
pub fn agree(job: &Job) -> Vec<Vec<u32>> {
    let (ours, theirs) = (Device::cpu().run(job), Device::native().run(job));
    assert_eq!(difference(&ours, &theirs), None, "{}", job.source);
    assert_ne!(ours, job.storage, "nothing was written");
    ours
}
