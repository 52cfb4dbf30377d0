//! `glGetTexLevelParameter*`. The sizes and formats are recorded as the app gives them, and a framebuffer tells the rest.

use crate::caps::Limit;
use crate::intercept::context::es31::{Level, Levels};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::answer;
use crate::intercept::entry::watch::ES_31;
use crate::intercept::entry::{lock, raw};
use crate::runtime::state::texture_info::binding_of;
use glow::*;
use std::ops::RangeInclusive;

handlers! {
    (cx, next, forward)

    [glGetTexLevelParameteriv glGetTexLevelParameterfv] (target, level, name, value), ES_31 => match cx.advertised.is_es_31 {
        true => answer(value, parameter(cx, target, level, name).inspect_err(|error| cx.raise(*error)).ok().map(|it| it as _), || ()),
        false => forward(),
    };
}

const FACES: RangeInclusive<u32> = TEXTURE_CUBE_MAP_POSITIVE_X..=TEXTURE_CUBE_MAP_NEGATIVE_Z;

/// The texture's own target, for one of an image's.
fn whole(target: u32) -> Option<u32> {
    match target {
        TEXTURE_2D | TEXTURE_3D | TEXTURE_2D_ARRAY | TEXTURE_CUBE_MAP => Some(target),
        _ => FACES.contains(&target).then_some(TEXTURE_CUBE_MAP),
    }
}

fn faces(target: u32) -> RangeInclusive<u32> {
    if target == TEXTURE_CUBE_MAP { FACES } else { target..=target }
}

fn with_levels<R>(cx: &Context, target: u32, work: impl FnOnce(&mut Levels) -> R) -> Option<R> {
    let texture = raw::integer(binding_of(whole(target).filter(|_| cx.advertised.is_es_31)?));
    Some(work(lock(&cx.group.levels).entry(texture).or_default()))
}

fn tex_parameter(target: u32, name: u32) -> u32 {
    raw::value(|it| raw::glGetTexParameteriv(target, name, it)) as u32
}

/// The image of a call that is about to be made, unless the driver is sure to refuse it.
fn image(cx: &Context, target: u32, format: u32, size: [i32; 3]) -> Option<Level> {
    let fits = |side: &i32| (0..=cx.probed.limit(Limit::MaxTextureSize)).contains(&i64::from(*side));
    let is_mutable = || whole(target).is_some_and(|it| tex_parameter(it, TEXTURE_IMMUTABLE_FORMAT) == 0);
    (cx.advertised.is_es_31 && size.iter().all(fits) && is_mutable())
        .then(|| Level { size: size.map(|it| it as u32), format })
}

/// Gives `levels` those from `first`, which is `base`, down to `last` or to one texel.
fn fill(levels: &mut Levels, face: u32, first: u32, last: u32, base: Level) {
    let halved = if face == TEXTURE_3D { 3 } else { 2 };
    let halvings = base.size[..halved].iter().max().and_then(|side| side.checked_ilog2()).unwrap_or(0);
    for level in first..=last.min(first + halvings) {
        let size = std::array::from_fn(|axis| {
            if axis < halved { (base.size[axis] >> (level - first)).max(1) } else { base.size[axis] }
        });
        levels.insert((face, level), Level { size, ..base });
    }
}

/// Precedes `glTexImage*` and its like.
pub fn specify(cx: &Context, target: u32, level: i32, format: u32, size: [i32; 3]) {
    if let Some(image) = image(cx, target, format, size).filter(|_| (0..32).contains(&level)) {
        with_levels(cx, target, |levels| levels.insert((target, level as u32), image));
    }
}

/// Precedes `glTexStorage*`.
pub fn allocate(cx: &Context, target: u32, count: i32, format: u32, size: [i32; 3]) {
    if let Some(base) = image(cx, target, format, size).filter(|_| count > 0) {
        with_levels(cx, target, |levels| {
            levels.clear();
            faces(target).for_each(|face| fill(levels, face, 0, count as u32 - 1, base));
        });
    }
}

/// Precedes `glGenerateMipmap`.
pub fn generate(cx: &Context, target: u32) {
    if whole(target) == Some(target) && image(cx, target, 0, [0; 3]).is_some() {
        let [first, last] = [TEXTURE_BASE_LEVEL, TEXTURE_MAX_LEVEL].map(|name| tex_parameter(target, name));
        with_levels(cx, target, |levels| {
            for face in faces(target) {
                levels.get(&(face, first)).copied().inspect(|base| fill(levels, face, first, last, *base));
            }
        });
    }
}

