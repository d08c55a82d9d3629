//! The body of `solve`'s report on a puzzle.

mod group;
mod json;

pub(crate) use self::json::json;
use super::style::{STRONG, paint};
use super::table::Table;
use super::words::{counted, grouped, wrapped};
use super::{phrases, picture, solve};
use crate::error::Result;
use crate::game::Counted;
use crate::game::Game;
use crate::game::{Outcome, SolutionCount, Verdict};
use crate::ground::Position;
use crate::rules::Move;
use crate::study::Tally;
use crate::study::puzzle::{Survey, Witness};

/// A longer table is cut short. `--json` has all of it.
const MOST_ROWS: usize = 64;
/// The length of the longest bar in the chart of distances.
const BAR: u128 = 40;

pub(crate) fn text(game: &Game, at: &Position, listed: Option<&Counted>) -> Result<String> {
    let survey = Survey::of(game, at, listed)?;
    let mut paragraphs = vec![verdict(game, at, &survey)];
    paragraphs.extend(solution(&survey));
    // With no distances to tell them apart, the moves of a permutation puzzle are all alike.
    if survey
        .options
        .iter()
        .any(|option| option.worth.distance.is_some() || option.worth.outcome != survey.worth.outcome)
    {
        let which = if at == game.start() { "First moves" } else { "Moves" };
        paragraphs.push(format!("{which}:\n{}", phrases::moves_table(game, &survey.options)));
    }
    paragraphs.extend(starts(game, &survey));
    paragraphs.extend(survey.tally.as_ref().map(|tally| counts(game, tally)));
    if let (Some(hardest), Some(longest @ 1..)) =
        (&survey.hardest, survey.tally.as_ref().and_then(|tally| tally.longest(Outcome::Won)))
    {
        let notation = game.notation(hardest);
        let moves = counted(longest, "move");
        let drawn = if hardest == at { String::new() } else { picture::text(game, hardest) };
        paragraphs.push(format!("A hardest position is `{notation}`, {moves} from a goal.\n{drawn}"));
    }
    paragraphs.extend(survey.group.iter().flat_map(|facts| group::paragraphs(game, facts, survey.tally.is_some())));
    paragraphs.extend(survey.witnesses.iter().map(|found| witness(game, found)));
    Ok(paragraphs.iter().map(|text| text.trim_end()).collect::<Vec<_>>().join("\n\n"))
}

fn listed_moves(moves: &[Move], indent: usize) -> String {
    wrapped(&moves.iter().map(Move::to_string).collect::<Vec<_>>(), indent)
}

fn verdict(game: &Game, at: &Position, survey: &Survey) -> String {
    let verdict = paint(STRONG, phrases::verdict(game, at, &survey.worth));
    match (survey.group.as_ref().and_then(|facts| facts.reason.as_ref()), &survey.solutions) {
        (Some(reason), _) => format!("{verdict}\nThe reason: {reason}."),
        _ if survey.worth.outcome != Outcome::Won || survey.worth.distance == Some(0) => verdict,
        (_, Some(SolutionCount::Finite(count))) => format!("{verdict} It has {}.", counted(count, "solution")),
        (_, Some(SolutionCount::Infinite)) => format!("{verdict} It has infinitely many solutions, as play can loop."),
        (_, None) => verdict,
    }
}

fn solution(survey: &Survey) -> Option<String> {
    let Some(solution) = &survey.solution else {
        return (survey.worth.outcome == Outcome::Won)
            .then(|| "No solution short enough to write down was found.".into());
    };
    let heading = if solution.is_shortest {
        "A shortest solution:".into()
    } else {
        format!("A solution in {}, which is not known to be the shortest:", counted(solution.moves.len(), "move"))
    };
    (!solution.moves.is_empty()).then(|| format!("{heading}\n{}", listed_moves(&solution.moves, 2)))
}

/// An indented table of the first rows, and a line on how many are left out.
fn abridged<const N: usize>(mut table: Table, rows: impl ExactSizeIterator<Item = [String; N]>) -> String {
    let more = rows.len().saturating_sub(MOST_ROWS);
    rows.take(MOST_ROWS).for_each(|row| table.push(row));
    table.aligned(2)
        + &if more == 0 { String::new() } else { format!("  and {} more, which --json gives\n", grouped(more)) }
}

fn starts(game: &Game, survey: &Survey) -> Option<String> {
    let solvable = survey.starts.iter().filter(|(_, worth)| worth.outcome == Outcome::Won).count();
    let all = grouped(survey.starts.len());
    let heading = match solvable {
        _ if survey.starts.is_empty() => return None,
        0 => return Some(format!("None of the {all} starts can be solved.")),
        _ if solvable == survey.starts.len() => format!("All {all} starts can be solved:"),
        _ => format!("{} of the {all} starts can be solved:", grouped(solvable)),
    };
    let rows =
        survey.starts.iter().map(|(start, worth)| [game.notation(start), phrases::brief_verdict(game, start, worth)]);
    Some(format!("{heading}\n{}", abridged(Table::default(), rows)))
}

/// How many positions lie at each distance from a goal, nearest first.
fn distances(tally: &Tally) -> Vec<u64> {
    let count = |distance| tally.verdicts.get(&Verdict::Won(distance)).copied().unwrap_or(0);
    tally.longest(Outcome::Won).map_or_else(Vec::new, |longest| (0..=longest).map(count).collect())
}

fn counts(game: &Game, tally: &Tally) -> String {
    let extent = solve::extent(game, tally);
    let solvable = tally.count(Outcome::Won);
    let share = match solvable {
        0 => return format!("{extent}\nNone of them can be solved."),
        _ if solvable == tally.positions => "All".into(),
        _ => grouped(solvable),
    };
    let distances = distances(tally);
    let most = u128::from(distances.iter().copied().max().unwrap_or(1));
    let bar = |count: u64| "#".repeat((BAR * u128::from(count)).div_ceil(most) as usize);
    let rows = distances.iter().enumerate().map(|(distance, &count)| [grouped(distance), grouped(count), bar(count)]);
    format!("{extent}\n{share} of them can be solved:\n{}", abridged(Table::new(["distance", "positions", ""]), rows))
}

fn witness(game: &Game, Witness { measure, value, position, way }: &Witness) -> String {
    let way = match way {
        None => "No start leads there.".into(),
        Some((_, moves)) if moves.is_empty() => "That is a start.".into(),
        Some((start, moves)) => format!("From the start `{}`, play:\n{}", game.notation(start), listed_moves(moves, 2)),
    };
    format!("{measure} = {value} at `{}`.\n{}{way}", game.notation(position), picture::text(game, position))
}
