//! What glfit keeps for one of the app's contexts, beside the runtime's store.

pub mod advertised;
pub mod current;
pub mod es31;
pub mod group;
pub mod pipelines;
pub mod provision;
pub mod records;
pub mod surface;

use super::entry::watch::{
    COMPUTE, DRAWS, GEOMETRY, LACKING_DRAWS, LIMITS, PROGRAM_IN_USE, PROGRAMS, SIZES, STATE, STORAGE_BUFFERS,
    UNIFORM_BUFFERS, UNIFORMS,
};
use super::entry::{addresses, raw};
use super::settings::{self, Settings};
use crate::cache::Shelf;
use crate::runtime::gl::object::AnyObject;
use crate::runtime::store::cache::StateCache;
use crate::runtime::store::key::{DRAW_FRAMEBUFFER, DirtyGroup, StateKey, VERTEX_ARRAY};
use crate::runtime::store::{BufferKind, Store};
use crate::runtime::{AppState, Driver};
use crate::{BlendFactors, Cache, Caps, DrawCommand, DrawError, Feature, Polyfill, Shim, Stage};
use advertised::Advertised;
use group::Group;
use provision::Request;
use records::{InUseCache, LayeredFramebuffer, OpenList, PrimitiveQueries, ViewFramebuffer};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::CString;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The features that are draw calls, and that the runtime can supply.
const DRAW_CALLS: [Feature; 4] =
    [Feature::BaseVertex, Feature::BaseInstance, Feature::MultiDraw, Feature::MultiDrawIndirect];

/// How often any thread has made a context current. Each time, its default framebuffer may be another.
pub static SURFACE_CHANGES: AtomicU64 = AtomicU64::new(0);

/// An error for `glGetError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    Enum,
    Value,
    Operation,
    FramebufferOperation,
}

/// Whether a polyfill runs some or all of the compute shaders of an app that is `shown` them.
fn runs_kernels(caps: &Caps, shown: &Caps) -> bool {
    let features = [Feature::Compute, Feature::StorageBuffers, Feature::AtomicCounters, Feature::Images];
    shown.has(Feature::Compute)
        && caps.allows(Polyfill::CpuKernel)
        && features.iter().any(|it| shown.has(*it) && !caps.has(*it))
}

fn supplies_buffers(caps: &Caps, shown: &Caps, kind: BufferKind) -> bool {
    let feature = kind.names().feature;
    !caps.has(feature)
        && match kind {
            BufferKind::Uniform => caps.rung(feature).is_some(),
            BufferKind::Storage if caps.rung(Feature::ReadOnlyStorage).is_some() => true,
            BufferKind::DrawIndirect => shown.has(feature) && caps.rung(feature).is_some(),
            _ => shown.has(feature) && runs_kernels(caps, shown),
        }
}

