//! The other forms of a program, which only some draws need.
//!
//! A driver takes several times as long to link a shader that is ready for every draw as one that suits
//! the draw at hand, and runs it more slowly too. So a program is translated for the plainest draw, and again
//! for each [`Variant`] when a draw first asks for it.

/// What one draw needs of the shaders. The default is the program itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// The fragment shader's part in blending.
    pub blend: Option<ShaderBlend>,
    /// The destination comes from a texture, as `gl_LastFragColorARM` is undefined for the framebuffer.
    pub avoids_arm_fetch: bool,
    /// Another program of the pipeline has the draw taken apart.
    pub is_split: bool,
    /// Each piece of the draw repeats the primitives before its own, and their fragments are discarded.
    pub skips_primitives: bool,
    /// The depth buffer holds floats, so the fragment shader writes WebGPU's depth, which clipping would round.
    pub writes_depth: Option<DepthRate>,
    /// The draw is of lines, whose flat values must be their first vertices' although the last provoke.
    pub overrides_flat: bool,
    /// Its part in a draw whose vertices are captured and replayed.
    pub pass: super::Pass,
    /// What the shaders carry out of the samplers' state.
    pub sampling: super::Sampling,
    /// The shaders' part in state that a provided version has and the driver lacks.
    pub supplied: SuppliedState,
    /// Their part in the state of the compatibility profile, where the driver lacks that.
    pub fixed: FixedState,
}

/// The state of the compatibility profile that changes what a shader does, where it isn't the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FixedState {
    /// Colours that have no qualifier are flat.
    pub is_flat: bool,
    /// The user clip planes are those of [`Helper::ClipPlane`](super::Helper::ClipPlane).
    pub has_clip_planes: bool,
    /// Each texture says how `shadow2D` and its kin spread their result.
    pub has_depth_modes: bool,
}

/// The state of desktop OpenGL that shaders carry out in the driver's place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SuppliedState {
    pub clamps_depth: Option<DepthRate>,
    /// Points have the size of `glPointSize`, and not the shader's.
    pub sets_point_size: bool,
    /// `gl_PointCoord` starts at the lower left.
    pub flips_point_coord: bool,
    /// A bit for each location whose array has blue first.
    pub bgra_attributes: u32,
    /// Each instance is drawn by a call of its own.
    pub offsets_instances: bool,
    /// Triangles are drawn as this many vertices of lines or points, by a replay of their own.
    pub outlines: Option<u32>,
    /// Primitives are cut at their clip distances, by such a replay too.
    pub clipping: Option<Clipping>,
    pub merge: Option<Merge>,
}

impl SuppliedState {
    /// If a replay draws each primitive as others: the vertices of one of those, and of them all.
    pub fn reshaping(&self) -> Option<[u32; 2]> {
        self.outlines.map(|each| [each / 3, each]).or(self.clipping.map(|it| [it.corners, it.vertices()]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clipping {
    /// 2 for lines, and 3 for triangles.
    pub corners: u32,
    /// A bit for each clip distance that is enabled.
    pub planes: u32,
}

impl Clipping {
    /// The vertices that are drawn for each primitive. Each plane can add one triangle to a polygon's fan.
    pub fn vertices(self) -> u32 {
        if self.corners == 2 { 2 } else { 3 * (1 + self.planes.count_ones()) }
    }
}

/// What becomes of the fragment shader's colours on their way to the draw buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    not(feature = "intercept"),
    expect(dead_code, reason = "only the wrapped loader provides a version")
)]
pub(crate) enum Merge {
    /// This logical operation, for each draw buffer that has these bits. One of floats has none.
    LogicOp(u32, [[u8; 4]; 8]),
    /// Each mask has a bit for each draw buffer.
    Convert {
        conversions: Conversions,
        /// Those whose alpha must stay 1, as the app's format has none.
        opaque: u8,
        /// Those that the shader blends, and how it blends RGB and alpha.
        blended: Option<(u8, [Blend; 2])>,
    },
    /// Draw buffer 0 is blended by this advanced equation.
    Advanced(u32),
    /// One output, whose red is the least step of ten bits.
    Count,
}

/// The draw buffers whose colours the driver would store wrongly, with a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Conversions {
    /// Those that the driver won't encode as sRGB, and that are to be.
    pub encoded: u8,
    /// Those that it will, and that aren't to be.
    pub raw: u8,
    /// Those that it won't clamp.
    pub clamped: u8,
}

impl Conversions {
    pub fn all(self) -> u8 {
        self.encoded | self.raw | self.clamped
    }
}

/// How often a fragment shader must run to give every sample its depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DepthRate {
    Pixel,
    Sample,
}

/// What the fragment shader puts out in each pass of blending, for RGB and then for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShaderBlend {
    pub first: [Share; 2],
    pub second: Option<[Share; 2]>,
    pub range: SourceRange,
}

impl ShaderBlend {
    pub fn reads_destination(&self) -> bool {
        self.first.iter().any(|share| matches!(share, Share::Whole(_)))
    }
}

/// What the sources are clamped to, which depends on the colour buffer (OpenGL 4.6, section 17.3.6).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SourceRange {
    Unsigned,
    Signed,
    Unbounded,
}

impl SourceRange {
    /// The least value, where the greatest is 1.
    pub fn least(self) -> Option<f32> {
        match self {
            Self::Unsigned => Some(0.0),
            Self::Signed => Some(-1.0),
            Self::Unbounded => None,
        }
    }
}

/// The shader's part of `S × Fs ± D × Fd`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Share {
    /// `S` times this factor.
    Term(u32),
    /// This factor alone.
    Factor(u32),
    /// A sum or a difference of both terms, for which it reads `D`.
    Whole(Blend),
}

/// How RGB, or alpha, is blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blend {
    pub source: u32,
    pub destination: u32,
    pub equation: u32,
}

/// From `GL_MULTIPLY` to `GL_HSL_LUMINOSITY`, in the order of their layout qualifiers (OpenGL ES 3.2, tables 15.3 and 15.4).
pub(crate) const ADVANCED_EQUATIONS: [u32; 15] = [
    0x9294, 0x9295, 0x9296, 0x9297, 0x9298, 0x9299, 0x929A, 0x929B, 0x929C, 0x929E, 0x92A0, 0x92AD, 0x92AE,
    0x92AF, 0x92B0,
];
