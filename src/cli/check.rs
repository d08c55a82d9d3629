//! `torere check`.

use super::Exit;
use crate::error::Result;
use crate::game::Context;
use crate::report::check::{Score, file_json};
use crate::report::{output, words};
use crate::study::check::{self, Claim, Finding, Ruling};

const NOTES: &str = "\
A folder stands for its .game files at any depth. The claims of the base game and of each variant are verified, and \
a false one shows both its sides, or its first counterexample.

A file with no error is searched for likely mistakes, which are warnings:

- a move that is legal in no variant, or an end rule that fires in none;
- an end rule that is always hidden by one that a variant adds;
- an unused definition, a variant that changes nothing, or a param of it that nothing reads;
- a `for` that reads a slot which it has set, and so sees the old value;
- an option's `outcome` in a game with `again`, where `result` is meant;
- a declaration that hides a query which an `expect` uses;
- a site that the board lacks.

The first two need every position: a claim has to explore the game, or it has to have under about 200,000. That \
search also finds faults of the rules.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// Rule files, folders of them, or names from `torere list` [default: every bundled game]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Verify only the claims of these variants
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    variant: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let names = check::rule_files(&args.paths)?;
    let mut exit = Exit::Done;
    let mut total = Score::default();
    let mut files = Vec::new();
    for name in &names {
        let mut score = Score::default();
        let mut findings = Vec::new();
        check::check(name, &args.variant, context, &mut |finding| {
            exit = exit.max(show(&finding));
            score.add(&finding);
            total.add(&finding);
            findings.push(finding);
        })?;
        if args.json {
            files.push(file_json(name, &score, &findings));
        } else {
            printed(output::print_line(&score.line(name)))?;
        }
    }
    if args.json {
        let mut json = total.json();
        json.insert("files".into(), files.into());
        printed(output::print_json(&json.into()))?;
    } else if names.len() > 1 {
        printed(output::print_line(&format!("\n{}", total.line(&words::counted(names.len(), "file")))))?;
    }
    Ok(exit)
}

/// Shows the diagnostic of a finding that has one, and gives the exit that it calls for.
fn show(finding: &Finding) -> Exit {
    let (diagnostic, exit) = match finding {
        Finding::Claim(Claim { ruling: Ruling::Fails(failure), .. }) => (&failure.diagnostic, Exit::ClaimFailed),
        Finding::Claim(_) => return Exit::Done,
        Finding::Error(error) => (error, Exit::of(error)),
        Finding::Warning(warning) => (warning, Exit::Done),
    };
    output::complain(diagnostic);
    exit
}

/// The exit code has to speak for every file, so checking goes on when nobody reads the report any more.
pub(super) fn printed(result: Result<()>) -> Result<()> {
    if output::reader_has_left() { Ok(()) } else { result }
}
