//! What `solve` says of a position's value, and of the components that it is the sum of.

use serde_json::{Map, Value as Json, json};

use super::json::number;
use super::style::{STRONG, paint};
use super::table::Table;
use super::words::{counted, grouped};
use crate::cgt::Form;
use crate::error::Result;
use crate::game::Game;
use crate::game::values::{Breakdown, GameValue, breakdown};
use crate::ground::{Position, SlotId};

const MOST_COMPONENTS: usize = 20;
const MOST_SLOTS: usize = 12;

/// A paragraph; empty if the position has no value, or one that would take long to find.
pub(crate) fn text(game: &Game, at: &Position) -> Result<String> {
    let Some(Breakdown { value, components }) = breakdown(game, at)? else { return Ok(String::new()) };
    let shown = paint(STRONG, written(&value));
    let mut text = match value {
        GameValue::Grundy(_) => format!("The Grundy value is {shown}.\n"),
        GameValue::Form(form) => format!("The value is {shown}{}.\n", heat(game, form)?),
    };
    if components.len() > 1 {
        let mut table = Table::default();
        for (slots, value) in components.iter().take(MOST_COMPONENTS) {
            table.push([place(game, slots), written(value)]);
        }
        text.extend(["It is the sum of ", &counted(components.len(), "component"), ":\n", &table.aligned(2)]);
        if components.len() > MOST_COMPONENTS {
            text.extend(["  and ", &grouped(components.len() - MOST_COMPONENTS), " more\n"]);
        }
    }
    Ok(text)
}

/// Empty if the position has no value, or one that would take long to find.
pub(crate) fn json(game: &Game, at: &Position) -> Result<Map<String, Json>> {
    let Some(Breakdown { value, components }) = breakdown(game, at)? else { return Ok(Map::new()) };
    let entry = |value: &GameValue| match value {
        GameValue::Grundy(grundy) => ("grundy".to_owned(), number(grundy)),
        GameValue::Form(form) => ("value".to_owned(), form.to_text().ok().into()),
    };
    let mut json = Map::from_iter([entry(&value)]);
    if let GameValue::Form(form) = value {
        json.insert("temperature".into(), number(form.temperature(game.budget())?));
        json.insert("mean".into(), number(form.mean(game.budget())?));
        json.insert("stops".into(), json!(form.stops().map(number)));
    }
    let component = |(slots, value): &(Vec<SlotId>, GameValue)| {
        let names = slots.iter().map(|slot| game.rules().slot_name(slot.index())).collect();
        Json::from_iter([("slots".to_owned(), names), entry(value)])
    };
    json.insert("components".into(), components.iter().map(component).collect());
    Ok(json)
}

/// The rest of the report stands without a value that is past the limit.
fn written(value: &GameValue) -> String {
    match value {
        GameValue::Grundy(grundy) => grundy.to_string(),
        GameValue::Form(form) => form.to_text().unwrap_or_else(|_| "too long to write out".into()),
    }
}

/// Nothing unless the game is hot.
fn heat(game: &Game, form: Form) -> Result<String> {
    let [left, right] = form.stops();
    if left == right {
        return Ok(String::new());
    }
    let temperature = form.temperature(game.budget())?;
    let mean = form.mean(game.budget())?;
    Ok(format!(", with temperature {temperature}, mean {mean} and stops {left} and {right}"))
}

/// `cell[a1, a2, b2]`: the slots of one field are named together.
fn place(game: &Game, slots: &[SlotId]) -> String {
    let names: Vec<String> = slots.iter().take(MOST_SLOTS).map(|slot| game.rules().slot_name(slot.index())).collect();
    let mut text = String::new();
    for (before, name) in std::iter::once(None).chain(names.iter().map(Some)).zip(&names) {
        match (before, name.split_once('[')) {
            (None, _) => text += name,
            (Some(before), Some((field, index)))
                if !index.contains(',') && before.starts_with(&format!("{field}[")) =>
            {
                text.pop();
                text.extend([", ", index]);
            }
            _ => text.extend([", ", name]),
        }
    }
    match slots.len() - names.len() {
        0 => text,
        more => format!("{text} and {} more", grouped(more)),
    }
}
