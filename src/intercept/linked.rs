//! The record of a successful link.

use super::context::Context;
use super::dispatch::{POLYFILLING, TRANSLATING};
use super::interface::Interface;
use crate::caps::Profile;
use crate::{Feature, Plan, Program, Rung, Translation};
use std::num::NonZeroU32;
use std::sync::OnceLock;

/// A program that has been linked.
#[allow(clippy::large_enum_variant, reason = "each is behind an `Arc` already")]
pub enum Linked {
    /// The runtime's record is made when a draw first needs it.
    AsWritten {
        name: u32,
        plan: Plan,
        program: OnceLock<Program>,
    },
    Translated {
        program: Program,
        interface: Interface,
    },
}

impl Linked {
    /// A program of which nothing is known.
    pub fn unread(name: u32, profile: Profile) -> Self {
        let fixed = (profile == Profile::Compatibility).then_some((Feature::FixedFunction, Rung::Core));
        let plan = Plan { rungs: fixed.into_iter().collect(), ..Plan::default() };
        Self::AsWritten { name, plan, program: OnceLock::new() }
    }

    pub fn translated(program: Program) -> Self {
        TRANSLATING.raise();
        if !program.is_plain() {
            POLYFILLING.raise();
        }
        Self::Translated { interface: Interface::of(&program), program }
    }

    pub fn name(&self) -> u32 {
        match self {
            Self::AsWritten { name, .. } => *name,
            Self::Translated { program, .. } => program.raw().0.get(),
        }
    }

    /// The program, if its draws need a polyfill.
    pub fn polyfilled(&self) -> Option<&Program> {
        match self {
            Self::Translated { program, .. } if !program.is_plain() => Some(program),
            _ => None,
        }
    }

    pub fn program(&self, context: &Context) -> &Program {
        match self {
            Self::Translated { program, .. } => program,
            Self::AsWritten { name, plan, program } => program.get_or_init(|| {
                let (shaders, reflection, warnings) = Default::default();
                let translation =
                    Translation { shaders, reflection, plan: plan.clone(), warnings, inputs: None };
                context.shim.adopt(NonZeroU32::new(*name).map(glow::NativeProgram), translation)
            }),
        }
    }
}
