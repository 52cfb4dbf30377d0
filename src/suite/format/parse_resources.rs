//! The grammar of the commands for buffers, textures and framebuffers.

use super::command::*;
use super::names::*;
use super::parse::{colour_scalar, phrases};
use super::portable;
use super::values::{Comparison, Values, scalar_named, size_of};
use super::words::{Parsed, Words};
use crate::reflection::Scalar;

/// Red, green, blue and white: the colours of piglit's textures.
pub const RGBW: [[f32; 4]; 4] =
    [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]];

pub fn command(w: &mut Words) -> Parsed<Option<Command>> {
    if let Some(command) = buffer(w)? {
        return Ok(Some(command));
    }
    match texture(w)? {
        Some(command) => Ok(Some(Command::Texture(command))),
        None => Ok(framebuffer(w)?.map(Command::Framebuffer)),
    }
}

pub fn scalar(w: &mut Words) -> Parsed<Scalar> {
    w.take("a scalar type, such as float, int or uint", scalar_named)
}

fn binding(w: &mut Words) -> Parsed<Binding> {
    w.take("a unit, or GROUP:BINDING", |word| match word.split_once(':') {
        Some((group, rest)) => {
            let (binding, element) = rest.split_once(':').unwrap_or((rest, "0"));
            let [group, binding, element] = [group, binding, element].map(|number| number.parse().ok());
            Some(Binding::Resource { group: group?, binding: binding?, element: element? })
        }
        None => word.parse::<u16>().ok().map(|unit| Binding::Unit(unit.into())),
    })
}

fn bindings(w: &mut Words) -> Parsed<Vec<Binding>> {
    let mut bindings = vec![binding(w)?];
    while !w.is_empty() {
        bindings.push(binding(w)?);
    }
    Ok(bindings)
}

fn format(w: &mut Words) -> Parsed<PixelFormat> {
    w.one_of(PixelFormat::UNSIZED).map(PixelFormat::of).or_else(|_| w.one_of(FORMATS))
}

fn buffer(w: &mut Words) -> Parsed<Option<Command>> {
    let counters = |binding, command| Command::Buffer(BufferKind::AtomicCounter, binding, command);
    let counter_bytes = |w: &mut Words| Ok::<_, String>(w.count("a number of counters")?.saturating_mul(4));
    let offset = |w: &mut Words| w.count("an offset in bytes");
    phrases! { w:
        "ubo" => Command::Buffer(BufferKind::Uniform, binding(w)?, buffer_contents(w)?),
        "ssbo" => Command::Buffer(BufferKind::Storage, binding(w)?, buffer_contents(w)?),
        "probe ssbo" => {
            let (scalar, binding, offset) = (scalar(w)?, binding(w)?, offset(w)?);
            Command::Buffer(BufferKind::Storage, binding, buffer_probe(w, offset, scalar)?)
        },
        "xfb buffer object" => Command::Buffer(BufferKind::Feedback, binding(w)?, buffer_contents(w)?),
        "probe xfb buffer" => {
            let (scalar, binding) = (scalar(w)?, binding(w)?);
            let offset = w.count("an index")?.saturating_mul(size_of(scalar) as u32);
            let probe = BufferCommand::Probe { offset, comparison: Comparison::Equal, expected: w.values(scalar)? };
            Command::Buffer(BufferKind::Feedback, binding, probe)
        },
        "atomic counters" => counters(Binding::Unit(0), BufferCommand::Zeros(counter_bytes(w)?)),
        "atomic counter buffer" => counters(binding(w)?, BufferCommand::Zeros(counter_bytes(w)?)),
        "atomic counter" => counters(binding(w)?, BufferCommand::Write {
            offset: counter_bytes(w)?,
            bytes: w.values(Scalar::U32)?.bytes(),
        }),
        "probe atomic counter buffer" => {
            let (binding, offset) = (binding(w)?, offset(w)?);
            counters(binding, buffer_probe(w, offset, Scalar::U32)?)
        },
        "probe atomic counter" => {
            let offset = counter_bytes(w)?;
            counters(Binding::Unit(0), buffer_probe(w, offset, Scalar::U32)?)
        },
    }
}

