//! The table of built-in functions.
//!
//! A row is `[what T may be] result (parameters) gate;`. A function that is only another spelling
//! of one says so with `= Other`, and the tree always holds that other.
#![allow(non_upper_case_globals)]

use super::gate::*;
use super::signature::{Overload, Parameter, Passing, Pattern, Shapes, shape_bit};
use crate::caps::Extension::*;
use crate::caps::{Feature as F, NEVER};
use crate::glsl::Scalar::{self, *};
use crate::glsl::{Dim, Type};

macro_rules! parameters {
    ($($name:ident = $pattern:expr;)*) => { $(const $name: Parameter = plain($pattern);)* };
}

const fn plain(pattern: Pattern) -> Parameter {
    Parameter { pattern, passing: Passing::In }
}

const fn fixed(scalar: Scalar, count: u8) -> Pattern {
    Pattern::Exactly(Type::vector(scalar, count))
}

const fn generic(scalar: Option<Scalar>, min: u8) -> Pattern {
    Pattern::Generic { scalar, min }
}

parameters! {
    void = Pattern::Exactly(Type::Void); counter = Pattern::Exactly(Type::AtomicCounter);
    boolean = fixed(Bool, 1); int = fixed(I32, 1); uint = fixed(U32, 1); float = fixed(F32, 1);
    double = fixed(F64, 1); int64 = fixed(I64, 1); uint64 = fixed(U64, 1);
    vec2 = fixed(F32, 2); vec3 = fixed(F32, 3); vec4 = fixed(F32, 4); f16vec2 = fixed(F16, 2);
    ivec2 = fixed(I32, 2); uvec2 = fixed(U32, 2); uvec4 = fixed(U32, 4);
    T = Pattern::Sized(1); T3 = Pattern::Sized(3); T4 = Pattern::Sized(4);
    genT = generic(None, 1); vecT = generic(None, 2); bvec = generic(Some(Bool), 2);
    genB = generic(Some(Bool), 1); genI = generic(Some(I32), 1); genU = generic(Some(U32), 1);
    genF = generic(Some(F32), 1); genD = generic(Some(F64), 1);
    genI64 = generic(Some(I64), 1); genU64 = generic(Some(U64), 1);
    mat = Pattern::Matrix; square = Pattern::SquareMatrix; transposed = Pattern::Transposed;
    column = Pattern::Column; row = Pattern::Row;
    texel = Pattern::Texel; coords = Pattern::Coordinates; place = Pattern::Place; proj = Pattern::Projective;
    axes = Pattern::Axes(F32); address = Pattern::Address; size = Pattern::Size;
}

const fn passed(passing: Passing, parameter: Parameter) -> Parameter {
    Parameter { passing, ..parameter }
}

const fn out(parameter: Parameter) -> Parameter {
    passed(Passing::Out, parameter)
}

const fn s(shapes: Shapes) -> Parameter {
    plain(Pattern::Sampler(shapes))
}

const bias: Parameter = passed(Passing::Bias, float);
const literal: Parameter = passed(Passing::Constant, int);
const offset: Parameter = passed(Passing::Constant, plain(Pattern::Axes(I32)));
const offsets: Parameter = passed(Passing::Constant, plain(Pattern::FourOffsets));
const input: Parameter = passed(Passing::Interpolant, genT);
const memory: Parameter = passed(Passing::Memory, T);
const image: Parameter = plain(Pattern::Image(D1 | D2 | D3 | CUBE | RECT | BUFFER | D1_A | D2_A | CUBE_A));
const image_ms: Parameter = plain(Pattern::Image(MS | MS_A));

// Texture shapes: `_A` is an array, and `_S` a shadow sampler.
const D1: Shapes = shape_bit(Dim::D1, false, false);
const D2: Shapes = shape_bit(Dim::D2, false, false);
const D3: Shapes = shape_bit(Dim::D3, false, false);
const CUBE: Shapes = shape_bit(Dim::Cube, false, false);
const RECT: Shapes = shape_bit(Dim::Rect, false, false);
const BUFFER: Shapes = shape_bit(Dim::Buffer, false, false);
const EXTERNAL: Shapes = shape_bit(Dim::External, false, false);
const MS: Shapes = shape_bit(Dim::Multisample, false, false);
const MS_A: Shapes = shape_bit(Dim::Multisample, true, false);
const D1_A: Shapes = shape_bit(Dim::D1, true, false);
const D2_A: Shapes = shape_bit(Dim::D2, true, false);
const CUBE_A: Shapes = shape_bit(Dim::Cube, true, false);
const D1_S: Shapes = shape_bit(Dim::D1, false, true);
const D2_S: Shapes = shape_bit(Dim::D2, false, true);
const CUBE_S: Shapes = shape_bit(Dim::Cube, false, true);
const RECT_S: Shapes = shape_bit(Dim::Rect, false, true);
const D1_AS: Shapes = shape_bit(Dim::D1, true, true);
const D2_AS: Shapes = shape_bit(Dim::D2, true, true);
const CUBE_AS: Shapes = shape_bit(Dim::Cube, true, true);
/// The shapes that can be projected and have levels.
const FLAT: Shapes = D1 | D2 | D3 | D1_S | D2_S;
/// The shapes that take an offset together with a level.
const OFFSET: Shapes = FLAT | D1_A | D2_A | D1_AS;
const LEVELS: Shapes = OFFSET | CUBE | CUBE_A | CUBE_S | D2_AS | CUBE_AS;
const RECTS: Shapes = RECT | RECT_S;
/// The shapes that may be sparse and take an offset together with a level.
const PAGED: Shapes = D2 | D3 | D2_A | D2_S;

// What T may be.
const NONE: &[Scalar] = &[F32];
const SINGLE: &[Scalar] = &[F32, F16];
const REAL: &[Scalar] = &[F32, F64, F16];
const SIGNED: &[Scalar] = &[I32, I64, I16, I8];
const WHOLE: &[Scalar] = &[I32, U32, I64, U64, I16, U16, I8, U8];
const WORD: &[Scalar] = &[I32, U32];
const TEXEL: &[Scalar] = &[F32, I32, U32];
const NUMBER: &[Scalar] = &[F32, I32, U32, F64, I64, U64, F16, I16, U16, I8, U8];
const BITS: &[Scalar] = &[I32, U32, Bool, I64, U64, I16, U16, I8, U8];
const EVERY: &[Scalar] = &[F32, I32, U32, Bool, F64, I64, U64, F16, I16, U16, I8, U8];
const ATOMIC: &[Scalar] = &[U32, I32];

