//! Small things to draw, and framebuffers to draw them to.

use crate::objects::*;
use crate::rig::*;
use glow::*;

pub type Picture = Vec<[u8; 4]>;

/// Passes on a position at location 0 and a colour at location 1.
pub const PASS_ON: &str =
    "layout(location = 0) in vec4 p; layout(location = 1) in vec4 c; out vec4 v; flat out vec4 f;
    void main() { gl_Position = p; v = c; f = c; }";

/// Puts a program in use whose fragment shader writes `colour`, and can read `v` and `f`.
pub fn shade(colour: &str) -> u32 {
    let fragment = format!("in vec4 v; flat in vec4 f; out vec4 o; void main() {{ o = {colour}; }}");
    program(&[(VERTEX_SHADER, PASS_ON), (FRAGMENT_SHADER, &fragment)])
}

pub fn feed<const N: usize>(location: u32, elements: &[[f32; N]]) {
    buffer(ARRAY_BUFFER, elements);
    gl!(glVertexAttribPointer(location, N as u32, FLOAT, 0u8, 0, 0usize); glEnableVertexAttribArray(location));
}

/// Feeds nine vertices, whose triangles overlap, cross in depth and face both ways. Each has another colour.
pub fn triangles() {
    let positions = [
        [-0.91, -0.83, -0.6],
        [0.77, -0.71, 0.1],
        [-0.13, 0.88, 0.7],
        [-0.72, 0.64, 0.2],
        [0.86, 0.53, -0.7],
        [0.21, -0.93, 0.4],
        [-0.43, -0.37, -0.1],
        [0.52, -0.12, -0.2],
        [0.07, 0.46, 0.0],
    ];
    feed(0, &positions);
    feed(
        1,
        &std::array::from_fn::<_, 9, _>(|it| [2, 5, 7, 4].map(|step| ((it * step + 1) % 9) as f32 / 8.0)),
    );
}

pub fn draw(mode: u32) {
    gl!(glDrawArrays(mode, 0, 9));
}

/// A new renderbuffer at `point` of the bound framebuffer.
pub fn attach_renderbuffer(point: u32, format: u32, samples: i32) -> u32 {
    let name = generate("glGenRenderbuffers");
    gl! {
        glBindRenderbuffer(RENDERBUFFER, name);
        glRenderbufferStorageMultisample(RENDERBUFFER, samples, format, SIZE[0], SIZE[1]);
        glFramebufferRenderbuffer(FRAMEBUFFER, point, RENDERBUFFER, name);
    }
    name
}

/// Binds a new, cleared framebuffer that draws to colour buffers of these formats, and has depth and stencil.
pub fn framebuffer(formats: &[u32], samples: i32) -> u32 {
    let (name, points) =
        (generate("glGenFramebuffers"), Vec::from_iter((COLOR_ATTACHMENT0..).take(formats.len())));
    gl!(glBindFramebuffer(FRAMEBUFFER, name));
    points.iter().zip(formats).for_each(|(point, format)| _ = attach_renderbuffer(*point, *format, samples));
    attach_renderbuffer(DEPTH_STENCIL_ATTACHMENT, DEPTH24_STENCIL8, samples);
    gl!(glDrawBuffers(points.len() as u32, points.as_ptr()));
    assert_eq!(gl!(glCheckFramebufferStatus(FRAMEBUFFER) -> u32), FRAMEBUFFER_COMPLETE);
    gl!(glClearColor(0.2f32, 0.4f32, 0.6f32, 0.8f32); glClear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT));
    name
}

pub fn picture() -> Picture {
    pixels(SIZE)
}

/// The pictures of the first `count` colour attachments.
pub fn pictures(count: u32) -> Vec<Picture> {
    let read = |index| {
        gl!(glReadBuffer(COLOR_ATTACHMENT0 + index));
        picture()
    };
    (0..count).map(read).collect()
}

/// Checks that `app`'s pictures are the driver's on each device, to within `levels`, and that none is blank.
#[track_caller]
pub fn draws_alike(levels: u8, app: impl Fn() -> Vec<Picture>) {
    for device in DEVICES {
        let [native, provided] = on(device, &app);
        assert!(
            native.iter().any(|picture| picture.iter().any(|pixel| *pixel != picture[0])),
            "nothing was drawn"
        );
        for (number, (native, provided)) in native.iter().zip(&provided).enumerate() {
            let differs =
                |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > levels);
            let wrong = Vec::from_iter(native.iter().zip(provided).enumerate().filter(|it| differs(&it.1)));
            assert!(
                wrong.is_empty(),
                "on {device}, picture {number} has {} wrong pixels: {:?}",
                wrong.len(),
                wrong[0]
            );
        }
    }
}
