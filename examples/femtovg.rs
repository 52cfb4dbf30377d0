//! An existing glow-based library, femtovg, through the wrapped loader: one line changes.
//!
//! It paints a picture with and without that line, checks that the two are the same, and saves it:
//!
//! ```sh
//! cargo run --example femtovg -- picture.png
//! ```

use femtovg::renderer::OpenGl;
use femtovg::{Canvas, Color, Paint, Path};
use glfit::context::{ContextRequest, Headless};
use glfit::intercept::{Settings, configure, wrap};
use glow::HasContext;
use std::error::Error;
use std::ffi::CStr;

const SIDE: u32 = 400;

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("name the PNG file to write")?;
    // femtovg's shaders suit any driver, so glfit would otherwise leave them as they are.
    configure(Settings::default().with(|it| it.translate_all = true));
    let context = Headless::open(&ContextRequest::default())?;
    let loader = |name: &CStr| context.proc_address(name);

    // SAFETY: the context is current, and this is its loader.
    let (before, after) = unsafe {
        let before = OpenGl::new_from_function_cstr(loader)?;
        let after = OpenGl::new_from_function_cstr(wrap(loader))?;
        (before, after)
    };

    let pixels = paint(context.gl(), after)?;
    image::save_buffer(file, &pixels, SIDE, SIDE, image::ColorType::Rgba8)?;
    if pixels.chunks(4).all(|pixel| pixel == &pixels[..4]) {
        return Err("the picture is blank".into());
    } else if paint(context.gl(), before)? != pixels {
        return Err("the picture differs from the one without glfit".into());
    }
    println!("The picture is the same with and without glfit.");
    Ok(())
}

fn paint(gl: &glow::Context, mut renderer: OpenGl) -> Result<Vec<u8>, Box<dyn Error>> {
    // SAFETY: the context is current.
    renderer.set_screen_target(Some(unsafe { framebuffer(gl) }?));
    let mut canvas = Canvas::new(renderer)?;
    canvas.set_size(SIDE, SIDE, 1.0);
    canvas.clear_rect(0, 0, SIDE, SIDE, Color::rgb(20, 24, 40));

    let mut panel = Path::new();
    panel.rounded_rect(30.0, 30.0, 340.0, 340.0, 36.0);
    let sky =
        Paint::linear_gradient(0.0, 30.0, 0.0, 370.0, Color::rgb(40, 90, 200), Color::rgb(250, 140, 90));
    canvas.fill_path(&panel, &sky);

    let mut star = Path::new();
    star.move_to(200.0, 70.0);
    for point in 1..5u8 {
        let (sine, cosine) = (f32::from(point) * 144.0).to_radians().sin_cos();
        star.line_to(200.0 + 140.0 * sine, 210.0 - 140.0 * cosine);
    }
    star.close();
    let glow =
        Paint::radial_gradient(200.0, 210.0, 10.0, 140.0, Color::white(), Color::rgba(255, 210, 0, 160));
    canvas.fill_path(&star, &glow);
    canvas.stroke_path(&star, &Paint::color(Color::rgb(20, 24, 40)).with_line_width(5.0));

    canvas.flush();
    Ok(canvas.screenshot()?.pixels().flat_map(|pixel| [pixel.r, pixel.g, pixel.b, pixel.a]).collect())
}

/// Makes and binds a framebuffer with colour and stencil, which stands for a window.
///
/// # Safety
///
/// The context must be current.
unsafe fn framebuffer(gl: &glow::Context) -> Result<glow::Framebuffer, String> {
    let images = [(glow::COLOR_ATTACHMENT0, glow::RGBA8), (glow::STENCIL_ATTACHMENT, glow::STENCIL_INDEX8)];
    // SAFETY: the caller's promise.
    unsafe {
        let framebuffer = gl.create_framebuffer()?;
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        for (point, format) in images {
            let image = Some(gl.create_renderbuffer()?);
            gl.bind_renderbuffer(glow::RENDERBUFFER, image);
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, SIDE as i32, SIDE as i32);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, point, glow::RENDERBUFFER, image);
        }
        Ok(framebuffer)
    }
}
