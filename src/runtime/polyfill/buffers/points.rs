//! Who keeps the binding points of a kind of buffer: the driver, or else the store.

use crate::Feature;
use crate::caps::Limit;
use crate::reflection::BlockKind;
use crate::runtime::Driver;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::store::{BufferKind, BufferRange, ON_TARGET};
use glow::HasContext;

/// What the offset of a range must be a multiple of, where the store keeps it.
pub(crate) const OFFSET_ALIGNMENT: usize = 16;

/// GL's names for one kind of buffer.
pub(crate) struct Names {
    pub target: u32,
    pub binding: u32,
    /// Those of its binding points, unless the target has none.
    pub indexed: Option<Indexed>,
    /// The feature that has the target.
    pub feature: Feature,
    /// The first desktop and ES versions that have it, and the extension.
    since: ((u32, u32), (u32, u32), &'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Indexed {
    pub start: u32,
    pub size: u32,
    pub points: Limit,
    /// Without one, it is 4.
    pub alignment: Option<Limit>,
}

impl BlockKind {
    /// The feature that has its buffers, and the one that a polyfill can supply.
    pub(crate) fn features(self) -> (Feature, Feature) {
        match self {
            Self::Uniform => (Feature::UniformBlocks, Feature::UniformBlocks),
            Self::Storage => (Feature::StorageBuffers, Feature::ReadOnlyStorage),
        }
    }

    pub(crate) fn names(self) -> Names {
        BufferKind::from(self).names()
    }
}

impl BufferKind {
    pub(crate) const fn names(self) -> Names {
        use glow::*;
        const fn indexed(start: u32, size: u32, points: Limit, alignment: Option<Limit>) -> Option<Indexed> {
            Some(Indexed { start, size, points, alignment })
        }
        match self {
            Self::Uniform => Names {
                target: UNIFORM_BUFFER,
                binding: UNIFORM_BUFFER_BINDING,
                indexed: indexed(
                    UNIFORM_BUFFER_START,
                    UNIFORM_BUFFER_SIZE,
                    Limit::MaxUniformBufferBindings,
                    Some(Limit::UniformBufferOffsetAlignment),
                ),
                feature: Feature::UniformBlocks,
                since: ((3, 1), (3, 0), "GL_ARB_uniform_buffer_object"),
            },
            Self::Storage => Names {
                target: SHADER_STORAGE_BUFFER,
                binding: SHADER_STORAGE_BUFFER_BINDING,
                indexed: indexed(
                    SHADER_STORAGE_BUFFER_START,
                    SHADER_STORAGE_BUFFER_SIZE,
                    Limit::MaxShaderStorageBufferBindings,
                    Some(Limit::ShaderStorageBufferOffsetAlignment),
                ),
                feature: Feature::StorageBuffers,
                since: ((4, 3), (3, 1), "GL_ARB_shader_storage_buffer_object"),
            },
            Self::Counter => Names {
                target: ATOMIC_COUNTER_BUFFER,
                binding: ATOMIC_COUNTER_BUFFER_BINDING,
                indexed: indexed(
                    ATOMIC_COUNTER_BUFFER_START,
                    ATOMIC_COUNTER_BUFFER_SIZE,
                    Limit::MaxAtomicCounterBufferBindings,
                    None,
                ),
                feature: Feature::AtomicCounters,
                since: ((4, 2), (3, 1), "GL_ARB_shader_atomic_counters"),
            },
            Self::DispatchIndirect => Names {
                target: DISPATCH_INDIRECT_BUFFER,
                binding: DISPATCH_INDIRECT_BUFFER_BINDING,
                indexed: None,
                feature: Feature::Compute,
                since: ((4, 3), (3, 1), "GL_ARB_compute_shader"),
            },
            Self::DrawIndirect => Names {
                target: DRAW_INDIRECT_BUFFER,
                binding: DRAW_INDIRECT_BUFFER_BINDING,
                indexed: None,
                feature: Feature::DrawIndirect,
                since: ((4, 0), (3, 1), "GL_ARB_draw_indirect"),
            },
        }
    }
}

impl Driver {
    /// How many binding points the driver itself keeps, as it does for a feature that is only hidden. A target that
    /// has none counts as one.
    pub(crate) fn block_points(&self, kind: impl Into<BufferKind>) -> u32 {
        let kind = kind.into();
        let count = || match kind.names().indexed {
            Some(indexed) => self.block_limit(kind, indexed.points).unwrap_or(0),
            None => self.has_target(kind).into(),
        };
        *self.store.blocks.driver_points[kind as usize].get_or_init(count)
    }

    /// Whether the driver has such buffers, hidden or not.
    fn has_target(&self, kind: BufferKind) -> bool {
        let (Names { feature, since: (desktop, es, extension), .. }, version) =
            (kind.names(), self.gl.version());
        let exists = || {
            (version.major, version.minor) >= if version.is_embedded { es } else { desktop }
                || self.gl.supported_extensions().contains(extension)
        };
        self.has(feature) || cfg!(not(webgl)) && self.caps.is_hidden(feature) && exists()
    }

    /// The driver's value of a limit on such buffers, if it has them.
    pub(crate) fn block_limit(&self, kind: BufferKind, limit: Limit) -> Option<u32> {
        if self.has(kind.names().feature) {
            return Some(self.caps.limit(limit) as u32);
        }
        let name = limit.query().filter(|_| self.has_target(kind))?.0;
        // SAFETY: a driver's context is current, and the name has one value.
        Some(unsafe { self.gl.get_parameter_i32(name) } as u32)
    }

    /// What a polyfill finds at `point`, which may be [`ON_TARGET`].
    pub(crate) fn block_buffer(&self, kind: impl Into<BufferKind>, point: u32) -> Option<BufferRange> {
        let kind = kind.into();
        let (Names { binding, indexed, .. }, points) = (kind.names(), self.block_points(kind));
        match indexed {
            _ if point == ON_TARGET && points > 0 => self.bound(binding).map(BufferRange::whole),
            // SAFETY: a driver's context is current, and has this binding point.
            Some(names) if point < points => unsafe {
                let buffer = self.calls.bound_at(&self.gl, binding, point)?;
                let [offset, size] = [names.start, names.size]
                    .map(|it| self.gl.get_parameter_indexed_i32(it, point) as u32 as usize);
                Some(BufferRange { buffer, offset, size: (size != 0).then_some(size) })
            },
            _ => self.store.block_buffer(kind, point),
        }
    }

    /// As `glBindBufferRange`, of the driver.
    ///
    /// # Safety
    ///
    /// The driver must have such buffers.
    pub(crate) unsafe fn bind_block(&self, kind: BufferKind, point: u32, range: Option<BufferRange>) {
        let (gl, target) = (&self.gl, kind.names().target);
        // SAFETY: a driver's context is current, and the rest is the caller's promise.
        unsafe {
            match range {
                _ if point == ON_TARGET => gl.bind_buffer(target, range.map(|it| it.buffer)),
                Some(BufferRange { buffer, offset, size: Some(size) }) => {
                    gl.bind_buffer_range(target, point, Some(buffer), offset as i32, size as i32)
                }
                _ => gl.bind_buffer_base(target, point, range.map(|it| it.buffer)),
            }
        }
    }
}
