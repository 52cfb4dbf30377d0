//! The fixed-function state that old shaders read.
//!
//! A compatibility context gets it through the legacy API. Elsewhere the translation has made it
//! into ordinary attributes and uniforms, which keep their `gl_` names in the reflection.

use super::door::Program;
use super::{Done, Runner};
use crate::Feature;
use crate::reflection::UniformType;
use crate::suite::format::command::Legacy;
use crate::suite::format::names::{LIGHT_PARAMETERS, name_in};
use crate::suite::format::values::Values;
use glow::HasContext;
use std::collections::BTreeMap;

/// By columns.
type Matrix = [[f32; 4]; 4];

const IDENTITY: Matrix =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
const ORIGIN: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// The model-view and texture matrices stay the identity.
pub struct FixedFunction {
    projection: Matrix,
    inverse_projection: Matrix,
    colour: [f32; 4],
    texture_coordinates: [[f32; 4]; 8],
    clip_planes: [[f32; 4]; 8],
    /// The parts of the lights that have been set, by their names in GLSL.
    lights: BTreeMap<String, [f32; 4]>,
}

impl Default for FixedFunction {
    fn default() -> Self {
        Self {
            projection: IDENTITY,
            inverse_projection: IDENTITY,
            colour: [1.0; 4],
            texture_coordinates: [ORIGIN; 8],
            clip_planes: [[0.0; 4]; 8],
            lights: BTreeMap::new(),
        }
    }
}

impl FixedFunction {
    /// The value of the uniform that shaders call `name`, unless it is zero or none of these.
    fn uniform(&self, name: &str, len: usize) -> Option<Vec<f32>> {
        match name {
            "gl_NormalScale" => return Some(vec![1.0]),
            "gl_NormalMatrix" => {
                return Some(IDENTITY[..3].iter().flat_map(|column| &column[..3]).copied().collect());
            }
            "gl_ClipPlane" => return Some(self.clip_planes[..len.min(8)].concat()),
            _ if self.lights.contains_key(name) => return Some(self.lights[name].to_vec()),
            _ if name.contains('.') => return initial_member(name).map(<[f32]>::to_vec),
            _ => {}
        }
        let (name, transposed) = name.strip_suffix("Transpose").map_or((name, false), |name| (name, true));
        let (name, inverted) = name.strip_suffix("Inverse").map_or((name, false), |name| (name, true));
        let matrix = match name {
            "gl_ModelViewMatrix" | "gl_TextureMatrix" => IDENTITY,
            "gl_ProjectionMatrix" | "gl_ModelViewProjectionMatrix" if inverted => self.inverse_projection,
            "gl_ProjectionMatrix" | "gl_ModelViewProjectionMatrix" => self.projection,
            _ => return None,
        };
        let element = |i: usize| if transposed { matrix[i % 4][i / 4 % 4] } else { matrix[i / 4 % 4][i % 4] };
        Some((0..16 * len).map(element).collect())
    }

    /// The value of the attribute that shaders call `name`, where no array feeds it.
    fn attribute(&self, name: &str) -> Option<[f32; 4]> {
        match name {
            "gl_Color" => Some(self.colour),
            "gl_Normal" => Some([0.0, 0.0, 1.0, 1.0]),
            _ => self
                .texture_coordinates
                .get(name.strip_prefix("gl_MultiTexCoord")?.parse::<usize>().ok()?)
                .copied(),
        }
    }
}

