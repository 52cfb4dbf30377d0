//! What the shim must do in a browser, beyond what a `.shader_test` can say. `browser/check` runs these.

mod context;
mod objects;
mod rig;
mod scenes;

use rig::Version;
use wasm_bindgen::prelude::*;

macro_rules! checks {
    ($($module:ident::$name:ident $(.$wait:tt)?;)*) => {
        #[wasm_bindgen]
        pub fn check_names() -> Vec<String> {
            vec![$(concat!(stringify!($module), "::", stringify!($name)).into()),*]
        }

        /// Runs a check on WebGL 1 or 2. It fails by a panic.
        #[wasm_bindgen]
        pub async fn run_check(name: &str, version: u8) {
            let version = if version == 1 { Version::One } else { Version::Two };
            match name {
                $(concat!(stringify!($module), "::", stringify!($name)) => $module::$name(version)$(.$wait)?,)*
                _ => panic!("there is no check `{name}`"),
            }
        }
    };
}

checks! {
    context::the_probe_reads_the_browser_and_leaves_its_error;
    context::what_is_no_such_context_is_refused;
    context::a_lost_context_gives_errors_and_a_new_shim_works.await;
    context::a_batch_links_without_threads.await;
    context::the_deepest_shaders_fit_the_stack;
    objects::polyfills_put_back_what_was_made_elsewhere;
    objects::indices_are_read_as_they_now_are;
    objects::an_srgb_target_is_blended_right_or_refused;
    objects::a_depth_only_draw_leaves_the_colour_buffer_on;
    objects::a_deleted_buffer_gets_its_base_vertex;
    objects::a_dispatch_writes_to_a_buffer_of_either_kind;
    scenes::depth_fetch_refuses_a_canvas_of_unknown_format;
    scenes::each_matches_its_reference;
}
