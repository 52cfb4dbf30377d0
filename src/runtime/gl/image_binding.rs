//! What an image unit holds.

/// The arguments of `glBindImageTexture`, and the texture's target, which a context without that call can't tell.
///
/// ```
/// # fn demo(shim: &glfit::Shim, texture: glow::Texture) -> Result<(), glfit::DrawError> {
/// let image = glfit::ImageBinding::new(texture, glow::TEXTURE_2D_ARRAY, glow::RGBA8).level(1).layer(3);
/// shim.bind_image(0, Some(image))
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageBinding {
    /// The texture.
    pub texture: glow::Texture,
    /// Its target, such as `GL_TEXTURE_2D`.
    pub target: u32,
    /// Its level.
    pub level: u32,
    /// One layer or face of the level, or else all of it.
    pub layer: Option<u32>,
    /// `GL_READ_ONLY`, `GL_WRITE_ONLY` or `GL_READ_WRITE`.
    pub access: u32,
    /// The format in which shaders see its texels, such as `GL_RGBA8`.
    pub format: u32,
}

impl ImageBinding {
    /// All of level 0, for reading and writing.
    pub fn new(texture: glow::Texture, target: u32, format: u32) -> Self {
        Self { texture, target, level: 0, layer: None, access: glow::READ_WRITE, format }
    }

    /// The same, of another level.
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// The same, of one layer or face.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }
}
