//! The functions of samplers and images. Their operands follow from the words in their names (GLSL 4.60, section 8.9).

use super::calls::atomic;
use super::globals::shape;
use super::number::Number;
use super::places::Place;
use super::pointers::coherence;
use super::{Compiled, Compiler, Numbers};
use crate::compute::code::{Lookup, Op};
use crate::compute::schedule::Id;
use crate::glsl::*;

/// The words of `numbers`, and then zeros.
fn padded<const N: usize>(numbers: &[Number]) -> [Id; N] {
    std::array::from_fn(|at| numbers.get(at).map_or(Id::ZERO, |number| number.low))
}

impl<'a> Compiler<'a> {
    /// `texel` is where a sparse lookup puts its result.
    pub(super) fn texture_call(
        &mut self,
        builtin: Builtin,
        handle: ExprId,
        operands: &[Numbers<'a>],
        texel: Option<&Place<'a>>,
        ty: Type,
    ) -> Compiled<Option<Numbers<'a>>> {
        let Some(words) = self.texture_words(builtin, handle, operands) else { return Ok(None) };
        let scalars = self.scalars(texel.map_or(ty, |texel| texel.ty));
        let numbers =
            Vec::from_iter(scalars.into_iter().zip(words).map(|(scalar, word)| self.e.number(scalar, word)));
        let Some(texel) = texel else { return Ok(Some(numbers)) };
        // Every texel is resident.
        self.store(texel, &numbers)?;
        Ok(Some(self.zeros(ty)))
    }

    fn texture_words(
        &mut self,
        builtin: Builtin,
        handle: ExprId,
        operands: &[Numbers<'a>],
    ) -> Option<Vec<Id>> {
        use Builtin::*;
        let (Type::Sampler(texture) | Type::Image(texture)) = self.shader[handle].ty else { return None };
        let (e, name, resource) = (self.e, builtin.name(), operands[0][0].low);
        let flags = self.shader.root(handle).map_or(Flags::empty(), |id| self.shader[id].qualifiers.flags);
        let site = self.site(self.root_name(handle), coherence(flags));
        let operand = |at: usize| operands.get(at).map_or(&[][..], |numbers| numbers);
        let (is_multisampled, [level]) = (texture.dim == Dim::Multisample, padded(operand(1)));
        let sides = |words: &[Id]| match texture.dim {
            Dim::Cube => vec![words[0], words[1], (e.number(Scalar::U32, words[2]) / e.uint(6)).low],
            _ => words.to_vec(),
        };
        let [x, y, z] = padded(operand(1));
        let (sample, data) = if is_multisampled { (padded::<1>(operand(2))[0], 3) } else { (Id::ZERO, 2) };
        let (texel, data) = ([resource, x, y, z, sample], operands.get(data..).unwrap_or(&[]).concat());
        Some(match builtin {
            ImageSize => sides(&e.pure(Op::ImageSize, &[resource], 4)),
            ImageSamples => vec![e.pure(Op::ImageSize, &[resource], 4)[3]],
            TextureSize => {
                // A level's size follows from the base's, even if the filter never reads that level.
                let halved = usize::from(if texture.dim == Dim::Cube { 2 } else { texture.axes() });
                let mut size = sides(&e.pure(Op::TextureSize, &[resource], 4));
                for word in &mut size[..halved] {
                    let [side, level] = [*word, level].map(|word| e.number(Scalar::U32, word));
                    *word = (side >> level).max(e.uint(1)).min(side).low;
                }
                size
            }
            TextureQueryLevels | TextureSamples => vec![e.pure(Op::TextureSize, &[resource], 4)[3]],
            ImageLoad | SparseImageLoad => e.run(Op::ImageLoad { site }, &texel, 4).to_vec(),
            ImageStore => {
                e.run(Op::ImageStore { site }, &[&texel[..], &padded::<4>(&data)].concat(), 0).to_vec()
            }
            _ if name.starts_with("imageAtomic") => {
                let (atomic, words) = atomic(name.strip_prefix("imageAtomic")?, &data)?;
                e.run(Op::ImageAtomic { site, atomic }, &[&texel[..], &words].concat(), 1).to_vec()
            }
            _ if name.contains("Fetch") => {
                let offset = if name.contains("Offset") { operand(operands.len() - 1) } else { &[] };
                let moved =
                    |(at, &it): (usize, &Number<'a>)| offset.get(at).map_or(it, |offset| it + *offset);
                let [x, y, z] = padded(&Vec::from_iter(operand(1).iter().enumerate().map(moved)));
                let has_levels = !matches!(texture.dim, Dim::Rect | Dim::Buffer | Dim::Multisample);
                let [level] = padded(if has_levels { operand(2) } else { &[] });
                e.run(Op::Fetch { site, scalar: texture.scalar }, &[resource, x, y, z, level, sample], 4)
                    .to_vec()
            }
            _ => self.lookup(name, texture, operands)?,
        })
    }

    /// A compute shader has no derivatives, so a lookup with neither a level nor gradients has level 0 (section 8.9).
    fn lookup(&self, name: &str, texture: Texture, operands: &[Numbers<'a>]) -> Option<Vec<Id>> {
        let (e, mut words) = (self.e, [Id::ZERO; Lookup::OPERANDS]);
        let mut put = |at: usize, numbers: &[Number]| {
            words[at..].iter_mut().zip(numbers).for_each(|(word, it)| *word = it.low)
        };
        let (mut rest, gathers) = (operands.iter(), name.contains("Gather"));
        put(Lookup::SAMPLER, rest.next()?);
        let mut place = rest.next()?.clone();
        if name.contains("Proj") {
            let divisor = place.pop()?;
            place.iter_mut().for_each(|coordinate| *coordinate = *coordinate / divisor);
        }
        let axes = usize::from(texture.axes());
        put(Lookup::COORDINATES, &place[..axes]);
        put(Lookup::LAYER, &place[axes..axes + usize::from(texture.arrayed)]);
        if texture.shadow {
            let is_apart = gathers || (texture.dim == Dim::Cube && texture.arrayed);
            put(Lookup::REFERENCE, if is_apart { rest.next()? } else { &place[place.len() - 1..] });
        }
        if name.contains("Lod") {
            put(Lookup::LOD, rest.next()?);
        }
        let has_gradients = name.contains("Grad");
        if has_gradients {
            put(Lookup::GRADIENTS, rest.next()?);
            put(Lookup::GRADIENTS + 3, rest.next()?);
        }
        let offsets = if name.contains("Offset") { &rest.next()?[..] } else { &[] };
        let component = rest.next().and_then(|numbers| e.as_constant(numbers[0].low)).unwrap_or(0);
        let gather = gathers.then_some(component.min(3) as u8);
        let lookup = Lookup {
            shape: shape(texture),
            scalar: texture.scalar,
            is_shadow: texture.shadow,
            has_gradients,
            gather,
        };
        let mut with_offset = |offset: &[Number]| {
            words[Lookup::OFFSET..][..3].copy_from_slice(&padded::<3>(offset));
            e.run(Op::Lookup(lookup), &words, 4)
        };
        let texel = match name.contains("Offsets") {
            // Each is the texel at (i0, j0) of a gather of its own.
            true => offsets.chunks(2).map(|offset| with_offset(offset)[3]).collect(),
            false => with_offset(offsets).to_vec(),
        };
        // The old functions such as `shadow2D` give the comparison as luminance.
        let is_comparison = texture.shadow && !gathers;
        Some(if is_comparison {
            vec![texel[0], texel[0], texel[0], e.constant(1.0_f32.to_bits())]
        } else {
            texel
        })
    }
}
