//! Sampling, loading and measuring textures. [`crate::vulkan`] joins them with their samplers.

use super::declarations::scalar;
use super::values::{Item, Operands};
use super::{Importer, Operand, Result};
use crate::Feature;
use crate::glsl::*;
use naga::{Expression, ImageClass, ImageDimension, ImageQuery, SampleLevel, StorageFormat};

/// A variable, and the index into it if it is a binding array.
type Element = (VarId, Option<ExprId>);

/// A texture of the module's.
#[derive(Clone, Copy)]
struct Image {
    element: Element,
    shape: Texture,
    is_storage: bool,
    is_depth: bool,
}

impl Importer<'_, '_> {
    /// Whether a texture holds depths is left out, since only the functions that use it decide that.
    pub fn texture_type(&self, dim: ImageDimension, arrayed: bool, class: ImageClass) -> Result<Type> {
        let dim = match dim {
            _ if class.is_multisampled() => Dim::Multisample,
            ImageDimension::D1 => Dim::D1,
            ImageDimension::D2 => Dim::D2,
            ImageDimension::D3 => Dim::D3,
            ImageDimension::Cube => Dim::Cube,
        };
        let shape = |scalar| Texture { dim, arrayed, shadow: false, scalar };
        Ok(match class {
            ImageClass::Sampled { kind, .. } => {
                Type::Separate(Separate::Texture(shape(scalar(naga::Scalar { kind, width: 4 }))))
            }
            ImageClass::Depth { .. } | ImageClass::External => {
                Type::Separate(Separate::Texture(shape(Scalar::F32)))
            }
            ImageClass::Storage { format, .. } => {
                self.format(format).map(|_| Type::Image(shape(scalar(format.into()))))?
            }
        })
    }

    #[rustfmt::skip]
    pub fn format(&self, format: StorageFormat) -> Result<Key> {
        use {Key as K, StorageFormat::*};
        Ok(match format {
            R8Unorm => K::R8, R8Snorm => K::R8Snorm, R8Uint => K::R8ui, R8Sint => K::R8i,
            Rg8Unorm => K::Rg8, Rg8Snorm => K::Rg8Snorm, Rg8Uint => K::Rg8ui, Rg8Sint => K::Rg8i,
            // A shader can't tell the order of the channels in memory.
            Rgba8Unorm | Bgra8Unorm => K::Rgba8, Rgba8Snorm => K::Rgba8Snorm, Rgba8Uint => K::Rgba8ui, Rgba8Sint => K::Rgba8i,
            R16Unorm => K::R16, R16Snorm => K::R16Snorm, R16Uint => K::R16ui, R16Sint => K::R16i, R16Float => K::R16f,
            Rg16Unorm => K::Rg16, Rg16Snorm => K::Rg16Snorm, Rg16Uint => K::Rg16ui, Rg16Sint => K::Rg16i, Rg16Float => K::Rg16f,
            Rgba16Unorm => K::Rgba16, Rgba16Snorm => K::Rgba16Snorm, Rgba16Uint => K::Rgba16ui, Rgba16Sint => K::Rgba16i,
            Rgba16Float => K::Rgba16f,
            R32Uint => K::R32ui, R32Sint => K::R32i, R32Float => K::R32f,
            Rg32Uint => K::Rg32ui, Rg32Sint => K::Rg32i, Rg32Float => K::Rg32f,
            Rgba32Uint => K::Rgba32ui, Rgba32Sint => K::Rgba32i, Rgba32Float => K::Rgba32f,
            Rgb10a2Uint => K::Rgb10A2ui, Rgb10a2Unorm => K::Rgb10A2, Rg11b10Ufloat => K::R11fG11fB10f,
            R64Uint => return self.unsupported("a texture of 64-bit integers"),
        })
    }

    fn resource(&mut self, operand: Operand) -> Result<Element> {
        match self.item(operand)? {
            Item::Resource(variable, index) => Ok((variable, index)),
            _ => self.unsupported("a texture or a sampler that is chosen at run time"),
        }
    }

