//! The calls on textures, samplers and renderbuffers. They keep true what polyfills have found out of them, and record
//! the sizes that the driver can't be asked for.

use super::es31::{self, levels};
use super::state::dirty;
use super::{Forward, names};
use crate::caps::Limit;
use crate::intercept::context::Context;
use crate::intercept::context::surface;
use crate::intercept::entry::arguments::{answer, slice};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{ES_31, SIZES, STATE};
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::Change;
use crate::runtime::store::key::{ACTIVE_UNIT, DirtyGroup, StateKey, TEXTURE_PARAMETERS, TEXTURE_TARGETS};
use Texture::{Named, On};
use smallvec::SmallVec;
use std::num::NonZeroU32;

handlers! {
    (cx, next, forward)

    [glActiveTexture] (unit,), STATE => {
        forward();
        let is_valid = i64::from(unit.wrapping_sub(glow::TEXTURE0)) < cx.probed.limit(Limit::MaxCombinedTextureImageUnits);
        cx.cache().update_word(ACTIVE_UNIT, is_valid.then_some(unit))
    };
    [glBindTexture] (target, texture), STATE => if !es31::binds_multisample(cx, target, texture) { bind(cx, target, texture, forward) };
    [glBindTextureUnit] (unit, texture), STATE => bind_unit(cx, unit, texture, forward);
    [glBindSampler] (unit, sampler), STATE => {
        names::free(cx, sampler, glow::NativeSampler);
        forward();
        cx.cache().update(StateKey::TextureUnit(unit), None);
        cx.cache().bind(StateKey::Sampler(unit), sampler)
    };
    [glBindMultiTextureEXT] (.., texture),
        STATE => { names::free(cx, texture, glow::NativeTexture); dirty(cx, DirtyGroup::Units, forward) };
    // These make a texture of a name that has none.
    [
        glTextureSubImage1DEXT glTextureSubImage2DEXT glTextureSubImage3DEXT glCopyTextureSubImage1DEXT
        glCopyTextureSubImage2DEXT glCopyTextureSubImage3DEXT glCompressedTextureSubImage1DEXT
        glCompressedTextureSubImage2DEXT glCompressedTextureSubImage3DEXT glTextureBufferEXT glTextureBufferRangeEXT
    ] (texture, ..), STATE => { names::free(cx, texture, glow::NativeTexture); forward() };
    [glBindTextures glBindSamplers] _, STATE => dirty(cx, DirtyGroup::Units, forward);
    [glBindRenderbuffer glBindRenderbufferEXT] (_, renderbuffer), STATE => {
        names::free(cx, renderbuffer, glow::NativeRenderbuffer);
        forward();
        cx.cache().update(StateKey::Bound(glow::RENDERBUFFER_BINDING), None)
    };

    [glDeleteTextures glDeleteTexturesEXT] (count, textures), true => {
        names::delete(cx, slice(textures, count), glow::NativeTexture);
        delete(cx, forward);
        levels::forget(cx, slice(textures, count));
        super::layers::forget_targets(cx, slice(textures, count));
        slice(textures, count).iter().for_each(|texture| Named(*texture).forget_sizes(cx))
    };
    [glDeleteRenderbuffers] (count, renderbuffers),
        true => { names::delete(cx, slice(renderbuffers, count), glow::NativeRenderbuffer); delete(cx, forward) };
    [glDeleteSamplers] (count, samplers),
        STATE => { names::free_all(cx, slice(samplers, count), glow::NativeSampler); delete(cx, forward) };

    [glTexImage2D glCompressedTexImage2D] (target, level, format, width, height, ..),
        STATE | SIZES => specify(cx, target, level, format as _, [width, height, 1], forward);
    [glCopyTexImage2D] (target, level, format, _, _, width, height, _),
        STATE | SIZES => specify(cx, target, level, format, [width, height, 1], forward);
    [glTexImage3D glTexImage3DOES glCompressedTexImage3D glCompressedTexImage3DOES] (target, level, format, width, height, depth, ..),
        STATE | SIZES => specify(cx, target, level, format as _, [width, height, depth], forward);
    [glTexStorage2D glTexStorageAttribs2DEXT glTexStorageMem2DEXT] (target, count, format, width, height, ..), STATE | SIZES => {
        levels::allocate(cx, target, count, format, [width, height, 1]);
        On(target).allocate(cx, [width, height, 1], forward)
    };
    [glTexStorage3D glTexStorageAttribs3DEXT glTexStorageMem3DEXT] (target, count, format, width, height, depth, ..), STATE | SIZES => {
        levels::allocate(cx, target, count, format, [width, height, depth]);
        On(target).allocate(cx, [width, height, depth], forward)
    };
    [glTexImage2DMultisample glTexStorage2DMultisample glTexStorageMem2DMultisampleEXT] (target, _, _, width, height, ..),
        STATE | SIZES => es31::refuse_or(cx, es31::NO_MULTISAMPLE_TEXTURES, &|| On(target).allocate(cx, [width, height, 1], forward));
    [glTexImage3DMultisample glTexStorage3DMultisample glTexStorageMem3DMultisampleEXT]
        (target, _, _, width, height, depth, ..), STATE | SIZES => On(target).allocate(cx, [width, height, depth], forward);
    [glTextureStorage2D glTextureStorage2DMultisample glTextureStorageMem2DEXT glTextureStorageMem2DMultisampleEXT]
        (texture, _, _, width, height, ..), STATE | SIZES => Named(texture).allocate(cx, [width, height, 1], forward);
    [glTextureStorage3D glTextureStorage3DMultisample glTextureStorageMem3DEXT glTextureStorageMem3DMultisampleEXT]
        (texture, _, _, width, height, depth, ..), STATE | SIZES => Named(texture).allocate(cx, [width, height, depth], forward);
    [glGenerateMipmap] (target,), STATE | SIZES => { levels::generate(cx, target); On(target).with_sizes(cx, |levels| levels.truncate(1)); change_image(cx, forward) };
    [eglBindTexImage] (display, surface, _), STATE | SIZES => {
        let [width, height] = surface::size_of([display, surface]).unwrap_or_default();
        On(glow::TEXTURE_2D).allocate(cx, [width as i32, height as i32, 1], forward)
    };

    // These give an image of a size that glfit doesn't work out.
    [
        glEGLImageTargetTexture2DOES glEGLImageTargetTexStorageEXT glTexImage2DMultisampleCoverageNV
        glTexImage3DMultisampleCoverageNV glTexStorageSparseAMD
    ] (target, ..), STATE | SIZES => { On(target).forget_sizes(cx); change_image(cx, forward) };
    [
        glTextureView glEGLImageTargetTextureStorageEXT glTextureImage1DEXT glTextureImage2DEXT glTextureImage3DEXT
        glCompressedTextureImage1DEXT glCompressedTextureImage2DEXT glCompressedTextureImage3DEXT glCopyTextureImage1DEXT
        glCopyTextureImage2DEXT glTextureStorage1DEXT glTextureStorage2DEXT glTextureStorage3DEXT
        glTextureStorage2DMultisampleEXT glTextureStorage3DMultisampleEXT glTextureImage2DMultisampleNV
        glTextureImage3DMultisampleNV glTextureImage2DMultisampleCoverageNV glTextureImage3DMultisampleCoverageNV
        glTextureStorageSparseAMD glGenerateTextureMipmapEXT
    ] (texture, ..), STATE | SIZES => {
        names::free(cx, texture, glow::NativeTexture);
        Named(texture).forget_sizes(cx);
        change_image(cx, forward)
    };
    [glMultiTexImage2DEXT glMultiTexImage3DEXT glCompressedMultiTexImage2DEXT glCompressedMultiTexImage3DEXT glCopyMultiTexImage2DEXT]
        (unit, target, ..), STATE | SIZES => {
            let active = raw::integer(glow::ACTIVE_TEXTURE);
            raw::glActiveTexture(unit);
            On(target).forget_sizes(cx);
            raw::glActiveTexture(active);
            change_image(cx, forward)
        };
    [
        glTexImage1D glCompressedTexImage1D glCopyTexImage1D glTexStorage1D glTexStorageMem1DEXT glTextureStorage1D
        glTextureStorageMem1DEXT glMultiTexImage1DEXT glCompressedMultiTexImage1DEXT glCopyMultiTexImage1DEXT
        glGenerateTextureMipmap glGenerateMultiTexMipmapEXT glRenderbufferStorage glRenderbufferStorageMultisample
        glRenderbufferStorageMultisampleANGLE glRenderbufferStorageMultisampleAPPLE glRenderbufferStorageMultisampleIMG
        glRenderbufferStorageMultisampleAdvancedAMD glRenderbufferStorageMultisampleCoverageNV glNamedRenderbufferStorage
        glNamedRenderbufferStorageMultisample glNamedRenderbufferStorageMultisampleAdvancedAMD
        glEGLImageTargetRenderbufferStorageOES eglReleaseTexImage glXBindTexImageEXT glXReleaseTexImageEXT
    ] _, STATE => change_image(cx, forward);
    [glNamedRenderbufferStorageEXT glNamedRenderbufferStorageMultisampleEXT glNamedRenderbufferStorageMultisampleCoverageEXT]
        (renderbuffer, ..), STATE => { names::free(cx, renderbuffer, glow::NativeRenderbuffer); change_image(cx, forward) };

    [glTexParameteri glTexParameterf] (_, name, value),
        STATE => if !es31::sets_stencil_mode(cx, name, || value as u32) { set_parameter(cx, name, forward) };
    [glTexParameteriv glTexParameterfv] (_, name, values),
        STATE => if !es31::sets_stencil_mode(cx, name, || slice(values, 1).first().map_or(0, |it| *it as u32)) { set_parameter(cx, name, forward) };
    [glGetTexParameteriv glGetTexParameterfv] (_, name, value), ES_31 => {
        let own = match name {
            glow::DEPTH_STENCIL_TEXTURE_MODE => Some(glow::DEPTH_COMPONENT),
            glow::IMAGE_FORMAT_COMPATIBILITY_TYPE => Some(glow::IMAGE_FORMAT_COMPATIBILITY_BY_SIZE),
            _ => None,
        };
        answer(value, own.filter(|_| cx.advertised.is_es_31).map(|it| it as _), forward)
    };
    [
        glTexParameterIiv glTexParameterIuiv
        glTexParameterxOES glTexParameterxvOES glTextureParameteri glTextureParameterf glTextureParameteriv
        glTextureParameterfv glTextureParameterIiv glTextureParameterIuiv glMultiTexParameteriEXT glMultiTexParameterfEXT
        glMultiTexParameterivEXT glMultiTexParameterfvEXT glMultiTexParameterIivEXT glMultiTexParameterIuivEXT
        glSamplerParameteri glSamplerParameterf glSamplerParameteriv glSamplerParameterfv glSamplerParameterIiv
        glSamplerParameterIuiv
    ] (.., name, _), STATE => set_parameter(cx, name, forward);
    [
        glTextureParameteriEXT glTextureParameterfEXT glTextureParameterivEXT glTextureParameterfvEXT glTextureParameterIivEXT
        glTextureParameterIuivEXT
    ] (texture, _, name, _), STATE => { names::free(cx, texture, glow::NativeTexture); set_parameter(cx, name, forward) };
}

