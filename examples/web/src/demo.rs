//! One of the examples' scenes, on a canvas.

use crate::common::scene::{Frame, Result, Scene};
use crate::{galaxy, instancing, probe, soft_particles, stereo, subpixel_text};
use glfit::{Caps, DrawError, Feature, Rung, Shim};
use glow::HasContext;
use wasm_bindgen::prelude::*;

type Painter = Box<dyn FnMut(&Shim, &Frame) -> Result>;

#[wasm_bindgen]
pub struct Demo {
    shim: Shim,
    features: &'static [Feature],
    painter: Painter,
}

#[wasm_bindgen]
impl Demo {
    /// Sets up the scene `name` on a WebGL context. `polyfill` hides the features that it shows.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, context: &JsValue, polyfill: bool) -> std::result::Result<Demo, JsError> {
        let open = match name {
            "instancing" => Self::of::<instancing::Shapes>,
            "galaxy" => Self::of::<galaxy::Galaxy>,
            "stereo" => Self::of::<stereo::Stereo>,
            "subpixel_text" => Self::of::<subpixel_text::Text>,
            "soft_particles" => Self::of::<soft_particles::Particles>,
            _ => return Err(JsError::new("there is no such scene")),
        };
        open(context, polyfill).map_err(|error| JsError::new(&error.to_string()))
    }

    fn of<S: Scene + 'static>(context: &JsValue, polyfill: bool) -> Result<Self> {
        let mut caps = Caps::probe_webgl(context)?;
        if polyfill {
            S::FEATURES.iter().for_each(|feature| caps.hide_feature(*feature));
        }
        let needed = S::FEATURES.iter().chain(&[Feature::VertexArrays, Feature::Instancing]);
        if let Some(lacking) = needed.into_iter().find(|feature| caps.rung(**feature).is_none()) {
            return Err(DrawError::MissingFeature(*lacking).into());
        }
        let shim = Shim::for_webgl_with_caps(context, caps)?;
        let mut scene = S::new(&shim)?;
        Ok(Self {
            shim,
            features: S::FEATURES,
            painter: Box::new(move |shim, frame| scene.draw(shim, frame)),
        })
    }

    pub fn draw(&mut self, width: u32, height: u32, seconds: f32) -> std::result::Result<(), JsError> {
        self.shim.set_window(None, height);
        // SAFETY: WebGL checks every call.
        unsafe { self.shim.gl().viewport(0, 0, width as i32, height as i32) };
        let frame = Frame { framebuffer: None, width, height, seconds };
        (self.painter)(&self.shim, &frame).map_err(|error| JsError::new(&error.to_string()))
    }

    /// The rung that the last draw took for each of the scene's features, as JSON.
    pub fn rungs(&self) -> String {
        let rows = self.features.iter().map(|feature| {
            let taken =
                self.shim.polyfills_used().iter().find(|polyfill| polyfill.supplies().contains(feature));
            probe::feature(*feature, taken.map(Rung::Polyfill).or(self.shim.caps().rung(*feature)))
        });
        serde_json::Value::from_iter(rows).to_string()
    }
}
