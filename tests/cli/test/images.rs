//! References: comparing with them, and writing them.

use super::{Folder, column, drawing};
use glfit::suite::{RgbaImage, Tolerance, assert_frame};

fn comparing(colour: &str) -> String {
    drawing(colour, "compare image ref.png")
}

fn pixel(folder: &Folder, name: &str, at: (u32, u32)) -> [u8; 4] {
    image::open(folder.path(name)).unwrap().into_rgba8()[at].0
}

#[test]
fn a_missing_or_wrong_reference_fails_until_it_is_blessed() {
    let folder = Folder::with(&[("a.shader_test", &comparing("gl_FragCoord.y > 4.0, 0, 1, 0.2"))]);
    let missing = folder.run("test .");
    missing.ends(1, "0 passed, 1 failed, 0 skipped");
    assert!(missing.stdout.contains("ref.png is missing; `glfit test --bless` writes it"));
    assert!(!folder.path("ref.png").exists());

    folder.run("test . --bless").ends(0, "1 passed, 0 failed, 0 skipped");
    assert_eq!(
        [(0, 0), (0, 7)].map(|at| pixel(&folder, "ref.png", at)),
        [[255, 0, 255, 51], [0, 0, 255, 51]]
    );
    assert!(!folder.run("test . --bless").success().contains("wrote"));

    folder.write("a.shader_test", comparing("gl_FragCoord.y > 4.0, 0, 1, 1"));
    let (run, results) = folder.test(".");
    run.ends(1, "0 passed, 1 failed, 0 skipped");
    let saved = |key: &str| pixel(&folder, results[0]["images"][0][key].as_str().unwrap(), (0, 7));
    assert_eq!(["actual", "difference"].map(saved), [[0, 0, 255, 255], [255, 0, 0, 255]]);

    folder.write("ref.png", "not a picture");
    assert!(folder.run("test .").stdout.contains("ref.png can't be read"));
}

#[test]
fn a_shared_reference_is_blessed_once_and_holds_the_rest() {
    let folder = Folder::with(&[
        ("a.shader_test", &drawing("1", "compare image ref.png\nprobe all rgb 0 0 0")),
        ("b.shader_test", &comparing("0, 1, 0, 1")),
        ("c.shader_test", &comparing("1, 0, 0, 1")),
    ]);
    // The second time, the reference that the first good test agrees with stays.
    for _ in 0..2 {
        let (_, results) = folder.test(". --bless");
        assert_eq!(column(&results, "status"), ["fail", "pass", "fail"]);
        assert_eq!(pixel(&folder, "ref.png", (0, 0)), [0, 255, 0, 255]);
    }
}

#[test]
fn a_driver_may_have_a_reference_of_its_own() {
    let folder = Folder::with(&[("a.shader_test", &comparing("0, 1, 0, 1"))]);
    folder.run("test . --bless").success();
    folder.write("a.shader_test", comparing("1, 0, 0, 1"));
    let on =
        |driver: &str, line: &str| super::Run::of(folder.command(line).env("GALLIUM_DRIVER", driver), "");
    on("softpipe", "test . --bless-driver").ends(0, "1 passed, 0 failed, 0 skipped");
    assert_eq!(["ref.png", "ref.softpipe.png"].map(|name| pixel(&folder, name, (0, 0))[0]), [0, 255]);
    on("llvmpipe", "test .").ends(1, "0 passed, 1 failed, 0 skipped");
}

#[test]
fn the_nearest_tolerance_wins() {
    let off_by_ten = |commands| drawing("0, 245.0 / 255.0, 0, 1", commands);
    let folder = Folder::with(&[
        ("a.shader_test", &off_by_ten("compare image ref.png")),
        ("b.shader_test", &off_by_ten("compare image ref.png")),
        ("c.shader_test", &off_by_ten("tolerance 0.04\ncompare image ref.png")),
        ("d.shader_test", &off_by_ten("tolerance 0.04\ncompare image ref.png 9")),
        (
            "glfit.toml",
            "tolerance = 9\n[[rule]]\ntests = ['b.*', 'd.*']\ntolerance = [0, 10, 0, 0]\nreason = 'mediump'",
        ),
    ]);
    RgbaImage::from_pixel(8, 8, [0, 255, 0, 255].into()).save(folder.path("ref.png")).unwrap();
    assert_eq!(column(&folder.test(".").1, "status"), ["fail", "pass", "pass", "fail"]);
}

#[test]
fn a_frame_of_the_callers_own_is_held_to_its_reference() {
    use glfit::context::{ContextRequest, Headless};
    use glow::HasContext;

    let context = Headless::open(&ContextRequest::named("gl3.3").unwrap()).unwrap();
    let gl = context.gl();
    // SAFETY: the context is current, and its pack parameters are the default ones.
    let frame = unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
        let colour = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, colour);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, 1, 2);
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::RENDERBUFFER, colour);
        gl.clear(glow::COLOR_BUFFER_BIT);
        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(0, 0, 1, 1);
        gl.clear_color(1.0, 0.0, 0.0, 1.0);
        gl.clear(glow::COLOR_BUFFER_BIT);
        glfit::suite::read_frame(gl, 1, 2)
    };
    let folder = Folder::with(&[]);
    let reference = folder.path("red-below.png");
    RgbaImage::from_raw(1, 2, vec![0, 0, 0, 0, 255, 0, 0, 255]).unwrap().save(&reference).unwrap();
    assert_frame(&frame, &reference, Tolerance::default());
    let upside_down = image::imageops::flip_vertical(&frame);
    let panic = std::panic::catch_unwind(|| assert_frame(&upside_down, &reference, Tolerance::default()));
    let message = panic.unwrap_err().downcast::<String>().unwrap();
    for line in message.lines().skip(1) {
        std::fs::remove_file(line.split_once(": ").unwrap().1).unwrap();
    }
    assert_eq!(message.lines().count(), 3, "{message}");
}

