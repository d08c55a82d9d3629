//! Files that are written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tempfile::TempPath;

use super::output::plainly;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::source::input::Doomed;

/// The names of the drafts that are being written. Dropping one removes its file.
static DRAFTS: Mutex<Vec<TempPath>> = Mutex::new(Vec::new());

/// A place that has been found fit to write to.
pub(crate) struct Destination {
    path: PathBuf,
    present: Present,
    budget: Budget,
}

/// What is there now.
enum Present {
    Nothing,
    File(Arc<Doomed>, fs::Permissions),
    /// A device or a pipe, which cannot be replaced, only written to.
    Stream,
}

impl Destination {
    /// Call it before reading or solving anything: it finds a wrong path at once, and keeps the file from being an input.
    pub fn claim(path: &Path, budget: &Budget) -> Result<Self> {
        let failed = |cause| unwritable(path, &cause);
        let names_folder = path.to_string_lossy().trim_end_matches('.').ends_with(std::path::is_separator);
        let present = match fs::metadata(path) {
            Ok(found) if found.is_file() => Present::File(Doomed::mark(path).map_err(failed)?, found.permissions()),
            Ok(found) if !found.is_dir() => Present::Stream,
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(failed(cause)),
            Err(_) if !names_folder => Present::Nothing,
            _ => return Err(failed(ErrorKind::IsADirectory.into())),
        };
        if !matches!(present, Present::Stream) {
            // It is not kept while the work goes on, when the process is most likely to be killed outright.
            drop(Draft::beside(&behind_links(path)).map_err(failed)?);
        }
        Ok(Self { path: path.to_owned(), present, budget: budget.clone() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(self, content: impl AsRef<[u8]>) -> Result<()> {
        self.stream(|sink| sink.put(content))
    }

    /// What was there is replaced only once `fill` has succeeded.
    pub fn stream(self, fill: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<()> {
        let failed = |cause| unwritable(&self.path, &cause);
        if matches!(self.present, Present::Stream) {
            return self.pour(&fs::OpenOptions::new().write(true).open(&self.path).map_err(failed)?, fill);
        }
        let target = behind_links(&self.path);
        let draft = Draft::beside(&target).map_err(failed)?;
        if let Present::File(_, permissions) = &self.present {
            draft.file.set_permissions(permissions.clone()).map_err(failed)?;
        }
        self.pour(&draft.file, fill)?;
        // Some systems will not replace a file that is open.
        if let Present::File(doomed, _) = self.present
            && doomed.was_wanted()
        {
            return Err(failed(io::Error::other("it is also an input")).advise("give -o another name"));
        }
        draft.finish(|name| name.persist(&target)).map_err(failed)
    }

    fn pour(&self, file: &File, fill: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<()> {
        let writer = BufWriter::with_capacity(1 << 16, file);
        let mut sink = Sink { path: &self.path, budget: &self.budget, writer, failure: None };
        let filled = fill(&mut sink);
        sink.failure.map_or(filled, Err)?;
        sink.writer.flush().map_err(|cause| unwritable(&self.path, &cause))
    }
}

/// Writes a file that is not there yet.
pub(crate) fn create(path: &Path, text: &str) -> Result<()> {
    let written = Draft::beside(path).and_then(|mut draft| {
        draft.file.write_all(text.as_bytes())?;
        draft.finish(|name| name.persist_noclobber(path))
    });
    written.map_err(|cause| match path.symlink_metadata() {
        Ok(_) => Error::input(format!("{} exists already, and is left as it is", path.display()))
            .advise("choose another name"),
        Err(_) => unwritable(path, &cause),
    })
}

/// Removes every draft, and keeps others from being begun or finished while `end` ends the process.
pub(crate) fn abandon_drafts(end: impl FnOnce()) {
    let mut drafts = locked(&DRAFTS);
    drafts.clear();
    end();
}

/// A file that is being filled. Writing to it heeds Ctrl-C and the memory limit.
pub(crate) struct Sink<'a> {
    path: &'a Path,
    budget: &'a Budget,
    writer: BufWriter<&'a File>,
    /// Why a use of [`Write`] failed, which an `io::Error` cannot say.
    failure: Option<Error>,
}

impl Sink<'_> {
    pub fn put(&mut self, content: impl AsRef<[u8]>) -> Result<()> {
        let content = content.as_ref();
        if self.writer.buffer().len() + content.len() >= self.writer.capacity() {
            self.budget.check()?;
        }
        self.writer.write_all(content).map_err(|cause| unwritable(self.path, &cause))
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, content: &[u8]) -> io::Result<usize> {
        self.put(content).map(|()| content.len()).map_err(|error| {
            self.failure = Some(error);
            ErrorKind::Other.into()
        })
    }

    /// The destination flushes, at the end.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file under a temporary name.
struct Draft {
    file: File,
    path: PathBuf,
}

impl Draft {
    fn beside(target: &Path) -> io::Result<Self> {
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut drafts = locked(&DRAFTS);
        let made = tempfile::Builder::new().prefix(".torere-").make_in(folder, |path| File::create_new(path))?;
        let (file, name) = made.into_parts();
        let path = name.to_path_buf();
        drafts.push(name);
        Ok(Self { file, path })
    }

    fn finish(self, rename: impl FnOnce(TempPath) -> Result<(), tempfile::PathPersistError>) -> io::Result<()> {
        self.file.sync_all()?;
        let mut drafts = locked(&DRAFTS);
        let name = drafts.extract_if(.., |name| **name == *self.path).next().ok_or(ErrorKind::Interrupted)?;
        rename(name).map_err(|refusal| refusal.error)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        locked(&DRAFTS).retain(|name| **name != *self.path);
    }
}

/// Where symbolic links lead, even if nothing is there yet, so that they stay links.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    let reason = match cause.kind() {
        ErrorKind::NotFound => "its folder does not exist".to_owned(),
        _ => plainly(cause),
    };
    Error::input(format!("cannot write {}: {reason}", path.display()))
}
