//! `glTexImage*`, `glTexSubImage*` and `glTexStorage*`.

use super::{Place, Region, check_memory, check_pairing, set_proxy, sides, with_new_image, with_place};
use crate::intercept::provide::pixels::{Class, Direction, Layout, Picture, Pointer, Transfer};
use crate::intercept::provide::textures::formats::{Format, Kind};
use crate::intercept::provide::textures::objects::bindings::bound;
use crate::intercept::provide::textures::objects::texture::Image;
use crate::intercept::provide::textures::target::{Face, Target};
use crate::intercept::provide::textures::{announce_change, desktop};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};

provided! {
    (cx, next, forward)

    [glTexImage1D] (target, level, internal, width, border, format, ty, data)
        => image(cx, (1, target, level), internal, [width, 1, 1], border, (format, ty, Pointer::new(data)), forward);
    [glTexImage2D] (target, level, internal, width, height, border, format, ty, data)
        => image(cx, (2, target, level), internal, [width, height, 1], border, (format, ty, Pointer::new(data)), forward);
    [glTexImage3D] (target, level, internal, width, height, depth, border, format, ty, data)
        => image(cx, (3, target, level), internal, [width, height, depth], border, (format, ty, Pointer::new(data)), forward);

    es [glTexSubImage1D] (target, level, x, width, format, ty, data)
        => sub_image(cx, (1, target, level), [x, 0, 0], [width, 1, 1], (format, ty, Pointer::new(data)), forward);
    es [glTexSubImage2D] (target, level, x, y, width, height, format, ty, data)
        => sub_image(cx, (2, target, level), [x, y, 0], [width, height, 1], (format, ty, Pointer::new(data)), forward);
    es [glTexSubImage3D] (target, level, x, y, z, width, height, depth, format, ty, data)
        => sub_image(cx, (3, target, level), [x, y, z], [width, height, depth], (format, ty, Pointer::new(data)), forward);

    es [glTexStorage1D] (target, levels, format, width) => store(cx, 1, target, levels, format, [width, 1, 1]);
    [glTexStorage2D] (target, levels, format, width, height)
        => if cx.is_es() { store(cx, 2, target, levels, format, [width, height, 1]) } else { desktop::specify(cx, format, forward) };
    [glTexStorage3D] (target, levels, format, width, height, depth)
        => if cx.is_es() { store(cx, 3, target, levels, format, [width, height, depth]) } else { desktop::specify(cx, format, forward) };

    es [glEGLImageTargetTexture2DOES] (target, _), target == glow::TEXTURE_2D => {
        forward();
        adopt_foreign(cx)
    };
}

/// The function's number of dimensions, its target and its level.
pub type Named = (usize, u32, i32);

/// A format, a type, and where the pixels are.
type Pixels = (u32, u32, Pointer);

pub fn face(cx: &Layer, (dimensions, target, level): Named) -> Outcome<Face> {
    let face = Face::named(target)?.having(dimensions)?;
    face.target.check_level(cx, level).map(|()| face)
}

/// The app's pixels, on their way to an image.
struct Upload {
    transfer: Transfer,
    pointer: Pointer,
    /// Whether the driver takes them as they are.
    is_direct: bool,
}

fn check_class(format: &Format, layout: Layout) -> Outcome {
    let has_depth = matches!(layout.class, Class::Depth | Class::DepthStencil);
    Failure::OPERATION.unless(layout.class == format.class() || has_depth && format.has_depth())
}

impl Upload {
    fn new(
        place: &Place,
        image: &Image,
        size: [usize; 3],
        layout: Layout,
        pointer: Pointer,
    ) -> Outcome<Self> {
        let (target, modes) = (place.face.target, Direction::Unpack.modes(place.cx));
        let transfer =
            Transfer::new(place.cx, Direction::Unpack, (layout, pointer), size, target.dimensions() == 3)?;
        // The driver takes a 1D array's rows for images.
        let is_misread =
            target == Target::D1Array && [modes.skip_rows, modes.skip_images, modes.image_height] != [0; 3];
        let is_swapped = modes.swap_bytes != 0 && layout.unit() > 1;
        Ok(Self { transfer, pointer, is_direct: image.takes(layout) && !is_misread && !is_swapped })
    }

    fn convert(&self, cx: &Layer, image: &Image) -> Option<Picture> {
        let own = image.stored.layout();
        let is_narrowed = image.stored.kind == Kind::Float
            && image.stored.is_colour()
            && self.transfer.layout.ty == glow::FLOAT;
        let layout = if is_narrowed { Layout::of(own.format, glow::FLOAT) } else { own };
        self.transfer.unpack(cx, layout, image.format.limits())
    }
}

