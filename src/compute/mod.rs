//! Compute shaders on the CPU. Nothing here calls GL.
//!
//! `Kernel::compile` turns a linked compute shader into plain data, its [`Interface`] says what it
//! needs, and [`Kernel::run`] carries out a dispatch on [`Resources`].
//!
//! The invocations of a work group run in step: each operation is done for all of them, over arrays of *lanes*, before the
//! next begins. So the cost of interpreting it is shared, its loop can use vector instructions, and a barrier is free.
//! `compile` inlines the tree into operations on words, `schedule` turns those into the steps of `code`, and `run`
//! interprets them.

mod code;
mod compile;
mod format;
mod interface;
mod outcome;
mod resources;
mod run;
mod schedule;

pub use format::TexelFormat;
pub use interface::{BufferKind, BufferUse, Interface, Shape, TextureUse, UniformUse};
pub use outcome::{Fault, Finding, FindingKind, Invocation, Outcome, RunOptions, SourceLine};
pub use resources::{BufferBinding, ImageBinding, Level, Resources, SamplerBinding, SamplerState, Texture};

use crate::glsl::{Files, Problem, Program};
use serde::{Deserialize, Serialize};

/// A compute shader, ready to run on the CPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    interface: Interface,
    code: code::Code,
}

impl Kernel {
    /// Compiles the one stage of `program`. It is linked, and still has the author's names and blocks: no pass
    /// after `reflect` need have run, and none that fits it to a target may have.
    pub(crate) fn compile(program: &Program, files: &Files) -> Result<Self, Problem> {
        compile::compile(program, files)
    }

    /// What a dispatch must supply.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Runs `groups` work groups. After a fault, the memory holds whatever was written until then.
    pub fn run(
        &self,
        groups: [u32; 3],
        resources: &mut Resources,
        options: &RunOptions,
    ) -> Result<Outcome, Fault> {
        run::dispatch(self, groups, resources, options)
    }
}
