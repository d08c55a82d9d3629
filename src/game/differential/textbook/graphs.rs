//! Graphs of positions, and their stable sets and knots by the definitions.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::super::plain::Plain;
use super::solver::Textbook;
use crate::game::graphs::Exchange;
use crate::graph::{self, Digraph, Graph, Vertex};
use crate::ground::{Play, Position, Referee};
use crate::rules::{Rules, Value};
use crate::solve::Verdict;

/// In order.
struct Kept(Vec<Position>, Arc<Rules>);

impl Kept {
    fn vertex(&self, position: &Position) -> Option<Vertex> {
        self.0.binary_search(position).ok().map(|place| place as Vertex)
    }
}

impl graph::Play for Kept {
    fn players(&self) -> [String; 2] {
        [0, 1].map(|player| self.1.program().players[player].to_string())
    }

    fn mover(&self, vertex: Vertex) -> usize {
        self.0[vertex as usize].mover.into()
    }

    fn twin(&self, vertex: Vertex) -> Option<Vertex> {
        self.vertex(&Exchange::new(&self.1).twin(&self.1, &self.0[vertex as usize])?)
    }
}

pub fn of_positions(rules: &Arc<Rules>, plain: &Plain, verdicts: &[Verdict], keep: fn(Verdict) -> bool) -> Graph {
    let places = || (0..verdicts.len()).filter(|&place| keep(verdicts[place]));
    let kept = Arc::new(Kept(places().map(|place| plain.positions[place].clone()).collect(), Arc::clone(rules)));
    let mut arcs = Digraph::default();
    for place in places() {
        arcs.push(plain.options[place].iter().filter_map(|&(child, _)| kept.vertex(&plain.positions[child])));
    }
    let play = (rules.play() == Play::Partizan).then(|| Arc::clone(&kept) as Arc<dyn graph::Play>);
    let name = move |vertex| kept.1.notation(&kept.0[vertex as usize]);
    Graph::of_positions(&arcs, name, Some(Arc::new(|_| "")), play, rules.budget()).unwrap()
}

/// `stable_sets` and `knots` are built-ins, so the claim has been evaluated with the engine's own. This works each call
/// out again, under the claim's settings and for each binding of a comprehension that it stands in.
pub fn confirm_counts(textbook: &Textbook, claim: &str) {
    let settings = claim.rfind(" with ").map_or("", |start| &claim[start..]);
    for function in ["stable_sets", "knots"] {
        for (start, call) in claim.match_indices(&format!("{function}(")) {
            let argument = up_to_closing(&claim[start + call.len()..]);
            let rest = up_to_closing(&claim[start..]);
            let is_enclosed = start + rest.len() < claim.len();
            let clauses = rest.find(" for ").filter(|_| is_enclosed).map_or("", |start| &rest[start..]);
            let pairs = textbook.evaluate(&format!("([[{argument}, {call}{argument})]{clauses}]{settings})"));
            let Value::List(pairs) = pairs else { panic!("{claim}") };
            for pair in pairs.iter() {
                let Value::List(pair) = pair else { panic!("{claim}") };
                let Value::Graph(graph) = &pair[0] else { panic!("{claim}") };
                let arcs = graph.digraph();
                let plainly =
                    if function == "knots" { format!("{:?}", knots(&arcs)) } else { stable_sets(&arcs).to_string() };
                assert_eq!(pair[1].to_string(), plainly, "{claim}");
            }
        }
    }
}

/// The text before the first parenthesis that closes none of its own.
fn up_to_closing(text: &str) -> &str {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    };
    text.find(closes).map_or(text, |end| &text[..end])
}

/// By one arc or more, breadth first.
fn reached_from(arcs: &Digraph, start: Vertex) -> IndexSet<Vertex> {
    let mut reached: IndexSet<Vertex> = arcs.successors(start).iter().copied().collect();
    let mut done = 0;
    while let Some(&v) = reached.get_index(done) {
        reached.extend(arcs.successors(v));
        done += 1;
    }
    reached
}

/// The sizes of the classes of vertices on cycles that reach one another, largest first.
fn knots(arcs: &Digraph) -> Vec<usize> {
    let reach: Vec<_> = arcs.vertices().map(|v| reached_from(arcs, v)).collect();
    let class =
        |v: Vertex| reach[v as usize].iter().filter(|&&w| reach[w as usize].contains(&v)).collect::<BTreeSet<_>>();
    let classes: BTreeSet<_> = arcs.vertices().map(class).filter(|class| !class.is_empty()).collect();
    let mut sizes: Vec<_> = classes.iter().map(BTreeSet::len).collect();
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}

/// A vertex, and whether it is in the set.
type Literal = (Vertex, bool);

/// No arc has both ends in the set, and every vertex is in it or has an arc into it.
fn stable_sets(arcs: &Digraph) -> u64 {
    let apart = arcs.arcs().map(|(from, to)| vec![(from, false), (to, false)]);
    let absorbed = arcs.vertices().map(|v| [&[v], arcs.successors(v)].concat().iter().map(|&w| (w, true)).collect());
    let mut clauses = vec![Vec::new(); arcs.order()];
    for clause in apart.chain(absorbed) {
        for &(v, _) in &clause {
            clauses[v as usize].push(clause.clone());
        }
    }
    // Sinks come first, so that a vertex on no cycle is forced before its turn, and near vertices come together.
    let mut reach: Vec<_> = arcs.vertices().map(|v| reached_from(arcs, v)).collect();
    reach.sort_by_key(IndexSet::len);
    let order: IndexSet<Vertex> = reach.into_iter().flatten().chain(arcs.vertices()).collect();
    models(&clauses, &mut vec![None; arcs.order()], &order.into_iter().map(|v| v as usize).collect::<Vec<_>>())
}

/// Backtracking with unit propagation, which meets every set. `clauses` has those of each vertex.
fn models(clauses: &[Vec<Vec<Literal>>], chosen: &mut [Option<bool>], order: &[usize]) -> u64 {
    let Some(place) = order.iter().position(|&v| chosen[v].is_none()) else { return 1 };
    let next = order[place];
    let mut count = 0;
    for is_in in [true, false] {
        chosen[next] = Some(is_in);
        let mut trail = vec![next];
        if propagate(clauses, chosen, &mut trail) {
            count += models(clauses, chosen, &order[place..]);
        }
        for v in trail {
            chosen[v] = None;
        }
    }
    count
}

/// Adds what the choices on the trail force. False if they break a clause.
fn propagate(clauses: &[Vec<Vec<Literal>>], chosen: &mut [Option<bool>], trail: &mut Vec<usize>) -> bool {
    let mut done = 0;
    while let Some(&v) = trail.get(done) {
        done += 1;
        for clause in &clauses[v] {
            let mut possible = clause.iter().filter(|&&(w, is_in)| chosen[w as usize] != Some(!is_in));
            match (possible.next(), possible.next()) {
                (None, _) => return false,
                (Some(&(w, is_in)), None) if chosen[w as usize].is_none() => {
                    chosen[w as usize] = Some(is_in);
                    trail.push(w as usize);
                }
                _ => {}
            }
        }
    }
    true
}
