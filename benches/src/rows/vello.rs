//! Vello's compute shaders, as its crate gives them, drawing on OpenGL ES 3.0 and natively.

use super::draw::{compare, marked};
use crate::measure::{Clock, Goal, alternate, report};
use crate::scene::{SIZE, Scene};
use anyhow::{Context as _, Result};
use glfit::reflection::{BlockKind, Slot};
use glfit::{Feature, ImageBinding, Program, Source};
use glow::HasContext;
use peniko::kurbo::{BezPath, Circle, Point, Stroke};
use peniko::{Color, Fill, Gradient, Mix};
use std::collections::BTreeMap;
use vello_encoding::{DrawBeginClip, Encoding, RenderConfig, Resolver, Transform};
use vello_shaders::{ComputeShader, SHADERS};

/// Filled circles and stroked curves, in colours and gradients, some of them clipped or blended.
fn encode(shapes: u32, segments: u32) -> Encoding {
    let (mut encoding, mut random) = (Encoding::new(), fastrand::Rng::with_seed(1));
    encoding.encode_transform(Transform::IDENTITY);
    for shape in 0..shapes {
        let mut point = || Point::new(random.f64() * f64::from(SIZE), random.f64() * f64::from(SIZE));
        let [centre, b, c, d] = [point(), point(), point(), point()];
        let [first, second] =
            [(); 2].map(|()| Color::from_rgba8(random.u8(..), random.u8(..), random.u8(..), 160));
        let (circle, is_layer) = (Circle::new(centre, 4.0 + 20.0 * random.f64()), shape % 3 == 0);
        encoding.encode_fill_style(Fill::NonZero);
        if is_layer {
            encoding.encode_shape(&Circle::new(centre + (6.0, 0.0), circle.radius), true);
            let blend = DrawBeginClip::new(Mix::Multiply.into(), 0.8);
            encoding.encode_begin_clip(if shape % 2 == 0 { DrawBeginClip::clip() } else { blend });
        }
        if shape % 7 == 1 {
            let mut curve = BezPath::new();
            curve.move_to(centre);
            curve.curve_to(b, c, d);
            // Segments too short to show make the path's tags many.
            (0..segments).for_each(|at| curve.line_to(d + (f64::from(at % 2) * 0.01, f64::from(at) * 0.001)));
            let is_filled = segments > 0 || !encoding.encode_stroke_style(&Stroke::new(2.0));
            encoding.encode_shape(&curve, is_filled);
        } else {
            encoding.encode_shape(&circle, true);
        }
        match shape % 5 {
            0 => encoding.encode_brush(&Gradient::new_linear(b, c).with_stops([first, second]), 1.0),
            1 => encoding.encode_brush(&Gradient::new_radial(centre, 20.0).with_stops([first, second]), 1.0),
            _ => encoding.encode_brush(first, 1.0),
        }
        if is_layer {
            encoding.encode_end_clip();
        }
    }
    encoding
}

