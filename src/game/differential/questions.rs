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

#[test]
fn random_questions_about_options() {
    let (mut values, mut errors) = (0, 0);
    for seed in 0..120 {
        let (text, questions) = rule_file_and_questions(seed, Recipe { faults: seed % 2 == 0, ..Recipe::default() }, 8);
        let Some(game) = written(&text).filter(|game| game.space().is_ok_and(|space| space.positions() <= 150)) else {
            continue;
        };
        let start = Value::from(game.notation(game.start())).to_string();
        for (place, Question { fold, item, filter }) in questions.iter().enumerate() {
            let inner = format!("{fold}({item} for each option if {filter})");
            let item = match place % 4 {
                0 => format!(
                    "options > 1 and {inner} == {}",
                    if matches!(&fold[..], "any" | "all") { "true" } else { "1" }
                ),
                1 => format!("any({inner} == {inner} and options != 2 for each option)"),
                2 => format!(
                    "let d = distance then let own = cell[sites[0]] then any(distance == d or cell[sites[1]] == own for each option if {filter})"
                ),
                _ => "let n = options then sum(n - options for each option) > 1".to_owned(),
            };
            let [found, expected] = ["", "for _ in [0]"].map(|more| {
                let question = format!("count(({item}) for each position {more})").replace("START", &start);
                game.value_of(&game.resolve(&question).unwrap(), &[], game.start()).map_err(|error| error.to_string())
            });
            assert_eq!(found, expected, "{item} in\n{text}");
            values += usize::from(found.is_ok());
            errors += usize::from(found.is_err());
        }
    }
    assert!(values > 200 && errors > 10, "the questions are too tame: {values} values and {errors} errors");
}
