//! How two games differ, in sentences.

use crate::game::Outcome;
use crate::report::phrases;
use crate::report::words::{counted, grouped, listed};
use crate::rules::Move;
use crate::study::compare::{Differences, MovesPart, Search, Shared, Side, VerdictsPart};

/// A longer list of moves is cut short.
const MOST_LISTED: usize = 6;

pub(super) struct Finding {
    sentence: String,
    details: Vec<String>,
}

impl Finding {
    fn plain(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), details: Vec::new() }
    }

    pub fn map(self, written: fn(&str) -> String) -> Self {
        Self { sentence: written(&self.sentence), details: self.details.iter().map(|detail| written(detail)).collect() }
    }

    pub fn lines(self, bullet: &str, inner_bullet: &str) -> Vec<String> {
        let details = self.details.iter().map(|detail| format!("{inner_bullet}{detail}"));
        [format!("{bullet}{}", self.sentence)].into_iter().chain(details).collect()
    }
}

pub(super) fn findings(base: &Side, rival: &Side, differences: &Differences) -> Vec<Finding> {
    let sides = [base, rival];
    let mut findings = vec![match &differences.shared {
        Some(shared) => shared_positions(sides, shared),
        None if sides.iter().any(|side| side.summary.tally.is_none()) => {
            Finding::plain("They are not both listed, so they are not compared position by position.")
        }
        None => Finding::plain("Their boards, state or players differ, so they share no position."),
    }];
    findings
        .push(parting(base, "legal moves", &differences.moves, |MovesPart(moves), _| unmatched_moves(sides, moves)));
    findings.push(parting(base, "verdicts", &differences.verdicts, |VerdictsPart(worths), line| {
        let verdict = |(side, worth): (&Side, _)| {
            // The same line leaves the same player to move in both games.
            let at = line.last().map_or(&side.at, |last| &last.position);
            format!("in {}: {}", side.label, phrases::brief_verdict(&side.game, at, worth))
        };
        sides.into_iter().zip(worths).map(verdict).collect()
    }));
    findings.extend(winning_moves(sides));
    findings
}

fn shared_positions([base, rival]: [&Side; 2], shared: &Shared) -> Finding {
    let changed = match shared.changed() {
        0 if shared.positions == 0 => return Finding::plain("They share no position."),
        0 => "none changes".into(),
        1 => "1 changes".into(),
        changed => format!("{} change", grouped(changed)),
    };
    let details = shared.changes.iter().map(|(&(before, after), change)| {
        let before = phrases::outcome(&base.game, before);
        let after = phrases::outcome(&rival.game, after);
        let examples: Vec<_> =
            change.examples.iter().take(2).map(|example| format!("\"{}\"", base.game.notation(example))).collect();
        let such_as = if change.count > examples.len() as u64 { ", such as" } else { ":" };
        format!("{} from {before} to {after}{such_as} {}", grouped(change.count), listed(&examples))
    });
    Finding {
        sentence: format!("Of {}, {changed} outcome.", counted(shared.positions, "shared position")),
        details: details.collect(),
    }
}

fn parting<T>(base: &Side, what: &str, search: &Search<T>, details: impl Fn(&T, &[Move]) -> Vec<String>) -> Finding {
    match search {
        Search::Never => Finding::plain(format!("The {what} agree along every line that is legal in both.")),
        Search::NotWithin(depth) => Finding::plain(format!(
            "The {what} do not differ within {}, which is as far as was searched.",
            counted(depth, "move")
        )),
        Search::Found { line, difference } => {
            let moves: Vec<_> = line.iter().map(Move::to_string).collect();
            let sentence = match line.last() {
                None if base.at == *base.game.start() => format!("The {what} differ at the start."),
                None => format!("The {what} differ at this position."),
                Some(last) => {
                    format!(
                        "The {what} first differ after {}, at \"{}\".",
                        moves.join(", "),
                        base.game.notation(&last.position)
                    )
                }
            };
            Finding { sentence, details: details(difference, line) }
        }
    }
}

fn unmatched_moves(sides: [&Side; 2], moves: &[Vec<Move>; 2]) -> Vec<String> {
    let [ours, theirs] = moves.each_ref().map(|moves| moves.iter().map(Move::to_string).collect::<Vec<_>>());
    let (altered, only_ours): (Vec<_>, Vec<_>) = ours.into_iter().partition(|played| theirs.contains(played));
    let only_theirs = theirs.into_iter().filter(|played| !altered.contains(played)).collect();
    let only = |side: &Side| format!("only in {}", side.label);
    let groups = [(only(sides[0]), only_ours), (only(sides[1]), only_theirs), ("with another effect".into(), altered)];
    groups
        .into_iter()
        .filter(|(_, moves)| !moves.is_empty())
        .map(|(which, moves)| format!("{which}: {}", some_of(moves)))
        .collect()
}

/// `None` if the same moves win in both, or not all are known.
fn winning_moves(sides: [&Side; 2]) -> Option<Finding> {
    if sides.iter().any(|side| !side.summary.unrated.is_empty()) {
        return None;
    }
    let winners = sides.map(|side| {
        let options = side.summary.options.iter().filter(|option| option.worth.outcome == Outcome::Won);
        options.map(|option| option.played.to_string()).collect::<Vec<_>>()
    });
    if winners[0].len() == winners[1].len() && winners[0].iter().all(|played| winners[1].contains(played)) {
        return None;
    }
    let detail = |(side, moves): (&Side, Vec<String>)| {
        let first = if side.at == *side.game.start() { "first " } else { "" };
        let winning = if side.game.is_puzzle() { "solving" } else { "winning" };
        match moves.len() {
            0 => format!("In {}, there is no {winning} {first}move.", side.label),
            1 => format!("In {}, {} is the only {winning} {first}move.", side.label, moves[0]),
            n if n == side.summary.options.len() => format!("In {}, every {first}move is a {winning} one.", side.label),
            _ => format!("In {}, the {winning} {first}moves are {}.", side.label, some_of(moves)),
        }
    };
    Some(Finding::plain(sides.into_iter().zip(winners).map(detail).collect::<Vec<_>>().join(" ")))
}

fn some_of(mut moves: Vec<String>) -> String {
    if moves.len() > MOST_LISTED {
        let more = moves.split_off(MOST_LISTED - 1).len();
        moves.push(format!("{} more", grouped(more)));
    }
    listed(&moves)
}
