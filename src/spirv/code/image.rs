//! Sampling, fetching, measuring and writing images.

use super::nodes::Operands;
use super::sparse::Lookup;
use crate::glsl::*;
use crate::spirv::reader::{Item, Pointer, Reader};
use crate::spirv::{Id, Read};
use spirv::{ImageOperands, Op};
use std::rc::Rc;

/// An instruction's optional operands.
#[derive(Default)]
struct Extras {
    bias: Option<Id>,
    lod: Option<Id>,
    gradients: Option<[Id; 2]>,
    offset: Option<Id>,
    offsets: Option<Id>,
    sample: Option<Id>,
    min_lod: Option<Id>,
}

impl<'m> Reader<'_, 'm, '_> {
    fn extras(&self, operands: &[u32]) -> Read<Extras> {
        let mut extras = Extras::default();
        let Some((&mask, mut rest)) = operands.split_first() else { return Ok(extras) };
        let Some(mask) = ImageOperands::from_bits(mask) else { return self.malformed() };
        for flag in mask {
            let mut next = || rest.split_off_first().map_or_else(|| self.malformed(), |id| Ok(*id));
            match flag {
                ImageOperands::BIAS => extras.bias = Some(next()?),
                ImageOperands::LOD => extras.lod = Some(next()?),
                ImageOperands::GRAD => extras.gradients = Some([next()?, next()?]),
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => extras.offset = Some(next()?),
                ImageOperands::CONST_OFFSETS => extras.offsets = Some(next()?),
                ImageOperands::SAMPLE => extras.sample = Some(next()?),
                ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE => _ = next()?,
                ImageOperands::MIN_LOD => extras.min_lod = Some(next()?),
                ImageOperands::OFFSETS => return self.unsupported("the image operand `Offsets`"),
                _ => {}
            }
        }
        Ok(extras)
    }

    /// The image that `id` is or has, and its sampler. A combined sampler is its own.
    fn image_and_sampler(&mut self, id: Id) -> Read<(Rc<Pointer>, Option<Rc<Pointer>>)> {
        match self.item(id)? {
            Item::Sampled(texture, sampler) => Ok((texture, Some(sampler))),
            Item::Read(both) if matches!(self.ty(both.pointee)?, Type::Sampler(_)) => {
                Ok((both.clone(), Some(both)))
            }
            Item::Read(image) if self.ty(image.pointee)?.is_opaque() => Ok((image, None)),
            _ => self.missing(id, "an image or a sampler"),
        }
    }

