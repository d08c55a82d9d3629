//! A fold over each position gives the same value, or the same error, in batches as one position at a time.

use super::written;
use crate::rules::Value;
use crate::rules::random::{Question, Recipe, rule_file_and_questions};

#[test]
fn random_questions() {
    let mut values = 0;
    let mut errors = 0;
    for seed in 0..300 {
        let (text, questions) =
            rule_file_and_questions(seed, Recipe { faults: seed % 4 != 0, ..Recipe::default() }, 12);
        let (Some(batched), Some(plain)) = (written(&text), written(&text)) else { continue };
        if !plain.space().is_ok_and(|space| space.positions() <= 400) {
            continue;
        }
        let start = Value::from(plain.notation(plain.start())).to_string();
        for Question { fold, item, filter } in questions {
            // A second loop keeps the fold from being ground.
            let [found, expected] = [(&batched, ""), (&plain, "for _ in [0]")].map(|(game, more)| {
                let question = format!("{fold}({item} for each position {more} if {filter})").replace("START", &start);
                game.value_of(&game.resolve(&question).unwrap(), &[], game.start()).map_err(|error| error.to_string())
            });
            assert_eq!(found, expected, "{fold}({item} for each position if {filter}) in\n{text}");
            values += usize::from(found.is_ok());
            errors += usize::from(found.is_err());
        }
    }
    assert!(values > 500 && errors > 50, "the questions are too tame: {values} values and {errors} errors");
}
