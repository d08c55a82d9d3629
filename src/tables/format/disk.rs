//! Every write to a folder of tables.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::lock::locked;
use crate::source::input;

/// What the name of an unfinished file begins and ends with.
const DRAFT: (&str, &str) = ("torere-", ".partial");

/// Clones share what a test has told them.
#[derive(Clone, Default)]
pub(in crate::tables) struct Disk {
    /// How many more writes succeed.
    #[cfg(test)]
    pub writes_left: Option<Arc<std::sync::atomic::AtomicI64>>,
}

/// A file that has no name of its own until it is whole.
pub(super) struct Draft {
    disk: Disk,
    file: NamedTempFile,
    /// The name that it is to have.
    path: PathBuf,
}

/// Working space, which the system takes back however the process ends.
pub(in crate::tables) struct Scratch {
    disk: Disk,
    pub(super) folder: PathBuf,
    /// With its length.
    file: Mutex<(File, u64)>,
}

impl Disk {
    #[cfg_attr(not(test), expect(clippy::unused_self, reason = "tests make it fail"))]
    fn write<T>(&self, path: &Path, write: &mut dyn FnMut() -> io::Result<T>) -> Result<T> {
        #[cfg(test)]
        let write = &mut || match &self.writes_left {
            Some(left) if left.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) <= 0 => {
                Err(io::ErrorKind::StorageFull.into())
            }
            _ => write(),
        };
        write().map_err(|cause| {
            let message = format!("cannot write to `{}`: {cause}", path.display());
            match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                    Error::limit(message).advise("the finished steps are kept: make room, and run the command again")
                }
                _ => Error::input(message),
            }
        })
    }

    pub fn make_folder(&self, path: &Path) -> Result<()> {
        self.write(path, &mut || fs::create_dir_all(path))
    }

    /// Opens an empty file, which is made if need be.
    pub fn lock_file(&self, path: &Path) -> Result<File> {
        self.write(path, &mut || File::options().create(true).append(true).open(path))
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        self.write(path, &mut || fs::remove_file(path))
    }

    /// Removes what a run that was killed has left. Only the holder of the lock may.
    pub fn remove_drafts(&self, folder: &Path) -> Result<()> {
        let is_draft = |name: &&String| name.starts_with(DRAFT.0) && name.ends_with(DRAFT.1);
        names_in(folder)?.iter().filter(is_draft).try_for_each(|name| self.remove(&folder.join(name)))
    }

    /// A small file, whole or not at all. Its draft lies in `folder`.
    pub fn put(&self, folder: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut draft = self.draft(folder, path)?;
        draft.append(bytes)?;
        draft.commit()
    }

    pub(super) fn draft(&self, folder: &Path, path: &Path) -> Result<Draft> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(DRAFT.0).suffix(DRAFT.1);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = self.write(path, &mut || builder.tempfile_in(folder))?;
        Ok(Draft { disk: self.clone(), file, path: path.into() })
    }

    pub fn scratch(&self, folder: &Path) -> Result<Arc<Scratch>> {
        let file = self.write(folder, &mut || tempfile::tempfile_in(folder))?;
        Ok(Arc::new(Scratch { disk: self.clone(), folder: folder.into(), file: Mutex::new((file, 0)) }))
    }
}

impl Draft {
    /// Where it can be read in the meantime.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.disk.write(&self.path, &mut || self.file.as_file().write_all(bytes))
    }

    /// The contents reach the disk before the name does, and the name before any later step.
    pub fn commit(self) -> Result<()> {
        let Self { disk, file, path } = self;
        disk.write(&path, &mut || sync(file.as_file()))?;
        let mut temporary = file.into_temp_path();
        disk.write(&path, &mut || fs::rename(&temporary, &path))?;
        temporary.disable_cleanup(true);
        if let Some(folder) = path.parent().filter(|_| cfg!(unix)) {
            disk.write(&path, &mut || sync(&input::open(folder)?))?;
        }
        Ok(())
    }
}

/// Unit tests save thousands of tables, and would spend their time waiting.
fn sync(file: &File) -> io::Result<()> {
    if cfg!(test) { Ok(()) } else { file.sync_all() }
}

impl Scratch {
    pub fn len(&self) -> u64 {
        locked(&self.file).1
    }

    /// Writes at a place or else at the end, and says where.
    pub fn write(&self, at: Option<u64>, bytes: &[u8]) -> Result<u64> {
        let (file, len) = &mut *locked(&self.file);
        let at = at.unwrap_or(*len);
        self.disk.write(&self.folder, &mut || file.seek(SeekFrom::Start(at)).and_then(|_| file.write_all(bytes)))?;
        *len = (at + bytes.len() as u64).max(*len);
        Ok(at)
    }

    pub fn read(&self, at: u64, len: usize) -> Result<Vec<u8>> {
        read_at(&mut locked(&self.file).0, at, len).map_err(|cause| unreadable(&self.folder, &cause))
    }
}

pub(super) fn read_at(file: &mut File, at: u64, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.seek(SeekFrom::Start(at))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub(in crate::tables) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::input(format!("`{}` is missing", path.display()))
            .advise("run the command again, which solves its part anew"),
        io::ErrorKind::UnexpectedEof => super::damaged(path, "it is cut short"),
        _ => Error::input(format!("cannot read `{}`: {cause}", path.display())),
    }
}

/// In order; none if there is no such folder.
pub(in crate::tables) fn names_in(folder: &Path) -> Result<std::collections::BTreeSet<String>> {
    let names = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect());
    match names {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok([].into()),
        names => names.map_err(|cause| unreadable(folder, &cause)),
    }
}