    pub(super) fn handle(&mut self, op: Op, operands: &[u32]) -> Read<Item<'m>> {
        Ok(match (op, operands) {
            (Op::Image, &[sampled]) => Item::Read(self.image_and_sampler(sampled)?.0),
            (Op::SampledImage, &[texture, sampler]) => {
                match (self.image_and_sampler(texture)?.0, self.image_and_sampler(sampler)?.0) {
                    (texture, sampler) if self.ty(sampler.pointee)? == Type::Separate(Separate::Sampler) => {
                        Item::Sampled(texture, sampler)
                    }
                    _ => return self.mistyped(),
                }
            }
            (Op::ImageTexelPointer, &[image, coordinate, sample]) => {
                [coordinate, sample].into_iter().try_for_each(|id| self.settled(id).map(drop))?;
                Item::Texel(self.pointer(image)?, coordinate, sample)
            }
            _ => return self.malformed(),
        })
    }

    /// The GLSL sampler for `id`, as the constructor that [`crate::vulkan`] resolves.
    fn sampler(&mut self, id: Id, shadow: bool) -> Read<(ExprId, Texture)> {
        let (texture, sampler) = self.image_and_sampler(id)?;
        let (Type::Sampler(shape) | Type::Separate(Separate::Texture(shape))) = self.ty(texture.pointee)?
        else {
            return self.mistyped();
        };
        if shadow
            && (shape.scalar != Scalar::F32
                || !matches!(shape.dim, Dim::D1 | Dim::D2 | Dim::Cube | Dim::Rect))
        {
            return self.mistyped();
        }
        let parts = [Some(texture), sampler]
            .iter()
            .flatten()
            .map(|it| self.whole_place(it))
            .collect::<Read<Operands>>()?;
        let shape = Texture { shadow, ..shape };
        Ok((self.b.construct(Type::Sampler(shape), &parts), shape))
    }

    /// The first `count` components of `id`, which may have more.
    fn coordinates(&mut self, id: Id, scalar: Scalar, count: u8) -> Read<ExprId> {
        self.value_as(id, scalar).and_then(|value| self.first_components(value, count))
    }

    /// A storage image, and the operands that name one of its texels.
    pub(super) fn texel(&mut self, image: &Pointer, coordinate: Id, sample: Option<Id>) -> Read<Operands> {
        let image = self.whole_place(image)?;
        let Type::Image(shape) = self.b[image].ty else { return self.mistyped() };
        let mut operands = Operands::from_slice(&[
            image,
            self.coordinates(coordinate, Scalar::I32, (shape.axes() + u8::from(shape.arrayed)).min(3))?,
        ]);
        operands.extend(
            sample
                .filter(|_| shape.dim == Dim::Multisample)
                .map(|it| self.value_as(it, Scalar::I32))
                .transpose()?,
        );
        Ok(operands)
    }

    pub(super) fn write_image(&mut self, operands: &[u32]) -> Read<()> {
        let &[image, coordinate, texel, ref rest @ ..] = operands else { return self.malformed() };
        let (image, sample) = (self.image_and_sampler(image)?.0, self.extras(rest)?.sample);
        let mut operands = self.texel(&image, coordinate, sample)?;
        let (Type::Image(shape), Some(variable)) = (self.b[operands[0]].ty, self.b.root(operands[0])) else {
            return self.mistyped();
        };
        let mut texel = self.value_as(texel, shape.scalar)?;
        if let rows @ ..4 = self.shape(texel)?.1 {
            let parts = [texel, self.b.zero(Type::vector(shape.scalar, 4 - rows))];
            texel = self.b.construct(Type::vector(shape.scalar, 4), &parts);
        }
        operands.push(texel);
        let store = self.call(Builtin::ImageStore, &operands)?;
        self.change_memory(variable, vec![Stmt::Expr(store)])
    }

    pub(super) fn image(&mut self, op: Op, ty: Id, operands: &[u32]) -> Read<ExprId> {
        use Op::*;
        let (scalar, rows) = self.vector(self.ty(ty)?)?;
        let &[image, ref operands @ ..] = operands else { return self.malformed() };
        let own = self.image_and_sampler(image)?.0;
        let value = match (op, self.ty(own.pointee)?, operands) {
            (ImageRead, Type::Separate(Separate::SubpassInput(_)), _) => self.whole_place(&own)?,
            (ImageQuerySize | ImageQuerySamples, Type::Image(_), []) => {
                let image = self.whole_place(&own)?;
                self.call(
                    if op == ImageQuerySize { Builtin::ImageSize } else { Builtin::ImageSamples },
                    &[image],
                )?
            }
            (
                ImageQuerySize | ImageQuerySizeLod | ImageQuerySamples | ImageQueryLevels | ImageQueryLod,
                ..,
            ) => self.query(op, image, operands)?,
            _ => self.lookup(op, image, operands).and_then(|lookup| self.look_up(lookup, None))?,
        };
        self.first_components(value, rows).and_then(|value| self.cast(value, scalar))
    }

    pub(super) fn lookup(&mut self, op: Op, image: Id, operands: &[u32]) -> Read<Lookup> {
        use Op::*;
        match (op, operands) {
            (ImageRead, &[coordinate, ref rest @ ..]) => {
                let image = self.image_and_sampler(image)?.0;
                let operands = self.texel(&image, coordinate, self.extras(rest)?.sample)?;
                self.globals.read.extend(self.b.root(operands[0]));
                Ok(Lookup { builtin: Builtin::ImageLoad, operands, last: None, min_lod: None })
            }
            (ImageFetch, &[coordinate, ref rest @ ..]) => self.fetch(image, coordinate, self.extras(rest)?),
            (ImageGather | ImageDrefGather, &[coordinate, which, ref rest @ ..]) => {
                self.gather(image, coordinate, op == ImageDrefGather, which, self.extras(rest)?)
            }
            (
                ImageSampleImplicitLod
                | ImageSampleExplicitLod
                | ImageSampleProjImplicitLod
                | ImageSampleProjExplicitLod,
                &[coordinate, ref rest @ ..],
            ) => self.sample(op, image, coordinate, None, self.extras(rest)?),
            (
                ImageSampleDrefImplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod,
                &[coordinate, reference, ref rest @ ..],
            ) => self.sample(op, image, coordinate, Some(reference), self.extras(rest)?),
            _ => self.unsupported(&format!("this `Op{op:?}`")),
        }
    }

    fn query(&mut self, op: Op, image: Id, operands: &[Id]) -> Read<ExprId> {
        let (sampler, shape) = self.sampler(image, false)?;
        let (builtin, operand) = match (op, operands) {
            (Op::ImageQuerySizeLod, &[level]) => {
                (Builtin::TextureSize, Some(self.value_as(level, Scalar::I32)?))
            }
            (Op::ImageQueryLod, &[at]) => {
                (Builtin::TextureQueryLod, Some(self.coordinates(at, Scalar::F32, shape.axes())?))
            }
            (Op::ImageQuerySize, []) => (Builtin::TextureSize, None),
            (Op::ImageQuerySamples, []) => (Builtin::TextureSamples, None),
            (Op::ImageQueryLevels, []) => (Builtin::TextureQueryLevels, None),
            _ => return self.malformed(),
        };
        self.call(builtin, &Operands::from_iter([sampler].into_iter().chain(operand)))
    }

    fn fetch(&mut self, image: Id, coordinate: Id, extras: Extras) -> Read<Lookup> {
        let (sampler, shape) = self.sampler(image, false)?;
        let mut address =
            self.coordinates(coordinate, Scalar::I32, shape.axes() + u8::from(shape.arrayed))?;
        // A fetch wraps nothing, so its offset is simply added.
        if let Some(offset) = extras.offset {
            let mut offset = self.coordinates(offset, Scalar::I32, shape.axes())?;
            if shape.arrayed {
                let parts = [offset, self.b.int(0)];
                offset = self.b.construct(self.b[address].ty, &parts);
            }
            address = self.binary(address, BinaryOp::Add, offset)?;
        }
        let mut operands = Operands::from_slice(&[sampler, address]);
        match extras.sample.or(extras.lod) {
            _ if matches!(shape.dim, Dim::Rect | Dim::Buffer) => {}
            Some(level) => operands.push(self.value_as(level, Scalar::I32)?),
            None => operands.push(self.b.int(0)),
        }
        Ok(Lookup { builtin: Builtin::TexelFetch, operands, last: None, min_lod: None })
    }

    /// `which` is the reference value if it `compares`, and otherwise the component.
    fn gather(
        &mut self,
        image: Id,
        coordinate: Id,
        compares: bool,
        which: Id,
        extras: Extras,
    ) -> Read<Lookup> {
        if extras.bias.or(extras.lod).is_some() {
            return self.unsupported("a gather with a bias or a level");
        }
        let (sampler, shape) = self.sampler(image, compares)?;
        let mut operands = Operands::from_slice(&[
            sampler,
            self.coordinates(coordinate, Scalar::F32, shape.axes() + u8::from(shape.arrayed))?,
        ]);
        operands.extend(compares.then(|| self.value_as(which, Scalar::F32)).transpose()?);
        let builtin = match (extras.offset, extras.offsets) {
            (Some(offset), _) => {
                operands.push(self.value_as(offset, Scalar::I32)?);
                Builtin::TextureGatherOffset
            }
            (_, Some(offsets)) => {
                let (offsets, ty) =
                    (self.value(offsets)?, self.b.types.array(Type::vector(Scalar::I32, 2), 4));
                let offsets = self.coerce(offsets, ty)?;
                operands.push(self.b.folded(offsets).unwrap_or(offsets));
                Builtin::TextureGatherOffsets
            }
            _ => Builtin::TextureGather,
        };
        let last = match if compares { 0 } else { self.integer(which)? } {
            0 => None,
            component @ 1..=3 => Some(self.b.int(component)),
            _ => return self.malformed(),
        };
        Ok(Lookup { builtin, operands, last, min_lod: extras.min_lod })
    }

    fn sample(
        &mut self,
        op: Op,
        image: Id,
        coordinate: Id,
        reference: Option<Id>,
        extras: Extras,
    ) -> Read<Lookup> {
        let (sampler, shape) = self.sampler(image, reference.is_some())?;
        let is_projective = op as u32 >= Op::ImageSampleProjImplicitLod as u32;
        let count = shape.axes() + u8::from(shape.arrayed);
        let place = self.coordinates(coordinate, Scalar::F32, count + u8::from(is_projective))?;
        let mut operands = Operands::from_slice(&[sampler, place]);
        if let Some(reference) = reference {
            let reference = self.coordinates(reference, Scalar::F32, 1)?;
            // GLSL has the reference after the coordinates and never before the third place, and the divisor last.
            let mut parts = Operands::from_slice(&[place]);
            let divisor = is_projective.then(|| self.twice(place));
            if let Some([place, _]) = divisor {
                parts[0] = self.first_components(place, count)?;
            }
            parts.extend((count == 1).then(|| self.b.float(0.0)));
            parts.push(reference);
            parts.extend(divisor.map(|[_, place]| self.b.part(place, count.into())));
            match count.max(2) + 1 + u8::from(is_projective) {
                rows @ ..=4 => operands[1] = self.b.construct(Type::vec(rows), &parts),
                _ if is_projective => return self.mistyped(),
                _ => operands.push(reference),
            }
        }
        let mut name = String::from(if is_projective { "textureProj" } else { "texture" });
        if let Some(gradients) = extras.gradients {
            name += "Grad";
            for gradient in gradients {
                operands.push(self.value_as(gradient, Scalar::F32)?);
            }
        } else if let Some(level) = extras.lod.filter(|_| shape.dim != Dim::Rect) {
            name += "Lod";
            operands.push(self.value_as(level, Scalar::F32)?);
        }
        if let Some(offset) = extras.offset {
            let offset = self.coordinates(offset, Scalar::I32, shape.axes())?;
            let Some(offset) = self.b.folded(offset) else {
                return self.unsupported("sampling with an offset that isn't constant");
            };
            name += "Offset";
            operands.push(offset);
        }
        let last = extras.bias.map(|bias| self.value_as(bias, Scalar::F32)).transpose()?;
        let builtin = Builtin::from_name(&name).expect("GLSL has each");
        Ok(Lookup { builtin, operands, last, min_lod: extras.min_lod })
    }
}
