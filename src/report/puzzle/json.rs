//! The keys that `solve --json` has for a puzzle.

use serde_json::{Map, Value as Json, json};

use super::{distances, group};
use crate::error::Result;
use crate::game::Counted;
use crate::game::SolutionCount;
use crate::game::{Game, Worth};
use crate::ground::Position;
use crate::report::json::{moves, number, object, options, tally, value, worth};
use crate::study::puzzle::{GroupFacts, Sequence, Survey, Witness};

pub(crate) fn json(game: &Game, at: &Position, counted: Option<&Counted>) -> Result<Map<String, Json>> {
    let survey = Survey::of(game, at, counted)?;
    let start = |(position, its_worth): &(Position, Worth)| {
        let mut start = object(json!({ "position": game.notation(position) }));
        start.extend(worth(game, its_worth));
        Json::Object(start)
    };
    let solutions = survey.solutions.as_ref().map(|solutions| match solutions {
        SolutionCount::Finite(count) => number(count),
        SolutionCount::Infinite => "infinite".into(),
    });
    let mut report = worth(game, &survey.worth);
    report.extend(object(json!({
        "solution": survey.solution.as_ref().map(|solution| moves(&solution.moves)),
        "shortest": survey.solution.as_ref().map(|solution| solution.is_shortest),
        "solutions": solutions,
    })));
    report.extend(tally(game, survey.tally.as_ref()));
    report.extend(object(json!({
        "distances": survey.tally.as_ref().map(distances),
        "hardest": survey.hardest.as_ref().map(|position| game.notation(position)),
        "options": options(game, &survey.options),
        "starts": survey.starts.iter().map(start).collect::<Json>(),
        "group": survey.group.as_ref().map(|facts| group(game, facts)),
        "witnesses": survey.witnesses.iter().map(|found| witness(game, found)).collect::<Json>(),
    })));
    Ok(report)
}

fn group(game: &Game, facts: &GroupFacts) -> Json {
    let sequence =
        |sequence: &Sequence| json!({ "cycles": sequence.cycles, "moves": sequence.moves.as_deref().map(moves) });
    json!({
        "order": number(&facts.order),
        "name": group::name(facts),
        "orbits": facts.orbits,
        "transitivity": facts.transitivity,
        "blank": facts.blank,
        "positions": facts.positions.as_ref().map(number),
        "reference": game.notation(&facts.reference),
        "generator_count": facts.generator_count,
        "generators": facts.generators.iter().map(sequence).collect::<Json>(),
        "three_cycle": facts.three_cycle.as_ref().map(sequence),
        "permutation": facts.permutation.as_ref().map(|(cycles, _)| cycles),
        "reason": facts.reason,
    })
}

fn witness(game: &Game, witness: &Witness) -> Json {
    json!({
        "measure": witness.measure.as_str(),
        "value": value(&witness.value),
        "position": game.notation(&witness.position),
        "start": witness.way.as_ref().map(|(start, _)| game.notation(start)),
        "moves": witness.way.as_ref().map(|(_, way)| moves(way)),
    })
}