/// The value that GL starts a part of the lighting, fog or point state with, where that isn't zero.
fn initial_member(name: &str) -> Option<&'static [f32]> {
    let (variable, member) = name.split_once('.')?;
    Some(match (variable.split('[').next()?, member) {
        ("gl_LightSource", "diffuse" | "specular") if variable.ends_with("[0]") => &[1.0; 4],
        ("gl_FrontMaterial" | "gl_BackMaterial" | "gl_LightModel", "ambient") => &[0.2, 0.2, 0.2, 1.0],
        ("gl_FrontMaterial" | "gl_BackMaterial", "diffuse") => &[0.8, 0.8, 0.8, 1.0],
        (
            "gl_LightSource" | "gl_FrontMaterial" | "gl_BackMaterial",
            "ambient" | "diffuse" | "specular" | "emission",
        ) => &[0.0, 0.0, 0.0, 1.0],
        ("gl_LightSource", "position") => &[0.0, 0.0, 1.0, 0.0],
        ("gl_LightSource", "spotDirection") => &[0.0, 0.0, -1.0],
        ("gl_LightSource", "spotCutoff") => &[180.0],
        ("gl_LightSource", "spotCosCutoff") => &[-1.0],
        ("gl_LightSource", "constantAttenuation")
        | ("gl_Fog", "density" | "end" | "scale")
        | ("gl_Point", "size" | "fadeThresholdSize" | "distanceConstantAttenuation") => &[1.0],
        _ => return None,
    })
}

/// `glOrtho` with a depth from -1 to 1, and its inverse.
fn ortho([left, right, bottom, top]: [f32; 4]) -> (Matrix, Matrix) {
    let scaled =
        |x, y, dx, dy| [[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, -1.0, 0.0], [dx, dy, 0.0, 1.0]];
    let (w, h, x, y) = (right - left, top - bottom, right + left, top + bottom);
    (scaled(2.0 / w, 2.0 / h, -x / w, -y / h), scaled(w / 2.0, h / 2.0, x / 2.0, y / 2.0))
}