fn bind(cx: &Context, target: u32, texture: u32, forward: Forward) {
    names::free(cx, texture, glow::NativeTexture);
    forward();
    let Some(active) = cx.cache().get(ACTIVE_UNIT) else { return cx.cache().forget(DirtyGroup::Units) };
    let unit = active.word() - glow::TEXTURE0;
    cx.cache().update(StateKey::TextureUnit(unit), None);
    cx.cache().bind(StateKey::Texture(unit, target), texture);
}

/// Makes a call that gives one level of the texture on `target` an image.
fn specify(cx: &Context, target: u32, level: i32, format: u32, size: [i32; 3], forward: Forward) {
    levels::specify(cx, target, level, format, size);
    On(target).size(cx, level, size, forward)
}

/// `glBindTextureUnit`, which doesn't tell the target.
fn bind_unit(cx: &Context, unit: u32, texture: u32, forward: Forward) {
    names::free(cx, texture, glow::NativeTexture);
    forward();
    cx.cache().update(StateKey::TextureUnit(unit), None);
    let keys = TEXTURE_TARGETS.map(|target| StateKey::Texture(unit, target));
    let known = keys.into_iter().find(|key| texture != 0 && cx.cache().is_bindable(*key, texture));
    keys.into_iter()
        .filter(|key| known.is_none_or(|it| it == *key))
        .for_each(|key| cx.cache().bind(key, texture));
}

