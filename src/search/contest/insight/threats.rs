//! Moves that complete a line, and so win at once.

use super::{lines, tests};
use crate::ground::{GroundMove, Play, Substitution, Term, Terms};
use crate::search::contest::stages::Stages;

/// An end rule with more lines than this is not looked into.
const MOST_LINES: usize = 4096;

struct Rule {
    when: Term,
    lines: Vec<Term>,
    score: i64,
}

pub(in crate::search::contest) struct Threats {
    play: Play,
    /// For each mover, the first few end rules, as far as they are made of lines and have fixed scores.
    rules: Vec<Vec<Rule>>,
}

/// What one move does to the lines.
#[derive(Clone, Copy)]
pub(in crate::search::contest) struct Threat {
    /// Where this holds and the move is legal, it ends play in its mover's favour.
    pub wins: Term,
    /// The same, and the slots that the move changes are ready for it. It may be illegal for some other reason.
    pub looms: Term,
    /// How many lines it can add to.
    pub lines: usize,
}

impl Threats {
    pub fn new(play: Play, stages: &[Stages], terms: &mut Terms) -> Self {
        let mut rules = |stages: &Stages| {
            let rules = stages.early.iter().map_while(|end| {
                let lines = lines(terms, end.when).filter(|lines| lines.len() <= MOST_LINES)?;
                Some(Rule { when: end.when, lines, score: terms.as_constant(end.score)? })
            });
            rules.collect()
        };
        Self { play, rules: stages.iter().map(&mut rules).collect() }
    }

    /// No win at once scores less.
    pub fn least_score(&self) -> Option<i64> {
        self.rules.iter().flatten().map(|rule| rule.score.abs()).filter(|&score| score > 0).min()
    }

    pub fn of(&self, mover: usize, ground: &GroundMove, terms: &mut Terms) -> Threat {
        let none = Threat { wins: Term::FALSE, looms: Term::FALSE, lines: 0 };
        let Some(again) = terms.as_constant(ground.again).map(|again| again == 1) else { return none };
        let next = if self.play == Play::Partizan && !again { 1 - mover } else { mover };
        let is_written = |slot| ground.effects.binary_search_by_key(&slot, |effect| effect.0).is_ok();
        let mut after = Substitution::new(ground.effects.iter().copied());
        let mut undecided = Term::TRUE;
        let mut threat = none;
        for rule in self.rules.get(next).into_iter().flatten() {
            if rule.score == 0 || (rule.score > 0) != again {
                let holds = after.apply(terms, rule.when);
                let fails = terms.not(holds);
                undecided = terms.and(undecided, fails);
                continue;
            }
            // A line that the move leaves alone is left out, which can only miss a win.
            let touched: Vec<Term> =
                rule.lines.iter().copied().filter(|line| tests(terms, line).any(|test| is_written(test.0))).collect();
            let mut completed: Vec<Term> = touched.into_iter().map(|line| after.apply(terms, line)).collect();
            completed.retain(|&line| line != Term::FALSE);
            threat.lines += completed.len();
            let completed = terms.any(completed);
            let wins = terms.and(undecided, completed);
            threat.wins = terms.or(threat.wins, wins);
        }
        let ready: Vec<_> = tests(terms, &ground.guard).filter(|test| is_written(test.0)).collect();
        let ready: Vec<Term> = ready.into_iter().map(|(slot, codes)| terms.among(slot, codes)).collect();
        threat.looms = terms.all(ready.into_iter().chain([threat.wins]));
        threat
    }
}
