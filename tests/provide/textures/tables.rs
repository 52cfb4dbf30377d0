//! OpenGL 3.3's formats, types and targets, with their names.

use glow::*;

macro_rules! named {
    ($($name:ident)*) => { &[$(($name, stringify!($name))),*] };
}

pub type Table = &'static [(u32, &'static str)];

pub const COLOURS: Table = named! {
    RED RG RGB RGBA SRGB SRGB_ALPHA R8 RG8 RGB8 RGBA8 R16 RG16 RGB16 RGBA16 R3_G3_B2 RGB4 RGB5 RGB565 RGB10 RGB12 RGBA2 RGBA4
    RGB5_A1 RGB10_A2 RGBA12 SRGB8 SRGB8_ALPHA8 R8_SNORM RG8_SNORM RGB8_SNORM RGBA8_SNORM R16_SNORM RG16_SNORM RGB16_SNORM
    RGBA16_SNORM R16F RG16F RGB16F RGBA16F R32F RG32F RGB32F RGBA32F R11F_G11F_B10F RGB9_E5
};

pub const INTEGERS: Table = named! {
    R8I RG8I RGB8I RGBA8I R16I RG16I RGB16I RGBA16I R32I RG32I RGB32I RGBA32I R8UI RG8UI RGB8UI RGBA8UI R16UI RG16UI RGB16UI
    RGBA16UI R32UI RG32UI RGB32UI RGBA32UI RGB10_A2UI
};

pub const DEPTHS: Table = named! {
    DEPTH_COMPONENT DEPTH_COMPONENT16 DEPTH_COMPONENT24 DEPTH_COMPONENT32 DEPTH_COMPONENT32F DEPTH_STENCIL DEPTH24_STENCIL8
    DEPTH32F_STENCIL8
};

pub const RGTC: Table = named! { COMPRESSED_RED_RGTC1 COMPRESSED_SIGNED_RED_RGTC1 COMPRESSED_RG_RGTC2 COMPRESSED_SIGNED_RG_RGTC2 };

pub const FORMATS: Table = named! {
    RED GREEN BLUE RG RGB BGR RGBA BGRA RED_INTEGER GREEN_INTEGER BLUE_INTEGER RG_INTEGER RGB_INTEGER BGR_INTEGER RGBA_INTEGER
    BGRA_INTEGER DEPTH_COMPONENT DEPTH_STENCIL
};

pub const TYPES: Table = named! {
    UNSIGNED_BYTE BYTE UNSIGNED_SHORT SHORT UNSIGNED_INT INT HALF_FLOAT FLOAT UNSIGNED_BYTE_3_3_2 UNSIGNED_BYTE_2_3_3_REV
    UNSIGNED_SHORT_5_6_5 UNSIGNED_SHORT_5_6_5_REV UNSIGNED_SHORT_4_4_4_4 UNSIGNED_SHORT_4_4_4_4_REV UNSIGNED_SHORT_5_5_5_1
    UNSIGNED_SHORT_1_5_5_5_REV UNSIGNED_INT_8_8_8_8 UNSIGNED_INT_8_8_8_8_REV UNSIGNED_INT_10_10_10_2
    UNSIGNED_INT_2_10_10_10_REV UNSIGNED_INT_10F_11F_11F_REV UNSIGNED_INT_5_9_9_9_REV UNSIGNED_INT_24_8
    FLOAT_32_UNSIGNED_INT_24_8_REV
};

pub const TARGETS: Table = named! { TEXTURE_1D TEXTURE_2D TEXTURE_3D TEXTURE_1D_ARRAY TEXTURE_2D_ARRAY TEXTURE_RECTANGLE TEXTURE_CUBE_MAP };

pub const PROXIES: Table = named! {
    PROXY_TEXTURE_1D PROXY_TEXTURE_2D PROXY_TEXTURE_3D PROXY_TEXTURE_1D_ARRAY PROXY_TEXTURE_2D_ARRAY PROXY_TEXTURE_RECTANGLE
    PROXY_TEXTURE_CUBE_MAP
};

pub fn uncompressed() -> impl Iterator<Item = (u32, &'static str)> {
    [COLOURS, INTEGERS, DEPTHS].into_iter().flatten().copied()
}

/// Each format with each type. Mesa has another error than the specification for shared exponents of other formats.
pub fn layouts() -> impl Iterator<Item = ([u32; 2], String)> {
    FORMATS
        .iter()
        .flat_map(|format| TYPES.iter().map(move |ty| ([format.0, ty.0], format!("{} {}", format.1, ty.1))))
        .filter(|([format, ty], _)| *ty != UNSIGNED_INT_5_9_9_9_REV || *format == RGB)
}

/// A format and a type that any image of `internal` takes, in which [`words_for`] gives its data.
pub fn layout_for(internal: u32) -> [u32; 2] {
    let is_in = |table: Table| table.iter().any(|it| it.0 == internal);
    match internal {
        DEPTH_STENCIL | DEPTH24_STENCIL8 | DEPTH32F_STENCIL8 => {
            [DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV]
        }
        _ if is_in(DEPTHS) => [DEPTH_COMPONENT, FLOAT],
        _ if is_in(INTEGERS) => [RGBA_INTEGER, UNSIGNED_INT],
        _ => [RGBA, FLOAT],
    }
}

/// `values`, which are from 0 to 1, as data in that layout.
pub fn words_for(internal: u32, values: impl IntoIterator<Item = f32>) -> Vec<u32> {
    let word = |(value, at): (f32, usize)| match layout_for(internal)[0] {
        RGBA_INTEGER => (value * 100.0) as u32,
        DEPTH_STENCIL if at % 2 == 1 => (value * 117.0) as u32 + at as u32 % 11,
        _ => value.to_bits(),
    };
    values.into_iter().zip(0..).map(word).collect()
}