/// Makes a call that changes a texture or a renderbuffer, for every context that shares it.
fn change_image<R>(cx: &Context, forward: Forward<R>) -> R {
    [Change::Images, Change::Sampling].into_iter().for_each(|change| cx.store().group.announce(change));
    forward()
}

fn delete(cx: &Context, forward: Forward) {
    change_image(cx, forward);
    cx.cache().forget_all();
}

fn set_parameter(cx: &Context, name: u32, forward: Forward) {
    if TEXTURE_PARAMETERS.contains(&name) {
        cx.store().group.announce(Change::Images);
    }
    cx.store().group.announce(Change::Sampling);
    forward();
}

/// How a call names a texture.
#[derive(Clone, Copy)]
enum Texture {
    /// By its target on the active unit.
    On(u32),
    Named(u32),
}

impl Texture {
    /// The object, if its sizes are recorded.
    fn object(self, cx: &Context) -> Option<glow::Texture> {
        let name = match self {
            _ if cx.caps().has(crate::Feature::DirectStateAccess) => return None,
            Named(name) => name,
            On(_) => raw::integer(binding_of(self.target()?)),
        };
        NonZeroU32::new(name).map(glow::NativeTexture)
    }

    /// The target that it is bound to, which for a face is the cube map's.
    fn target(self) -> Option<u32> {
        match self {
            On(glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z) => {
                Some(glow::TEXTURE_CUBE_MAP)
            }
            On(target) => TEXTURE_TARGETS.contains(&target).then_some(target),
            Named(_) => None,
        }
    }

