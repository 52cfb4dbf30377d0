//! Attaches images, and tells the app what it has attached.

use super::{COLOURS, DRAW, READ, attachment_count, bound, bound_to, with_record};
use crate::intercept::entry::arguments::answer;
use crate::intercept::provide::textures::{self, Object, Storage};
use crate::intercept::provide::{Failure, Layer, Outcome};
use glow::*;

provided! {
    (cx, next, forward)

    es [glFramebufferRenderbuffer] (target, point, kind, name)
        => Failure::ENUM.unless(kind == RENDERBUFFER).and_then(|()| attach(cx, target, point, Image::new(name, 0, Part::Renderbuffer)));
    es [glFramebufferTexture] (target, point, name, level) => attach(cx, target, point, Image::new(name, level, Part::Whole));
    es [glFramebufferTexture1D] (target, point, face, name, level) => check_face(name, face == TEXTURE_1D)
        .and_then(|()| attach(cx, target, point, Image::new(name, level, Part::Face(face))));
    es [glFramebufferTexture2D] (target, point, face, name, level)
        => check_face(name, is_cube_face(face) || matches!(face, TEXTURE_2D | TEXTURE_RECTANGLE | TEXTURE_2D_MULTISAMPLE))
            .and_then(|()| attach(cx, target, point, Image::new(name, level, Part::Face(face))));
    es [glFramebufferTexture3D] (target, point, face, name, level, layer) => check_face(name, face == TEXTURE_3D)
        .and_then(|()| attach(cx, target, point, Image::new(name, level, Part::Layer(layer))));
    es [glFramebufferTextureLayer] (target, point, name, level, layer)
        => attach(cx, target, point, Image::new(name, level, Part::Layer(layer)));
    es [glCheckFramebufferStatus] (target,) => status(cx, target, forward());
    es [glGetFramebufferAttachmentParameteriv] (target, point, name, to)
        => parameter(cx, target, point, name).map(|(point, own)| answer(to, own.map(|it| it as i32), || next((target, point, name, to))));
}

/// What the app has attached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image {
    name: u32,
    level: i32,
    part: Part,
    /// What it had when its name was deleted. The framebuffers that weren't bound keep it (OpenGL 3.3, section 4.4.2).
    orphaned: Option<Storage>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Renderbuffer,
    /// All of a texture's layers or faces.
    Whole,
    /// The image that this target names.
    Face(u32),
    Layer(i32),
}

fn is_cube_face(target: u32) -> bool {
    (TEXTURE_CUBE_MAP_POSITIVE_X..=TEXTURE_CUBE_MAP_NEGATIVE_Z).contains(&target)
}

fn check_face(texture: u32, is_valid: bool) -> Outcome {
    Failure::OPERATION.unless(texture == 0 || is_valid)
}

impl Image {
    fn new(name: u32, level: i32, part: Part) -> Self {
        Self { name, level, part, orphaned: None }
    }

    pub fn storage(self, cx: &Layer) -> Option<Storage> {
        match self.part {
            _ if self.orphaned.is_some() => self.orphaned,
            Part::Renderbuffer => textures::renderbuffer_storage(cx, self.name),
            Part::Face(face) => textures::storage(cx, self.name, self.level, Some(face)),
            _ => textures::storage(cx, self.name, self.level, None),
        }
    }

    fn is_layered(self, cx: &Layer) -> bool {
        let is_flat =
            |(apps, _)| matches!(apps, TEXTURE_1D | TEXTURE_2D | TEXTURE_RECTANGLE | TEXTURE_2D_MULTISAMPLE);
        self.part == Part::Whole && !textures::target_of(cx, self.name).is_some_and(is_flat)
    }

    /// Such a texture may be another object of the driver's each time that it is given an image.
    fn is_multisample_texture(self, cx: &Layer) -> bool {
        let target = || textures::target_of(cx, self.name).map(|(apps, _)| apps);
        self.part != Part::Renderbuffer
            && self.orphaned.is_none()
            && matches!(target(), Some(TEXTURE_2D_MULTISAMPLE | TEXTURE_2D_MULTISAMPLE_ARRAY))
    }

