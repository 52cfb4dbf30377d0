//! Who keeps the binding points of a kind of block: the driver, or else the store.

use crate::Feature;
use crate::caps::Limit;
use crate::reflection::BlockKind;
use crate::runtime::Driver;
use crate::runtime::store::BufferRange;
use glow::HasContext;

/// What the offset of a range must be a multiple of, where the store keeps it.
pub(crate) const OFFSET_ALIGNMENT: usize = 16;

/// GL's names for one kind of buffer.
#[cfg_attr(webgl, allow(dead_code, reason = "the driver is never asked for a binding there"))]
pub(crate) struct Names {
    pub target: u32,
    pub binding: u32,
    pub start: u32,
    pub size: u32,
    pub points: Limit,
    pub alignment: Limit,
}

impl BlockKind {
    /// The feature that has its buffers, and the one that a polyfill can supply.
    pub(crate) fn features(self) -> (Feature, Feature) {
        match self {
            Self::Uniform => (Feature::UniformBlocks, Feature::UniformBlocks),
            Self::Storage => (Feature::StorageBuffers, Feature::ReadOnlyStorage),
        }
    }

    pub(crate) const fn names(self) -> Names {
        match self {
            Self::Uniform => Names {
                target: glow::UNIFORM_BUFFER,
                binding: glow::UNIFORM_BUFFER_BINDING,
                start: glow::UNIFORM_BUFFER_START,
                size: glow::UNIFORM_BUFFER_SIZE,
                points: Limit::MaxUniformBufferBindings,
                alignment: Limit::UniformBufferOffsetAlignment,
            },
            Self::Storage => Names {
                target: glow::SHADER_STORAGE_BUFFER,
                binding: glow::SHADER_STORAGE_BUFFER_BINDING,
                start: glow::SHADER_STORAGE_BUFFER_START,
                size: glow::SHADER_STORAGE_BUFFER_SIZE,
                points: Limit::MaxShaderStorageBufferBindings,
                alignment: Limit::ShaderStorageBufferOffsetAlignment,
            },
        }
    }
}

impl Driver {
    /// How many binding points the driver itself keeps, as it does for a feature that is only hidden.
    pub(crate) fn block_points(&self, kind: BlockKind) -> u32 {
        let count = || self.block_limit(kind, kind.names().points).unwrap_or(0);
        *self.store.blocks.driver_points[kind as usize].get_or_init(count)
    }

    /// The driver's value of a limit on such buffers, if it has them.
    pub(crate) fn block_limit(&self, kind: BlockKind, limit: Limit) -> Option<u32> {
        let (feature, version) = (kind.features().0, self.gl.version());
        if self.has(feature) {
            return Some(self.caps.limit(limit) as u32);
        }
        let (desktop, es, extension) = match kind {
            BlockKind::Uniform => ((3, 1), (3, 0), "GL_ARB_uniform_buffer_object"),
            BlockKind::Storage => ((4, 3), (3, 1), "GL_ARB_shader_storage_buffer_object"),
        };
        let exists = (version.major, version.minor) >= if version.is_embedded { es } else { desktop }
            || self.gl.supported_extensions().contains(extension);
        let name = limit.query().filter(|_| exists && cfg!(not(webgl)) && self.caps.is_hidden(feature))?.0;
        // SAFETY: a driver's context is current, and the name has one value.
        Some(unsafe { self.gl.get_parameter_i32(name) } as u32)
    }

    /// What a polyfilled block at `point` reads.
    pub(crate) fn block_buffer(&self, kind: BlockKind, point: u32) -> Option<BufferRange> {
        // WebGL has binding points only for blocks that need no polyfill.
        #[cfg(not(webgl))]
        if point < self.block_points(kind) {
            let names = kind.names();
            // SAFETY: a driver's context is current, and has this binding point.
            let get = |name| unsafe { self.gl.get_parameter_indexed_i32(name, point) } as u32;
            let buffer = glow::NativeBuffer(get(names.binding).try_into().ok()?);
            let size = Some(get(names.size) as usize).filter(|size| *size != 0);
            return Some(BufferRange { buffer, offset: get(names.start) as usize, size });
        }
        self.store.block_buffer(kind, point)
    }

    /// As `glBindBufferRange`, of the driver.
    ///
    /// # Safety
    ///
    /// The driver must have such buffers.
    pub(crate) unsafe fn bind_block(&self, kind: BlockKind, point: u32, range: Option<BufferRange>) {
        let (gl, target) = (&self.gl, kind.names().target);
        // SAFETY: a driver's context is current, and the rest is the caller's promise.
        unsafe {
            match range {
                Some(BufferRange { buffer, offset, size: Some(size) }) => {
                    gl.bind_buffer_range(target, point, Some(buffer), offset as i32, size as i32)
                }
                _ => gl.bind_buffer_base(target, point, range.map(|it| it.buffer)),
            }
        }
    }
}