    fn image(&mut self, operand: Operand) -> Result<Image> {
        let (element, inner) =
            (self.resource(operand)?, self.body.info[operand].ty.inner_with(&self.module.types));
        let is_depth = matches!(inner, naga::TypeInner::Image { class: ImageClass::Depth { .. }, .. });
        match self.b.types.base(self.b[element.0].ty) {
            Type::Image(shape) => Ok(Image { element, shape, is_storage: true, is_depth }),
            Type::Separate(Separate::Texture(shape)) => {
                Ok(Image { element, shape, is_storage: false, is_depth })
            }
            _ => unreachable!("naga has checked that it is a texture"),
        }
    }

    /// What GLSL's functions take for `image`.
    fn handle(&mut self, image: Image, sampler: Option<Element>, shadow: bool) -> ExprId {
        let parts =
            Operands::from_iter([image.element].into_iter().chain(sampler).map(|it| self.use_resource(it)));
        if image.is_storage {
            parts[0]
        } else {
            self.b.construct(Type::Sampler(Texture { shadow, ..image.shape }), &parts)
        }
    }

    /// `vector`, with `more` as a further component.
    fn extend(&mut self, vector: ExprId, more: Option<ExprId>) -> ExprId {
        let Some(more) = more else { return vector };
        let (scalar, rows) = (self.scalar_of(vector), self.rows_of(vector));
        let parts = [vector, self.b.cast(more, scalar)];
        self.b.construct(Type::vector(scalar, rows + 1), &parts)
    }

    fn optional(&mut self, operand: Option<Operand>, scalar: Scalar) -> Result<Option<ExprId>> {
        operand.map(|operand| self.value_as(operand, scalar)).transpose()
    }

    pub fn sample(&mut self, expression: &Expression) -> Result<ExprId> {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = *expression
        else {
            unreachable!("the caller matched a sample");
        };
        let (image, sampler, mut place) =
            (self.image(image)?, self.resource(sampler)?, self.value(coordinate)?);
        if clamp_to_edge {
            place = self.inside_edge_texels(image, place)?;
        }
        let (layer, mut reference) =
            (self.optional(array_index, Scalar::F32)?, self.optional(depth_ref, Scalar::F32)?);
        let place = self.extend(place, layer);
        let place = self.extend(place, reference.take_if(|_| gather.is_none() && self.rows_of(place) < 4));
        let mut operands =
            Operands::from_slice(&[self.handle(image, Some(sampler), depth_ref.is_some()), place]);
        operands.extend(reference);
        let (name, extras, bias) = match level {
            _ if gather.is_some() => ("textureGather", [None, None], None),
            SampleLevel::Auto => ("texture", [None, None], None),
            SampleLevel::Bias(bias) => ("texture", [None, None], Some(bias)),
            SampleLevel::Zero => {
                operands.push(self.b.float(0.0));
                ("textureLod", [None, None], None)
            }
            SampleLevel::Exact(level) => ("textureLod", [Some(level), None], None),
            SampleLevel::Gradient { x, y } => ("textureGrad", [Some(x), Some(y)], None),
        };
        for extra in extras {
            operands.extend(self.optional(extra, Scalar::F32)?);
        }
        operands.extend(
            self.optional(offset, Scalar::I32)?.map(|offset| self.b.folded(offset).unwrap_or(offset)),
        );
        operands.extend(self.optional(bias, Scalar::F32)?);
        operands.extend(
            gather
                .map(|it| it as u8)
                .filter(|component| *component > 0)
                .map(|component| self.b.int(component)),
        );
        let texel =
            self.call_named(&format!("{name}{}", if offset.is_some() { "Offset" } else { "" }), &operands)?;
        Ok(if image.is_depth && depth_ref.is_none() && gather.is_none() {
            self.b.part(texel, 0)
        } else {
            texel
        })
    }

    fn inside_edge_texels(&mut self, image: Image, place: ExprId) -> Result<ExprId> {
        let size = self.size(image, None).map(|size| self.b.cast(size, Scalar::F32))?;
        let [half, one] = [0.5, 1.0].map(|value| self.b.float(value));
        let low = self.b.binary(half, BinaryOp::Divide, size);
        let [low, again] = self.copies(low);
        let high = self.b.binary(one, BinaryOp::Subtract, again);
        self.call(Builtin::Clamp, &[place, low, high])
    }

