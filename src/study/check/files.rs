//! Which files `check` was asked about.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::rules::front;

/// The games that some paths stand for: a folder for its rule files at any depth, in order of name, and anything
/// else for itself. With no path, the bundled games.
pub(crate) fn rule_files(paths: &[String]) -> Result<Vec<String>> {
    if paths.is_empty() {
        return Ok(front::bundled().map(|(name, _)| name.to_owned()).collect());
    }
    let mut names = Vec::new();
    for path in paths {
        if !Path::new(path).is_dir() {
            names.push(path.clone());
            continue;
        }
        let files = files_under(Path::new(path))?;
        if files.is_empty() {
            return Err(Error::input(format!("there is no .game file in the folder {path}")));
        }
        names.extend(files.iter().map(|file| file.display().to_string()));
    }
    Ok(names)
}

/// Passes over hidden entries, and over links to folders, which could lead round in a circle.
fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let unreadable = |cause: std::io::Error| {
            Error::input(format!("cannot read the folder {}: {}", folder.display(), cause.kind()))
        };
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("game")) {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