/// `glFrustum`, and its inverse.
fn frustum([left, right, bottom, top, near, far]: [f32; 6]) -> (Matrix, Matrix) {
    let (x, y) = (2.0 * near / (right - left), 2.0 * near / (top - bottom));
    let (a, b) = ((right + left) / (right - left), (top + bottom) / (top - bottom));
    let (c, d) = ((far + near) / (near - far), 2.0 * far * near / (near - far));
    (
        [[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [a, b, c, -1.0], [0.0, 0.0, d, 0.0]],
        [
            [1.0 / x, 0.0, 0.0, 0.0],
            [0.0, 1.0 / y, 0.0, 0.0],
            [0.0, 0.0, 0.0, 1.0 / d],
            [a / x, b / y, -1.0, c / d],
        ],
    )
}

// The legacy API's enumerants.
const PROJECTION: u32 = 0x1701;
const LIGHT0: u32 = 0x4000;
const NORMAL_ARRAY: u32 = 0x8075;
const COLOR_ARRAY: u32 = 0x8076;
const TEXTURE_COORD_ARRAY: u32 = 0x8078;

type TakesName = unsafe extern "system" fn(u32);

impl Runner<'_> {
    pub(super) fn set_legacy(&mut self, command: &Legacy) -> Done {
        let [width, height] = self.framebuffers.draw().size.map(|side| side as f32);
        let state = &mut self.legacy;
        match *command {
            Legacy::Ortho(sides) => {
                (state.projection, state.inverse_projection) =
                    ortho(sides.unwrap_or([0.0, width, 0.0, height]))
            }
            Legacy::Frustum(sides) => (state.projection, state.inverse_projection) = frustum(sides),
            Legacy::Colour(colour) => state.colour = colour,
            Legacy::TexCoord(unit, value) => state.texture_coordinates[unit as usize] = value,
            Legacy::ClipPlane(index, plane) => {
                state.clip_planes[index as usize] = plane;
                self.door.set_clip_plane(index, plane)?;
            }
            Legacy::Light(light, name, value) => {
                let member = name_in(LIGHT_PARAMETERS, name).to_ascii_lowercase();
                state.lights.insert(format!("gl_LightSource[{light}].{member}"), value);
            }
        }
        if !self.caps.has(Feature::FixedFunction) {
            return Ok(());
        }
        type Floats = unsafe extern "system" fn(*const f32);
        // SAFETY: a compatibility context has these calls, and each array has the length that its call reads.
        unsafe {
            match command {
                Legacy::Ortho(_) | Legacy::Frustum(_) => {
                    self.function::<TakesName>("glMatrixMode")(PROJECTION);
                    self.function::<Floats>("glLoadMatrixf")(self.legacy.projection.as_flattened().as_ptr());
                }
                Legacy::Colour(colour) => self.function::<Floats>("glColor4fv")(colour.as_ptr()),
                Legacy::TexCoord(unit, value) => {
                    type Call = unsafe extern "system" fn(u32, *const f32);
                    self.function::<Call>("glMultiTexCoord4fv")(glow::TEXTURE0 + unit, value.as_ptr());
                }
                Legacy::Light(light, name, value) => {
                    type Call = unsafe extern "system" fn(u32, u32, *const f32);
                    self.function::<Call>("glLightfv")(LIGHT0 + light, *name, value.as_ptr());
                }
                Legacy::ClipPlane(..) => {}
            }
        }
        Ok(())
    }

    /// Gives the variables that stand for the fixed-function state their values.
    pub(super) fn feed_legacy(&self, program: &Program) -> Done {
        let reflection = program.reflection();
        for uniform in reflection.uniforms.iter().filter(|uniform| uniform.name.starts_with("gl_")) {
            let values = self.legacy.uniform(&uniform.name, uniform.array_len.unwrap_or(1) as usize);
            let location = program.uniform_location(&uniform.name);
            if let (UniformType::Value(ty), Some(values), Some(location)) = (&uniform.ty, values, location) {
                self.upload_uniform(&location, *ty, &Values::floats(values))?;
            }
        }
        for attribute in &reflection.attributes {
            let Some([x, y, z, w]) = self.legacy.attribute(&attribute.name) else { continue };
            if let Some(location) = program.attribute_location(&attribute.name) {
                // SAFETY: the context is current.
                unsafe { self.gl.vertex_attrib_4_f32(location, x, y, z, w) };
            }
        }
        Ok(())
    }

    /// Feeds the native attribute `name` from the bound buffer, if it is one that has an array of its own.
    /// Returns that array, for [`Self::disable_legacy_array`].
    pub(super) fn legacy_array(
        &self,
        name: &str,
        size: i32,
        ty: u32,
        stride: i32,
        offset: usize,
    ) -> Option<u32> {
        if !self.caps.has(Feature::FixedFunction) {
            return None;
        }
        type Sized = unsafe extern "system" fn(i32, u32, i32, usize);
        type Normal = unsafe extern "system" fn(u32, i32, usize);
        // SAFETY: a compatibility context has these calls, and with a buffer bound the pointer is an offset.
        unsafe {
            let (array, call) = match name {
                "gl_Color" => (COLOR_ARRAY, "glColorPointer"),
                "gl_MultiTexCoord0" => (TEXTURE_COORD_ARRAY, "glTexCoordPointer"),
                "gl_Normal" => (NORMAL_ARRAY, "glNormalPointer"),
                _ => return None,
            };
            match array {
                NORMAL_ARRAY => self.function::<Normal>(call)(ty, stride, offset),
                _ => self.function::<Sized>(call)(size, ty, stride, offset),
            }
            self.function::<TakesName>("glEnableClientState")(array);
            Some(array)
        }
    }

    pub(super) fn disable_legacy_array(&self, array: u32) {
        // SAFETY: the context is a compatibility one, since it enabled the array.
        unsafe { self.function::<TakesName>("glDisableClientState")(array) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn projections_come_with_their_inverses() {
        for (matrix, inverse) in [ortho([1.0, 9.0, -2.0, 3.0]), frustum([-1.0, 3.0, -2.0, 0.5, 2.0, 7.0])] {
            for (column, row) in (0..16).map(|i| (i / 4, i % 4)) {
                let product: f32 = (0..4).map(|k| matrix[k][row] * inverse[column][k]).sum();
                assert!((product - IDENTITY[column][row]).abs() < 1e-6, "{matrix:?}");
            }
        }
    }
}
