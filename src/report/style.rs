//! Colour. Text is always painted; [`super::output`] strips it for pipes and under `NO_COLOR`.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::source::controls::{escaped, is_command};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
/// Blue and yellow, which the common kinds of colour blindness keep apart.
pub(crate) const GOOD: Style = AnsiColor::Cyan.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Yellow.on_default().bold();

/// Stands for the `ESC [` of our own escape sequences. No file can hold it, as its number differs from run to run.
static OWN_ESCAPE: LazyLock<String> = LazyLock::new(|| format!("\x1b[{};", fastrand::u32(..)));

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{}{text}{}", adopted(&style.to_string()), adopted(&format!("{style:#}")))
}

/// Takes the colours of text that a library has painted for our own. Users' control characters must be out of it.
pub(crate) fn adopted(text: &str) -> String {
    text.replace("\x1b[", &OWN_ESCAPE)
}

/// Painted text as it is to be printed: with or without its colours, and with every other control character escaped.
pub(crate) fn printed(text: &str, in_colour: bool) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let mut pieces = text.split(OWN_ESCAPE.as_str());
    let mut printed = escaped(pieces.next().unwrap_or_default()).into_owned();
    for piece in pieces {
        let (colour, rest) = piece.split_once('m').unwrap_or(("", piece));
        if in_colour {
            printed.extend(["\x1b[", colour, "m"]);
        }
        printed += &escaped(rest);
    }
    printed.into()
}

/// The columns that painted text takes on a terminal.
pub(crate) fn width(text: &str) -> usize {
    printed(text, false).width()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_colours_are_printed() {
        let text = paint(STRONG, "a\x1b[1mb") + "\r\u{9b}\n";
        assert_eq!(printed(&text, true), "\x1b[1ma\\u001b[1mb\x1b[0m\\u000d\\u009b\n");
        assert_eq!(printed(&text, false), "a\\u001b[1mb\\u000d\\u009b\n");
        assert_eq!(width(&paint(GOOD, "é\x07")), 7);
    }
}
