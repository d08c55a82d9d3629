//! What `solve` says of a position's value, and of the components that it is the sum of.

use serde_json::{Map, Value as Json, json};

use super::json::number;
use super::style::{STRONG, paint};
use super::table::Table;
use super::words::{counted, grouped};
use crate::cgt::{Form, LEFT, RIGHT, Sides};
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
        GameValue::Partizan(value) => format!("The value is {shown}{}.\n", remark(game, &value)?),
    };
    if components.len() > 1 {
        let mut table = Table::default();
        let mut summands = summands(game, at);
        for (slots, value) in components.iter().take(MOST_COMPONENTS) {
            table.push([summands.next().unwrap_or_else(|| place(game, slots)), written(value)]);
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
        GameValue::Partizan(form) => ("value".to_owned(), form.to_text().ok().into()),
    };
    let mut json = Map::from_iter([entry(&value)]);
    if let GameValue::Partizan(value) = value {
        if let Some(form) = value.to_form() {
            json.insert("temperature".into(), number(form.temperature(game.budget())?));
            json.insert("mean".into(), number(form.mean(game.budget())?));
            json.insert("stops".into(), json!(form.stops().map(number)));
            json.extend(atomic_weight(game, form)?.map(|weight| ("atomic_weight".to_owned(), number(weight))));
        } else {
            json.insert("stopper".into(), value.is_stopper().into());
            json.insert("onside".into(), value.side(LEFT).to_text().ok().into());
            json.insert("offside".into(), value.side(RIGHT).to_text().ok().into());
        }
    }
    let mut summands = summands(game, at);
    let component = |(slots, value): &(Vec<SlotId>, GameValue)| {
        let names = slots.iter().map(|slot| game.rules().slot_name(slot.index())).collect();
        let summand = summands.next().map(|state| ("position".to_owned(), state.into()));
        [("slots".to_owned(), names), entry(value)].into_iter().chain(summand).collect::<Json>()
    };
    json.insert("components".into(), components.iter().map(component).collect());
    Ok(json)
}

/// In a game with `split`, the components as they are written.
fn summands<'a>(game: &'a Game, at: &'a Position) -> impl Iterator<Item = String> + 'a {
    game.rules().summands(at).filter(|_| game.has_split()).map(|summand| {
        let mut state = String::new();
        game.rules().write_state(&summand, &mut state);
        state
    })
}

/// The rest of the report stands without a value that is past the limit.
fn written(value: &GameValue) -> String {
    match value {
        GameValue::Grundy(grundy) => grundy.to_string(),
        GameValue::Partizan(value) => value.to_text().unwrap_or_else(|_| "too long to write out".into()),
    }
}

/// `None` unless the game is all small.
fn atomic_weight(game: &Game, form: Form) -> Result<Option<String>> {
    Ok(form.atomic_weight(game.budget())?.and_then(|weight| weight.to_text().ok()))
}

/// What the theory says of a loopy, an all-small or a hot game, as a clause.
fn remark(game: &Game, value: &Sides) -> Result<String> {
    let Some(form) = value.to_form() else {
        if value.is_stopper() {
            return Ok(", a stopper: it has loops, but ends if the players take turns".into());
        }
        let [on, off] = [LEFT, RIGHT].map(|side| written(&GameValue::Partizan(value.side(side))));
        return Ok(format!(", with onside {on} and offside {off}"));
    };
    let [left, right] = form.stops();
    if left == right {
        let weight = if form.is_nimber() { None } else { atomic_weight(game, form)? };
        return Ok(weight.map_or_else(String::new, |weight| format!(", all small, with atomic weight {weight}")));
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
