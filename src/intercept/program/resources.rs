//! The active resources of a translated program, as its author would find them on a driver that lacked nothing.

use crate::intercept::context::records::{Polyfilled, Resource};
use crate::intercept::entry::raw;
use crate::reflection::{BlockKind, BlockMember, UniformType, ValueType};
use crate::runtime::gl::value_types;
use crate::{Feature, Program};

/// Stands for the list of `glGetActiveAttrib`. Every other list goes by its program interface.
pub const ATTRIBUTES: u32 = glow::ACTIVE_ATTRIBUTES;

/// The lists that `glGetProgramiv` tells of, with its names for their length and their longest name's.
pub const COUNTS: [(u32, u32, u32); 4] = [
    (ATTRIBUTES, glow::ACTIVE_ATTRIBUTES, glow::ACTIVE_ATTRIBUTE_MAX_LENGTH),
    (glow::UNIFORM, glow::ACTIVE_UNIFORMS, glow::ACTIVE_UNIFORM_MAX_LENGTH),
    (glow::UNIFORM_BLOCK, glow::ACTIVE_UNIFORM_BLOCKS, glow::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH),
    (
        glow::TRANSFORM_FEEDBACK_VARYING,
        glow::TRANSFORM_FEEDBACK_VARYINGS,
        glow::TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH,
    ),
];

/// Whether a program interface's resources have names that a translation may change.
pub fn has_names(list: u32) -> bool {
    use glow::{BUFFER_VARIABLE, PROGRAM_INPUT, PROGRAM_OUTPUT, SHADER_STORAGE_BLOCK};
    COUNTS.iter().any(|row| row.0 == list)
        || [PROGRAM_INPUT, PROGRAM_OUTPUT, BUFFER_VARIABLE, SHADER_STORAGE_BLOCK].contains(&list)
}

/// For each shape, GL's numbers for its samplers and then for its images, of floats, signed and unsigned integers.
const TEXTURE_TYPES: [(&str, [u32; 6]); 11] = {
    use glow::*;
    [
        (
            "1D",
            [
                SAMPLER_1D,
                INT_SAMPLER_1D,
                UNSIGNED_INT_SAMPLER_1D,
                IMAGE_1D,
                INT_IMAGE_1D,
                UNSIGNED_INT_IMAGE_1D,
            ],
        ),
        (
            "2D",
            [
                SAMPLER_2D,
                INT_SAMPLER_2D,
                UNSIGNED_INT_SAMPLER_2D,
                IMAGE_2D,
                INT_IMAGE_2D,
                UNSIGNED_INT_IMAGE_2D,
            ],
        ),
        (
            "3D",
            [
                SAMPLER_3D,
                INT_SAMPLER_3D,
                UNSIGNED_INT_SAMPLER_3D,
                IMAGE_3D,
                INT_IMAGE_3D,
                UNSIGNED_INT_IMAGE_3D,
            ],
        ),
        (
            "Cube",
            [
                SAMPLER_CUBE,
                INT_SAMPLER_CUBE,
                UNSIGNED_INT_SAMPLER_CUBE,
                IMAGE_CUBE,
                INT_IMAGE_CUBE,
                UNSIGNED_INT_IMAGE_CUBE,
            ],
        ),
        (
            "2DRect",
            [
                SAMPLER_2D_RECT,
                INT_SAMPLER_2D_RECT,
                UNSIGNED_INT_SAMPLER_2D_RECT,
                IMAGE_2D_RECT,
                INT_IMAGE_2D_RECT,
                UNSIGNED_INT_IMAGE_2D_RECT,
            ],
        ),
        (
            "Buffer",
            [
                SAMPLER_BUFFER,
                INT_SAMPLER_BUFFER,
                UNSIGNED_INT_SAMPLER_BUFFER,
                IMAGE_BUFFER,
                INT_IMAGE_BUFFER,
                UNSIGNED_INT_IMAGE_BUFFER,
            ],
        ),
        (
            "1DArray",
            [
                SAMPLER_1D_ARRAY,
                INT_SAMPLER_1D_ARRAY,
                UNSIGNED_INT_SAMPLER_1D_ARRAY,
                IMAGE_1D_ARRAY,
                INT_IMAGE_1D_ARRAY,
                UNSIGNED_INT_IMAGE_1D_ARRAY,
            ],
        ),
        (
            "2DArray",
            [
                SAMPLER_2D_ARRAY,
                INT_SAMPLER_2D_ARRAY,
                UNSIGNED_INT_SAMPLER_2D_ARRAY,
                IMAGE_2D_ARRAY,
                INT_IMAGE_2D_ARRAY,
                UNSIGNED_INT_IMAGE_2D_ARRAY,
            ],
        ),
        (
            "CubeArray",
            [
                SAMPLER_CUBE_MAP_ARRAY,
                INT_SAMPLER_CUBE_MAP_ARRAY,
                UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY,
                IMAGE_CUBE_MAP_ARRAY,
                INT_IMAGE_CUBE_MAP_ARRAY,
                UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY,
            ],
        ),
        (
            "2DMS",
            [
                SAMPLER_2D_MULTISAMPLE,
                INT_SAMPLER_2D_MULTISAMPLE,
                UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE,
                IMAGE_2D_MULTISAMPLE,
                INT_IMAGE_2D_MULTISAMPLE,
                UNSIGNED_INT_IMAGE_2D_MULTISAMPLE,
            ],
        ),
        (
            "2DMSArray",
            [
                SAMPLER_2D_MULTISAMPLE_ARRAY,
                INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
                UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
                IMAGE_2D_MULTISAMPLE_ARRAY,
                INT_IMAGE_2D_MULTISAMPLE_ARRAY,
                UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY,
            ],
        ),
    ]
};

