//! The program cache's folder: bounded, shared, read-only or full.

use crate::batch::{assert_shades, shade, shades};
use crate::cache::{LOADED, MISSED, files, start_and_draw};
use crate::rig::Rig;
use glfit::{Cache, Options};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};
use tempfile::tempdir;

const FOLDER: &str = "GLFIT_TEST_CACHE_FOLDER";

/// Runs the calling test again in a new process, where [`given_folder`] is `folder`.
pub fn again(folder: &Path) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(FOLDER, folder);
    command.stdout(Stdio::piped()).spawn().unwrap()
}

pub fn given_folder() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(Into::into)
}

pub fn assert_passes(child: Child) {
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("ok. 1 passed"), "{output}");
}

fn size(folder: &Path) -> u64 {
    files(folder).iter().map(|path| path.metadata().unwrap().len().next_multiple_of(4096)).sum()
}

#[test]
fn the_size_is_bounded_and_what_is_in_use_stays() {
    const LIMIT: u64 = 128 << 10;
    let (rig, folder) = (Rig::open("gl4.5"), tempdir().unwrap());
    let abandoned = format!("{}-a1B2c3.glfit", "0".repeat(40));
    let [abandoned, own @ ..] = [&*abandoned, "saved game", "notes.glfit"].map(|name| {
        let path = folder.path().join(name);
        File::create(&path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(9999)).unwrap();
        path
    });
    let cache = Cache::with_limit(folder.path(), LIMIT);
    for red in 1..=40 {
        for red in [0, red] {
            cache.program(&rig.shim, &shade(red), &Options::default()).unwrap();
        }
        assert!(size(folder.path()) <= LIMIT);
    }
    assert_eq!((cache.counts().loaded, cache.counts().missed), (39, 41));
    assert!(size(folder.path()) > LIMIT / 2);
    assert!(!abandoned.exists() && own.iter().all(|path| path.exists()));
}

#[test]
fn an_entry_beyond_the_limit_is_not_kept() {
    let (rig, folder) = (Rig::open("gl4.5"), tempdir().unwrap());
    for limit in [0, 1000] {
        Cache::with_limit(folder.path(), limit).program(&rig.shim, &shade(0), &Options::default()).unwrap();
        assert!(files(folder.path()).is_empty());
    }
}

#[test]
fn two_processes_share_a_folder() {
    const TOO_SMALL: u64 = 32 << 10;
    let rig = Rig::with_target("gl4.5", 0);
    let link = |cache: Cache| {
        assert_shades(&rig, &shades(10).cache(&cache).start(&rig.shim).finish(&rig.shim), 10);
        cache.counts()
    };
    if let Some(folder) = given_folder() {
        // Each removes and replaces what the other is reading, and no binary arrives damaged.
        (0..4).for_each(|_| assert_eq!(link(Cache::with_limit(&folder, TOO_SMALL)).compiled, 0));
        link(Cache::new(folder.join("roomy")));
        return;
    }
    let folder = tempdir().unwrap();
    [again(folder.path()), again(folder.path())].into_iter().for_each(assert_passes);
    let roomy = folder.path().join("roomy");
    assert_eq!((files(&roomy).len(), link(Cache::new(&roomy)).loaded), (10, 10));
}

#[test]
fn a_folder_that_cannot_be_made_loses_only_the_speed() {
    let (rig, file) = (Rig::with_target("gl4.5", 0), tempfile::NamedTempFile::new().unwrap());
    for folder in [file.path(), &file.path().join("below"), Path::new("no\0name")] {
        assert_eq!([0; 2].map(|_| start_and_draw(&rig, &rig.shim, folder)), [MISSED; 2]);
    }
}

#[test]
fn a_read_only_folder_still_gives_hits() {
    let Some(folder) = given_folder() else {
        let folder = tempdir().unwrap();
        assert_passes(again(folder.path()));
        return fs::set_permissions(&folder, Permissions::from_mode(0o700)).unwrap();
    };
    let rig = Rig::with_target("gl4.5", 0);
    start_and_draw(&rig, &rig.shim, &folder);
    fs::set_permissions(&files(&folder)[0], Permissions::from_mode(0o444)).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    // Permissions don't bind root. For anybody else this does nothing.
    unsafe { libc::setfsuid(65534) };
    assert_eq!(start_and_draw(&rig, &rig.shim, &folder), LOADED);
    assert_shades(&rig, &shades(2).cache(&Cache::new(&folder)).start(&rig.shim).finish(&rig.shim), 2);
    assert_eq!(files(&folder).len(), 1);
}

#[test]
fn a_full_disk_leaves_no_part_of_an_entry() {
    let Some(folder) = given_folder() else { return assert_passes(again(tempdir().unwrap().path())) };
    let rig = Rig::with_target("gl4.5", 0);
    // The limit is for the whole process. A write now stops with an error after 100 bytes.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 100, rlim_max: 100 }), 0);
    }
    let cache = Cache::new(&folder);
    for _ in 0..2 {
        cache.program(&rig.shim, &shade(0), &Options::default()).unwrap();
    }
    assert_eq!((cache.counts().missed, files(&folder).len()), (2, 0));
}
