//! The report of `list`.

use serde_json::{Map, Value as Json, json};

use super::table::Table;
use crate::study::catalogue::Entry;

pub(crate) fn text(entries: &[Entry]) -> String {
    let mut table = Table::new(["name", "title", "kind", "variants"]);
    for entry in entries {
        let title = if entry.is_large { format!("{} (large)", entry.title) } else { entry.title.clone() };
        table.push([entry.name.clone(), title, super::json::kind(entry.play).into(), entry.variants.join(", ")]);
    }
    table.aligned(0)
        + "
A large game takes more than a few seconds to solve. `torere show NAME` prints the rules and params.
"
}

pub(crate) fn json(entries: &[Entry]) -> Json {
    let entry = |entry: &Entry| {
        let params: Map<_, _> =
            entry.params.iter().map(|(name, default)| (name.clone(), default.as_str().into())).collect();
        json!({
            "name": entry.name,
            "title": entry.title,
            "kind": super::json::kind(entry.play),
            "params": params,
            "variants": entry.variants,
            "large": entry.is_large,
        })
    };
    json!({ "games": entries.iter().map(entry).collect::<Json>() })
}