    /// Attaches it at the driver's `point`.
    pub fn attach(self, cx: &Layer, target: u32, point: u32) -> Outcome {
        let Self { name, level, part, orphaned } = self;
        let cause =
            "this device can't give another draw buffer an attached image whose name has been deleted";
        Failure::Refused(cause.into()).unless(orphaned.is_none())?;
        if part == Part::Renderbuffer || name == 0 {
            gl!(cx, glFramebufferRenderbuffer(target, point, RENDERBUFFER, name));
            return Ok(());
        }
        let (apps, drivers) = textures::target_of(cx, name).ok_or(Failure::OPERATION)?;
        // OpenGL 3.3, section 4.4.2.
        Failure::OPERATION.unless(match part {
            Part::Face(face) => apps == if is_cube_face(face) { TEXTURE_CUBE_MAP } else { face },
            Part::Layer(_) => matches!(
                apps,
                TEXTURE_3D | TEXTURE_1D_ARRAY | TEXTURE_2D_ARRAY | TEXTURE_2D_MULTISAMPLE_ARRAY
            ),
            _ => apps != TEXTURE_BUFFER,
        })?;
        let has_levels =
            !matches!(apps, TEXTURE_RECTANGLE | TEXTURE_2D_MULTISAMPLE | TEXTURE_2D_MULTISAMPLE_ARRAY);
        Failure::VALUE.unless(level == 0 || has_levels)?;
        let (name, stand_in) = match self.storage(cx).map(|it| it.object) {
            Some(Object::Renderbuffer(renderbuffer)) => (name, Some(renderbuffer)),
            Some(Object::Texture { name, .. }) => (name, None),
            None => (name, None),
        };
        match (part, stand_in) {
            (_, Some(renderbuffer)) => {
                gl!(cx, glFramebufferRenderbuffer(target, point, RENDERBUFFER, renderbuffer))
            }
            (Part::Layer(layer), _) => gl!(cx, glFramebufferTextureLayer(target, point, name, level, layer)),
            (Part::Face(face), _) if is_cube_face(face) => {
                gl!(cx, glFramebufferTexture2D(target, point, face, name, level))
            }
            _ if matches!(drivers, TEXTURE_2D | TEXTURE_2D_MULTISAMPLE) => {
                gl!(cx, glFramebufferTexture2D(target, point, drivers, name, level))
            }
            _ => gl!(cx, glFramebufferTexture(target, point, name, level)),
        }
        Ok(())
    }
}

/// Follows the deletion of `names`, while their records last. `kind` is `GL_TEXTURE` or `GL_RENDERBUFFER`.
pub fn orphan(cx: &Layer, kind: u32, names: &[u32]) {
    let is_deleted = |it: &Image| {
        it.orphaned.is_none()
            && (it.part == Part::Renderbuffer) == (kind == RENDERBUFFER)
            && names.contains(&it.name)
    };
    for (name, record) in cx.own.framebuffers.all.borrow_mut().iter_mut() {
        let is_bound = [DRAW, READ].iter().any(|side| bound(cx, *side) == *name);
        for slot in record.images.iter_mut().filter(|it| it.as_ref().is_some_and(is_deleted)) {
            *slot = slot.filter(|_| !is_bound).map(|image| Image { orphaned: image.storage(cx), ..image });
        }
    }
}

/// Whether the framebuffer being drawn to has layers.
pub fn is_layered(cx: &Layer) -> bool {
    with_record(cx, bound(cx, DRAW), |it| it.images).iter().flatten().any(|image| image.is_layered(cx))
}

/// The places in a record of what `point` stands for.
fn indices_of(cx: &Layer, point: u32) -> Outcome<std::ops::Range<usize>> {
    match point {
        DEPTH_ATTACHMENT => Ok(COLOURS..COLOURS + 1),
        STENCIL_ATTACHMENT => Ok(COLOURS + 1..COLOURS + 2),
        DEPTH_STENCIL_ATTACHMENT => Ok(COLOURS..COLOURS + 2),
        COLOR_ATTACHMENT0..=COLOR_ATTACHMENT31 => {
            let index = (point - COLOR_ATTACHMENT0) as usize;
            Failure::OPERATION.unless(index < attachment_count(cx)).map(|()| index..index + 1)
        }
        _ => Err(Failure::ENUM),
    }
}

fn attach(cx: &Layer, target: u32, point: u32, image: Image) -> Outcome {
    let framebuffer = bound_to(cx, target)?;
    Failure::OPERATION.unless(framebuffer != 0)?;
    let (indices, place) = (indices_of(cx, point)?, with_record(cx, framebuffer, |it| it.place_of(point)));
    let (mut outcome, generation) = (Ok(()), textures::generation(cx));
    if cx.succeeds(|| outcome = image.attach(cx, target, place)) && outcome.is_ok() {
        with_record(cx, framebuffer, |it| {
            it.images[indices].fill(Some(image).filter(|image| image.name != 0));
            it.targets = None;
            it.attached_at.get_or_insert(generation);
        });
    }
    outcome
}