/// GL's number for a sampler's or an image's type, which a polyfill may have replaced.
fn number_of_opaque(name: &str) -> Option<u32> {
    use glow::*;
    const SAMPLER_EXTERNAL_OES: u32 = 0x8D66;
    let prefixes = ["sampler", "isampler", "usampler", "image", "iimage", "uimage"];
    let (kind, shape) =
        (0..).zip(prefixes).find_map(|(kind, prefix)| Some((kind, name.strip_prefix(prefix)?)))?;
    Some(match shape {
        "1DShadow" => SAMPLER_1D_SHADOW,
        "2DShadow" => SAMPLER_2D_SHADOW,
        "CubeShadow" => SAMPLER_CUBE_SHADOW,
        "2DRectShadow" => SAMPLER_2D_RECT_SHADOW,
        "1DArrayShadow" => SAMPLER_1D_ARRAY_SHADOW,
        "2DArrayShadow" => SAMPLER_2D_ARRAY_SHADOW,
        "CubeArrayShadow" => SAMPLER_CUBE_MAP_ARRAY_SHADOW,
        "ExternalOES" => SAMPLER_EXTERNAL_OES,
        _ => TEXTURE_TYPES.iter().find(|row| row.0 == shape)?.1[kind],
    })
}

pub(super) fn number_of(ty: ValueType) -> Option<u32> {
    value_types::all().find(|(own, _)| *own == ty).map(|(_, number)| number)
}

/// The blocks of one kind, where the driver knows nothing of them. None counts as inactive, which GL allows.
pub fn polyfilled_blocks(program: &Program, kind: BlockKind) -> Vec<Resource> {
    let blocks = program.reflection().blocks.iter().enumerate().filter(|(_, block)| block.kind == kind);
    let elements = blocks.flat_map(|(declared, block)| {
        block.element_names().zip(0..).map(move |(name, element)| {
            let binding = block.binding.map_or(0, |first| first + element).into();
            let polyfilled =
                Some(Polyfilled::Block { declared, feed: program.feed_of(kind, &name), binding });
            Resource { name, index: None, shape: None, polyfilled }
        })
    });
    elements.collect()
}

