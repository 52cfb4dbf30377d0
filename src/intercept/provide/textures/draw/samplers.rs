//! The active samplers of each program, by their authors' types.

use crate::Program;
use crate::intercept::entry::watch::UNIFORMS;
use crate::intercept::provide::Layer;
use crate::intercept::provide::textures::target::Target;
use crate::plan::Sampling;
use crate::reflection::UniformType;
use glow::HasContext;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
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
        known
            .entry(program.raw())
            .or_insert_with(|| if cx.is_es() { find(cx, program) } else { ask(cx, program) }.into())
            .clone()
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

/// Those that filter, from a desktop driver, which has their authors' types. glfit may not have read the program.
fn ask(cx: &Layer, program: &Program) -> Vec<SamplerUse> {
    use glow::*;
    let (gl, raw, mut samplers) = (cx.shim.gl(), program.raw(), Vec::new());
    // SAFETY: the context is current, and the program is linked.
    let uniforms = unsafe {
        Vec::from_iter((0..gl.get_active_uniforms(raw)).filter_map(|at| gl.get_active_uniform(raw, at)))
    };
    for uniform in uniforms.into_iter().filter(|it| !program.is_own_name(&it.name)) {
        let target = match uniform.utype {
            SAMPLER_1D | SAMPLER_1D_SHADOW | INT_SAMPLER_1D | UNSIGNED_INT_SAMPLER_1D => Target::D1,
            SAMPLER_2D | SAMPLER_2D_SHADOW | INT_SAMPLER_2D | UNSIGNED_INT_SAMPLER_2D => Target::D2,
            SAMPLER_3D | INT_SAMPLER_3D | UNSIGNED_INT_SAMPLER_3D => Target::D3,
            SAMPLER_1D_ARRAY
            | SAMPLER_1D_ARRAY_SHADOW
            | INT_SAMPLER_1D_ARRAY
            | UNSIGNED_INT_SAMPLER_1D_ARRAY => Target::D1Array,
            SAMPLER_2D_ARRAY
            | SAMPLER_2D_ARRAY_SHADOW
            | INT_SAMPLER_2D_ARRAY
            | UNSIGNED_INT_SAMPLER_2D_ARRAY => Target::D2Array,
            SAMPLER_2D_RECT | SAMPLER_2D_RECT_SHADOW | INT_SAMPLER_2D_RECT | UNSIGNED_INT_SAMPLER_2D_RECT => {
                Target::Rectangle
            }
            SAMPLER_CUBE | SAMPLER_CUBE_SHADOW | INT_SAMPLER_CUBE | UNSIGNED_INT_SAMPLER_CUBE => Target::Cube,
            _ => continue,
        };
        let array = uniform.name.strip_suffix("[0]").or((uniform.size > 1).then_some(&uniform.name));
        let name = |at| array.map_or_else(|| uniform.name.clone(), |array| format!("{array}[{at}]"));
        samplers.extend((0..uniform.size).map(|at| SamplerUse {
            name: name(at),
            target,
            is_native: true,
            bit: 0,
        }));
    }
    samplers
}

pub fn units_of(cx: &Layer, program: &Program, samplers: &[SamplerUse]) -> SmallVec<[u32; 16]> {
    // The layer below follows them from here on.
    UNIFORMS.raise();
    let mut uniforms = program.uniforms(cx.driver());
    samplers.iter().map(|it| uniforms.sampler_unit(cx.driver(), &it.name)).collect()
}
