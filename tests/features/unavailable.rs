//! Why OpenGL ES 3.0 has no rung for some features. The matrix prints these lists.

use crate::target;
use glfit::Feature::{self, *};

/// A heading, and under it some features with the reason that they share.
pub type Reasons = (&'static str, &'static [(&'static [Feature], &'static str)]);

pub const ALL: [Reasons; 3] = [NEVER_RIGHT, IN_PART, NOT_YET];

const NEVER_RIGHT: Reasons = (
    "No rung can be right",
    &[
        (
            &[StorageBuffers, AtomicCounters, Images, ImageFormats, ImageAtomics],
            "A fragment shader can write only its own pixel, and can't read what the draw's other fragments write. \
            Reading is supplied, and so is writing from a compute shader. A vertex shader's writes could run on the \
            processor, and have no rung yet.",
        ),
        (
            &[MultisampleTextures, MultisampleTextureArrays, MultisampleImages],
            "Samples can be read only once they are resolved, which loses them.",
        ),
        (
            &[SampleVariables, SampleMaskIn, SampleInterpolation],
            "With multisampling, a shader runs once for each pixel, and can learn neither where the samples are nor \
            which are covered. Without it they could be constants, which has no rung yet.",
        ),
        (&[HelperInvocation], "Nothing tells a shader whether the rasteriser found its pixel covered."),
        (
            &[DerivativeControl],
            "A driver's `dFdx` may be coarse. It then looks at three pixels of each four, and the last can't be reached.",
        ),
        (&[ExternalTextures], "Only the driver can read the images of the window system."),
    ],
);

const IN_PART: Reasons = (
    "It has no rung of its own, but works in some form",
    &[
        (&[MultiDrawIndirect], "`Draw::indirect` takes several commands on every rung of `draw-indirect`."),
        (
            &[VaryingLocations],
            "Locations are matched when a program is linked, and `--provide gles3.1` has pipelines.",
        ),
        (&[TextureBuffers], "`--provide gl3.3` has them."),
    ],
);

const NOT_YET: Reasons = (
    "A rung could be right, and there is none yet",
    &[
        (&[CubeMapArrays], "A 2D array could hold the faces, with the shader filtering across their edges."),
        (&[IndexedBlending], "It would take a pass for each draw buffer."),
        (&[ViewportArray, VertexLayer], "It would take a pass for each viewport or layer."),
        (
            &[StencilExport, StencilTexturing],
            "It would take a pass for each bit or value of the stencil buffer.",
        ),
        (&[TextureBarrier], "The shader would sample a copy of the target."),
        (&[GeometryStreams], "It would take a replay for each stream."),
        (&[Barycentrics], "A replay could give each corner a varying."),
        (&[Subgroups], "In a stage that draws, each invocation could be a subgroup by itself."),
        (&[Int16, Int8], "They could be computed in 32 bits."),
        (
            &[LodClamp, SparseResidency],
            "The level could be worked out from derivatives, and every texel is resident.",
        ),
        (&[DirectStateAccess], "Each call could bind its object."),
        (&[ParallelCompile], "A second context could compile on another thread."),
    ],
);

#[test]
fn each_feature_that_es_3_has_no_rung_for_has_a_reason() {
    let caps = target("gles3.0");
    let mut explained = Vec::from_iter(ALL.iter().flat_map(|it| it.1).flat_map(|it| it.0).copied());
    explained.sort();
    assert_eq!(explained, Vec::from_iter(Feature::ALL.iter().copied().filter(|it| caps.rung(*it).is_none())));
}