/// Their members. Of a storage block's own array of structs, GL lists the first alone (OpenGL 4.6, section 7.3.1.1).
pub fn polyfilled_members(program: &Program, kind: BlockKind) -> Vec<Resource> {
    let is_listed = |it: &&BlockMember| {
        it.top_level_array.is_none() || it.name.split_once('[').is_none_or(|(_, rest)| rest.starts_with("0]"))
    };
    let blocks = program.reflection().blocks.iter().enumerate().filter(|(_, block)| block.kind == kind);
    let members = blocks.flat_map(|(declared, block)| {
        block.members.iter().filter(is_listed).map(move |member| Resource {
            name: member.array_len.map_or_else(|| member.name.clone(), |_| format!("{}[0]", member.name)),
            index: None,
            shape: number_of(member.ty).map(|ty| (ty, member.array_len.unwrap_or(1) as i32)),
            polyfilled: Some(Polyfilled::Member { declared, layout: member.clone() }),
        })
    });
    members.collect()
}

/// Whether `list` tells of a kind of block of which `program` has one that the driver knows only as words.
pub fn has_word_blocks(program: &Program, list: u32) -> bool {
    program.reflection().word_blocks.iter().any(|it| Some(it.kind) == kind_of(list))
}

/// Puts the members of those blocks in the place of their words, and has the blocks themselves described likewise.
pub fn restore_word_blocks(program: &Program, list: u32, resources: &mut Vec<Resource>) {
    let (Some(kind), reflection) =
        (kind_of(list).filter(|_| has_word_blocks(program, list)), program.reflection())
    else {
        return;
    };
    let records = || reflection.word_blocks.iter().filter(|it| it.kind == kind);
    let is_own = |resource: &Resource| match resource.polyfilled {
        Some(Polyfilled::Block { declared, .. } | Polyfilled::Member { declared, .. }) => {
            records().any(|it| it.block == reflection.blocks[declared].name)
        }
        _ => false,
    };
    if matches!(list, glow::UNIFORM | glow::BUFFER_VARIABLE) {
        resources.retain(|it| !it.name.split(['.', '[']).any(|part| records().any(|it| it.member == part)));
        return resources.extend(polyfilled_members(program, kind).into_iter().filter(is_own));
    }
    for block in polyfilled_blocks(program, kind).into_iter().filter(is_own) {
        if let Some(drivers) = resources.iter_mut().find(|it| it.name == block.name) {
            drivers.polyfilled = block.polyfilled;
        }
    }
}

/// The kind of block that a program interface lists, or lists the members of.
pub fn kind_of(list: u32) -> Option<BlockKind> {
    match list {
        glow::UNIFORM_BLOCK | glow::UNIFORM => Some(BlockKind::Uniform),
        glow::SHADER_STORAGE_BLOCK | glow::BUFFER_VARIABLE => Some(BlockKind::Storage),
        _ => None,
    }
}

