//! `torere eval` and `torere calc`.

use serde_json::{Map, Value as Json, json};

use super::Exit;
use super::options::{At, Choices};
use crate::error::Result;
use crate::game::{Context, Game};
use crate::ground::Position;
use crate::report::{self, output};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    #[command(flatten)]
    questions: CalcArgs,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
}

#[derive(Debug, clap::Args)]
pub(super) struct CalcArgs {
    /// Expressions in the rules language; each gives one line
    #[arg(value_name = "EXPR", required = true)]
    expressions: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let game = Game::open(&args.game, &args.choices.setup(), context)?;
    let at = game.position(args.at.at.as_deref())?;
    let about = if args.questions.json { report::json::game(&game, &at)? } else { Map::new() };
    answer(&game, &at, &args.questions, about)
}

pub(super) fn calc(args: &CalcArgs, context: &Context) -> Result<Exit> {
    let game = Game::blank(context)?;
    answer(&game, game.start(), args, Map::new())
}

fn answer(game: &Game, at: &Position, args: &CalcArgs, mut about: Map<String, Json>) -> Result<Exit> {
    // A slip in the last expression should not wait for the first to be solved.
    let resolved = args.expressions.iter().map(|text| game.resolve(text)).collect::<Result<Vec<_>>>()?;
    let mut results = Vec::new();
    for (text, expr) in args.expressions.iter().zip(&resolved) {
        let value = game.value_of(expr, &[], at)?;
        if args.json {
            results.push(
                json!({ "expression": text.trim(), "value": report::json::value(&value), "text": value.to_string() }),
            );
        } else {
            output::print_line(&value.to_string())?;
        }
    }
    if args.json {
        about.insert("results".into(), results.into());
        output::print_json(&about.into())?;
    }
    Ok(Exit::Done)
}
