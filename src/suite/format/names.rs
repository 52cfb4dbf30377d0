//! The GL enumerants that tests may name.

use crate::reflection::Scalar;

/// Names with their values.
pub type Table = &'static [(&'static str, u32)];

macro_rules! table {
    ($($name:ident)* $(; $($legacy:ident = $value:expr),*)?) => {
        &[$((stringify!($name), glow::$name),)* $($((stringify!($legacy), $value),)*)?]
    };
}

// Of the compatibility profile, which glow leaves out.
pub const QUAD_STRIP: u32 = 0x0008;
pub const POLYGON: u32 = 0x0009;
pub const VERTEX_PROGRAM_TWO_SIDE: u32 = 0x8643;
pub const FLAT: u32 = 0x1D00;
pub const SMOOTH: u32 = 0x1D01;
pub const INTENSITY: u32 = 0x8049;
pub const DEPTH_TEXTURE_MODE: u32 = 0x884B;

pub const MODES: Table = table!(
    POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN QUADS PATCHES
    LINES_ADJACENCY LINE_STRIP_ADJACENCY TRIANGLES_ADJACENCY TRIANGLE_STRIP_ADJACENCY;
    QUAD_STRIP = QUAD_STRIP, POLYGON = POLYGON
);
pub const CAPABILITIES: Table = table!(
    BLEND CULL_FACE DEPTH_TEST STENCIL_TEST SCISSOR_TEST DITHER POLYGON_OFFSET_FILL RASTERIZER_DISCARD
    DEPTH_CLAMP FRAMEBUFFER_SRGB MULTISAMPLE SAMPLE_ALPHA_TO_COVERAGE SAMPLE_SHADING
    PRIMITIVE_RESTART_FIXED_INDEX PROGRAM_POINT_SIZE TEXTURE_CUBE_MAP_SEAMLESS
    CLIP_DISTANCE0 CLIP_DISTANCE1 CLIP_DISTANCE2 CLIP_DISTANCE3
    CLIP_DISTANCE4 CLIP_DISTANCE5 CLIP_DISTANCE6 CLIP_DISTANCE7;
    CLIP_PLANE0 = 0x3000, CLIP_PLANE1 = 0x3001, CLIP_PLANE2 = 0x3002, CLIP_PLANE3 = 0x3003,
    CLIP_PLANE4 = 0x3004, CLIP_PLANE5 = 0x3005, CLIP_PLANE6 = 0x3006, CLIP_PLANE7 = 0x3007,
    VERTEX_PROGRAM_POINT_SIZE = glow::PROGRAM_POINT_SIZE, VERTEX_PROGRAM_TWO_SIDE = VERTEX_PROGRAM_TWO_SIDE
);
pub const COMPARE_FUNCTIONS: Table = table!(NEVER LESS EQUAL LEQUAL GREATER NOTEQUAL GEQUAL ALWAYS);
pub const BLEND_FACTORS: Table = table!(
    ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA ONE_MINUS_SRC_ALPHA
    DST_ALPHA ONE_MINUS_DST_ALPHA CONSTANT_COLOR ONE_MINUS_CONSTANT_COLOR CONSTANT_ALPHA
    ONE_MINUS_CONSTANT_ALPHA SRC_ALPHA_SATURATE SRC1_COLOR ONE_MINUS_SRC1_COLOR SRC1_ALPHA ONE_MINUS_SRC1_ALPHA
);
pub const BLEND_EQUATIONS: Table = table!(FUNC_ADD FUNC_SUBTRACT FUNC_REVERSE_SUBTRACT MIN MAX);
pub const ADVANCED_BLEND_EQUATIONS: Table = &[
    ("MULTIPLY", 0x9294),
    ("SCREEN", 0x9295),
    ("OVERLAY", 0x9296),
    ("DARKEN", 0x9297),
    ("LIGHTEN", 0x9298),
    ("COLORDODGE", 0x9299),
    ("COLORBURN", 0x929A),
    ("HARDLIGHT", 0x929B),
    ("SOFTLIGHT", 0x929C),
    ("DIFFERENCE", 0x929E),
    ("EXCLUSION", 0x92A0),
    ("HSL_HUE", 0x92AD),
    ("HSL_SATURATION", 0x92AE),
    ("HSL_COLOR", 0x92AF),
    ("HSL_LUMINOSITY", 0x92B0),
];
pub const CLIP_ORIGINS: Table = table!(LOWER_LEFT UPPER_LEFT);
pub const CLIP_DEPTHS: Table = table!(NEGATIVE_ONE_TO_ONE ZERO_TO_ONE);
pub const DEPTH_STENCIL_MODES: Table = table!(DEPTH_COMPONENT STENCIL_INDEX);
pub const STENCIL_OPERATIONS: Table = table!(KEEP ZERO REPLACE INCR INCR_WRAP DECR DECR_WRAP INVERT);
pub const FACES: Table = table!(FRONT BACK FRONT_AND_BACK);
pub const POLYGON_MODES: Table = table!(POINT LINE FILL);
pub const SHADE_MODELS: Table = &[("smooth", SMOOTH), ("flat", FLAT)];
pub const HINTS: Table = table!(FASTEST NICEST DONT_CARE);
pub const LIGHT_PARAMETERS: Table =
    table!(; AMBIENT = 0x1200, DIFFUSE = 0x1201, SPECULAR = 0x1202, POSITION = 0x1203);
