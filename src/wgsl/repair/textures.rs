//! Textures, as GL's combined samplers.
//!
//! A texture is declared once for each [unit](crate::wgsl::slots) that it takes, so it can have
//! several samplers. A depth texture is a shadow sampler only on the units that compare. A load
//! stays in bounds, which GL doesn't see to, and `textureSampleBaseClampToEdge` clamps.

use crate::Feature;
use crate::wgsl::copy::{Body, Expr, Global, Result, Value};
use crate::wgsl::slots::Depth;
use naga::BinaryOperator as Op;
use naga::{
    AddressSpace, Expression, GlobalVariable, ImageClass, ImageDimension, ImageQuery, Literal, MathFunction,
    ResourceBinding, SampleLevel, Scalar, ScalarKind, Statement, StorageFormat, TypeInner, VectorSize,
};

/// naga names a texture by its binding, so its further units go in this group.
const SPARE_GROUP: u32 = u32::MAX;

/// A texture of the original.
#[derive(Clone, Copy)]
struct Texture {
    global: Global,
    dim: ImageDimension,
    arrayed: bool,
    class: ImageClass,
}

impl Body<'_, '_, '_> {
    fn resource(&mut self, original: Expr) -> Result<Global> {
        match self.value(original)? {
            Value::Resource(global) => Ok(global),
            _ => self.copier.unsupported("a texture or sampler that is chosen at run time", self.span),
        }
    }

    fn texture(&mut self, original: Expr) -> Result<Texture> {
        let global = self.resource(original)?;
        let module = self.copier.original;
        match module.types[module.global_variables[global].ty].inner {
            TypeInner::Image { dim, arrayed, class } if class != ImageClass::External => {
                Ok(Texture { global, dim, arrayed, class })
            }
            _ => self
                .copier
                .unsupported("`texture_external`", module.global_variables.get_span(global))
                .map_err(|error| {
                    error.note("declare it as `texture_2d<f32>`, and bind a texture that holds RGBA")
                }),
        }
    }

    /// The copy of `texture` that is on `unit`.
    fn on_unit(&mut self, texture: Texture, (unit, depth): (u8, Depth)) -> Global {
        let copier = &mut *self.copier;
        if let Some(&copied) = copier.globals.get(&(texture.global, unit)) {
            return copied;
        }
        let class = match texture.class {
            ImageClass::Depth { multi } if depth == Depth::Read => {
                ImageClass::Sampled { kind: ScalarKind::Float, multi }
            }
            // GL has no such format, and a shader can't tell the order of the channels in memory.
            ImageClass::Storage { format: StorageFormat::Bgra8Unorm, access } => {
                ImageClass::Storage { format: StorageFormat::Rgba8Unorm, access }
            }
            class => class,
        };
        let variables = &copier.original.global_variables;
        let own = variables[texture.global].binding.filter(|own| !copier.copy.bindings.contains_key(own));
        let binding = own.unwrap_or(ResourceBinding { group: SPARE_GROUP, binding: unit.into() });
        let ty = copier.intern(TypeInner::Image { dim: texture.dim, arrayed: texture.arrayed, class });
        let variable = GlobalVariable { ty, binding: Some(binding), ..variables[texture.global].clone() };
        let copied = copier.copy.module.global_variables.append(variable, variables.get_span(texture.global));
        copier.copy.bindings.insert(binding, unit);
        copier.globals.insert((texture.global, unit), copied);
        copied
    }

    fn with_sampler(&mut self, texture: Texture, sampler: Option<Global>) -> Result<(Expr, Depth)> {
        let slot = self.copier.slots.slot(self.copier.entry, texture.global, sampler)?;
        let copied = self.on_unit(texture, slot);
        Ok((self.add(Expression::GlobalVariable(copied)), slot.1))
    }

    fn query(&mut self, image: Expr, query: ImageQuery) -> Expr {
        self.add(Expression::ImageQuery { image, query })
    }

    pub fn texture_sample(&mut self, original: Expr) -> Result<Expr> {
        let mut copied = self.original.expressions[original].clone();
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
        } = &mut copied
        else {
            unreachable!("the caller matched a sample");
        };
        let (texture, own_sampler) = (self.texture(*image)?, self.resource(*sampler)?);
        let (unit, depth) = self.with_sampler(texture, Some(own_sampler))?;
        let stand_in = match self.copier.sampler {
            Some(sampler) => sampler,
            None => self.copier.new_global(
                "sampler",
                AddressSpace::Handle,
                TypeInner::Sampler { comparison: false },
            ),
        };
        self.copier.sampler = Some(stand_in);
        (*image, *sampler) = (unit, self.add(Expression::GlobalVariable(stand_in)));
        *coordinate = self.get(*coordinate)?;
        *array_index = self.get_optional(*array_index)?;
        *depth_ref = self.get_optional(*depth_ref)?;
        *offset = offset.map(|offset| self.constant(offset)).transpose()?;
        match level {
            SampleLevel::Auto | SampleLevel::Zero => {}
            // A depth texture's level is an integer.
            SampleLevel::Exact(level) if self.type_of(*level).scalar() != Some(Scalar::F32) => {
                let integer = self.get(*level)?;
                *level = self.convert(integer, Scalar::F32);
            }
            SampleLevel::Exact(operand) | SampleLevel::Bias(operand) => *operand = self.get(*operand)?,
            SampleLevel::Gradient { x, y } => (*x, *y) = (self.get(*x)?, self.get(*y)?),
        }
        if std::mem::take(clamp_to_edge) {
            *coordinate = self.inside_edge_texels(unit, *coordinate);
        }
        let is_one_depth = texture.class.is_depth() && depth == Depth::Read && gather.is_none();
        let sample = self.add(copied);
        Ok(if is_one_depth { self.part(sample, 0) } else { sample })
    }

    fn inside_edge_texels(&mut self, image: Expr, coordinate: Expr) -> Expr {
        let size = self.query(image, ImageQuery::Size { level: None });
        let size = self.convert(size, Scalar::F32);
        let [half, one] = [0.5, 1.0].map(|value| self.literal(Literal::F32(value), Some(VectorSize::Bi)));
        let low = self.binary(half, Op::Divide, size);
        let high = self.binary(one, Op::Subtract, low);
        self.math(MathFunction::Clamp, &[coordinate, low, high])
    }

    /// The copy of an integer operand, as `i32`s.
    fn signed(&mut self, original: Expr) -> Result<Expr> {
        let value = self.get(original)?;
        Ok(if self.type_of(original).scalar() == Some(Scalar::I32) {
            value
        } else {
            self.convert(value, Scalar::I32)
        })
    }

    /// The copy of the original's `index`, clamped below the answer that `count` adds.
    fn index_below(
        &mut self,
        index: Expr,
        needs: Feature,
        count: impl FnOnce(&mut Self) -> Expr,
    ) -> Result<Expr> {
        let value = self.signed(index)?;
        let caps = self.copier.caps;
        // Without integers a load is a sample, which can't leave the texture.
        let can_clamp =
            self.copier.options.clamp_indices && caps.has(Feature::Integers) && caps.rung(needs).is_some();
        if !can_clamp || self.is_known(index, |component| component == 0.0) {
            return Ok(value);
        }
        let shape = (self.shape_of(index).and_then(|(size, _)| size), Scalar::I32);
        let count = count(self);
        let (count, zero, one) =
            (self.convert(count, Scalar::I32), self.number(0, shape), self.number(1, shape));
        let last = self.binary(count, Op::Subtract, one);
        Ok(self.math(MathFunction::Clamp, &[value, zero, last]))
    }

    pub fn texture_load(
        &mut self,
        image: Expr,
        coordinate: Expr,
        array_index: Option<Expr>,
        sample: Option<Expr>,
        level: Option<Expr>,
    ) -> Result<Expr> {
        let texture = self.texture(image)?;
        let (image, _) = self.with_sampler(texture, None)?;
        let size_needs = match texture.class {
            ImageClass::Storage { .. } => Feature::ImageSize,
            _ => Feature::TexelAccess,
        };
        let mut clamped = |index: Option<Expr>, needs, query| {
            index.map(|index| self.index_below(index, needs, |body| body.query(image, query))).transpose()
        };
        let level = clamped(level, Feature::TextureLevels, ImageQuery::NumLevels)?;
        let sample = clamped(sample, Feature::TextureSamples, ImageQuery::NumSamples)?;
        let array_index =
            array_index.map(|layer| self.index_below(layer, size_needs, |body| body.layers(texture, image)));
        let array_index = array_index.transpose()?;
        let coordinate =
            self.index_below(coordinate, size_needs, |body| body.query(image, ImageQuery::Size { level }))?;
        let texel = self.add(Expression::ImageLoad { image, coordinate, array_index, sample, level });
        Ok(if texture.class.is_depth() { self.part(texel, 0) } else { texel })
    }

    pub fn texture_query(&mut self, image: Expr, query: ImageQuery) -> Result<Expr> {
        let texture = self.texture(image)?;
        let slot = self.copier.slots.slot_to_query(self.copier.entry, texture.global)?;
        let copied = self.on_unit(texture, slot);
        let image = self.add(Expression::GlobalVariable(copied));
        let query = match query {
            ImageQuery::NumLayers => return Ok(self.layers(texture, image)),
            ImageQuery::Size { level } => ImageQuery::Size { level: self.get_optional(level)? },
            ImageQuery::NumLevels | ImageQuery::NumSamples => query,
        };
        Ok(self.query(image, query))
    }

    fn layers(&mut self, texture: Texture, image: Expr) -> Expr {
        let (ImageClass::Storage { .. }, &Expression::GlobalVariable(global)) =
            (texture.class, &self.function.expressions[image])
        else {
            return self.query(image, ImageQuery::NumLayers);
        };
        // naga gives `imageSize` a level when it wants the layers. It writes the right call for the
        // size of a texture with one more dimension, so the texture poses as that. The query of the
        // real one, which is never written, has it declared.
        self.query(image, ImageQuery::Size { level: None });
        let (dim, last) = match texture.dim {
            ImageDimension::D1 => (ImageDimension::D2, 1),
            _ => (ImageDimension::D3, 2),
        };
        let ty = self.copier.intern(TypeInner::Image { dim, arrayed: false, class: texture.class });
        let disguise = self.add(Expression::ZeroValue(ty));
        self.disguised.push((disguise, global));
        let size = self.query(disguise, ImageQuery::Size { level: None });
        self.part(size, last)
    }

    /// Copies `statement`, an `ImageStore` or an `ImageAtomic`. GL ignores one out of bounds.
    pub fn texture_write(&mut self, mut statement: Statement) -> Result<()> {
        let (Statement::ImageStore { image, coordinate, array_index, value }
        | Statement::ImageAtomic { image, coordinate, array_index, value, .. }) = &mut statement
        else {
            unreachable!("the caller matched a write");
        };
        let (original, texture) = (*image, self.texture(*image)?);
        (*image, *coordinate, *value) =
            (self.with_sampler(texture, None)?.0, self.signed(*coordinate)?, self.get(*value)?);
        // naga forgets the layer when it sizes an atomic operation's coordinates.
        if let Some(layer) = array_index.take() {
            let size = if texture.dim == ImageDimension::D1 { VectorSize::Bi } else { VectorSize::Tri };
            let components = vec![*coordinate, self.signed(layer)?];
            *coordinate = self.vector(size, Scalar::I32, components);
        }
        self.write_through(original, None, |body| {
            body.push(statement);
            Ok(None)
        })?;
        Ok(())
    }
}
