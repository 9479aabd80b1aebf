//! Reads and writes the user's files, for the commands and the window.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Error};
use crate::filter::Engine;
use crate::gallery;
use crate::scene::Scene;
use crate::scene_file::{self, Encoding, MAX_FILE_BYTES};
use crate::text::nearest;

/// A scene's text, and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneText {
    pub name: String,
    pub text: String,
    pub encoding: Encoding,
    /// `None` for a gallery scene or standard input.
    pub path: Option<PathBuf>,
}

impl SceneText {
    pub fn of_gallery(index: usize) -> Self {
        let (name, text) = gallery::SCENES[index];
        Self {
            name: name.to_owned(),
            text: text.to_owned(),
            encoding: Encoding::Utf8,
            path: None,
        }
    }

    /// Opens a path, a gallery name, or `-` for standard input.
    pub fn open(wanted: &Path) -> Result<Self, Error> {
        let name = wanted.to_string_lossy();
        match gallery::find(&name) {
            Some(index) if !wanted.is_file() => Ok(Self::of_gallery(index)),
            _ if name == "-" => Self::decode("<stdin>", read_all(io::stdin(), 0), None),
            _ => Self::of_file(wanted),
        }
    }

    pub fn of_file(path: &Path) -> Result<Self, Error> {
        Self::decode(&path.to_string_lossy(), read(path), Some(path.to_owned()))
    }

    fn decode(
        name: &str,
        bytes: io::Result<Vec<u8>>,
        path: Option<PathBuf>,
    ) -> Result<Self, Error> {
        let bytes = bytes.map_err(|cause| unreadable(name, &cause))?;
        let (text, encoding) = scene_file::decode(name, &bytes)?;
        let name = name.to_owned();
        Ok(Self {
            name,
            text,
            encoding,
            path,
        })
    }

    pub fn read(&self, engine: Option<Engine>) -> Result<Scene, Error> {
        self.read_edited(&self.text, engine)
    }

    /// Reads `text` as if this file held it.
    pub fn read_edited(&self, text: &str, engine: Option<Engine>) -> Result<Scene, Error> {
        scene_file::read(&self.name, text, engine, &|file| {
            asset(self.path.as_deref(), file)
        })
    }
}

/// The bytes of a file that the scene at `scene` names.
pub fn asset(scene: Option<&Path>, file: &str) -> Result<Vec<u8>, String> {
    let Some(path) = scene.map(|scene| scene.with_file_name("").join(file)) else {
        return scene_file::no_assets(file);
    };
    match path.exists() && !path.is_file() {
        true => Err("it is not a plain file".to_owned()),
        false => read(&path).map_err(|cause| cause.to_string()),
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let file = File::open(path)?;
    read_all(&file, file.metadata()?.len())
}

fn read_all(source: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if known_size <= MAX_FILE_BYTES {
        source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    match known_size.max(bytes.len() as u64) {
        ..=MAX_FILE_BYTES => Ok(bytes),
        size => {
            let at_least = if size == known_size { "" } else { "at least " };
            let message = format!(
                "it has {at_least}{size} bytes; the limit is {} MB",
                MAX_FILE_BYTES >> 20
            );
            Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
        }
    }
}

fn unreadable(name: &str, cause: &io::Error) -> Diagnostic {
    let problem = |what: &str| Diagnostic::new(format!("cannot read {name}: {what}"));
    match cause.kind() {
        io::ErrorKind::NotFound => {
            let stem = Path::new(name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let beside = format!("{name}.toml");
            let near = nearest(&stem, gallery::SCENES.iter().map(|(name, _)| *name));
            let near = Path::new(&beside)
                .is_file()
                .then_some(beside.as_str())
                .or(near);
            problem("no such file, and no gallery scene of that name")
                .hint("`maskbox list` shows the gallery, and `maskbox --help` the commands")
                .fix(near.map(|near| format!("did you mean `{near}`?")))
        }
        io::ErrorKind::IsADirectory => {
            problem("it is a directory").hint("name a scene file inside it")
        }
        io::ErrorKind::FileTooLarge => {
            problem(&cause.to_string()).hint("use `grid` and kinds to say the same in less")
        }
        _ => problem(&cause.to_string()).hint("check the path and its permissions"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    Keep,
}

impl Existing {
    pub fn forced(force: bool) -> Self {
        if force { Self::Replace } else { Self::Keep }
    }
}

/// Writes the whole file or nothing: the old one stays until the new one is complete.
pub fn write(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    replace(path, bytes, existing).map_err(|cause| {
        let name = path.display();
        match cause.kind() {
            io::ErrorKind::AlreadyExists => already_exists(path),
            _ => Diagnostic::new(format!("cannot write {name}: {cause}"))
                .hint("check that the folder exists, may be written to and has room"),
        }
    })
}

pub fn already_exists(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} already exists", path.display()))
        .hint("choose another name, or pass --force to replace it")
}

fn replace(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    // Renaming onto a link would cut it, so the file that it leads to is replaced instead.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
        Some(_) if existing == Existing::Keep => return Err(io::ErrorKind::AlreadyExists.into()),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let folder = path.parent().unwrap_or(&path);
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new()
        .prefix(".maskbox")
        .make_in(folder, create)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    match existing {
        Existing::Replace => file.persist(&path)?,
        Existing::Keep => file.persist_noclobber(&path)?,
    };
    Ok(())
}
