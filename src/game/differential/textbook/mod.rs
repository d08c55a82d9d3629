//! Confirms the claims of the bundled games that name the textbook solver as their source.
//!
//! The evaluator gives the moves of one position at a time, and every answer follows from its definition. Nothing is
//! ground, compiled, hashed, reduced by symmetry or split into sums.

mod direct;
mod graphs;
mod solver;

use rayon::prelude::*;

use self::solver::{StartValue, Textbook};
use super::bundled;
use crate::game::{Game, on_deep_stack};
use crate::rules::front::{self, Rulebook};
use crate::rules::program::Expect;
use crate::rules::{self, Oracle, Value};

/// The comment that names the source of a claim: the last before it, in its own variant or outside any.
fn source(claim: &Expect) -> &str {
    let before = claim.span.source.text[..claim.span.range().start].lines().rev();
    let mut own = before.take_while(|line| !line.starts_with("variant ") && !line.starts_with('}'));
    own.find(|line| line.trim_start().starts_with("# Source:")).unwrap_or_default()
}

/// Every bundled game, and each of its variants.
fn forms() -> Vec<Game> {
    let forms = front::bundled().flat_map(|(name, _)| {
        let rulebook = Rulebook::open(name).unwrap();
        let variants = rulebook.own_variants().into_iter().map(|variant| bundled(name, &[&variant.text], &[], &[]));
        variants.chain([bundled(name, &[], &[], &[])]).collect::<Vec<_>>()
    });
    forms.collect()
}

/// Returns how many claims cite the test.
fn confirm(test: &str, start_value: Option<StartValue>) -> usize {
    let confirm_form = |game: Game| {
        let textbook = Textbook::new(game.shared_rules(), start_value);
        let claims: Vec<_> = game.program().expects.iter().filter(|claim| source(claim).contains(test)).collect();
        for claim in &claims {
            let verdict =
                on_deep_stack(|| rules::evaluate(&textbook, &claim.claim, &[], &textbook.rules().starts()[0]));
            assert!(matches!(verdict, Ok(Value::Bool(true))), "{:?}: {verdict:?}", claim.span);
            graphs::confirm_counts(&textbook, claim.span.text());
        }
        claims.len()
    };
    forms().into_par_iter().with_max_len(1).map(confirm_form).sum()
}

#[test]
fn confirms_the_claims_that_cite_it() {
    assert!(confirm("`cargo test textbook`", None) >= 100);
}

#[test]
#[ignore = "takes a minute"]
fn confirms_the_large_claims_that_cite_it() {
    assert!(confirm("`cargo test textbook -- --ignored`", None) >= 5);
}

/// The counts of tic-tac-toe are well known.
#[test]
fn tells_true_from_false() {
    let textbook = Textbook::new(bundled("tic-tac-toe", &[], &[], &[]).shared_rules(), None);
    let answer = textbook.evaluate("[positions, count(ended for each position), perft(5), outcome, outcome == won]");
    assert_eq!(answer.to_string(), "[5478, 958, 15120, drawn, false]");
}
