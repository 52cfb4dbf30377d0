//! Compute shaders on the CPU. Nothing here calls GL.
//!
//! [`Kernel::compile`] turns a linked compute shader into plain data, its [`Interface`] says what it
//! needs, and [`Kernel::run`] carries out a dispatch on [`Resources`].

#[allow(dead_code)]
mod format;
mod interface;
mod outcome;
mod resources;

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
}

impl Kernel {
    /// Compiles the one stage of `program`. It is linked, and still has the author's names and blocks: no pass
    /// after `reflect` need have run, and none that fits it to a target may have.
    #[allow(dead_code)]
    pub(crate) fn compile(program: &Program, _files: &Files) -> Result<Self, Problem> {
        let message = "compute shaders can't run on the CPU yet";
        Err(Problem::error(crate::DiagnosticKind::Unsupported, program.shaders[0].span, message))
    }

    /// What a dispatch must supply.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Runs `groups` work groups. After a fault, the memory holds whatever was written until then.
    pub fn run(
        &self,
        _groups: [u32; 3],
        _resources: &mut Resources,
        _options: &RunOptions,
    ) -> Result<Outcome, Fault> {
        Err(Fault::Resources("compute shaders can't run on the CPU yet".into()))
    }
}