    /// The sides of `image`, and then its layers if it has any.
    fn size(&mut self, image: Image, level: Option<ExprId>) -> Result<ExprId> {
        let mut operands = Operands::from_slice(&[self.handle(image, None, false)]);
        if !image.is_storage && image.shape.dim != Dim::Multisample {
            operands.push(level.unwrap_or_else(|| self.b.int(0)));
        }
        self.call(if image.is_storage { Builtin::ImageSize } else { Builtin::TextureSize }, &operands)
    }

    fn count(&mut self, image: Image, builtin: Builtin) -> Result<ExprId> {
        let handle = self.handle(image, None, false);
        self.call(builtin, &[handle])
    }

    pub fn query(&mut self, image: Operand, query: ImageQuery) -> Result<ExprId> {
        let image = self.image(image)?;
        let answer = match query {
            ImageQuery::Size { level } => {
                let size = self.optional(level, Scalar::I32).and_then(|level| self.size(image, level))?;
                let sides = usize::from(self.rows_of(size)) - 1;
                if image.shape.arrayed { self.b.swizzle(size, &"xy"[..sides]) } else { size }
            }
            ImageQuery::NumLayers => {
                self.size(image, None).map(|size| self.b.part(size, u32::from(self.rows_of(size)) - 1))?
            }
            ImageQuery::NumLevels => self.count(image, Builtin::TextureQueryLevels)?,
            ImageQuery::NumSamples => self.count(image, Builtin::TextureSamples)?,
        };
        Ok(self.b.cast(answer, Scalar::U32))
    }

    /// `image`, and the coordinates of one of its texels. GL ignores a write that is out of bounds.
    pub fn texel(&mut self, image: Operand, coordinate: Operand, layer: Option<Operand>) -> Result<Operands> {
        let image = self.image(image)?;
        let (place, layer) = (self.value_as(coordinate, Scalar::I32)?, self.optional(layer, Scalar::I32)?);
        Ok(Operands::from_slice(&[self.handle(image, None, false), self.extend(place, layer)]))
    }

    /// `index`, clamped below what `count` gives, which `needs` a feature.
    fn below(
        &mut self,
        index: ExprId,
        needs: Feature,
        count: impl FnOnce(&mut Self) -> Result<ExprId>,
    ) -> Result<ExprId> {
        // Without integers a load is a sample, which can't leave the texture.
        let can_clamp =
            self.options.clamp_indices && self.caps.has(Feature::Integers) && self.caps.rung(needs).is_some();
        if !can_clamp || self.is_known(index, |component| component == 0.0) {
            return Ok(index);
        }
        let (count, zero) = (count(self)?, self.b.zero(self.b[index].ty));
        let last = self.with_number(count, BinaryOp::Subtract, 1);
        self.call(Builtin::Clamp, &[index, zero, last])
    }

    pub fn load_texel(
        &mut self,
        original: Operand,
        coordinate: Operand,
        layer: Option<Operand>,
        sample: Option<Operand>,
        level: Option<Operand>,
    ) -> Result<ExprId> {
        let (image, mut operands) = (self.image(original)?, self.texel(original, coordinate, layer)?);
        let mut own_level = None;
        if let Some(sample) = self.optional(sample, Scalar::I32)? {
            operands.push(
                self.below(sample, Feature::TextureSamples, |it| it.count(image, Builtin::TextureSamples))?,
            );
        } else if !image.is_storage {
            let level = self.optional(level, Scalar::I32)?.unwrap_or_else(|| self.b.int(0));
            let level =
                self.below(level, Feature::TextureLevels, |it| it.count(image, Builtin::TextureQueryLevels))?;
            let [level, again] = self.copies(level);
            operands.push(level);
            own_level = Some(again);
        }
        let needs = if image.is_storage { Feature::ImageSize } else { Feature::TexelAccess };
        operands[1] = self.below(operands[1], needs, |it| it.size(image, own_level))?;
        let texel =
            self.call(if image.is_storage { Builtin::ImageLoad } else { Builtin::TexelFetch }, &operands)?;
        Ok(if image.is_depth { self.b.part(texel, 0) } else { texel })
    }
}
