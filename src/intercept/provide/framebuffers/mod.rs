//! Framebuffer objects on OpenGL ES.
//!
//! There, draw buffer *i* can only be colour attachment *i*. So the app's attachments go to whichever of the driver's its draw
//! buffers call for, and move when those change. The app is told of its own.

mod attachments;
mod blit;
mod clear;
mod drawn_blit;
pub mod scratch;
mod selection;
mod targets;

pub use attachments::{is_layered, orphan, reattach};
pub use selection::{enable_draw_buffers, get};
pub use targets::{Targets, size, targets};

use super::names::{self, Kind};
use super::{Failure, Layer, Outcome};
use crate::caps::Limit;
use crate::intercept::entry::arguments::slice;
use attachments::Image;
use glow::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

provided! {
    (cx, next, forward)

    es [glBindFramebuffer] (target, name) => names::check(cx, Kind::Framebuffer, name).map(|()| bind(cx, target, name));
    es [glBindFramebufferEXT] (target, name) => bind(cx, target, name);
    es [glBindRenderbufferEXT] (target, name) => gl!(cx, glBindRenderbuffer(target, name));
    es [glDeleteFramebuffers] (count, names) => {
        forward();
        names::forget(cx, Kind::Framebuffer, slice(names, count));
        for name in slice(names, count).iter().filter(|name| **name != 0) {
            cx.own.framebuffers.all.borrow_mut().remove(name);
            cx.own.framebuffers.bound.iter().filter(|it| it.get() == *name).for_each(|it| it.set(0));
        }
    };
}

/// The most colour attachments and draw buffers that an app is given.
const COLOURS: usize = 8;

const DRAW: usize = 0;
const READ: usize = 1;

/// A framebuffer as the app has set it.
#[derive(Clone)]
struct Framebuffer {
    /// The colour attachments, then depth, then stencil.
    images: [Option<Image>; COLOURS + 2],
    /// For each colour attachment, the driver's that has its image.
    places: [u32; COLOURS],
    draw_buffers: [u32; COLOURS],
    read_buffer: u32,
    /// While it may have a multisample texture, the generation of images for which that was attached.
    attached_at: Option<u64>,
    /// What it draws to, and a stamp that tells when that may have changed.
    targets: Option<(Targets, u64)>,
}

impl Framebuffer {
    fn new(name: u32) -> Self {
        let first = match name {
            0 if crate::intercept::context::surface::is_double_buffered() => BACK,
            0 => FRONT,
            _ => COLOR_ATTACHMENT0,
        };
        Self {
            images: Default::default(),
            places: std::array::from_fn(|index| COLOR_ATTACHMENT0 + index as u32),
            draw_buffers: std::array::from_fn(|index| if index == 0 { first } else { NONE }),
            read_buffer: first,
            attached_at: None,
            targets: None,
        }
    }

    /// The driver's name for the app's attachment point.
    fn place_of(&self, point: u32) -> u32 {
        self.places.get(point.wrapping_sub(COLOR_ATTACHMENT0) as usize).copied().unwrap_or(point)
    }
}

#[derive(Default)]
pub struct Records {
    /// The names of those that are bound for drawing and for reading.
    bound: [Cell<u32>; 2],
    all: RefCell<FxHashMap<u32, Framebuffer>>,
    blits: blit::Records,
}

pub fn start(cx: &Layer) {
    for (bound, name) in
        cx.own.framebuffers.bound.iter().zip([DRAW_FRAMEBUFFER_BINDING, READ_FRAMEBUFFER_BINDING])
    {
        bound.set(cx.integer(name));
    }
}

/// The bindings that a target stands for. The first is the one that a call on it is about.
fn sides_of(target: u32) -> &'static [usize] {
    match target {
        FRAMEBUFFER => &[DRAW, READ],
        DRAW_FRAMEBUFFER => &[DRAW],
        READ_FRAMEBUFFER => &[READ],
        _ => &[],
    }
}

fn bind(cx: &Layer, target: u32, name: u32) {
    gl!(cx, glBindFramebuffer(target, name));
    sides_of(target).iter().for_each(|side| cx.own.framebuffers.bound[*side].set(name));
    reattach(cx);
}

fn bound(cx: &Layer, side: usize) -> u32 {
    cx.own.framebuffers.bound[side].get()
}

fn bound_to(cx: &Layer, target: u32) -> Outcome<u32> {
    sides_of(target).first().map(|side| bound(cx, *side)).ok_or(Failure::ENUM)
}

/// Runs `work`, which must make no GL call, on the record of a framebuffer.
fn with_record<R>(cx: &Layer, name: u32, work: impl FnOnce(&mut Framebuffer) -> R) -> R {
    work(cx.own.framebuffers.all.borrow_mut().entry(name).or_insert_with(|| Framebuffer::new(name)))
}

pub fn draw_buffer_count(cx: &Layer) -> usize {
    (cx.advertised.caps.limit(Limit::MaxDrawBuffers) as usize).min(COLOURS)
}

fn attachment_count(cx: &Layer) -> usize {
    (cx.advertised.caps.limit(Limit::MaxColorAttachments) as usize).min(COLOURS)
}