const COMMON: Gate = with(F::CommonFunctions);
const INTEGER: Gate = with(F::IntegerFunctions);
const MODERN: Gate = since(130, 300, &[]);
const TEXELS: Gate = with(F::TexelAccess);
const LOD: Gate = MODERN.part_of(F::TextureLod);
const SHADOW_LOD: Gate = with(F::ShadowLod);
const DESKTOP: Gate = since(110, NEVER, &[]).legacy();
const VERTEX_LOD: Gate = LEGACY.only(VERT);
const DESKTOP_VERTEX_LOD: Gate = DESKTOP.only(VERT);
const DESKTOP_LOD: Gate = since(130, NEVER, &[ArbShaderTextureLod]).part_of(F::TextureLod).legacy();
const ARB_LOD: Gate = through(&[ArbShaderTextureLod], F::TextureLod).legacy();
const EXT_LOD: Gate = through(&[ExtShaderTextureLod], F::TextureLod).legacy();
const EXT_SHADOW: Gate = through(&[ExtShadowSamplers], F::ShadowSamplers).legacy();
const EXT_ARRAY: Gate = through(&[ExtTextureArray], F::TextureArrays).legacy();
const VOLUME: Gate = with(F::Texture3d).legacy();
const SPARSE: Gate = with(F::SparseResidency);
const LOD_CLAMP: Gate = with(F::LodClamp).only(FRAG);
const DERIVATIVE: Gate = with(F::Derivatives).only(FRAG);
const CONTROL: Gate = with(F::DerivativeControl).only(FRAG);
const INTERPOLATE: Gate = with(F::SampleInterpolation).only(FRAG);
const BUFFER_ATOMIC: Gate = since(430, 310, &[ArbShaderStorageBufferObject, ArbComputeShader]);
const BARRIER: Gate = since(430, 310, &[ArbComputeShader]);
const COUNTER_OP: Gate = since(460, NEVER, &[]);
const ARB_COUNTER_OP: Gate = since(NEVER, NEVER, &[ArbShaderAtomicCounterOps]);
/// For spellings that sources may use, and that no target is given.
const SHADER4: Gate = since(NEVER, NEVER, &[ExtGpuShader4]).legacy();
const IMAGE_ATOMIC: Gate = with(F::ImageAtomics);
const ARB_VOTE: Gate = through(&[ArbShaderGroupVote], F::GroupVote);
const VOTE: Gate = since(460, NEVER, &[]).part_of(F::GroupVote);
const SUBGROUP: Gate = through(&[KhrShaderSubgroupBasic], F::Subgroups);
const SUBGROUP_VOTE: Gate = through(&[KhrShaderSubgroupVote], F::Subgroups);
const BALLOT: Gate = through(&[KhrShaderSubgroupBallot], F::Subgroups);
const SHUFFLE: Gate = through(&[KhrShaderSubgroupShuffle], F::Subgroups);
const RELATIVE: Gate = through(&[KhrShaderSubgroupShuffleRelative], F::Subgroups);
const ARITHMETIC: Gate = through(&[KhrShaderSubgroupArithmetic], F::Subgroups);
const QUAD: Gate = through(&[KhrShaderSubgroupQuad], F::Subgroups);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    /// A function of its arguments alone, so constant when they are.
    Pure,
    /// Reads something besides its arguments, or writes to one.
    Impure,
    /// Changes memory, or orders or emits something.
    Effect,
}

struct Entry {
    name: &'static str,
    class: Class,
    meaning: Builtin,
    overloads: &'static [Overload],
    universal: bool,
}

const fn entry(
    name: &'static str,
    class: Class,
    meanings: &[Builtin],
    overloads: &'static [Overload],
) -> Entry {
    let (mut universal, mut at) = (true, 0);
    while at < overloads.len() {
        universal &= overloads[at].gate.is_universal();
        at += 1;
    }
    Entry { name, class, meaning: meanings[meanings.len() - 1], overloads, universal }
}

macro_rules! functions {
    ($($class:ident { $($($row:ident $name:literal $(= $meaning:ident)?),+ => $overloads:tt)* })*) => {
        /// A built-in function, under one of its names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $($($($row,)+)*)* }

        impl Builtin {
            const ALL: &'static [Self] = &[$($($(Self::$row,)+)*)*];

            pub fn from_name(name: &str) -> Option<Self> {
                // Most names are the author's, and this tells nearly all of those at once.
                static MAY_BE: [bool; 4096] = {
                    let mut table = [false; 4096];
                    $($($(table[sketch($name)] = true;)+)*)*
                    table
                };
                if !MAY_BE[sketch(name)] {
                    return None;
                }
                match name { $($($($name => Some(Self::$row),)+)*)* _ => None }
            }
        }

        static TABLE: &[Entry] = &[$($($(
            entry($name, Class::$class, &[Builtin::$row $(, Builtin::$meaning)?], overloads!($overloads)),
        )+)*)*];
    };
}

/// A number below 4096, from a name's ends and length.
const fn sketch(name: &str) -> usize {
    match *name.as_bytes() {
        [first, .., last] => (first as usize * 131 + last as usize * 29 + name.len() * 701) % 4096,
        _ => 0,
    }
}

macro_rules! overloads {
    ({ $([$scalars:expr] $result:ident ($($parameter:expr),*) $gate:expr;)+ }) => {
        &[$(Overload { scalars: $scalars, result: $result, parameters: &[$($parameter),*], gate: $gate }),+]
    };
}

impl Builtin {
    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    pub(super) fn overloads(self) -> &'static [Overload] {
        TABLE[self as usize].overloads
    }

    /// The gates of its overloads.
    pub fn gates(self) -> impl Iterator<Item = &'static Gate> {
        self.overloads().iter().map(|overload| &overload.gate)
    }

    /// The function that this is a spelling of, which is usually itself.
    pub fn meaning(self) -> Self {
        TABLE[self as usize].meaning
    }

    /// This function, and then its other spellings.
    pub fn spellings(self) -> impl Iterator<Item = Self> {
        let others = Self::ALL.iter().copied().filter(move |other| *other != self && other.meaning() == self);
        std::iter::once(self).chain(others)
    }

    /// Whether every target has every overload.
    pub fn is_universal(self) -> bool {
        TABLE[self as usize].universal
    }

    /// Whether a call with constant arguments is a constant expression.
    pub fn folds(self) -> bool {
        TABLE[self as usize].class == Class::Pure
    }

    /// Whether a call changes more than its `out` arguments.
    pub fn has_effects(self) -> bool {
        TABLE[self as usize].class == Class::Effect
    }
}

