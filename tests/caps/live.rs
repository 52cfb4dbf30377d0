//! The probe and headless contexts, on the local driver.

use glfit::caps::{ContextName, DriverFamily, Limit, ProbeError};
use glfit::context::{ContextError, ContextRequest, Headless};
use glfit::{Caps, Feature};
use glow::HasContext;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

fn open(name: &str) -> Headless {
    Headless::open(&ContextRequest::named(name).unwrap()).unwrap_or_else(|error| panic!("{error}"))
}

fn probe(headless: &Headless) -> Result<Caps, ProbeError> {
    // SAFETY: it is a real loader.
    unsafe { Caps::probe(|name| headless.proc_address(name)) }
}

/// What `glfit probe` finds in a new process with these variables.
fn probe_in_process(arguments: &[&str], environment: &[(&str, String)]) -> Caps {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glfit"));
    command.args(["probe", "--json"]).args(arguments).envs(environment.iter().cloned());
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    Caps::from_json(&stdout).unwrap_or_else(|error| panic!("{error}: {environment:?}\n{stderr}{stdout:.400}"))
}

#[test]
fn contexts_are_held_to_their_names() {
    for name in ["gl2.1", "gl3.0", "gl3.1", "gl3.3-bare", "gles2.0-bare", "gles3.0", "webgl1", "webgl2"] {
        let headless = open(name);
        let (caps, target) = (headless.caps(), Caps::named(name.parse().unwrap()));
        assert_eq!((caps.version(), caps.profile()), (target.version(), target.profile()));
        assert_eq!(caps.extension_names().is_empty(), name.ends_with("-bare"), "{name}");
        assert!(caps.has(Feature::FramebufferObjects), "{name}");
        // SAFETY: the context is current.
        let size = unsafe { headless.gl().get_parameter_i32(glow::MAX_TEXTURE_SIZE) };
        assert_eq!(caps.limit(Limit::MaxTextureSize), i64::from(size));
    }
}

#[test]
fn the_probe_raises_no_error_and_keeps_the_apps_state() {
    for name in ["gl2.1", "gl3.3", "gles3.0"] {
        let headless = open(name);
        // SAFETY: the context is current, and no call takes a pointer.
        unsafe {
            let mut gl = glow::Context::from_loader_function_cstr(|name| headless.proc_address(name));
            let messages = Arc::new(AtomicU32::new(0));
            let counter = messages.clone();
            gl.enable(glow::DEBUG_OUTPUT);
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(move |_, _, _, _, _| _ = counter.fetch_add(1, Ordering::Relaxed));
            gl.active_texture(glow::TEXTURE3);
            gl.line_width(-1.0);
            assert_eq!(messages.load(Ordering::Relaxed), 1, "the driver reports errors");

            probe(&headless).unwrap();
            assert_eq!(messages.load(Ordering::Relaxed), 1, "{name}");
            assert_eq!([gl.get_error(), gl.get_error()], [glow::INVALID_VALUE, glow::NO_ERROR]);
            assert_eq!(gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32, glow::TEXTURE3);
        }
    }
}

#[test]
fn a_thread_has_one_current_context_or_none() {
    let (desktop, es) = (open("gl3.3"), open("gles3.0"));
    assert!(probe(&es).unwrap().glsl().es);
    desktop.make_current().unwrap();
    drop(es);
    assert!(!probe(&desktop).unwrap().glsl().es);
    drop(open("gl3.3"));
    assert_eq!(probe(&desktop), Err(ProbeError::NoContext));
}

#[test]
fn an_unknown_extension_to_hide_is_an_error() {
    let request = ContextRequest::new(None, vec!["GL_ARB_nothing".parse().unwrap()]);
    assert!(matches!(Headless::open(&request), Err(ContextError::Name(_))));
}

#[test]
fn a_context_stands_in_for_a_device() {
    let device = Caps::named("gles2.0".parse().unwrap()).with_extension("GL_OES_standard_derivatives");
    let headless = Headless::open_as(&device).unwrap();
    assert_eq!(headless.caps().extension_names(), device.extension_names());
    for limit in Limit::ALL {
        assert_eq!(headless.caps().limit(*limit), device.limit(*limit), "{limit}");
    }
}

/// With the environment, a driver must lose what was hidden, and nothing else that glfit uses.
#[test]
fn mesa_itself_loses_what_is_hidden() {
    let bare = ContextName::all().map(|name| (format!("{name}-bare"), "multiview"));
    let partly = ["gl3.3", "gl4.5", "gles3.0", "gles3.2"].into_iter().flat_map(|name| {
        ["draw-parameters,dual-source", "framebuffer-fetch,base-instance"].map(|hidden| (name.into(), hidden))
    });
    for (name, hidden) in bare.chain(partly) {
        let without = hidden.split(',').map(|item| item.parse().unwrap()).collect();
        let headless = match Headless::open(&ContextRequest::new(name.parse().ok(), without)) {
            Err(ContextError::Unavailable { .. }) => continue,
            opened => opened.unwrap(),
        };
        let (held, environment) = (headless.caps(), headless.environment());
        if held.driver().unwrap().family() != DriverFamily::Mesa {
            assert_eq!(environment, []);
            continue;
        }
        // Told no version, Mesa works one out from the extensions that it has left.
        let arguments = ["--context", name.trim_end_matches("-bare")];
        let unforced: Vec<_> =
            environment.iter().filter(|(name, _)| !name.contains("VERSION")).cloned().collect();
        assert_eq!(probe_in_process(&arguments, &unforced).version(), held.version());

        let driver = probe_in_process(&arguments, &environment);
        let stated = glfit::caps::Version::from_gl_string(&driver.driver().unwrap().version);
        assert_eq!(stated, Some(held.glsl().context()), "{name}");
        for &feature in Feature::ALL.iter().filter(|feature| held.has(**feature)) {
            assert_eq!(driver.native(feature), held.native(feature), "{feature} on {name} without {hidden}");
        }
        let is_hidden = |feature| name.ends_with("-bare") || held.is_hidden(feature);
        let is_lost = |feature| is_hidden(feature) && !Caps::minimum(held.glsl()).has(feature);
        for feature in [Feature::DrawParameters, Feature::BaseInstance, Feature::FramebufferFetch] {
            assert!(!(is_lost(feature) && driver.has(feature)), "{feature} on {name} without {hidden}");
        }
    }
}

#[test]
fn gallium_driver_picks_a_software_driver() {
    let caps = probe_in_process(&[], &[("GALLIUM_DRIVER", "softpipe".to_owned())]);
    assert_eq!(caps.driver().unwrap().renderer, "softpipe");
    assert!(!caps.has(Feature::DrawParameters) && !caps.has(Feature::ProgramBinaries));
}
