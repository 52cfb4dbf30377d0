//! Feeds a program's attributes, from a rectangle or from the test's tables.

use super::door::Program;
use super::texels::gl_type;
use super::{Done, Runner, fail};
use crate::Feature;
use crate::reflection::Scalar;
use crate::suite::format::vertex_data::{Column, Reading, VertexData};
use glow::HasContext;

/// What the last draw left enabled, and the buffers.
#[derive(Default)]
pub struct Attributes {
    /// Each location, with its divisor.
    enabled: Vec<(u32, u32)>,
    legacy_arrays: Vec<u32>,
    /// One for each of the test's tables.
    tables: Vec<glow::Buffer>,
    rect: Option<glow::Buffer>,
}

impl Runner<'_> {
    /// Feeds four corners, for a triangle strip, and the tables with a row for each instance.
    pub(super) fn feed_rect(&mut self, program: &Program, rect: [f32; 4], texture: Option<[f32; 4]>) -> Done {
        self.feed_tables(program, |table| table.divisor > 0)?;
        let corner = |[x, y, w, h]: [f32; 4], i: usize| [x + w * (i % 2) as f32, y + h * (i / 2) as f32];
        let vertices =
            (0..4).flat_map(|i| [corner(rect, i), [0.0, 1.0], corner(texture.unwrap_or_default(), i)]);
        let bytes: Vec<u8> = vertices.flatten().flat_map(f32::to_ne_bytes).collect();
        let old = self.attributes.rect.replace(self.new_buffer(glow::ARRAY_BUFFER, &bytes)?);
        // SAFETY: the context is current.
        old.into_iter().for_each(|buffer| unsafe { self.gl.delete_buffer(buffer) });

        let table = VertexData { stride: 24, ..VertexData::default() };
        let position = (["piglit_vertex", "gl_Vertex"], 0, 4, 0);
        let coordinates = texture.map(|_| (["piglit_texcoord", "gl_MultiTexCoord0"], 1, 2, 16));
        for (names, default, components, offset) in std::iter::once(position).chain(coordinates) {
            let (scalar, reading) = (Scalar::F32, Reading::Float);
            let column =
                Column { name: names[1].into(), location_offset: 0, scalar, reading, components, offset };
            self.feed_legacy_column(&table, &column);
            let named: Vec<u32> = names.iter().filter_map(|name| program.attribute_location(name)).collect();
            let is_free =
                named.is_empty() && self.attributes.enabled.iter().all(|(location, _)| *location != default);
            for location in named.into_iter().chain(is_free.then_some(default)) {
                self.feed_column(location, &table, &column)?;
            }
        }
        Ok(())
    }

    /// Feeds the test's tables that are `wanted`, and nothing else.
    pub(super) fn feed_tables(&mut self, program: &Program, wanted: impl Fn(&VertexData) -> bool) -> Done {
        self.disable_attributes();
        for (index, table) in self.script.vertex_data.iter().enumerate() {
            if index == self.attributes.tables.len() {
                self.attributes.tables.push(self.new_buffer(glow::ARRAY_BUFFER, &table.bytes)?);
            }
            // SAFETY: the context is current.
            unsafe { self.gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.attributes.tables[index])) };
            for column in table.columns.iter().filter(|_| wanted(table)) {
                let name = column.name.as_str();
                let is_native = name == "gl_Vertex" && self.caps.has(Feature::FixedFunction);
                // Generic attribute 0 is the native `gl_Vertex` too.
                let location = name.parse::<u8>().ok().map(u32::from).or(is_native.then_some(0));
                let declared =
                    program.reflection().attributes.iter().find(|attribute| attribute.name == name);
                let location = location.or_else(|| program.attribute_location(name));
                match location
                    .or(declared.and_then(|attribute| attribute.location).filter(|_| self.is_webgpu()))
                {
                    Some(location) => self.feed_column(location + column.location_offset, table, column)?,
                    None if name.starts_with("gl_") => self.feed_legacy_column(table, column),
                    // The driver may find it inactive, and a module's other entry points may use it.
                    None if declared.is_some() => {}
                    None => return fail(format!("the program has no attribute `{name}`")),
                }
            }
        }
        Ok(())
    }

    fn feed_legacy_column(&mut self, table: &VertexData, column: &Column) {
        let (size, ty) = (column.components as i32, gl_type(column.scalar));
        let array = self.legacy_array(&column.name, size, ty, table.stride as i32, column.offset);
        self.attributes.legacy_arrays.extend(array);
    }

    fn feed_column(&mut self, location: u32, table: &VertexData, column: &Column) -> Done {
        let (size, ty) = (column.components as i32, gl_type(column.scalar));
        let (gl, stride, offset) = (self.gl, table.stride as i32, column.offset as i32);
        // SAFETY: the context is current, has each call as checked, and has a buffer bound.
        unsafe {
            match column.reading {
                Reading::Float => gl.vertex_attrib_pointer_f32(location, size, ty, false, stride, offset),
                Reading::Normalised => gl.vertex_attrib_pointer_f32(location, size, ty, true, stride, offset),
                Reading::Integer => {
                    self.need(Feature::Integers)?;
                    gl.vertex_attrib_pointer_i32(location, size, ty, stride, offset);
                }
                Reading::Double => {
                    self.door.wide_attribute_pointer(location, size as u32, stride as u32, column.offset)?
                }
            }
            if table.divisor > 0 {
                self.need(Feature::Instancing)?;
                gl.vertex_attrib_divisor(location, table.divisor);
            }
            gl.enable_vertex_attrib_array(location);
        }
        self.attributes.enabled.push((location, table.divisor));
        Ok(())
    }

    pub(super) fn disable_attributes(&mut self) {
        for (location, divisor) in std::mem::take(&mut self.attributes.enabled) {
            // SAFETY: the context is current, and has divisors if one was set.
            unsafe {
                self.gl.disable_vertex_attrib_array(location);
                if divisor > 0 {
                    self.gl.vertex_attrib_divisor(location, 0);
                }
            }
        }
        for array in std::mem::take(&mut self.attributes.legacy_arrays) {
            self.disable_legacy_array(array);
        }
    }
}
