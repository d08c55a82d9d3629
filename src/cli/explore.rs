//! `torere explore`.

use std::path::PathBuf;

use super::Exit;
use super::options::{At, Choices};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Context, Game, Setup};
use crate::report::destination::Destination;
use crate::report::explore::{Edition, page};
use crate::report::export;

const NOTES: &str = "\
With --variant or --rule the page opens on the changed rules, and offers the base game too. Each set of rules is \
also solved from the positions of the others, so that a switch keeps the position. Where that cannot be done, the \
page says so and goes to the start.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A rule file or a bundled game
    game: String,
    /// Variants that the page can switch to; `a,b` is two combined
    #[arg(value_name = "VARIANT")]
    variants: Vec<String>,
    /// The page to write
    #[arg(long, short, value_name = "FILE.html")]
    output: PathBuf,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    at: At,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    if !["html", "htm"].contains(&&*export::extension(&args.output)) {
        return Err(Error::input(format!("`explore` writes a web page, which {} is not", args.output.display()))
            .advise("end the name in .html; `torere export` writes pictures, graphs and tables"));
    }
    let file = Destination::claim(&args.output, &context.budget)?;
    let chosen = args.choices.setup();
    let solve = |setup: &Setup| {
        let game = Game::open(&args.game, setup, context)?;
        let from = args.at.place().is_given().then(|| game.locate(args.at.place())).transpose()?;
        let settings = setup.parameters.iter().filter_map(|setting| setting.split_once('='));
        let settings: Vec<_> = settings.map(|(name, value)| (name.trim().to_owned(), value.to_owned())).collect();
        Edition::solve(name(setup), game.program().merged_text(&settings), &game, from)
    };
    let mut setups = vec![chosen.clone()];
    for named in &args.variants {
        let variants = chosen.variants.iter().cloned().chain(named.split(',').map(|name| name.trim().to_owned()));
        setups.push(Setup { variants: variants.collect(), ..chosen.clone() });
    }
    let asked_for = setups.len();
    // Rules that were changed are best understood beside what they were changed from.
    let alone = chosen.variants.iter().map(|variant| vec![variant.clone()]).chain([Vec::new()]);
    setups.extend(alone.map(|variants| Setup { variants, rules: Vec::new(), ..chosen.clone() }));

    let mut editions = Vec::new();
    for (index, setup) in setups.iter().enumerate().filter(|&(i, s)| setups[..i].iter().all(|t| name(t) != name(s))) {
        match solve(setup) {
            Ok(edition) => editions.push(edition),
            Err(error) if index < asked_for || error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => context.announce(&format!("the page leaves out `{}`: {error}", name(setup))),
        }
    }
    file.write(page(&editions)?)?;
    Ok(Exit::Done)
}

fn name(setup: &Setup) -> String {
    let added = (!setup.rules.is_empty()).then(|| "added rules".to_owned());
    let parts: Vec<_> = setup.variants.iter().cloned().chain(added).collect();
    if parts.is_empty() { "base game".into() } else { parts.join(", ") }
}
