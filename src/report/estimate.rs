//! The report of `estimate`.

use serde_json::{Value as Json, json};

use super::style::{STRONG, paint};
use super::table::Table;
use super::words::counted;
use super::{json, phrases};
use crate::budget::in_units;
use crate::error::Result;
use crate::game::{Basis, Game, Size, rough_size, roughly, two_figures};
use crate::ground::Position;

pub(crate) fn text(game: &Game, is_onwards: bool, size: &Size) -> Result<String> {
    let about = || roughly(num_traits::ToPrimitive::to_f64(&size.positions).unwrap_or(f64::MAX));
    let (count, caveat) = match size.basis {
        Basis::Exact => (counted(&size.positions, "position"), ""),
        Basis::Sampled => (format!("About {} positions", about()), " That is from a sample."),
        Basis::Extrapolated => {
            (format!("Very roughly {} positions", about()), " That is carried beyond what a sample can measure.")
        }
    };
    let which = match (is_onwards, game.takes_all()) {
        (true, _) => "can be reached from here",
        (false, true) => "meet the invariants",
        (false, false) => "can be reached from the start",
    };
    let limit = in_units(game.budget().memory());
    let threads = counted(rayon::current_num_threads(), "thread");
    let mut table = Table::default();
    let passes = if fits(game, size) { "within" } else { "more than" };
    table.push(["memory".into(), format!("{}, {passes} the limit of {limit}", rough_size(size.memory))]);
    table.push(["disk".into(), format!("{}, to keep the results with --tables", rough_size(size.disk))]);
    table.push(["time".into(), format!("{}, on {threads}", duration(size.seconds))]);
    let advice = match (fits(game, size), game.is_puzzle()) {
        (true, _) => "",
        (false, false) => "\nSearch needs no listing: `solve`, `outcome`, `distance` and `margin` may still answer.\n",
        (false, true) => "\nSearch needs no listing: `solve`, `solvable` and `distance` may still answer.\n",
    };
    let heading = phrases::heading(game)?;
    let count = paint(STRONG, count);
    Ok(format!("{heading}\n\n{count} {which}.{caveat}\n\nListing them would take about:\n{}{advice}", table.aligned(2)))
}

pub(crate) fn json(game: &Game, at: &Position, size: &Size) -> Result<Json> {
    let basis = match size.basis {
        Basis::Exact => "exact",
        Basis::Sampled => "sampled",
        Basis::Extrapolated => "extrapolated",
    };
    let mut report = json::game(game, at)?;
    report.extend(json::object(json!({
        "positions": json::number(&size.positions),
        "basis": basis,
        "memory": json::number(two_figures(size.memory)),
        "disk": json::number(two_figures(size.disk)),
        "seconds": format!("{:.1e}", size.seconds).parse::<f64>().ok(),
        "fits": fits(game, size),
    })));
    Ok(report.into())
}

fn fits(game: &Game, size: &Size) -> bool {
    size.memory <= game.budget().memory() as f64
}

fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    match units.into_iter().find(|&(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("{} {unit}", roughly(seconds / length)),
        None => "a second or less".into(),
    }
}
