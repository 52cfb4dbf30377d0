//! `bind MODULE.wasm FOLDER` does what `wasm-bindgen --target web` does.
//!
//! That command's version must be the library's exactly. Built from this lock file, it is.

use anyhow::bail;

fn main() -> anyhow::Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: bind MODULE.wasm FOLDER");
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.omit_default_module_path(false).generate(folder)
}