/// A shader, its work groups unless they are in the buffer `indirect`, and the name of what is at each binding.
type Stage = (&'static ComputeShader<'static>, Option<(u32, u32, u32)>, &'static str);

fn stages(config: &RenderConfig, fine: &'static ComputeShader<'static>) -> Vec<Stage> {
    let (s, n) = (&SHADERS, &config.workgroup_counts);
    let mut stages = vec![(&s.pathtag_reduce, Some(n.path_reduce), "config scene path_reduced")];
    if n.use_large_path_scan {
        stages.extend([
            (&s.pathtag_reduce2, Some(n.path_reduce2), "path_reduced path_reduced2"),
            (&s.pathtag_scan1, Some(n.path_scan1), "path_reduced path_reduced2 path_reduced_scan"),
            (&s.pathtag_scan_large, Some(n.path_scan), "config scene path_reduced_scan path_monoids"),
        ]);
    } else {
        stages.push((&s.pathtag_scan_small, Some(n.path_scan), "config scene path_reduced path_monoids"));
    }
    stages.extend([
        (&s.bbox_clear, Some(n.bbox_clear), "config path_bboxes"),
        (&s.flatten, Some(n.flatten), "config scene path_monoids path_bboxes bump_alloc lines"),
        (&s.draw_reduce, Some(n.draw_reduce), "config scene draw_reduced"),
        (
            &s.draw_leaf,
            Some(n.draw_leaf),
            "config scene draw_reduced path_bboxes draw_monoids bin_data clip_inps",
        ),
        (&s.clip_reduce, Some(n.clip_reduce), "clip_inps path_bboxes clip_bics clip_els"),
        (
            &s.clip_leaf,
            Some(n.clip_leaf),
            "config clip_inps path_bboxes clip_bics clip_els draw_monoids clip_bboxes",
        ),
        (
            &s.binning,
            Some(n.binning),
            "config draw_monoids path_bboxes clip_bboxes draw_bboxes bump_alloc bin_data bin_headers",
        ),
        (&s.tile_alloc, Some(n.tile_alloc), "config scene draw_bboxes bump_alloc paths tiles"),
        (&s.path_count_setup, Some(n.path_count_setup), "bump_alloc indirect_count"),
        (&s.path_count, None, "config bump_alloc lines paths tiles seg_counts"),
        (&s.backdrop_dyn, Some(n.backdrop), "config bump_alloc paths tiles"),
        (
            &s.coarse,
            Some(n.coarse),
            "config scene draw_monoids bin_headers bin_data paths tiles bump_alloc ptcl",
        ),
        (&s.path_tiling_setup, Some(n.path_tiling_setup), "bump_alloc indirect_count ptcl"),
        (&s.path_tiling, None, "bump_alloc seg_counts lines paths tiles segments"),
        (fine, Some(n.fine), "config segments ptcl bin_data blend_spill output gradients atlas mask"),
    ]);
    stages
}

struct Side {
    scene: Scene,
    stages: Vec<(Program, Stage)>,
    buffers: BTreeMap<&'static str, glow::Buffer>,
    /// The picture, and the gradients, which also stand for the atlas of images.
    textures: [glow::Texture; 2],
}

impl Side {
    fn open(
        context: &str,
        encoding: &Encoding,
        fine: &'static ComputeShader<'static>,
        mask: &[u8],
    ) -> Result<Self> {
        let (scene, mut resolver, mut packed) = (Scene::open_as(context, &[])?, Resolver::new(), Vec::new());
        let (layout, ramps, _) = resolver.resolve(encoding, &mut packed);
        let config = RenderConfig::new(&layout, SIZE as u32, SIZE as u32, &Color::WHITE);
        let given = [("config", bytemuck::bytes_of(&config.gpu)), ("scene", &packed), ("mask", mask)];
        let mut buffers = BTreeMap::from(given.map(|(name, bytes)| (name, scene.buffer(bytes))));
        macro_rules! zeroed {
            ($($name:ident)*) => { [$((stringify!($name), config.buffer_sizes.$name.size_in_bytes())),*] };
        }
        let sizes = zeroed!(
            path_reduced path_reduced2 path_reduced_scan path_monoids path_bboxes draw_reduced draw_monoids clip_inps clip_els
            clip_bics clip_bboxes draw_bboxes bump_alloc indirect_count bin_headers paths lines bin_data tiles seg_counts
            segments blend_spill ptcl
        );
        buffers.extend(sizes.map(|(name, bytes)| (name, scene.buffer(&vec![0; bytes as usize]))));
        scene.shim.bind_indirect_buffer(glow::DISPATCH_INDIRECT_BUFFER, Some(buffers["indirect_count"]))?;

        let gl = scene.gl();
        // SAFETY: the context is current, and the ramps have the texels that they say.
        let textures = unsafe {
            use glow::*;
            let textures = [[SIZE; 2], [ramps.width as i32, ramps.height as i32]].map(|[width, height]| {
                let texture = gl.create_texture().expect("the context isn't lost");
                gl.bind_texture(TEXTURE_2D, Some(texture));
                gl.tex_storage_2d(TEXTURE_2D, 1, RGBA8, width, height);
                texture
            });
            let data = PixelUnpackData::Slice(Some(bytemuck::cast_slice(ramps.data)));
            gl.tex_sub_image_2d(
                TEXTURE_2D,
                0,
                0,
                0,
                ramps.width as i32,
                ramps.height as i32,
                RGBA,
                UNSIGNED_BYTE,
                data,
            );
            gl.bind_framebuffer(READ_FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_texture_2d(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, Some(textures[0]), 0);
            textures
        };
        let link = |stage: Stage| {
            Ok((scene.shim.program(&[Source::wgsl(&*stage.0.wgsl.code).named(&*stage.0.name)])?, stage))
        };
        let stages = stages(&config, fine).into_iter().map(link).collect::<Result<_>>()?;
        Ok(Self { scene, stages, buffers, textures })
    }

    fn bind(&self, name: &str, slot: Slot) -> Result<()> {
        let (shim, buffer) = (&self.scene.shim, self.buffers.get(name).copied());
        match slot {
            Slot::UniformBuffer(point) => shim.bind_block_buffer(BlockKind::Uniform, point, buffer)?,
            Slot::StorageBuffer(point) => shim.bind_block_buffer(BlockKind::Storage, point, buffer)?,
            Slot::Image(unit) => shim
                .bind_image(unit, Some(ImageBinding::new(self.textures[0], glow::TEXTURE_2D, glow::RGBA8)))?,
            // SAFETY: the context is current, and has the unit.
            Slot::Texture(unit) => unsafe {
                shim.gl().active_texture(glow::TEXTURE0 + unit);
                shim.gl().bind_texture(glow::TEXTURE_2D, Some(self.textures[1]));
            },
            Slot::Sampler(_) => {}
        }
        Ok(())
    }

    fn run(&self, stages: &[(Program, Stage)]) -> Result<()> {
        let shim = &self.scene.shim;
        for (program, (_, groups, names)) in stages {
            for resource in &program.reflection().resources {
                let name =
                    names.split(' ').nth(resource.binding as usize).context("a binding has no buffer")?;
                resource.slots.iter().try_for_each(|slot| self.bind(name, *slot))?;
            }
            // SAFETY: the buffers have the sizes that the shaders are told of.
            unsafe {
                groups.map_or_else(
                    || shim.dispatch_indirect(program, 0),
                    |it| shim.dispatch(program, it.into()),
                )
            }?;
            shim.memory_barrier(glow::ALL_BARRIER_BITS);
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        // SAFETY: the context is current, and GL checks the range.
        unsafe {
            self.scene.gl().bind_buffer(glow::COPY_WRITE_BUFFER, Some(self.buffers[name]));
            self.scene.gl().buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, 0, bytes);
        }
    }

    fn time(&self) -> f64 {
        self.scene.time(Clock::Process, || {
            self.write("bump_alloc", &[0; size_of::<vello_encoding::BumpAllocators>()]);
            self.run(&self.stages).unwrap();
        })
    }

    /// Runs the last shader again, on what the earlier ones have made on the `native` side.
    fn finish_for(&self, native: &Self) -> Result<()> {
        for name in ["segments", "ptcl", "bin_data"] {
            native.scene.context.make_current()?;
            let bytes = native.scene.contents(native.buffers[name]);
            self.scene.context.make_current()?;
            self.write(name, &bytes);
        }
        self.run(&self.stages[self.stages.len() - 1..])
    }
}

pub fn frames() -> Result<()> {
    let mut rungs = BTreeMap::new();
    for (what, encoding, fine, mask) in [
        ("700 shapes", encode(700, 0), &SHADERS.fine_area, Vec::new()),
        ("300,000 segments", encode(70, 30_000), &SHADERS.fine_area, Vec::new()),
        ("700 shapes with 8 samples", encode(700, 0), &SHADERS.fine_msaa8, vello_encoding::make_mask_lut()),
        (
            "700 shapes with 16 samples",
            encode(700, 0),
            &SHADERS.fine_msaa16,
            vello_encoding::make_mask_lut_16(),
        ),
    ] {
        let native = Side::open("gl4.5", &encoding, fine, &mask)?;
        let ours = Side::open("gles3.0-bare", &encoding, fine, &mask)?;
        ours.time();
        native.time();
        if !mask.is_empty() {
            // The last bit of a sine can move an edge across a sample, so both sides are given the same edges.
            ours.finish_for(&native)?;
        }
        compare([&ours, &native].map(|side| side.scene.picture()))?;
        let measure = marked(&ours.scene, &format!("Vello on OpenGL ES 3.0, {what}"));
        report(&measure, "native", &alternate(3, || ours.time(), || native.time()), Goal::None);
        rungs.extend(
            ours.stages
                .iter()
                .map(|(program, stage)| (&stage.0.name, program.plan().rungs[&Feature::Compute])),
        );
    }
    for (name, rung) in rungs {
        eprintln!("{name}: {rung}");
    }
    Ok(())
}