pub const UNIFORM_PARAMETERS: Table = table!(
    UNIFORM_SIZE UNIFORM_OFFSET UNIFORM_ARRAY_STRIDE UNIFORM_MATRIX_STRIDE UNIFORM_IS_ROW_MAJOR
);
pub const WINDINGS: Table = table!(CW CCW);
pub const FILTERS: Table = table!(
    NEAREST LINEAR NEAREST_MIPMAP_NEAREST LINEAR_MIPMAP_NEAREST NEAREST_MIPMAP_LINEAR LINEAR_MIPMAP_LINEAR
);
pub const WRAPS: Table = table!(REPEAT MIRRORED_REPEAT CLAMP_TO_EDGE CLAMP_TO_BORDER);
pub const SWIZZLES: Table = table!(RED GREEN BLUE ALPHA ZERO ONE);
pub const DEPTH_MODES: Table = table!(RED ALPHA LUMINANCE; INTENSITY = INTENSITY);
pub const COMPARE_MODES: Table = table!(NONE COMPARE_REF_TO_TEXTURE);
pub const BUFFER_BITS: Table = &[
    ("color", glow::COLOR_BUFFER_BIT),
    ("depth", glow::DEPTH_BUFFER_BIT),
    ("stencil", glow::STENCIL_BUFFER_BIT),
];
pub const SWITCHES: &[(&str, bool)] = &[("true", true), ("false", false), ("1", true), ("0", false)];
pub const TEXTURE_TARGETS: Table = &[
    ("1D", glow::TEXTURE_1D),
    ("2D", glow::TEXTURE_2D),
    ("3D", glow::TEXTURE_3D),
    ("Rect", glow::TEXTURE_RECTANGLE),
    ("Cube", glow::TEXTURE_CUBE_MAP),
    ("1DArray", glow::TEXTURE_1D_ARRAY),
    ("2DArray", glow::TEXTURE_2D_ARRAY),
    ("2DMS", glow::TEXTURE_2D_MULTISAMPLE),
    ("2DMSArray", glow::TEXTURE_2D_MULTISAMPLE_ARRAY),
    ("CubeArray", glow::TEXTURE_CUBE_MAP_ARRAY),
];

/// The name of `value` in `table`, for messages.
pub fn name_in(table: Table, value: u32) -> &'static str {
    table.iter().find(|row| row.1 == value).map_or("?", |row| row.0)
}

/// What a format's components mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// From 0 to 1, or from -1 to 1 when the texels are signed.
    Normalised,
    Float,
    Int,
    Uint,
    Depth,
    DepthStencil,
}

/// The format of a texture or a render target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    pub name: &'static str,
    /// The sized internal format.
    pub internal: u32,
    pub class: Class,
    pub components: usize,
    /// The type in which components are uploaded.
    pub scalar: Scalar,
}

macro_rules! formats {
    ($($class:ident $scalar:ident: $($name:ident $components:literal)*;)*) => {
        pub const FORMATS: &[(&str, PixelFormat)] = &[$($((stringify!($name), PixelFormat {
            name: stringify!($name),
            internal: glow::$name,
            class: Class::$class,
            components: $components,
            scalar: Scalar::$scalar,
        }),)*)*];
    };
}

formats! {
    Normalised U8: RGBA8 4 RGB8 3 RG8 2 R8 1 SRGB8_ALPHA8 4 SRGB8 3 RGB565 3 RGBA4 4 RGB5_A1 4;
    Normalised I8: RGBA8_SNORM 4 RG8_SNORM 2 R8_SNORM 1;
    Normalised U16: RGBA16 4 RG16 2 R16 1 RGB10_A2 4;
    Float F32: RGBA32F 4 RGB32F 3 RG32F 2 R32F 1 RGBA16F 4 RGB16F 3 RG16F 2 R16F 1 R11F_G11F_B10F 3 RGB9_E5 3;
    Int I8: RGBA8I 4 RG8I 2 R8I 1;
    Int I16: RGBA16I 4 RG16I 2 R16I 1;
    Int I32: RGBA32I 4 RG32I 2 R32I 1;
    Uint U8: RGBA8UI 4 RG8UI 2 R8UI 1;
    Uint U16: RGBA16UI 4 RG16UI 2 R16UI 1 RGB10_A2UI 4;
    Uint U32: RGBA32UI 4 RG32UI 2 R32UI 1;
    Depth U16: DEPTH_COMPONENT16 1;
    Depth U32: DEPTH_COMPONENT24 1;
    Depth F32: DEPTH_COMPONENT32F 1;
    DepthStencil U32: DEPTH24_STENCIL8 1;
}

impl PixelFormat {
    pub const RGBA8: Self = FORMATS[0].1;

    /// The format with this sized internal format, which must be in the table.
    pub fn of(internal: u32) -> Self {
        FORMATS.iter().find(|row| row.1.internal == internal).expect("the format is in the table").1
    }

    /// Formats that leave the choice to the driver, with a choice that it may make.
    pub const UNSIZED: Table = &[
        ("RGBA", glow::RGBA8),
        ("RGB", glow::RGB8),
        ("COMPRESSED_RGBA", glow::RGBA8),
        ("COMPRESSED_RGB", glow::RGB8),
        ("DEPTH_COMPONENT", glow::DEPTH_COMPONENT24),
    ];
}