#[test]
#[cfg(unix)]
fn blessing_stays_inside_the_folder_and_spares_sources() {
    let folder = Folder::with(&[("kept.png", "kept"), ("in/sky.frag", "kept")]);
    let absolute = folder.path("new.png").display().to_string();
    for (link, target) in [("out.png", "../kept.png"), ("up", ".."), ("shader.png", "sky.frag")] {
        std::os::unix::fs::symlink(target, folder.path("in").join(link)).unwrap();
    }
    let refused =
        ["../new.png", "none/../../new.png", &absolute, "out.png", "up/new.png", "shader.png", "t.png"];
    let lines = String::from_iter(refused.map(|name| format!("compare image \"{name}\"\n")));
    folder.write("in/a.shader_test", drawing("1", &format!("texture file 0 t.png\n{lines}")));
    RgbaImage::new(1, 1).save(folder.path("in/t.png")).unwrap();

    let run = folder.run("test in --bless -o in/failures");
    assert_eq!(run.stdout.matches("was not written").count(), refused.len(), "{}", run.stdout);
    assert_eq!(folder.list(""), ["in", "kept.png"]);
    assert_eq!(["kept.png", "in/sky.frag"].map(|name| folder.read(name)), ["kept"; 2]);
    assert_eq!(pixel(&folder, "in/t.png", (0, 0)), [0; 4]);

    folder.write("in/a.shader_test", drawing("1", "compare image ../refs/new.png"));
    folder.run("test in/a.shader_test --bless").ends(1, "0 passed, 1 failed, 0 skipped");
    folder.run("test . --bless").ends(0, "1 passed, 0 failed, 0 skipped");
}

#[test]
fn references_of_every_colour_type_and_letter_case_are_read() {
    let grey = image::DynamicImage::from(RgbaImage::from_pixel(8, 8, [51, 51, 51, 255].into()));
    let folder = Folder::with(&[("refs/x", "")]);
    let forms: [image::DynamicImage; 5] = [
        grey.to_luma8().into(),
        grey.to_luma_alpha8().into(),
        grey.to_luma16().into(),
        grey.to_rgb8().into(),
        grey.to_rgba16().into(),
    ];
    let mut commands = String::new();
    for (index, form) in forms.iter().enumerate() {
        form.save(folder.path(&format!("refs/{index}.PNG"))).unwrap();
        commands += &format!("compare image refs\\{index}.PNG 0\n");
    }
    folder.write("._A.SHADER_TEST", "what macOS puts beside a file");
    folder.write("A.SHADER_TEST", drawing("0.2, 0.2, 0.2, 1", &commands));
    folder.run("test .").ends(0, "1 passed, 0 failed, 0 skipped");
}

#[test]
fn a_small_file_cannot_unpack_into_a_huge_picture() {
    let folder = Folder::with(&[("a.shader_test", &comparing("1"))]);
    // A 1-bit grey picture of 20,000 by 20,000 pixels, up to where its data starts.
    let start =
        b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\x4e\x20\0\0\x4e\x20\x01\0\0\0\0\xcb\x0b\x7b\x94\0\0\0\x01IDAT";
    folder.write("ref.png", start);
    assert!(folder.run("test .").stdout.contains("20000x20000 pixels take more than the limit of 256 MiB"));
}

#[test]
fn blessing_one_test_spares_what_its_neighbours_and_its_project_load() {
    for loader in ["in/b.shader_test", "other/b.shader_test"] {
        let folder = Folder::with(&[("in/a.shader_test", &comparing("0, 1, 0, 1")), ("glfit.toml", "")]);
        folder.run("test in --bless").success();
        folder.write(loader, drawing("1", "texture file 0 ../in/ref.png"));
        folder.write("in/a.shader_test", comparing("1, 0, 0, 1"));
        assert!(folder.run("test in/a.shader_test --bless").stdout.contains("a test loads it"));
        assert_eq!(pixel(&folder, "in/ref.png", (0, 0)), [0, 255, 0, 255]);
    }
}

#[test]
fn blessing_replaces_only_a_picture_that_glfit_wrote() {
    let folder = Folder::with(&[("a.shader_test", &comparing("0, 1, 0, 1"))]);
    image::RgbImage::new(8, 8).save(folder.path("ref.png")).unwrap();
    let run = folder.run("test . --bless");
    assert!(run.status == Some(1) && run.stdout.contains("glfit didn't write"), "{run:?}");
    assert_eq!(pixel(&folder, "ref.png", (0, 0)), [0, 0, 0, 255]);

    // Version 0.1.0 wrote this one. If the encoder changes, such references must still be known.
    folder.write("ref.png", include_bytes!("blessed.png"));
    folder.run("test . --bless").success();
    assert_eq!(pixel(&folder, "ref.png", (0, 0)), [0, 255, 0, 255]);
}
