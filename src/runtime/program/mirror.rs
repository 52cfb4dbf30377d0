//! Gives one GL program the uniforms that the app has set on another.

use super::Program;
use super::uniforms::Place;
use crate::runtime::Driver;

pub(crate) struct Mirror {
    /// For each of the original's values, its name and place in the copy, if it is active.
    places: Vec<Option<(String, Place)>>,
    /// The original's count of changes when the values were last copied.
    copied_at: u64,
}

impl Mirror {
    /// `rename` gives the driver's name in `copy` for its name in `original`.
    pub fn new(
        driver: &Driver,
        original: &Program,
        copy: &Program,
        rename: impl Fn(&String) -> String,
    ) -> Self {
        let find =
            |name: String, place: &Place| place.find_in(driver, copy.raw, &name).map(|place| (name, place));
        let places =
            original.uniforms(driver).values.iter().map(|it| find(rename(&it.name), &it.place)).collect();
        Self { places, copied_at: 0 }
    }

    /// Gives `copy` what the app has changed in `original` since the last time.
    ///
    /// # Safety
    ///
    /// `glUniform*` must reach `copy`.
    pub unsafe fn copy(&mut self, driver: &Driver, original: &Program, copy: &Program) {
        copy.finish_set_up(driver);
        let mut uniforms = original.uniforms(driver);
        uniforms.learn_all(driver);
        let copied_at = std::mem::replace(&mut self.copied_at, uniforms.changes);
        if copied_at == uniforms.changes {
            return;
        }
        let mut own = copy.known_uniforms();
        for (value, place) in uniforms.values.iter().zip(&self.places) {
            let Some((name, place)) = place.as_ref().filter(|_| value.changed_at > copied_at) else {
                continue;
            };
            // SAFETY: the caller's promise.
            unsafe { place.write(driver, copy.raw, &value.words) };
            own.iter_mut().for_each(|own| own.note(name, &value.words));
        }
    }
}
