//! The active samplers of each program, by their authors' types.

use crate::Program;
use crate::intercept::provide::Layer;
use crate::intercept::provide::textures::target::Target;
use crate::plan::Sampling;
use crate::reflection::UniformType;
use glow::HasContext;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

pub struct SamplerUse {
    /// The driver's.
    pub name: String,
    pub target: Target,
    pub is_native: bool,
    /// Its bit in a variant's sets.
    pub bit: u32,
}

#[derive(Default)]
pub struct Programs {
    samplers: RefCell<FxHashMap<glow::Program, Rc<[SamplerUse]>>>,
    /// The share group's count of links when those were found.
    changes: Cell<u64>,
}

fn target_of(ty: &str) -> Option<Target> {
    Some(match ty.split_once("sampler")?.1.trim_end_matches("Shadow") {
        "1D" => Target::D1,
        "2D" => Target::D2,
        "3D" => Target::D3,
        "1DArray" => Target::D1Array,
        "2DArray" => Target::D2Array,
        "2DRect" => Target::Rectangle,
        "Cube" => Target::Cube,
        "Buffer" => Target::Buffer,
        "2DMS" => Target::Multisample,
        "2DMSArray" => Target::MultisampleArray,
        _ => return None,
    })
}

impl Programs {
    pub fn samplers(&self, cx: &Layer, program: &Program) -> Rc<[SamplerUse]> {
        let (changes, mut known) = (cx.group.programs.changes.load(Relaxed), self.samplers.borrow_mut());
        if self.changes.replace(changes) != changes {
            known.clear();
        }
        known.entry(program.raw()).or_insert_with(|| find(cx, program).into()).clone()
    }
}

fn find(cx: &Layer, program: &Program) -> Vec<SamplerUse> {
    let (reflection, mut samplers) = (program.reflection(), Vec::new());
    for uniform in &reflection.uniforms {
        let UniformType::Opaque(ty) = &uniform.ty else { continue };
        let Some(target) = target_of(ty) else { continue };
        for index in 0..uniform.array_len.unwrap_or(1) {
            let authors = uniform
                .array_len
                .map_or_else(|| uniform.name.clone(), |_| format!("{}[{index}]", uniform.name));
            let (name, bit) =
                (reflection.driver_name(&authors).into_owned(), Sampling::bit(reflection, &authors));
            // SAFETY: the context is current, and the program is linked.
            if unsafe { cx.shim.gl().get_uniform_location(program.raw(), &name) }.is_some() {
                samplers.push(SamplerUse { name, target, is_native: target.is_native(cx), bit });
            }
        }
    }
    samplers
}
