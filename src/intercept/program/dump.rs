//! Shaders as files, for a person to read.

use crate::Translation;
use crate::intercept::context::records::Compiled;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Writes a program's shaders, as `PROCESS-LINK-programNAME[-N][.glfit].vert` and so on.
pub fn dump(
    folder: &Path,
    program: u32,
    shaders: &[Arc<Compiled>],
    translation: Option<&Translation>,
) -> std::io::Result<()> {
    static LINKS: AtomicU32 = AtomicU32::new(1);
    let stem = format!("{}-{:04}-program{program}", std::process::id(), LINKS.fetch_add(1, Relaxed));
    std::fs::create_dir_all(folder)?;
    for (position, shader) in shaders.iter().enumerate() {
        let earlier = shaders[..position].iter().filter(|other| other.stage == shader.stage).count();
        let number = if earlier == 0 { String::new() } else { format!("-{}", earlier + 1) };
        std::fs::write(folder.join(format!("{stem}{number}.{}", shader.stage.extension())), &shader.text)?;
    }
    for shader in translation.iter().flat_map(|translation| &translation.shaders) {
        std::fs::write(folder.join(format!("{stem}.glfit.{}", shader.stage.extension())), &shader.text)?;
    }
    Ok(())
}
