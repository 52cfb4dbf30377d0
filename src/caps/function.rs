//! The entry points that the features bring, in each extension's spelling.
//!
//! A loader's answer proves nothing, since EGL has an address for any name. This table decides.

use super::{Caps, Extension, Feature, NEVER};
use std::ffi::CStr;

struct Row {
    /// The feature that it belongs to, and is hidden with.
    feature: Feature,
    /// Its core name, and the first desktop and ES versions that have that.
    core: (&'static CStr, u16, u16),
    /// The extensions that give it, with their names for it.
    spellings: &'static [(Extension, &'static CStr)],
    /// Another feature, without which those extensions leave it out. `Integers` marks what they have
    /// only from version 3.0 on.
    with: &'static [Feature],
}

macro_rules! spelling {
    ($($part:ident)+) => {
        match CStr::from_bytes_with_nul(concat!("gl", $(stringify!($part),)+ "\0").as_bytes()) {
            Ok(name) => name,
            Err(_) => unreachable!(),
        }
    };
}

macro_rules! functions {
    ($($feature:ident {
        $($row:ident $desktop:expr, $es:expr, [$($extension:ident $(+ $suffix:ident)?)*] $(with $with:ident)?;)*
    })*) => {
        /// A GL function that only some contexts have, named without `gl` and without a suffix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[doc = concat!("`gl", stringify!($row), "`")] $row,)*)*
        }

        impl Function {
            /// Every function, in the table's order.
            pub const ALL: &'static [Self] = &[$($(Self::$row,)*)*];
        }

        static ROWS: &[Row] = &[$($(Row {
            feature: Feature::$feature,
            core: (spelling!($row), $desktop, $es),
            spellings: &[$((Extension::$extension, spelling!($row $($suffix)?))),*],
            with: &[$(Feature::$with)?],
        },)*)*];
    };
}

impl Function {
    /// Its name without a suffix, such as `glDrawArraysInstanced`.
    pub fn core_name(self) -> &'static CStr {
        ROWS[self as usize].core.0
    }

    /// Every name that some context has for it.
    pub fn spellings(self) -> impl Iterator<Item = &'static CStr> {
        ROWS[self as usize].spellings.iter().map(|(_, name)| *name).chain([self.core_name()])
    }
}

impl Caps {
    /// The name under which to load `function`, unless the context lacks it or its feature is hidden.
    #[doc(hidden)]
    pub fn entry_point(&self, function: Function) -> Option<&'static CStr> {
        let Row { feature, core: (core, desktop, es), spellings, with } = ROWS[function as usize];
        if self.withholds(feature) {
            return None;
        }
        if self.glsl.at_least(desktop, es) {
            return Some(core);
        }
        let listed = spellings.iter().find(|(extension, _)| self.extensions.contains(*extension));
        listed.filter(|_| with.iter().all(|other| self.has(*other))).map(|(_, name)| *name)
    }
}