    /// Whether its sizes are recorded and can't change, so that GL refuses new ones (OpenGL 4.6, section 8.19).
    fn is_immutable(self, cx: &Context) -> bool {
        let driver = cx.driver();
        let is_known = |texture| cx.store().group.objects().texture_sizes.contains_key(&texture);
        let flag =
            |target| raw::value(|it| raw::glGetTexParameteriv(target, glow::TEXTURE_IMMUTABLE_FORMAT, it));
        (driver.at_least(420, 300) || driver.lists("GL_ARB_texture_storage"))
            && self.object(cx).is_some_and(is_known)
            && self.target().is_some_and(|target| target != glow::TEXTURE_BUFFER && flag(target) != 0)
    }

    fn with_sizes(self, cx: &Context, change: impl FnOnce(&mut SmallVec<[[u32; 3]; 1]>)) {
        if let Some(texture) = self.object(cx) {
            change(cx.store().group.objects().texture_sizes.entry(texture).or_default());
        }
    }

    fn forget_sizes(self, cx: &Context) {
        self.object(cx).inspect(|texture| _ = cx.store().group.objects().texture_sizes.remove(texture));
    }

    /// Makes a call that gives one level a size.
    fn size<R>(self, cx: &Context, level: i32, size: [i32; 3], forward: Forward<R>) -> R {
        let largest = cx.probed.limit(Limit::MaxTextureSize);
        let fits = size.iter().all(|side| (0..=largest).contains(&i64::from(*side)));
        if (0..32).contains(&level) && fits && !self.is_immutable(cx) {
            self.with_sizes(cx, |levels| {
                levels.resize(levels.len().max(level as usize + 1), [0; 3]);
                levels[level as usize] = size.map(|side| side as u32);
            });
        }
        change_image(cx, forward)
    }

    /// Makes a call that gives it all its levels.
    fn allocate<R>(self, cx: &Context, size: [i32; 3], forward: Forward<R>) -> R {
        if !self.is_immutable(cx) {
            self.forget_sizes(cx);
        }
        self.size(cx, 0, size, forward)
    }
}
