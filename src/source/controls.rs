//! Control characters, which a terminal would obey, written so that it shows them.

use std::borrow::Cow;
use std::fmt::Write;

/// Line breaks and tabs only lay text out.
pub(crate) fn is_command(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
}

/// Writes each control character as `\u001b`, which inside a JSON string still means that character.
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        let _ = if is_command(c) { write!(escaped, "\\u{:04x}", u32::from(c)) } else { escaped.write_char(c) };
    }
    escaped.into()
}

/// Puts a question mark of as many bytes for each control character, so that places in the text stay where they are.
pub(super) fn masked(text: &str) -> Option<String> {
    let mask = |c: char| match c {
        _ if !is_command(c) => c,
        _ if c.is_ascii() => '?',
        _ => '¿',
    };
    text.contains(is_command).then(|| text.chars().map(mask).collect())
}
