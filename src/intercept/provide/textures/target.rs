//! The targets of textures, and the driver's for each.
//!
//! A 1D texture is a 2D one of height 1, a 1D array is a 2D array of those, and a rectangle is a 2D texture of one level.

use crate::caps::Limit;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::{Caps, Feature};
use Target::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    D1,
    D2,
    D3,
    D1Array,
    D2Array,
    Rectangle,
    Cube,
    Buffer,
    Multisample,
    MultisampleArray,
}

/// Each with its name, its proxy's, and its binding's.
const TARGETS: [(Target, [u32; 3]); Target::COUNT] = {
    use glow::*;
    [
        (D1, [TEXTURE_1D, PROXY_TEXTURE_1D, TEXTURE_BINDING_1D]),
        (D2, [TEXTURE_2D, PROXY_TEXTURE_2D, TEXTURE_BINDING_2D]),
        (D3, [TEXTURE_3D, PROXY_TEXTURE_3D, TEXTURE_BINDING_3D]),
        (D1Array, [TEXTURE_1D_ARRAY, PROXY_TEXTURE_1D_ARRAY, TEXTURE_BINDING_1D_ARRAY]),
        (D2Array, [TEXTURE_2D_ARRAY, PROXY_TEXTURE_2D_ARRAY, TEXTURE_BINDING_2D_ARRAY]),
        (Rectangle, [TEXTURE_RECTANGLE, PROXY_TEXTURE_RECTANGLE, TEXTURE_BINDING_RECTANGLE]),
        (Cube, [TEXTURE_CUBE_MAP, PROXY_TEXTURE_CUBE_MAP, TEXTURE_BINDING_CUBE_MAP]),
        (Target::Buffer, [TEXTURE_BUFFER, TEXTURE_BUFFER, TEXTURE_BINDING_BUFFER]),
        (Multisample, [TEXTURE_2D_MULTISAMPLE, PROXY_TEXTURE_2D_MULTISAMPLE, TEXTURE_BINDING_2D_MULTISAMPLE]),
        (
            MultisampleArray,
            [
                TEXTURE_2D_MULTISAMPLE_ARRAY,
                PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY,
                TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
            ],
        ),
    ]
};

impl Target {
    pub const COUNT: usize = MultisampleArray as usize + 1;

    fn find(column: usize, name: u32) -> Option<Self> {
        TARGETS.iter().find(|row| row.1[column] == name).map(|row| row.0)
    }

    pub fn named(name: u32) -> Outcome<Self> {
        Self::find(0, name).ok_or(Failure::ENUM)
    }

    pub fn with_binding(name: u32) -> Option<Self> {
        Self::find(2, name)
    }

    pub fn name(self) -> u32 {
        TARGETS[self as usize].1[0]
    }

    pub fn for_driver(self, cx: &Layer) -> Self {
        match self {
            Buffer if cx.caps().has(Feature::TextureBuffers) => self,
            Multisample if cx.caps().has(Feature::MultisampleTextures) => self,
            MultisampleArray if cx.caps().has(Feature::MultisampleTextureArrays) => self,
            D1 | Rectangle | Buffer | Multisample => D2,
            D1Array | MultisampleArray => D2Array,
            _ => self,
        }
    }

    /// Whether the driver has the app's own binding of it at all times. The others' textures are bound only for the length
    /// of a call.
    pub fn is_native(self, cx: &Layer) -> bool {
        self.for_driver(cx) == self && !self.is_multisample()
    }

    pub fn is_multisample(self) -> bool {
        matches!(self, Multisample | MultisampleArray)
    }

    /// Whether a sampler's state applies to it.
    pub fn is_filtered(self) -> bool {
        self != Buffer && !self.is_multisample()
    }

    /// The number in the names of the functions that give it images.
    pub fn dimensions(self) -> usize {
        match self {
            D1 | Buffer => 1,
            D3 | D2Array | MultisampleArray => 3,
            _ => 2,
        }
    }

    /// The number of leading sides that halve from level to level.
    pub fn axes(self) -> usize {
        self.dimensions() - usize::from(matches!(self, D1Array | D2Array | MultisampleArray))
    }

