//! WGSL. naga reads and validates each module, and what an entry point reaches is [imported](import) into the tree.

mod constants;
mod entry;
mod import;
mod input;
mod interface;
mod nesting;
mod overrides;
mod read;
mod scan;

pub(crate) use import::stage as import_stage;
pub(crate) use input::Input;
pub(crate) use interface::Interface;
pub(crate) use read::Parsed;

use crate::Diagnostics;

/// Reads `inputs`, and gives their modules to `work` on a stack that is deep enough for them.
pub(crate) fn with_modules<'a, T: Send>(
    inputs: &'a [Input<'a>],
    work: impl Fn(&[Parsed<'a>]) -> Result<T, Diagnostics> + Sync,
) -> Result<T, Diagnostics> {
    if inputs.is_empty() {
        return work(&[]);
    }
    let levels = nesting::levels(inputs)?;
    nesting::with_stack(levels, inputs, || {
        let modules = inputs.iter().map(read::module).collect::<Result<Vec<_>, _>>()?;
        let blocks = modules.iter().map(|it| nesting::block_depth(&it.module, &it.module.entry_points));
        let levels = levels + blocks.max().unwrap_or(0).min(nesting::MAX_BLOCK_DEPTH);
        nesting::with_stack(levels, inputs, || work(&modules))
    })
}
