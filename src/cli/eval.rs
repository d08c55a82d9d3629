//! `torere eval` and `torere calc`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json, json};

use super::Exit;
use super::options::{At, Choices, Team};
use crate::error::{ErrorKind, Result};
use crate::game::{Context, Game};
use crate::ground::Position;
use crate::report::{self, output};
use crate::rules::Value;
use crate::rules::expr::Expr;
use crate::study::each::read_positions;

const NOTES: &str = "\
All the expressions are read before any is evaluated, and they share what has been solved.

The file of --each is read whole first. Empty rows, comments that start with `# ` and a heading `position` are \
passed over. Of a row of a table the first cell is taken, which needs quotes or a tab after it if the notation has \
commas. --after is played from each position. Each gives one line, with tabs between the answers.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file, or a name from `torere list`
    game: String,
    #[command(flatten)]
    questions: CalcArgs,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
    /// Answer at each position in this file, one on each line, or in standard input for `-`
    #[arg(long, value_name = "FILE", conflicts_with = "at")]
    each: Option<PathBuf>,
    #[command(flatten)]
    team: Team,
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
    args.team.run(&game, || eval(&game, args))
}

fn eval(game: &Game, args: &Args) -> Result<Exit> {
    if let Some(path) = &args.each {
        return each(game, path, args);
    }
    let at = game.locate(args.at.place())?;
    let about = if args.questions.json { report::json::game(game, &at)? } else { Map::new() };
    answer(game, &at, &args.questions, about)
}

pub(super) fn calc(args: &CalcArgs, context: &Context) -> Result<Exit> {
    let game = Game::blank(context)?;
    answer(&game, game.start(), args, Map::new())
}

fn answer(game: &Game, at: &Position, args: &CalcArgs, about: Map<String, Json>) -> Result<Exit> {
    let resolved = resolve(game, args)?;
    let mut results = Vec::new();
    let answered = args.expressions.iter().zip(&resolved).try_for_each(|(text, expr)| {
        let value = game.value_of(expr, &[], at)?;
        if !args.json {
            return output::print_line(&value.to_string());
        }
        results.push(result(text, &value));
        Ok(())
    });
    finish(answered, args.json.then_some(about), "results", results)
}

fn each(game: &Game, path: &Path, Args { questions, at, .. }: &Args) -> Result<Exit> {
    let resolved = resolve(game, questions)?;
    let about = questions.json.then(|| report::json::game(game, game.start())).transpose()?;
    let positions = read_positions(game, path, at.place().after)?;
    let phase = game.budget().phase("answering at each position", Some(positions.len() as u64));
    let mut rows = Vec::new();
    let answered = positions.iter().try_for_each(|at| {
        let values = resolved.iter().map(|expr| game.value_of(expr, &[], at)).collect::<Result<Vec<_>>>();
        let values = values.map_err(|error| error.advise(format!("this was asked at `{}`", game.notation(at))))?;
        phase.advance(1);
        if !questions.json {
            return output::print_line(&values.iter().map(Value::to_string).collect::<Vec<_>>().join("\t"));
        }
        let results: Json =
            questions.expressions.iter().zip(&values).map(|(text, value)| result(text, value)).collect();
        rows.push(json!({ "position": game.notation(at), "results": results }));
        Ok(())
    });
    finish(answered, about, "each", rows)
}

/// A slip in the last expression should not wait for the first to be solved.
fn resolve(game: &Game, args: &CalcArgs) -> Result<Vec<Expr>> {
    args.expressions.iter().map(|text| game.resolve(text)).collect()
}

fn result(text: &str, value: &Value) -> Json {
    json!({ "expression": text.trim(), "value": report::json::value(value), "text": value.to_string() })
}

/// Prints the JSON, if it is wanted. After an interruption it holds the answers so far.
fn finish(answered: Result<()>, about: Option<Map<String, Json>>, key: &str, answers: Vec<Json>) -> Result<Exit> {
    let is_cut_short = answered.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted);
    if let Some(mut about) = about.filter(|_| answered.is_ok() || is_cut_short) {
        about.insert(key.into(), answers.into());
        about.extend(is_cut_short.then(|| ("complete".to_owned(), false.into())));
        output::print_json(&about.into())?;
    }
    answered.map(|()| Exit::Done)
}
