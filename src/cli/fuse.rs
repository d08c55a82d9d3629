//! `torere fuse`.

use std::path::PathBuf;

use super::Exit;
use crate::error::Result;
use crate::game::{Context, graphs};
use crate::report::fuse::Reduction;
use crate::report::{export, output};

const NOTES: &str = "\
Loops, parallel edges and several components are allowed. Tags are ignored, and arcs are an error. A stalk is named \
by its lowest edge, and a fused site by the one on which it stands. --json gives the steps in full, however long \
they are.";

#[derive(Debug, clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// The picture: an expression such as 'graph { ground - a - b - a }', a graph file, or a rule file with a board
    graph: String,
    /// The sites on the ground, separated by commas [default: the site called ground, or else the first]
    #[arg(long, value_name = "SITES")]
    ground: Vec<String>,
    /// Name the cuts that leave this value
    #[arg(long, value_name = "N", default_value_t = 0)]
    target: u64,
    /// Draw the steps in this file
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<Exit> {
    let picture = args.output.as_deref().map(|path| export::claim_svg(path, &context.budget)).transpose()?;
    let graph = graphs::open_graph(&args.graph, context)?;
    let ground = graphs::ground_of(&graph, &args.ground)?;
    let reduction = Reduction::new(&graph, ground, args.target, &context.budget)?;
    if args.json {
        output::print_json(&reduction.json())?;
    } else {
        output::print(&reduction.text())?;
    }
    if let Some(picture) = picture {
        picture.write(reduction.svg()?)?;
    }
    Ok(Exit::Done)
}