/// One list of `program`, as far as the driver knows of it.
pub fn list(program: &Program, list: u32) -> Vec<Resource> {
    let (reflection, authors) = (program.reflection(), program.reflection().author_names());
    // Drivers differ on whether they list `gl_VertexID`, which a stand-in for a later stage always reads.
    let is_own =
        |name: &str| program.is_own_name(name) || name == "gl_VertexID" && program.plan().has_passes();
    let visible = (0..).zip(driver_names(program.raw().0.get(), list)).filter(|(_, name)| !is_own(name));
    let mut resources = Vec::from_iter(visible.map(|(index, name)| Resource {
        name: authors(&name),
        index: Some(index),
        shape: None,
        polyfilled: None,
    }));
    match list {
        glow::UNIFORM => {
            resources.iter_mut().for_each(|resource| _ = restore_uniform(program, resource));
            // An array of matrices has become an array of columns for each.
            resources.dedup_by(|later, earlier| later.name == earlier.name);
        }
        ATTRIBUTES | glow::PROGRAM_INPUT => {
            for resource in &mut resources {
                // An array may have become an attribute for each element.
                let whole = resource.name.split('[').next().unwrap_or_default();
                let Some(own) = reflection.attributes.iter().find(|it| it.name == whole) else { continue };
                resource.shape = number_of(own.ty).map(|ty| (ty, own.array_len.unwrap_or(1) as i32));
                // Only the program interface queries must add a subscript (OpenGL 4.6, section 7.3.1.1).
                let has_subscript = own.array_len.is_some() && list != ATTRIBUTES;
                resource.name = format!("{}{}", own.name, if has_subscript { "[0]" } else { "" });
            }
            let mut seen = rustc_hash::FxHashSet::default();
            resources.retain(|resource| seen.insert(resource.name.clone()));
        }
        glow::TRANSFORM_FEEDBACK_VARYING => {
            for resource in &mut resources {
                let own = reflection.split_outputs.iter().find(|it| it.name == resource.name);
                resource.shape =
                    own.and_then(|it| Some((number_of(it.ty)?, it.array_len.unwrap_or(1) as i32)));
            }
        }
        glow::PROGRAM_OUTPUT if program.plan().polyfills(Feature::DualSource) => {
            for output in &reflection.outputs {
                let name =
                    output.array_len.map_or_else(|| output.name.clone(), |_| format!("{}[0]", output.name));
                let shape = number_of(output.ty).map(|ty| (ty, output.array_len.unwrap_or(1) as i32));
                match resources.iter_mut().find(|resource| resource.name == name) {
                    Some(first) => first.shape = shape,
                    None if output.index == 1 => {
                        resources.push(Resource { name, index: None, shape, polyfilled: None })
                    }
                    None => {}
                }
            }
        }
        _ => {}
    }
    resources
}

/// Gives a uniform that a polyfill has retyped its author's type, and name.
fn restore_uniform(program: &Program, resource: &mut Resource) -> Option<()> {
    let whole = |name: &str| {
        program.reflection().uniform(name).or_else(|| program.reflection().uniform(name.strip_suffix("[0]")?))
    };
    let (uniform, _) = whole(&resource.name)?;
    let number = match &uniform.ty {
        UniformType::Value(ty)
            if program.stored_type(*ty) != *ty || program.plan().polyfills(Feature::SmallIntegers) =>
        {
            number_of(*ty)?
        }
        UniformType::Value(_) => return None,
        UniformType::Opaque(name) => number_of_opaque(name)?,
    };
    resource.name =
        uniform.array_len.map_or_else(|| uniform.name.clone(), |_| format!("{}[0]", uniform.name));
    resource.shape = Some((number, uniform.array_len.unwrap_or(1) as i32));
    Some(())
}

/// The names in one of the driver's lists. The older calls serve where there are any.
pub fn driver_names(program: u32, list: u32) -> Vec<String> {
    let parameter = |name| raw::program_parameter(program, name);
    let of_interface =
        |name| raw::value(|value| raw::glGetProgramInterfaceiv(program, list, name, value)) as u32;
    let (count, room) = match COUNTS.iter().find(|row| row.0 == list) {
        Some((_, count, room)) => (parameter(*count), parameter(*room)),
        None => (of_interface(glow::ACTIVE_RESOURCES), of_interface(glow::MAX_NAME_LENGTH)),
    };
    let name = |index| {
        raw::string(room, |room, len, name| {
            let (size, ty) = (&mut 0, &mut 0);
            match list {
                ATTRIBUTES => raw::glGetActiveAttrib(program, index, room, len, size, ty, name),
                glow::UNIFORM => raw::glGetActiveUniform(program, index, room, len, size, ty, name),
                glow::UNIFORM_BLOCK => raw::glGetActiveUniformBlockName(program, index, room, len, name),
                glow::TRANSFORM_FEEDBACK_VARYING => {
                    raw::glGetTransformFeedbackVarying(program, index, room, len, size, ty, name)
                }
                _ => raw::glGetProgramResourceName(program, list, index, room, len, name),
            }
        })
    };
    (0..count).map(name).collect()
}