pub fn forget(cx: &Context, textures: &[u32]) {
    if cx.advertised.is_es_31 {
        textures.iter().for_each(|texture| _ = lock(&cx.group.levels).remove(texture));
    }
}

/// OpenGL ES 3.1, section 8.10.3.
fn parameter(cx: &Context, target: u32, level: i32, name: u32) -> Result<u32, Invalid> {
    let most = cx
        .caps()
        .limit(if target == TEXTURE_3D { Limit::Max3dTextureSize } else { Limit::MaxTextureSize })
        .ilog2();
    if target == TEXTURE_CUBE_MAP || whole(target).is_none() && target != TEXTURE_2D_MULTISAMPLE {
        return Err(Invalid::Enum);
    }
    let level = u32::try_from(level).ok().filter(|level| *level <= most).ok_or(Invalid::Value)?;
    let image = with_levels(cx, target, |levels| levels.get(&(target, level)).copied()).flatten();
    let format = image.map_or(RGBA, |it| it.format);
    let is_compressed = || {
        let mut formats = vec![0; raw::integer(NUM_COMPRESSED_TEXTURE_FORMATS) as usize];
        // SAFETY: the context is current, and the list is as long as the driver says.
        unsafe { cx.shim.gl().get_parameter_i32_slice(COMPRESSED_TEXTURE_FORMATS, &mut formats) };
        formats.contains(&(format as i32))
    };
    let attached = |point, name| image.map_or(0, |_| of_attachment(target, level, point, name));
    let size = |name| match name {
        TEXTURE_DEPTH_SIZE => attached(DEPTH_ATTACHMENT, FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
        TEXTURE_STENCIL_SIZE => attached(STENCIL_ATTACHMENT, FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE),
        _ => attached(COLOR_ATTACHMENT0, FRAMEBUFFER_ATTACHMENT_RED_SIZE + (name - TEXTURE_RED_SIZE)),
    };
    let ty = |point, bits| {
        if size(bits) == 0 { NONE } else { attached(point, FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) }
    };
    Ok(match name {
        TEXTURE_WIDTH | TEXTURE_HEIGHT => image.map_or(0, |it| it.size[(name - TEXTURE_WIDTH) as usize]),
        TEXTURE_DEPTH => image.map_or(0, |it| it.size[2]),
        TEXTURE_INTERNAL_FORMAT => format,
        TEXTURE_COMPRESSED => is_compressed().into(),
        TEXTURE_SAMPLES => 0,
        TEXTURE_FIXED_SAMPLE_LOCATIONS => 1,
        TEXTURE_SHARED_SIZE => {
            if format == RGB9_E5 {
                5
            } else {
                0
            }
        }
        TEXTURE_RED_SIZE..=TEXTURE_ALPHA_SIZE | TEXTURE_DEPTH_SIZE | TEXTURE_STENCIL_SIZE => size(name),
        TEXTURE_RED_TYPE..=TEXTURE_ALPHA_TYPE => {
            ty(COLOR_ATTACHMENT0, TEXTURE_RED_SIZE + (name - TEXTURE_RED_TYPE))
        }
        TEXTURE_DEPTH_TYPE => ty(DEPTH_ATTACHMENT, TEXTURE_DEPTH_SIZE),
        _ => return Err(Invalid::Enum),
    })
}

/// What a framebuffer says of the bound texture's image at `point`. It needn't be complete for that.
fn of_attachment(target: u32, level: u32, point: u32, name: u32) -> u32 {
    let texture = whole(target).map_or(0, |it| raw::integer(binding_of(it)));
    if texture == 0 {
        return 0;
    }
    let (apps, own) =
        (raw::integer(READ_FRAMEBUFFER_BINDING), raw::value(|it| raw::glGenFramebuffers(1, it)));
    raw::glBindFramebuffer(READ_FRAMEBUFFER, own);
    match target {
        TEXTURE_3D | TEXTURE_2D_ARRAY => {
            raw::glFramebufferTextureLayer(READ_FRAMEBUFFER, point, texture, level as i32, 0)
        }
        _ => raw::glFramebufferTexture2D(READ_FRAMEBUFFER, point, target, texture, level as i32),
    }
    let value =
        raw::value(|it| raw::glGetFramebufferAttachmentParameteriv(READ_FRAMEBUFFER, point, name, it));
    raw::glBindFramebuffer(READ_FRAMEBUFFER, apps);
    raw::glDeleteFramebuffers(1, &own);
    value as u32
}