fn buffer_contents(w: &mut Words) -> Parsed<BufferCommand> {
    Ok(if w.eat("subdata") {
        let scalar = scalar(w)?;
        BufferCommand::Write { offset: w.count("an offset in bytes")?, bytes: w.values(scalar)?.bytes() }
    } else if w.eat("data") {
        let scalar = scalar(w)?;
        BufferCommand::Data(w.values(scalar)?.bytes())
    } else if w.eat("file") {
        BufferCommand::File(portable(w.word("a file's name")?))
    } else {
        BufferCommand::Zeros(w.count("a size in bytes, data, subdata or file")?)
    })
}

fn buffer_probe(w: &mut Words, offset: u32, scalar: Scalar) -> Parsed<BufferCommand> {
    Ok(BufferCommand::Probe { offset, comparison: w.one_of(Comparison::NAMES)?, expected: w.values(scalar)? })
}

/// A shape with one level, whose size along `axes` axes comes next.
fn shape(w: &mut Words, target: u32, format: PixelFormat, axes: usize) -> Parsed<TextureShape> {
    let mut size = [1; 3];
    for side in &mut size[..axes] {
        *side = w.take("a size of at least 1", |word| word.parse().ok().filter(|n| *n > 0))?;
    }
    Ok(TextureShape { target, format, levels: 1, samples: 0, size })
}

/// A texture whose unit and size come next.
fn plain(w: &mut Words, target: u32, axes: usize, pattern: Pattern) -> Parsed<TextureCommand> {
    let depth = pattern == Pattern::DepthRamp;
    let format = if depth { PixelFormat::of(glow::DEPTH_COMPONENT24) } else { PixelFormat::RGBA8 };
    Ok(TextureCommand::Create(binding(w)?, shape(w, target, format, axes)?, pattern))
}

