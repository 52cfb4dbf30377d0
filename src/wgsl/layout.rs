//! Where a module puts the bytes of a buffer, and whether GL would put them in the same places.

use naga::{AddressSpace, ArraySize, Handle, Module, Scalar, Type, TypeInner, VectorSize};

/// The alignment of a vector, which is also the stride between a matrix's columns.
pub(super) fn vector_alignment(size: VectorSize, scalar: Scalar) -> u32 {
    u32::from(scalar.width) * if size == VectorSize::Bi { 2 } else { 4 }
}

/// Whether GL's layout for `space` agrees with the module's in every offset and stride.
pub(super) fn agrees(module: &Module, ty: Handle<Type>, space: AddressSpace) -> bool {
    match space {
        AddressSpace::Uniform => gl_layout(module, ty, 16).is_some(),
        AddressSpace::Storage { .. } => gl_layout(module, ty, 1).is_some(),
        // Each value is a uniform of its own, so only its type matters.
        AddressSpace::Immediate => !any_leaf(module, ty, &|leaf| leaf.scalar_width() != Some(4)),
        _ => true,
    }
}

/// GL's alignment and size for `ty`, unless its layout differs. std140 is std430 with arrays,
/// matrices and structures aligned to at `least` 16 bytes (OpenGL 4.6, section 7.6.2.2).
fn gl_layout(module: &Module, ty: Handle<Type>, least: u64) -> Option<(u64, u64)> {
    let inner = &module.types[ty].inner;
    let size = || u64::from(inner.size(module.to_ctx()));
    match *inner {
        _ if inner.scalar() == Some(Scalar::F16) => None,
        TypeInner::Vector { size: n, scalar } => Some((vector_alignment(n, scalar).into(), size())),
        TypeInner::Matrix { rows, scalar, .. } => {
            Some((vector_alignment(rows, scalar).into(), size())).filter(|&(stride, _)| stride >= least)
        }
        TypeInner::Array { base, stride, .. } => {
            let (alignment, element) = gl_layout(module, base, least)?;
            let alignment = alignment.max(least);
            (element.next_multiple_of(alignment) == u64::from(stride)).then(|| (alignment, size()))
        }
        TypeInner::Struct { ref members, .. } => {
            let (mut widest, mut end) = (least, 0u64);
            for member in members {
                let (alignment, size) = gl_layout(module, member.ty, least)?;
                if end.next_multiple_of(alignment) != u64::from(member.offset) {
                    return None;
                }
                (widest, end) = (widest.max(alignment), u64::from(member.offset) + size);
            }
            Some((widest, end.next_multiple_of(widest)))
        }
        _ => Some((size().max(1), size())),
    }
}

/// Whether `test` holds for any scalar, atomic, vector or matrix in `ty`.
pub(super) fn any_leaf(module: &Module, ty: Handle<Type>, test: &impl Fn(&TypeInner) -> bool) -> bool {
    match &module.types[ty].inner {
        TypeInner::Array { base, .. } => any_leaf(module, *base, test),
        TypeInner::Struct { members, .. } => members.iter().any(|member| any_leaf(module, member.ty, test)),
        leaf => test(leaf),
    }
}

/// The elements in an array, or `None` if that is known only at run time.
pub(super) fn length(module: &Module, size: ArraySize) -> Option<u32> {
    match size.resolve(module.to_ctx()) {
        Ok(naga::proc::IndexableLength::Known(count)) => Some(count),
        _ => None,
    }
}
