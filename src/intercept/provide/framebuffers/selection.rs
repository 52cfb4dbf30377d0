//! The draw buffers and the read buffer.

use super::attachments::is_attached;
use super::{
    COLOURS, DRAW, Framebuffer, READ, attachment_count, bound, bound_to, draw_buffer_count, with_record,
};
use crate::caps::ApiFeature;
use crate::intercept::context::surface;
use crate::intercept::entry::arguments::slice;
use crate::intercept::provide::get::Answer;
use crate::intercept::provide::{Failure, Layer, Outcome};
use glow::*;

provided! {
    (cx, next, forward)

    es [glDrawBuffer] (buffer,) => select_draw_buffers(cx, &[buffer]);
    es [glDrawBuffers] (count, buffers) => Failure::VALUE.unless((0..=draw_buffer_count(cx) as i32).contains(&count)).and_then(|()| {
        let names_one = |it: &u32| !(FRONT..=FRONT_AND_BACK).contains(it);
        Failure::ENUM.unless(slice(buffers, count).iter().all(names_one))?;
        select_draw_buffers(cx, slice(buffers, count))
    });
    es [glReadBuffer] (buffer,) => select_read_buffer(cx, buffer);
}

/// A query of `EXT_texture_integer`.
const RGBA_INTEGER_MODE: u32 = 0x8D9E;

/// Fails unless `buffer` is one that `framebuffer` can have (OpenGL 3.3, section 4.2.1).
fn check(cx: &Layer, framebuffer: u32, buffer: u32) -> Outcome {
    match buffer {
        NONE => Ok(()),
        COLOR_ATTACHMENT0..=COLOR_ATTACHMENT31 => Failure::OPERATION
            .unless(framebuffer != 0 && ((buffer - COLOR_ATTACHMENT0) as usize) < attachment_count(cx)),
        FRONT_LEFT..=FRONT_AND_BACK
            if framebuffer != 0 || matches!(buffer, FRONT_RIGHT | BACK_RIGHT | RIGHT) =>
        {
            Err(Failure::OPERATION)
        }
        // A pbuffer's one buffer goes by either name.
        BACK | BACK_LEFT => Ok(()),
        FRONT_LEFT..=FRONT_AND_BACK => {
            Failure::lacks(ApiFeature::FrontBuffer).unless(!surface::is_double_buffered())
        }
        _ => Err(Failure::ENUM),
    }
}

/// The driver's name for a draw buffer or the read buffer of the framebuffer `name`.
fn drivers_buffer(record: &Framebuffer, name: u32, buffer: u32) -> u32 {
    if name == 0 && buffer != NONE { BACK } else { record.place_of(buffer) }
}

/// Gives the driver those of the app's draw buffers that have a bit in `bits`.
pub fn enable_draw_buffers(cx: &Layer, bits: u8) {
    let name = bound(cx, DRAW);
    let buffers: [u32; COLOURS] = with_record(cx, name, |it| {
        std::array::from_fn(|index| {
            if bits >> index & 1 != 0 { drivers_buffer(it, name, it.draw_buffers[index]) } else { NONE }
        })
    });
    let count = if name == 0 { 1 } else { draw_buffer_count(cx) };
    gl!(cx, glDrawBuffers(count as i32, buffers.as_ptr()));
}

fn select_draw_buffers(cx: &Layer, buffers: &[u32]) -> Outcome {
    let name = bound(cx, DRAW);
    for (index, buffer) in buffers.iter().enumerate() {
        check(cx, name, *buffer)?;
        Failure::OPERATION.unless(*buffer == NONE || !buffers[..index].contains(buffer))?;
        let cause = "this device can draw to the window only through the first draw buffer";
        Failure::Refused(cause.into()).unless(name != 0 || index == 0 || *buffer == NONE)?;
    }
    let old = with_record(cx, name, |it| it.clone());
    let mut new = Framebuffer {
        draw_buffers: std::array::from_fn(|index| *buffers.get(index).unwrap_or(&NONE)),
        ..old.clone()
    };
    if new.draw_buffers == old.draw_buffers {
        return Ok(());
    }
    // Each swap puts one attachment in its place, and moves none that is in its own already.
    for (place, buffer) in
        (COLOR_ATTACHMENT0..).zip(buffers).filter(|(_, buffer)| **buffer != NONE && name != 0)
    {
        let holder = new.places.iter().position(|it| *it == place).expect("the places are a permutation");
        new.places.swap(holder, (buffer - COLOR_ATTACHMENT0) as usize);
    }
    let moved = Vec::from_iter((0..COLOURS).filter(|index| new.places[*index] != old.places[*index]));
    for index in &moved {
        new.images[*index] =
            old.images[*index].filter(|_| is_attached(cx, DRAW_FRAMEBUFFER, old.places[*index]));
    }
    for index in moved.iter().copied() {
        gl!(cx, glFramebufferRenderbuffer(DRAW_FRAMEBUFFER, new.places[index], RENDERBUFFER, 0));
        let Some(image) = new.images[index] else { continue };
        _ = cx.silently(|| _ = image.attach(cx, DRAW_FRAMEBUFFER, new.places[index]));
        if !is_attached(cx, DRAW_FRAMEBUFFER, new.places[index]) {
            cx.refuse("an attachment must move for these draw buffers, and its image has been deleted");
        }
    }
    let read_buffer = new.place_of(new.read_buffer);
    new.targets = None;
    with_record(cx, name, |it| *it = new);
    enable_draw_buffers(cx, u8::MAX);
    if read_buffer != old.place_of(old.read_buffer) {
        let _bindings = cx.keeping_framebuffers();
        gl!(cx, glBindFramebuffer(READ_FRAMEBUFFER, name));
        gl!(cx, glReadBuffer(read_buffer));
    }
    Ok(())
}

fn select_read_buffer(cx: &Layer, buffer: u32) -> Outcome {
    let name = bound_to(cx, READ_FRAMEBUFFER)?;
    check(cx, name, buffer)?;
    let drivers = with_record(cx, name, |it| {
        it.read_buffer = buffer;
        drivers_buffer(it, name, buffer)
    });
    gl!(cx, glReadBuffer(drivers));
    Ok(())
}

/// The driver's name for the read buffer.
pub fn drivers_read_buffer(cx: &Layer) -> u32 {
    let name = bound(cx, READ);
    with_record(cx, name, |it| drivers_buffer(it, name, it.read_buffer))
}

/// `glGet*`, where the driver's answer would be wrong.
pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    let index = name.wrapping_sub(DRAW_BUFFER0) as usize;
    match name {
        _ if !cx.is_es() => None,
        _ if index < draw_buffer_count(cx) => {
            Answer::one(with_record(cx, bound(cx, DRAW), |it| it.draw_buffers[index]))
        }
        DRAW_BUFFER => get(cx, DRAW_BUFFER0),
        READ_BUFFER => Answer::one(with_record(cx, bound(cx, READ), |it| it.read_buffer)),
        DOUBLEBUFFER => Answer::one(bound(cx, DRAW) == 0 && surface::is_double_buffered()),
        RGBA_INTEGER_MODE => {
            Answer::one(super::targets(cx).colours.iter().flatten().any(|it| it.is_integer()))
        }
        STEREO => Answer::one(0),
        MAX_DRAW_BUFFERS => Answer::one(draw_buffer_count(cx) as u32),
        MAX_COLOR_ATTACHMENTS => Answer::one(attachment_count(cx) as u32),
        _ => None,
    }
}
