//! From the bytes that editors and spreadsheets save to clean text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{Error, Result};
use crate::source::{Source, input};

impl Source {
    /// Reads and decodes a file of at most `limit` bytes.
    pub fn read(path: &Path, limit: u64) -> Result<Arc<Self>> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        input::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(|error| {
            Error::input(match error.kind() {
                io::ErrorKind::NotFound => format!("there is no file `{name}`"),
                io::ErrorKind::IsADirectory => format!("`{name}` is a folder, not a file"),
                _ => format!("cannot read `{name}`: {error}"),
            })
        })?;
        if bytes.len() as u64 > limit {
            return Err(Error::limit(format!("`{name}` is too large: the limit is {} MiB", limit >> 20)));
        }
        let text = decode(&bytes).map_err(|error| Error::input(format!("cannot read `{name}`: {error}")))?;
        Ok(Arc::new(Self { name, text, folder: path.parent().map(Path::to_path_buf) }))
    }
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and otherwise Windows-1252.
///
/// In the result every line ends in `\n`, non-breaking spaces are plain ones and accents are composed.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
        .ok_or_else(|| Error::input(format!("it starts as {} text, but is damaged or cut short", encoding.name())))?;
    if text.contains('\0') {
        return Err(Error::input("it is not text").advise("save it as plain text, in UTF-8"));
    }
    // DOS tools end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n");
    if text.is_ascii() {
        return Ok(text.replace('\r', "\n"));
    }
    let plain = text.chars().filter_map(|c| match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{feff}' | '\u{200b}' | '\u{2060}' => None,
        c if c.is_whitespace() && !c.is_ascii() => Some(' '),
        c => Some(c),
    });
    Ok(plain.nfc().collect())
}

/// Text with its accents composed, so that names compare alike however they were typed.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// UTF-16 shows itself by the zero halves of its spaces, digits and line ends.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let zeros = |parity: usize| bytes.iter().take(4096).skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let even = zeros(0);
    let odd = zeros(1);
    let many = bytes.len().min(4096) / 8;
    if odd > many && odd > 8 * even {
        UTF_16LE
    } else if even > many && even > 8 * odd {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "game \"Mū tōrere\"\nplayers X, O\n";

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let windows = CLEAN.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let mut files = vec![
            marked.clone().into_bytes(),
            CLEAN.replace('\n', "\r").into_bytes(),
            CLEAN.replace(' ', "\u{a0}").into_bytes(),
            CLEAN.nfd().collect::<String>().into_bytes(),
        ];
        for text in [&windows, &marked] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for bytes in files {
            assert_eq!(decode(&bytes).unwrap(), CLEAN, "{bytes:?}");
        }
    }

    #[test]
    fn old_windows_text_is_read_and_binary_is_refused() {
        assert_eq!(decode(b"mis\xe8re").unwrap(), "misère");
        assert!(decode(b"\x7fELF\x02\x01\x01\0\0\0\0\0").is_err());
        assert!(decode(b"\xff\xfea\0b").is_err());
    }
}
