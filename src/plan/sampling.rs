//! The parts of a sampler's state that the driver lacks, and that a variant of the program carries out.

use crate::Reflection;
use crate::reflection::UniformType;

/// Which samplers need what. Each set has a bit for each uniform that holds samplers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    /// The shader adds the bias of the level of detail.
    pub biased: u32,
    /// The shader filters, for a border, a cube map's seams, or a format that the driver doesn't filter.
    pub filtered: u32,
    /// Of those, it also chooses the levels and the filter.
    pub by_levels: u32,
    /// Of those, it also weighs each texel itself.
    pub by_texels: u32,
    /// Whether the shader applies every texture's swizzle.
    pub swizzles: bool,
}

impl Sampling {
    /// The bit of the uniform that has the sampler which the author calls `name`. The last bit serves all that are left.
    pub fn bit(reflection: &Reflection, name: &str) -> u32 {
        let whole =
            name.strip_suffix(']').and_then(|it| it.rsplit_once('[')).map_or(name, |(array, _)| array);
        let mut samplers = reflection.uniforms.iter().filter(|it| matches!(it.ty, UniformType::Opaque(_)));
        1 << samplers.position(|it| it.name == whole).map_or(31, |position| position.min(31))
    }
}
