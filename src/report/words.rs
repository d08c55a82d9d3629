//! Numbers and lists in running text.

use std::fmt::Display;

use super::style;

/// An integer of any size with its thousands separated: `3,945,711`.
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let sign = usize::from(digits.starts_with('-'));
    let mut text = String::new();
    for (i, digit) in digits.char_indices() {
        if i > sign && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number with a noun that takes `s` in the plural: `1 move`, `21,509 moves`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    counted_as(number, noun, &format!("{noun}s"))
}

/// A number with a noun of any plural: `3 vertices`.
pub(crate) fn counted_as(number: impl Display, one: &str, many: &str) -> String {
    let number = grouped(number);
    format!("{number} {}", if number == "1" { one } else { many })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: &[impl AsRef<str>]) -> String {
    match items {
        [] => String::new(),
        [only] => only.as_ref().to_owned(),
        [most @ .., last] => {
            format!("{} and {}", most.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", "), last.as_ref())
        }
    }
}

/// Items separated by commas, on indented lines that break only between items. Ends with a line break.
pub(crate) fn wrapped(items: &[impl AsRef<str>], indent: usize) -> String {
    const LINE: usize = 100;
    let mut text = " ".repeat(indent);
    let mut column = indent;
    for (i, item) in items.iter().map(AsRef::as_ref).enumerate() {
        if i > 0 && column + 2 + style::width(item) >= LINE {
            text += ",\n";
            text += &" ".repeat(indent);
            column = indent;
        } else if i > 0 {
            text += ", ";
            column += 2;
        }
        text += item;
        column += style::width(item);
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_separated_after_the_sign() {
        assert_eq!([0, 999, 1000, -100, -123_456].map(grouped), ["0", "999", "1,000", "-100", "-123,456"]);
    }

    #[test]
    fn only_one_is_singular() {
        assert_eq!([0, 1, 1001].map(|n| counted(n, "move")), ["0 moves", "1 move", "1,001 moves"]);
    }
}