functions! {
    Pure {
        Radians "radians", Degrees "degrees", Sin "sin", Cos "cos", Tan "tan", Asin "asin", Acos "acos",
        Exp "exp", Log "log", Exp2 "exp2", Log2 "log2" => { [SINGLE] genT (genT) ALWAYS; }
        Atan "atan" => { [SINGLE] genT (genT) ALWAYS; [SINGLE] genT (genT, genT) ALWAYS; }
        Pow "pow" => { [SINGLE] genT (genT, genT) ALWAYS; }
        Sinh "sinh", Cosh "cosh", Tanh "tanh", Asinh "asinh", Acosh "acosh", Atanh "atanh" => {
            [SINGLE] genT (genT) COMMON;
        }
        Sqrt "sqrt", InverseSqrt "inversesqrt", Floor "floor", Ceil "ceil", Fract "fract", Normalize "normalize" => {
            [REAL] genT (genT) ALWAYS;
        }
        Abs "abs", Sign "sign" => { [REAL] genT (genT) ALWAYS; [SIGNED] genT (genT) COMMON; }
        Trunc "trunc", Round "round", RoundEven "roundEven" => { [REAL] genT (genT) COMMON; }
        Mod "mod" => { [REAL] genT (genT, genT) ALWAYS; [REAL] genT (vecT, T) ALWAYS; }
        Min "min", Max "max" => {
            [REAL] genT (genT, genT) ALWAYS; [REAL] genT (vecT, T) ALWAYS;
            [WHOLE] genT (genT, genT) COMMON; [WHOLE] genT (vecT, T) COMMON;
        }
        Clamp "clamp" => {
            [REAL] genT (genT, genT, genT) ALWAYS; [REAL] genT (vecT, T, T) ALWAYS;
            [WHOLE] genT (genT, genT, genT) COMMON; [WHOLE] genT (vecT, T, T) COMMON;
        }
        Mix "mix" => {
            [REAL] genT (genT, genT, genT) ALWAYS; [REAL] genT (vecT, vecT, T) ALWAYS;
            [REAL] genT (genT, genT, genB) COMMON; [BITS] genT (genT, genT, genB) with(F::IntegerMix);
        }
        Step "step" => { [REAL] genT (genT, genT) ALWAYS; [REAL] genT (T, vecT) ALWAYS; }
        SmoothStep "smoothstep" => { [REAL] genT (genT, genT, genT) ALWAYS; [REAL] genT (T, T, vecT) ALWAYS; }
        IsNan "isnan", IsInf "isinf" => { [REAL] genB (genT) COMMON; }
        Min3 "min3", Max3 "max3", Mid3 "mid3" => { [TEXEL] genT (genT, genT, genT) with(F::TrinaryMinMax); }
        Fma "fma" => { [SINGLE] genT (genT, genT, genT) with(F::Fma); [NONE] genD (genD, genD, genD) with(F::Doubles); }
        Ldexp "ldexp" => { [SINGLE] genT (genT, genI) with(F::Frexp); [NONE] genD (genD, genI) with(F::Doubles); }

        FloatBitsToInt "floatBitsToInt" => { [NONE] genI (genF) with(F::BitCasts); }
        FloatBitsToUint "floatBitsToUint" => { [NONE] genU (genF) with(F::BitCasts); }
        IntBitsToFloat "intBitsToFloat" => { [NONE] genF (genI) with(F::BitCasts); }
        UintBitsToFloat "uintBitsToFloat" => { [NONE] genF (genU) with(F::BitCasts); }
        DoubleBitsToInt64 "doubleBitsToInt64" => { [NONE] genI64 (genD) with(F::Int64); }
        DoubleBitsToUint64 "doubleBitsToUint64" => { [NONE] genU64 (genD) with(F::Int64); }
        Int64BitsToDouble "int64BitsToDouble" => { [NONE] genD (genI64) with(F::Int64); }
        Uint64BitsToDouble "uint64BitsToDouble" => { [NONE] genD (genU64) with(F::Int64); }
        PackUnorm2x16 "packUnorm2x16" => { [NONE] uint (vec2) with(F::PackUnorm2x16); }
        UnpackUnorm2x16 "unpackUnorm2x16" => { [NONE] vec2 (uint) with(F::PackUnorm2x16); }
        PackSnorm2x16 "packSnorm2x16", PackHalf2x16 "packHalf2x16" => { [NONE] uint (vec2) with(F::Pack2x16); }
        UnpackSnorm2x16 "unpackSnorm2x16", UnpackHalf2x16 "unpackHalf2x16" => { [NONE] vec2 (uint) with(F::Pack2x16); }
        PackUnorm4x8 "packUnorm4x8", PackSnorm4x8 "packSnorm4x8" => { [NONE] uint (vec4) with(F::Pack4x8); }
        UnpackUnorm4x8 "unpackUnorm4x8", UnpackSnorm4x8 "unpackSnorm4x8" => { [NONE] vec4 (uint) with(F::Pack4x8); }
        PackDouble2x32 "packDouble2x32" => { [NONE] double (uvec2) with(F::Doubles); }
        UnpackDouble2x32 "unpackDouble2x32" => { [NONE] uvec2 (double) with(F::Doubles); }
        PackInt2x32 "packInt2x32" => { [NONE] int64 (ivec2) with(F::Int64); }
        UnpackInt2x32 "unpackInt2x32" => { [NONE] ivec2 (int64) with(F::Int64); }
        PackUint2x32 "packUint2x32" => { [NONE] uint64 (uvec2) with(F::Int64); }
        UnpackUint2x32 "unpackUint2x32" => { [NONE] uvec2 (uint64) with(F::Int64); }

        Length "length" => { [REAL] T (genT) ALWAYS; }
        Distance "distance", Dot "dot" => { [REAL] T (genT, genT) ALWAYS; }
        Cross "cross" => { [REAL] T3 (T3, T3) ALWAYS; }
        FaceForward "faceforward" => { [REAL] genT (genT, genT, genT) ALWAYS; }
        Reflect "reflect" => { [REAL] genT (genT, genT) ALWAYS; }
        Refract "refract" => { [REAL] genT (genT, genT, T) ALWAYS; }
        MatrixCompMult "matrixCompMult" => { [REAL] mat (mat, mat) ALWAYS; }
        OuterProduct "outerProduct" => { [REAL] mat (column, row) with(F::MatrixFunctions); }
        Transpose "transpose" => { [REAL] transposed (mat) with(F::MatrixFunctions); }
        Determinant "determinant" => { [REAL] T (square) with(F::Determinant); }
        Inverse "inverse" => { [REAL] square (square) with(F::Inverse); }

        LessThan "lessThan", LessThanEqual "lessThanEqual", GreaterThan "greaterThan",
        GreaterThanEqual "greaterThanEqual" => { [NUMBER] bvec (vecT, vecT) ALWAYS; }
        Equal "equal", NotEqual "notEqual" => { [EVERY] bvec (vecT, vecT) ALWAYS; }
        Any "any", All "all" => { [NONE] boolean (bvec) ALWAYS; }
        Not "not" => { [NONE] bvec (bvec) ALWAYS; }

        BitfieldExtract "bitfieldExtract" => { [WORD] genT (genT, int, int) INTEGER; }
        BitfieldInsert "bitfieldInsert" => { [WORD] genT (genT, genT, int, int) INTEGER; }
        BitfieldReverse "bitfieldReverse" => { [WORD] genT (genT) INTEGER; }
        BitCount "bitCount", FindLsb "findLSB", FindMsb "findMSB" => { [WORD] genI (genT) INTEGER; }
    }
    Impure {
        Modf "modf" => { [REAL] genT (genT, out(genT)) COMMON; }
        Frexp "frexp" => {
            [SINGLE] genT (genT, out(genI)) with(F::Frexp); [NONE] genD (genD, out(genI)) with(F::Doubles);
        }
        UaddCarry "uaddCarry", UsubBorrow "usubBorrow" => { [NONE] genU (genU, genU, out(genU)) INTEGER; }
        UmulExtended "umulExtended" => { [NONE] void (genU, genU, out(genU), out(genU)) INTEGER; }
        ImulExtended "imulExtended" => { [NONE] void (genI, genI, out(genI), out(genI)) INTEGER; }
        PackFloat2x16 "packFloat2x16" => { [NONE] uint (f16vec2) with(F::Float16); }
        UnpackFloat2x16 "unpackFloat2x16" => { [NONE] f16vec2 (uint) with(F::Float16); }
        Ftransform "ftransform" => { [NONE] vec4 () FIXED.only(VERT); }
        Noise1 "noise1" => { [NONE] float (genF) since(110, NEVER, &[]); }
        Noise2 "noise2" => { [NONE] vec2 (genF) since(110, NEVER, &[]); }
        Noise3 "noise3" => { [NONE] vec3 (genF) since(110, NEVER, &[]); }
        Noise4 "noise4" => { [NONE] vec4 (genF) since(110, NEVER, &[]); }

        DFdx "dFdx", DFdy "dFdy", Fwidth "fwidth" => { [SINGLE] genT (genT) DERIVATIVE; }
        DFdxFine "dFdxFine", DFdyFine "dFdyFine", FwidthFine "fwidthFine" => { [SINGLE] genT (genT) CONTROL; }
        DFdxCoarse "dFdxCoarse", DFdyCoarse "dFdyCoarse", FwidthCoarse "fwidthCoarse" => {
            [SINGLE] genT (genT) with(F::CoarseDerivatives).only(FRAG);
        }
        InterpolateAtCentroid "interpolateAtCentroid" => { [SINGLE] genT (input) INTERPOLATE; }
        InterpolateAtSample "interpolateAtSample" => { [SINGLE] genT (input, int) INTERPOLATE; }
        InterpolateAtOffset "interpolateAtOffset" => { [SINGLE] genT (input, vec2) INTERPOLATE; }

        TextureSize "textureSize" => {
            [TEXEL] size (s(LEVELS | EXTERNAL), int) TEXELS; [TEXEL] size (s(RECTS | BUFFER | MS | MS_A)) TEXELS;
        }
        TextureQueryLevels "textureQueryLevels" => { [TEXEL] int (s(LEVELS)) with(F::TextureLevels); }
        TextureSamples "textureSamples" => { [TEXEL] int (s(MS | MS_A)) with(F::TextureSamples); }
        TextureQueryLod "textureQueryLod" => {
            [TEXEL] vec2 (s(LEVELS), axes) since(400, NEVER, &[]).part_of(F::TextureQueryLod).only(FRAG);
        }
        TextureQueryLodArb "textureQueryLOD" = TextureQueryLod => {
            [TEXEL] vec2 (s(LEVELS), axes)
                through(&[ArbTextureQueryLod, ExtTextureQueryLod], F::TextureQueryLod).only(FRAG);
        }
        Texture "texture" => {
            [TEXEL] texel (s(OFFSET | CUBE | CUBE_A | CUBE_S | EXTERNAL), coords, bias) MODERN;
            [TEXEL] texel (s(RECTS | D2_AS), coords) MODERN;
            [TEXEL] texel (s(CUBE_AS), coords, float) MODERN;
            [TEXEL] texel (s(D2_AS), coords, float) SHADOW_LOD.only(FRAG);
            [TEXEL] texel (s(CUBE_AS), coords, float, float) SHADOW_LOD.only(FRAG);
        }
        TextureProj "textureProj" => {
            [TEXEL] texel (s(FLAT | EXTERNAL), proj, bias) MODERN; [TEXEL] texel (s(D1 | D2 | EXTERNAL), vec4, bias) MODERN;
            [TEXEL] texel (s(RECTS), proj) MODERN; [TEXEL] texel (s(RECT), vec4) MODERN;
        }
        TextureLod "textureLod" => {
            [TEXEL] texel (s(OFFSET | CUBE | CUBE_A), coords, float) LOD;
            [TEXEL] texel (s(D2_AS | CUBE_S), coords, float) SHADOW_LOD;
            [TEXEL] texel (s(CUBE_AS), coords, float, float) SHADOW_LOD;
        }
        TextureOffset "textureOffset" => {
            [TEXEL] texel (s(OFFSET), coords, offset, bias) TEXELS; [TEXEL] texel (s(RECTS), coords, offset) TEXELS;
            [TEXEL] texel (s(D2_AS), coords, offset) since(430, NEVER, &[]);
            [TEXEL] texel (s(D2_AS), coords, offset, bias) SHADOW_LOD;
        }
        TextureProjOffset "textureProjOffset" => {
            [TEXEL] texel (s(FLAT), proj, offset, bias) TEXELS; [TEXEL] texel (s(D1 | D2), vec4, offset, bias) TEXELS;
            [TEXEL] texel (s(RECTS), proj, offset) TEXELS; [TEXEL] texel (s(RECT), vec4, offset) TEXELS;
        }
        TextureLodOffset "textureLodOffset" => {
            [TEXEL] texel (s(OFFSET), coords, float, offset) TEXELS;
            [TEXEL] texel (s(D2_AS), coords, float, offset) SHADOW_LOD;
        }
        TextureProjLod "textureProjLod" => {
            [TEXEL] texel (s(FLAT), proj, float) LOD; [TEXEL] texel (s(D1 | D2), vec4, float) LOD;
        }
        TextureProjLodOffset "textureProjLodOffset" => {
            [TEXEL] texel (s(FLAT), proj, float, offset) TEXELS; [TEXEL] texel (s(D1 | D2), vec4, float, offset) TEXELS;
        }
        TextureGrad "textureGrad" => {
            [TEXEL] texel (s(OFFSET | RECTS | CUBE | CUBE_A | CUBE_S | D2_AS), coords, axes, axes) LOD;
        }
        TextureGradOffset "textureGradOffset" => {
            [TEXEL] texel (s(OFFSET | RECTS | D2_AS), coords, axes, axes, offset) TEXELS;
        }
        TextureProjGrad "textureProjGrad" => {
            [TEXEL] texel (s(FLAT | RECTS), proj, axes, axes) LOD; [TEXEL] texel (s(D1 | D2 | RECT), vec4, axes, axes) LOD;
        }
        TextureProjGradOffset "textureProjGradOffset" => {
            [TEXEL] texel (s(FLAT | RECTS), proj, axes, axes, offset) TEXELS;
            [TEXEL] texel (s(D1 | D2 | RECT), vec4, axes, axes, offset) TEXELS;
        }
        TexelFetch "texelFetch" => {
            [TEXEL] texel (s(D1 | D2 | D3 | D1_A | D2_A | MS | MS_A | EXTERNAL), address, int) TEXELS;
            [TEXEL] texel (s(RECT | BUFFER), address) TEXELS;
        }
        TexelFetchOffset "texelFetchOffset" => {
            [TEXEL] texel (s(D1 | D2 | D3 | D1_A | D2_A), address, int, offset) TEXELS;
            [TEXEL] texel (s(RECT), address, offset) TEXELS;
        }
        TextureGather "textureGather" => {
            [TEXEL] T4 (s(D2 | D2_A | CUBE | CUBE_A), place) with(F::TextureGather);
            [TEXEL] T4 (s(RECT), place) with(F::GatherComponents);
            [TEXEL] T4 (s(D2 | D2_A | CUBE | CUBE_A | RECT), place, literal) with(F::GatherComponents);
            [TEXEL] T4 (s(D2_S | D2_AS | CUBE_S | CUBE_AS | RECT_S), place, float) with(F::GatherComponents);
        }
        TextureGatherOffset "textureGatherOffset" => {
            [TEXEL] T4 (s(D2 | D2_A), place, offset) with(F::TextureGather);
            [TEXEL] T4 (s(D2 | D2_A), place, offset, literal) with(F::GatherComponents);
            [TEXEL] T4 (s(D2_S | D2_AS), place, float, offset) with(F::GatherComponents);
            [TEXEL] T4 (s(D2 | D2_A | RECT), place, ivec2) with(F::GatherOffsets);
            [TEXEL] T4 (s(D2 | D2_A | RECT), place, ivec2, literal) with(F::GatherOffsets);
            [TEXEL] T4 (s(D2_S | D2_AS | RECT_S), place, float, ivec2) with(F::GatherOffsets);
        }
        TextureGatherOffsets "textureGatherOffsets" => {
            [TEXEL] T4 (s(D2 | D2_A | RECT), place, offsets) with(F::GatherOffsets);
            [TEXEL] T4 (s(D2 | D2_A | RECT), place, offsets, literal) with(F::GatherOffsets);
            [TEXEL] T4 (s(D2_S | D2_AS | RECT_S), place, float, offsets) with(F::GatherOffsets);
        }

        Texture1d "texture1D" = Texture => { [NONE] vec4 (s(D1), coords, bias) DESKTOP; }
        Texture2d "texture2D" = Texture => {
            [NONE] vec4 (s(D2), coords, bias) LEGACY; [NONE] vec4 (s(EXTERNAL), coords) LEGACY;
        }
        Texture3d "texture3D" = Texture => { [NONE] vec4 (s(D3), coords, bias) VOLUME; }
        TextureCube "textureCube" = Texture => { [NONE] vec4 (s(CUBE), coords, bias) LEGACY; }
        Texture2dRect "texture2DRect" = Texture => { [NONE] vec4 (s(RECT), coords) DESKTOP; }
        Texture1dArray "texture1DArray" = Texture => { [NONE] vec4 (s(D1_A), coords, bias) EXT_ARRAY; }
        Texture2dArray "texture2DArray" = Texture => { [NONE] vec4 (s(D2_A), coords, bias) EXT_ARRAY; }
        Shadow2dExt "shadow2DEXT" = Texture => { [NONE] float (s(D2_S), coords) EXT_SHADOW; }
        Texture1dProj "texture1DProj" = TextureProj => {
            [NONE] vec4 (s(D1), proj, bias) DESKTOP; [NONE] vec4 (s(D1), vec4, bias) DESKTOP;
        }
        Texture2dProj "texture2DProj" = TextureProj => {
            [NONE] vec4 (s(D2 | EXTERNAL), proj, bias) LEGACY; [NONE] vec4 (s(D2 | EXTERNAL), vec4, bias) LEGACY;
        }
        Texture3dProj "texture3DProj" = TextureProj => { [NONE] vec4 (s(D3), proj, bias) VOLUME; }
        Texture2dRectProj "texture2DRectProj" = TextureProj => {
            [NONE] vec4 (s(RECT), proj) DESKTOP; [NONE] vec4 (s(RECT), vec4) DESKTOP;
        }
        Shadow2dProjExt "shadow2DProjEXT" = TextureProj => { [NONE] float (s(D2_S), proj) EXT_SHADOW; }
        Texture1dLod "texture1DLod" = TextureLod => {
            [NONE] vec4 (s(D1), coords, float) DESKTOP_VERTEX_LOD; [NONE] vec4 (s(D1), coords, float) DESKTOP_LOD;
        }
        Texture2dLod "texture2DLod" = TextureLod => {
            [NONE] vec4 (s(D2), coords, float) VERTEX_LOD; [NONE] vec4 (s(D2), coords, float) DESKTOP_LOD;
        }
        Texture3dLod "texture3DLod" = TextureLod => {
            [NONE] vec4 (s(D3), coords, float) VOLUME.only(VERT); [NONE] vec4 (s(D3), coords, float) DESKTOP_LOD;
        }
        TextureCubeLod "textureCubeLod" = TextureLod => {
            [NONE] vec4 (s(CUBE), coords, float) VERTEX_LOD; [NONE] vec4 (s(CUBE), coords, float) DESKTOP_LOD;
        }
        Texture1dArrayLod "texture1DArrayLod" = TextureLod => { [NONE] vec4 (s(D1_A), coords, float) EXT_ARRAY.only(VERT); }
        Texture2dArrayLod "texture2DArrayLod" = TextureLod => { [NONE] vec4 (s(D2_A), coords, float) EXT_ARRAY.only(VERT); }
        Texture2dLodExt "texture2DLodEXT" = TextureLod => { [NONE] vec4 (s(D2), coords, float) EXT_LOD.only(FRAG); }
        TextureCubeLodExt "textureCubeLodEXT" = TextureLod => { [NONE] vec4 (s(CUBE), coords, float) EXT_LOD.only(FRAG); }
        Texture1dProjLod "texture1DProjLod" = TextureProjLod => {
            [NONE] vec4 (s(D1), proj, float) DESKTOP_VERTEX_LOD; [NONE] vec4 (s(D1), vec4, float) DESKTOP_VERTEX_LOD;
            [NONE] vec4 (s(D1), proj, float) DESKTOP_LOD; [NONE] vec4 (s(D1), vec4, float) DESKTOP_LOD;
        }
        Texture2dProjLod "texture2DProjLod" = TextureProjLod => {
            [NONE] vec4 (s(D2), proj, float) VERTEX_LOD; [NONE] vec4 (s(D2), vec4, float) VERTEX_LOD;
            [NONE] vec4 (s(D2), proj, float) DESKTOP_LOD; [NONE] vec4 (s(D2), vec4, float) DESKTOP_LOD;
        }
        Texture3dProjLod "texture3DProjLod" = TextureProjLod => {
            [NONE] vec4 (s(D3), proj, float) VOLUME.only(VERT); [NONE] vec4 (s(D3), proj, float) DESKTOP_LOD;
        }
        Texture2dProjLodExt "texture2DProjLodEXT" = TextureProjLod => {
            [NONE] vec4 (s(D2), proj, float) EXT_LOD.only(FRAG); [NONE] vec4 (s(D2), vec4, float) EXT_LOD.only(FRAG);
        }
        Texture1dGradArb "texture1DGradARB" = TextureGrad => { [NONE] vec4 (s(D1), coords, axes, axes) ARB_LOD; }
        Texture2dGradArb "texture2DGradARB" = TextureGrad => { [NONE] vec4 (s(D2), coords, axes, axes) ARB_LOD; }
        Texture3dGradArb "texture3DGradARB" = TextureGrad => { [NONE] vec4 (s(D3), coords, axes, axes) ARB_LOD; }
        TextureCubeGradArb "textureCubeGradARB" = TextureGrad => { [NONE] vec4 (s(CUBE), coords, axes, axes) ARB_LOD; }
        Texture2dRectGradArb "texture2DRectGradARB" = TextureGrad => { [NONE] vec4 (s(RECT), coords, axes, axes) ARB_LOD; }
        Texture2dGradExt "texture2DGradEXT" = TextureGrad => { [NONE] vec4 (s(D2), coords, axes, axes) EXT_LOD; }
        TextureCubeGradExt "textureCubeGradEXT" = TextureGrad => { [NONE] vec4 (s(CUBE), coords, axes, axes) EXT_LOD; }
        Texture1dProjGradArb "texture1DProjGradARB" = TextureProjGrad => {
            [NONE] vec4 (s(D1), proj, axes, axes) ARB_LOD; [NONE] vec4 (s(D1), vec4, axes, axes) ARB_LOD;
        }
        Texture2dProjGradArb "texture2DProjGradARB" = TextureProjGrad => {
            [NONE] vec4 (s(D2), proj, axes, axes) ARB_LOD; [NONE] vec4 (s(D2), vec4, axes, axes) ARB_LOD;
        }
        Texture3dProjGradArb "texture3DProjGradARB" = TextureProjGrad => { [NONE] vec4 (s(D3), proj, axes, axes) ARB_LOD; }
        Texture2dRectProjGradArb "texture2DRectProjGradARB" = TextureProjGrad => {
            [NONE] vec4 (s(RECT), proj, axes, axes) ARB_LOD; [NONE] vec4 (s(RECT), vec4, axes, axes) ARB_LOD;
        }
        Texture2dProjGradExt "texture2DProjGradEXT" = TextureProjGrad => {
            [NONE] vec4 (s(D2), proj, axes, axes) EXT_LOD; [NONE] vec4 (s(D2), vec4, axes, axes) EXT_LOD;
        }

        TexelFetch1d "texelFetch1D" = TexelFetch => { [TEXEL] texel (s(D1), address, int) SHADER4; }
        TextureSize1d "textureSize1D" = TextureSize => { [TEXEL] size (s(D1), int) SHADER4; }
        TexelFetch2d "texelFetch2D" = TexelFetch => { [TEXEL] texel (s(D2), address, int) SHADER4; }
        TextureSize2d "textureSize2D" = TextureSize => { [TEXEL] size (s(D2), int) SHADER4; }
        TexelFetch3d "texelFetch3D" = TexelFetch => { [TEXEL] texel (s(D3), address, int) SHADER4; }
        TextureSize3d "textureSize3D" = TextureSize => { [TEXEL] size (s(D3), int) SHADER4; }
        TexelFetch2dArray "texelFetch2DArray" = TexelFetch => { [TEXEL] texel (s(D2_A), address, int) SHADER4; }
        TextureSize2dArray "textureSize2DArray" = TextureSize => { [TEXEL] size (s(D2_A), int) SHADER4; }
        TexelFetch2dRect "texelFetch2DRect" = TexelFetch => { [TEXEL] texel (s(RECT), address) SHADER4; }
        TextureSize2dRect "textureSize2DRect" = TextureSize => { [TEXEL] size (s(RECT)) SHADER4; }
        TexelFetchBuffer "texelFetchBuffer" = TexelFetch => { [TEXEL] texel (s(BUFFER), address) SHADER4; }
        TextureSizeBuffer "textureSizeBuffer" = TextureSize => { [TEXEL] size (s(BUFFER)) SHADER4; }
        TextureSizeCube "textureSizeCube" = TextureSize => { [TEXEL] size (s(CUBE), int) SHADER4; }
        TexelFetch2dOffset "texelFetch2DOffset" = TexelFetchOffset => { [TEXEL] texel (s(D2), address, int, offset) SHADER4; }
        Texture2dOffset "texture2DOffset" = TextureOffset => { [TEXEL] texel (s(D2), coords, offset, bias) SHADER4; }
        Texture2dLodOffset "texture2DLodOffset" = TextureLodOffset => { [TEXEL] texel (s(D2), coords, float, offset) SHADER4; }
        Texture2dGrad "texture2DGrad" = TextureGrad => { [TEXEL] texel (s(D2), coords, axes, axes) SHADER4; }
        Texture3dGrad "texture3DGrad" = TextureGrad => { [TEXEL] texel (s(D3), coords, axes, axes) SHADER4; }
        TextureCubeGrad "textureCubeGrad" = TextureGrad => { [TEXEL] texel (s(CUBE), coords, axes, axes) SHADER4; }
        Truncate "truncate" = Trunc => { [NONE] genF (genF) SHADER4; }

        // These give the comparison's result in a `vec4`, as the texture's depth mode arranges it.
        Shadow1d "shadow1D" = Texture => { [NONE] vec4 (s(D1_S), coords, bias) DESKTOP; }
        Shadow2d "shadow2D" = Texture => { [NONE] vec4 (s(D2_S), coords, bias) DESKTOP; }
        Shadow2dRect "shadow2DRect" = Texture => { [NONE] vec4 (s(RECT_S), coords) DESKTOP; }
        Shadow1dArray "shadow1DArray" = Texture => { [NONE] vec4 (s(D1_AS), coords, bias) EXT_ARRAY; }
        Shadow2dArray "shadow2DArray" = Texture => { [NONE] vec4 (s(D2_AS), coords) EXT_ARRAY; }
        Shadow1dProj "shadow1DProj" = TextureProj => { [NONE] vec4 (s(D1_S), proj, bias) DESKTOP; }
        Shadow2dProj "shadow2DProj" = TextureProj => { [NONE] vec4 (s(D2_S), proj, bias) DESKTOP; }
        Shadow2dRectProj "shadow2DRectProj" = TextureProj => { [NONE] vec4 (s(RECT_S), proj) DESKTOP; }
        Shadow1dLod "shadow1DLod" = TextureLod => {
            [NONE] vec4 (s(D1_S), coords, float) DESKTOP_VERTEX_LOD; [NONE] vec4 (s(D1_S), coords, float) DESKTOP_LOD;
        }
        Shadow2dLod "shadow2DLod" = TextureLod => {
            [NONE] vec4 (s(D2_S), coords, float) DESKTOP_VERTEX_LOD; [NONE] vec4 (s(D2_S), coords, float) DESKTOP_LOD;
        }
        Shadow1dProjLod "shadow1DProjLod" = TextureProjLod => {
            [NONE] vec4 (s(D1_S), proj, float) DESKTOP_VERTEX_LOD; [NONE] vec4 (s(D1_S), proj, float) DESKTOP_LOD;
        }
        Shadow2dProjLod "shadow2DProjLod" = TextureProjLod => {
            [NONE] vec4 (s(D2_S), proj, float) DESKTOP_VERTEX_LOD; [NONE] vec4 (s(D2_S), proj, float) DESKTOP_LOD;
        }
        Shadow1dGradArb "shadow1DGradARB" = TextureGrad => { [NONE] vec4 (s(D1_S), coords, axes, axes) ARB_LOD; }
        Shadow2dGradArb "shadow2DGradARB" = TextureGrad => { [NONE] vec4 (s(D2_S), coords, axes, axes) ARB_LOD; }
        Shadow1dProjGradArb "shadow1DProjGradARB" = TextureProjGrad => { [NONE] vec4 (s(D1_S), proj, axes, axes) ARB_LOD; }
        Shadow2dProjGradArb "shadow2DProjGradARB" = TextureProjGrad => { [NONE] vec4 (s(D2_S), proj, axes, axes) ARB_LOD; }

        SparseTexelsResident "sparseTexelsResidentARB" => { [NONE] boolean (int) SPARSE; }
        SparseTexture "sparseTextureARB" => {
            [TEXEL] int (s(PAGED | CUBE | CUBE_A | CUBE_S), coords, out(texel), bias) SPARSE;
            [TEXEL] int (s(RECTS | D2_AS), coords, out(texel)) SPARSE;
            [TEXEL] int (s(CUBE_AS), coords, float, out(texel)) SPARSE;
        }
        SparseTextureLod "sparseTextureLodARB" => { [TEXEL] int (s(PAGED | CUBE | CUBE_A), coords, float, out(texel)) SPARSE; }
        SparseTextureOffset "sparseTextureOffsetARB" => {
            [TEXEL] int (s(PAGED), coords, offset, out(texel), bias) SPARSE;
            [TEXEL] int (s(RECTS | D2_AS), coords, offset, out(texel)) SPARSE;
        }
        SparseTextureLodOffset "sparseTextureLodOffsetARB" => { [TEXEL] int (s(PAGED), coords, float, offset, out(texel)) SPARSE; }
        SparseTextureGrad "sparseTextureGradARB" => {
            [TEXEL] int (s(PAGED | RECTS | CUBE | CUBE_A | CUBE_S | D2_AS), coords, axes, axes, out(texel)) SPARSE;
        }
        SparseTextureGradOffset "sparseTextureGradOffsetARB" => {
            [TEXEL] int (s(PAGED | RECTS | D2_AS), coords, axes, axes, offset, out(texel)) SPARSE;
        }
        SparseTexelFetch "sparseTexelFetchARB" => {
            [TEXEL] int (s(D2 | D3 | D2_A | MS | MS_A), address, int, out(texel)) SPARSE;
            [TEXEL] int (s(RECT), address, out(texel)) SPARSE;
        }
        SparseTexelFetchOffset "sparseTexelFetchOffsetARB" => {
            [TEXEL] int (s(D2 | D3 | D2_A), address, int, offset, out(texel)) SPARSE;
            [TEXEL] int (s(RECT), address, offset, out(texel)) SPARSE;
        }
        SparseTextureGather "sparseTextureGatherARB" => {
            [TEXEL] int (s(D2 | D2_A | CUBE | CUBE_A | RECT), place, out(T4)) SPARSE;
            [TEXEL] int (s(D2 | D2_A | CUBE | CUBE_A | RECT), place, out(T4), literal) SPARSE;
            [TEXEL] int (s(D2_S | D2_AS | CUBE_S | CUBE_AS | RECT_S), place, float, out(T4)) SPARSE;
        }
        SparseTextureGatherOffset "sparseTextureGatherOffsetARB" => {
            [TEXEL] int (s(D2 | D2_A | RECT), place, ivec2, out(T4)) SPARSE;
            [TEXEL] int (s(D2 | D2_A | RECT), place, ivec2, out(T4), literal) SPARSE;
            [TEXEL] int (s(D2_S | D2_AS | RECT_S), place, float, ivec2, out(T4)) SPARSE;
        }
        SparseTextureGatherOffsets "sparseTextureGatherOffsetsARB" => {
            [TEXEL] int (s(D2 | D2_A | RECT), place, offsets, out(T4)) SPARSE;
            [TEXEL] int (s(D2 | D2_A | RECT), place, offsets, out(T4), literal) SPARSE;
            [TEXEL] int (s(D2_S | D2_AS | RECT_S), place, float, offsets, out(T4)) SPARSE;
        }
        SparseImageLoad "sparseImageLoadARB" => {
            [TEXEL] int (plain(Pattern::Image(D2 | D3 | CUBE | RECT | D2_A | CUBE_A)), address, out(T4)) SPARSE;
            [TEXEL] int (image_ms, address, int, out(T4)) SPARSE;
        }
        TextureClamp "textureClampARB" => {
            [TEXEL] texel (s(OFFSET | CUBE | CUBE_A | CUBE_S), coords, float, bias) LOD_CLAMP;
            [TEXEL] texel (s(D2_AS), coords, float) LOD_CLAMP; [TEXEL] texel (s(CUBE_AS), coords, float, float) LOD_CLAMP;
        }
        TextureOffsetClamp "textureOffsetClampARB" => {
            [TEXEL] texel (s(OFFSET), coords, offset, float, bias) LOD_CLAMP; [TEXEL] texel (s(D2_AS), coords, offset, float) LOD_CLAMP;
        }
        TextureGradClamp "textureGradClampARB" => {
            [TEXEL] texel (s(OFFSET | CUBE | CUBE_A | CUBE_S | D2_AS), coords, axes, axes, float) LOD_CLAMP;
        }
        TextureGradOffsetClamp "textureGradOffsetClampARB" => {
            [TEXEL] texel (s(OFFSET | D2_AS), coords, axes, axes, offset, float) LOD_CLAMP;
        }
        SparseTextureClamp "sparseTextureClampARB" => {
            [TEXEL] int (s(PAGED | CUBE | CUBE_A | CUBE_S), coords, float, out(texel), bias) LOD_CLAMP;
            [TEXEL] int (s(D2_AS), coords, float, out(texel)) LOD_CLAMP;
            [TEXEL] int (s(CUBE_AS), coords, float, float, out(texel)) LOD_CLAMP;
        }
        SparseTextureOffsetClamp "sparseTextureOffsetClampARB" => {
            [TEXEL] int (s(PAGED), coords, offset, float, out(texel), bias) LOD_CLAMP;
            [TEXEL] int (s(D2_AS), coords, offset, float, out(texel)) LOD_CLAMP;
        }
        SparseTextureGradClamp "sparseTextureGradClampARB" => {
            [TEXEL] int (s(PAGED | CUBE | CUBE_A | CUBE_S | D2_AS), coords, axes, axes, float, out(texel)) LOD_CLAMP;
        }
        SparseTextureGradOffsetClamp "sparseTextureGradOffsetClampARB" => {
            [TEXEL] int (s(PAGED | D2_AS), coords, axes, axes, offset, float, out(texel)) LOD_CLAMP;
        }

        ImageSize "imageSize" => { [TEXEL] size (image) with(F::ImageSize); [TEXEL] size (image_ms) with(F::ImageSize); }
        ImageSamples "imageSamples" => { [TEXEL] int (image_ms) with(F::TextureSamples); }
        ImageLoad "imageLoad" => {
            [TEXEL] T4 (image, address) with(F::Images); [TEXEL] T4 (image_ms, address, int) with(F::Images);
        }
        AtomicCounter "atomicCounter" => { [NONE] uint (counter) with(F::AtomicCounters); }

        AnyInvocation "anyInvocation", AllInvocations "allInvocations", AllInvocationsEqual "allInvocationsEqual" => {
            [NONE] boolean (boolean) VOTE;
        }
        AnyInvocationArb "anyInvocationARB" = AnyInvocation, AllInvocationsArb "allInvocationsARB" = AllInvocations,
        AllInvocationsEqualArb "allInvocationsEqualARB" = AllInvocationsEqual => { [NONE] boolean (boolean) ARB_VOTE; }
        SubgroupElect "subgroupElect" => { [NONE] boolean () SUBGROUP; }
        SubgroupAll "subgroupAll", SubgroupAny "subgroupAny" => { [NONE] boolean (boolean) SUBGROUP_VOTE; }
        SubgroupAllEqual "subgroupAllEqual" => { [EVERY] boolean (genT) SUBGROUP_VOTE; }
        SubgroupBallot "subgroupBallot" => { [NONE] uvec4 (boolean) BALLOT; }
        SubgroupInverseBallot "subgroupInverseBallot" => { [NONE] boolean (uvec4) BALLOT; }
        SubgroupBallotBitExtract "subgroupBallotBitExtract" => { [NONE] boolean (uvec4, uint) BALLOT; }
        SubgroupBallotBitCount "subgroupBallotBitCount", SubgroupBallotFindLsb "subgroupBallotFindLSB",
        SubgroupBallotFindMsb "subgroupBallotFindMSB", SubgroupBallotInclusiveBitCount "subgroupBallotInclusiveBitCount",
        SubgroupBallotExclusiveBitCount "subgroupBallotExclusiveBitCount" => { [NONE] uint (uvec4) BALLOT; }
        SubgroupBroadcast "subgroupBroadcast" => { [EVERY] genT (genT, passed(Passing::Constant, uint)) BALLOT; }
        SubgroupBroadcastFirst "subgroupBroadcastFirst" => { [EVERY] genT (genT) BALLOT; }
        SubgroupShuffle "subgroupShuffle", SubgroupShuffleXor "subgroupShuffleXor" => { [EVERY] genT (genT, uint) SHUFFLE; }
        SubgroupShuffleUp "subgroupShuffleUp", SubgroupShuffleDown "subgroupShuffleDown" => {
            [EVERY] genT (genT, uint) RELATIVE;
        }
        SubgroupAdd "subgroupAdd", SubgroupMul "subgroupMul", SubgroupMin "subgroupMin", SubgroupMax "subgroupMax",
        SubgroupInclusiveAdd "subgroupInclusiveAdd", SubgroupInclusiveMul "subgroupInclusiveMul",
        SubgroupInclusiveMin "subgroupInclusiveMin", SubgroupInclusiveMax "subgroupInclusiveMax",
        SubgroupExclusiveAdd "subgroupExclusiveAdd", SubgroupExclusiveMul "subgroupExclusiveMul",
        SubgroupExclusiveMin "subgroupExclusiveMin", SubgroupExclusiveMax "subgroupExclusiveMax" => {
            [NUMBER] genT (genT) ARITHMETIC;
        }
        SubgroupAnd "subgroupAnd", SubgroupOr "subgroupOr", SubgroupXor "subgroupXor",
        SubgroupInclusiveAnd "subgroupInclusiveAnd", SubgroupInclusiveOr "subgroupInclusiveOr",
        SubgroupInclusiveXor "subgroupInclusiveXor", SubgroupExclusiveAnd "subgroupExclusiveAnd",
        SubgroupExclusiveOr "subgroupExclusiveOr", SubgroupExclusiveXor "subgroupExclusiveXor" => {
            [BITS] genT (genT) ARITHMETIC;
        }
        SubgroupQuadBroadcast "subgroupQuadBroadcast" => { [EVERY] genT (genT, passed(Passing::Constant, uint)) QUAD; }
        SubgroupQuadSwapHorizontal "subgroupQuadSwapHorizontal", SubgroupQuadSwapVertical "subgroupQuadSwapVertical",
        SubgroupQuadSwapDiagonal "subgroupQuadSwapDiagonal" => { [EVERY] genT (genT) QUAD; }
    }
    Effect {
        EmitVertex "EmitVertex", EndPrimitive "EndPrimitive" => { [NONE] void () ALWAYS.only(GEOM); }
        EmitStreamVertex "EmitStreamVertex", EndStreamPrimitive "EndStreamPrimitive" => {
            [NONE] void (literal) with(F::GeometryStreams).only(GEOM);
        }
        Barrier "barrier" => { [NONE] void () ALWAYS.only(TESC | COMP); }
        MemoryBarrier "memoryBarrier" => { [NONE] void () since(400, 310, &[ArbShaderImageLoadStore]); }
        MemoryBarrierAtomicCounter "memoryBarrierAtomicCounter", MemoryBarrierBuffer "memoryBarrierBuffer",
        MemoryBarrierImage "memoryBarrierImage" => { [NONE] void () BARRIER; }
        MemoryBarrierShared "memoryBarrierShared", GroupMemoryBarrier "groupMemoryBarrier" => {
            [NONE] void () BARRIER.only(COMP);
        }
        SubgroupBarrier "subgroupBarrier", SubgroupMemoryBarrier "subgroupMemoryBarrier",
        SubgroupMemoryBarrierBuffer "subgroupMemoryBarrierBuffer", SubgroupMemoryBarrierShared "subgroupMemoryBarrierShared",
        SubgroupMemoryBarrierImage "subgroupMemoryBarrierImage" => { [NONE] void () SUBGROUP; }

        AtomicAdd "atomicAdd", AtomicMin "atomicMin", AtomicMax "atomicMax", AtomicAnd "atomicAnd", AtomicOr "atomicOr",
        AtomicXor "atomicXor", AtomicExchange "atomicExchange" => { [ATOMIC] T (memory, T) BUFFER_ATOMIC; }
        AtomicCompSwap "atomicCompSwap" => { [ATOMIC] T (memory, T, T) BUFFER_ATOMIC; }
        AtomicCounterIncrement "atomicCounterIncrement", AtomicCounterDecrement "atomicCounterDecrement" => {
            [NONE] uint (counter) with(F::AtomicCounters);
        }
        AtomicCounterAdd "atomicCounterAdd", AtomicCounterSubtract "atomicCounterSubtract",
        AtomicCounterMin "atomicCounterMin", AtomicCounterMax "atomicCounterMax", AtomicCounterAnd "atomicCounterAnd",
        AtomicCounterOr "atomicCounterOr", AtomicCounterXor "atomicCounterXor",
        AtomicCounterExchange "atomicCounterExchange" => { [NONE] uint (counter, uint) COUNTER_OP; }
        AtomicCounterCompSwap "atomicCounterCompSwap" => { [NONE] uint (counter, uint, uint) COUNTER_OP; }

        AtomicCounterAddArb "atomicCounterAddARB" = AtomicCounterAdd,
        AtomicCounterSubtractArb "atomicCounterSubtractARB" = AtomicCounterSubtract,
        AtomicCounterMinArb "atomicCounterMinARB" = AtomicCounterMin,
        AtomicCounterMaxArb "atomicCounterMaxARB" = AtomicCounterMax,
        AtomicCounterAndArb "atomicCounterAndARB" = AtomicCounterAnd,
        AtomicCounterOrArb "atomicCounterOrARB" = AtomicCounterOr,
        AtomicCounterXorArb "atomicCounterXorARB" = AtomicCounterXor,
        AtomicCounterExchangeArb "atomicCounterExchangeARB" = AtomicCounterExchange => { [NONE] uint (counter, uint) ARB_COUNTER_OP; }
        AtomicCounterCompSwapArb "atomicCounterCompSwapARB" = AtomicCounterCompSwap => {
            [NONE] uint (counter, uint, uint) ARB_COUNTER_OP;
        }

        ImageStore "imageStore" => {
            [TEXEL] void (image, address, T4) with(F::Images); [TEXEL] void (image_ms, address, int, T4) with(F::Images);
        }
        ImageAtomicAdd "imageAtomicAdd", ImageAtomicMin "imageAtomicMin", ImageAtomicMax "imageAtomicMax",
        ImageAtomicAnd "imageAtomicAnd", ImageAtomicOr "imageAtomicOr", ImageAtomicXor "imageAtomicXor" => {
            [ATOMIC] T (image, address, T) IMAGE_ATOMIC; [ATOMIC] T (image_ms, address, int, T) IMAGE_ATOMIC;
        }
        ImageAtomicExchange "imageAtomicExchange" => {
            [ATOMIC] T (image, address, T) IMAGE_ATOMIC; [ATOMIC] T (image_ms, address, int, T) IMAGE_ATOMIC;
            [NONE] T (image, address, T) since(450, 320, &[ArbEs31Compatibility, OesShaderImageAtomic]);
        }
        ImageAtomicCompSwap "imageAtomicCompSwap" => {
            [ATOMIC] T (image, address, T, T) IMAGE_ATOMIC; [ATOMIC] T (image_ms, address, int, T, T) IMAGE_ATOMIC;
        }
    }
}
