//! Where bytes come from and go to: the disk, or the assets built into the binary.

use std::{
    borrow::Cow,
    env, fs,
    io::{self, Read, Write},
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

use super::FileError;

/// A path that begins with this names one of the game's own assets.
const SHIPPED: &str = "@shipped";
const MOST_BYTES: u64 = 64 << 20;

pub(super) static BUILT_IN: include_dir::Dir =
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The assets folder, for a program that is run from the checkout that it was built in.
static CHECKOUT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let by_cargo = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let mut places =
        [by_cargo, env::current_dir().ok(), env::current_exe().ok()].into_iter().flatten();
    places.any(|place| place.starts_with(root)).then(|| root.join("assets")).filter(|f| f.is_dir())
});

pub(crate) fn shipped(name: impl AsRef<Path>) -> PathBuf {
    Path::new(SHIPPED).join(name)
}

pub(crate) fn is_shipped(path: &Path) -> bool {
    path.starts_with(SHIPPED)
}

pub(super) fn is_built_in(path: &Path) -> bool {
    path.strip_prefix(SHIPPED).is_ok_and(|name| BUILT_IN.get_file(name).is_some())
}

/// The file that a path stands for, unless it is built in. A program that is run from the checkout
/// that it was built in reads `@shipped` from there.
pub fn on_disk(path: &Path) -> Option<PathBuf> {
    match path.strip_prefix(SHIPPED) {
        Ok(name) => Some(CHECKOUT.as_ref()?.join(name)),
        Err(_) => Some(path.to_owned()),
    }
}

/// Resolves a path that is written in `file`, relative to that file's folder.
pub(super) fn beside(file: &Path, name: &str) -> PathBuf {
    if is_shipped(Path::new(name)) {
        return without_climbing(name.into());
    }
    without_climbing(file.parent().unwrap_or(Path::new("")).join(name))
}

pub(super) fn without_climbing(path: PathBuf) -> PathBuf {
    if !is_shipped(&path) {
        return path;
    }
    // Built-in files have no real folders, so `..` is resolved here.
    path.components().fold(PathBuf::new(), |path, part| match (part, path.parent()) {
        (Component::ParentDir, Some(parent)) => parent.to_owned(),
        _ => path.join(part),
    })
}

/// How a file in `folder` should name `path`, so that [`beside`] finds it again.
pub(super) fn name_from(folder: Option<&Path>, path: &Path) -> String {
    let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let full = if is_shipped(path) { path.to_owned() } else { absolute(path) };
    let relative = |folder: &Path| {
        let name = pathdiff::diff_paths(&full, absolute(folder))?;
        // `..` out of a symlinked folder leads somewhere else, so such a name is checked.
        let real = |path: &Path| fs::canonicalize(path).ok();
        (!name.starts_with("..") || real(&absolute(folder).join(&name)) == real(&full))
            .then_some(name)
    };
    let name = if full.is_absolute() { folder.and_then(relative) } else { None };
    name.unwrap_or(full).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether something is there that is neither a file nor a folder, such as a pipe or a device.
fn is_special(path: &Path) -> bool {
    let there = on_disk(path).and_then(|real| fs::metadata(real).ok());
    there.is_some_and(|there| !there.is_file() && !there.is_dir())
}

/// Refuses a pipe or a device. Opening one can block, so only a path that the user gave may be one.
fn check_regular(path: &Path) -> io::Result<()> {
    if is_special(path) { Err(io::Error::other("it is not a regular file")) } else { Ok(()) }
}

pub(crate) fn read(path: &Path) -> io::Result<Cow<'static, [u8]>> {
    check_regular(path).and_then(|()| read_given(path))
}

/// [`read`], but it waits for a pipe.
pub(super) fn read_given(path: &Path) -> io::Result<Cow<'static, [u8]>> {
    let Some(real) = on_disk(path) else {
        let file = path.strip_prefix(SHIPPED).ok().and_then(|name| BUILT_IN.get_file(name));
        return file.map(|file| file.contents().into()).ok_or(io::ErrorKind::NotFound.into());
    };
    Ok(read_within_limit(fs::File::open(real)?)?.into())
}

pub(super) fn read_within_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            "it is larger than the limit of 64 MB",
        ));
    }
    Ok(bytes)
}

/// A file's extension, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Such as the `._name` that macOS writes beside a file on a foreign disk.
pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a file is in a map format that is read but never written.
pub(crate) fn is_foreign_map(path: &Path) -> bool {
    ["tmx", "tmj", "json", "map"].contains(&&*ending(path))
}

/// The `.ron`, `.tmx` and `.tmj` files in a folder, shipped or not, in the order of their names.
pub fn level_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = if let Some(real) = on_disk(folder) {
        let entries = fs::read_dir(real).into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect()
    } else {
        let built_in = folder.strip_prefix(SHIPPED).ok().and_then(|name| BUILT_IN.get_dir(name));
        built_in.iter().flat_map(|dir| dir.files()).map(|file| shipped(file.path())).collect()
    };

    paths.retain(|path| {
        (ending(path) == "ron"
            || cfg!(feature = "tiled") && ["tmx", "tmj"].contains(&&*ending(path)))
            && !is_hidden(path)
            && !is_special(path)
    });
    paths.sort();
    paths
}

/// Replaces a file whole or not at all.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<(), FileError> {
    let write = || {
        if text.len() as u64 > MOST_BYTES {
            return Err(io::Error::other("it would be larger than the limit of 64 MB"));
        }
        check_regular(path)?;
        // A link is written through, not replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
        if let Ok(old) = fs::metadata(&path) {
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        put_in_place(draft, &path)
    };
    write().map_err(|cause| FileError::of_writing(path, &cause))
}

/// On Windows a rename fails while a scanner or an indexer has the file open, which is soon over.
fn put_in_place(mut draft: tempfile::NamedTempFile, path: &Path) -> io::Result<()> {
    let mut tries_left = if cfg!(windows) { 20 } else { 0 };
    loop {
        let Err(failure) = draft.persist(path) else { return Ok(()) };
        if tries_left == 0 {
            return Err(failure.error);
        }
        tries_left -= 1;
        draft = failure.file;
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