fn image(
    cx: &Layer,
    named: Named,
    internal: i32,
    size: [i32; 3],
    border: i32,
    (format, ty, pointer): Pixels,
    forward: Forward,
) -> Outcome {
    if !cx.is_es() {
        return desktop::specify(cx, internal as u32, forward);
    }
    let (face, size) = (face(cx, named)?, sides(size)?);
    Failure::VALUE.unless(border == 0)?;
    let layout = Layout::new(format, ty)?;
    let image = Image::new(cx, Format::find_for_image(cx, internal as u32).ok_or(Failure::VALUE)?, size);
    check_class(image.format, layout)?;
    with_new_image(cx, face, named.2, image, |place| {
        let upload = Upload::new(place, &image, size, layout, pointer)?;
        if upload.is_direct {
            place.define(image, layout, upload.pointer.raw());
        } else {
            place.allocate(image, upload.convert(cx, &image).as_ref());
        }
        Ok(())
    })
}

fn sub_image(
    cx: &Layer,
    named: Named,
    offset: [i32; 3],
    size: [i32; 3],
    pixels: Pixels,
    forward: Forward,
) -> Outcome {
    with_place(cx, face(cx, named)?, named.2, |place| {
        if place.state.is_foreign {
            forward();
            return Ok(());
        }
        let (size, image, layout) = (sides(size)?, place.image()?, Layout::new(pixels.0, pixels.1)?);
        check_class(image.format, layout)?;
        let upload = Upload::new(place, &image, size, layout, pixels.2)?;
        let region = Region::within(&image, offset, size)?;
        if upload.is_direct && !upload.transfer.memory.is_empty() {
            place.update(image.stored, region, layout, upload.pointer.raw());
        } else if let Some(picture) = upload.convert(cx, &image) {
            place.write(image, region, &picture);
        }
        Ok(())
    })
}

/// `glTexStorage*` (OpenGL 4.2, section 3.9.16).
fn store(cx: &Layer, dimensions: usize, target: u32, levels: i32, format: u32, size: [i32; 3]) -> Outcome {
    let face = Face::first_of(target)?.having(dimensions)?;
    let format = Format::find(cx, format).filter(|it| it.is_sized() && it.base != glow::STENCIL_INDEX);
    let (target, format, size) = (face.target, format.ok_or(Failure::ENUM)?, sides(size)?);
    Failure::VALUE.unless(levels >= 1 && !size.contains(&0))?;
    check_pairing(target, format)?;
    Failure::OPERATION.unless(levels <= target.chain_len(size).min(target.levels(cx)))?;
    let (fits, image) = (face.holds(cx, 0, size), |level| Image::new(cx, format, target.minify(size, level)));
    if face.is_proxy {
        (0..target.levels(cx))
            .for_each(|at| set_proxy(cx, target, at, (fits && at < levels).then(|| image(at))));
        return Ok(());
    }
    Failure::OPERATION.unless(bound(cx, target).name != 0)?;
    with_place(cx, face, 0, |place| {
        Failure::OPERATION.unless(place.state.immutable_levels.is_none())?;
        Failure::VALUE.unless(fits)?;
        check_memory(&image(0))?;
        let ([_, [width, height, depth]], stored) =
            (Region::whole(size).for_driver(target), format.stored(cx).name);
        let own = target.for_driver(cx).name();
        match face.is_layered() {
            true => gl!(cx, glTexStorage3D(own, levels, stored, width, height, depth)),
            false => gl!(cx, glTexStorage2D(own, levels, stored, width, height)),
        }
        (place.state.images, place.state.blocks) = Default::default();
        place.state.immutable_levels = Some(levels);
        for (level, index) in
            (0..levels).flat_map(|level| (0..target.faces()).map(move |index| (level, index)))
        {
            (place.level, place.face.index) = (level, index);
            place.record(image(level));
            place.fill_padding(image(level));
        }
        Ok(())
    })
}

/// Follows a call that gives the 2D texture an image from the window system.
fn adopt_foreign(cx: &Layer) {
    let texture = bound(cx, Target::D2);
    let state = &mut *texture.state();
    (state.images, state.blocks) = Default::default();
    state.is_foreign = true;
    state.send_swizzle(cx, Target::D2);
    announce_change(cx);
}