    pub fn faces(self) -> usize {
        if self == Cube { 6 } else { 1 }
    }

    /// A size or an offset as the driver has it.
    pub fn arrange<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == D1Array { [x, z, y] } else { [x, y, z] }
    }

    fn longest_side(self, caps: &Caps) -> i32 {
        caps.limit(match self {
            D3 => Limit::Max3dTextureSize,
            Cube => Limit::MaxCubeMapTextureSize,
            _ => Limit::MaxTextureSize,
        }) as i32
    }

    pub fn levels(self, cx: &Layer) -> i32 {
        match self {
            Rectangle | Buffer | Multisample | MultisampleArray => 1,
            _ => self.longest_side(&cx.probed).ilog2() as i32 + 1,
        }
    }

    pub fn check_level(self, cx: &Layer, level: i32) -> Outcome {
        Failure::VALUE.unless((0..self.levels(cx)).contains(&level))
    }

    /// The size of the level that is `steps` below one of `size`.
    pub fn minify(self, mut size: [usize; 3], steps: i32) -> [usize; 3] {
        size[..self.axes()].iter_mut().for_each(|side| *side = (*side >> steps).max(1));
        size
    }

    /// The number of levels in a whole chain from one of `size`.
    pub fn chain_len(self, size: [usize; 3]) -> i32 {
        let longest = size[..self.axes()].iter().max().and_then(|it| it.checked_ilog2());
        if self == Rectangle { 1 } else { longest.map_or(0, |it| it as i32 + 1) }
    }
}

/// What a call on one image names.
#[derive(Clone, Copy)]
pub struct Face {
    pub target: Target,
    pub index: usize,
    pub is_proxy: bool,
}

impl Face {
    pub fn of(target: Target, index: usize) -> Self {
        Self { target, index, is_proxy: false }
    }

    pub fn named(name: u32) -> Outcome<Self> {
        match name {
            glow::TEXTURE_CUBE_MAP => Err(Failure::ENUM),
            glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z => {
                Ok(Self::of(Cube, (name - glow::TEXTURE_CUBE_MAP_POSITIVE_X) as usize))
            }
            _ => Self::first_of(name),
        }
    }

    /// The first face of a target or of a proxy.
    pub fn first_of(name: u32) -> Outcome<Self> {
        let target = Target::find(0, name).or(Target::find(1, name)).ok_or(Failure::ENUM)?;
        Ok(Self { target, index: 0, is_proxy: name != target.name() })
    }

    /// Fails unless it is of a target whose pixels are given by the functions of this many dimensions.
    pub fn having(self, dimensions: usize) -> Outcome<Self> {
        Failure::ENUM
            .unless(self.target.is_filtered() && self.target.dimensions() == dimensions)
            .map(|()| self)
    }

    pub fn real(self) -> Outcome<Self> {
        Failure::ENUM.unless(!self.is_proxy).map(|()| self)
    }

    pub fn for_driver(self, cx: &Layer) -> u32 {
        match self.target {
            Cube => glow::TEXTURE_CUBE_MAP_POSITIVE_X + self.index as u32,
            target => target.for_driver(cx).name(),
        }
    }

    /// Whether `level` may have this size. A rehearsed device's limits are reported and not enforced, here as elsewhere; so
    /// only a proxy goes by those.
    pub fn holds(self, cx: &Layer, level: i32, size: [usize; 3]) -> bool {
        let caps = if self.is_proxy { &cx.advertised.caps } else { &cx.probed };
        let (sides, layers) = size.split_at(self.target.axes());
        sides.iter().all(|side| *side <= (self.target.longest_side(caps) >> level) as usize)
            && layers.iter().all(|it| *it as i64 <= caps.limit(Limit::MaxArrayTextureLayers))
            && (self.target != Cube || size[0] == size[1])
    }

    /// Whether the driver takes its images through the functions of three dimensions.
    pub fn is_layered(self) -> bool {
        matches!(self.target, D3 | D1Array | D2Array | MultisampleArray)
    }
}
