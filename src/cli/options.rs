//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;

use super::{Exit, signals, watch};
use crate::budget::{self, Budget, MOST_THREADS, byte_count};
use crate::cluster::Hosts;
use crate::error::{Error, Result};
use crate::game::{Context, Game, Place, Remark, Setup, method_names};
use crate::report::output;

const AUTO: &str = "auto";

// Which form of a game is meant. Flatten it beside a `game: String` argument.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct Choices {
    /// Apply these variants, later over earlier
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub variant: Vec<String>,
    /// Replace a parameter; each EXPR sees the game as it is before any --set (repeats)
    #[arg(long, value_name = "NAME=EXPR")]
    pub set: Vec<String>,
    /// Add a declaration, as a variant on the spot (repeats)
    #[arg(long, value_name = "DECLARATION")]
    pub rule: Vec<String>,
    /// Take every position that meets the invariants, reachable or not
    #[arg(long)]
    pub all: bool,
}

impl Choices {
    pub fn setup(&self) -> Setup {
        let variants = self.variant.iter().map(|name| name.trim().to_owned()).collect();
        Setup { variants, parameters: self.set.clone(), rules: self.rule.clone(), all: self.all }
    }
}

// Where position queries stand.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct At {
    /// Stand at this position instead of the start, such as 'XO./.X./... O'
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,
    /// Stand after these moves, from the start or from --at, such as 'd1, d2, c1'
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,
}

impl At {
    pub fn place(&self) -> Place<'_> {
        Place { at: self.at.as_deref(), after: self.after.as_deref() }
    }
}

// Which of several processes this is.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Many machines")]
pub(super) struct Team {
    /// Share the work among the processes in this file, one address:port a line. It needs --tables
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<PathBuf>,
    /// The line of --hosts that is this process, from 0. Process 0 prints the answers
    #[arg(long, value_name = "K", requires = "hosts")]
    process: Option<usize>,
}

impl Team {
    /// Runs a command on a game, or this process's part of it.
    pub fn run(&self, game: &Game, command: impl FnOnce() -> Result<Exit>) -> Result<Exit> {
        let Some((path, own)) = self.hosts.as_ref().zip(self.process) else { return command() };
        if game.context().method.is_some_and(|method| method != "list") {
            return Err(Error::input("only listing is shared among processes").advise("leave out --method or --hosts"));
        }
        Ok(game.together(&Hosts::read(path, own)?, command)?.unwrap_or(Exit::Done))
    }
}

// How work is done. None of it changes an answer.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct Engine {
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// Stop with exit code 3 rather than use more memory, such as 500M or 1.5G, in powers of 1024 [default: most of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = byte_count)]
    memory: Option<u64>,
    /// Stop with exit code 3 after this long, and say what has been proved
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Keep what is solved in this folder, answer from it, and go on from where a run stopped
    #[arg(long, global = true, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Solve in this way alone
    #[arg(long, global = true, default_value = AUTO, ignore_case = true, value_parser = methods())]
    method: String,
    /// Store every position, not one of each symmetry class
    #[arg(long, global = true)]
    no_symmetry: bool,
    /// Show no progress and no notes
    #[arg(long, short, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// Say how each question will be answered, before the work
    #[arg(long, short, global = true)]
    verbose: bool,
}

impl Engine {
    /// Starts the threads, the progress line and the listener for signals.
    pub fn start(&self, has_prompt: bool) -> Result<Context> {
        budget::fit_allocator_to_ulimit();
        let budget = Budget::new(self.memory);
        signals::heed(&budget, has_prompt);
        budget::start_threads(self.threads, rayon::ThreadPoolBuilder::build_global)?;
        let mut context = Context::new(budget, !self.no_symmetry);
        context.method = method_names().find(|name| name.eq_ignore_ascii_case(&self.method));
        context.tables = self.tables.as_deref().map(Into::into);
        context.time_limit = self.time_limit;
        context.budget.limit_time(self.time_limit);
        if !self.quiet {
            watch::show_progress(&context.budget);
            let least = if self.verbose { Remark::Strategy } else { Remark::Notice };
            context = context.with_listener(least, |text| output::note(&format!("note: {text}")));
        }
        Ok(context)
    }
}

fn methods() -> PossibleValuesParser {
    PossibleValuesParser::new([AUTO].into_iter().chain(method_names()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

fn thread_count(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS);
    count.ok_or_else(|| format!("expected a whole number from 1 to {MOST_THREADS}"))
}
