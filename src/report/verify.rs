//! The report of `verify`.

use serde_json::Value as Json;

use super::words::counted;
use super::{json, phrases};
use crate::error::Result;
use crate::game::{Audit, Game};

pub(crate) fn text(game: &Game, audit: &Audit) -> Result<String> {
    let sound = format!("{} in {}", counted(audit.results, "result"), counted(audit.files, "file"));
    let mut lines = vec![phrases::heading(game)?.trim_end().to_owned(), String::new()];
    if audit.faults.is_empty() {
        lines.push(format!("The tables agree with the rules: {sound}."));
        lines.extend(
            (!audit.is_finished).then(|| "Not all are finished. The command that began them goes on from here.".into()),
        );
    } else {
        lines.extend(audit.faults.iter().map(ToString::to_string));
        lines.push(format!("\nThe tables are not sound. Apart from those, {sound} agree with the rules."));
        lines.push("Delete what is damaged, and the command that made the tables solves those parts anew.".into());
    }
    Ok(lines.join("\n") + "\n")
}

pub(crate) fn json(game: &Game, audit: &Audit) -> Result<Json> {
    let mut report = json::game(game, game.start())?;
    let faults: Json = audit.faults.iter().map(ToString::to_string).collect();
    report.extend([
        ("sound".into(), audit.faults.is_empty().into()),
        ("finished".into(), audit.is_finished.into()),
        ("files".into(), audit.files.into()),
        ("results".into(), audit.results.into()),
        ("faults".into(), faults),
    ]);
    Ok(report.into())
}