fn texture(w: &mut Words) -> Parsed<Option<TextureCommand>> {
    use TextureCommand::Create;
    let flat = |w: &mut Words| shape(w, glow::TEXTURE_2D, PixelFormat::RGBA8, 2);
    let halves = |shape: &TextureShape| [shape.size[0] / 2, shape.size[1] / 2];
    phrases! { w:
        "texture rgbw 1DArray" => plain(w, glow::TEXTURE_1D_ARRAY, 2, Pattern::Layers)?,
        "texture rgbw 2DArray" => plain(w, glow::TEXTURE_2D_ARRAY, 3, Pattern::Layers)?,
        "texture rgbw 1D" => {
            let shape = TextureShape { target: glow::TEXTURE_1D, ..TextureShape::flat(PixelFormat::RGBA8, [4, 1]) };
            Create(binding(w)?, shape, Pattern::Sequence)
        },
        "texture rgbw 3D" => {
            let shape = TextureShape { target: glow::TEXTURE_3D, size: [2; 3], ..TextureShape::flat(PixelFormat::RGBA8, [2; 2]) };
            Create(binding(w)?, shape, Pattern::Sequence)
        },
        "texture junk 2DArray" => plain(w, glow::TEXTURE_2D_ARRAY, 3, Pattern::Storage)?,
        "texture rgbw" => {
            let (binding, mut shape) = (binding(w)?, flat(w)?);
            if !w.is_empty() {
                shape.format = format(w)?;
            }
            Create(binding, shape, Pattern::Tiles { cell: halves(&shape), colours: RGBW })
        },
        "texture checkerboard" => {
            let (binding, level, shape) = (binding(w)?, w.int::<u8>("a level")?.into(), flat(w)?);
            let [a, b] = w.array(Words::floats)?;
            Create(binding, shape, Pattern::Checkerboard { level, cell: halves(&shape), colours: [a, b, b, a] })
        },
        "texture quads" => {
            let (binding, level, shape) = (binding(w)?, w.int::<u8>("a level")?.into(), flat(w)?);
            let (cell, colours) = (w.array(|w| w.count("a size"))?, w.array(Words::floats)?);
            Create(binding, shape, Pattern::Checkerboard { level, cell, colours })
        },
        "texture integer" => {
            let (binding, shape, last) = (binding(w)?, flat(w)?, w.array(|w| w.int("an integer"))?);
            Create(binding, TextureShape { format: format(w)?, ..shape }, Pattern::Coordinates(last))
        },
        "texture miptree" => {
            let binding = binding(w)?;
            // Some of piglit's tests repeat the size, which is fixed.
            w.eat("8 8");
            Create(binding, TextureShape { levels: 4, ..TextureShape::flat(PixelFormat::RGBA8, [8, 8]) }, Pattern::Levels)
        },
        "texture shadow1D" => plain(w, glow::TEXTURE_1D, 1, Pattern::DepthRamp)?,
        "texture shadow2D" => plain(w, glow::TEXTURE_2D, 2, Pattern::DepthRamp)?,
        "texture shadowRect" => plain(w, glow::TEXTURE_RECTANGLE, 2, Pattern::DepthRamp)?,
        "texture shadow1DArray" => plain(w, glow::TEXTURE_1D_ARRAY, 2, Pattern::DepthRamp)?,
        "texture shadow2DArray" => plain(w, glow::TEXTURE_2D_ARRAY, 3, Pattern::DepthRamp)?,
        "texture storage" => {
            let (binding, target, format) = (binding(w)?, w.one_of(TEXTURE_TARGETS)?, format(w)?);
            let levels = w.take("1 to 16 levels or samples", |n| n.parse().ok().filter(|n| (1..=16).contains(n)))?;
            let axes = match target {
                glow::TEXTURE_1D => 1,
                glow::TEXTURE_3D | glow::TEXTURE_2D_ARRAY | glow::TEXTURE_CUBE_MAP_ARRAY => 3,
                glow::TEXTURE_2D_MULTISAMPLE_ARRAY => 3,
                _ => 2,
            };
            let mut shape = shape(w, target, format, axes)?;
            match target {
                glow::TEXTURE_2D_MULTISAMPLE | glow::TEXTURE_2D_MULTISAMPLE_ARRAY => shape.samples = levels,
                glow::TEXTURE_CUBE_MAP => (shape.levels, shape.size[2]) = (levels, 6),
                _ => shape.levels = levels,
            }
            Create(binding, shape, Pattern::Storage)
        },
        "texture file" => {
            let (binding, path) = (binding(w)?, portable(w.word("the name of a PNG file")?));
            let named = w.peek().is_some_and(|word| word != "mipmaps");
            let format = if named { format(w)? } else { PixelFormat::RGBA8 };
            TextureCommand::File { binding, path, format, mipmaps: w.eat("mipmaps") }
        },
        "texture data" =>
            TextureCommand::Data { binding: binding(w)?, level: w.count("a level")?, components: components(w)? },
        "texture buffer" =>
            TextureCommand::Buffer { binding: binding(w)?, format: format(w)?, components: components(w)? },
        "texture alias" => TextureCommand::Alias(binding(w)?, binding(w)?),
        "texparameter" => TextureCommand::Parameter(w.one_of(TEXTURE_TARGETS)?, parameter(w)?),
        "sampler" => {
            let (binding, mut parameters) = (binding(w)?, Vec::new());
            while !w.is_empty() {
                parameters.push(parameter(w)?);
            }
            TextureCommand::Sampler(binding, parameters)
        },
        "image texture" => TextureCommand::Image(binding(w)?, format(w)?),
    }
}

fn components(w: &mut Words) -> Parsed<Vec<f64>> {
    let scale = if w.eat("unorm8") { 255.0 } else { 1.0 };
    let mut components = Vec::new();
    while components.is_empty() || !w.is_empty() {
        components.push(w.number(Scalar::I64).or_else(|_| w.number(Scalar::F64))?.to_f64() / scale);
    }
    Ok(components)
}

