//! Which attribute of a site or an edge is its tag.
//!
//! After `tag`, `colour` and `color`, in that order, comes a label that is a common colour's name, and then for an edge
//! any other data that is one. An edge is refused if its label and its `color` are different colours, or if its only
//! colour is one word of a longer label. A tag that matches no symbol is an error only when `tag` reads it.

use std::borrow::Cow;

use super::place::Text;
use crate::error::{Error, Result};

const COLOURS: [&str; 14] = [
    "red", "blue", "green", "black", "white", "yellow", "orange", "purple", "brown", "pink", "cyan", "magenta", "gray",
    "grey",
];

/// The inks that drawing programs offer for the colours of games.
const INKS: [(&str, &str); 4] = [("#ff0000", "red"), ("#0000ff", "blue"), ("#00ff00", "green"), ("#008000", "green")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Site,
    Edge,
}

/// How well an attribute or a column of this name serves as a tag: least is best.
pub(super) fn rank(name: &str) -> Option<usize> {
    ["tag", "colour", "color"].iter().position(|known| name.eq_ignore_ascii_case(known))
}

pub(super) fn is_colour(word: &str) -> bool {
    COLOURS.iter().any(|colour| word.eq_ignore_ascii_case(colour))
}

/// Such as `#ff0000`.
pub(super) fn is_hexadecimal(word: &str) -> bool {
    word.len() == 7 && word.starts_with('#') && word.bytes().skip(1).all(|byte| byte.is_ascii_hexdigit())
}

fn ink_name(ink: &str) -> Option<&'static str> {
    INKS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(ink)).map(|(_, name)| name)
}

/// The tag of a line that is drawn in this ink. Black and grey are what lines have when nobody chose a colour.
pub(super) fn of_ink(ink: &str) -> Option<Cow<'static, str>> {
    let ink = ink.get(..7).filter(|ink| is_hexadecimal(ink))?.to_lowercase();
    let is_grey = ink[1..3] == ink[3..5] && ink[3..5] == ink[5..];
    (!is_grey).then(|| ink_name(&ink).map_or(ink.into(), Cow::from))
}

fn is_label(name: &str) -> bool {
    name.get(name.len().saturating_sub(5)..).is_some_and(|end| end.eq_ignore_ascii_case("label"))
}

/// Such as `fontcolor`.
fn is_for_drawing(name: &str) -> bool {
    ["fontcolor", "labelfontcolor", "fillcolor", "bgcolor", "pencolor"].contains(&name)
}

/// The attribute that the user names; or else `tag`, `colour` or `color`; or else one whose value is a colour.
pub(super) fn choose<'v>(text: Text, attributes: &[(&str, &'v str)], owner: Owner) -> Result<Option<&'v str>> {
    let given = || attributes.iter().map(|&(name, value)| (name, value.trim())).filter(|(_, value)| !value.is_empty());
    if !text.options.keeps_tags() {
        return Ok(None);
    }
    if let Some(source) = text.options.tag_source() {
        // Graphviz labels a node with its own name by `\N`.
        let named = given().find(|&(name, value)| name.to_lowercase() == source.to_lowercase() && value != "\\N");
        return Ok(named.map(|(_, value)| value));
    }
    let stated = given().filter(|(name, _)| rank(name).is_some()).min_by_key(|(name, _)| rank(name));
    let label = given().find(|&(name, value)| is_label(name) && is_colour(value));
    match (stated, label) {
        (Some((name, tag)), Some((label, colour))) if owner == Owner::Edge && rank(name) != Some(0) => {
            if !ink_name(tag).unwrap_or(tag).eq_ignore_ascii_case(colour) {
                return Err(Error::input(format!("this edge's `{name}` is `{tag}`, but its `{label}` is `{colour}`"))
                    .advise(text.way_out(&format!("if it is {tag}"), &format!("tag={name}")))
                    .advise(text.way_out(&format!("if it is {colour}"), &format!("tag={label}"))));
            }
            Ok(Some(if is_colour(tag) { tag } else { colour }))
        }
        (Some((_, tag)), _) | (None, Some((_, tag))) => Ok(Some(tag)),
        (None, None) if owner == Owner::Site => Ok(None),
        (None, None) => {
            let mentions_colour = |value: &str| value.split(|c: char| !c.is_alphabetic()).any(is_colour);
            if let Some((name, value)) = given().find(|&(name, value)| is_label(name) && mentions_colour(value)) {
                return Err(Error::input(format!(
                    "this edge has no colour but the one within its `{name}`, `{value}`"
                ))
                .advise("give it a `color`")
                .advise(text.way_out("if the whole label is its tag", &format!("tag={name}")))
                .advise(text.way_out("if it has no tag", "tag=none")));
            }
            Ok(given().find(|&(name, value)| is_colour(value) && !is_for_drawing(name)).map(|(_, value)| value))
        }
    }
}
