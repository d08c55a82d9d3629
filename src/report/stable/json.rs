//! Stable sets as JSON. A set is a list of names, as `--verify` reads it.

use serde_json::{Value, json};

use crate::graph::Vertex;
use crate::graph::stable::{Breach, Count};
use crate::report::json::number;
use crate::study::stable::{Findings, Subject};

fn names(subject: &Subject, vertices: &[Vertex]) -> Value {
    vertices.iter().map(|&v| subject.graph.name(v)).collect()
}

/// A set with its size and, where the graph has movers, how it mixes them.
fn described(subject: &Subject, set: &[Vertex]) -> Value {
    let movers = subject.movers(set).map(Value::from_iter);
    json!({ "size": set.len(), "movers": movers, "members": names(subject, set) })
}

fn outline(subject: &Subject) -> Value {
    json!({
        "game": subject.game.name(),
        "title": subject.game.title(),
        "graph": subject.of.as_deref().unwrap_or("drawn_part"),
        "colour_blind": subject.colour_blind,
        "order": subject.graph.order(),
        "size": subject.graph.size(),
    })
}

pub(crate) fn findings_json(subject: &Subject, findings: &Findings) -> Value {
    let set = |set: &Vec<Vertex>| described(subject, set);
    let knots: Vec<_> = findings.knots.iter().map(Vec::len).collect();
    let mut json = outline(subject);
    json["knots"] = json!(knots);
    json["on_no_cycle"] = json!(subject.graph.order() - knots.iter().sum::<usize>());
    json["odd_cycle"] = json!(findings.odd_cycle.as_ref().map(|cycle| names(subject, cycle)));
    json["has_stable_set"] = json!(findings.example.is_some());
    json["by_turn"] = findings.by_turn.iter().map(|(_, members)| set(members)).collect();
    json["example"] = json!(findings.example.as_ref().map(set));
    json["has_others"] = json!(findings.another.as_ref().ok().map(Option::is_some));
    json["another"] = json!(findings.another.as_ref().ok().and_then(Option::as_ref).map(set));
    match &findings.count {
        Some(Count::Exactly(count)) => json["count"] = number(count),
        Some(stopped @ Count::AtLeast(bound, _)) => {
            json["count"] = Value::Null;
            json["at_least"] = number(bound);
            json["stopped"] = json!(stopped.to_string());
        }
        None => {}
    }
    for (extreme, members) in &findings.extremes {
        json[extreme.to_string()] = json!(members.as_ref().map(set));
    }
    if let Some(listed) = &findings.listed {
        json["sets"] = listed.iter().map(set).collect();
    }
    json
}

pub(crate) fn verdict_json(subject: &Subject, set: &[Vertex]) -> Value {
    let breach = subject.sets.breach(set);
    let mut json = outline(subject);
    json["set"] = described(subject, set);
    json["stable"] = json!(breach.is_none());
    json["breach"] = match breach {
        Some(Breach::Arc(from, to)) => json!({ "arc": names(subject, &[from, to]) }),
        Some(Breach::Stranded(v)) => json!({ "vertex": subject.graph.name(v) }),
        None => Value::Null,
    };
    json
}
