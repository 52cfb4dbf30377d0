//! The queries of primitives that glfit itself makes of a driver with geometry shaders.

use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Driver, PrimitiveCounts};
use glow::HasContext;

pub(crate) const TARGETS: [u32; 2] =
    [glow::PRIMITIVES_GENERATED, glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];

fn begin(driver: &Driver, queries: [glow::Query; 2]) {
    // SAFETY: a driver's context is current, and has both queries since it has geometry shaders.
    TARGETS
        .into_iter()
        .zip(queries)
        .for_each(|(target, query)| unsafe { driver.gl.begin_query(target, query) });
    driver.store.primitives.queries.set(Some(queries));
}

/// Ends any that are active, and adds their results to the store's counts. This waits for the GPU.
fn end(driver: &Driver) -> Option<[glow::Query; 2]> {
    let (gl, state) = (&driver.gl, &driver.store.primitives);
    let queries = state.queries.take()?;
    // SAFETY: as in `begin`.
    let [generated, written]: [u64; 2] = unsafe {
        TARGETS.into_iter().for_each(|target| gl.end_query(target));
        queries.map(|it| gl.get_query_parameter_u32(it, glow::QUERY_RESULT).into())
    };
    state.count(|it| {
        *it = PrimitiveCounts { generated: it.generated + generated, written: it.written + written }
    });
    Some(queries)
}

/// Runs `draws`. If primitives are being counted, the driver counts theirs.
pub(crate) fn by_driver<E: From<DrawError>>(
    driver: &Driver,
    draws: impl FnOnce() -> Result<(), E>,
) -> Result<(), E> {
    if driver.store.primitives.counts.get().is_none() {
        return draws();
    }
    // SAFETY: as in `begin`.
    let create = || unsafe { driver.gl.create_query() }.map_err(DrawError::Driver);
    let queries = [create()?, create()?];
    begin(driver, queries);
    let _queries = Restore(|| {
        end(driver);
        // SAFETY: as in `begin`.
        queries.into_iter().for_each(|query| unsafe { driver.gl.delete_query(query) });
    });
    draws()
}

/// Keeps the driver from counting glfit's passes, until the result is dropped.
pub(super) fn interrupt(driver: &Driver) -> Option<impl Sized> {
    end(driver).map(|queries| Restore(move || begin(driver, queries)))
}