pub struct Context {
    /// Its capabilities are the driver's, less what the settings hide.
    pub shim: Shim,
    /// The context as the driver gave it, with nothing hidden.
    pub probed: Caps,
    pub advertised: Advertised,
    pub settings: Settings,
    pub program_cache: Option<Shelf>,
    pub group: Arc<Group>,
    pub in_use: InUseCache,
    pub view_framebuffers: RefCell<FxHashMap<u32, ViewFramebuffer>>,
    pub layered_framebuffers: RefCell<FxHashMap<u32, LayeredFramebuffer>>,
    pub primitive_queries: RefCell<PrimitiveQueries>,
    /// The display list that is being compiled.
    pub list: Cell<Option<OpenList>>,
    /// While `glBegin` is open, the blend factors to put back at `glEnd`, if any. Nothing may be asked of the driver.
    pub begun: Cell<Option<Option<BlendFactors>>>,
    /// Whether a display list has been called since then, which may have held the `glEnd`.
    pub may_have_ended: Cell<bool>,
    /// For each draw buffer but the first whose factors the driver lacks: those, and what it has in their place.
    pub other_factors: RefCell<FxHashMap<u32, [BlendFactors; 2]>>,
    /// The polyfilled blend factors on the attribute stack, each with its depth there.
    pub pushed_factors: RefCell<Vec<(u32, BlendFactors)>>,
    /// The program of each transform feedback object that is active, paused or not.
    pub capturing: RefCell<FxHashMap<u32, u32>>,
    /// `GL_FETCH_PER_SAMPLE_ARM`, where the driver lacks it. The polyfills fetch by sample in any case.
    pub fetches_per_sample: Cell<bool>,
    /// The program pipelines, as far as the driver doesn't know what they hold.
    pub pipelines: RefCell<pipelines::Pipelines>,
    /// The vertex arrays' bindings, where the driver has only pointers.
    pub vertex_bindings: RefCell<FxHashMap<u32, es31::VertexArray>>,
    /// By vertex array and index, the formats of doubles that the driver has been given as words.
    pub double_arrays: RefCell<FxHashMap<(u32, u32), crate::runtime::AttributeFormat>>,
    /// `GL_SAMPLE_MASK`, where the driver lacks it. The mask then has all its bits.
    pub masks_samples: Cell<bool>,
    /// The subroutines that the app has chosen for each stage.
    pub subroutines: RefCell<[Option<records::SubroutineChoice>; 6]>,
    /// Room for a multi-draw's commands.
    pub commands: RefCell<Vec<DrawCommand>>,
    /// What [`provide`](super::provide) keeps for the context.
    pub provided_records: OnceCell<Box<dyn Any>>,
    /// The refusals that have been logged.
    refusals: RefCell<Vec<String>>,
    surface_changes: Cell<u64>,
    version: CString,
    /// A vertex array that the app never sees, and that no other context has. It is made only once there is state to
    /// tell from another context's, since some apps count on the names that they get.
    sentinel: Cell<Option<u32>>,
    is_retired: AtomicBool,
}

// SAFETY: a context is current on one thread at a time, only that thread uses the cells, and the window
// system's locks order a move to another. Other threads touch only `is_retired`, or drop the whole.
unsafe impl Send for Context {}
// SAFETY: as for `Send`.
unsafe impl Sync for Context {}

