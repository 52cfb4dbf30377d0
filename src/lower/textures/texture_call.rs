//! A call of a texture function that the target lacks, and the way to its routine.

use crate::glsl::*;
use crate::lower::Lowering;
use crate::{Caps, Feature, Stage};

/// The text of a file in `shaders/textures/`, after the prelude.
macro_rules! texture_routines {
    ($name:literal) => {
        concat!(
            include_str!("../../../shaders/textures/prelude.glsl"),
            include_str!(concat!("../../../shaders/textures/", $name))
        )
    };
}
pub(crate) use texture_routines;

/// A macro of a routine, and its replacement.
pub type Define = (&'static str, String);

pub fn flag(name: &'static str, is_set: bool) -> Option<Define> {
    is_set.then(|| (name, String::new()))
}

pub struct TextureCall {
    pub id: ExprId,
    pub builtin: Builtin,
    /// The sampler or the image comes first.
    pub operands: Vec<ExprId>,
    pub texture: Texture,
    /// What the target lacks, and has a polyfill for.
    pub feature: Feature,
}

impl TextureCall {
    /// The calls of `builtins` that only a polyfill can make, inner ones first.
    pub fn find(b: &Builder, caps: &Caps, builtins: &[Builtin]) -> Vec<Self> {
        let calls = b.find(|e| matches!(e.kind, ExprKind::Builtin(it, _) if builtins.contains(&it)));
        calls.into_iter().filter_map(|id| Self::lacking(b, caps, id)).collect()
    }

    fn lacking(b: &Builder, caps: &Caps, id: ExprId) -> Option<Self> {
        let ExprKind::Builtin(builtin, args) = b[id].kind else { return None };
        let (Type::Sampler(texture) | Type::Image(texture)) = b[b[args][0]].ty else { return None };
        let types = b.types_of(&b[args]);
        let mut feature = None;
        for signature in builtin.exact(&types, b.types).filter(|signature| b.may_call(signature, &b[args])) {
            let gate = signature.overload.gate;
            if gate.rung(caps).is_some() {
                return None;
            }
            feature = feature.or(gate.feature);
        }
        let feature = feature.filter(|feature| caps.rung(*feature).is_some_and(|rung| !rung.is_native()))?;
        Some(Self { id, builtin, operands: b[args].to_vec(), texture, feature })
    }

    /// The type of the coordinates with which `texture` samples, if it can with no further argument.
    pub fn coordinates(&self, b: &Builder) -> Option<Type> {
        let sampler = Type::Sampler(self.texture);
        (1..=4).map(Type::vec).find(|ty| Builtin::Texture.exact(&[sampler, *ty], b.types).next().is_some())
    }

    /// Whether the stage can sample this texture at a level of its choice.
    pub fn has_lod(&self, b: &Builder, caps: &Caps) -> bool {
        b.stage != Stage::Fragment || caps.has(Feature::TextureLod)
    }

    /// Puts a call of the routine `name` of `text` in its place. The prelude lists the macros that
    /// every routine gets; `own` are those of this one.
    pub fn replace(
        &self,
        b: &mut Builder,
        cx: &mut Lowering,
        (text, name): (&str, &str),
        own: impl IntoIterator<Item = Define>,
        operands: &[ExprId],
    ) -> Result<(), Problem> {
        let Expr { ty, span, .. } = b[self.id];
        cx.choose(self.feature, span)?;
        let Texture { dim, arrayed, shadow, scalar } = self.texture;
        let axes = usize::from(self.texture.axes()) - usize::from(dim == Dim::Cube);
        let mut defines = vec![
            ("SAMPLER", b[self.operands[0]].ty.keyword()),
            ("RESULT", ty.keyword()),
            ("AXES", "xyz"[..axes].to_owned()),
            ("PADDING", ", 1".repeat(3 - axes - usize::from(arrayed))),
        ];
        defines.extend(self.operands.get(1).map(|place| ("PLACE", b[*place].ty.keyword())));
        let flags = [
            flag("RECT", dim == Dim::Rect),
            flag("CUBE", dim == Dim::Cube),
            flag("ARRAYED", arrayed),
            flag("SHADOW", shadow),
            flag("INTEGER", scalar != Scalar::F32),
            flag("HAS_LOD", self.has_lod(b, cx.caps)),
        ];
        defines.extend(flags.into_iter().flatten().chain(own));
        let defines: Vec<_> = defines.iter().map(|(name, value)| (*name, value.as_str())).collect();
        b.span = span;
        let call = cx.call_routine(b, text, name, &defines, operands);
        b.replace(self.id, call);
        Ok(())
    }
}
