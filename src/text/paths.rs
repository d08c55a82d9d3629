//! Finding a file whose name is stored with its accents in another form than they were typed in.

use std::path::{Path, PathBuf};

use super::composed;

/// The path as it is if it exists, and otherwise with each name replaced by the one entry that looks the same.
pub(crate) fn as_saved(path: &Path) -> PathBuf {
    if path.as_os_str().is_ascii() || path.exists() {
        return path.into();
    }
    let (Some(folder), Some(name)) = (path.parent(), path.file_name().and_then(|name| name.to_str())) else {
        return path.into();
    };
    let folder = as_saved(folder);
    let entries = Path::new(".").join(&folder).read_dir().into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut alike = names.filter(|saved| composed(saved) == composed(name));
    match (alike.next(), alike.next()) {
        (Some(only), None) => folder.join(only),
        _ => folder.join(name),
    }
}