impl Context {
    /// The record of the current context.
    fn new(request: Option<Request>) -> Option<Self> {
        // SAFETY: the promise to `wrap`.
        let probed = unsafe { Caps::probe(addresses::driver_function) };
        let probed = probed.inspect_err(|error| log::debug!("{error}")).ok()?;
        let (settings, group) = (settings::current(), Group::of_current_context());
        let (caps, advertised) = Advertised::with_driver_caps(&probed, &settings, request);
        let watches = [
            (LACKING_DRAWS, !DRAW_CALLS.iter().all(|feature| caps.has(*feature))),
            (LIMITS, advertised.provision.is_some()),
            (GEOMETRY | LIMITS, advertised.caps.has(Feature::Geometry) && !caps.has(Feature::Geometry)),
            (
                GEOMETRY | LIMITS,
                advertised.caps.has(Feature::Tessellation) && !caps.has(Feature::Tessellation),
            ),
            (UNIFORM_BUFFERS, supplies_buffers(&caps, &advertised.caps, BufferKind::Uniform)),
            (STORAGE_BUFFERS, supplies_buffers(&caps, &advertised.caps, BufferKind::Storage)),
            (COMPUTE | LACKING_DRAWS, supplies_buffers(&caps, &advertised.caps, BufferKind::DrawIndirect)),
            (COMPUTE | LIMITS, runs_kernels(&caps, &advertised.caps)),
            (LIMITS | STATE | PROGRAMS | PROGRAM_IN_USE | UNIFORMS | DRAWS, advertised.is_es_31),
            (SIZES, !caps.has(Feature::DirectStateAccess)),
            (STATE, !caps.glsl().at_least(0, 300)),
        ];
        watches.into_iter().filter(|(_, is_needed)| *is_needed).for_each(|(watch, _)| watch.raise());
        // SAFETY: the promise to `wrap`; and only handlers, on this context, use the shim.
        let shim = unsafe { Shim::hosted(addresses::driver_function, caps, group.store.clone()) };
        shim.driver.store.is_conditional.set(Some(false));
        shim.driver.store.kernel_options.borrow_mut().check = settings.check_kernels;
        let cache = &shim.driver.store.cache;
        let bindings =
            [(DRAW_FRAMEBUFFER, Feature::FramebufferObjects), (VERTEX_ARRAY, Feature::VertexArrays)];
        cache.absent.replace(bindings.into_iter().filter(|it| !probed.has(it.1)).map(|it| it.0).collect());
        cache.follows_surfaces.set(settings.wraps_window_system);
        Some(Self {
            version: raw::version()?,
            program_cache: settings.cache.as_ref().map(|folder| Cache::new(folder).shelf(&shim)),
            in_use: InUseCache::new(&group.programs),
            group,
            shim,
            probed,
            advertised,
            settings,
            view_framebuffers: RefCell::default(),
            layered_framebuffers: RefCell::default(),
            primitive_queries: RefCell::default(),
            list: Cell::default(),
            may_have_ended: Cell::default(),
            begun: Cell::default(),
            other_factors: RefCell::default(),
            pushed_factors: RefCell::default(),
            capturing: RefCell::default(),
            fetches_per_sample: Cell::default(),
            pipelines: RefCell::default(),
            vertex_bindings: RefCell::default(),
            double_arrays: RefCell::default(),
            masks_samples: Cell::default(),
            subroutines: RefCell::default(),
            commands: RefCell::default(),
            provided_records: OnceCell::new(),
            refusals: RefCell::default(),
            surface_changes: Cell::default(),
            sentinel: Cell::default(),
            is_retired: AtomicBool::new(false),
        })
    }

    /// What glfit takes the driver to have.
    pub fn caps(&self) -> &Caps {
        self.shim.caps()
    }

    pub fn driver(&self) -> &Driver {
        &self.shim.driver
    }

    pub fn store(&self) -> &Store {
        &self.shim.driver.store
    }

    pub fn cache(&self) -> &StateCache {
        &self.store().cache
    }

    pub fn is_listing(&self) -> bool {
        self.store().is_listing.get()
    }

    /// Notes what the display list that is being compiled does, if there is one.
    pub fn note_in_list(&self, note: impl FnOnce(&mut OpenList)) {
        let mut list = self.list.get();
        if let Some(list) = &mut list {
            note(list);
        }
        self.list.set(list);
    }

    /// Whether the app takes an OpenGL ES driver for a desktop one.
    pub fn provides_on_es(&self) -> bool {
        self.advertised.provision.is_some() && self.caps().glsl().es
    }

    /// Whether the draw in progress needs state that the driver lacks, and that [`provide`](super::provide) holds.
    pub fn has_supplied_state(&self) -> bool {
        self.store().supplied.get() != Default::default()
    }

    /// Whether `feature` works only through a polyfill.
    pub fn polyfills(&self, feature: Feature) -> bool {
        self.caps().rung(feature).is_some_and(|rung| !rung.is_native())
    }

    /// Whether the app is shown geometry shaders, and all that comes with them, and the driver lacks them.
    pub fn supplies_geometry(&self) -> bool {
        !self.driver().has(Feature::Geometry) && self.advertised.caps.has(Feature::Geometry)
    }

    /// The same, of tessellation shaders.
    pub fn supplies_tessellation(&self) -> bool {
        !self.driver().has(Feature::Tessellation) && self.advertised.caps.has(Feature::Tessellation)
    }

    /// Whether the default tessellation levels are glfit's. OpenGL ES has none, even where it has the stages.
    pub fn supplies_default_levels(&self) -> bool {
        self.supplies_tessellation()
            || self.provides_on_es() && self.advertised.caps.has(Feature::Tessellation)
    }