/// Attaches the multisample textures of the bound framebuffers again, if any image has changed.
pub fn reattach(cx: &Layer) {
    let generation = textures::generation(cx);
    for (target, side) in
        [(DRAW_FRAMEBUFFER, DRAW), (READ_FRAMEBUFFER, READ)].into_iter().filter(|it| bound(cx, it.1) != 0)
    {
        let stale = with_record(cx, bound(cx, side), |it| {
            it.attached_at.filter(|at| *at != generation).map(|_| it.clone())
        });
        let Some(record) = stale else { continue };
        let points = record.places.into_iter().chain([DEPTH_ATTACHMENT, STENCIL_ATTACHMENT]);
        let textures =
            record.images.into_iter().zip(points).filter_map(|(image, point)| Some((image?, point)));
        let textures = Vec::from_iter(textures.filter(|(image, _)| image.is_multisample_texture(cx)));
        textures.iter().for_each(|(image, point)| _ = image.attach(cx, target, *point));
        with_record(cx, bound(cx, side), |it| it.attached_at = (!textures.is_empty()).then_some(generation));
    }
}

/// `glCheckFramebufferStatus`, given the driver's answer (OpenGL 3.3, section 4.4.4).
fn status(cx: &Layer, target: u32, own: u32) -> u32 {
    let Ok(framebuffer @ 1..) = bound_to(cx, target) else { return own };
    let images = with_record(cx, framebuffer, |it| it.images);
    let stored = images.map(|image| image?.storage(cx).filter(|it| !it.size.contains(&0)));
    let is_lacking =
        |it: &Storage| !it.is_renderable && it.bits[0] > 0 && it.format != RGB9_E5 && !it.is_compressed;
    let mut samplings = stored.iter().flatten().map(|it| it.has_fixed_locations || it.samples == 0);
    let has_mixed_locations = samplings.next().is_some_and(|first| samplings.any(|it| it != first));
    match (own, stored[..COLOURS].iter().flatten().find(|it| is_lacking(it))) {
        (FRAMEBUFFER_COMPLETE, _) if has_mixed_locations => FRAMEBUFFER_INCOMPLETE_MULTISAMPLE,
        (FRAMEBUFFER_COMPLETE | FRAMEBUFFER_INCOMPLETE_ATTACHMENT, Some(image)) => {
            cx.warn(format_args!(
                "a framebuffer is unsupported: this device can't render to the format {:#x}",
                image.format
            ));
            FRAMEBUFFER_UNSUPPORTED
        }
        _ => own,
    }
}

/// Whether the driver has an image at its `point`. Deleting one detaches it from the bound framebuffers.
pub fn is_attached(cx: &Layer, target: u32, point: u32) -> bool {
    let mut kind = 0;
    gl!(
        cx,
        glGetFramebufferAttachmentParameteriv(target, point, FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &mut kind)
    );
    kind != 0
}

/// For `glGetFramebufferAttachmentParameteriv`: the driver's name for `point`, and the answer where its own would be wrong.
fn parameter(cx: &Layer, target: u32, point: u32, name: u32) -> Outcome<(u32, Option<u32>)> {
    let framebuffer = bound_to(cx, target)?;
    if framebuffer == 0 {
        return Ok(match (point, name) {
            (FRONT_LEFT | BACK_LEFT, FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
                if super::targets::is_window_encodable(cx, target) =>
            {
                (BACK, Some(SRGB))
            }
            (FRONT_LEFT | BACK_LEFT, _) => (BACK, None),
            (
                FRONT_RIGHT | BACK_RIGHT,
                FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE | FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
            ) => (BACK, Some(NONE)),
            (FRONT_RIGHT | BACK_RIGHT, _) => return Err(Failure::OPERATION),
            (DEPTH | STENCIL, _) => (point, None),
            _ => return Err(Failure::ENUM),
        });
    }
    let index = indices_of(cx, point)?.start;
    let (place, image) = with_record(cx, framebuffer, |it| (it.place_of(point), it.images[index]));
    let first = if point == DEPTH_STENCIL_ATTACHMENT { DEPTH_ATTACHMENT } else { place };
    let Some(image) = image.filter(|_| is_attached(cx, target, first)) else { return Ok((place, None)) };
    let has_stand_in = image.is_multisample_texture(cx);
    let own = match name {
        FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE if has_stand_in => Some(TEXTURE),
        FRAMEBUFFER_ATTACHMENT_OBJECT_NAME if has_stand_in => Some(image.name),
        FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL | FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE
            if has_stand_in =>
        {
            Some(0)
        }
        FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER if has_stand_in => {
            Some(if let Part::Layer(layer) = image.part { layer as u32 } else { 0 })
        }
        FRAMEBUFFER_ATTACHMENT_LAYERED if image.part == Part::Renderbuffer => return Err(Failure::ENUM),
        FRAMEBUFFER_ATTACHMENT_LAYERED => Some(image.is_layered(cx).into()),
        FRAMEBUFFER_ATTACHMENT_RED_SIZE..=FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE => {
            image.storage(cx).map(|it| it.bits[(name - FRAMEBUFFER_ATTACHMENT_RED_SIZE) as usize] as u32)
        }
        FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE if index < COLOURS => {
            image.storage(cx).map(|it| it.component_type)
        }
        _ => None,
    };
    Ok((place, own))
}
