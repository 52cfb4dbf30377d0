//! The resources of a dispatch, checked and in the form that its threads share.

use super::words::as_atomic;
use crate::compute::{BufferBinding, Fault, ImageBinding, Interface, Resources, SamplerBinding};
use std::sync::atomic::AtomicU32;

#[derive(Clone, Copy)]
pub enum Contents<'a> {
    /// Memory that the kernel doesn't write, whose loads the compiler may combine.
    Fixed(&'a [u32]),
    Changing(&'a [AtomicU32]),
}

impl Contents<'_> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Fixed(words) => words.len(),
            Self::Changing(words) => words.len(),
        }
    }

    #[inline]
    pub fn read(self, at: usize) -> u32 {
        use super::words::Read;
        match self {
            Self::Fixed(words) => words.get(at).map_or(0, Read::read),
            Self::Changing(words) => words.get(at).map_or(0, Read::read),
        }
    }
}

/// The words of a buffer that are bound.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub memory: usize,
    /// Where they start in that.
    pub first: usize,
    pub words: Contents<'a>,
}

pub struct Bound<'a> {
    pub uniforms: &'a [u32],
    pub memory: Vec<Contents<'a>>,
    buffers: Vec<Option<View<'a>>>,
    images: &'a [Option<ImageBinding>],
    samplers: &'a [Option<SamplerBinding<'a>>],
}

impl<'a> Bound<'a> {
    pub fn new(interface: &Interface, resources: &'a mut Resources) -> Result<Self, Fault> {
        let Resources { uniforms, memory, buffers, images, samplers } = resources;
        let mut is_written = vec![false; memory.len()];
        let of_buffers = buffers
            .iter()
            .zip(&interface.buffers)
            .filter_map(|(it, own)| Some((it.as_ref()?.memory, own.is_written, &own.name)));
        let of_images = images
            .iter()
            .zip(&interface.images)
            .filter_map(|(it, own)| Some((it.as_ref()?.memory, own.is_written, &own.name)));
        for (index, writes, name) in of_buffers.chain(of_images) {
            let missing =
                || Fault::Resources(format!("`{name}` is bound to memory {index}, of {}", memory.len()));
            *is_written.get_mut(index).ok_or_else(missing)? |= writes;
        }
        for (image, own) in images.iter().zip(&interface.images).filter_map(|(it, own)| it.zip(Some(own))) {
            let ImageBinding { offset, size: [width, height, depth], samples, format, .. } = image;
            let bytes = [width, height, depth, samples]
                .into_iter()
                .try_fold(format.bytes(), |all, it| all.checked_mul(it as usize));
            let (end, room) =
                (bytes.and_then(|bytes| bytes.checked_add(offset)), 4 * memory[image.memory].len());
            if end.is_none_or(|end| end > room) || !offset.is_multiple_of(format.bytes().min(4)) {
                let texels = format!("{width}×{height}×{depth} texels of {format:?} at byte {offset}");
                return Err(Fault::Resources(format!(
                    "the {texels} of `{}` don't fit their {room} bytes",
                    own.name
                )));
            }
        }
        let levels = samplers
            .iter()
            .flatten()
            .flat_map(|it| it.texture.levels.iter().map(|level| (level.size, it.texture.samples)));
        for (size, samples) in levels.chain(images.iter().flatten().map(|it| (it.size, it.samples))) {
            if size.into_iter().fold(samples, u32::saturating_mul) == u32::MAX {
                return Err(Fault::Resources(format!("a texture of {size:?} texels has too many to count")));
            }
        }
        let share = |(words, is_written): (&'a mut &mut [u32], bool)| match is_written {
            true => Contents::Changing(as_atomic(words)),
            false => Contents::Fixed(words),
        };
        let memory = Vec::from_iter(memory.iter_mut().zip(is_written).map(share));
        let view = |&BufferBinding { memory: index, ref words }: &BufferBinding| {
            let end = words.end.min(memory[index].len());
            let first = words.start.min(end);
            let words = match memory[index] {
                Contents::Fixed(words) => Contents::Fixed(&words[first..end]),
                Contents::Changing(words) => Contents::Changing(&words[first..end]),
            };
            View { memory: index, first, words }
        };
        let buffers = buffers.iter().take(interface.buffers.len()).map(|it| it.as_ref().map(view)).collect();
        let images = &images[..images.len().min(interface.images.len())];
        Ok(Self { uniforms, memory, buffers, images, samplers })
    }

    #[inline]
    pub fn buffer(&self, index: u32) -> Option<View<'a>> {
        *self.buffers.get(index as usize)?
    }

    #[inline]
    pub fn image(&self, index: u32) -> Option<&'a ImageBinding> {
        self.images.get(index as usize)?.as_ref()
    }

    #[inline]
    pub fn sampler(&self, index: u32) -> Option<&'a SamplerBinding<'a>> {
        self.samplers.get(index as usize)?.as_ref().filter(|it| !it.texture.levels.is_empty())
    }
}