    /// Whether the app is shown shaders of `stage`, and the driver lacks them.
    pub fn supplies_stage(&self, stage: Stage) -> bool {
        match stage {
            Stage::Geometry => self.supplies_geometry(),
            Stage::TessControl | Stage::TessEvaluation => self.supplies_tessellation(),
            Stage::Compute => self.supplies_to_kernels(Feature::Compute),
            _ => false,
        }
    }

    /// Whether the target and the binding points of such buffers are glfit's, and not the driver's.
    pub fn supplies_buffers(&self, kind: impl Into<BufferKind>) -> bool {
        supplies_buffers(self.caps(), &self.advertised.caps, kind.into())
    }

    /// Whether a polyfill runs some or all of the app's compute shaders.
    pub fn runs_kernels(&self) -> bool {
        runs_kernels(self.caps(), &self.advertised.caps)
    }

    /// Whether the app is shown `feature`, which is the stage of those or a resource of theirs, and the driver lacks it.
    pub fn supplies_to_kernels(&self, feature: Feature) -> bool {
        !self.driver().has(feature) && self.advertised.caps.has(feature) && self.runs_kernels()
    }

    /// Whether the current context is this one, and not a later one at its address. Each test makes
    /// sure that the next can be made without an error.
    fn is_the_current_one(&self) -> bool {
        raw::version().is_some_and(|version| version == self.version)
            && self.group.has_current_context()
            && self.sentinel.get().is_none_or(|array| raw::glIsVertexArray(array) != 0)
    }

    fn retire(&self) {
        self.in_use.published.store(0, Relaxed);
        self.is_retired.store(true, Relaxed);
    }

    fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }

    /// Notes that the record is about to hold state that would be wrong for any other context.
    pub fn hold_state(&self) {
        if self.sentinel.get().is_none() && self.probed.glsl().at_least(130, 300) {
            let (bound, array) =
                (raw::integer(glow::VERTEX_ARRAY_BINDING), raw::value(|it| raw::glGenVertexArrays(1, it)));
            raw::glBindVertexArray(array);
            raw::glBindVertexArray(bound);
            self.sentinel.set(Some(array));
        }
    }

    pub fn is_sentinel_array(&self, array: u32) -> bool {
        self.sentinel.get() == Some(array)
    }

    /// Lends the app's state to the runtime. All its changes are followed from then on.
    pub fn with_state<R>(&self, work: impl FnOnce(&dyn AppState) -> R) -> R {
        self.hold_state();
        STATE.raise();
        let changes = SURFACE_CHANGES.load(Relaxed);
        if self.surface_changes.replace(changes) != changes {
            [DirtyGroup::Framebuffer, DirtyGroup::ReadBuffers, DirtyGroup::Raster]
                .into_iter()
                .for_each(|it| self.cache().forget(it));
        }
        self.driver().with_followed_state(work)
    }

    /// One word of the app's state. It is cached if its changes are being followed.
    pub fn word(&self, key: StateKey) -> u32 {
        match key {
            StateKey::Bound(_) if !STATE.is_up() && self.cache().absent.borrow().contains(&key) => 0,
            StateKey::Bound(name) | StateKey::Integers(name) if !STATE.is_up() => raw::integer(name),
            _ => self.with_state(|_| self.driver().get_or_query(key).word()),
        }
    }

    /// Follows a call that may have changed anything.
    pub fn forget_state(&self) {
        self.cache().forget_all();
        self.in_use.forget();
    }

    /// Lets the app have the name of `object`, if it has chosen one of glfit's. Before OpenGL 3.1, in OpenGL ES and
    /// in a compatibility profile, an app need not ask for names.
    pub fn free_name(&self, object: AnyObject) {
        if self.store().group.surrender(self.store().id, object) {
            // SAFETY: the context is current, and it or one of its group made the object.
            unsafe { object.delete(self.shim.gl()) };
        }
    }

    /// `glIsTexture` and the like, given the driver's answer.
    pub fn is_apps(&self, object: Option<AnyObject>, exists: u8) -> u8 {
        if object.is_some_and(|object| self.store().group.is_own(self.store().id, object)) {
            0
        } else {
            exists
        }
    }

    /// Raises an error that any driver with the features shown would.
    pub fn raise(&self, error: Invalid) {
        let name = ["ENUM", "VALUE", "OPERATION", "FRAMEBUFFER_OPERATION"][error as usize];
        self.raise_saying(error, format_args!("GL_INVALID_{name}"));
    }

    /// The driver's own debug message would name a call that the app never made, so `message` takes its place.
    fn raise_saying(&self, error: Invalid, message: impl Display) {
        if !self.has_debug_output() {
            return self.provoke(error);
        }
        raw::glDisable(glow::DEBUG_OUTPUT);
        self.provoke(error);
        raw::glEnable(glow::DEBUG_OUTPUT);
        let message = format!("glfit: {message}");
        let len = message.len().min(raw::integer(glow::MAX_DEBUG_MESSAGE_LENGTH).saturating_sub(1) as usize);
        let insert = if self.probed.glsl().at_least(0, 320) {
            raw::glDebugMessageInsert
        } else {
            raw::glDebugMessageInsertKHR
        };
        let (source, ty, severity) =
            (glow::DEBUG_SOURCE_THIRD_PARTY, glow::DEBUG_TYPE_ERROR, glow::DEBUG_SEVERITY_HIGH);
        raw::with_text(&message, |text| insert(source, ty, 0, severity, len as i32, text));
    }

    /// Makes the driver itself raise `error`, by a call that has no other effect. So `glGetError` needs
    /// no wrapper, and errors keep their order.
    fn provoke(&self, error: Invalid) {
        let shader = self.group.sentinel;
        match error {
            Invalid::Enum => _ = raw::shader_parameter(shader, 0),
            Invalid::Value => _ = raw::shader_parameter(0, glow::SHADER_TYPE),
            Invalid::Operation => _ = raw::program_parameter(shader, glow::LINK_STATUS),
            Invalid::FramebufferOperation => {
                let (bound, empty) =
                    (self.word(DRAW_FRAMEBUFFER), raw::value(|it| raw::glGenFramebuffers(1, it)));
                raw::glBindFramebuffer(glow::DRAW_FRAMEBUFFER, empty);
                raw::glClear(glow::COLOR_BUFFER_BIT);
                raw::glBindFramebuffer(glow::DRAW_FRAMEBUFFER, bound);
                raw::glDeleteFramebuffers(1, &empty);
            }
        }
    }

    /// Whether the driver tells the app of each error as it is raised.
    pub fn has_debug_output(&self) -> bool {
        let has_switch =
            self.probed.glsl().at_least(430, 320) || self.probed.extension_names().contains("GL_KHR_debug");
        has_switch && raw::glIsEnabled(glow::DEBUG_OUTPUT) != 0
    }

    /// Logs `refusal` the first time.
    pub fn warn(&self, refusal: impl Display) {
        self.warn_once(refusal.to_string(), refusal);
    }

    /// Logs `warning` the first time for its `subject`.
    pub fn warn_once(&self, subject: String, warning: impl Display) {
        let mut logged = self.refusals.borrow_mut();
        if !logged.contains(&subject) {
            log::warn!("{warning}");
            logged.push(subject);
        }
    }

    /// Raises `GL_INVALID_OPERATION`, and logs `cause` the first time.
    pub fn refuse(&self, cause: impl Display) {
        self.warn(format_args!("a call was refused with GL_INVALID_OPERATION: {cause}"));
        self.raise_saying(Invalid::Operation, cause);
    }

    /// Turns the runtime's refusal into a GL error.
    pub fn report(&self, result: Result<(), DrawError>) {
        match result {
            Ok(()) => {}
            Err(DrawError::IncompleteFramebuffer(_)) => self.raise(Invalid::FramebufferOperation),
            Err(error) => self.refuse(error),
        }
    }
}
