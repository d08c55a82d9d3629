//! The steps in words. A long step shows its first lines; the cuts are always given in full.

use super::Reduction;
use crate::graph::{EdgeId, Vertex};
use crate::report::style::{BAD, GOOD, STRONG, paint};
use crate::report::words::{counted, counted_as, grouped, listed, wrapped};

/// The most lines in a step, and the most items in a line.
const SHOWN: usize = 20;
const SHOWN_LEFT_OUT: usize = 200;

/// The first `most` items in words, and then how many more there are.
fn some<T>(mut items: impl Iterator<Item = T>, most: usize, words: impl FnMut(T) -> String) -> Vec<String> {
    let mut shown: Vec<_> = items.by_ref().take(most).map(words).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", grouped(more))),
    }
    shown
}

fn step(heading: &str, lines: &[String], otherwise: &str) -> String {
    let body = match lines {
        [] => otherwise.to_owned(),
        [shown @ .., more] if shown.len() == SHOWN => {
            format!("{}\n   ... and {more}; --json lists them all.", shown.join("\n   "))
        }
        _ => lines.join("\n   "),
    };
    format!("{}\n   {body}\n", paint(STRONG, heading))
}

impl Reduction<'_> {
    pub fn text(&self) -> String {
        let sites = counted(self.graph.order(), "site");
        let edges = counted(self.graph.size(), "edge");
        let mut text = paint(STRONG, format!("Green Hackenbush on {sites} and {edges}")) + "\n";
        let mut tags = (0..self.graph.size() as EdgeId).filter_map(|edge| self.graph.edge_tag(edge));
        if tags.any(|tag| !tag.eq_ignore_ascii_case("green")) {
            text += "Tags play no part: every edge counts as green.\n";
        }
        if !self.left_out.is_empty() {
            let one = "edge does not reach the ground and is";
            let many = "edges do not reach the ground and are";
            text += &(counted_as(self.left_out.len(), one, many) + " left out:\n");
            text += &wrapped(&some(self.left_out.iter(), SHOWN_LEFT_OUT, |&edge| self.graph.edge_name(edge)), 3);
        }
        [text, self.steps(), self.verdict()].join("\n")
    }

    fn sites(&self, sites: &[Vertex]) -> String {
        listed(&some(sites.iter(), SHOWN, |&site| self.graph.name(site).into_owned()))
    }

    fn steps(&self) -> String {
        let merged = match self.ground.len() {
            0 => "There are no sites.".to_owned(),
            1 => format!("The ground is the one site {}.", self.joint_name(0)),
            _ => format!("{} become the one site {}.", self.sites(&self.ground), self.joint_name(0)),
        };
        let cycles = some(self.cycles(), SHOWN, |joint| {
            let sites = self.sites(&self.joints[joint].sites);
            let loops = counted(self.joints[joint].loops, "edge");
            format!("{sites} fuse into {}, and their {loops} become loops.", self.joint_name(joint))
        });
        let twigs = some(self.looped(), SHOWN, |joint| {
            let loops = self.joints[joint].loops;
            let becoming = counted_as(loops, "loop becomes", "loops become");
            format!("At {}, {becoming} {}.", self.joint_name(joint), counted(loops, "twig"))
        });
        let tufts = some(self.tufts(), SHOWN, |joint| {
            let left = match self.joints[joint].value {
                0 => "nothing".to_owned(),
                length => format!("a stalk of {length}"),
            };
            format!("At {}, {} leave {left}{}.", self.joint_name(joint), self.branches_at(joint), self.nim_sum(joint))
        });
        let components = match self.branches_at(0) {
            nothing if nothing.is_empty() => "Nothing stands on the ground.".to_owned(),
            branches => format!("The ground holds {branches}{}.", self.nim_sum(0)),
        };
        [
            step("1. Merge the ground", &[], &merged),
            step("2. Fuse each cycle (Fusion Principle)", &cycles, "There is none to fuse."),
            step("3. Turn loops into twigs (Loop Principle)", &twigs, "There are no loops."),
            step(
                "4. Reduce each tuft, from the top down (Tuft Principle)",
                &tufts,
                "No branches meet above the ground.",
            ),
            step("5. Nim-add the components", &[], &components),
        ]
        .concat()
    }

    /// `4 twigs and a stalk of 2 (top-tip)`.
    fn branches_at(&self, joint: usize) -> String {
        let twigs = self.joints[joint].loops;
        let mut branches = Vec::from_iter((twigs > 0).then(|| counted(twigs, "twig")));
        let stalk = |(edge, length): (EdgeId, u32)| format!("a stalk of {length} ({})", self.graph.edge_name(edge));
        branches.extend(some(self.stalks(joint), SHOWN, stalk));
        listed(&branches)
    }

    /// `: 1 xor 1 xor 2 = 2`, or nothing if there is only one term.
    fn nim_sum(&self, joint: usize) -> String {
        let twigs = std::iter::repeat_n(1, self.joints[joint].loops as usize);
        let terms = some(twigs.chain(self.stalks(joint).map(|(_, length)| length)), SHOWN, |length| length.to_string());
        match terms.as_slice() {
            [_] => String::new(),
            _ => format!(": {} = {}", terms.join(" xor "), self.joints[joint].value),
        }
    }

    fn verdict(&self) -> String {
        let result = if self.value() == 0 { paint(BAD, "loses") } else { paint(GOOD, "wins") };
        let value = format!("The value is {}: the player to move {result}.\n", paint(STRONG, self.value()));
        let names: Vec<_> = self.cuts.iter().map(|&edge| self.graph.edge_name(edge)).collect();
        value
            + &match (names.len(), self.target) {
                (0, 0) => "There is no winning cut.\n".to_owned(),
                (0, target) => format!("No cut leaves the value {target}.\n"),
                (cuts, 0) => format!("{}:\n{}", counted(cuts, "winning cut"), wrapped(&names, 3)),
                (cuts, target) => {
                    format!(
                        "{} the value {target}:\n{}",
                        counted_as(cuts, "cut leaves", "cuts leave"),
                        wrapped(&names, 3)
                    )
                }
            }
    }
}