// Columns: core since (desktop, ES), then each extension with the suffix that it adds, if any.
functions! {
    BaseVertex {
        DrawElementsBaseVertex 150, 320,
            [ArbDrawElementsBaseVertex OesDrawElementsBaseVertex+OES ExtDrawElementsBaseVertex+EXT];
        DrawRangeElementsBaseVertex 150, 320,
            [ArbDrawElementsBaseVertex OesDrawElementsBaseVertex+OES ExtDrawElementsBaseVertex+EXT]
            with Integers;
        DrawElementsInstancedBaseVertex 150, 320,
            [ArbDrawElementsBaseVertex OesDrawElementsBaseVertex+OES ExtDrawElementsBaseVertex+EXT]
            with InstanceId;
        MultiDrawElementsBaseVertex 150, NEVER,
            [ArbDrawElementsBaseVertex OesDrawElementsBaseVertex+EXT ExtDrawElementsBaseVertex+EXT]
            with MultiDraw;
    }
    BaseInstance {
        DrawArraysInstancedBaseInstance 420, NEVER,
            [ArbBaseInstance ExtBaseInstance+EXT WebglDrawInstancedBaseVertexBaseInstance+WEBGL];
        DrawElementsInstancedBaseInstance 420, NEVER, [ArbBaseInstance ExtBaseInstance+EXT];
        DrawElementsInstancedBaseVertexBaseInstance 420, NEVER,
            [ArbBaseInstance ExtBaseInstance+EXT WebglDrawInstancedBaseVertexBaseInstance+WEBGL];
    }
    MultiDraw {
        MultiDrawArrays 110, NEVER, [ExtMultiDrawArrays+EXT AngleMultiDraw+ANGLE WebglMultiDraw+WEBGL];
        MultiDrawElements 110, NEVER, [ExtMultiDrawArrays+EXT AngleMultiDraw+ANGLE WebglMultiDraw+WEBGL];
    }
    DrawIndirect {
        DrawArraysIndirect 400, 310, [ArbDrawIndirect];
        DrawElementsIndirect 400, 310, [ArbDrawIndirect];
    }
    MultiDrawIndirect {
        MultiDrawArraysIndirect 430, NEVER, [ArbMultiDrawIndirect ExtMultiDrawIndirect+EXT];
        MultiDrawElementsIndirect 430, NEVER, [ArbMultiDrawIndirect ExtMultiDrawIndirect+EXT];
    }
    Instancing {
        DrawArraysInstanced 140, 300,
            [ArbDrawInstanced+ARB ArbInstancedArrays+ARB ExtDrawInstanced+EXT ExtInstancedArrays+EXT
                AngleInstancedArrays+ANGLE NvDrawInstanced+NV];
        DrawElementsInstanced 140, 300,
            [ArbDrawInstanced+ARB ArbInstancedArrays+ARB ExtDrawInstanced+EXT ExtInstancedArrays+EXT
                AngleInstancedArrays+ANGLE NvDrawInstanced+NV];
        VertexAttribDivisor 330, 300,
            [ArbInstancedArrays+ARB ExtInstancedArrays+EXT AngleInstancedArrays+ANGLE NvInstancedArrays+NV];
    }
    VertexArrays {
        GenVertexArrays 130, 300, [ArbVertexArrayObject OesVertexArrayObject+OES];
        BindVertexArray 130, 300, [ArbVertexArrayObject OesVertexArrayObject+OES];
        DeleteVertexArrays 130, 300, [ArbVertexArrayObject OesVertexArrayObject+OES];
    }
    ProvokingVertex {
        ProvokingVertex 150, NEVER,
            [ArbProvokingVertex ExtProvokingVertex+EXT AngleProvokingVertex+ANGLE WebglProvokingVertex+WEBGL];
    }
    ClipControl {
        ClipControl 450, NEVER, [ArbClipControl ExtClipControl+EXT];
    }
    DrawBuffers {
        DrawBuffers 110, 300, [ExtDrawBuffers+EXT NvDrawBuffers+NV WebglDrawBuffers+WEBGL];
    }
    IndexedBlending {
        BlendFuncSeparatei 400, 320, [ArbDrawBuffersBlend+ARB OesDrawBuffersIndexed+OES ExtDrawBuffersIndexed+EXT];
        BlendEquationSeparatei 400, 320,
            [ArbDrawBuffersBlend+ARB OesDrawBuffersIndexed+OES ExtDrawBuffersIndexed+EXT];
        Enablei 130, 320, [OesDrawBuffersIndexed+OES ExtDrawBuffersIndexed+EXT];
        Disablei 130, 320, [OesDrawBuffersIndexed+OES ExtDrawBuffersIndexed+EXT];
        ColorMaski 130, 320, [OesDrawBuffersIndexed+OES ExtDrawBuffersIndexed+EXT];
    }
    Multiview {
        FramebufferTextureMultiview NEVER, NEVER, [OvrMultiview2+OVR];
    }
    DualSource {
        BindFragDataLocationIndexed 330, NEVER, [ArbBlendFuncExtended ExtBlendFuncExtended+EXT] with Integers;
        GetFragDataIndex 330, NEVER, [ArbBlendFuncExtended ExtBlendFuncExtended+EXT] with Integers;
    }
    FramebufferFetchNonCoherent {
        FramebufferFetchBarrier NEVER, NEVER, [ExtShaderFramebufferFetchNonCoherent+EXT];
    }
    TextureBarrier {
        TextureBarrier 450, NEVER, [ArbTextureBarrier NvTextureBarrier+NV];
    }
    AdvancedBlending {
        BlendBarrier NEVER, 320, [KhrBlendEquationAdvanced+KHR];
    }
    Geometry {
        FramebufferTexture 150, 320, [ExtGeometryShader+EXT OesGeometryShader+OES];
    }
    Tessellation {
        PatchParameteri 400, 320, [ArbTessellationShader ExtTessellationShader+EXT OesTessellationShader+OES];
        PatchParameterfv 400, NEVER, [ArbTessellationShader];
    }
    Compute {
        DispatchCompute 430, 310, [ArbComputeShader];
    }
    SampleVariables {
        MinSampleShading 400, 320, [ArbSampleShading+ARB OesSampleShading+OES];
    }
    BufferMapping {
        MapBufferRange 130, 300, [ArbMapBufferRange ExtMapBufferRange+EXT];
    }
    Texture3d {
        TexImage3D 110, 300, [OesTexture3d+OES];
    }
    TextureBuffers {
        TexBuffer 140, 320, [ExtTextureBuffer+EXT OesTextureBuffer+OES];
    }
    MultisampleTextureArrays {
        TexStorage3DMultisample 430, 320, [OesTextureStorageMultisample2dArray+OES];
    }
    ProgramBinaries {
        GetProgramBinary 410, 300, [ArbGetProgramBinary OesGetProgramBinary+OES];
        ProgramBinary 410, 300, [ArbGetProgramBinary OesGetProgramBinary+OES];
        ProgramParameteri 410, 300, [ArbGetProgramBinary];
    }
    ParallelCompile {
        MaxShaderCompilerThreads NEVER, NEVER, [KhrParallelShaderCompile+KHR ArbParallelShaderCompile+ARB];
    }
}