fn parameter(w: &mut Words) -> Parsed<Parameter> {
    #[derive(Clone, Copy)]
    enum Takes {
        Name(Table),
        Level,
        Float,
        Colour,
    }
    let (name, takes) = w.one_of(&[
        ("min", (glow::TEXTURE_MIN_FILTER, Takes::Name(FILTERS))),
        ("mag", (glow::TEXTURE_MAG_FILTER, Takes::Name(&FILTERS[..2]))),
        ("wrap_s", (glow::TEXTURE_WRAP_S, Takes::Name(WRAPS))),
        ("wrap_t", (glow::TEXTURE_WRAP_T, Takes::Name(WRAPS))),
        ("wrap_r", (glow::TEXTURE_WRAP_R, Takes::Name(WRAPS))),
        ("compare_mode", (glow::TEXTURE_COMPARE_MODE, Takes::Name(COMPARE_MODES))),
        ("compare_func", (glow::TEXTURE_COMPARE_FUNC, Takes::Name(COMPARE_FUNCTIONS))),
        ("depth_mode", (DEPTH_TEXTURE_MODE, Takes::Name(DEPTH_MODES))),
        ("depth_stencil_mode", (glow::DEPTH_STENCIL_TEXTURE_MODE, Takes::Name(DEPTH_STENCIL_MODES))),
        ("swizzle_r", (glow::TEXTURE_SWIZZLE_R, Takes::Name(SWIZZLES))),
        ("swizzle_g", (glow::TEXTURE_SWIZZLE_G, Takes::Name(SWIZZLES))),
        ("swizzle_b", (glow::TEXTURE_SWIZZLE_B, Takes::Name(SWIZZLES))),
        ("swizzle_a", (glow::TEXTURE_SWIZZLE_A, Takes::Name(SWIZZLES))),
        ("base_level", (glow::TEXTURE_BASE_LEVEL, Takes::Level)),
        ("max_level", (glow::TEXTURE_MAX_LEVEL, Takes::Level)),
        ("lod_bias", (glow::TEXTURE_LOD_BIAS, Takes::Float)),
        ("min_lod", (glow::TEXTURE_MIN_LOD, Takes::Float)),
        ("max_lod", (glow::TEXTURE_MAX_LOD, Takes::Float)),
        ("border_color", (glow::TEXTURE_BORDER_COLOR, Takes::Colour)),
    ])?;
    Ok(match takes {
        Takes::Name(table) => Parameter::Int(name, w.one_of(table)? as i32),
        Takes::Level => Parameter::Int(name, w.int("a level")?),
        Takes::Float => Parameter::Float(name, w.float()?),
        Takes::Colour => Parameter::BorderColour(w.floats()?),
    })
}

fn framebuffer(w: &mut Words) -> Parsed<Option<FramebufferCommand>> {
    phrases! { w:
        "clear color" => {
            let scalar = colour_scalar(w);
            let numbers = (0..4).map(|_| w.number(scalar)).collect::<Parsed<_>>()?;
            FramebufferCommand::ClearColour(Values { scalar, numbers })
        },
        "clear depth" => FramebufferCommand::ClearDepth(w.float()?),
        "clear stencil" => FramebufferCommand::ClearStencil(w.int("a stencil value")?),
        "clear" => FramebufferCommand::Clear,
        "blit" => FramebufferCommand::Blit { buffer: w.one_of(BUFFER_BITS)?, filter: w.one_of(&FILTERS[..2])? },
        "fb" => FramebufferCommand::Bind {
            target: w
                .one_of(&[("draw", glow::DRAW_FRAMEBUFFER), ("read", glow::READ_FRAMEBUFFER)])
                .unwrap_or(glow::FRAMEBUFFER),
            attachments: attachments(w)?.ok_or_else(|| w.expected("winsys, tex 2d, tex slice, tex layered, tex views or ms"))?,
        },
    }
}

fn attachments(w: &mut Words) -> Parsed<Option<Attachments>> {
    phrases! { w:
        "winsys" => Attachments::Window,
        "tex 2d" => Attachments::Textures(bindings(w)?),
        "tex views" => Attachments::Views {
            views: w.count("a number of views")?,
            base_layer: w.count("the first layer")?,
            bindings: bindings(w)?,
        },
        "tex slice" => {
            // The texture knows its own target.
            w.one_of(TEXTURE_TARGETS)?;
            Attachments::Slice { binding: binding(w)?, level: w.count("a level")?, layer: w.count("a layer")? }
        },
        "tex layered" => Attachments::Layered(binding(w)?),
        "ms" => Attachments::Multisampled {
            format: format(w)?,
            size: w.array(|w| w.count("a size"))?,
            samples: w.count("a number of samples")?,
        },
    }
}
