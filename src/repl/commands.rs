//! The table of commands: the one source of their dispatch, completion and help.

use super::session::Session;
use crate::error::{Error, Result};
use crate::report::words::listed;

pub(super) struct Command {
    pub name: &'static str,
    /// As help shows it. Square brackets mean that it can be left out.
    pub argument: &'static str,
    pub meaning: &'static str,
    pub example: &'static str,
    /// What only the help on this one command says.
    pub detail: &'static str,
    pub run: fn(&mut Session, &str) -> Result<()>,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    meaning: &'static str,
    example: &'static str,
    run: fn(&mut Session, &str) -> Result<()>,
) -> Command {
    Command { name, argument, meaning, example, detail: "", run }
}

pub(super) const COMMANDS: [Command; 21] = [
    command("load", "[GAME]", "Load a rule file or a bundled game; alone, list those", "nim", Session::load)
        .noting("All changes to the rules are forgotten."),
    command("reload", "", "Read the file again, and keep the position if it still is one", "", Session::reload)
        .noting("Variants, settings and typed declarations stay. If the file has a mistake, so do the old rules."),
    command("variant", "[A,B]", "Play under these variants, or `none`; alone, list them", "misere", Session::variant),
    command(
        "set",
        "[NAME = EXPR]",
        "Replace a param, or take `all` positions; alone, list the params",
        "n = 4",
        Session::set,
    )
    .noting("`:set all` takes every assignment that meets the invariants, until `:set not all`."),
    command("show", "[rules]", "Show the position, or the rules in force", "rules", Session::show),
    command("at", "POSITION", "Go to a position", "XO./.X./... O", Session::at),
    command("moves", "", "List the legal moves with their results, best first", "", Session::moves).noting(
        "A result is for the player who moves, and its distance counts the move. In a game that is too large to \
         list, what is not settled in five seconds, or later in one, is marked.",
    ),
    command("play", "[MOVE]", "Play a move; alone, a best one", "slide a1 b2", Session::play_text).noting(
        "A line that is an expression too, such as `3`, needs this. Chance is rolled for you, unless the move says \
         what comes up, as in `throw rolling 4`.",
    ),
    command("undo", "[N]", "Take back the last move or jump, or the last N", "2", Session::undo),
    command("reset", "", "Go back to the start", "", Session::reset),
    command("best", "", "Name the best moves", "", Session::best).noting(
        "With a `score`, a best move brings the margin nearer. In a game that is too large to list, others are \
         sought for two seconds after the first, and a best move need not be the quickest.",
    ),
    command("line", "", "Show best play from here to the end", "", Session::line).noting("A game of chance has none."),
    command("why", "[MOVE]", "Say why a move is illegal; alone, why play has ended", "place b2", Session::why),
    command("find", "EXPR", "Go to a nearest position where this holds", "outcome == drawn", Session::find),
    command("perft", "N", "Count the sequences of N moves, by first move", "3", Session::perft),
    command(
        "versus",
        "[SIDE]",
        "Play against the solver: as `first`, `second` or a player; `off` stops",
        "second",
        Session::versus,
    )
    .noting("A jump or a change of rules stops it too."),
    command(
        "compare",
        "[VARIANT...]",
        "Set the game beside its variants, or beside what you have changed",
        "misere",
        Session::compare,
    ),
    command(
        "stable",
        "[GRAPH]",
        "Study the stable sets of the drawn part, or of a graph",
        "position_graph",
        Session::stable,
    ),
    command("scramble", "[SEED]", "Go to a random solvable position of a puzzle", "7", Session::scramble).noting(
        "In a permutation puzzle of distinct counters each is as likely as any other; elsewhere it ends a random \
         walk.",
    ),
    command("help", "[NAME]", "Explain a command, keyword, built-in or declared name", "runs", Session::help),
    command("quit", "", "Leave; so does Ctrl-D", "", Session::quit),
];

/// The command with this name, or the only one that starts with it.
pub(super) fn named(name: &str) -> Result<&'static Command> {
    let name = match name {
        "exit" => "quit",
        "?" | "" => "help",
        name => name,
    };
    let starting: Vec<_> = COMMANDS.iter().filter(|command| command.name.starts_with(name)).collect();
    let spelt = |command: &Command| format!(":{}", command.name);
    match starting[..] {
        [only] => Ok(only),
        [] => Err(Error::input(format!("there is no command `:{name}`"))
            .suggest(&format!(":{name}"), COMMANDS.iter().map(spelt))
            .advise("`:help` lists the commands")),
        _ => {
            let names: Vec<_> = starting.into_iter().map(spelt).collect();
            Err(Error::input(format!("`:{name}` is the start of several commands: {}", listed(&names))))
        }
    }
}

impl Command {
    const fn noting(self, detail: &'static str) -> Self {
        Self { detail, ..self }
    }

    pub fn form(&self) -> String {
        format!(":{} {}", self.name, self.argument).trim_end().into()
    }
}

/// The error for an argument that a command cannot use.
pub(super) fn misused(name: &str, argument: &str) -> Error {
    let command = named(name).expect("only a command can be misused");
    let error = Error::input(match (command.argument, argument) {
        ("", _) => return Error::input(format!("`:{name}` takes nothing after it")),
        (_, "") => format!("`:{name}` needs something after it"),
        _ => format!("`:{name}` cannot use `{argument}`"),
    });
    error.advise(format!("the form is `{}`, as in `:{name} {}`", command.form(), command.example))
}

/// Refuses an argument to a command that takes none.
pub(super) fn no_argument(name: &str, argument: &str) -> Result<()> {
    if argument.is_empty() { Ok(()) } else { Err(misused(name, argument)) }
}

/// People quote paths and positions as they would in a shell.
pub(super) fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

impl Session {
    fn quit(&mut self, argument: &str) -> Result<()> {
        no_argument("quit", argument)?;
        self.has_quit = true;
        Ok(())
    }
}
